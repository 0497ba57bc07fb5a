"""The kinds of table that a study loads, told apart by their headers."""

import re
from dataclasses import dataclass

from curation.formats.headers import Spellings, find_columns, fold
from curation.formats.problems import BadInput, UnknownKind, quoted
from curation.formats.tables import Table

_ARTICLE: Spellings = {
    "article_id": ("article", "article identifier", "article number", "article no", "paper id", "id", "pmid", "doi"),
    "statement": (
        "disclosure statement", "coi statement", "conflict of interest statement", "statement text", "disclosure",
        "disclosures", "competing interests", "conflict of interest", "conflicts of interest", "text",
    ),
}  # fmt: skip
_AUTHOR: Spellings = {
    "author_id": ("author identifier", "scopus author id", "scopus id"),
    "author_name": ("author",),
    "position": ("author position", "byline position", "author order"),
}
_TIE: Spellings = {
    "coder": ("coder name", "coder id", "coded by", "annotator", "rater"),
    "relationship": ("relationship type", "relation", "relation type", "type of relationship"),
    "organisation": ("organisation name", "org", "org name", "entity", "company"),
    "organisation_type": ("org type", "type of organisation", "entity type"),
    "span_start": (),
    "span_end": (),
}
_CONSENSUS: Spellings = {"coder": ("adjudicator", "adjudicated by"), "adjudicated_at": (), "settles": ()}
SPELLINGS: Spellings = {**_ARTICLE, **_AUTHOR, **_TIE}
_H_INDEX: Spellings = {
    "author_id": (*_AUTHOR["author_id"], "auid", "id", "author"),
    "year": (),
    "h_index": ("hirsch index", "h score", "h"),
}
_DECISIONS: Spellings = dict.fromkeys(
    (
        "time",
        "user",
        "kind",
        "summary",
        "together",
        "apart",
        "about",
        "credits",
        "value",
        "bulk",
        "articles",
        "undone_by",
        "article_id",
        "terms",
        "investigators",
        "proposal",
    ),
    (),
)
_JOINS: Spellings = {
    "same_as": ("person id", "same person as"),
    "article_id": ("article", "pmid", "doi"),
    "author_id": _AUTHOR["author_id"],
    "author_name": ("author", "name"),
}
QUESTION_SPELLINGS: Spellings = {
    "question": ("question key",),
    **dict.fromkeys(("about", "form", "label", "definition", "position", "required", "retired", "default"), ()),
    **dict.fromkeys(("asked_if", "choice", "choice_label", "choice_retired"), ()),
}
# By which its header is told from a row that holds "article" and "text".
QUESTION_HEADINGS: Spellings = {column: QUESTION_SPELLINGS[column] for column in ("question", "about", "form")}
GOLD_SPELLINGS: Spellings = {
    "entity": ("gold cluster", "gold entity"),
    "type": ("entity type", "organisation type"),
    "name": (),
    "role": (),
}
TERM_SPELLINGS: Spellings = {
    "id": ("term id", "product id", "drug id", "mesh id", "identifier", "code"),
    "name": ("term", "term name", "product", "product name", "drug", "drug name", "names", "synonym"),
    "synonyms": ("synonym", "other names"),
    "kind": ("term kind", "term type", "category", "type"),
    "maker": ("makers", "manufacturer", "manufacturers", "made by", "company"),
}
_ONLY_OF_TERMS = {"termid", "productid", "drugid", "meshid", "termname", "maker", "makers"}
# In a file's name, a sheet's, or a `kind` cell.
_OF_TERMS = re.compile(r"(?<![a-z])(term(list)?|product|drug|device|pathogen)s?(?![a-z])", re.IGNORECASE)
# Every heading by which a header row is known.
_TELLING = ("name", "role", "together", "apart", "term", "term id", "product", "product id", "maker", "manufacturer")
HEADINGS: Spellings = {**dict.fromkeys(_TELLING, ()), **_JOINS, **_H_INDEX, **SPELLINGS}

# These are stored under one spelling, so that analyses can find them.
ARTICLE_FIELDS = ("year", "journal", "title", "abstract", "doi", "pmid", "pmcid")
AUTHOR_FIELDS = ("affiliation", "orcid")
# Exported results name articles too, but are not about them.
_RESULT_COLUMNS = {"namea", "cluster", "decision", "probability", "maybeelsewhere"}
# A further column with one of these headings could change what its table is taken for.
RESERVED_HEADINGS = {
    *(each for known in (HEADINGS, _CONSENSUS) for column, others in known.items() for each in (column, *others)),
    *(*ARTICLE_FIELDS, *AUTHOR_FIELDS, *_RESULT_COLUMNS),
}

KINDS = (
    "questions",
    "articles",
    "authors",
    "flat sheet",
    "codings",
    "consensus",
    "article fields",
    "h-indices",
    "terms",
    "gold",
    "decisions",
    "author joins",
)
QUESTIONS, ARTICLES, AUTHORS, FLAT, CODINGS, CONSENSUS, FIELDS, H_INDICES, TERMS, GOLD, DECISIONS, JOINS = KINDS
# A table of article fields turns out to be this once its headings are compared with the questions.
ANSWERS = "answers"


@dataclass(frozen=True)
class Layout:
    kind: str
    columns: dict[str, int]
    # The other columns, by the name under which each is kept.
    fields: dict[str, int]


def recognise(table: Table) -> Layout:
    if layout := _h_indices(table):
        return layout
    if (layout := term_layout(table)) and _is_meant_as_terms(table, layout):
        return layout
    found = find_columns(table.header, SPELLINGS)
    asking = find_columns(table.header, QUESTION_SPELLINGS)
    if asking.keys() >= {"question", "about", "form"} and not found.keys() & {"article_id", "statement"}:
        return Layout(QUESTIONS, asking, {})
    joins = find_columns(table.header, _JOINS)
    # Beside an article_id, only "same as" is a mapping: a person_id there is one more field of an author list.
    maps = "same_as" in joins and ("article_id" not in joins or "same" in fold(table.header[joins["same_as"]]))
    if maps and not found.keys() & {"statement", "relationship"}:
        return Layout(JOINS, joins, {})
    decisions = find_columns(table.header, _DECISIONS)
    if decisions.keys() >= {"time", "user", "kind", "summary", "together", "apart"}:
        return Layout(DECISIONS, decisions, {})
    gold = find_columns(table.header, GOLD_SPELLINGS)
    if {"entity", "name"} <= gold.keys() and not found.keys() & {"article_id", "relationship", "coder"}:
        return Layout(GOLD, gold, {})
    is_result = "statement" not in found and "coder" not in found and _RESULT_COLUMNS & set(map(fold, table.header))
    has_ties = "relationship" in found or {"coder", "organisation"} <= found.keys()
    has_authors = "author_id" in found or "author_name" in found
    if is_result or ("article_id" not in found and not has_ties and "statement" not in found):
        raise unknown_kind(table)
    needed = ("article_id", "relationship", "organisation") if has_ties else ("article_id",)
    if missing := [column for column in needed if column not in found]:
        raise BadInput(f"{table.origin}: it has no {' or '.join(missing)} column. {_seen(table)}")

    wanted = dict(_ARTICLE)
    if has_ties:
        kind = FLAT if "statement" in found else CODINGS
        wanted = dict(SPELLINGS)
        if "coder" not in found and "statement" not in found and "coder" in find_columns(table.header, _CONSENSUS):
            kind, wanted = CONSENSUS, {**SPELLINGS, **_CONSENSUS}
    elif has_authors:
        kind = FLAT if "statement" in found else AUTHORS
        wanted |= {**_AUTHOR, "author_name": ("author", "name")}
    else:
        kind = ARTICLES if "statement" in found else FIELDS
    columns = find_columns(table.header, wanted)
    fields = {
        fold(heading) if fold(heading) in ARTICLE_FIELDS + AUTHOR_FIELDS else heading or f"column {index + 1}": index
        for index, heading in enumerate(table.header)
        # R and pandas put row numbers in a first column that has no heading.
        if index not in columns.values() and (heading or index)
    }
    if kind == FIELDS and not fields:
        raise unknown_kind(table)
    return Layout(kind, columns, fields)


def _h_indices(table: Table) -> Layout | None:
    columns = find_columns(table.header, _H_INDEX)
    others = {heading: index for index, heading in enumerate(table.header) if heading and index not in columns.values()}
    # Beside an article's identifier or statement, an h-index is one more field of its row.
    if "h_index" not in columns or find_columns(list(others), _ARTICLE):
        return None
    if missing := [column for column in _H_INDEX if column not in columns]:
        raise BadInput(f"{table.origin}: it has h-indices, but no {' or '.join(missing)} column. {_seen(table)}")
    return Layout(H_INDICES, columns, others)


def term_layout(table: Table) -> Layout | None:
    columns = find_columns(table.header, TERM_SPELLINGS)
    others = {heading: index for index, heading in enumerate(table.header) if heading and index not in columns.values()}
    return Layout(TERMS, columns, others) if {"id", "name"} <= columns.keys() else None


def _is_meant_as_terms(table: Table, layout: Layout) -> bool:
    """Registries, lists of people and tables of articles have an id and a name too, so something more must say so."""
    if find_columns(list(layout.fields), {**SPELLINGS, **dict.fromkeys(ARTICLE_FIELDS, ())}):
        return False
    if any(fold(table.header[index]) in _ONLY_OF_TERMS for index in layout.columns.values()):
        return True
    at = layout.columns.get("kind")
    kinds = [] if at is None else [cells[at] for _, cells in table.examples if at < len(cells)]
    return any(map(_OF_TERMS.search, [table.origin.rpartition("/")[2], *kinds]))


def unknown_kind(table: Table) -> UnknownKind:
    kinds = "articles, authors, codings, answers, questions, terms, gold or h-indices"
    return UnknownKind(f"{table.origin}: this is not a table of {kinds}. {_seen(table)}")


def _seen(table: Table) -> str:
    return f"Its header reads {quoted(', '.join(table.header))}."
