"""The gold as its standing steps leave it. A name is a member of one cluster at most: the latest to claim it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import NamedTuple

from django.db.models import Count, Sum

from curation.formats.output import Sheet
from curation.formats.problems import counted
from curation.models import Code, GoldScope, GoldStep, Study
from curation.name_search import LOOKS_ALIKE, NameIndex
from curation.queries.codebook import surviving_codes
from curation.queries.visible import visible_names
from linking.names.evaluation import Gold, Match

Role = GoldStep.Role


@dataclass
class GoldState:
    id: int
    live: bool = False
    label: str = ""
    type: str = ""
    roles: dict[str, str] = field(default_factory=dict)
    # Names whose role a person set in the workbench, which a file does not change.
    by_hand: set[str] = field(default_factory=set)
    # None until it is finished.
    scope_id: int | None = None
    # Whether only a file vouches that it is complete, and nobody has finished it in the workbench.
    unchecked: bool = False

    def having(self, *roles: str) -> list[str]:
        return [text for text, role in self.roles.items() if role in roles]


def gold_states() -> dict[int, GoldState]:
    """Every cluster that has a standing step, the discarded ones too."""
    states: dict[int, GoldState] = {}
    claimed: dict[tuple[int, str], int] = {}
    steps = GoldStep.objects.filter(decision__undone_by__isnull=True).order_by("id")
    columns = ("id", "cluster", "decision", "live", "label", "type", "roles", "scope")
    for step, cluster, decision, live, label, type_, roles, scope in steps.values_list(*columns):
        state = states.get(cluster) or states.setdefault(cluster, GoldState(cluster))
        state.live = state.live if live is None else live
        if scope:
            state.scope_id, state.unchecked = scope, decision is None
        if label:
            state.label, state.type = label, type_
        state.roles |= roles
        state.by_hand.update(roles if decision else ())
        claimed |= {(cluster, text): step for text in roles}
    # An undo can give a name back to a cluster after another has taken it.
    taken = set()
    for cluster, text in sorted(claimed, key=claimed.__getitem__, reverse=True):
        state = states[cluster]
        if not state.roles[text]:
            del state.roles[text]
        elif state.live and state.roles[text] == Role.MEMBER:
            if text in taken:
                state.roles[text] = Role.REJECTED.value
            taken.add(text)
    return states


def live_gold() -> list[GoldState]:
    return [state for state in gold_states().values() if state.live]


def owners(states: Iterable[GoldState]) -> dict[str, GoldState]:
    return {text: state for state in states if state.live for text in state.having(Role.MEMBER)}


def type_families() -> dict[str, str]:
    """For each organisation type's key, the key under which names are clustered and scored."""
    survivors = surviving_codes()
    keys = Code.objects.filter(kind=Code.Kind.ORGANISATION).values_list("id", "key")
    return {key: survivors[survivors[code].parent_id or code].key for code, key in keys}


class ShownNames:
    """The names that anyone may see. To gold, a name of a blind coding is one that the study lacks."""

    def __init__(self, version: str) -> None:
        self.version = version
        rows = list(visible_names().order_by("-uses", "id").values_list("id", "text", "uses"))
        self.texts = {name: text for name, text, _ in rows}
        self.uses = {name: uses for name, _, uses in rows}
        self.ids = {text: name for name, text, _ in rows}
        self._unseen: dict[int, frozenset[int]] = {}
        self._look_alikes: dict[frozenset[int], list[int]] = {}

    @cached_property
    def index(self) -> NameIndex:
        return _index(tuple(sorted(self.texts.items())))

    def among(self, texts: Iterable[str]) -> frozenset[int]:
        return frozenset(self.ids[text] for text in texts if text in self.ids)

    def unseen(self, state: GoldState) -> frozenset[int]:
        """The names that have come since the cluster was finished."""
        if state.scope_id is None:
            return frozenset()
        if state.scope_id not in self._unseen:
            ranges = GoldScope.objects.get(pk=state.scope_id).ranges
            self._unseen[state.scope_id] = frozenset(self.texts).difference(*(range(a, b + 1) for a, b in ranges))
        return self._unseen[state.scope_id]

    def newcomers(self, state: GoldState) -> list[int]:
        """The unseen names that look like a member and have no role yet. With any, the cluster needs another look."""
        if not (unseen := self.unseen(state)):
            return []
        members = self.among(state.having(Role.MEMBER))
        if members not in self._look_alikes:
            self._look_alikes[members] = self.index.like(members, LOOKS_ALIKE)
        return [name for name in self._look_alikes[members] if name in unseen and self.texts[name] not in state.roles]


def shown_names() -> ShownNames:
    totals = visible_names().aggregate(count=Count("id"), ids=Sum("id"), uses=Sum("uses"))
    # These tell apart two databases, such as one that was restored while the server ran.
    first = visible_names().order_by("id").values_list("digest", flat=True).first()
    scope = str(GoldScope.objects.order_by("id").values_list("id", "ranges").last())
    return _shown_names(f"{totals['count']}:{totals['ids']}", totals["uses"], Study.get().data_version, first, scope)


@lru_cache(1)
def _shown_names(version: str, *_what_else_may_differ: object) -> ShownNames:
    return ShownNames(version)


@lru_cache(1)
def _index(texts: tuple[tuple[int, str], ...]) -> NameIndex:
    """Kept apart, since uses change far more often than the names do."""
    return NameIndex(dict(texts))


class ScoredGold(NamedTuple):
    state: GoldState
    type: str
    gold: Gold


class Standard:
    """The finished gold clusters that have a member in the study, in the form that they are scored in."""

    def __init__(self) -> None:
        self.names, self.states, families = shown_names(), live_gold(), type_families()
        self.clusters: list[ScoredGold] = []
        self.lacking = self.absent = self.unfinished = 0
        for state in self.states:
            if state.scope_id is None:
                self.unfinished += 1
                continue
            members = self.names.among(listed := state.having(Role.MEMBER))
            self.lacking += len(listed) - len(members)
            self.absent += not members
            if members:
                unsure = self.names.among(state.having(Role.UNSURE))
                rejected = self.names.among(state.having(Role.REJECTED, Role.JOINT))
                gold = Gold(members, unsure, self.names.unseen(state), rejected)
                self.clusters.append(ScoredGold(state, families.get(state.type, ""), gold))
        self.gold = [cluster.gold for cluster in self.clusters]

    @cached_property
    def digest(self) -> str:
        """Changes with anything in the gold or the study's names that could change a score."""
        said = [(c.state.id, c.type, c.state.scope_id, sorted(c.state.roles.items())) for c in self.clusters]
        return blake2b(repr((self.names.version, said)).encode(), digest_size=16).hexdigest()

    @cached_property
    def to_check(self) -> list[GoldState]:
        """Largest first, the loaded clusters that await this study's spellings.

        There are none unless the study lacks so many of the files' members that they were built on other names.
        """
        loaded = [text for c in self.clusters for text in c.state.having(Role.MEMBER) if text not in c.state.by_hand]
        if self.lacking <= len(self.names.among(loaded)) / 4:
            return []
        return [c.state for c in sorted(self.clusters, key=lambda c: -len(c.gold.members)) if c.state.unchecked]

    def unlisted(self, matches: Iterable[Match]) -> int:
        """How many inclusion errors of the clusters to check are names to which no gold gives a role."""
        listed = self.names.among(text for state in self.states for text in state.roles)
        return sum(len(m.predicted - listed) for c, m in zip(self.clusters, matches, strict=True) if c.state.unchecked)

    def by_type(self) -> dict[str, list[int]]:
        """Places in `clusters`."""
        types = sorted({cluster.type for cluster in self.clusters} - {""})
        return {key: [i for i, cluster in enumerate(self.clusters) if cluster.type == key] for key in types}


def gold_sheet() -> Sheet:
    rows, labels = [], set()
    for state in live_gold():
        if state.scope_id:
            label = f"{state.label} ({state.id})" if state.label in labels else state.label
            labels.add(label)
            rows += [[label, state.type, text, role] for text, role in sorted(state.roles.items())]
    return Sheet(["entity", "type", "name", "role"], rows)


def unfinished_left_out() -> str:
    count = sum(state.scope_id is None for state in live_gold())
    return f"It leaves out {counted(count, 'unfinished gold cluster')}." if count else ""
