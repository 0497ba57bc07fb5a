"""Which lasting id each group of names gets."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence


def inherit_ids(
    groups: Sequence[Sequence[int]],
    old_id: Mapping[int, int],
    uses: Mapping[int, int],
    retired: Mapping[int, int],
    owed: Iterable[Sequence[int]] = (),
) -> dict[int, int]:
    """Map a group's index to an existing id; the groups left out need new ones.

    `retired` maps the ids not in use to their anchor names, strongest claim first. `owed` holds pairs of id and name
    from before a decision that is being undone.
    """
    group_of = {name: index for index, names in enumerate(groups) for name in names}
    shares: dict[int, Counter[int]] = defaultdict(Counter)
    for name, index in group_of.items():
        if name in old_id:
            shares[old_id[name]][index] += uses[name]

    def undisturbed(index: int) -> bool:
        held = {old_id.get(name) for name in groups[index]}
        return len(held) == 1 and len(shares.get(held.pop() or 0, ())) == 1

    claims = [
        (cluster, group_of[name])
        for cluster, name in owed
        if name in group_of
        and not undisturbed(group_of[name])
        and (cluster in retired or group_of[name] in shares.get(cluster, ()))
    ]
    # An id can only go where most of its uses went. A remnant that got it would be another organisation.
    heirs = [
        (cluster, min(parts, key=lambda index: (-parts[index], groups[index][0]))) for cluster, parts in shares.items()
    ]
    claims += sorted(heirs, key=lambda claim: (-shares[claim[0]][claim[1]], claim[0]))
    claims += [(cluster, group_of[anchor]) for cluster, anchor in retired.items() if anchor in group_of]

    ids: dict[int, int] = {}
    taken = set()
    for cluster, index in claims:
        if index not in ids and cluster not in taken:
            ids[index] = cluster
            taken.add(cluster)
    return ids
