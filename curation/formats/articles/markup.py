"""Stream the articles out of XML. Nothing is fetched, and libxml2 bounds the expansion of entities."""

import gc
import re
from collections.abc import Iterator
from html.entities import html5
from typing import IO, Any, TypeAlias

from lxml import etree

from curation.formats import limits
from curation.formats.problems import BadInput, UnknownKind

Element: TypeAlias = etree._Element

_RECORDS = ("{*}article", "{*}PubmedArticle", "{*}PubmedBookArticle")
_CHUNK_BYTES = 1 << 16
_GREEK = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh".split()  # noqa: SIM905
# The JATS DTDs declare HTML's named characters, and ISO's older names for Greek letters.
_CHARACTERS = {
    **{f"{name}gr": chr(0x3B1 + place) for place, name in enumerate(_GREEK)},
    **{f"{(name.upper())}gr": chr(0x391 + place) for place, name in enumerate(_GREEK) if name != "sf"},
    **{name[:-1]: text for name, text in html5.items() if name.endswith(";") and text not in "<>&'\""},
}
_DTD = "".join(f'<!ENTITY {name} "{"".join(f"&#{ord(c)};" for c in text)}">' for name, text in _CHARACTERS.items())
_BLOCKS = frozenset(
    "p title label break list-item td th term def sec fn aff addr-line institution-wrap surname given-names".split()  # noqa: SIM905
)
_UNREAD = frozenset({"institution-id", "tex-math", "object-id"})


class _CharactersOnly(etree.Resolver):
    """Stands in for whatever DTD a file names."""

    def resolve(self, url: str, public_id: str, context: Any) -> Any:
        return self.resolve_string(_DTD, context)


def article_elements(name: str, file: IO[bytes], needed: str = "front") -> Iterator[Element]:
    """Each is emptied when the next is asked for. A JATS article counts if it has the `needed` child."""
    # A parser and its DTD form a cycle of a megabyte, which the collector takes for a few small objects.
    gc.collect(1)
    parser: Any = etree.XMLPullParser(
        tag=_RECORDS, load_dtd=True, no_network=True, resolve_entities="internal", remove_comments=True, remove_pis=True
    )
    parser.resolvers.add(_CharactersOnly())
    chunk, size, marks, found = file.read(_CHUNK_BYTES).lstrip(), 0, 0, 0
    try:
        while chunk:
            size, marks = size + len(chunk), marks + chunk.count(b"<") + chunk.count(b"=")
            if size > limits.RECORD_BYTES or marks > limits.RECORD_TAGS:
                most = f"{limits.RECORD_BYTES // 10**6} MB or {limits.RECORD_TAGS:,} tags and attributes"
                raise BadInput(f"{name}, article {found + 1}: this is past the limit of {most} for one article.")
            parser.feed(chunk)
            for _, element in parser.read_events():
                if element.tag.startswith("{"):
                    for inner in element.iter(etree.Element):
                        inner.tag = inner.tag.rpartition("}")[2]
                if element.tag != "article" or element.find(needed) is not None:
                    yield element
                    size, marks, found = 0, 0, found + 1
                    _release(element)
            chunk = file.read(_CHUNK_BYTES)
        root = parser.close()
    except etree.XMLSyntaxError as error:
        raise BadInput(f"{name}, line {max(error.lineno or 1, 1)}: {_cause(error, at_end=not chunk)}") from None
    if not found:
        tag = root.tag.rpartition("}")[2]
        raise UnknownKind(f"{name}: this XML holds no JATS or PubMed article. Its root element is <{tag[:80]}>.")


def _release(element: Element) -> None:
    element.clear()
    for each in (element, *element.iterancestors()):
        while (parent := each.getparent()) is not None and each.getprevious() is not None:
            del parent[0]


def _cause(error: etree.XMLSyntaxError, at_end: bool) -> str:
    detail = re.sub(r", line \d+, column \d+.*", "", error.msg, flags=re.DOTALL).strip()[:200]
    if re.search("amplification|entity.*(loop|depth)", detail, re.IGNORECASE):
        return "its entities expand past the limit."
    if "XML_PARSE_HUGE" in detail:
        return (
            f"a text or a nesting is past the limit. A statement can have {limits.STATEMENT_CHARACTERS:,} characters."
        )
    return f"the XML {'stops early, so the file may be cut short' if at_end else 'is damaged'} ({detail})."


def text_of(element: Element | None, without: frozenset[str] = frozenset()) -> str:
    """On one line, with a space where a block starts or ends, and without the elements named."""
    if element is None:
        return ""
    if not len(element):
        return " ".join((element.text or "").split())
    parts: list[str] = []
    _gather(element, without, parts)
    return " ".join("".join(parts).split())


def _gather(element: Element, without: frozenset[str], parts: list[str]) -> None:
    parts.append(element.text or "")
    for child in element:
        if child.tag not in without and child.tag not in _UNREAD:
            gap = " " if child.tag in _BLOCKS else ""
            parts.append(gap)
            _gather(child, without, parts)
            parts.append(gap)
        parts.append(child.tail or "")
