"""Acronyms and the words that they may stand for (the thesis's Algorithm 2, as set intersections)."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from linking.names.bags import Bag
from linking.names.normalise import STOP_WORDS, expand
from linking.names.words import AWARD_WORDS, LEGAL_FORMS, singular

_SHORTEST, _LONGEST = 3, 8


def _capitalised(words: Sequence[str]) -> set[str]:
    return {word.lower() for word in words if word.isupper() and _SHORTEST <= len(word) <= _LONGEST}


def _initials(words: Sequence[str]) -> str:
    return "".join(word[0] for word in map(str.lower, words) if word not in STOP_WORDS)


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


_NOISE = LEGAL_FORMS | AWARD_WORDS


class Acronyms:
    """Four bags over the same items, which are the pool's words in capitals."""

    def __init__(self, typed_words: Sequence[Sequence[str]], cores: Sequence[tuple[str, ...]]) -> None:
        capitalised = [_capitalised(words) for words in typed_words]
        self.written = Bag(capitalised)
        items = self.written.items
        self.spelt_out = Bag([_windows(_initials(words)) for words in typed_words], items)
        self.whole_written = Bag(
            [found if len(core) == 1 else () for found, core in zip(capitalised, cores, strict=True)], items
        )
        whole = [_whole_initials(words, found) for words, found in zip(typed_words, capitalised, strict=True)]
        self.whole_spelt_out = Bag(whole, items)

        meanings = defaultdict(set)
        for initials, core in zip(whole, cores, strict=True):
            for acronym in initials:
                meanings[acronym].add(frozenset(core) - {acronym})
        self.clarity = self.written.per_item(lambda acronym: 1 / max(len(meanings[acronym]), 1))
        self.length = np.minimum(self.written.per_item(len), 5) / 5
