"""Gold files: a row for each name of each organisation, with its role."""

from curation.formats import limits
from curation.formats.batch import Batch, GoldRecord, TableSummary
from curation.formats.headers import fold
from curation.formats.layouts import GOLD_SPELLINGS, Layout
from curation.formats.problems import Place, Problems, quoted
from curation.formats.tables import Table
from linking.names.normalise import tidy

ROLES = ("member", "unsure", "rejected", "joint")


def read_gold(table: Table, layout: Layout, batch: Batch, problems: Problems) -> None:
    columns, count = layout.columns, 0
    for number, cells in table.rows:
        count += 1
        place = Place(table.origin, number)
        entity, type_, name, role = (tidy(cells[columns[key]]) if key in columns else "" for key in GOLD_SPELLINGS)
        for column, text in (("entity", entity), ("name", name)):
            if not text:
                problems.add(place, column, "this is blank. Every row of gold needs an entity and a name.")
            elif len(text) > limits.NAME_CHARACTERS:
                problems.stop(place, column, limits.too_long(text, limits.NAME_CHARACTERS, "a name"))
        if "role" in columns and fold(role) not in ROLES:
            problems.add(place, "role", f"{quoted(role)} is not one of {', '.join(ROLES)}.")
        batch.gold.append(GoldRecord(place, entity, "" if type_ == "NA" else type_, name, fold(role) or "member"))
    batch.tables.append(TableSummary(table.origin, layout.kind, count))
