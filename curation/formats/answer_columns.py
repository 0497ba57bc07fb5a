"""Which of a table's further columns hold answers.

The default questions have keys, such as "past" and "exclude", that a team's own column may share. So those are answers
only in a table that shows that it means the codebook: by a status column, or by a question of the study's own.
"""

from collections.abc import Sequence

from curation.formats import layouts
from curation.formats.batch import AnswerColumns, Asked, Batch
from curation.formats.headers import find_columns, fold
from curation.formats.layouts import Layout
from curation.formats.problems import BadInput, Place
from curation.formats.tables import Table

# Before a key and after a heading, these leave no doubt.
ANSWER, FIELD = "answer: ", " (field)"
_INTERESTS, _FUNDING = "interests_status", "funding_status"
_STATUSES = {"declared", "declarednone", "nonedeclared", "notstated", "heldelsewhere"}


def _meanings(questions: Sequence[Asked]) -> dict[str, Asked]:
    reserved = {"", *map(fold, layouts.RESERVED_HEADINGS)}
    own = (each for each in questions if not each.is_default and fold(each.label) not in reserved)
    return (
        {fold(each.label): each for each in own}
        | {fold(ANSWER + each.key): each._replace(is_default=False) for each in questions}
        | {fold(each.key): each for each in questions}
    )


def field_heading(name: str, questions: Sequence[Asked]) -> str:
    """Under which a coding's field is exported, so that it loads as a field again."""
    return name + FIELD if fold(name) in _meanings(questions) else name


def find_answers(
    table: Table, layout: Layout, questions: Sequence[Asked], batch: Batch
) -> tuple[Layout, AnswerColumns | None]:
    arriving = [Asked(key, each.cells["label"]) for key, each in batch.questions.items()]
    meanings = _meanings([*(each for each in arriving if each.key not in {q.key for q in questions}), *questions])
    found = {name: meanings[fold(name)] for name in layout.fields if fold(name) in meanings}
    stems = {name: name.removesuffix(FIELD) for name in layout.fields if name.endswith(FIELD)}
    marked = {name: stem for name, stem in stems.items() if fold(stem) in meanings}
    coder = find_columns(table.header, {"coder": layouts.SPELLINGS["coder"]})
    alone = layout.kind == layouts.FIELDS and bool(coder)
    if "relationship" not in layout.columns and not alone:
        if own := [name for name, question in found.items() if not question.is_default]:
            batch.notes.append(
                f"{table.origin}: answers need a table with a coder, so these are not: {', '.join(own)}."
            )
        return layout, None
    if found and all(each.is_default for each in found.values()) and not _has_statuses(table, layout, found):
        advice = f'To read one as answers, head it "{ANSWER}{next(iter(found.values())).key}".'
        batch.notes.append(f"{table.origin}: these are not read as answers: {', '.join(found)}. {advice}")
        found = {}
    keys: dict[str, str] = {}
    for name, question in found.items():
        if question.key in keys.values():
            raise BadInput(Place(table.origin).says(f"another column also answers {question.key}.", name))
        keys[name] = question.key
    if keys:
        batch.notes.append(f"{table.origin}: read as answers: {', '.join(keys.values())}.")
    if alone and keys:
        others = {name: index for name, index in layout.fields.items() if index != coder["coder"]}
        layout = Layout(layouts.ANSWERS, layout.columns | coder, others)
    return layout, AnswerColumns(keys, marked, alone, table.separator == ";") if keys or (
        marked and not alone
    ) else None


def _has_statuses(table: Table, layout: Layout, found: dict[str, Asked]) -> bool:
    """Whether a status column holds a status. That of interests may also be empty."""
    columns = {each.key: layout.fields[name] for name, each in found.items() if each.key in (_INTERESTS, _FUNDING)}
    if not columns:
        return False
    rows = list(table.rows)
    table.rows = iter(rows)
    given = {key: set(map(fold, {cells[at] for _, cells in rows})) - {"", "na", "nan"} for key, at in columns.items()}
    return given.get(_INTERESTS) == set() or any(_STATUSES & each for each in given.values())
