"""All that a recluster found out about each name, as the rows that a run stores."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from curation.actions.link_names import NameLinks
from curation.models import Run
from curation.queries.linker import StudyNames
from linking.names.doubts import Link
from linking.names.grouping import Grouping
from linking.names.type_model import TypeModel

FIELDS = [
    "run",
    "name",
    "group",
    "group_uses",
    "uses",
    "joined_to",
    "level",
    "neighbours",
    "types",
    "links",
    "suspected_mark",
    "looked_up",
    "records",
    "meanings",
]


def placement_rows(
    run: Run, names: StudyNames, grouping: Grouping, links: Sequence[Sequence[Link]], registry: NameLinks | None
) -> Iterator[tuple[Any, ...]]:
    ids, groups = names.ids, grouping.group.tolist()
    parents, levels = grouping.joined_to.tolist(), grouping.level.tolist()
    types = TypeModel.shipped().predict(names.pool.names)
    guesses, meanings = (registry.guesses(), registry.meanings()) if registry else ([], {})
    types = registry.types(types) if registry else types
    joint, ambiguous = names.pool.likely_joint, names.pool.likely_ambiguous
    group_uses: Counter[int] = Counter()
    for group, uses in zip(groups, names.uses, strict=True):
        group_uses[group] += uses
    for index, group in enumerate(groups):
        yield (
            run.pk,
            ids[index],
            ids[group],
            group_uses[group],
            names.uses[index],
            ids[parents[index]] if parents[index] >= 0 else None,
            levels[index],
            [[ids[other], round(p, 3)] for other, p in grouping.neighbours[index]],
            types[index],
            [link._replace(other=ids[link.other]) for link in links[index]],
            "joint" if joint[index] else "ambiguous" if ambiguous[index] else "",
            registry.links[index] if registry else [],
            guesses[index] if guesses else [],
            meanings.get(ids[index], []),
        )
