"""The zones that list an article's investigators."""

from collections.abc import Sequence

from linking.text.investigators.names import names_in
from linking.text.investigators.zone import Found, Zone


def find_zones(zones: Sequence[Zone], *, tagged: bool = True) -> list[Found]:
    """In the article's order. Without `tagged`, the publisher's tags are ignored and only the text is read."""
    found = []
    for index, zone in enumerate(zones):
        if zone.kind == "members" and tagged:
            found.append(Found(index, 1.0, list(zone.names)))
        elif zone.kind in ("paragraph", "row") and len(names := names_in(zone.text)) > 2:
            share = sum(map(len, names)) / len(zone.text)
            if share > 0.2:
                found.append(Found(index, min(1.0, 0.5 + share), names))
    return found
