"""A JATS article's text as zones. Sub-articles, such as peer reviews, are never read."""

from collections.abc import Iterable, Iterator
from copy import deepcopy

from curation.formats.articles.jats import is_member
from curation.formats.articles.lines import LINE_BREAK, apart, as_lines
from curation.formats.articles.markup import Element, text_of
from linking.text.investigators.zone import Kind, Region, Zone

_KINDS: dict[str, Kind] = {
    "article-title": "article-title",
    "aff": "affiliation",
    "corresp": "affiliation",
    "title": "title",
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
_INSERTS = frozenset("fn table-wrap table fig fig-group list def-list boxed-text supplementary-material".split())  # noqa: SIM905
# These should keep their text in paragraphs, but not every file does.
_HOLDERS = frozenset({"ack", "app", "fn", "list-item", "notes", "sec"})
_CITATIONS = ("element-citation", "mixed-citation", "related-object", "related-article", "product")
_NOTES = ("author-comment", "fn")
_NOT_BYLINE = frozenset({"aff", "contrib-group", "bio", "contrib-id", "email", "xref", "address", "role", *_NOTES})


def jats_zones(article: Element) -> list[Zone]:
    return [zone for zone in _zones(article, "", "body") if zone.text]


def _zones(parent: Iterable[Element], heading: str, region: Region) -> Iterator[Zone]:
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
            cells = filter(None, map(_lines, element))
            between = ", " if element.find("td") is not None else " "
            yield Zone(between.join(cells) or text_of(element), "row", heading, region, _tagged(element))
        elif tag == "p" or (tag in _HOLDERS and (element.text or "").strip()):
            own = _INSERTS if tag == "p" else _INSERTS | {"p", "title", "sec"}
            yield Zone(_lines(element, own), "paragraph", heading, region, _tagged(element))
            yield from _zones([each for each in element if each.tag in own], heading, region)
        elif tag in _KINDS:
            yield Zone(text_of(element), _KINDS[tag], heading, region)
        elif len(element):
            yield from _zones(element, text_of(element.find("caption/title")) or heading, _REGIONS.get(tag, region))


def _lines(element: Element, without: frozenset[str] = frozenset()) -> str:
    """Lists of people often have nothing but a line break between two of them."""
    if next(element.iterdescendants("break", "p", "sup", "xref"), None) is not None:
        element = deepcopy(element)
        for each in element.iterdescendants("break", "p"):
            each.tail = LINE_BREAK + (each.tail or "")
        for each in element.iterdescendants("sup", "xref"):
            each.text = apart(each.text)
    return as_lines(text_of(element, without))


def _contributors(group: Element, heading: str, region: Region) -> Iterator[Zone]:
    byline = [each for each in group if each.tag not in _NOT_BYLINE and not _is_member(each, group)]
    members = [name for each in group.iter("contrib") if _is_member(each, group) and (name := _contributor(each))]
    written = (_contributor(each) or text_of(each, _NOT_BYLINE) for each in byline)
    loose = (" ".join((each or "").split()).strip(", ") for each in (group.text, *(child.tail for child in group)))
    yield Zone(", ".join(filter(None, (*written, *loose))), "authors", heading, region)
    members = list(dict.fromkeys(members))
    yield Zone(", ".join(members), "members", heading, region, members)
    yield from (Zone(text_of(each), "affiliation", heading, region) for each in group.iterchildren("aff"))
    for note in group.iter(*_NOTES):
        yield from _zones(note, heading, region)


def _is_member(contrib: Element, group: Element) -> bool:
    return contrib.tag == "contrib" and (contrib.getparent() is not group or is_member(contrib))


def _contributor(contrib: Element) -> str:
    names = contrib.xpath("name | string-name | name-alternatives/*")
    return _name(names[0]) if names else ""


def _name(name: Element) -> str:
    if name.find("surname") is None:
        return text_of(name)
    return " ".join(filter(None, (text_of(name.find(part)) for part in ("given-names", "surname", "suffix"))))


def _tagged(element: Element) -> list[str]:
    """Not the authors of a work that it cites."""
    names = (
        each for each in element.iter("name", "string-name") if next(each.iterancestors(*_CITATIONS), None) is None
    )
    return list(filter(None, map(_name, names)))
