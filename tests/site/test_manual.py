"""The manual's links lead somewhere, and every page can be reached from the README."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    blocks = tokens(page)
    headings = (blocks[at + 1].content for at, block in enumerate(blocks) if block.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for inline in (child for block in tokens(page) for child in block.children or []):
        address = inline.attrs.get("href") or inline.attrs.get("src")
        if address and not re.match(r"\w+:", address):
            path, _, anchor = address.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_and_anchor_resolves(page):
    broken = [(to, anchor) for to, anchor in links(page) if not to.exists() or (anchor and anchor not in anchors(to))]
    assert broken == []


def test_every_page_and_picture_is_reachable_from_the_readme():
    reached, waiting = {README}, [README]
    while waiting:
        new = {to for to, _ in links(waiting.pop())} - reached
        reached |= new
        waiting += new.intersection(PAGES)
    assert {*PAGES, *(ROOT / "docs").rglob("*.png")} - reached == set()
