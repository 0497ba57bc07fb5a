"""A question's key heads a column in files and tables, so it must mean nothing else there."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from django.apps import apps

from curation.formats.headers import fold
from curation.formats.layouts import RESERVED_HEADINGS
from curation.models import Article, Question
from curation.models.questions import KEY
from curation.queries.study_sheets import RELATION_COLUMNS

# The columns of article_table that no definition or question names.
_TABLE_COLUMNS = ("flow", "coding_status", "codebook_version", "maybe_elsewhere", "n_authors", "user")


def _definitions() -> Any:
    # By name, since the analysis app builds on this one.
    return apps.get_model("analysis", "TieDefinition").objects


def definitions_using(key: str) -> list[str]:
    rows = _definitions().filter(retired=False).values_list("name", "conditions")
    return [name for name, conditions in rows if any(each["question"] == key for each in conditions)]


def why_taken(key: str, others: Iterable[Question], among_fields: bool = True) -> str:
    """Nothing if a new question can have this key."""
    if not KEY.fullmatch(key):
        return "A key has up to 32 small letters, digits and underscores, and starts with a letter."
    if other := next((each for each in others if fold(key) in (fold(each.key), fold(each.label))), None):
        return f"The key “{key}” already means “{other}”{', which is retired' * other.retired}. Give another."
    if fold(key) in map(fold, chain(RESERVED_HEADINGS, RELATION_COLUMNS, _TABLE_COLUMNS)):
        return f"“{key}” already heads a column of the study's files. Give another key."
    if any(f"{key}_".startswith(f"{each}_") for each in _definitions().values_list("key", flat=True)):
        return f"“{key}” is kept for the columns of a definition of a tie. Give another key."
    fields = Article.at_desk.values_list("fields", flat=True).iterator() if among_fields else ()
    if fold(key) in map(fold, {name for each in fields for name in each}):
        return f"The articles already have a field “{key}”. Give another key."
    return ""
