from collections.abc import Container, Iterable, Mapping, Sequence

import numpy as np

from curation.alignment import Pair, pair
from curation.models import Placement
from curation.queries.region import all_bonds
from curation.queries.visible import visible_names
from linking.names.bags import Indices
from linking.names.validation import Labelled

# Per decision, so that one click on a cluster of hundreds does not outweigh every other answer.
MOST_PAIRS = 10


def answered_pairs(run_id: int | None, names: Container[int]) -> dict[Pair, bool]:
    """Pairs of these names that the standing decisions call the same or different.

    A decision on clusters implies far too many pairs. Those taken are the ones that a person looked at: its leading
    names, then the look-alikes on which the model was most wrong. A bulk acceptance gives none: nobody looked at its
    clusters, so the model would learn from its own output and be scored on it.
    """
    bonds = all_bonds()
    looked_at = [ruling for ruling in bonds.rulings if not (ruling.reviewed and len(ruling.together) > 1)]
    mentioned = {name for ruling in looked_at for each in (*ruling.together, *ruling.apart) for name in each}
    placements = Placement.objects.filter(run_id=run_id or 0, name_id__among=mentioned)
    neighbours = dict(placements.values_list("name_id", "neighbours"))
    answers = {}
    for ruling in looked_at:
        sets = [(each, each, True) for each in ruling.together]
        sets += [(ruling.apart[1], ruling.apart[0], False)] if ruling.apart else []
        for first, second, same in sets:
            others = set(second)
            alike = sorted((p if same else -p, a, b) for a in first for b, p in neighbours.get(a, ()) if b in others)
            leading = [(first[0], b) for b in second[:2] if b != first[0]][:1]
            for a, b in leading + [(a, b) for _, a, b in alike[:MOST_PAIRS]]:
                holds = bonds.together(a, b) if same else bonds.apart(a, b)
                if holds and a in names and b in names:
                    answers[pair(a, b)] = same
    return answers


def labelled_pairs(run_id: int | None, index: Mapping[int, int]) -> Labelled:
    """The answered pairs, given each name's place in the pool. A name's organisation is its cluster."""
    organisations = np.arange(len(index))
    clustered = visible_names().filter(cluster__isnull=False).values_list("id", "cluster_id")
    # Known by its first name's place, so that the folds do not depend on ids.
    first: dict[int, int] = {}
    for place, cluster in sorted((index[name], cluster) for name, cluster in clustered if name in index):
        organisations[place] = first.setdefault(cluster, place)
    return in_pool([(*each, same) for each, same in answered_pairs(run_id, index).items()], index, organisations)


def in_pool(answers: Iterable[Sequence[int]], index: Mapping[int, int], organisations: Indices) -> Labelled:
    """Rows of two name ids and an answer, without those whose names have left the study."""
    rows = [(index[a], index[b], bool(same)) for a, b, same in answers if a in index and b in index]
    return Labelled.of(rows, organisations)
