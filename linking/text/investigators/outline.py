"""What the whole article says about its zones: who its authors are, and what their group is called."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from linking.text.investigators import vocabulary as known
from linking.text.investigators.candidates import Candidate
from linking.text.investigators.names import people_in
from linking.text.investigators.words import fold
from linking.text.investigators.zone import Zone

WORD = re.compile(r"[^\W\d_]+")
_BEHALF = re.compile(
    r"\b(?:for|on behalf of|in the name of|and) the ([^,;]{3,120})|\b(?:for|on behalf of) ([^,;]{3,120})", re.I
)
_NAMED = re.compile(rf"(?:[^\s,;@]{{1,40}} ){{1,4}}(?:{'|'.join(sorted(known.GROUPS))})\b", re.I)
_ACRONYM = re.compile(r"\b[A-Z][a-z]*[A-Z]\w+")
# An unmarked byline is looked for this far below the title.
_BYLINE_REACH = 4


class Outline(NamedTuple):
    # The places of the zones that hold the byline.
    byline: frozenset[int]
    byline_words: frozenset[str]
    # Folded.
    groups: list[str]
    # Of the title and the groups' names, in which a trial is usually named.
    acronyms: frozenset[str]

    def names_group(self, text: str) -> bool:
        folded = " ".join(WORD.findall(text.lower()))
        return any(group in folded for group in self.groups)

    def is_author(self, person: Candidate) -> bool:
        return all(part in self.byline_words for word in person.words for part in fold(word).split())

    def names_trial(self, text: str) -> bool:
        return any(each in text for each in self.acronyms)


def outline(zones: Sequence[Zone]) -> Outline:
    # A page may give the journal's name the same rank, above it.
    title = max((place for place, zone in enumerate(zones) if zone.kind == "article-title"), default=None)
    byline = [place for place, zone in enumerate(zones) if zone.kind == "authors"] or _unmarked_byline(
        zones, title or 0
    )
    text = "; ".join(zones[place].text[-20_000:] for place in byline)
    written = [each[1] or each[2] for each in _BEHALF.finditer(text)] or _NAMED.findall(text)
    groups = [" ".join(WORD.findall(each.lower())) for each in written[:10]]
    named = " ".join([*written[:10], "" if title is None else zones[title].text[:1000]])
    words = frozenset(fold(re.sub(r"[\d,;*†‡()]", " ", text)).split())
    return Outline(
        frozenset(byline), words, [each for each in groups if " " in each], frozenset(_ACRONYM.findall(named))
    )


def _unmarked_byline(zones: Sequence[Zone], title: int) -> list[int]:
    for place in range(title + 1, min(len(zones), title + 1 + _BYLINE_REACH)):
        text = zones[place].text
        if zones[place].kind == "title":
            break
        # A list of members has a label, and prose has many lower-case words.
        plain = re.sub(r"\S{0,80}(@|://)\S*", "", text[:20_000])
        words = WORD.findall(plain)
        prose = sum(word.islower() and len(word) > 3 for word in words)
        if ":" not in plain and prose < 3 + len(words) / 10 and (_NAMED.search(plain) or people_in(plain)):
            return [place]
    return []
