from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from curation.alignment import Tie, pair
from curation.queries.codings import closed_article_ids, coded_articles
from curation.queries.linker import StudyNames
from curation.queries.region import all_bonds
from linking.names.dyads import Slot, propose_dyads
from linking.names.linker import Linker


class NewDyad(NamedTuple):
    article: int
    name_a: int
    name_b: int
    probability: float | None
    confident: bool
    reasons: list[str]
    pair_uses: int


def find_dyads(names: StudyNames, linker: Linker) -> list[NewDyad]:
    """The linker's dyads, and those of names that people have bound together and the linker would not pair."""
    slots = list(_slots(names))
    found = {
        (each.article, *pair(names.ids[each.a], names.ids[each.b])): each
        for each in propose_dyads(names.pool, linker, slots)
    }
    uses = Counter({key: proposal.uses for key, proposal in found.items()})
    bonds = all_bonds()
    for slot in slots:
        right = {bonds.find(names.ids[b]): names.ids[b] for b in slot.right}
        for a in (names.ids[a] for a in slot.left):
            if (b := right.pop(bonds.find(a), None)) and (key := (slot.article, *pair(a, b))) not in found:
                uses[key] += 1
    pair_uses: Counter[tuple[int, ...]] = Counter()
    for key, count in uses.items():
        pair_uses[key[1:]] += count
    return [
        NewDyad(*key, found[key].probability, found[key].confident, found[key].reasons, pair_uses[key[1:]])
        if key in found
        else NewDyad(*key, None, False, [], pair_uses[key[1:]])
        for key in sorted(uses)
    ]


def _slots(names: StudyNames) -> Iterator[Slot]:
    def by_slot(ties: list[Tie]) -> dict[tuple[int | None, int], set[int]]:
        slots = defaultdict(set)
        for tie in ties:
            # A name that an adjudicator typed since the pool was read is not in it.
            if tie.name in names.index:
                slots[tie.author, tie.relationship].add(names.index[tie.name])
        return slots

    for coded in coded_articles(closed_article_ids(), None):
        for first, second in combinations([by_slot(side.ties) for side in coded.originals], 2):
            for key in first.keys() & second.keys():
                left, right = first[key] - second[key], second[key] - first[key]
                if left and right:
                    yield Slot(coded.article, tuple(sorted(left)), tuple(sorted(right)))
