"""Codings, consensuses and the questions that they answer, in the layouts in which they load."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from curation.formats.answer_columns import field_heading
from curation.formats.layouts import QUESTION_SPELLINGS
from curation.formats.output import Cell, Sheet
from curation.models import Code, Question
from curation.models.questions import DISPUTED, INTERESTS_STATUS, Answers
from curation.queries.questions import question_headings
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
    of_codings, of_ties = (dict(rows.exclude(answers={}).values_list("id", "answers")) for rows in (chosen, relations))
    used = {key for answers in (*of_codings.values(), *of_ties.values()) for key in answers}
    # That column tells the loader that those headed as default questions hold answers.
    asked = list(Question.objects.filter(key__in=used | {INTERESTS_STATUS}).order_by("about", "position", "id"))
    asked = asked if used else []
    texts = {question.key for question in asked if question.form == Question.Form.TEXT}
    headings = [each for each in question_headings() if asked or not each.is_default]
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
            if answers := of_codings.get(coding, {}):
                # Free text can be pages long, so only the first relation has it.
                of_codings[coding] = {key: answer for key, answer in answers.items() if key not in texts}
            if relation is None or coding in remarks:
                blank = ["", "", "", "", *[None] * len(spans)]
                yield [*whose, *blank, *answer_cells(asked, answers), *field_cells(names, remarks.pop(coding, {}))]
            if relation is not None:
                tie = [author or "", keys[relationship], typed, keys.get(type_, ""), *span]
                given = answer_cells(asked, answers | of_ties.get(relation, {}))
                yield [*whose, *tie, *given, *field_cells(names, extras.get(relation, {}))]

    tie_columns = ["author_id", "relationship", "organisation", "organisation_type", *spans]
    others = [*(question.key for question in asked), *(field_heading(name, headings) for name in names)]
    return Sheet(["article_id", *about_coder, *tie_columns, *others], rows())


def answer_cells(questions: Sequence[Question], answers: Answers) -> list[Cell]:
    if not answers:
        return [None] * len(questions)
    cells: list[Cell] = []
    for question in questions:
        answer = answers.get(question.key)
        # As a number, or a negative one would be guarded as a formula. One too long for a spreadsheet stays text.
        if answer and question.form == Question.Form.NUMBER and answer != DISPUTED and len(answer) <= 15:
            cells.append(float(answer) if "." in answer else int(answer))
        else:
            cells.append(answer)
    return cells


def questions() -> Sheet:
    def rows() -> Iterator[list[Cell]]:
        for each in Question.objects.order_by("id"):
            asked_if = "; ".join(f"{key}:{one}" for key, chosen in sorted(each.asked_if.items()) for one in chosen)
            own: list[Cell] = [each.key, each.about, each.form, each.label, each.definition, each.position]
            own += [int(each.required), int(each.retired), each.default, asked_if]
            choices: list[list[Cell]] = [[c["key"], c["label"], int(c["retired"])] for c in each.choices]
            yield from (own + choice for choice in choices or [["", "", None]])

    return Sheet(list(QUESTION_SPELLINGS), rows())


def field_names(rows: Iterable[dict[str, str]]) -> list[str]:
    """Sorted, and once for names that differ only in case, since a header cannot have both."""
    names = sorted({name for fields in rows for name in fields}, reverse=True)
    return [name for _, name in sorted({name.casefold(): name for name in names}.items())]


def field_cells(names: list[str], fields: dict[str, str]) -> list[str]:
    if not fields:
        return [""] * len(names)
    folded = {name.casefold(): value for name, value in fields.items()}
    return [folded.get(name.casefold(), "") for name in names]
