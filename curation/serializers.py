"""The fields of each decision, as a client sends them. Their names are the action's parameters."""

from collections.abc import Callable
from typing import Any

from rest_framework.serializers import BooleanField, CharField, DictField, IntegerField, ListField, Serializer

from curation.actions import clusters, gold
from curation.actions.adjudicate import adjudicate
from curation.actions.answer_doubts import accept_confident, answer_member, answer_merge
from curation.actions.audits import answer_audit
from curation.actions.dyads import answer_dyad
from curation.actions.entries import Entry
from curation.actions.focus import answer_focus, match_maker
from curation.actions.investigators import answer_investigators
from curation.actions.meanings import assign_meaning
from curation.actions.parents import set_parent
from curation.actions.registry_links import link_cluster
from curation.actions.send_back import send_for_adjudication, send_for_recoding
from curation.actions.types import confirm_types, set_types
from curation.actions.undo import redo, undo
from curation.formats import limits
from curation.models import Decision

# The confidences at which to act in bulk. Doubts under 2% are not stored.
PERCENTS = range(50, 99)


def _id(**options: Any) -> IntegerField:
    return IntegerField(min_value=1, max_value=2**62, **options)


def _text(**options: Any) -> CharField:
    return CharField(allow_blank=True, trim_whitespace=False, **options)


class GestureFields(Serializer):
    key = CharField(max_length=60, help_text="Fresh for each gesture, and the same when you retry it.")
    overriding = ListField(child=_id(), default=list, help_text="The contradicted decisions that you override.")


class Seen(Serializer):
    seen = ListField(child=_id())


class Eject(Seen):
    name = _id()


class Split(Seen):
    names = ListField(child=_id())


class Merge(Seen):
    versions = ListField(child=CharField(max_length=60))


class KeepApart(Seen):
    version = CharField(max_length=60)


class Rename(Seen):
    was = _text()
    name = _text()


class SetType(Seen):
    was = _text()
    code = _text()


class Mark(Serializer):
    name_id = _id()
    was = _text()
    mark = _text()
    credits = ListField(child=_id(), default=list)


class Answer(Serializer):
    a = _id()
    b = _id()
    answer = CharField()


class AuditAnswer(Answer):
    audit_id = _id()


def answers_field(about: str, **options: Any) -> DictField:
    return DictField(child=CharField(allow_blank=True), help_text=f"Answers about the {about}, by key.", **options)


class EntryFields(Serializer):
    author = _id(allow_null=True, help_text="An author's id, or null for the study.")
    relationship = _id(help_text="An id from the codebook.")
    organisation = _text(help_text="As written. Blank if unnamed.")
    organisation_type = _id(allow_null=True, help_text="An id from the codebook.")
    span = ListField(child=IntegerField(), min_length=2, max_length=2, allow_null=True, default=None)
    answers = answers_field("relation", default=dict)

    def validate(self, attrs: dict[str, Any]) -> Entry:
        return Entry(**attrs)


class Adjudication(Serializer):
    article_id = _id()
    version = CharField()
    entries = EntryFields(many=True)
    same = ListField(child=ListField(child=_id(), min_length=2, max_length=2), default=list)
    answers = answers_field("article", required=False)


class StartGold(Serializer):
    type = _text(default="")
    seed = _id(required=False)


class OnGold(Serializer):
    cluster = _id()


class MarkGold(OnGold):
    names = ListField(child=_id())
    was = ListField(child=_text())
    role = _text()


class DescribeGold(OnGold):
    was = ListField(child=_text())
    label = _text(max_length=1000)
    type = _text()


class FinishGold(OnGold, Seen):
    names_version = CharField()


class Confident(Serializer):
    percent = IntegerField(min_value=PERCENTS.start, max_value=PERCENTS[-1])
    version = CharField(max_length=60)


class TypeAnswer(Serializer):
    version = CharField(max_length=60)
    was = _text()
    code = CharField()


class Types(Serializer):
    answers = TypeAnswer(many=True)


class Assign(Serializer):
    name_id = _id()
    target_id = _id()
    was = DictField(child=_id())


class Link(Serializer):
    version = CharField(max_length=60)
    was = _text()
    registry_id = _text()


class SendBack(Serializer):
    article_ids = ListField(child=_id())
    reason = _text(max_length=limits.NOTE_CHARACTERS)


class Recode(SendBack):
    people = IntegerField(min_value=1, max_value=limits.REQUIRED_CODINGS, allow_null=True, default=None)


class Investigators(Serializer):
    article_id = _id()
    version = CharField(max_length=60)
    names = ListField(child=_text(), help_text="Each `name` or `name | affiliation | ORCID`. Empty to reject.")
    zones = ListField(child=IntegerField(), default=list, help_text="The places of the zones that list them.")


class Parent(Serializer):
    version = CharField(max_length=60)
    parent_version = _text(max_length=60)
    year = IntegerField(allow_null=True, default=None)


class TermAnswer(Serializer):
    term = _id()
    focus = BooleanField()


class Focus(Serializer):
    article_id = _id()
    version = CharField(max_length=60)
    answers = TermAnswer(many=True)


class MatchMaker(Serializer):
    maker = CharField(max_length=1000)
    was = IntegerField(min_value=0)
    names = ListField(child=_id())


class Undo(Serializer):
    decision_id = _id(required=False)


class Redo(Serializer):
    decision_id = _id()


ACTIONS: dict[str, tuple[Callable[..., Decision], type[Serializer]]] = {
    "adjudicate": (adjudicate, Adjudication),
    "answer": (answer_dyad, Answer),
    "audit": (answer_audit, AuditAnswer),
    "accept": (clusters.accept, Seen),
    "defer": (clusters.defer, Seen),
    "eject": (clusters.eject, Eject),
    "split": (clusters.split, Split),
    "merge": (clusters.merge, Merge),
    "different": (clusters.keep_apart, KeepApart),
    "rename": (clusters.rename, Rename),
    "type": (clusters.set_type, SetType),
    "mark": (clusters.mark_name, Mark),
    "gold_start": (gold.start, StartGold),
    "gold_mark": (gold.mark, MarkGold),
    "gold_describe": (gold.describe, DescribeGold),
    "gold_finish": (gold.finish, FinishGold),
    "gold_discard": (gold.discard, OnGold),
    "doubted-merge": (answer_merge, Answer),
    "doubted-member": (answer_member, Answer),
    "accept-confident": (accept_confident, Confident),
    "types": (set_types, Types),
    "confirm-types": (confirm_types, Confident),
    "assign": (assign_meaning, Assign),
    "link": (link_cluster, Link),
    "recode": (send_for_recoding, Recode),
    "readjudicate": (send_for_adjudication, SendBack),
    "investigators": (answer_investigators, Investigators),
    "parent": (set_parent, Parent),
    "focus": (answer_focus, Focus),
    "maker": (match_maker, MatchMaker),
    "undo": (undo, Undo),
    "redo": (redo, Redo),
}
