"""The grouping that people see is the model's grouping with the standing decisions laid over it.

Nothing else goes in, so withdrawing a decision or changing the run needs no repair. Where decisions contradict each
other the newer one wins, and the older one still holds for the names that the newer leaves alone.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple


@dataclass(frozen=True)
class Ruling:
    """What a decision says about names. A higher id is newer, and each list starts with its most used name."""

    id: int
    together: Sequence[Sequence[int]] = ()
    apart: Sequence[Sequence[int]] = ()
    # True where the person saw two names and not their clusters: the pair then belongs in the larger cluster.
    by_pair: bool = False
    # True where the person reviewed each whole cluster: the model may add to it, but not merge it with another such.
    reviewed: bool = False


class Placed(NamedTuple):
    """The model's place for a name. A group is known by its most used name, its core."""

    group: int
    group_uses: int = 0
    uses: int = 0
    neighbours: Sequence[Sequence[float]] = ()


class Bonds:
    """Disjoint sets of names that are together, each knowing its side in the rulings that keep names apart."""

    def __init__(self, rulings: Iterable[Ruling]) -> None:
        self.rulings = sorted(rulings, key=lambda ruling: -ruling.id)
        self._parent: dict[int, int] = {}
        self._sides: dict[int, dict[int, int]] = defaultdict(dict)
        for ruling in self.rulings:
            # A set that a newer ruling stretched over two sides stays with the larger side, which comes last.
            for side, names in sorted(enumerate(ruling.apart), key=lambda item: (len(item[1]), -item[0])):
                for name in names:
                    self._sides[self.find(name)][ruling.id] = side
            for names in ruling.together:
                self.gather(names)

    def find(self, name: int) -> int:
        root = name
        while root in self._parent:
            root = self._parent[root]
        while name != root:
            self._parent[name], name = root, self._parent[name]
        return root

    def together(self, a: int, b: int) -> bool:
        return self.find(a) == self.find(b)

    def apart(self, a: int, b: int) -> bool:
        first, second = self._sides.get(self.find(a)), self._sides.get(self.find(b))
        if not first or not second:
            return False
        return any(second.get(ruling, side) != side for ruling, side in first.items())

    def is_kept_from_any(self, name: int) -> bool:
        return bool(self._sides.get(self.find(name)))

    def join(self, a: int, b: int) -> bool:
        """Put two names together unless a ruling keeps them apart."""
        a, b = self.find(a), self.find(b)
        if a != b:
            if self.apart(a, b):
                return False
            self._parent[b] = a
            if b in self._sides:
                self._sides[a].update(self._sides.pop(b))
        return True

    def gather(self, names: Iterable[int]) -> None:
        """Join each name to the first earlier one that may have it."""
        heads: list[int] = []
        for name in names:
            if not any(self.join(head, name) for head in heads):
                heads.append(name)

    def shield_reviewed(self) -> None:
        """From here on, keep each reviewed set apart from every other."""
        for ruling in self.rulings:
            for names in ruling.together if ruling.reviewed else ():
                # No ruling has a negative id.
                self._sides[self.find(names[0])][-1] = self.find(names[0])

    def contradicted_by(self, ruling: Ruling) -> set[int]:
        """The ids of the rulings that this one would override."""
        found: set[int] = set()
        trial = Bonds([])
        for names in ruling.together:
            for name in names:
                trial.join(self.find(names[0]), self.find(name))
        sides: dict[tuple[int, int], int] = {}
        for root in {self.find(name) for names in ruling.together for name in names}:
            for other, side in self._sides.get(root, {}).items():
                if sides.setdefault((trial.find(root), other), side) != side:
                    found.add(other)
        by_root = [{self.find(name): name for name in reversed(names)} for names in ruling.apart]
        for first, second in combinations(by_root, 2):
            for root in first.keys() & second.keys():
                found |= self._chain(first[root], second[root])
        return found

    def _chain(self, start: int, end: int) -> set[int]:
        """The fewest rulings that bind two names which are together."""
        sets_of = defaultdict(list)
        for ruling in self.rulings:
            for index, names in enumerate(ruling.together):
                for name in names:
                    sets_of[name].append((ruling, index))
        chains: dict[int, set[int]] = {start: set()}
        waiting, walked = deque([start]), set()
        while end not in chains:
            name = waiting.popleft()
            for ruling, index in sets_of[name]:
                if (ruling.id, index) not in walked:
                    walked.add((ruling.id, index))
                    chain = chains[name] | {ruling.id}
                    for other in ruling.together[index]:
                        if other not in chains and self.together(name, other):
                            chains[other] = chain
                            waiting.append(other)
        return chains[end]


def bonds_without(rulings: Iterable[Ruling], set_aside: Container[int]) -> Bonds:
    """A name that is not one organisation must not tie together the organisations that it was matched with."""

    def kept(lists: Sequence[Sequence[int]], least: int) -> list[list[int]]:
        return [left for names in lists if len(left := [name for name in names if name not in set_aside]) >= least]

    return Bonds(replace(ruling, together=kept(ruling.together, 2), apart=kept(ruling.apart, 1)) for ruling in rulings)


def resolve(placed: Mapping[int, Placed], rulings: Collection[Ruling], set_aside: Mapping[int, str]) -> list[list[int]]:
    """Group the names in `placed`, which must hold every name that a ruling puts together with one of them.

    Names in `set_aside` are not one organisation: they join only names with the same mark that a person bound to them.
    """
    bonds = Bonds(rulings)
    aside: dict[tuple[int, str], list[int]] = defaultdict(list)
    for name, mark in set_aside.items():
        aside[bonds.find(name), mark].append(name)
    if set_aside:
        bonds = bonds_without(rulings, set_aside)
    bonds.shield_reviewed()
    ordinary = sorted(placed.keys() - set_aside.keys(), key=lambda name: (-placed[name].uses, name))

    for _, names in sorted(_followers(ordinary, placed, bonds).items()):
        if len(names) > 1:
            _join_group(names, placed, bonds)

    groups: dict[int, list[int]] = defaultdict(list)
    for name in ordinary:
        groups[bonds.find(name)].append(name)
    return [*groups.values(), *aside.values()]


def _followers(names: list[int], placed: Mapping[int, Placed], bonds: Bonds) -> dict[int, list[int]]:
    """The names that each of the model's groups still attracts.

    A bound set follows the group of its most used name and every group whose core it holds. Its other names leave
    their groups, or one stray member of an accepted cluster would drag a whole other organisation in.
    """
    followed: dict[int, set[int]] = {}
    for name in names:
        root, group = bonds.find(name), placed[name].group
        if root not in followed or group == name:
            followed.setdefault(root, set()).add(group)
    for ruling in bonds.rulings:
        for pair in ruling.together if ruling.by_pair else ():
            if bonds.together(*pair) and bonds.find(pair[0]) in followed:
                larger = max((placed[name] for name in pair), key=lambda place: (place.group_uses, -place.group))
                followed[bonds.find(pair[0])].add(larger.group)
    followers = defaultdict(list)
    for name in names:
        if placed[name].group in followed[bonds.find(name)]:
            followers[placed[name].group].append(name)
    return followers


def _join_group(names: list[int], placed: Mapping[int, Placed], bonds: Bonds) -> None:
    """Where people split a group, a name that they did not see goes with the side that it is most like."""
    if any(map(bonds.is_kept_from_any, names)):
        members = set(names)
        links = [(-p, name, int(other)) for name in names for other, p in placed[name].neighbours if other in members]
        for _, name, other in sorted(links):
            bonds.join(name, other)
    bonds.gather(names)
