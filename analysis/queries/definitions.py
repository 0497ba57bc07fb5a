"""Which ties meet a definition, and how to say what it means."""

from collections.abc import Iterable, Iterator
from copy import copy
from decimal import Decimal
from typing import Any

import numpy as np
from django.utils.text import get_text_list
from numpy.typing import NDArray

from analysis.models import DefinitionChange, TieDefinition
from analysis.queries.ties import DISPUTED, Ties
from curation.errors import Refused
from curation.models import Cluster, Code, Question, questions
from curation.queries.codebook import surviving_codes
from curation.queries.questions import questions_by_key
from curation.queries.settled import settled_answers

Mask = NDArray[np.bool_]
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


def meets(ties: Ties, definition: TieDefinition, possibly: bool = False) -> Mask:
    """For each position of `ties`, whether it surely meets the definition.

    A tie of “one or more of these types” does if each of its types would, and one with a disputed type or answer only
    if the definition does not ask about that. `possibly` asks instead whether it does on some reading.
    """
    settled, passes = ties.settled, np.ones(len(ties.settled.name), bool)
    if definition.subjects:
        passes &= (settled.author == 0) == (definition.subjects == Subjects.STUDIES)
    if definition.relationships:
        listed = {code.pk for code in read_as(Code.Kind.RELATIONSHIP, definition.relationships)}
        of_type = np.isin(settled.relationship, list(listed)) != definition.other_relationships
        of_type[settled.relationship == DISPUTED] = possibly
        for position, types in settled.possible_types.items():
            readings = (
                possibly if each == DISPUTED else (each in listed) != definition.other_relationships for each in types
            )
            of_type[position] = (any if possibly else all)(readings)
        passes &= of_type
    for condition in definition.conditions:
        passes &= _answered(ties, condition, possibly)

    met = passes[ties.tie]
    if definition.types:
        codes = read_as(Code.Kind.ORGANISATION, definition.types)
        codes += Code.objects.filter(parent__in=codes, merged_into=None)
        coded = np.isin(settled.organisation_type[ties.tie], [code.pk for code in codes])
        # A placeholder has no type of its own, and a corporation no kind unless a person set one. The coders' serves.
        open_to_coding = (ties.cluster == 0) | _typed(ties, [code.parent for code in codes if code.parent])
        met &= _typed(ties, codes) | (open_to_coding & coded)
    return met


def _typed(ties: Ties, codes: list[Code]) -> Mask:
    clusters = Cluster.objects.filter(type__in={code.key for code in codes})
    return np.isin(ties.cluster, list(clusters.values_list("id", flat=True)))


def _answered(ties: Ties, condition: dict[str, Any], possibly: bool) -> Mask:
    key, settled = condition["question"], ties.settled

    def holds(answer: str) -> bool:
        if answer == questions.DISPUTED:
            return possibly
        if "answers" in condition:
            return bool((answer in condition["answers"]) == condition["wanted"])
        least, most = (Decimal(condition[bound] or answer or 0) for bound in ("least", "most"))
        return bool(answer) and least <= Decimal(answer) <= most

    if Question.objects.get(key=key).about == Question.About.RELATION:
        passes = np.full(len(settled.name), holds(""))
        passes[list(settled.answers)] = [holds(given.get(key, "")) for given in settled.answers.values()]
        return passes
    answers = settled_answers(ties.publications)

    def article_holds(article: int) -> bool:
        readings = answers.disputed.get(article, {}).get(key) or [answers[article].get(key, "")]
        return (any if possibly else all)(map(holds, readings))

    return np.isin(settled.article, list(filter(article_holds, answers)))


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
