"""The Doubts queue: the yes-or-no questions whose answers are expected to mend most."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from hashlib import blake2b

from django.db.models import BigIntegerField, Count, F, Max, Q, QuerySet, Sum

from curation.models import Cluster, Decision, Doubt, Name
from curation.queries.clusters import waiting_clusters
from curation.queries.sentences import Sentence, first_articles, sentences

NAMES_SHOWN = 6
_PRIME = 2**31 - 1


def doubts_in_order() -> QuerySet[Doubt]:
    return Doubt.objects.order_by("-gain", "name_id", "other_name_id")


def next_doubt(taken: Collection[str]) -> Doubt | None:
    first = doubts_in_order().select_related("cluster", "other", "name", "other_name")[: len(taken) + 1]
    return next((doubt for doubt in first if doubt.item not in taken), None)


@dataclass(frozen=True)
class Side:
    # None where the side is one name.
    cluster: Cluster | None
    # The most used first.
    names: list[Name]
    sentences: list[Sentence]


def sides(doubt: Doubt) -> list[Side]:
    def side(cluster: Cluster | None) -> Side:
        members = Name.objects.filter(cluster=cluster).exclude(pk=0 if doubt.other else doubt.name_id)
        names = list(members.order_by("-uses", "id")[:NAMES_SHOWN]) if cluster else [doubt.name]
        return Side(cluster, names, sentences({names[0].pk}, first_articles(names[0].pk, 2)))

    return [side(doubt.cluster if doubt.other else None), side(doubt.other or doubt.cluster)]


@dataclass(frozen=True)
class Remaining:
    """Expected numbers of errors among the doubts. An error that the model does not suspect is not counted."""

    missed_merges: float
    misplaced_names: float


def remaining_errors() -> Remaining:
    # A cluster that is one with two others is mended by one merge.
    likeliest = Doubt.objects.filter(other__isnull=False).values("cluster").annotate(most=Max("probability"))
    misplaced = Doubt.objects.filter(other__isnull=True).aggregate(total=Sum("probability"))
    return Remaining(likeliest.aggregate(total=Sum("most"))["total"] or 0, misplaced["total"] or 0)


def confident_clusters(percent: int) -> QuerySet[Cluster]:
    doubted = Doubt.objects.filter(other__isnull=True, probability__gt=1 - percent / 100).values("cluster_id")
    return waiting_clusters().filter(~Q(id__in=doubted), size__gt=1).exclude(id__among=_unsure_clusters())


def _unsure_clusters() -> set[int]:
    """Those that hold both names of a pair which a person could not call. The queue no longer lists that doubt."""
    pairs = list(Decision.objects.standing().filter(kind=Decision.Kind.UNSURE).values_list("about", flat=True))
    names = Name.objects.filter(id__among={name for pair in pairs for name in pair})
    cluster_of = dict(names.values_list("id", "cluster_id"))
    return {cluster for a, b in pairs if (cluster := cluster_of[a]) and cluster == cluster_of[b]}


def selection_version(clusters: QuerySet[Cluster]) -> str:
    """Stands for many clusters that a person saw only as a count."""
    # Summed in the database. A product, so that two clusters' changes do not cancel out.
    mixed = (F("id") * 40_503 + F("size")) % _PRIME * ((F("id") + F("anchor_id") * 69_069) % _PRIME) % _PRIME
    rows = list(
        clusters.values_list("type")
        .annotate(Count("id"), total=Sum(mixed, output_field=BigIntegerField()))
        .order_by("type")
    )
    return blake2b(repr(rows).encode(), digest_size=8).hexdigest()


def members_by_cluster(clusters: QuerySet[Cluster]) -> dict[int | None, list[int]]:
    members: dict[int | None, list[int]] = defaultdict(list)
    names = Name.objects.filter(cluster_id__in=clusters.order_by().values("id")).order_by("-uses", "id")
    for cluster, name in names.values_list("cluster_id", "id"):
        members[cluster].append(name)
    return members
