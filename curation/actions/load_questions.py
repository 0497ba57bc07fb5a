"""Take over questions from a file. Where this study has the key already, it keeps its wording and gains new choices."""

import re
from collections.abc import Mapping
from typing import Any

from curation.actions import questions
from curation.actions.codebook import next_version
from curation.errors import Refused, Stale
from curation.formats.batch import QuestionRecord
from curation.formats.cells import whole_number
from curation.formats.headers import caseless
from curation.formats.problems import Problems, quoted
from curation.models import Question, Study, User
from curation.queries.question_keys import why_taken
from curation.queries.questions import questions_by_key

_TRUTHS = dict.fromkeys((1, "yes", "true"), True) | dict.fromkeys((0, "", "na", "nan", "n/a", "no", "false"), False)
_CHOICE_KEY = re.compile(r"[\w.+-]{1,50}")


class QuestionsPlan:
    def __init__(self, records: Mapping[str, QuestionRecord], problems: Problems) -> None:
        self._version = Study.get().codebook_version
        # As they will be.
        self.by_key = questions_by_key()
        self.new: list[dict[str, Any]] = []
        self.widened: dict[str, list[questions.Choice]] = {}
        for key, record in records.items():
            try:
                self._widen(self.by_key[key], record) if key in self.by_key else self._add(key, record)
            except Refused as refusal:
                problems.add(record.place, "question", str(refusal))
        if records:
            # Or each answer to a faulty question would be reported too.
            problems.check()
        unchanged = len(records) - len(self.new) - len(self.widened)
        self.counts = {"new": len(self.new), "given more choices": len(self.widened), "here already": unchanged}

    @property
    def changes_codebook(self) -> bool:
        return bool(self.new or self.widened)

    def publish(self, study: Study, user: User | None) -> None:
        if not self.changes_codebook:
            return
        if Question.objects.filter(changes__version__gt=self._version).exists():
            raise Stale("Someone has just changed the questions. Load these files again.")
        version = next_version(study)
        for key, choices in self.widened.items():
            questions.change(version, user, Question.objects.get(key=key), {"choices": choices})
        for fields in self.new:
            questions.create(version, user, **fields)

    def _add(self, key: str, record: QuestionRecord) -> None:
        cells, others = record.cells, list(self.by_key.values())
        if fault := why_taken(key, others, among_fields=False):
            raise Refused(fault)
        if len(cells["label"]) > 200 or len(cells["definition"]) > 5000:
            raise Refused("A question's label can have at most 200 characters, and its definition 5,000.")
        asked_if: dict[str, list[str]] = {}
        for other, _, choice in (each.partition(":") for each in cells["asked_if"].split(";") if each.strip()):
            asked_if.setdefault(other.strip(), []).append(choice.strip())
        fields = {"key": key, **_kind(record), "default": cells["default"], "retired": _truth(cells, "retired")}
        label = " ".join(cells["label"].split()) or key
        asking = questions.Asking(label, cells["definition"], _truth(cells, "required"), _choices(record), asked_if)
        fields |= questions.worded(Question(**fields), asking)
        questions.check_among(Question(about=fields["about"], retired=fields["retired"]), fields, others)
        if position := whole_number(cells["position"]):
            fields["position"] = min(position, 10**6)
        self.new.append(fields)
        self.by_key[key] = Question(added_in=self._version + 1, **fields)

    def _widen(self, question: Question, record: QuestionRecord) -> None:
        if _kind(record) != {"about": question.about, "form": question.form}:
            raise Refused(f"In this study, “{question.key}” is a {question.form} about the {question.about}.")
        known = {caseless(each[part]) for each in question.choices for part in ("key", "label")}
        if more := [each for each in _choices(record) if caseless(each["key"] or each["label"]) not in known]:
            asking = questions.Asking(question.label, choices=question.choices + more, asked_if=question.asked_if)
            question.choices = self.widened[question.key] = questions.worded(question, asking)["choices"]


def _kind(record: QuestionRecord) -> dict[str, Any]:
    kind = {column: caseless(record.cells[column]) for column in ("about", "form")}
    for column, allowed in (("about", Question.About.values), ("form", Question.Form.values)):
        if kind[column] not in allowed:
            raise Refused(f"Its {column} is {quoted(kind[column])}, and must be one of {', '.join(allowed)}.")
    return kind


def _choices(record: QuestionRecord) -> list[questions.Choice]:
    """A choice that is given in words, and not as a key, is its own label."""
    choices = []
    for cells in record.choices:
        given, label = cells["choice"], cells["choice_label"] or cells["choice"]
        if len(label) > 200:
            raise Refused("A choice can have at most 200 characters.")
        key = given.lower() if _CHOICE_KEY.fullmatch(given) else ""
        choices.append({"key": key, "label": label, "retired": _truth(cells, "choice_retired")})
    return choices


def _truth(cells: Mapping[str, str], column: str) -> bool:
    number = whole_number(cells[column])
    if (truth := _TRUTHS.get(caseless(cells[column]) if number is None else number)) is None:
        raise Refused(f"Its {column} is {quoted(cells[column])}, and must be 1 or 0.")
    return truth
