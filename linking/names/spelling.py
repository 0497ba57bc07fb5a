"""Mend typing slips from the pool itself: a rare, unknown word becomes the much commoner word that it nearly is."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise

from rapidfuzz.distance import OSA, Prefix

from linking.names.normalise import STOP_WORDS
from linking.names.words import runs, singular, word_statistics

_SHORTEST_WORD = 6  # Shorter words one letter apart are too often different words.
_SAFE_LENGTH = 8
_LONG_WORD = 12
_LONGEST_WORD = 30
_TIMES_COMMONER = 3
_MOST_PARTS = 3
_STEM = 5
_MOST_NEAR = 40


def deletions(word: str) -> set[str]:
    """Words that are one slip apart have one of these in common."""
    return {word, *(word[:position] + word[position + 1 :] for position in range(len(word)))}


def _is_slip(word: str, meant: str, counts: Counter[str]) -> bool:
    ratio = counts[meant] / counts[word]
    if ratio < _TIMES_COMMONER or OSA.distance(word, meant) != 1:
        return False
    # A short word needs more proof, and with another first letter it is another word: "Varian" is not "ovarian".
    return len(meant) >= _SAFE_LENGTH or (word[0] == meant[0] and ratio >= 2 * _TIMES_COMMONER)


def _slips(counts: Counter[str]) -> dict[str, str]:
    known = word_statistics().counts
    words = [word for word in counts if word.isalpha() and word.isascii() and len(word) <= _LONGEST_WORD]
    common = defaultdict(list)
    for word in words:
        if len(word) >= _SHORTEST_WORD and counts[word] >= _TIMES_COMMONER:
            for key in deletions(word):
                common[key].append(word)
    meant = {}
    for word in words:
        if singular(word) not in known:
            near = {other for key in deletions(word) for other in common.get(key, ())}
            if options := [(counts[other], other) for other in near if _is_slip(word, other, counts)]:
                meant[word] = max(options)[1]
    return meant


def _moved_letters(counts: Counter[str]) -> dict[str, str]:
    """In a long word a letter may stray further than a swap takes it: "Brambleklein" for "Bramblekline"."""
    known = word_statistics().counts
    anagrams = defaultdict(list)
    for word in counts:
        if _LONG_WORD <= len(word) <= _LONGEST_WORD and word.isalpha() and word.isascii():
            anagrams[word[:_SHORTEST_WORD], "".join(sorted(word))].append(word)
    meant: dict[str, str] = {}
    for words in anagrams.values():
        best = max(words, key=lambda word: (singular(word) in known, counts[word], word))
        strays = [word for word in words if singular(word) not in known and OSA.distance(word, best) == 2]
        meant |= dict.fromkeys(strays, best)
    return meant


def _spacings(names: Sequence[Sequence[str]], counts: Counter[str]) -> dict[str, str]:
    """Where the pool has both "health care" and "healthcare", map the rarer form to the commoner."""
    spaced = Counter(run for words in names for size in range(2, _MOST_PARTS + 1) for run in runs(words, size))
    forms = defaultdict(list)
    for run, count in spaced.items():
        joined = run.replace(" ", "")
        if joined in counts and len(joined) >= _SHORTEST_WORD and STOP_WORDS.isdisjoint(run.split()):
            forms[joined].append((count, run))
    usual: dict[str, str] = {}
    for joined, options in forms.items():
        options.append((counts[joined], joined))
        best = max(options)[1]
        usual |= {form: best for _, form in options if form != best}
    return usual


def _phrase_slips(names: Sequence[Sequence[str]], counts: Counter[str]) -> dict[str, str]:
    """Mend two words at once, which catches a moved space and a slip in a short word: "cancer researchu k"."""
    known = word_statistics().counts
    phrases = Counter(pair for words in names for pair in pairwise(words))
    usable = [
        pair
        for pair in phrases
        if _SAFE_LENGTH <= len(joined := "".join(pair)) <= _LONGEST_WORD and joined.isalpha() and joined.isascii()
    ]
    common = defaultdict(list)
    for pair in usable:
        if phrases[pair] >= _TIMES_COMMONER:
            for key in deletions("".join(pair)):
                common[key].append(pair)
    meant = {}
    for pair in usable:
        if all(len(word) < 4 or counts[word] >= _TIMES_COMMONER or singular(word) in known for word in pair):
            continue
        joined = "".join(pair)
        near = {other for key in deletions(joined) for other in common.get(key, ())}
        if options := [
            (phrases[other], other)
            for other in near
            if phrases[other] >= _TIMES_COMMONER * phrases[pair] and OSA.distance(joined, "".join(other)) <= 1
        ]:
            meant[" ".join(pair)] = " ".join(max(options)[1])
    return meant


def _replace(words: Sequence[str], replacements: dict[str, str]) -> list[str]:
    """Replace runs of words from left to right, the longest first."""
    replaced, start = [], 0
    while start < len(words):
        for size in range(_MOST_PARTS, 0, -1):
            if (run := " ".join(words[start : start + size])) in replacements:
                break
        replaced += replacements.get(run, run).split()
        start += size
    return replaced


def near_words(words: Sequence[str]) -> list[list[str]]:
    """For each word, those that are one slip from it, or that share its stem: "scientific" and "science"."""
    keys = [_near_keys(word) for word in words]
    holders = defaultdict(list)
    for word, own in zip(words, keys, strict=True):
        for key in own:
            holders[key].append(word)
    return [
        [other for key in own for other in holders[key][:_MOST_NEAR] if other != word and _is_near(word, other)]
        for word, own in zip(words, keys, strict=True)
    ]


def _near_keys(word: str) -> set[str]:
    if not (_STEM <= len(word) <= _LONGEST_WORD and word.isalpha() and word.isascii()):
        return set()
    return deletions(word) | {word[:_STEM] + "*"}


def _is_near(word: str, other: str) -> bool:
    return Prefix.similarity(word, other) >= 0.7 * min(len(word), len(other)) > 3 or OSA.distance(word, other) == 1


class Speller:
    def __init__(self, names: Sequence[Sequence[str]]) -> None:
        counts = Counter(chain.from_iterable(names))
        self._slips = _moved_letters(counts) | _slips(counts) | _phrase_slips(names, counts)
        self._spacings = _spacings(names, counts)
        self._openings = {run.partition(" ")[0] for run in self._slips | self._spacings}

    def mend(self, words: Sequence[str]) -> list[str]:
        if self._openings.isdisjoint(words):
            return list(words)
        return _replace(_replace(words, self._slips), self._spacings)
