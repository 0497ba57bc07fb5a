"""Acronyms and the words that they may stand for (the thesis's Algorithm 2, as set intersections)."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from functools import lru_cache
from math import prod

from rapidfuzz.distance import LCSseq

from linking.names.bags import Bag
from linking.names.normalise import STOP_WORDS, expand, split_words
from linking.names.words import AWARD_WORDS, LEGAL_FORMS, core_words, singular, word_statistics

_SHORTEST, _LONGEST = 3, 8
_AGREEMENT = 0.7
_ALPHABET = 26
_INNER_CAPITAL = re.compile("(?<=[a-z]{2})(?=[A-Z][a-z])")
_NOISE = LEGAL_FORMS | AWARD_WORDS
_AFTER = re.compile(r"(?:^|(?<=[(;/]))(?P<meaning>[^();/]+)\((?P<acronym>[A-Za-z]{3,8})\)")
_BEFORE = re.compile(r"(?P<acronym>[A-Za-z]{3,8}) \((?P<meaning>[^()]+)\)")

Meanings = Mapping[str, Counter[tuple[str, ...]]]


def _capitalised(words: Sequence[str]) -> set[str]:
    if len(words) > 2 and all(map(str.isupper, words)):
        # In a name typed in capitals, only a word that no registry knows can be taken for an acronym.
        known = word_statistics().counts
        words = [word for word in words if (lower := expand(word)) not in STOP_WORDS and singular(lower) not in known]
    return {word.lower() for word in words if word.isupper() and _SHORTEST <= len(word) <= _LONGEST}


@lru_cache(maxsize=200_000)
def _word_parts(word: str) -> list[str]:
    return [part for part in _INNER_CAPITAL.sub(" ", word).lower().split() if expand(part) not in STOP_WORDS]


def _parts(words: Sequence[str]) -> list[str]:
    """The words that give an acronym its letters. "NorthStar" gives two."""
    return [part for word in words for part in _word_parts(word)]


def _initials(words: Sequence[str]) -> str:
    return "".join([part[0] for word in words for part in _word_parts(word)])


@lru_cache(maxsize=200_000)
def _is_noise(word: str) -> bool:
    return singular(expand(word)) in _NOISE or not word.isalpha()


def _windows(initials: str) -> set[str]:
    return {
        initials[start : start + size]
        for size in range(_SHORTEST, min(len(initials), _LONGEST) + 1)
        for start in range(len(initials) - size + 1)
    }


def _whole_initials(words: Sequence[str], capitalised: set[str]) -> set[str]:
    """The initials of the whole name, leaving out its legal form, its award words and its own acronym."""
    kept = [word for word in words if not _is_noise(word)]
    own = {word for word in capitalised if word in _initials(kept)}
    kept = [word for word in kept if word.lower() not in own]
    return {_initials(kept), "".join(word[0].lower() for word in kept)}


def _fits(acronym: str, words: Sequence[str]) -> bool:
    """Whether the acronym's letters occur in order, the first opening the words, and most of them opening a word."""
    letters, initials = iter("".join(words)), "".join(word[0] for word in words)
    in_order = acronym[0] == initials[0] and all(letter in letters for letter in acronym)
    return in_order and LCSseq.similarity(acronym, initials) >= 0.6 * max(len(acronym), len(initials))


def _bracketed(name: str) -> tuple[str, list[str]] | None:
    """The acronym and the words before it in "Long Name (LN)", or after it in "LN (Long Name)"."""
    if not (found := _AFTER.search(name) or _BEFORE.match(name)):
        return None
    words = split_words(found["meaning"])
    capitals = sum(map(str.isupper, found["acronym"]))
    return (found["acronym"].lower(), words) if len(words) > 1 and 2 * capitals > len(found["acronym"]) else None


def definitions(
    names: Sequence[str], typed_words: Sequence[Sequence[str]], mend: Callable[[Sequence[str]], list[str]]
) -> tuple[Meanings, Meanings]:
    """For each acronym, how many names give each meaning beside it, in core words.

    First come the meanings that the letters fit. The others are mostly translations: "Dream Council (CDR)".
    """
    fitting, others = (defaultdict[str, Counter[tuple[str, ...]]](Counter) for _ in range(2))

    def note(found: Meanings, acronym: str, words: Sequence[str]) -> None:
        meaning = mend([expand(word) for word in words])
        if AWARD_WORDS.isdisjoint(map(singular, meaning)) and acronym not in meaning:
            found[acronym][core_words(meaning)] += 1

    for name, words in zip(names, typed_words, strict=True):
        exact = set()
        for acronym in _capitalised(words):
            rest = [word for word in _parts(words) if word != acronym]
            if (start := _initials(rest).find(acronym)) >= 0:
                exact.add(acronym)
                note(fitting, acronym, rest[start : start + len(acronym)])
        if "(" in name and (beside := _bracketed(name)) and beside[0] not in exact:
            acronym, rest = beside[0], _parts(beside[1])
            if fits := [rest[start:] for start in range(len(rest) - 1) if _fits(acronym, rest[start:])]:
                note(fitting, acronym, fits[0])
            elif rest:
                note(others, acronym, rest)
    return dict(fitting), dict(others)


def agreed(found: Meanings) -> dict[str, tuple[str, ...]]:
    """The acronyms that are nearly always spelt out in the same way."""
    commonest = {
        acronym: min(meanings, key=lambda meaning: (-meanings[meaning], len(meaning), meaning))
        for acronym, meanings in found.items()
    }
    return {
        acronym: meaning
        for acronym, meaning in commonest.items()
        if sum(count for other, count in found[acronym].items() if alike(meaning, other))
        >= _AGREEMENT * found[acronym].total()
    }


def alike(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether two meanings are one, give or take a word that is left out or mistyped."""
    return len(set(first) & set(second)) >= 0.7 * max(len(first), len(second))


def _mostly_in(meaning: Sequence[str], core: Sequence[str]) -> bool:
    return sum(word in core for word in meaning) >= 0.7 * len(meaning)


def spell_out(
    core: Sequence[str], typed: Sequence[str], meanings: Mapping[str, Sequence[str]], weak: Container[str]
) -> tuple[str, ...]:
    """Replace each defined acronym by its meaning, or drop it if the name spells it out already.

    A `weak` one is replaced only where it is the whole core.
    """
    written = _capitalised(typed) & meanings.keys()
    if not written:
        return tuple(core)
    initials = _initials([word for word in typed if word.lower() not in written])
    replaced = {
        acronym: () if acronym in initials or _mostly_in(meanings[acronym], core) else meanings[acronym]
        for acronym in written
    }
    replaced = {key: words for key, words in replaced.items() if not (words and key in weak and len(core) > 1)}
    return tuple(part for word in core for part in replaced.get(word, (word,))) or tuple(core)


class Acronyms:
    """Four bags over the same items, which are the pool's words in capitals."""

    def __init__(
        self, names: Sequence[str], typed_words: Sequence[Sequence[str]], cores: Sequence[tuple[str, ...]]
    ) -> None:
        capitalised = [_capitalised(words) for words in typed_words]
        self.written = Bag(capitalised)
        items = self.written.items
        known = set(items)
        self.spelt_out = Bag([tuple(_windows(_initials(words)) & known) for words in typed_words], items)
        self.whole_written = Bag(
            [found if len(words) == 1 else () for found, words in zip(capitalised, typed_words, strict=True)], items
        )
        whole = [_whole_initials(words, found) for words, found in zip(typed_words, capitalised, strict=True)]
        for name, initials in zip(names, whole, strict=True):
            if "," in name:
                initials.add(_initials(split_words(name.partition(",")[0])))
        self.whole_spelt_out = Bag(whole, items)

        meanings = defaultdict(set)
        for initials, core in zip(whole, cores, strict=True):
            for acronym in initials:
                meanings[acronym].add(frozenset(core) - {acronym})
        self.clarity = self.written.per_item(lambda acronym: 1 / max(len(meanings[acronym]), 1))
        # Three letters match some name's initials by chance in a large pool, but seldom in a small one.
        rivals, letters = Counter(map(len, meanings)), Counter("".join(meanings))
        total = letters.total() + _ALPHABET

        def by_chance(acronym: str) -> float:
            return rivals[len(acronym)] * prod((letters[letter] + 1) / total for letter in acronym)

        self.surprise = self.written.per_item(lambda acronym: 1 / (1 + 3 * by_chance(acronym)))
