"""Withdraw one decision, or make a withdrawn one again. Both add to the history and remove nothing."""

from django.core.exceptions import PermissionDenied

from curation.actions.adjudicate import use_consensus
from curation.actions.decide import Gesture, decision_action, follow, record, store
from curation.actions.focus import repeat_answers
from curation.actions.gold import repeat_step
from curation.actions.investigators import follow_undo, repeat_answer
from curation.actions.send_back import repeat_request
from curation.actions.settle import settle
from curation.errors import Refused
from curation.models import Decision, Study
from curation.queries.region import Region, standing_decisions

Kind = Decision.Kind


@decision_action
def undo(study: Study, gesture: Gesture, decision_id: int | None = None) -> Decision:
    """Without an id, the person's own latest standing decision."""
    standing = Decision.objects.standing().order_by("-id")
    decision = (standing.filter(pk=decision_id) if decision_id else standing.filter(user=gesture.user)).first()
    if decision is None:
        raise Refused("That decision is already undone." if decision_id else "You have no decision to undo.")
    _check_owner(gesture, decision)

    withdrawal = store(gesture, kind=Kind.UNDO, summary=f"Undid: {decision}", undoes=decision, article=decision.article)
    if decision.kind == Kind.READJUDICATE:
        settle(study, list(decision.readjudications.values_list("article_id", flat=True)))
    if decision.consensus_id and decision.article_id:
        latest = standing.filter(article_id=decision.article_id, consensus__isnull=False).first()
        use_consensus(study, decision.article_id, latest.consensus_id if latest else None)
    if decision.kind == Kind.INVESTIGATORS:
        follow_undo(decision)
    regrouping = follow(
        study, decision, Region.around(decision.name_ids, study.grouping_id), owed_ids=decision.clusters_before
    )

    regroups = decision.kind != Kind.ACCEPT and (decision.together or decision.apart)
    unchanged = decision.consensus_id or not (regrouping.moves if regroups else regrouping.changed)
    if unchanged and (later := _later_like(decision)):
        reasons = "; ".join(f"decision {other.pk} ({other})" for other in later[:3])
        withdrawal.summary += f". The result stays the same because of {reasons}"
        withdrawal.save(update_fields=["summary"])
    return withdrawal


@decision_action
def redo(study: Study, gesture: Gesture, decision_id: int) -> Decision:
    decision = Decision.objects.filter(pk=decision_id, undone_by__isnull=False).first()
    if decision is None:
        raise Refused("Only a decision that was undone can be made again.")
    _check_owner(gesture, decision)
    if decision.consensus_id and decision.article_id:
        if Decision.objects.standing().filter(article=decision.article, consensus__isnull=False, id__gt=decision_id):
            raise Refused(f"{decision.article} has been adjudicated again since. Undo that first.")
        use_consensus(study, decision.article_id, decision.consensus_id)
    copied = (
        "kind",
        "summary",
        "together",
        "apart",
        "about",
        "value",
        "credits",
        "bulk",
        "article_ids",
        "article_id",
        "consensus_id",
        "audit_item_id",
    )
    again = record(study, gesture, **{field: getattr(decision, field) for field in copied})
    if decision.kind == Kind.GOLD:
        repeat_step(decision, again)
    if decision.kind == Kind.FOCUS:
        repeat_answers(decision, again)
    if decision.kind in Decision.SENDING_BACK:
        repeat_request(study, decision, again)
    if decision.kind == Kind.INVESTIGATORS:
        repeat_answer(decision, again)
    return again


def _check_owner(gesture: Gesture, decision: Decision) -> None:
    if decision.user_id != gesture.user.pk and not gesture.user.is_curator:
        raise PermissionDenied("Only a curator can undo another person's decision.")


def _later_like(decision: Decision) -> list[Decision]:
    """The later standing decisions that say the same of these names, those that share most names first."""
    if decision.consensus_id:
        again = Decision.objects.standing().filter(article=decision.article, consensus__isnull=False)
        return list(again.filter(id__gt=decision.pk))
    if decision.kind in (Kind.INVESTIGATORS, Kind.MAKER, Kind.FOCUS):
        later = Decision.objects.standing().filter(kind=decision.kind, id__gt=decision.pk).order_by("-id")
        later = later.filter(article=decision.article, value=decision.value)
        terms = set(decision.focus_answers.values_list("term", flat=True))
        answered_again = terms <= set(later.values_list("focus_answers__term", flat=True))
        return list(later) if answered_again else []
    names = decision.name_ids

    def shared(other: Decision) -> int:
        if decision.apart:
            said = other.together if other.kind == Kind.ACCEPT else other.apart
        elif decision.together:
            said = other.together
        elif decision.kind == Kind.PARENT:
            # Only one with the same start takes its place.
            same = (other.kind, other.value) == (decision.kind, decision.value)
            return len(set(decision.about).intersection(other.about)) if same else 0
        else:
            said = [names for _, names in other.values] if other.kind == decision.kind else []
        return sum(len(names.intersection(each)) for each in said)

    scores = {other: shared(other) for other in standing_decisions(names) if other.pk > decision.pk}
    most = max(scores.values(), default=0)
    return [other for other, score in scores.items() if score == most > 0]
