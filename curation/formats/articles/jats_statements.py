"""Find a JATS article's competing-interest and funding statements.

Each paragraph takes its topic from the nearest thing that gives one: a heading run into it or into a paragraph before
it, then the title of what holds it, then that element's type. Wording alone counts only in notes and acknowledgements.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from curation.formats.articles.headings import (
    ABOUT_THE_WORK,
    DECLARES,
    FUNDED,
    PERSONAL_TIE,
    Topic,
    is_plain,
    topic_of_heading,
    topic_of_type,
)
from curation.formats.articles.markup import Element, text_of

_HOLDERS = frozenset(
    """front article-meta author-notes abstract body back sec notes fn fn-group ack app app-group boxed-text glossary
    funding-group support-group custom-meta-group custom-meta def-list def-item def contrib-group contrib
    author-comment bio statement floats-group""".split()  # noqa: SIM905
)
_PARAGRAPHS = frozenset({"p", "funding-statement", "meta-value", "list", "table-wrap", "disp-quote"})
_TITLES = ("title", "caption/title", "meta-name", "term", "label")
_TYPES = ("fn-type", "sec-type", "notes-type", "content-type")
_EMPHASIS = ("bold", "italic", "sc", "underline", "named-content")
_SUBJECT_MATTER = re.compile(r"\W*\d*\W*(?:results|findings|introduction|background)", re.IGNORECASE)
_OPENING = re.compile(r"([^:.–—]{2,100})(?:[:.–—]|$)")
_LATER_HEADING = re.compile(r"(?<=[.;)] )[A-Z][^:.;()]{4,60}:")
_NAME_ALONE = re.compile(r"(?:[^\s:]+ ){0,5}[^\s:]+:?(?<![a-z]\.)")
_SPEAKS_FOR_ALL = re.compile(r"(?:the|all)(?: the)?(?: other| remaining)? authors\b.*\bno\b", re.IGNORECASE)


@dataclass(slots=True)
class _Passage:
    holder: Element
    topic: Topic | None
    text: str
    # Outside the body and the abstract, where wording can be trusted.
    aside: bool
    authors: Sequence[str] = ()


class Statements:
    def __init__(self, article: Element, byline: Sequence[tuple[Element, str]]) -> None:
        self._byline = dict(byline)
        self._pointing: dict[str, list[str]] = defaultdict(list)
        for contrib, name in byline:
            for target in set(" ".join(each.get("rid", "") for each in (contrib, *contrib.iterfind("xref"))).split()):
                self._pointing[target].append(name)
        self._passages: list[_Passage] = []
        self._read(article, None, aside=True)
        for (_, topic), run in groupby(self._passages, key=lambda passage: (passage.holder, passage.topic)):
            passages = list(run)
            if topic == Topic.FINANCIAL or (topic is None and passages[0].authors):
                settled = _by_content(" ".join(passage.text for passage in passages), topic)
                for passage in passages:
                    passage.topic = settled
        self.competing = self._text(Topic.COMPETING) or self._by_wording(DECLARES, Topic.COMPETING)
        self.funding = self._text(Topic.FUNDING) or self._by_wording(FUNDED, Topic.FUNDING)

    def _read(self, holder: Element, topic: Topic | None, aside: bool, authors: Sequence[str] = ()) -> None:
        aside = aside and holder.tag not in ("body", "abstract", "floats-group")
        title = next(filter(None, (text_of(holder.find(tag)) for tag in _TITLES)), "")
        headed, typed = topic_of_heading(title, strictly=not aside), _typed(holder)
        if not aside and not typed and holder.tag == "sec" and _SUBJECT_MATTER.match(title) and _has_sequel(holder):
            return
        if headed == Topic.OTHER and "acknowledg" in title.lower():
            # Acknowledgements often hold a statement, with or without a heading of its own.
            headed, topic, typed = None, None, None if typed == Topic.OTHER else typed
        if holder.tag == "contrib":
            authors = [self._byline[holder]] if holder in self._byline else []
            if not authors:
                return
        elif holder.tag == "fn":
            authors = self._pointing.get(holder.get("id", ""), authors)
        elif holder.tag == "bio":
            authors = ()
        label = holder.tag == "fn" and headed == Topic.COMPETING and title.endswith(":")
        # A footnote's short label is a mark, but a short heading is an author's initials.
        subheading = len(title) > (3 if holder.tag == "fn" else 1) and any(map(str.isalpha, title))
        if label or (topic == Topic.COMPETING and not headed and subheading):
            # A footnote's label is run into it. A subheading in a statement is an author's name or a kind of tie.
            self._passages.append(_Passage(holder, Topic.COMPETING, title, aside))
        own = headed or typed or topic
        if topic == Topic.COMPETING and own == Topic.FINANCIAL:
            own = topic
        start, current = len(self._passages), own
        for child in holder:
            if child.tag in _HOLDERS:
                # A heading in one footnote does not reach the next, unless it stands alone there.
                before = len(self._passages)
                self._read(child, current if child.tag == "fn" else own, aside, authors)
                if child.tag == "fn" and len(added := self._passages[before:]) == 1 and is_plain(added[0].text):
                    current = added[0].topic
            elif child.tag in _PARAGRAPHS and (child.tag in ("p", "funding-statement") or current):
                # In the body, a heading that was run into a paragraph reaches later sentences, but no other matter.
                fragment = not aside and current != own and not text_of(child).endswith((".", ":", ")"))
                alone = len(self._passages) > start and is_plain(self._passages[-1].text)
                current = self._paragraph(child, own if fragment and not alone else current, aside, authors)
        if own == Topic.COMPETING:
            for passage in self._passages[start:]:
                # A tie in a block of disclosures counts, whatever subheading came before it.
                if passage.topic == Topic.OTHER and PERSONAL_TIE.search(passage.text):
                    passage.topic = own
        if len(self._passages) == start and headed == Topic.COMPETING and not is_plain(title):
            self._passages.append(_Passage(holder, headed, title, aside))

    def _paragraph(self, element: Element, topic: Topic | None, aside: bool, authors: Sequence[str]) -> Topic | None:
        """Returns the topic that the next paragraph inherits."""
        if not (text := text_of(element)):
            return topic
        typed = Topic.FUNDING if element.tag == "funding-statement" else _typed(element)
        headed = _run_in(element, text, aside)
        if topic == Topic.COMPETING and (headed == Topic.FINANCIAL or (headed and _lists_a_tie(text))):
            headed = None
        current, start = headed or typed or topic, 0
        for found in _LATER_HEADING.finditer(text) if aside and ":" in text else ():
            later = topic_of_heading(found[0], strictly=True)
            if later == Topic.COMPETING != current or (later == Topic.FUNDING and current in (None, Topic.OTHER)):
                self._passages.append(
                    _Passage(element.getparent(), current, text[start : found.start()].strip(), aside, authors)
                )
                current, start = later, found.start()
        self._passages.append(_Passage(element.getparent(), current, text[start:], aside, authors))
        return topic if typed else current

    def _text(self, topic: Topic) -> str:
        chosen = (passage for passage in self._passages if passage.topic == topic)
        kept: list[str] = []
        seen, after_a_name = {""}, False
        for _, passages in groupby(chosen, key=lambda each: each.holder):
            block = self._block(list(passages))
            # A statement can be given twice, but two authors can also have the same ties.
            if block not in seen or (block and after_a_name):
                kept.append(block)
            after_a_name = block not in seen and bool(_NAME_ALONE.fullmatch(block))
            seen.add(block)
        return "\n".join(kept)

    def _by_wording(self, wording: re.Pattern[str], topic: Topic) -> str:
        # Interests get declared under any heading, but "funding" among contributions is no statement.
        settled = (topic,) if topic == Topic.COMPETING else (Topic.COMPETING, Topic.OTHER)
        for passage in self._passages:
            if passage.aside and passage.topic not in settled and wording.search(passage.text):
                passage.topic = topic
        return self._text(topic)

    def _block(self, passages: list[_Passage]) -> str:
        """One element's paragraphs, after the names of its authors if it does not say whose it is."""
        names = passages[-1].authors
        # Without a form's unanswered questions.
        text = "\n".join(each.text for each in passages if each.text and not (names and each.text.endswith(": NONE")))
        continues = text[:1].islower()
        general = len(names) == len(self._byline) or _SPEAKS_FOR_ALL.match(text)
        if text and names and (continues or not (general or all(_names(text, name) for name in names))):
            people = ", ".join(" ".join(reversed(name.split(", ", 1))) for name in names)
            return f"{people}{'' if continues else ':'} {text}"
        return text


def _by_content(text: str, topic: Topic | None) -> Topic | None:
    """Of a financial disclosure, or of an author's footnote that has no type."""
    if PERSONAL_TIE.search(text) or DECLARES.search(text):
        return Topic.COMPETING
    return topic and (Topic.FUNDING if ABOUT_THE_WORK.search(text) else Topic.COMPETING)


def _typed(element: Element) -> Topic | None:
    return next((topic for name in _TYPES if (value := element.get(name)) and (topic := topic_of_type(value))), None)


def _has_sequel(section: Element) -> bool:
    """Statements trail the last section, so only earlier ones can be passed over."""
    return any(text_of(each.find("title")) for each in section.itersiblings("sec")) or section.find("sec") is None


def _run_in(paragraph: Element, text: str, aside: bool) -> Topic | None:
    if len(paragraph) and paragraph[0].tag in _EMPHASIS and not (paragraph.text or "").strip():
        heading = text_of(paragraph[0])
        if topic := topic_of_heading(heading, strictly=not aside or len(heading.split()) > 6):
            return topic
    if text.startswith("Supplementa"):
        return Topic.OTHER
    if not (opening := _OPENING.match(text)):
        return None
    topic = topic_of_heading(opening[1], strictly=True)
    if topic == Topic.OTHER and not (opening[0].endswith(":") and len(opening[1].split()) <= 5):
        # Unmarked words such as "The authors contributed" are a sentence, not a heading.
        return None
    return topic


def _lists_a_tie(text: str) -> bool:
    """Forms list "Research Funding:" or "Grants:" under each author."""
    return bool(re.match(r"(?:research (?:funding|support|grants?)|grants?(?:/research support)?)\s*:", text, re.I))


def _names(text: str, name: str) -> bool:
    surname, _, given = name.partition(", ")
    initials = f"{re.escape(given[:1])}[A-Z. -]{{0,6}}{re.escape(surname[:1].upper())}"
    return bool(re.search(rf"\b(?:{re.escape(surname)}\b|{initials}(?![a-z]))", text))
