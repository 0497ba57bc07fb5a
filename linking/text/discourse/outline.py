"""Split an abstract into sentences, and read its own headings."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

# By section, the words that its headings start with.
_HEADINGS = {
    "background": "background|introduction|context|rationale|importance|what is (?:already )?known|significance of",
    "objective": "objectives?|aims?|purposes?|goals?|hypothes[ie]s|questions?",
    "methods": "methods?|methodology|materials?|design|settings?|participants?|patients?|subjects?|population|animals"
    "|samples?|interventions?|exposures?|procedures?|measurements?|measures|outcomes? (?:and )?measures?|approach"
    "|outcomes and measurements|data (?:sources?|extraction|collection)|selection|search|eligibility",
    "results": "results?|findings?|observations|data synthesis|case (?:presentation|report|description|summary)",
    "conclusions": "conclusions?|interpretations?|discussion|implications?|significance|relevance|limitations",
    # Notes after the abstract proper.
    "other": "funding|(?:trial |clinical trial |systematic review )?registration|key ?words|copyright"
    "|level of evidence|disclosures?|conflicts? of interests?",
}
_QUALIFIER = r"(?:(?:main|key|primary|principal|major|study|research|experimental|clinical|authors['’]?) )?"
_KNOWN = "|".join(f"(?P<{section}>{words})" for section, words in _HEADINGS.items())
_OPENING = re.compile(rf"{_QUALIFIER}(?:{_KNOWN})\b", re.IGNORECASE)
_WHOLE = re.compile(rf"(?:{_QUALIFIER}(?:{'|'.join(_HEADINGS.values())})(?:,? and |, | ?[/&] ?|$))+", re.IGNORECASE)
_HEADING = re.compile(
    r"(?P<words>[A-Z][A-Za-z,&/'’() -]{2,59}?)(?:(?P<colon> ?:\s*)|\s*[.–—]\s*(?=[^a-z\s])|\s+-\s+|[ \t]*[\r\n]\s*)"
)
# Where no mark follows a heading, only the capital after it tells it from the start of a sentence.
_BARE = re.compile(r"(?P<words>[A-Z][A-Z,&/' ]{2,59}) (?=[A-Z][a-z ]|\d)")
_BARE_WORD = re.compile(
    r"(?P<words>Background|Introduction|Objectives?|Purpose|Aims?|Methods?|Results|Findings|Conclusions?) (?=[A-Z])"
)
_ABBREVIATIONS = (
    "vs",
    "al",
    "e\\.g",
    "i\\.e",
    "ca",
    "cf",
    "approx",
    "[Ff]ig",
    "[Nn]o",
    "Dr",
    "St",
    "sp",
    "subsp",
    "U\\.S",
)
_END = re.compile(
    r"[.!?]"
    + "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS)
    # A line that is only wrapped ends no sentence, unless a heading follows.
    + r"[\"”')\]]?(?:\s+(?=[^a-z\s]|[a-z]{1,3}[A-Z\d])|(?=[A-Z][A-Za-z ]{2,30}:))|\n(?=[A-Z][A-Za-z ]{2,30}[:\r\n])"
)


class Span(NamedTuple):
    start: int
    end: int
    # The section that the latest heading names; empty before the first, or after one that is not known.
    section: str


def _heading(text: str, start: int) -> tuple[int, str] | None:
    """Where the heading that starts here ends, and its section."""
    for pattern in (_HEADING, _BARE, _BARE_WORD):
        if found := pattern.match(text, start):
            words, colon = found["words"].strip(), found.groupdict().get("colon")
            opening = _OPENING.match(words)
            is_marked = colon and (len(words) > 6 if words.isupper() else opening and len(words.split()) <= 3)
            if is_marked or _WHOLE.fullmatch(words):
                if words.lower().endswith("main results"):
                    return found.end(), "results"
                # "Methods and results" leaves the choice to the model.
                is_mixed = (
                    opening and opening.lastgroup == "methods" and words.lower().endswith(("results", "findings"))
                )
                return found.end(), "" if is_mixed or not opening else str(opening.lastgroup)
    return None


def sentences(abstract: str) -> Iterator[Span]:
    """Without their headings."""
    abstract, section = abstract.replace("\u00a0", " "), ""
    for start, end in pairwise([0, *(found.end() for found in _END.finditer(abstract)), len(abstract)]):
        start = end - len(abstract[start:end].lstrip())
        if start < end and (heading := _heading(abstract, start)):
            start, section = heading
        if text := abstract[start:end].rstrip():
            yield Span(start, start + len(text), section)
