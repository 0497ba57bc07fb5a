"""Full text as zones: each paragraph, table row, reference, title, affiliation or author list is one."""

import io
import re

from curation.formats.articles.html_zones import html_zones
from curation.formats.articles.jats_zones import jats_zones
from curation.formats.articles.markup import Element, article_elements
from curation.formats.problems import UnknownKind
from linking.text.investigators.zone import Zone

__all__ = ["Zone", "is_html", "read_zones", "split_zones"]

_PAGE = re.compile(rb"<(!doctype\s+html|html|head)[\s>]", re.I)
_JATS = re.compile(rb"<(\w+:)?(front|article-meta|sec|pmc-articleset|PubmedArticle)[\s>]|<!DOCTYPE article")
_FRAGMENT = re.compile(
    rb"\s*(<!--.*?-->\s*)?<(body|main|article|section|div|p|h[1-6]|table|ul|meta|title)[\s>]", re.I | re.S
)


def split_zones(source: Element | bytes, name: str = "The page") -> list[Zone]:
    """Of a JATS article from `article_elements`, or of a web page's bytes."""
    return html_zones(name, source) if isinstance(source, bytes) else jats_zones(source)


def is_html(opening: bytes) -> bool:
    """Judged by a file's first few thousand bytes."""
    opening = opening[:20_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if not opening.startswith(b"<"):
        return False
    page, jats = _PAGE.search(opening), _JATS.search(opening)
    if jats:
        return bool(page and page.start() < jats.start())
    return bool(page or _FRAGMENT.match(opening))


def read_zones(name: str, content: bytes) -> list[list[Zone]]:
    """The zones of each article in a JATS or HTML file."""
    if is_html(content):
        return [split_zones(content, name)]
    if not content[:1000].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        raise UnknownKind(f"{name}: this is {'neither JATS XML nor HTML' if content.strip() else 'empty'}.")
    # Loading needs an article's front matter, but its text alone has zones.
    elements = article_elements(name, io.BytesIO(content), needed="*")
    articles = [split_zones(each) for each in elements if each.tag == "article"]
    if not articles:
        raise UnknownKind(f"{name}: PubMed's records hold no full text. Give the article as JATS XML or HTML.")
    return articles
