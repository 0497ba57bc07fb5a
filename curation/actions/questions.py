"""Every change to the questions. As with codes, each raises the codebook's version and is logged, and a repeat is
harmless. No answer is touched: a question's key, form and subject never change, and nor does a choice's key."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from anyascii import anyascii

from curation.actions.codebook import check_seen, differing, editing, log_change, next_version
from curation.actions.settle import settle_answers_to
from curation.errors import Refused
from curation.formats import limits
from curation.formats.headers import caseless, fold
from curation.models import CodeChange, Question, User
from curation.models import questions as defaults
from curation.queries.question_keys import definitions_using, why_taken

Kind = CodeChange.Kind
Choice = dict[str, Any]

# Results are read from these, so they stay in use.
ESSENTIAL = (
    defaults.INTERESTS_STATUS,
    defaults.FUNDING_STATUS,
    defaults.OUTSIDE_TEXT,
    defaults.EXCLUDE,
    defaults.ONE_OR_MORE_TYPES,
)
# Results know what each of their choices means, so those can only be reworded and reordered.
FIXED_CHOICES = (defaults.INTERESTS_STATUS, defaults.FUNDING_STATUS, defaults.ONE_OR_MORE_TYPES)


@dataclass
class Asking:
    label: str
    definition: str = ""
    required: bool = False
    # In order. A new one needs only its "label".
    choices: list[Choice] = field(default_factory=list)
    asked_if: dict[str, list[str]] = field(default_factory=dict)


def add(curator: User, about: str, form: str, asking: Asking, key: str = "") -> Question:
    """Without a key, one is made from the label."""
    key = key or re.sub(r"^(?=\d)", "q_", _slug(asking.label) or "question")[:32].rstrip("_")
    with editing(curator) as study:
        question = Question(about=about, form=form, key=key)
        fields = worded(question, asking)
        same = Question.objects.filter(about=about, form=form, key=key, retired=False).first()
        if same and not differing(same, fields):
            return same
        others = list(Question.objects.all())
        if fault := why_taken(key, others):
            raise Refused(fault)
        check_among(question, fields, others)
        return create(next_version(study), curator, about=about, form=form, key=key, **fields)


def create(version: int, user: User | None, **fields: Any) -> Question:
    last = max(Question.objects.values_list("position", flat=True), default=0)
    question = Question.objects.create(added_in=version, **{"position": last + 1} | fields)
    CodeChange.objects.create(version=version, question=question, kind=Kind.ADD, after=fields, by=user)
    return question


def edit(curator: User, key: str, seen: int, asking: Asking) -> None:
    with editing(curator) as study:
        question = _question(key)
        # What was added since the page opened makes the save stale, and is no attempt to delete it.
        if {each["label"] for each in question.choices} - {each["label"] for each in asking.choices}:
            check_seen(study, seen, question)
        if differing(question, fields := worded(question, asking)):
            check_seen(study, seen, question)
            check_among(question, fields, Question.objects.exclude(key=key))
            change(next_version(study), curator, question, fields)


def change(version: int, user: User | None, question: Question, fields: dict[str, Any]) -> None:
    log_change(version, user, question, Kind.EDIT, fields)
    if question.key == defaults.EXCLUDE:
        note = _question(defaults.EXCLUDE_NOTE)
        reasons = {question.key: [each["key"] for each in fields["choices"] if each["key"] != defaults.NO]}
        if reasons != note.asked_if:
            log_change(version, user, note, Kind.EDIT, {"asked_if": reasons})


def set_retired(curator: User, key: str, seen: int, retired: bool) -> None:
    with editing(curator) as study:
        question = _question(key)
        if question.retired == retired:
            return
        check_seen(study, seen, question)
        if retired and (reason := why_kept(question)):
            raise Refused(reason)
        if not retired and (first := Question.objects.filter(key__in=question.asked_if, retired=True).first()):
            raise Refused(f"“{question}” follows from “{first}”. Restore that first.")
        log_change(
            next_version(study), curator, question, Kind.RETIRE if retired else Kind.RESTORE, {"retired": retired}
        )
        settle_answers_to(study, key)


def why_kept(question: Question) -> str:
    if question.key in ESSENTIAL:
        return f"The results rest on “{question}”, so it cannot be retired."
    if names := definitions_using(question.key):
        return f"The definition “{names[0]}” rests on “{question}”. Change or retire that first."
    if follower := next(
        (each for each in Question.objects.filter(retired=False) if question.key in each.asked_if), None
    ):
        return f"“{follower}” follows from “{question}”. Change or retire that first."
    return ""


def move_ahead(curator: User, key: str, before: str) -> None:
    """Ask one question just ahead of another. It is named, so that a repeat does not move the first one further."""
    with editing(curator) as study:
        moved = _question(key)
        order = list(Question.objects.filter(about=moved.about))
        if (target := _question(before)) not in order:
            raise Refused("Questions about the article and about a relation are ordered apart.")
        if order.index(moved) > order.index(target):
            order.remove(moved)
            order.insert(order.index(target), moved)
            was = {each.key: each.position for each in order}
            for position, each in enumerate(order, 1):
                Question.objects.filter(pk=each.pk).update(position=position)
            version, sides = next_version(study), {"before": {"positions": was}, "after": {"ahead_of": target.label}}
            CodeChange.objects.create(version=version, question=moved, kind=Kind.MOVE, by=curator, **sides)


def worded(question: Question, asking: Asking) -> dict[str, Any]:
    """The fields that this wording gives the question, if it can have them."""
    if not asking.label.strip():
        raise Refused("A question needs its wording.")
    if question.key in defaults.DEFAULT_KEYS and question.pk and asking.asked_if != question.asked_if:
        raise Refused(f"When “{question}” is asked cannot be changed.")
    return asdict(asking) | {"choices": _choices(question, asking.choices)}


def _choices(question: Question, given: Sequence[Choice]) -> list[Choice]:
    if question.form != Question.Form.CHOICE:
        if given:
            raise Refused("Only a question that is answered by a choice has choices.")
        return []
    if len(given) > limits.CHOICES_PER_QUESTION:
        raise Refused(f"A question can have at most {limits.CHOICES_PER_QUESTION} choices.")
    stored = {caseless(each["label"]): each["key"] for each in question.choices}
    keyed = {each["key"] for each in given if each.get("key")}
    taken = {*stored.values(), *keyed, *(caseless(each["label"]) for each in given)}
    choices: list[Choice] = []
    meanings: dict[str, int] = {}
    for index, each in enumerate(given):
        label = " ".join(each["label"].split())
        # A repeated request gives its new choices by label again.
        again = stored.get(caseless(label))
        key = each.get("key") or (again if again and again not in keyed else _choice_key(label, taken))
        taken.add(key)
        if not label or any(meanings.setdefault(caseless(name), index) != index for name in (key, label)):
            raise Refused(f"“{label}” would stand for two choices." if label else "A choice needs its wording.")
        choices.append({"key": key, "label": label, "retired": bool(each.get("retired"))})
    had, in_use = set(stored.values()), {each["key"] for each in choices if not each["retired"]}
    if lost := had - {each["key"] for each in choices}:
        raise Refused(f"The choice “{question.shown(min(lost))}” can be retired, but not deleted.")
    if question.key in FIXED_CHOICES and question.pk and (in_use != had or len(choices) != len(had)):
        raise Refused(f"The results rest on the choices of “{question}”, so they can only be reworded or reordered.")
    if question.default and question.default not in in_use:
        raise Refused(f"Coders start from “{question.shown(question.default)}”, so it cannot be retired.")
    if len(in_use) < 2:
        raise Refused("Give at least two choices that are in use.")
    return choices


def _choice_key(label: str, taken: set[str]) -> str:
    stem = _slug(label)[:40].rstrip("_") or "choice"
    free = (key for n in range(1, len(taken) + 2) if (key := stem if n == 1 else f"{stem}_{n}") not in taken)
    return stem if stem == caseless(label) else next(free)


def check_among(question: Question, fields: dict[str, Any], others: Iterable[Question]) -> None:
    """A heading must lead to one question, and a condition to a choice of an earlier one."""
    conditions = dict(fields["asked_if"])
    for other in others:
        if fields["label"] != question.label and fold(fields["label"]) in {fold(other.label), fold(other.key)} - {""}:
            raise Refused(f"“{fields['label']}” already means “{other}”{', which is retired' * other.retired}.")
        # Only an older one, which rules out a circle.
        if other.about == question.about and (not question.pk or other.pk < question.pk):
            offered = {each["key"] for each in other.choices if not other.retired or question.retired}
            if conditions.get(other.key) and set(conditions[other.key]) <= offered:
                del conditions[other.key]
    if conditions:
        raise Refused(f"It can only follow from a choice of an older question about the {question.about}.")


def _slug(label: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", anyascii(label).lower().replace("'", "")).strip("_")


def _question(key: str) -> Question:
    if (question := Question.objects.filter(key=key).first()) is None:
        raise Refused(f"The codebook has no question “{key[:50]}”.")
    return question
