"""A JATS article's text as zones. Sub-articles, such as peer reviews, are never read."""

from collections.abc import Iterator

from curation.formats.articles.jats import is_member
from curation.formats.articles.markup import Element, text_of
from linking.text.investigators.zone import Kind, Region, Zone

_KINDS: dict[str, Kind] = {
    "article-title": "article-title",
    "aff": "affiliation",
    "corresp": "affiliation",
    "title": "title",
    "p": "paragraph",
    "def-item": "paragraph",
    "tr": "row",
    "ref": "reference",
}
_REGIONS: dict[str, Region] = {
    "front": "front",
    "abstract": "abstract",
    "trans-abstract": "abstract",
    "body": "body",
    "back": "back",
    "ack": "back",
    "app": "back",
    "floats-group": "body",
    "ref-list": "references",
}
_UNREAD = frozenset({"sub-article", "response", "journal-meta", "permissions", "related-article", "product"})
# These are zones of their own, or hold some, also where they stand inside a paragraph.
_INSERTS = frozenset("table-wrap table fig fig-group list def-list boxed-text supplementary-material".split())  # noqa: SIM905
_NOT_BYLINE = frozenset({"aff", "contrib-group", "bio", "contrib-id", "email", "xref", "address", "role", "fn"})


def jats_zones(article: Element) -> list[Zone]:
    return [zone for zone in _zones(article, "", "body") if zone.text]


def _zones(parent: Element, heading: str, region: Region) -> Iterator[Zone]:
    for element in parent:
        tag = element.tag
        if tag in _UNREAD:
            continue
        if tag == "contrib-group":
            yield from _contributors(element, heading, region)
        elif tag == "title":
            # Some files have no sections, only titles between the paragraphs.
            heading = text_of(element) or heading
            yield Zone(text_of(element), "title", heading, region)
        elif tag == "tr":
            cells = filter(None, (_lines(cell) for cell in element))
            between = ", " if element.find("td") is not None else " "
            yield Zone(between.join(cells) or text_of(element), "row", heading, region, _tagged(element))
        elif tag == "p":
            yield Zone(_lines(element, _INSERTS), "paragraph", heading, region, _tagged(element))
            yield from _zones([each for each in element if each.tag in _INSERTS], heading, region)  # type: ignore[arg-type]
        elif tag in _KINDS:
            yield Zone(text_of(element), _KINDS[tag], heading, region)
        elif len(element):
            yield from _zones(element, text_of(element.find("caption/title")) or heading, _REGIONS.get(tag, region))


def _lines(element: Element, without: frozenset[str] = frozenset()) -> str:
    """Lists of people often have nothing but a line break between two of them."""
    breaks = list(element.iter("break"))
    for each in breaks:
        each.text = "\ue000"
    text = text_of(element, without)
    for each in breaks:
        each.text = None
    return "\n".join(filter(None, map(str.strip, text.split("\ue000"))))


def _contributors(group: Element, heading: str, region: Region) -> Iterator[Zone]:
    byline = [each for each in group if each.tag not in _NOT_BYLINE and not _is_member(each, group)]
    members = [name for each in group.iter("contrib") if _is_member(each, group) and (name := _contributor(each))]
    written = (_contributor(each) or text_of(each, _NOT_BYLINE) for each in byline)
    loose = (" ".join((each or "").split()).strip(", ") for each in (group.text, *(child.tail for child in group)))
    yield Zone(", ".join(filter(None, (*written, *loose))), "authors", heading, region)
    members = list(dict.fromkeys(members))
    yield Zone(", ".join(members), "members", heading, region, members)
    yield from (Zone(text_of(each), "affiliation", heading, region) for each in group.iterchildren("aff"))


def _is_member(contrib: Element, group: Element) -> bool:
    return contrib.tag == "contrib" and (contrib.getparent() is not group or is_member(contrib))


def _contributor(contrib: Element) -> str:
    names = contrib.xpath("name | string-name | name-alternatives/*")
    return _name(names[0]) if names else ""  # type: ignore[index,arg-type]


def _name(name: Element) -> str:
    if name.find("surname") is None:
        return text_of(name)
    return " ".join(filter(None, (text_of(name.find(part)) for part in ("given-names", "surname", "suffix"))))


def _tagged(element: Element) -> list[str]:
    return [name for each in element.iter("name", "string-name") if (name := _name(each))]
