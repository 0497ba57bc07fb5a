"""Heuristic rules for lists of people that look like a group's, and of which the labelled articles hold too few."""

import re

from linking.text.investigators import cues
from linking.text.investigators.blocks import Block, Reading
from linking.text.investigators.outline import Outline

_LIAISONS = re.compile(r"\W*(liaisons?|references?|reviewers|editors|editorial board)\W*", re.I)


def refused(block: Block, article: Outline) -> list[bool]:
    """For each of the block's readings."""
    labelled = [_has_other_label(each, article) for each in block.readings]
    rest = [each for each, other in zip(block.readings, labelled, strict=True) if not other]
    people = [person for each in rest for person in each.people]
    # Contributions and disclosures go through the byline again, and a stray name or two make no list.
    needs_cue = len(people) < 3 or sum(map(article.is_author, people)) > 0.7 * len(people)
    if sum(labelled) > max(1, 0.3 * len(labelled)):
        return [not _announces_group(each, article) for each in block.readings]
    # The SVMs have seen only articles with a group, in which a long list is mostly its members.
    needs_cue |= not article.groups
    cued = _speaks_of_group(block.opening, article)
    verdicts = []
    for each, other in zip(block.readings, labelled, strict=True):
        cued = cued or (not other and _speaks_of_group(f"{each.zone.heading} {each.zone.text}", article))
        verdicts.append(other or (needs_cue and not cued))
    return verdicts


def _speaks_of_group(text: str, article: Outline) -> bool:
    return bool(cues.MEMBERS.search(text)) or article.names_group(text)


def _has_other_label(reading: Reading, article: Outline) -> bool:
    """Such as "Honoraria:" or "Conception and design:"."""
    label, colon, _ = reading.zone.text[: min(80, reading.people[0].start)].partition(":")
    other = colon and (cues.INTERESTS.search(label) or cues.CONTRIBUTIONS.search(label))
    return bool(other or _LIAISONS.fullmatch(reading.zone.heading)) and not _announces_group(reading, article)


def _announces_group(reading: Reading, article: Outline) -> bool:
    return any(each.people and each.announces_group(article) for each in reading.sentences())
