"""The study's definitions of a tie, and how to say what one means."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any

from django.utils.text import get_text_list

from analysis.models import DefinitionChange, TieDefinition
from curation.errors import Refused
from curation.models import Code, Question
from curation.queries.codebook import surviving_codes
from curation.queries.questions import questions_by_key

Subjects = TieDefinition.Subjects
# What an analysis counts unless it is given a definition. It is not stored, so no edit can change a default's results.
EVERY_TIE = TieDefinition(key="", name="Any tie, of an author or the study")


def definitions_in_use() -> list[TieDefinition]:
    return list(TieDefinition.objects.filter(retired=False))


def definition_named(key: str) -> TieDefinition:
    """A retired one too, so that links to its figures go on working."""
    if found := TieDefinition.objects.filter(key=key).first() if key else EVERY_TIE:
        return found
    offered = ", ".join(each.key for each in definitions_in_use()) or "none"
    raise Refused(f"This study has no definition of a tie “{key[:200]}”. It has {offered}.")


def read_as(kind: str, keys: Iterable[str]) -> list[Code]:
    """The codes that these keys stand for today. A merged one is read as its survivor, as its relations are."""
    surviving, listed = surviving_codes(), Code.objects.filter(kind=kind, key__in=list(keys))
    return list(dict.fromkeys(surviving[pk] for pk in listed.values_list("id", flat=True)))


def statement(definition: TieDefinition) -> str:
    """In plain words, with today's codebook."""
    whose = {Subjects.AUTHORS.value: "of an author", Subjects.STUDIES.value: "of the study"}
    parts = [f"A tie {whose.get(definition.subjects, 'of an author or of the study')}"]
    if definition.relationships:
        listed = _either(read_as(Code.Kind.RELATIONSHIP, definition.relationships))
        parts.append(f"of any type but {listed}" if definition.other_relationships else f"of the type {listed}")
    else:
        parts.append("of any type")
    if definition.types:
        parts.append(f"to an organisation of the type {_either(read_as(Code.Kind.ORGANISATION, definition.types))}")
    else:
        parts.append("to any organisation")
    if definition.conditions:
        asked = questions_by_key()
        parts.append("where " + " and ".join(_said(each, asked[each["question"]]) for each in definition.conditions))
    return ", ".join(parts) + "."


def _either(labels: Iterable[object]) -> str:
    return get_text_list([f"“{label}”" for label in labels], "or")


def _said(condition: dict[str, Any], question: Question) -> str:
    if "answers" not in condition:
        bounds = [f"at {bound} {condition[bound]}" for bound in ("least", "most") if condition[bound]]
        return f"“{question}” is {' and '.join(bounds)}"
    answers = _either(map(question.shown, condition["answers"]))
    return f"“{question}” is {answers}" if condition["wanted"] else f"“{question}” is not recorded as {answers}"


def as_it_stands(definition: TieDefinition) -> dict[str, Any]:
    """What a stored result keeps, so that it still says what it meant."""
    kept = {field: getattr(definition, field) for field in ("key", "version", "name")}
    return kept | {"statement": statement(definition)} if definition.key else {}


def versions(definition: TieDefinition) -> Iterator[tuple[TieDefinition, DefinitionChange | None]]:
    """Newest first, each with the change that made it. A shipped definition's first has none. Never save these."""
    changes = {change.version: change for change in definition.changes.select_related("by")}
    for version in range(definition.version, 0, -1):
        yield definition, changes.get(version)
        definition = copy(definition)
        definition.version = version - 1
        for field, value in changes[version].before.items() if version in changes else ():
            setattr(definition, field, value)
