"""What the improved classifier sees of each zone that seems to name somebody."""

import re
from collections.abc import Sequence
from math import log1p
from typing import NamedTuple

import numpy as np

from linking.text.investigators import cues
from linking.text.investigators.blocks import Reading, read_blocks
from linking.text.investigators.features import features, tallies
from linking.text.investigators.outline import WORD, Outline, outline
from linking.text.investigators.rules import refused
from linking.text.investigators.svm import Floats
from linking.text.investigators.zone import Zone

_SITE = re.compile(r"Hospita|H[oô]pita|Univers|Cent(?:er|r)|Institut|[CK]lini|College|Department|School|Ospedal")


class Evidence(NamedTuple):
    outline: Outline
    readings: list[Reading]
    # The rest have an entry for each reading.
    rows: Floats
    blocks: list[int]
    refused: list[bool]


def gather(zones: Sequence[Zone]) -> Evidence:
    article = outline(zones)
    blocks = read_blocks(zones, article)
    readings = [each for block in blocks for each in block.readings]
    if not readings:
        return Evidence(article, [], np.empty((0, 0)), [], [])
    rows = []
    for block in blocks:
        opening = [*_context(block.opening, article), bool(cues.LISTING.search(block.opening))]
        rows += [_own(each, article) + _context(each.zone.heading, article) + opening for each in block.readings]
    tally = tallies([each.zone for each in readings], article)
    numbers = [number for number, block in enumerate(blocks) for _ in block.readings]
    refusals = [each for block in blocks for each in refused(block, article)]
    return Evidence(article, readings, np.hstack([features(tally, tally.max(axis=0)), rows]), numbers, refusals)


def _scaled(count: float, most: float) -> float:
    return min(1.0, log1p(count) / log1p(most))


def _own(reading: Reading, article: Outline) -> list[float]:
    text, people = reading.zone.text, reading.people
    sentences = [each for each in reading.sentences() if each.people]
    longest = max(sentences, key=lambda each: len(each.people))
    words = WORD.findall(text)
    authors = sum(map(article.is_author, people))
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
