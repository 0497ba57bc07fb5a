"""Hierarchical agglomerative clustering (the thesis's Algorithm 1 and equations 2.18 to 2.21) on sparse scores.

An unscored pair counts as 0, and clusters with no scored pair between them never merge. Except under group average, a
merged cluster is never closer to a third than the closer of its parts was, so a stale entry in the queue is an upper
bound, and needs correcting only when it reaches the top.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import add

import numpy as np

LINKAGES = ("single", "complete", "average", "group-average")
# Scores are summed as whole millionths, so that the order of additions cannot change a result.
_UNIT = 1_000_000
_STEPS_PER_TICK = 20_000
_COMBINE: dict[str, Callable[[int, int], int]] = {"single": max, "complete": min}

# A negated similarity, and its two clusters.
Entry = tuple[float, int, int]


class _Queue:
    """Least first. The first entries are sorted once in an array, which is quicker and smaller than a heap of them."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        first = np.fromiter(entries, [("score", np.float64), ("a", np.int32), ("b", np.int32)])
        self._first = first[np.lexsort((first["b"], first["a"], first["score"]))]
        self._heap: list[Entry] = []
        self._in_heap: set[Entry] = set()

    def add(self, entry: Entry) -> None:
        # Every pair of names between two clusters is corrected to the same entry, and one of them is enough.
        if entry not in self._in_heap:
            self._in_heap.add(entry)
            heapq.heappush(self._heap, entry)

    def __iter__(self) -> Iterator[Entry]:
        heap = self._heap
        for start in range(0, len(self._first), _STEPS_PER_TICK):
            for entry in self._first[start : start + _STEPS_PER_TICK].tolist():
                while heap and heap[0] < entry:
                    yield self._pop()
                yield entry
        while heap:
            yield self._pop()

    def _pop(self) -> Entry:
        self._in_heap.remove(self._heap[0])
        return heapq.heappop(self._heap)


class Agglomeration:
    """Items are numbered by precedence: the lowest member represents its cluster, and wins ties.

    However similar, clusters never merge if their `types` differ, if both have `countries` but none in common, or if
    they hold the two sides of a pair in `apart`.
    """

    def __init__(
        self,
        types: Sequence[str],
        scores: Iterable[tuple[int, int, float]],
        countries: Sequence[frozenset[str]] = (),
        apart: Iterable[tuple[int, int]] = (),
        linkage: str = "average",
    ) -> None:
        if linkage not in LINKAGES:
            raise ValueError(f"Unknown linkage {linkage!r}. Choose from {', '.join(LINKAGES)}.")
        self._linkage = linkage
        self._within = [0] * len(types)
        self._lowest = [1.0] * len(types)
        self._countries = list(countries) or [frozenset()] * len(types)
        self._apart = defaultdict[int, set[int]](set)
        for a, b in apart:
            self._apart[a].add(b)
            self._apart[b].add(a)
        self.types = list(types)
        self.sizes = [1] * len(types)
        self.joined_to = [-1] * len(types)
        self.level = [0.0] * len(types)
        self._towards_root = list(range(len(types)))
        self._totals: list[dict[int, int]] = [{} for _ in types]
        # Equal numbers share one object, which halves the memory that millions of pairs take.
        items, shared = self._towards_root, dict[int, int]()
        for a, b, score in scores:
            whole = round(score * _UNIT)
            self._totals[a][items[b]] = self._totals[b][items[a]] = shared.setdefault(whole, whole)

    def representative(self, item: int) -> int:
        towards = self._towards_root
        while towards[item] != item:
            towards[item] = towards[towards[item]]
            item = towards[item]
        return item

    def merge_down_to(self, threshold: Callable[[str], float], tick: Callable[[], None] = lambda: None) -> None:
        """Merge the most similar clusters first, while they reach the threshold for the type that they would have."""
        queue = _Queue(
            entry
            for a, row in enumerate(self._totals)
            for b in row
            if a < b and (entry := self._entry(a, b, threshold))
        )
        for steps, stale in enumerate(queue, 1):
            if steps % _STEPS_PER_TICK == 0:
                tick()
            a, b = self.representative(stale[1]), self.representative(stale[2])
            if a == b or not (entry := self._entry(a, b, threshold)):
                continue
            if entry != stale:
                queue.add(entry)
                continue
            # A cluster that gains a type gains its threshold too, which may admit pairs that were refused.
            may_rise = self.types[a] != self.types[b] or self._linkage == "group-average"
            # Under single link the survivor inherits scores whole, and wins ties with them that the absorbed lost.
            inherited = self._totals[b].keys() - {a} if self._linkage == "single" else ()
            self._merge(a, b, -entry[0])
            for other in self._totals[a] if may_rise else inherited:
                if entry := self._entry(a, other, threshold):
                    queue.add(entry)

    def _entry(self, a: int, b: int, threshold: Callable[[str], float]) -> Entry | None:
        type_a, type_b = self.types[a], self.types[b]
        if type_a and type_b and type_a != type_b:
            return None
        similarity = self._similarity(a, b)
        if similarity < threshold(type_a or type_b):
            return None
        here, there = self._countries[a], self._countries[b]
        if (here and there and here.isdisjoint(there)) or b in self._apart.get(a, ()):
            return None
        return (-similarity, a, b) if a < b else (-similarity, b, a)

    def _similarity(self, a: int, b: int) -> float:
        between = self._totals[a][b]
        if self._linkage == "average":
            return between / (_UNIT * self.sizes[a] * self.sizes[b])
        if self._linkage == "group-average":
            size = self.sizes[a] + self.sizes[b]
            return 2 * (between + self._within[a] + self._within[b]) / (_UNIT * size * (size - 1))
        return between / _UNIT

    def _merge(self, survivor: int, absorbed: int, similarity: float) -> None:
        if self._linkage == "group-average":
            self._within[survivor] += self._within[absorbed] + self._totals[survivor][absorbed]
            # A merge recorded above the ones that it rests on would make a cut of the tree differ from clustering.
            similarity = self._lowest[survivor] = min(similarity, self._lowest[survivor], self._lowest[absorbed])
        self.joined_to[absorbed] = self._towards_root[absorbed] = survivor
        self.level[absorbed] = similarity
        self.sizes[survivor] += self.sizes[absorbed]
        self.types[survivor] = self.types[survivor] or self.types[absorbed]
        # Only the countries in common, or a name with two would be a bridge between them.
        here, there = self._countries[survivor], self._countries[absorbed]
        self._countries[survivor] = here & there or here or there
        for other in self._apart.pop(absorbed, ()):
            self._apart[other].add(survivor)
            self._apart[survivor].add(other)
        kept, moved = self._totals[survivor], self._totals[absorbed]
        del kept[absorbed], moved[survivor]
        combine = _COMBINE.get(self._linkage, add)
        for other in kept.keys() - moved.keys() if self._linkage == "complete" else ():
            kept[other] = self._totals[other][survivor] = 0
        for other, total in moved.items():
            del self._totals[other][absorbed]
            kept[other] = self._totals[other][survivor] = combine(kept.get(other, 0), total)
        moved.clear()
