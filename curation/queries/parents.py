"""Who owns whom, as curators said. Decisions refer to names, so this reads them against today's clusters."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from curation.models import Cluster, Decision, Name

# The start of an ownership for which no year was given, and a year after every start.
ALWAYS, TODAY = 0, 9999


class Ownership(NamedTuple):
    """Cluster ids. A parent of None says that the organisation stands alone."""

    child: int
    parent: int | None
    start: int
    decision: int


def above(cluster: int, parents: Mapping[int, int]) -> Iterator[int]:
    """The cluster itself, its parent, and so on upwards."""
    yield cluster
    while cluster in parents:
        cluster = parents[cluster]
        yield cluster


@dataclass(frozen=True)
class Ownerships:
    # By child, in order of start. Each lasts until the next one starts.
    timelines: dict[int, list[Ownership]]

    @classmethod
    def current(cls) -> "Ownerships":
        standing = Decision.objects.standing().filter(kind=Decision.Kind.PARENT).order_by("id")
        decisions = list(standing.values_list("id", "about", "credits", "value"))
        shown = Name.objects.filter(id__among={name for row in decisions for name in row[1] + row[2]})
        rows = shown.exclude(cluster=None).values_list("id", "cluster_id", "uses") if decisions else ()
        names = {name: (cluster, uses) for name, cluster, uses in rows}
        clusters = Cluster.objects.filter(id__among={cluster for cluster, _ in names.values()})
        anchors = dict(clusters.values_list("id", "anchor_id")) if names else {}

        def holder(seen: list[int]) -> int | None:
            """What was said of a cluster stays with the larger part of the names that the person saw."""
            shares: Counter[int] = Counter()
            for cluster, uses in (names[name] for name in seen if name in names):
                shares[cluster] += uses
            return max(shares, key=shares.__getitem__, default=None)

        said = []
        for decision, about, credits, year in decisions:
            child, parent = holder(about), holder(credits)
            if child and child != parent and (parent or not credits):
                said.append((anchors[child] in about, Ownership(child, parent, int(year or ALWAYS), decision)))
        # After a merge, what was said of the most used name outranks what was said of a part that joined it.
        by_start: dict[int, dict[int, Ownership]] = defaultdict(dict)
        for _, each in sorted(said, key=lambda pair: pair[0]):
            by_start[each.child][each.start] = each
        return cls({child: [each[start] for start in sorted(each)] for child, each in by_start.items()})

    def __iter__(self) -> Iterator[Ownership]:
        return (each for timeline in self.timelines.values() for each in timeline)

    @property
    def starts(self) -> list[int]:
        """The years in which anything changes hands, after `ALWAYS`."""
        return sorted({ALWAYS, *(each.start for each in self)})

    def in_force(self, year: int | None) -> Iterator[Ownership]:
        """With no year, only those that hold whatever the year."""
        for timeline in self.timelines.values():
            if year is None:
                if timeline[-1].start == ALWAYS:
                    yield timeline[-1]
            elif begun := bisect_right(timeline, year, key=lambda each: each.start):
                yield timeline[begun - 1]

    def parents(self, year: int | None) -> dict[int, int]:
        """By child. A later merge or undo can close a circle, and then its oldest decision gives way."""
        parents: dict[int, int] = {}
        for each in sorted(self.in_force(year), key=lambda each: -each.decision):
            if each.parent and each.child not in above(each.parent, parents):
                parents[each.child] = each.parent
        return parents

    def end(self, ownership: Ownership) -> int | None:
        """The year in which the next one starts."""
        return next((each.start for each in self.timelines[ownership.child] if each.start > ownership.start), None)
