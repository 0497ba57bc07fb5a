"""The zones that name somebody, in blocks of neighbours that may be one list."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from linking.text.investigators import cues
from linking.text.investigators.candidates import Candidate
from linking.text.investigators.names import people_in
from linking.text.investigators.outline import Outline
from linking.text.investigators.zone import Zone

_SENTENCE_END = re.compile(
    r"\. (?=[A-Z])(?<=(?:[a-z)\d]{2}|[A-Z]{2})\. )(?<!(?:Dr|Mr|Ms|St|Pr)\. )(?<![MD]rs\. )(?<!Prof\. )"
)
# How many zones without a name a list may cross, and how far above it its opening is looked for.
_REACH = 3


class Sentence(NamedTuple):
    text: str
    people: list[Candidate]

    def announces_group(self, article: Outline) -> bool:
        named = cues.STUDY_GROUP.search(self.text) or article.names_group(self.text)
        return bool(named or (article.names_trial(self.text) and cues.MEMBERS.search(self.text)))


class Reading(NamedTuple):
    place: int
    zone: Zone
    people: list[Candidate]

    def sentences(self) -> list[Sentence]:
        text = self.zone.text
        starts = [0, *(each.end() for each in _SENTENCE_END.finditer(text))]
        found = [Sentence(text[start:end], []) for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]
        for person in self.people:
            found[bisect_right(starts, person.start) - 1].people.append(person)
        return found


class Block(NamedTuple):
    # The short zones that lead into it.
    opening: str
    readings: list[Reading]


def read_blocks(zones: Sequence[Zone], article: Outline) -> list[Block]:
    """A block goes on across short zones, such as a country's name, but not into a section of another kind."""
    blocks: list[Block] = []
    last = -1
    for place, zone in enumerate(zones):
        if zone.kind not in ("paragraph", "row") or zone.region == "abstract" or place in article.byline:
            continue
        if people := people_in(zone.text):
            between = zones[last + 1 : place]
            if not blocks or len(between) > _REACH or any(map(_divides, between)):
                blocks.append(Block(_opening(between[-_REACH:]), []))
            blocks[-1].readings.append(Reading(place, zone, people))
            last = place
    return blocks


def _opening(above: Sequence[Zone]) -> str:
    lines = []
    for zone in reversed(above):
        if len(zone.text) > 400:
            break
        lines.append(zone.text)
        if zone.kind == "title" and _divides(zone):
            break
    return " ".join(lines)


def _divides(zone: Zone) -> bool:
    if len(zone.text) > 200:
        return True
    other = (cues.CONTRIBUTIONS, cues.INTERESTS, cues.PUBLISHING, cues.APPENDIX)
    return (zone.kind == "title" or len(zone.text) < 40) and any(each.search(zone.text) for each in other)
