"""Learn the linker's word statistics from a registry dump: translations, frequencies, places and company words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product

from rapidfuzz.distance import JaroWinkler

from linking.names.normalise import STOP_WORDS, preprocess
from linking.names.words import Translator, core_words, singular
from scripts.data_files import Record

_ROUNDS = 5
_COMPOUND = 12


def _names(record: Record) -> list[tuple[list[str], str | None]]:
    """Each name's words and language. A company has a record for each country, as "Acme (France)"."""
    names = [name for name in record["names"] if "acronym" not in name["types"]]
    return [(preprocess(name["value"].split(" (")[0]).split(), name.get("lang")) for name in names]


def _alignments(parallel: Sequence[tuple[list[str], list[str]]]) -> dict[tuple[str, str], float]:
    """How often each foreign word stands for each English one: IBM Model 1 (Brown et al., 1993)."""
    chance = defaultdict[tuple[str, str], float](lambda: 1.0)
    for _ in range(_ROUNDS):
        expected = defaultdict[tuple[str, str], float](float)
        for foreign, english in parallel:
            for word in english:
                total = sum(chance[source, word] for source in [*foreign, ""])
                for source in [*foreign, ""]:
                    expected[source, word] += chance[source, word] / total
        # The constant keeps a rare word from explaining all that stands beside it (Moore, 2004).
        totals = defaultdict[str, float](lambda: 2.0)
        for (source, _), count in expected.items():
            totals[source] += count
        chance = defaultdict(float, {pair: count / totals[pair[0]] for pair, count in expected.items()})
    return expected


def _cognate(source: str, word: str) -> bool:
    return JaroWinkler.similarity(source, word) >= 0.85 and len(word) >= 0.7 * len(source)


def learn_translations(records: Sequence[Record]) -> dict[str, str]:
    """From the organisations that have a name in English and one in another language in Latin letters."""
    parallel, in_english, abroad = [], Counter[str](), Counter[str]()
    for record in records:
        names = [([w for w in words if w not in STOP_WORDS], language) for words, language in _names(record)]
        english = [words for words, language in names if language == "en"]
        foreign = [words for words, language in names if language not in ("en", None) and "".join(words).isascii()]
        in_english.update({singular(word) for words in english for word in words})
        abroad.update({singular(word) for words in foreign for word in words})
        for local, target in product(foreign[:3], english[:1]):
            parallel.append(([w for w in local if w not in target], [w for w in target if w not in local]))
    seen = Counter(word for foreign, _ in parallel for word in set(foreign))
    options = defaultdict(list)
    for (source, word), count in _alignments(parallel).items():
        if len(source) >= 4 and source.isalpha() and in_english[singular(source)] < 0.6 * abroad[singular(source)]:
            options[source].append((count / seen[source], word))
    translations = {}
    for source, found in sorted(options.items()):
        (share, word), (next_share, next_word) = sorted([*found, (0, "")], reverse=True)[:2]
        if seen[source] >= 4 and len(source) >= _COMPOUND and next_share >= 0.5:
            # In the compound's own order, as far as its opening shows it.
            translations[source] = " ".join(sorted([word, next_word], key=lambda part: part[:3] != source[:3]))
        elif (seen[source] >= 4 and share >= 0.4) or (share >= 0.3 and _cognate(source, word)):
            translations[source] = word
    # A compound is better taken apart than matched to one of its halves.
    split = Translator({source: word for source, word in translations.items() if len(source) < _COMPOUND}).translate
    return {s: word for s, word in translations.items() if word not in translations and len(split([s])) == 1}


def count_words(records: Sequence[Record]) -> dict[str, object]:
    """In how many organisations' names each word occurs, and which words mostly say where or what they are."""
    translations = learn_translations(records)
    translate = Translator(translations).translate
    counts, located, commercial, brands = Counter[str](), Counter[str](), Counter[str](), set[str]()
    cities = Counter[str]()
    for record in records:
        cores = [core_words(translate(words)) for words, _ in _names(record)]
        words = frozenset(word for core in cores for word in core)
        if "company" in record["types"]:
            # A company with many records must count once.
            brand = {word for core in cores for word in core[:1]}
            words -= brand & brands
            brands |= brand
            commercial.update(words)
        details = [location["geonames_details"] for location in record["locations"]]
        places = [place.get(key) or "" for place in details for key in ("name", "country_subdivision_name")]
        where = [core_words(translate(preprocess(place).split())) for place in places]
        counts.update(words)
        located.update(words.intersection(word for place in where for word in place))
        cities.update({place[0] for place in where if len(place) == 1})
    by_count, by_meaning = defaultdict(list), defaultdict(list)
    for word, count in sorted(counts.items()):
        if count >= 3 or word in brands:
            by_count[count].append(word)
    for source, meaning in translations.items():
        by_meaning[meaning].append(source)
    local = {word for word, count in located.items() if count >= max(2, 0.4 * counts[word])}
    local |= {word for word, count in cities.items() if count >= max(3, counts[word]) and word not in brands}
    return {
        "organisations": len(records),
        "words_by_count": {count: " ".join(by_count[count]) for count in sorted(by_count)},
        "places": " ".join(sorted(word for word in local if not word.startswith("@"))),
        "commercial": " ".join(sorted(w for w, count in commercial.items() if count >= max(3, 0.4 * counts[w]))),
        "translations": {meaning: " ".join(by_meaning[meaning]) for meaning in sorted(by_meaning)},
    }
