"""Who owns whom, as curators said. Decisions refer to names, so this reads them against today's clusters."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from curation.errors import Refused
from curation.models import Cluster, Decision, Name

# The start of an ownership for which no year was given, and a year after every start.
ALWAYS, TODAY = 0, 9999
FIRST_YEAR = 1800


class Ownership(NamedTuple):
    """Cluster ids. A parent of None says that the organisation stands alone."""

    child: int
    parent: int | None
    start: int
    decision: int


class ShownOwnership(NamedTuple):
    child: Cluster
    parent: Cluster | None
    start: int
    # The year in which the child's next one starts.
    end: int | None
    circular: bool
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
        by_start: dict[int, dict[int, Ownership]] = defaultdict(dict)
        for each in _read(list(standing.only("about", "credits", "value"))):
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

    def contradicted_by(self, draft: Decision) -> list[int]:
        """The decisions that give the same organisation another parent from the same year. A circle is refused."""
        contradicted = []
        for new in _read([draft]):
            own = self.timelines.get(new.child, [])
            end = next((each.start for each in own if each.start > new.start), TODAY)
            for year in [new.start, *(start for start in self.starts if new.start < start < end)]:
                if new.parent and new.child in above(new.parent, self.parents(year)):
                    names = Cluster.objects.in_bulk([new.child, new.parent])
                    when = f" in {year}" if year else ""
                    raise Refused(
                        f"“{names[new.parent]}” belongs to “{names[new.child]}”{when}, so it cannot be its parent too."
                    )
            contradicted += [each.decision for each in own if each.start == new.start and each.parent != new.parent]
        return contradicted

    def shown(self, chosen: Iterable[Ownership]) -> list[ShownOwnership]:
        """By parent, and then in order of start."""
        listed = list(chosen)
        clusters = Cluster.objects.filter(id__among={end for each in listed for end in each[:2] if end}).in_bulk()
        circular = set[Ownership]()
        for year in self.starts:
            parents = self.parents(year)
            circular.update(each for each in self.in_force(year) if each.parent and each.child not in parents)
        rows = [
            ShownOwnership(
                clusters[each.child],
                clusters.get(each.parent or 0),
                each.start,
                next((later.start for later in self.timelines[each.child] if later.start > each.start), None),
                each in circular,
                each.decision,
            )
            for each in listed
        ]
        return sorted(rows, key=lambda row: (str(row.parent or "").casefold(), row.start, str(row.child).casefold()))

    def around(self, cluster: int) -> dict[str, list[ShownOwnership]]:
        rows = self.shown(each for each in self if cluster in (each.child, each.parent))
        return {
            "parents": sorted((row for row in rows if row.child.pk == cluster), key=lambda row: row.start),
            "subsidiaries": [row for row in rows if row.child.pk != cluster],
        }


def _read(decisions: list[Decision]) -> list[Ownership]:
    """What these say of today's clusters. Of two for one child and start, the later in the list holds."""
    if not decisions:
        return []
    shown = Name.objects.filter(id__among={name for each in decisions for name in each.about + each.credits})
    rows = shown.exclude(cluster=None).values_list("id", "cluster_id", "uses", "cluster__anchor_id", "mark", "credits")
    names, anchors = {}, set()
    for name, cluster, uses, anchor, mark, credits in rows:
        if not Name.sets_aside(mark, credits):
            names[name] = (cluster, uses)
            anchors.add((cluster, anchor))

    def holder(seen: list[int]) -> int | None:
        """What was said of a cluster stays with the larger part of the names that the person saw."""
        shares: Counter[int] = Counter()
        for cluster, uses in (names[name] for name in seen if name in names):
            shares[cluster] += uses
        return max(shares, key=shares.__getitem__, default=None)

    of_anchor, of_part = list[Ownership](), list[Ownership]()
    for each in decisions:
        child, parent = holder(each.about), holder(each.credits)
        if child and child != parent and (parent or not each.credits):
            said = of_anchor if any((child, name) in anchors for name in each.about) else of_part
            said.append(Ownership(child, parent, int(each.value or ALWAYS), each.pk))
    # After a merge, what was said of the most used name outranks what was said of a part that joined it.
    return of_part + of_anchor
