"""What other thresholds would merge and split, read from the tree of the run in use."""

import json
from collections import defaultdict
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any, NamedTuple

from curation.models import Run
from curation.queries.clusterings import Clusterings
from linking.names.evaluation import Labels


class Part(NamedTuple):
    # Its most used name.
    name: int
    text: str
    size: int
    uses: int


class Preview(NamedTuple):
    # Each is a list of parts, largest first. Those that move most uses come first.
    merges: list[list[Part]]
    splits: list[list[Part]]
    clusters_gained: int


def settings_version(settings: Mapping[str, Any]) -> str:
    return blake2b(json.dumps(settings, sort_keys=True).encode(), digest_size=8).hexdigest()


def preview(clusterings: Clusterings, run: Run, thresholds: Mapping[str, float]) -> Preview:
    """Both sides are cut from the tree and obey the decisions, so that only the change of thresholds shows."""
    tree = clusterings.tree(clusterings.placements(run))
    before, after = (
        clusterings.with_decisions(run, tree.cut_by_type(each, clusterings.coded_types))
        for each in (run.settings["thresholds"], thresholds)
    )
    gained = len(set(after.tolist())) - len(set(before.tolist()))
    return Preview(_divided(clusterings, after, before), _divided(clusterings, before, after), gained)


def _divided(clusterings: Clusterings, wholes: Labels, parts: Labels) -> list[list[Part]]:
    names, whole_of, part_of = clusterings.names, wholes.tolist(), parts.tolist()
    found: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for name in names.texts:
        found[whole_of[name]][part_of[name]].append(name)
    divided = [
        sorted(
            (
                Part(ids[0], names.texts[ids[0]], len(ids), sum(map(names.uses.__getitem__, ids)))
                for ids in each.values()
            ),
            key=lambda part: -part.uses,
        )
        for each in found.values()
        if len(each) > 1
    ]
    return sorted(divided, key=lambda parts: -sum(part.uses for part in parts[1:]))
