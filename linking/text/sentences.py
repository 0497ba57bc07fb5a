"""Find the sentence of a statement that a relation most likely came from."""

import re
from bisect import bisect_right
from functools import cache, cached_property
from typing import NamedTuple

from rapidfuzz import fuzz

from linking.text.authors import find_mentions

# A full stop ends no sentence after an initial, a title or a legal form.
_NOT_AFTER = ("[A-Z]", "Dr", "Drs", "Mr", "Mrs", "Ms", "Prof", "St", "Co", "No", "no", "vs")
_SENTENCE_END = re.compile("".join(rf"(?<!\b{word})" for word in _NOT_AFTER) + r"[.!?]\s+(?=[^a-z\s])|\n+")
_WORD = re.compile(r"\w+")
_LEAST_LIKENESS = 75
# Some sentences list hundreds of companies.
_REACH = 400


class Passage(NamedTuple):
    """Offsets of a sentence, and of the name inside it."""

    start: int
    name_start: int
    name_end: int
    end: int


def _is_whole(text: str, start: int, end: int) -> bool:
    return not (text[max(0, start - 1) : start].isalnum() or text[end : end + 1].isalnum())


def spells(text: str, name: str) -> bool:
    """Whether the text holds exactly this name, and not as part of a longer word."""
    start = text.find(name)
    while start >= 0 and not _is_whole(text, start, start + len(name)):
        start = text.find(name, start + 1)
    return start >= 0


class Statement:
    def __init__(self, text: str) -> None:
        self.text = text
        # One author can have a hundred ties, and finding their mentions reads the whole statement.
        self._mentions = cache(lambda author: [each.start for each in find_mentions(text, [author])])

    @cached_property
    def _lowered(self) -> str:
        # The dotted capital I alone grows when lowered, which would shift every later offset.
        return self.text.replace("İ", "i").lower()

    def passage(self, name: str, author: str = "") -> Passage | None:
        """Where the name stands; of several places, the one that follows a mention of the author most closely."""
        places = self._places(name)
        if not places:
            return None
        start, end = places[0]
        mentions = self._mentions(author) if author and len(places) > 1 else []
        following = [(s - mentions[i - 1], s, e) for s, e in places if (i := bisect_right(mentions, s))]
        if following:
            _, start, end = min(following)
        return self.around(start, end)

    def around(self, start: int, end: int) -> Passage:
        """The sentence that holds this span."""
        earliest, latest = max(0, start - _REACH), min(len(self.text), end + _REACH)
        before = [stop.end() for stop in _SENTENCE_END.finditer(self.text, earliest, start + 1) if stop.end() <= start]
        after = _SENTENCE_END.search(self.text, max(start, end - 1), latest)
        return Passage(before[-1] if before else earliest, start, end, max(end, after.start() + 1) if after else latest)

    def _places(self, name: str) -> list[tuple[int, int]]:
        wanted = name.lower()
        if not wanted or not self.text:
            return []
        if wanted not in self._lowered:
            near = fuzz.partial_ratio_alignment(wanted, self._lowered, score_cutoff=_LEAST_LIKENESS)
            if near is None:
                return []
            words = _WORD.finditer(self.text, max(0, near.dest_start - _REACH), near.dest_end + _REACH)
            touched = [word for word in words if word.end() > near.dest_start + 1 and word.start() < near.dest_end - 1]
            if not touched:
                return []
            wanted = self._lowered[touched[0].start() : touched[-1].end()]
        places = [found.span() for found in re.finditer(re.escape(wanted), self._lowered)]
        return [place for place in places if _is_whole(self.text, *place)] or places
