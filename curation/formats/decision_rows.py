"""Read the `decisions` export of another study."""

import json
from typing import Any

from curation.formats import limits
from curation.formats.batch import Batch, DecisionRecord, TableSummary
from curation.formats.cells import moment
from curation.formats.characters import NOT_TEXT
from curation.formats.layouts import Layout
from curation.formats.problems import Place, Problems, quoted
from curation.formats.tables import Table
from linking.names.normalise import tidy


def _text(given: Any) -> str:
    if not isinstance(given, str) or not 0 < len(tidy(given)) <= limits.NAME_CHARACTERS or NOT_TEXT.search(given):
        raise ValueError
    return tidy(given)


def _texts(given: Any) -> list[str]:
    if not isinstance(given, list) or not given:
        raise ValueError
    return list(dict.fromkeys(map(_text, given)))


def _valued(given: Any) -> tuple[str, list[str]]:
    value, names = given
    return _text(value), _texts(names)


def _judged(given: Any) -> tuple[str, str, bool]:
    identifier, name, focus = given
    if len(_text(identifier)) > limits.IDENTIFIER_CHARACTERS or focus not in (0, 1):
        raise ValueError
    return _text(identifier), _text(name), bool(focus)


def _line(given: Any) -> str:
    # With its affiliation, an investigator's line can be longer than a name.
    if not isinstance(given, str) or not tidy(given) or b"\0" in given.encode():
        raise ValueError
    return tidy(given)


# What each element of a column's JSON list is.
_LISTS = {
    "together": _texts,
    "apart": _texts,
    "about": _text,
    "credits": _text,
    "bulk": _valued,
    "articles": _text,
    "terms": _judged,
    "investigators": _line,
}


def read_decisions(table: Table, layout: Layout, batch: Batch, problems: Problems) -> None:
    count = 0
    for number, cells in table.rows:
        count += 1
        place, row = Place(table.origin, number), {column: cells[index] for column, index in layout.columns.items()}
        if row.get("undone_by", "").strip():
            continue
        lists: dict[str, Any] = {}
        for column, element in _LISTS.items():
            try:
                given = json.loads(row.get(column, "").strip() or "[]")
                lists[column] = [element(each) for each in (given if isinstance(given, list) else [None])]
            except (ValueError, TypeError, RecursionError):
                problems.add(place, column, f"{quoted(row[column])} is not a list of names as the export writes it.")
        if (time := moment(row["time"])) is None:
            problems.add(place, "time", f"{quoted(row['time'])} is not a time such as 2025-03-31T14:05:00+00:00.")
            continue
        if len(lists) == len(_LISTS):
            said = (tidy(row["user"]), row["kind"].strip().lower(), row["summary"], tidy(row.get("value", "")))
            article, proposal = (row.get(column, "").strip() for column in ("article_id", "proposal"))
            batch.decisions.append(DecisionRecord(place, time, *said, **lists, article=article, proposal=proposal))
    batch.tables.append(TableSummary(table.origin, layout.kind, count))
