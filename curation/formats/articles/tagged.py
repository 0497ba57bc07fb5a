"""Text with a tag on each line: PubMed's nbib, RIS, and Web of Science's plain text."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from string import ascii_uppercase, digits
from typing import Any

import rispy

from curation.formats.articles.exports import web_of_science
from curation.formats.articles.identifiers import orcid
from curation.formats.articles.record import Person, Record, joined, listed, with_corresponding, year_in
from curation.formats.problems import BadInput

Tags = dict[str, list[str]]
Reader = Callable[[str, str], Iterator[Record]]

_NBIB_START = re.compile(r"^PMID- ", re.MULTILINE)
_RIS_START = re.compile(r"^TY  - ", re.MULTILINE)
_WOS_START = re.compile(r"^PT [A-Z]\s*$", re.MULTILINE)
_WOS_HEADER = re.compile(r"^PT\tAU\t", re.MULTILINE)
_END = re.compile(r"^ER(?:  ?-)? *$", re.MULTILINE)
_NBIB_LINE = re.compile(r"^([A-Z]{2,4}) *-(.*(?:\n[ \t]+.*)*)", re.MULTILINE)
# As a spreadsheet saves one again.
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
# As a word processor leaves a tag.
_DASH = re.compile(r"^([A-Z][A-Z0-9])  [–—] ", re.MULTILINE)
_NOTE = re.compile(r"([A-Z][A-Za-z /]{2,50}?)(?:\s\d+)?\s?:\s*(.*)")
# rispy would rename the tags, and keep only the first of a repeated one.
_TAGS = [first + second for first in ascii_uppercase for second in ascii_uppercase + digits]
_AS_GIVEN: dict[str, Any] = {
    "mapping": {tag: tag for tag in _TAGS},
    "list_tags": frozenset(_TAGS) - {"TY", "PT"},
    "delimiter_tags_mapping": {},
    "skip_unknown_tags": True,
}


def reader_for(opening: str) -> Reader | None:
    starts = ((_NBIB_START, read_nbib), (_RIS_START, read_ris), (_WOS_START, read_wos), (_WOS_HEADER, read_wos_rows))
    found = [(match.start(), read) for start, read in starts if (match := start.search(_lines(opening)))]
    return min(found, key=lambda each: each[0])[1] if found else None


def _lines(text: str) -> str:
    # Exports that were joined end to end keep each one's byte order mark.
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").replace("\xa0", " ")


def _records(name: str, text: str, start: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    text, line, seen = _lines(text), 1, 0
    starts = [found.start() for found in start.finditer(text)]
    for begin, end in zip(starts, [*starts[1:], len(text)], strict=True):
        line, seen = line + text.count("\n", seen, begin), begin
        yield f"{name}, line {line}", text[begin:end]


def _cut_short(where: str, lack: str) -> BadInput:
    return BadInput(f"{where}: the record that starts here has no {lack} line. The file may be cut short.")


def _parsed(parser: rispy.RisParser, where: str, text: str) -> Tags:
    """rispy passes over an unfinished record in silence, so each is checked first."""
    if not (end := _END.search(text)):
        raise _cut_short(where, "closing ER")
    first, *lines = filter(str.strip, _DASH.sub(r"\1  - ", text[: end.start()]).split("\n"))
    # A filler, since rispy cannot continue the opening line.
    (tags,) = parser.parse_lines(iter([first, "ZZ  - ", *lines, "ER  - "]))
    return defaultdict(list, tags)


def read_nbib(name: str, text: str) -> Iterator[Record]:
    for where, lines in _records(name, text, _NBIB_START):
        tags: Tags = defaultdict(list)
        people: Tags = {}
        authors: list[Tags] = []
        investigators: list[Tags] = []
        for tag, wrapped in _NBIB_LINE.findall(lines):
            value = " ".join(wrapped.split())
            tags[tag].append(value)
            if tag in ("FAU", "FIR") or (tag in ("AU", "IR") and f"F{tag}" not in tags):
                people = defaultdict(list, name=[value])
                (authors if tag.endswith("AU") else investigators).append(people)
            elif tag in ("CN", "FED"):
                people = {}
            elif people and tag in ("AD", "IRAD", "AUID"):
                people[tag.removeprefix("IR")].append(value)
        # PubMed opens a record with its status, and closes it with its source, or for a book with its dates.
        if "STAT" in tags and "SO" not in tags and not ("BTI" in tags and "EDAT" in tags):
            raise _cut_short(where, "closing SO")
        fields = {
            "pmid": _first(tags, "PMID"),
            "doi": next((each[:-6] for each in tags["AID"] + tags["LID"] if each.endswith(" [doi]")), ""),
            "pmcid": _first(tags, "PMC"),
            "title": _first(tags, "TI", "TT", "BTI"),
            "journal": _first(tags, "JT", "TA", "BTI"),
            "year": year_in(_first(tags, "DP")),
            "abstract": _first(tags, "AB"),
            "grants": joined(tags["GR"]),
            "collective_names": joined(tags["CN"]),
            "investigators": listed(map(_nbib_person, investigators)),
        }
        yield Record(where, "PubMed", fields, list(map(_nbib_person, authors)), joined(tags["COIS"]))


def _nbib_person(tags: Tags) -> Person:
    affiliation = joined(tags["AD"], "; ")
    found = orcid(" ".join(each for each in tags["AUID"] if each.upper().startswith("ORCID")))
    return Person(tags["name"][0], affiliation, found, "Electronic address:" in affiliation)


def read_ris(name: str, text: str) -> Iterator[Record]:
    parser = rispy.RisParser(**_AS_GIVEN)
    for where, lines in _records(name, text, _RIS_START):
        tags = _parsed(parser, where, lines)
        notes, label = defaultdict(list), ""
        for line in tags["N1"]:
            if note := _NOTE.fullmatch(line):
                label, line = note[1].lower(), note[2]
            notes[label].append(line)
        database, number = " ".join(tags["DB"] + tags["DP"]).lower(), _first(tags, "AN")
        links, custom = " ".join(tags["UR"] + tags["L2"]), _first(tags, "C2")
        linked = re.search(r"(?:pubmed\.ncbi\.nlm\.nih\.gov|/pubmed)/(\d+)", links)
        pmids = [
            *notes["pmid"],
            number if re.search("pubmed|medline|nlm", database) or number.startswith("MEDLINE:") else "",
            custom if "scopus" in database else "",
            _first(tags, "C5") if "embase" in database else "",
            linked[1] if linked else "",
        ]
        fields = {
            "doi": _first(tags, "DO", "DI") or next((each for each in tags["UR"] if "doi.org/" in each), ""),
            "pmid": next(filter(None, pmids), ""),
            "pmcid": custom if custom.startswith("PMC") else _first(notes, "pmcid"),
            "accession": number if number.startswith("WOS:") else "".join(re.findall(r"2-s2\.0-\d+", links)[:1]),
            "title": " ".join(tags["TI"] or tags["T1"]),
            "journal": _first(tags, "T2", "JF", "JO", "JA", "J2"),
            "year": year_in(_first(tags, "PY", "Y1", "DA")),
            "abstract": " ".join(tags["AB"] or tags["N2"]),
            "grants": joined(notes["funding details"] + tags["FU"]),
            # RIS does not say whose each is.
            "affiliations": joined(tags["AD"]),
        }
        authors = [Person(each) for each in tags["AU"] or tags["A1"] if each]
        authors = with_corresponding(authors, _first(notes, "correspondence address"))
        declared = (" ".join(lines) for label, lines in notes.items() if re.search("conflict|competing", label))
        yield Record(where, "RIS", fields, authors, joined(declared), " ".join(tags["FX"] or notes["funding text"]))


def read_wos(name: str, text: str) -> Iterator[Record]:
    parser = rispy.WokParser(**_AS_GIVEN)
    for where, lines in _records(name, text, _WOS_START):
        tags = _parsed(parser, where, lines)
        lists = ("AU", "AF", "C1", "CA")
        yield web_of_science(where, {tag: ("; " if tag in lists else " ").join(tags[tag]) for tag in tags})


def read_wos_rows(name: str, text: str) -> Iterator[Record]:
    """Web of Science quotes no cell, so a title that opens with a quotation mark would stop the reader of tables."""
    header: list[str] = []
    for number, line in enumerate(_lines(text).split("\n"), 1):
        cells = [cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell for cell in line.split("\t")]
        if _WOS_HEADER.match(line):
            header = line.rstrip().split("\t")
        elif header and line.strip():
            if len(cells) < len(header):
                raise BadInput(f"{name}, line {number}: this row stops early. The file may be cut short.")
            yield web_of_science(f"{name}, line {number}", dict(zip(header, cells, strict=False)))


def _first(tags: Tags, *wanted: str) -> str:
    return next((value for tag in wanted for value in tags[tag] if value), "")
