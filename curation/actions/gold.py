"""Build gold clusters. Each gesture is a decision, for its key and its undo, but one that refers to no name."""

import random
from collections.abc import Collection, Sequence
from typing import Any

from django.db.models import Q

from curation.actions.decide import Gesture, decision_action, store
from curation.actions.writing import require_role, study_transaction
from curation.errors import Refused, Stale
from curation.formats.problems import counted
from curation.models import Decision, GoldCluster, GoldScope, GoldSearch, GoldStep, Role, Study, User
from curation.name_search import METHODS
from curation.queries.gold import GoldState, gold_states, live_gold, owners, shown_names, type_families
from curation.queries.visible import visible_names
from linking.names.normalise import tidy

MEMBER = GoldStep.Role.MEMBER.value


@decision_action
def start(study: Study, gesture: Gesture, type: str = "", seed: int | None = None) -> Decision:
    """From the given seed name, or else from one drawn among the names of the type that are not yet gold."""
    require_role(gesture.user, Role.CURATOR)
    _check_type(type)
    taken = owners(live_gold())
    if seed:
        if (text := shown_names().texts.get(seed)) is None:
            raise Stale("That name is not in the study.")
        _check_free([text], taken, None)
        cluster = GoldCluster.objects.create(origin=GoldCluster.Origin.PICKED, source=text)
        type = type or visible_names().get(pk=seed).coded_type
    else:
        names = visible_names().filter(mark="")
        if type:
            names = names.filter(Q(coded_type=type) | Q(coded_type="", cluster__type=type))
        if not (free := dict(row for row in names.values_list("text", "coded_type") if row[0] not in taken)):
            raise Refused(f"No name {'of that type ' if type else ''}is left to draw.")
        text = random.choice(list(free))
        drawn = {"drawn_type": type, "drawn_from": len(free)}
        cluster = GoldCluster.objects.create(origin=GoldCluster.Origin.DRAWN, source=text, **drawn)
        type = type or free[text]
    summary = f"started from a {cluster.origin} seed"
    return _step(gesture, cluster.pk, summary, live=True, label=text, type=type, roles={text: MEMBER})


@decision_action
def mark(study: Study, gesture: Gesture, cluster: int, names: Sequence[int], was: Sequence[str], role: str) -> Decision:
    """`was` has the role that the person saw for each name."""
    states = gold_states()
    state, texts = _live(gesture, states, cluster), shown_names().texts
    if not names or len(names) != len(was) or role not in ("", *GoldStep.Role.values):
        raise Refused("Give some names, the role that each had, and a role that gold knows.")
    if not all(name in texts for name in names):
        raise Stale("One of these names is not in the study.")
    for name, before in zip(names, was, strict=True):
        if (now := state.roles.get(texts[name], "")) not in (before, role):
            raise Stale(f"“{texts[name]}” has since been marked as {now or 'nothing'}.")
    roles = {texts[name]: role for name in names}
    if role == MEMBER:
        _check_free(roles, owners(states.values()), state)
    outcome = f"marked as {role}" if role else "unmarked"
    return _step(gesture, cluster, f"{counted(len(roles), 'name')} {outcome}", roles=roles)


@decision_action
def describe(study: Study, gesture: Gesture, cluster: int, was: Sequence[str], label: str, type: str) -> Decision:
    states = gold_states()
    state, label = _live(gesture, states, cluster), tidy(label)
    _check_type(type)
    if list(was) != [state.label, state.type]:
        raise Stale("Its name or type has changed since.")
    if not label or any(other.live and other.label == label and other is not state for other in states.values()):
        raise Refused("A gold cluster needs a name that no other has.")
    return _step(gesture, cluster, "name and type set", label=label, type=type)


@decision_action
def finish(study: Study, gesture: Gesture, cluster: int, seen: Collection[int], names_version: str) -> Decision:
    """The person vouches that no other name now in the study is a member."""
    state, names = _live(gesture, gold_states(), cluster), shown_names()
    members = names.among(state.having(MEMBER))
    if names_version != names.version:
        raise Stale("The study's names have changed since you opened this. Search again, then finish.")
    if members != set(seen):
        raise Stale("Its members have changed since. Look at them again.")
    if not state.having(MEMBER):
        raise Refused("A gold cluster needs a member. Mark one, or discard it.")
    return _step(gesture, cluster, f"finished with {counted(len(members), 'member')}", scope=present_scope())


@decision_action
def discard(study: Study, gesture: Gesture, cluster: int) -> Decision:
    _live(gesture, gold_states(), cluster)
    return _step(gesture, cluster, "discarded", live=False)


def repeat_step(undone: Decision, again: Decision) -> None:
    """Give a redone decision the step of the one that was undone."""
    step = GoldStep.objects.get(decision=undone)
    states = gold_states()
    members = [text for text, role in step.roles.items() if role == MEMBER]
    _check_free(members, owners(states.values()), states.get(step.cluster_id))
    step.pk, step.decision = None, again
    step.save(force_insert=True)


def note_search(user: User, cluster: GoldCluster, query: str, method: str) -> None:
    require_role(user, Role.CURATOR)
    found = len(shown_names().index.search(query, [method] if method else METHODS))
    with study_transaction():
        GoldSearch.objects.get_or_create(cluster=cluster, user=user, query=query, method=method, found=found)


def present_scope() -> GoldScope:
    ids = set(visible_names().values_list("id", flat=True))
    firsts, lasts = (sorted(name for name in ids if name + step not in ids) for step in (-1, 1))
    ranges = [[first, last] for first, last in zip(firsts, lasts, strict=True)]
    last = GoldScope.objects.order_by("id").last()
    return last if last and last.ranges == ranges else GoldScope.objects.create(ranges=ranges)


def _live(gesture: Gesture, states: dict[int, GoldState], cluster: int) -> GoldState:
    require_role(gesture.user, Role.CURATOR)
    if cluster not in states or not states[cluster].live:
        raise Stale("This gold cluster has been discarded.")
    return states[cluster]


def _check_type(key: str) -> None:
    if key and key not in type_families():
        raise Refused("That is not an organisation type in the codebook.")


def _check_free(texts: Collection[str], taken: dict[str, GoldState], own: GoldState | None) -> None:
    for text in texts:
        if (owner := taken.get(text)) and owner is not own:
            raise Refused(f"“{text}” is a member of the gold cluster “{owner.label}”. Take it out of that first.")


def _step(gesture: Gesture, cluster: int, summary: str, **changes: Any) -> Decision:
    # The summary gives no names, since coders read the history and must not review with the answers in hand.
    decision = store(gesture, kind=Decision.Kind.GOLD, summary=f"Gold cluster {cluster}: {summary}", value=str(cluster))
    GoldStep.objects.create(cluster_id=cluster, decision=decision, **changes)
    return decision
