"""Which ties meet a definition."""

from decimal import Decimal
from typing import Any

import numpy as np

from analysis.models import TieDefinition
from analysis.queries.definitions import read_as
from analysis.queries.ties import DISPUTED, Ties
from analysis.stats.counting import Ids, distinct
from analysis.stats.frame import Mask
from curation.models import Cluster, Code, Name, Question, questions
from curation.queries.settled import settled_answers
from linking.names.placeholders import stands_for_companies

Subjects = TieDefinition.Subjects


def meets(ties: Ties, definition: TieDefinition, possibly: bool = False, investigators: bool = False) -> Mask:
    """For each position of `ties`, whether it surely meets the definition.

    A tie of “one or more of these types” does if each of its types would, and one with a disputed type or answer only
    if the definition does not ask about that. `possibly` asks instead whether it does on some reading.
    With `investigators`, they are taken for authors.
    """
    met = _but_for_organisation(ties, definition, possibly, investigators)
    if definition.types:
        wanted = _wanted(definition)
        coded = np.isin(_coded_types(ties), [code.pk for code in wanted])
        met &= np.isin(ties.type, [code.key for code in wanted]) | (_left_to_coders(ties, wanted) & coded)
    return met


def lacks_type(ties: Ties, definition: TieDefinition, investigators: bool = False) -> Mask:
    """Whether it turns on a type, or a kind of corporation, that neither the organisation nor the relation has."""
    wanted = _wanted(definition)
    coded = np.isin(_coded_types(ties), [0, *(code.pk for code in _too_broad(wanted))])
    return _but_for_organisation(ties, definition, False, investigators) & _left_to_coders(ties, wanted) & coded


def may_lack_type(definition: TieDefinition) -> bool:
    """Whether any named organisation can. It reads no tie."""
    keys = ["", *(code.key for code in _too_broad(_wanted(definition)))] if definition.types else []
    return Cluster.objects.filter(live=True, type__in=keys).exists()


def _but_for_organisation(ties: Ties, definition: TieDefinition, possibly: bool, investigators: bool) -> Mask:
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

    if definition.subjects == Subjects.AUTHORS and not investigators:
        return passes[ties.tie] & ~ties.investigator
    return passes[ties.tie]


def _wanted(definition: TieDefinition) -> list[Code]:
    codes = read_as(Code.Kind.ORGANISATION, definition.types)
    return [*codes, *Code.objects.filter(parent__in=codes, merged_into=None)]


def _too_broad(wanted: list[Code]) -> list[Code]:
    """The types of which only some kinds are wanted."""
    parents = {code.parent_id for code in wanted if code.parent_id}
    return list(Code.objects.filter(id__in=parents - {code.pk for code in wanted}))


def _left_to_coders(ties: Ties, wanted: list[Code]) -> Mask:
    """A placeholder has no type of its own, and a corporation no kind unless a person set one."""
    return np.isin(ties.type, ["", *(code.key for code in _too_broad(wanted))])


def _coded_types(ties: Ties) -> Ids:
    """The type on each relation. “Several companies” says its own."""
    coded = ties.settled.organisation_type[ties.tie]
    blank = (ties.cluster == 0) & (coded == 0)
    texts = Name.objects.filter(id__among=distinct(ties.name[blank]).tolist()).values_list("id", "text")
    if companies := [name for name, text in texts if stands_for_companies(text)]:
        coded[blank & np.isin(ties.name, companies)] = read_as(Code.Kind.ORGANISATION, ["corporation"])[0].pk
    return coded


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
