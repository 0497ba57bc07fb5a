"""An article's page, saved from its publisher's site. It adds full text to an article, and never makes one."""

import re
from collections import defaultdict
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

import ftfy
from lxml import etree

from curation.formats.articles.identifiers import doi, keys_of
from curation.formats.articles.record import Record, joined
from curation.formats.problems import UnknownKind

if TYPE_CHECKING:
    from linking.text.investigators import Zone

PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
_DOI_TAGS = ("citation_doi", "bepress_citation_doi", "prism.doi", "dc.identifier", "dc.identifier.doi")
_GROUP = re.compile(
    r"\b(group|consortium|investigators|collaborat(ors|ion|ive)|committee|network|team|trialists)\b", re.I
)
_FOR_A_GROUP = re.compile(r"\b(?:on behalf of|for the)\b([^;,\n]{3,200})", re.I)


class Page(NamedTuple):
    name: str
    # Where its record lies.
    offset: int
    # What its citation tags say, and then the identifiers that its file's name may stand for.
    keys: dict[str, str]
    identifiers: list[str]
    # Skipped if it is of no article in the study.
    optional: bool


def read_page(name: str, content: bytes) -> tuple[Record, dict[str, str]]:
    """Its record, and the keys to find its article by."""
    # Late, since it brings NumPy.
    from curation.formats.articles.zones import split_zones

    if not (zones := split_zones(content, name)):
        raise UnknownKind(f"{name}: this page holds no text. Open the article's full text, and save the page again.")
    root = etree.HTML(ftfy.guess_bytes(content)[0].encode(errors="replace"), etree.HTMLParser(encoding="utf-8"))
    tags = defaultdict(list)
    for meta in root.iter("meta"):
        tags[(meta.get("name") or meta.get("property", "")).lower()].append(" ".join(meta.get("content", "").split()))
    address = " ".join(tags["citation_fulltext_html_url"] + tags["og:url"])
    keys = {
        "doi": next((found for tag in _DOI_TAGS for each in tags[tag] if (found := doi(each))), ""),
        "pmid": next(iter(tags["citation_pmid"]), ""),
        "pmcid": next(iter(tags["citation_pmcid"] + re.findall(r"/articles/(PMC\d+)", address)), ""),
    }
    byline = (each for tag in ("citation_author", "citation_authors", "dc.creator") for each in tags[tag])
    groups = [part.strip() for each in byline for part in each.split(";") if _GROUP.search(part)]
    groups = tags["citation_collaboration"] + groups or _groups_in_byline(zones)
    fields = {"collective_names": joined(groups)} if any(groups) else {}
    return Record(name, "HTML", fields, zones=zones), keys_of("", keys)


def identifiers_in(name: str) -> list[str]:
    """A file's name cannot hold a DOI's slash, so people put an underscore or an escape there."""
    stem = PurePosixPath(name.removesuffix(".gz")).stem.strip()
    return [stem, unquote(stem), *filter(doi, (stem.replace("_", "/", 1), stem.replace("_", "/")))]


def _groups_in_byline(zones: list["Zone"]) -> list[str]:
    parts = (part for zone in zones if zone.kind == "authors" for part in re.split(r"[;,\n]", zone.text))
    front = (zone.text for zone in zones if zone.region == "front" and zone.kind == "paragraph")
    acting = (found[1] for text in front for found in _FOR_A_GROUP.finditer(text))
    return [part.strip(" .*") for part in (*parts, *acting) if len(part) <= 200 and _GROUP.search(part)]
