from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from curation.alignment import differing_names, pair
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
    for coded in coded_articles(closed_article_ids(), None):
        # A name that was typed since the pool was read is not in it.
        sides = [[tie for tie in side.ties if tie.name in names.index] for side in coded.originals]
        for only in differing_names(sides):
            left, right = (tuple(sorted(names.index[name] for name in side)) for side in only)
            yield Slot(coded.article, left, right)
