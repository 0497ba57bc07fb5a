"""A publisher's web page as zones. Nothing is fetched or run."""

import re
from itertools import islice

import ftfy
from lxml import etree

from curation.formats import limits
from curation.formats.articles.lines import LINE_BREAK, apart, as_lines
from curation.formats.articles.markup import Element
from curation.formats.problems import BadInput
from linking.text.investigators.zone import Kind, Region, Zone

_UNREAD = frozenset("head script style noscript template nav select textarea svg iframe dialog".split())  # noqa: SIM905
_UNREAD_ROLES = frozenset({"navigation", "banner", "contentinfo", "search", "dialog", "menu", "tooltip"})
# Other articles' bylines stand in these.
_BESIDE = re.compile(r"\b(related|recommend\w*|similar|cited-?by|citing|most-?(read|cited|viewed)|cookies?)\b")
_TITLES = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_BLOCKS = _TITLES | frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form
    header hr li main ol p pre section summary table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
# What publishers call these parts, in a class or an id.
_NAMED: tuple[tuple[Kind, re.Pattern[str]], ...] = (
    ("reference", re.compile(r"\b(ref|refs|ref-?list|references?|bibliography|biblist)\b")),
    ("affiliation", re.compile(r"\b(affs?|affil|affiliations?|corresp)\b")),
    ("authors", re.compile(r"(^| |-)(authors?|contrib)(-?(list|group))?( |$)|\bbyline\b")),
)
_REFERENCES = re.compile(
    r"[\W\d]*(references?( and notes| list)?|bibliography|(literature|works) cited|cited by"
    r"|citing (articles|literature)|(similar|related|recommended) (articles|content)|further reading)[\W\d]*",
    re.I,
)
_YEAR = re.compile(r"\b(19|20)\d\d")
_LONGEST_REFERENCE = 600
_CELL_END = "\ue001"


def html_zones(name: str, content: bytes) -> list[Zone]:
    if len(content) > limits.RECORD_BYTES or content.count(b"<") > limits.RECORD_TAGS:
        most = f"{limits.RECORD_BYTES // 10**6} MB or {limits.RECORD_TAGS:,} tags"
        raise BadInput(f"{name}: this is past the limit of {most} for one article.")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(ftfy.guess_bytes(content)[0].removeprefix("\ufeff").encode(errors="replace"), parser)
    page = _Page()
    if root is not None:
        page.read(root)
    return page.zones


class _Page:
    def __init__(self) -> None:
        self.zones: list[Zone] = []
        self._pieces: list[str] = []
        self._heading = ""
        self._region: Region = "front"
        self._titled = False
        # How many list items are open.
        self._in_list = 0

    def read(self, root: Element) -> None:
        """A loop, since unclosed tags nest deeper than Python recurses."""
        # Each open block's kind, and whether it is one zone whatever it holds.
        blocks: list[tuple[Kind, bool]] = [("paragraph", False)]
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            tag, (kind, whole) = element.tag, blocks[-1]
            if _is_unread(element):
                if event == "start":
                    walk.skip_subtree()
            elif event == "start":
                if tag in _BLOCKS:
                    self._close(kind, whole, tag)
                    blocks.append(blocks[-1] if whole else _kind(element, kind))
                    self._in_list += tag == "li"
                self._pieces.append(_opening_text(element))
            elif tag in _BLOCKS:
                blocks.pop()
                self._close(kind, blocks[-1][1], tag)
                self._in_list -= tag == "li"
            if event == "end":
                self._pieces.append(element.tail or "")
        self._close("paragraph", False, "")

    def _close(self, kind: Kind, inside: bool, tag: str) -> None:
        if inside:
            self._pieces.append({"td": _CELL_END, "th": " "}.get(tag, LINE_BREAK))
            return
        text, self._pieces = " ".join("".join(self._pieces).split()), []
        text = ", ".join(filter(None, (cell.strip(f" {LINE_BREAK}") for cell in text.split(_CELL_END))))
        # Outside a paragraph, an empty line stands for the end of one.
        for part in re.split(f"{LINE_BREAK} ?{LINE_BREAK}", text) if kind == "paragraph" and tag != "p" else [text]:
            if lines := as_lines(part):
                self._add(lines, kind)

    def _add(self, text: str, kind: Kind) -> None:
        if kind == "article-title" and self._titled and self._region != "front":
            kind = "title"
        if kind == "article-title":
            self._heading, self._region, self._titled = "", "front", True
        elif kind == "title":
            self._heading = text = " ".join(text.split())
            self._region = "references" if _REFERENCES.fullmatch(text) else "body"
        elif self._region == "references" and kind == "paragraph":
            if len(text) > _LONGEST_REFERENCE or not (self._in_list or _YEAR.search(text)):
                # Notes may follow the references under no heading of their own.
                self.zones.append(Zone(text, kind, "", "back"))
                return
            kind = "reference"
        self.zones.append(Zone(text, kind, self._heading, self._region))


def _opening_text(element: Element) -> str:
    if element.tag == "br":
        return LINE_BREAK
    parent = element.getparent()
    raised = element.tag == "sup" or (element.tag == "a" and parent is not None and parent.tag == "sup")
    return (apart(element.text) if raised else element.text) or ""


def _called(element: Element) -> str:
    return f"{element.get('class', '')} {element.get('id', '')}".lower().replace("_", "-")


def _is_section(element: Element) -> bool:
    """Rather than a wrapper of the whole page, whose classes may say anything."""
    titles = [each.tag for each in islice(element.iterdescendants(*_TITLES), 2)]
    return element.tag not in ("body", "main", "article") and len(titles) < 2 and "h1" not in titles


def _is_unread(element: Element) -> bool:
    if element.tag in _UNREAD or element.get("role") in _UNREAD_ROLES:
        return True
    if element.tag == "aside":
        return next(element.iterancestors("article", "main"), None) is None
    return element.tag in _BLOCKS and bool(_BESIDE.search(_called(element))) and _is_section(element)


def _kind(element: Element, outer: Kind) -> tuple[Kind, bool]:
    if element.tag in _TITLES:
        return "article-title" if element.tag == "h1" else "title", True
    # Old pages lay everything out in a table.
    if element.tag == "tr" and next(element.iterdescendants("table", *_TITLES), None) is None:
        return "row", True
    called = _called(element)
    kind = next((kind for kind, pattern in _NAMED if pattern.search(called)), outer)
    if kind != outer and not _is_section(element):
        return outer, False
    if kind == "authors" and next(element.iterdescendants(*_TITLES), None) is not None:
        return outer, False
    return kind, kind == "authors" or (kind == "reference" and element.tag == "li")
