"""A coding as it will be stored, and the digest by which a second load knows it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple

from curation.actions.load_planned import PlannedArticle, PlannedAuthor
from curation.formats.batch import CodingRecord, Fields
from curation.models.questions import Answers
from linking.names.normalise import tidy


class PlannedTie(NamedTuple):
    author: PlannedAuthor | None
    relationship: int
    typed: str
    name: str
    organisation_type: int | None
    fields: Fields
    span: tuple[int, int] | None = None
    answers: Answers = {}
    row: int | None = None


@dataclass(slots=True)
class PlannedCoding:
    record: CodingRecord
    article: PlannedArticle
    ties: list[PlannedTie]
    fields: Fields
    # Of what the file gives, without anything that it takes over from the coding that it corrects.
    digest: str
    # The digest that it had if it was loaded before its columns were questions.
    as_fields: str | None = None
    answers: Answers = field(default_factory=dict)
    # The keys of the questions that its table has a column for.
    asked: frozenset[str] = frozenset()
    # The rest come from the coding that it corrects, where it only changes answers.
    version: int = 0
    builds_on: int | None = None
    assisted: bool = False
    note: str = ""

    @property
    def only_answers(self) -> bool:
        return bool(self.record.answer_columns and self.record.answer_columns.alone)


def digest(ties: Sequence[PlannedTie], fields: Fields, answers: Answers | None = None) -> str:
    """The same for two codings that differ only in the order of their rows, in white space or in spans."""

    def plain(fields: Fields, answers: Answers | None) -> list[tuple[str, str]]:
        # No field's name starts with a space.
        named = [*fields.items(), *((f" {key}", answer) for key, answer in (answers or {}).items())]
        return sorted((name.casefold(), tidy(value)) for name, value in named)

    rows = {
        (who.first_identifier if who else "", how, name, type_ or 0, *(plain(extra, own) if extra or own else ()))
        for who, how, _, name, type_, extra, _, own, _ in ties
    }
    return blake2b(json.dumps([sorted(rows), plain(fields, answers)]).encode(), digest_size=16).hexdigest()
