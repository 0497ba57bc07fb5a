"""The one way in which a decision is stored: once, in one transaction, and never against a standing one unasked."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.db.models import Q

from curation.actions.regroup import Regrouping
from curation.actions.settle import follow_region
from curation.actions.writing import insert_rows, require_role, study_transaction
from curation.errors import Refused
from curation.models import Decision, Mention, Name, Role, Study, User
from curation.queries.parents import Ownerships
from curation.queries.region import Region
from linking.names.resolver import Ruling

Arguments = ParamSpec("Arguments")


@dataclass(frozen=True)
class Gesture:
    user: User
    # The same key again is the same gesture, sent twice.
    key: str
    # Ids of the standing decisions that the person was shown and chose to override.
    overriding: Collection[int] = ()


class Contradiction(Refused):
    def __init__(self, standing: list[Decision]) -> None:
        super().__init__("This contradicts a standing decision.")
        self.standing = standing


def decision_action(
    action: Callable[Concatenate[Study, Gesture, Arguments], Decision],
) -> Callable[Concatenate[Gesture, Arguments], Decision]:
    """Check the role, take the study's lock, and answer a repeated gesture with the decision that it made before."""

    @wraps(action)
    def once(gesture: Gesture, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Decision:
        require_role(gesture.user, Role.CODER)
        with study_transaction() as study:
            return Decision.objects.filter(key=_key(gesture)).first() or action(study, gesture, *args, **kwargs)

    return once


def _key(gesture: Gesture) -> str:
    return f"{gesture.user.pk}:{gesture.key}"


def store(gesture: Gesture, **fields: Any) -> Decision:
    return Decision.objects.create(user=gesture.user, key=_key(gesture), **fields)


def record(study: Study, gesture: Gesture, **fields: Any) -> Decision:
    """Store a decision about names, and let clusters, dyads and articles follow it."""
    draft = Decision(**fields)
    names = draft.name_ids
    region = Region.around(names, study.grouping_id)
    contradicted = sorted(region.bonds.contradicted_by(_claims(draft, region)))
    if draft.kind == Decision.Kind.PARENT:
        contradicted += Ownerships.current().contradicted_by(draft)
    if not set(contradicted) <= set(gesture.overriding):
        raise Contradiction([region.decisions[decision] for decision in contradicted])

    decision = store(gesture, overrides=contradicted, **fields)
    insert_rows(Mention, ["decision", "name"], [(decision.pk, name) for name in names])
    if names:
        # They are all in the region already, so it ties no other in.
        region.add(decision)
    decision.clusters_before = list(follow(study, decision, region, not contradicted).anchors_before.items())
    decision.save(update_fields=["clusters_before"])
    return decision


def follow(
    study: Study,
    decision: Decision,
    region: Region,
    overrides_nothing: bool = False,
    owed_ids: Iterable[list[int]] = (),
) -> Regrouping:
    # Of an article, only an adjudication changes the status; a dyad's articles are found through its names.
    articles = [decision.article_id] if decision.consensus_id and decision.article_id else []
    return follow_region(study, region, articles, owed_ids, overrides_nothing=overrides_nothing)


def _claims(draft: Decision, region: Region) -> Ruling:
    """What a decision implies about togetherness. Setting a name aside takes it from those that it is bound to."""
    if draft.kind == Decision.Kind.MARK and Name.sets_aside(draft.value, draft.credits):
        bound = [name for name in region.placed if region.bonds.together(name, draft.about[0])]
        others = Name.objects.filter(id__among=bound).exclude(Q(id__among=draft.about) | Q(mark=draft.value))
        return Ruling(0, apart=[draft.about, list(others.values_list("id", flat=True))])
    return Ruling(0, draft.together, draft.apart)


def quoted(names: Iterable[object], most: int = 3) -> str:
    """A few names for a decision's summary."""
    texts = [f"“{name}”" for name in names]
    if len(texts) > most:
        texts[most - 1 :] = [f"{len(texts) - most + 1} more names"]
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))
