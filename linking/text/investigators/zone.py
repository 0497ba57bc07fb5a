"""An article as a list of text blocks, whatever markup it came in."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

# `members` is a list of a group's members that the publisher has tagged as such.
Kind = Literal["article-title", "authors", "members", "affiliation", "title", "paragraph", "row", "reference"]
Region = Literal["front", "abstract", "body", "back", "references"]


class Zone(NamedTuple):
    """`zone._asdict()` is fit for JSON, and `Zone(**stored)` brings it back."""

    # On one line, but for the line breaks that the markup asks for.
    text: str
    kind: Kind = "paragraph"
    # Of the nearest section that has one.
    heading: str = ""
    region: Region = "body"
    # The people whom the markup tags, given names first.
    names: Sequence[str] = ()


class Found(NamedTuple):
    index: int  # type: ignore[assignment]
    probability: float
    names: list[str]
