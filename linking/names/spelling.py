"""Mend typing slips from the pool itself: a rare, unknown word becomes the much commoner word that it nearly is."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from rapidfuzz.distance import OSA

from linking.names.words import singular, word_statistics

_SHORTEST_WORD = 6  # Shorter words one letter apart are too often different words.
_LONGEST_WORD = 30
_TIMES_COMMONER = 3


def _deletions(word: str) -> set[str]:
    """Words that are one slip apart have one of these in common."""
    return {word, *(word[:position] + word[position + 1 :] for position in range(len(word)))}


def corrections(names: Sequence[Sequence[str]]) -> dict[str, list[str]]:
    """Map each misspelt or run-together word among the preprocessed names to the word or two meant."""
    known = word_statistics().counts
    counts = Counter(chain.from_iterable(names))
    word_pairs = Counter(pair for words in names for pair in zip(words, words[1:], strict=False))
    words = [word for word in counts if word.isalpha() and word.isascii() and len(word) <= _LONGEST_WORD]
    common = defaultdict(list)
    for word in words:
        if len(word) >= _SHORTEST_WORD and counts[word] >= _TIMES_COMMONER:
            for key in _deletions(word):
                common[key].append(word)

    mended = {}
    for word in words:
        if len(word) < _SHORTEST_WORD - 1 or singular(word) in known:
            continue
        near = {other for key in _deletions(word) for other in common.get(key, ())}
        options = [
            (counts[other], [other])
            for other in near
            if counts[other] >= _TIMES_COMMONER * counts[word] and OSA.distance(word, other) == 1
        ]
        splits = [(word[:cut], word[cut:]) for cut in range(2, len(word) - 1)]
        options += [(word_pairs[split], list(split)) for split in splits if split in word_pairs]
        if options:
            mended[word] = max(options)[1]
    # "astrazenca" may become "astrazeneca", which in turn becomes two words.
    return {word: [part for new in meant for part in mended.get(new, [new])] for word, meant in mended.items()}
