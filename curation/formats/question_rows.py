"""Read a table of questions, which has a row for each choice."""

from curation.formats.batch import Batch, QuestionRecord, TableSummary
from curation.formats.headers import caseless
from curation.formats.layouts import QUESTION_SPELLINGS, Layout
from curation.formats.limits import CHOICES_PER_QUESTION
from curation.formats.problems import Place, Problems, quoted
from curation.formats.tables import Table


def read_questions(table: Table, layout: Layout, batch: Batch, problems: Problems) -> None:
    count = 0
    for number, cells in table.rows:
        count += 1
        place = Place(table.origin, number)
        row = dict.fromkeys(QUESTION_SPELLINGS, "") | {name: cells[at].strip() for name, at in layout.columns.items()}
        if not (key := row.pop("question").lower()):
            problems.add(place, "question", "this is blank. Every row needs its question's key.")
            continue
        choice = {column: row.pop(column) for column in ("choice", "choice_label", "choice_retired")}
        record = batch.questions.setdefault(key, QuestionRecord(place, row))
        for column, cell in row.items():
            earlier = record.cells[column] = record.cells[column] or cell
            if cell and caseless(cell) != caseless(earlier):
                problems.add(place, column, f"question {quoted(key)} has {quoted(earlier)} in an earlier row.")
        # The same file may come twice.
        if (choice["choice"] or choice["choice_label"]) and choice not in record.choices:
            record.choices.append(choice)
            if len(record.choices) > CHOICES_PER_QUESTION:
                problems.stop(place, "choice", f"a question can have at most {CHOICES_PER_QUESTION} choices.")
    batch.tables.append(TableSummary(table.origin, layout.kind, count))
