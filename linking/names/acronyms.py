"""Acronyms and the words that they may stand for (the thesis's Algorithm 2, as set intersections)."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from linking.names.bags import Bag
from linking.names.normalise import STOP_WORDS, expand
from linking.names.spelling import Speller
from linking.names.words import AWARD_WORDS, LEGAL_FORMS, core_words, singular

_SHORTEST, _LONGEST = 3, 8
_AGREEMENT = 0.7
_INNER_CAPITAL = re.compile("(?<=[a-z]{2})(?=[A-Z][a-z])")
_NOISE = LEGAL_FORMS | AWARD_WORDS


def _capitalised(words: Sequence[str]) -> set[str]:
    return {word.lower() for word in words if word.isupper() and _SHORTEST <= len(word) <= _LONGEST}


def _parts(words: Sequence[str]) -> list[str]:
    """The words that give an acronym its letters. "NorthStar" gives two."""
    parts = _INNER_CAPITAL.sub(" ", " ".join(words)).lower().split()
    return [word for word in parts if expand(word) not in STOP_WORDS]


def _initials(words: Sequence[str]) -> str:
    return "".join(word[0] for word in _parts(words))


def _windows(initials: str) -> set[str]:
    return {
        initials[start : start + size]
        for size in range(_SHORTEST, min(len(initials), _LONGEST) + 1)
        for start in range(len(initials) - size + 1)
    }


def _whole_initials(words: Sequence[str], capitalised: set[str]) -> set[str]:
    """The initials of the whole name, leaving out its legal form, its award words and its own acronym."""
    kept = [word for word in words if singular(expand(word)) not in _NOISE and word.isalpha()]
    own = capitalised & _windows(_initials(kept))
    kept = [word for word in kept if word.lower() not in own]
    return {_initials(kept), "".join(word[0].lower() for word in kept)}


def definitions(typed_words: Sequence[Sequence[str]], speller: Speller) -> dict[str, Counter[tuple[str, ...]]]:
    """The core words of each acronym that the pool spells out beside it, and how often."""
    found = defaultdict[str, Counter[tuple[str, ...]]](Counter)
    for words in typed_words:
        for acronym in _capitalised(words):
            others = [word for word in _parts(words) if word != acronym]
            if (start := _initials(others).find(acronym)) >= 0:
                meaning = speller.mend([expand(word) for word in others[start : start + len(acronym)]])
                if AWARD_WORDS.isdisjoint(map(singular, meaning)):
                    found[acronym][core_words(meaning)] += 1
    return found


def alike(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether two meanings are one, give or take a word that is left out or mistyped."""
    return len(set(first) & set(second)) >= 0.7 * max(len(first), len(second))


def agreed(found: Mapping[str, Counter[tuple[str, ...]]]) -> dict[str, tuple[str, ...]]:
    """The acronyms that are nearly always spelt out in the same way."""
    commonest = {acronym: max(sorted(meanings), key=meanings.__getitem__) for acronym, meanings in found.items()}
    return {
        acronym: meaning
        for acronym, meaning in commonest.items()
        if found[acronym][meaning] >= _AGREEMENT * found[acronym].total()
    }


def spell_out(core: Sequence[str], typed: Sequence[str], meanings: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    """Replace each defined acronym by its meaning, or drop it if the name spells it out already."""
    written = _capitalised(typed) & meanings.keys()
    if not written:
        return tuple(core)
    initials = _initials([word for word in typed if word.lower() not in written])
    replaced = {acronym: () if acronym in initials else meanings[acronym] for acronym in written}
    return tuple(part for word in core for part in replaced.get(word, (word,))) or tuple(core)


class Acronyms:
    """Four bags over the same items, which are the pool's words in capitals."""

    def __init__(self, typed_words: Sequence[Sequence[str]], cores: Sequence[tuple[str, ...]]) -> None:
        capitalised = [_capitalised(words) for words in typed_words]
        self.written = Bag(capitalised)
        items = self.written.items
        self.spelt_out = Bag([_windows(_initials(words)) for words in typed_words], items)
        self.whole_written = Bag(
            [found if len(words) == 1 else () for found, words in zip(capitalised, typed_words, strict=True)], items
        )
        whole = [_whole_initials(words, found) for words, found in zip(typed_words, capitalised, strict=True)]
        self.whole_spelt_out = Bag(whole, items)

        meanings = defaultdict(set)
        for initials, core in zip(whole, cores, strict=True):
            for acronym in initials:
                meanings[acronym].add(frozenset(core) - {acronym})
        self.clarity = self.written.per_item(lambda acronym: 1 / max(len(meanings[acronym]), 1))
        # Three letters match some name's initials by chance in a large pool, but seldom in a small one.
        rivals = Counter(map(len, meanings))
        self.surprise = self.written.per_item(lambda acronym: 1 / (1 + rivals[len(acronym)] / 8 ** len(acronym)))
