"""What the improved classifier sees of each zone that seems to name somebody."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from math import log1p
from typing import NamedTuple

import numpy as np

from linking.text.investigators import cues
from linking.text.investigators.candidates import Candidate
from linking.text.investigators.features import features, tallies
from linking.text.investigators.names import people_in
from linking.text.investigators.outline import WORD, Outline, outline
from linking.text.investigators.svm import Floats
from linking.text.investigators.words import fold
from linking.text.investigators.zone import Zone

_SENTENCE_END = re.compile(r"(?<=[a-z)\d]{2}|[A-Z]{2})(?<!Dr|Mr|Ms|St|Pr)(?<!Mrs|Drs)(?<!Prof)\. (?=[A-Z])")
_SITE = re.compile(r"Hospita|H[oô]pita|Univers|Cent(?:er|r)|Institut|[CK]lini|College|Department|School|Ospedal")
# How far above a list its heading or opening sentence is looked for.
_REACH = 3


class Sentence(NamedTuple):
    text: str
    people: list[Candidate]

    def announces_group(self, article: Outline) -> bool:
        named = cues.STUDY_GROUP.search(self.text) or article.names_group(self.text)
        return bool(named or (article.names_trial(self.text) and cues.MEMBERS.search(self.text)))


@dataclass
class Reading:
    """A zone, read for people."""

    index: int
    zone: Zone
    people: list[Candidate]

    def sentences(self) -> list[Sentence]:
        text = self.zone.text
        starts = [0, *(each.end() for each in _SENTENCE_END.finditer(text))]
        found = [Sentence(text[start:end], []) for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]
        for person in self.people:
            found[bisect_right(starts, person.start) - 1].people.append(person)
        return found


class Evidence(NamedTuple):
    outline: Outline
    readings: list[Reading]
    rows: Floats
    # For each reading, the number of the block of neighbouring readings that it belongs to.
    blocks: list[int]


def gather(zones: Sequence[Zone]) -> Evidence:
    article = outline(zones)
    readings = [
        Reading(index, zone, people)
        for index, zone in enumerate(zones)
        if zone.kind in ("paragraph", "row") and zone.region != "abstract" and index not in article.byline
        if (people := people_in(zone.text))
    ]
    if not readings:
        return Evidence(article, [], np.empty((0, 0)), [])
    blocks, openings = _blocks(zones, readings, article)
    tally = tallies([each.zone for each in readings], article)
    own = [
        _own(each, article) + _context(each.zone.heading, article) + openings[block]
        for each, block in zip(readings, blocks, strict=True)
    ]
    return Evidence(article, readings, np.hstack([features(tally, tally.max(axis=0)), own]), blocks)


def _scaled(count: float, most: float) -> float:
    return min(1.0, log1p(count) / log1p(most))


def _own(reading: Reading, article: Outline) -> list[float]:
    text, people = reading.zone.text, reading.people
    sentences = [each for each in reading.sentences() if each.people]
    longest = max(sentences, key=lambda each: len(each.people))
    words = WORD.findall(text)
    authors = sum(
        all(part in article.byline_words for word in each.words for part in fold(word).split()) for each in people
    )
    announced = sum(len(each.people) for each in sentences if each.announces_group(article))
    helped = sum(len(each.people) for each in sentences if cues.HELP.search(each.text))
    thanked = sum(len(each.people) for each in sentences if cues.THANKS.search(each.text))
    lead = text[max(0, longest.people[0].start - 200) : longest.people[0].start]
    return [
        _scaled(len(people), 30),
        _scaled(len(people) - authors, 30),
        _scaled(len(longest.people), 30),
        _scaled(announced, 10),
        announced / len(people),
        helped / len(people),
        thanked / len(people),
        authors / len(people),
        min(1.0, sum(each.score for each in people) / len(people) / 5),
        sum(each.end - each.start for each in people) / len(text),
        sum(each.end - each.start for each in longest.people) / len(longest.text),
        sum(word.islower() for word in words) / len(words),
        _scaled(len(words) / len(people), 100),
        min(1.0, 3 * sum(map(str.isdigit, text)) / len(text)),
        people[0].start < 12,
        reading.zone.kind == "row",
        min(1.0, len(_SITE.findall(text)) / len(people)),
        bool(cues.MEMBERS.search(lead)),
        bool(cues.STUDY_GROUP.search(lead)),
        bool(cues.LISTING.search(lead)),
        article.names_trial(lead),
        article.names_group(lead),
        _scaled(len(cues.MEMBERS.findall(text)), 6),
        _scaled(len(cues.CONTRIBUTIONS.findall(text)), 3),
        _scaled(len(cues.INTERESTS.findall(text)), 3),
        bool(cues.PUBLISHING.search(text)),
        bool(cues.THANKS.search(text)),
    ]


def _context(text: str, article: Outline) -> list[float]:
    """Of a heading, or of the lines that lead into a list."""
    patterns = (cues.MEMBERS, cues.STUDY_GROUP, cues.APPENDIX, cues.CONTRIBUTIONS, cues.INTERESTS, cues.PUBLISHING)
    text = text[:300]
    return [*(bool(each.search(text)) for each in patterns), article.names_trial(text) or article.names_group(text)]


def _blocks(zones: Sequence[Zone], readings: list[Reading], article: Outline) -> tuple[list[int], list[list[float]]]:
    """A block goes on across short zones, such as a country's name, but not into a section of another kind."""
    blocks: list[int] = []
    openings: list[list[float]] = []
    last = -1
    for reading in readings:
        between = zones[last + 1 : reading.index]
        if last < 0 or len(between) > _REACH or any(map(_divides, between)):
            lead: list[str] = []
            for zone in reversed(between[-_REACH:]):
                if len(zone.text) > 400:
                    break
                lead.append(zone.text)
                if zone.kind == "title" and _divides(zone):
                    break
            text = " ".join(lead)
            openings.append([*_context(text, article), bool(cues.LISTING.search(text))])
        blocks.append(len(openings) - 1)
        last = reading.index
    return blocks, openings


def _divides(zone: Zone) -> bool:
    if len(zone.text) > 200:
        return True
    other = (cues.CONTRIBUTIONS, cues.INTERESTS, cues.PUBLISHING, cues.APPENDIX)
    return (zone.kind == "title" or len(zone.text) < 40) and any(each.search(zone.text) for each in other)
