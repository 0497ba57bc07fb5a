"""Codings and consensuses, in the layouts in which they load."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from curation.formats.output import Cell, Sheet
from curation.models import Code
from curation.queries.visible import visible_codings, visible_relations


def codings() -> Sheet:
    return _sheet(False, ["coder"], {})


def consensus() -> Sheet:
    # A coding that was corrected since is settled no longer, and so its coder is not listed.
    coders = dict(visible_codings().filter(is_consensus=False).values_list("id", "coder__username"))
    adjudications = {
        coding: (
            time.isoformat(timespec="seconds"),
            json.dumps(sorted(coders[each] for each in settles if each in coders), ensure_ascii=False),
        )
        for coding, time, settles in visible_codings()
        .filter(is_consensus=True)
        .values_list("id", "created_at", "settles")
    }
    return _sheet(True, ["adjudicator", "adjudicated_at", "settles"], adjudications)


def _sheet(is_consensus: bool, about_coder: list[str], details: dict[int, tuple[str, str]]) -> Sheet:
    chosen = visible_codings().filter(is_consensus=is_consensus)
    remarks = dict(chosen.exclude(fields={}).values_list("id", "fields"))
    relations = visible_relations().filter(coding__is_consensus=is_consensus)
    extras = dict(relations.exclude(fields={}).values_list("id", "fields"))
    names = field_names([*remarks.values(), *extras.values()])
    spans = ["span_start", "span_end"] if relations.filter(span_start__isnull=False).exists() else []
    keys = dict(Code.objects.values_list("id", "key"))
    # One query, so that a coding superseded meanwhile cannot appear as one that declares nothing.
    joined = chosen.order_by("article_id", "coder__username", "relations__id").values_list(
        "id", "article__identifier", "coder__username", "relations__id", "relations__author__identifier",
        "relations__relationship_id", "relations__typed", "relations__organisation_type_id",
        *(f"relations__{column}" for column in spans),
    )  # fmt: skip
    no_details: tuple[Any, ...] = ("", "") if is_consensus else ()

    def rows() -> Iterator[list[Cell]]:
        for coding, article, coder, relation, author, relationship, typed, type_, *span in joined.iterator():
            whose = [article, coder, *details.get(coding, no_details)]
            if relation is None or coding in remarks:
                yield [*whose, "", "", "", "", *[None] * len(spans), *field_cells(names, remarks.pop(coding, {}))]
            if relation is not None:
                tie = [author or "", keys[relationship], typed, keys.get(type_, ""), *span]
                yield [*whose, *tie, *field_cells(names, extras.get(relation, {}))]

    tie_columns = ["author_id", "relationship", "organisation", "organisation_type", *spans]
    return Sheet(["article_id", *about_coder, *tie_columns, *names], rows())


def field_names(rows: Iterable[dict[str, str]]) -> list[str]:
    """Sorted, and once for names that differ only in case, since a header cannot have both."""
    names = sorted({name for fields in rows for name in fields}, reverse=True)
    return [name for _, name in sorted({name.casefold(): name for name in names}.items())]


def field_cells(names: list[str], fields: dict[str, str]) -> list[str]:
    if not fields:
        return [""] * len(names)
    folded = {name.casefold(): value for name, value in fields.items()}
    return [folded.get(name.casefold(), "") for name in names]
