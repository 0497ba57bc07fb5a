"""The tables that Scopus, Embase, Europe PMC, Web of Science and PubMed export."""

import re
from collections.abc import Iterator, Mapping

from curation.formats.articles.identifiers import orcid
from curation.formats.articles.record import Person, Record, joined, with_corresponding, year_in
from curation.formats.cells import whole_number
from curation.formats.headers import Spellings, find_columns, fold
from curation.formats.layouts import SPELLINGS
from curation.formats.problems import BadInput, Place
from curation.formats.table_reader import ROUNDED
from curation.formats.tables import Table
from linking.names.normalise import tidy

# Each database, by headings that no other table has together.
_SIGNS = (
    ("Scopus", {"title", "eid"}),
    ("Scopus", {"title", "authors", "sourcetitle"}),
    ("Embase", {"title", "authornames"}),
    ("Europe PMC", {"title", "authorstring"}),
    ("Europe PMC", {"title", "source", "externalid"}),
    ("Web of Science", {"pt", "au", "ti"}),
    ("Web of Science", {"articletitle", "sourcetitle"}),
    ("PubMed", {"pmid", "title", "authors", "journalbook"}),
)
# A team's own sheet may have grown from an export, and is then read as theirs.
_OWN: Spellings = {"article_id": (), **{column: SPELLINGS[column] for column in ("statement", "coder", "relationship")}}
_COLUMNS: Spellings = {
    "title": (),
    "author full names": ("author names", "author string", "authors"),
    "author ids": ("author(s) id",),
    "authors with affiliations": (),
    "affiliations": ("author addresses",),
    "correspondence address": (),
    "source title": ("journal title", "journal", "journal/book"),
    "source": (),
    "year": ("publication year", "pub year", "date of publication"),
    "doi": (),
    "pmid": ("pubmed id", "medline pmid"),
    "pmcid": (),
    "eid": ("pui", "embase accession id", "external id", "id"),
    "abstract": ("abstract text",),
    "funding details": (),
    "open url link": (),
}
_WEB_OF_SCIENCE: Spellings = {
    "AU": ("authors",), "AF": ("author full names",), "CA": ("group authors",), "TI": ("article title",),
    "SO": ("source title",), "AB": ("abstract",), "C1": ("addresses",), "RP": ("reprint addresses",),
    "OI": ("orcids",), "FU": ("funding orgs",), "FX": ("funding text",), "PY": ("publication year",),
    "EA": ("early access date",), "DI": ("doi",), "PM": ("pubmed id",), "UT": ("ut (unique wos id)",),
}  # fmt: skip
# By which the header is found below a title.
EXPORT_HEADINGS: Spellings = dict.fromkeys(("source title", "author names", "author string", "external id", "eid"), ())
_BLANKS = ("NA", "[No abstract available]", "[No author name available]", "[No author id available]")
_INITIALS = re.compile(r"(.+?),? ((?:[^\W\d_a-z]\.?-?){1,5}(?: Jr\.?)?)")
_GROUP = re.compile(r"\b(?:group|consortium|investigators|collaborat\w+|committee|network|team|study|trial)\b", re.I)


def database_of(table: Table) -> str | None:
    headings = set(map(fold, table.header))
    if find_columns(table.header, _OWN):
        return None
    return next((name for name, signs in _SIGNS if signs <= headings), None)


def read_export(table: Table, database: str) -> Iterator[Record]:
    columns = find_columns(table.header, _WEB_OF_SCIENCE if database == "Web of Science" else _COLUMNS)
    funding = [index for index, heading in enumerate(table.header) if fold(heading).startswith("fundingtext")]
    for number, cells in table.rows:
        place = Place(table.origin, number)
        cells = ["" if cell.strip() in _BLANKS else tidy(cell) for cell in cells]
        row = {column: cells[index] for column, index in columns.items()}
        for column in ("pmid", "PM", "author ids"):
            if ROUNDED.fullmatch(row.get(column, "")):
                message = f"a spreadsheet has rounded this identifier to {row[column]}. Load the export as it came."
                raise BadInput(place.says(message, table.header[columns[column]]))
        for column in row.keys() & {"pmid", "PM", "eid", "year", "PY"}:
            row[column] = str(whole_number(row[column]) or row[column])
        if database == "Web of Science":
            yield web_of_science(str(place), row)
        else:
            yield _record(str(place), database, dict.fromkeys(_COLUMNS, "") | row, joined(cells[i] for i in funding))


def _record(where: str, database: str, row: dict[str, str], funding: str) -> Record:
    # Embase can give the journal and year only as a citation, and the identifiers only in a link.
    citation = row["source"] if database == "Embase" else ""
    linked = dict(re.findall(r"[?&]id=(doi|pmid):([^&]+)", row["open url link"]))
    cited = re.match(r"(.+?)\.? \((\d{4})\)", citation)
    fields = {
        "title": row["title"],
        "journal": row["source title"] or (cited[1] if cited else ""),
        "year": year_in(row["year"] or (cited[2] if cited else citation.rpartition("Date of Publication")[2])),
        "doi": row["doi"] or (f"doi.org/{linked['doi']}" if "doi" in linked else ""),
        "pmid": row["pmid"] or linked.get("pmid") or (row["eid"] if row["source"] == "MED" else ""),
        "pmcid": row["pmcid"],
        "accession": "" if row["eid"].isdecimal() else row["eid"],
        "abstract": row["abstract"],
        "grants": row["funding details"],
        "affiliations": row["affiliations"],
    }
    text = row["author full names"]
    # Older exports part names by commas, and may put one before the initials too.
    names = _split(text, ";" if ";" in text or text.endswith(")") else r",(?! ?(?:(?:[^\W\d_a-z]\.-?)+|Jr\.)(?:,|$))")
    if database in ("Europe PMC", "PubMed") and names:
        names[-1] = names[-1].removesuffix(".")
    ids, addresses = (_aligned(row[column], names) for column in ("author ids", "authors with affiliations"))
    authors, groups = [], []
    for name, scopus_id, address in zip(names, ids, addresses, strict=True):
        if numbered := re.fullmatch(r"(.+) \((\d+)\)", name):
            name, scopus_id = numbered.groups()
        elif short := _INITIALS.fullmatch(name):
            name = f"{short[1]}, {short[2]}"
        elif _GROUP.search(name):
            groups.append(name)
            continue
        affiliation = re.sub(r"^[^,]+(?:, (?:[^\W\d_a-z]\.-?)+)?(?:, |$)", "", address)
        if name != "et al":
            authors.append(
                Person(name, affiliation, scopus_id=scopus_id if re.fullmatch(r"\d{1,20}", scopus_id) else "")
            )
    fields["collective_names"] = joined(groups)
    return Record(where, database, fields, with_corresponding(authors, row["correspondence address"]), "", funding)


def web_of_science(where: str, given: Mapping[str, str]) -> Record:
    """From its two-letter tags, which its text and its tables share."""
    row = dict.fromkeys(_WEB_OF_SCIENCE, "") | dict(given)
    addresses: dict[str, list[str]] = {}
    for names, address in re.findall(r"\[([^\[\]]+)\] ([^\[]+)", row["C1"]):
        for name in _split(names):
            addresses.setdefault(fold(name), []).append(address.strip("; "))
    orcids = {fold(each.rpartition("/")[0]): orcid(each) for each in _split(row["OI"])}
    reprints = {
        name for names in re.findall(r"(?:^|\.;? )([^()]+?) \((?:corr|repr)", row["RP"]) for name in _split(names)
    }
    full = _split(row["AF"] or row["AU"])
    authors = [
        Person(name, joined(addresses.get(fold(name), ()), "; "), orcids.get(fold(name), ""), short in reprints)
        for name, short in zip(full, _aligned(row["AU"], full), strict=True)
        if name != "[Anonymous]"
    ]
    fields = {
        "doi": row["DI"],
        "pmid": row["PM"],
        "accession": row["UT"],
        "title": row["TI"],
        "journal": row["SO"],
        "year": year_in(row["PY"] or row["EA"]),
        "abstract": row["AB"],
        "grants": row["FU"],
        "collective_names": joined(_split(row["CA"])),
    }
    return Record(where, "Web of Science", fields, authors, "", row["FX"])


def _split(text: str, separator: str = ";") -> list[str]:
    return [part.strip() for part in re.split(separator, text) if part.strip()]


def _aligned(text: str, names: list[str]) -> list[str]:
    """A part for each name, or blanks if they cannot be paired."""
    parts = _split(text)
    return parts if len(parts) == len(names) else [""] * len(names)
