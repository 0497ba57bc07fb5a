"""The registry as pages read it. Nothing here loads its index."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from django.db.models import Case, Q, QuerySet, When

from curation.actions.recount import fold
from curation.models import Cluster, Placement, RegistryRecord, Study
from curation.queries.clusters import live_clusters
from curation.queries.search import MOST_WORDS

Link = Cluster.Link
LISTS = {
    "waiting": (Link.DOUBTFUL, Link.AUTOMATIC, Link.WITHDRAWN),
    "doubtful": (Link.DOUBTFUL,),
    "withdrawn": (Link.WITHDRAWN,),
    "decided": (Link.CONFIRMED, Link.ABSENT),
}
# The linker's own `LEAST_SCORE`, whose module is too slow for a page to import.
SURE_TO_LINK = 0.6
SUB_UNITS = "Its sub-units are named"
CANDIDATES_LISTED = 5
_WORTH_SHOWING = 0.01
_FOUND_LISTED = 10
# A sub-unit stands for a cluster only if its names say little of the rest of the organisation.
_MOSTLY = 0.8


class Guess(NamedTuple):
    """A record that one name may mean, as a run stores it."""

    record: str
    score: float
    # The record itself, or the one that it is a sub-unit of.
    organisation: str
    reasons: Sequence[str]


class Option(NamedTuple):
    record: RegistryRecord
    score: float | None = None
    reasons: Sequence[str] = ()
    # The study's organisations that are linked to it, most used first.
    linked: Sequence[Cluster] = ()


def has_registry() -> bool:
    return Study.get().registry_id is not None


def records() -> QuerySet[RegistryRecord]:
    return RegistryRecord.objects.filter(registry__in=Study.objects.values("registry"))


def current_ids(ids: Collection[str]) -> dict[str, str]:
    """The id that stands for each in this release. One that is gone, or withdrawn for good, is left out."""
    found = records().filter(identifier__among=ids).exclude(current="")
    return dict(found.values_list("identifier", "current")) if ids else {}


def pooled(names: Iterable[tuple[Iterable[Sequence[Any]], int]]) -> list[Guess]:
    """A cluster's candidates, best first, from each member's stored guesses and uses."""
    masses: dict[str, Counter[str]] = defaultdict(Counter)
    strongest: dict[str, tuple[float, Sequence[str]]] = {}
    total = 0
    for guesses, uses in names:
        total += uses
        for record, score, organisation, reasons in guesses:
            masses[organisation][record] += score * uses
            strongest[record] = max(strongest.get(record, (0, [])), (score * uses, list(reasons)))
    found = []
    for organisation, units in masses.items():
        unit, mass = max(units.items(), key=lambda each: each[::-1])
        whole = sum(sorted(units.values()))
        record = unit if mass >= _MOSTLY * whole else organisation
        reasons = strongest[record][1] if record in strongest else [SUB_UNITS]
        found.append(Guess(record, round(whole / max(total, 1), 4), organisation, reasons))
    return sorted(found, key=lambda guess: (-guess.score, guess.record))


def queue(which: str) -> QuerySet[Cluster]:
    return live_clusters().filter(link__in=LISTS[which])


def candidates(cluster: Cluster, study: Study) -> list[Option]:
    """Its likeliest records, and the one that it is linked to in any case."""
    uses = dict(cluster.names.values_list("id", "uses"))
    placed = Placement.objects.filter(run_id=study.grouping_id or 0, name_id__among=uses)
    stored = dict(placed.values_list("name_id", "records"))
    guesses = pooled((stored.get(name, ()), count) for name, count in uses.items())
    current = current_ids([guess.record for guess in guesses])
    best: dict[str, tuple[float | None, Sequence[str]]] = {}
    for guess in guesses:
        if guess.record in current and guess.score >= _WORTH_SHOWING and len(best) < CANDIDATES_LISTED:
            best.setdefault(current[guess.record], (guess.score, guess.reasons))
    if cluster.registry_id and cluster.link != Link.WITHDRAWN:
        best = {cluster.registry_id: (None, ())} | best
    found, linked = records_by_id(best), linked_clusters(best, cluster.pk)
    return [Option(found[id], *best[id], linked[id]) for id in best if id in found]


def records_by_id(ids: Collection[str]) -> dict[str, RegistryRecord]:
    return {record.identifier: record for record in records().filter(identifier__among=ids)}


def linked_clusters(ids: Collection[str], but: int = 0) -> dict[str, list[Cluster]]:
    linked = defaultdict(list)
    for cluster in live_clusters().filter(registry_id__among=ids).exclude(pk=but):
        linked[cluster.registry_id].append(cluster)
    return linked


def search_records(query: str) -> list[Option]:
    """Records that hold every word. A whole name or acronym comes first, and then the better known."""
    words = fold(query).split()[:MOST_WORDS]
    if not words:
        return []
    found = records().exclude(status="withdrawn").filter(*(Q(folded__contains=word) for word in words))
    phrase = " ".join(words)
    fit = Case(When(folded__contains=f"|{phrase}|", then=0), When(folded__contains=f"|{phrase}", then=1), default=2)
    return [Option(record) for record in found.order_by(fit, "-popularity", "identifier")[:_FOUND_LISTED]]
