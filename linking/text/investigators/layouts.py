"""The same labelled article as other publishers would have set it, so that few articles teach many layouts."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from linking.text.investigators.names import people_in
from linking.text.investigators.zone import Zone

_ITEM_END = re.compile(r"(?<=[;.]) (?=[A-Z])(?<!\b[A-Z]\. )(?<!Dr\. )(?<!St\. )(?<!Prof\. )")
_MOST_ITEMS = 12


class Labelled(NamedTuple):
    zones: Sequence[Zone]
    # None where the labeller was unsure.
    labels: Sequence[int | None]


def plain(article: Labelled, titles: bool = True) -> Labelled:
    """As markup that has nothing but paragraphs and, at most, headings."""
    zones, heading = [], ""
    for zone in article.zones:
        is_title = titles and zone.kind in ("title", "article-title")
        heading = zone.text if is_title and zone.kind == "title" else heading
        zones.append(Zone(zone.text, zone.kind if is_title else "paragraph", heading))
    return Labelled(zones, article.labels)


def itemised(article: Labelled) -> Labelled:
    """With each item or sentence of a dense list in a zone of its own."""
    zones: list[Zone] = []
    labels: list[int | None] = []
    for zone, label in zip(*article, strict=True):
        people = people_in(zone.text) if zone.kind == "paragraph" and label is not None else []
        if len(people) < 4 or len(zone.text) > 150 * len(people) or re.search("thank|grateful", zone.text):
            zones.append(zone)
            labels.append(label)
            continue
        start = people[0].start
        opening = zone.text[:start].strip()
        items = _ITEM_END.split(zone.text[start:])
        if label and len(items) < 3:
            items = [each.name for each in people]
        for item in filter(None, [opening, *items[:_MOST_ITEMS]]):
            zones.append(zone._replace(text=item))
            labels.append(label if item is not opening and people_in(item) else 0)
    return Labelled(zones, labels)
