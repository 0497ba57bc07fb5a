import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from analysis.bundle.pseudonyms import OWN_COLUMNS
from curation.formats.output import Sheet
from curation.models import Question

LOADED = "As loaded with the study's files"


@cache
def _meanings() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def row_of(table: str) -> str:
    """What one row of the table is."""
    return _meanings().get(table, {}).get("_", "")


def data_dictionary(headers: Mapping[str, Sequence[str]], described: Mapping[str, dict[str, str]]) -> Sheet:
    """`described` has the meanings of the tables whose columns follow from the study."""
    rows = []
    answers = {
        key: f"The answer to “{label}”, about the {about}: see questions.csv. Blank if not recorded."
        for key, label, about in Question.objects.values_list("key", "label", "about")
    }
    for table, header in headers.items():
        meanings = _meanings()["shared"] | _meanings().get(table, {}) | described.get(table, {})
        if table in ("codings", "consensus", "relations"):
            meanings |= answers
        if table in ("articles", "authors"):
            # A loaded column may share a heading with one of ours, such as "type".
            meanings = {
                column: meanings.get(column, LOADED) if column in OWN_COLUMNS[table] else LOADED for column in header
            }
        rows += [[f"{table}.csv", column, meanings.get(column, "")] for column in header]
    return Sheet(["file", "column", "meaning"], rows)
