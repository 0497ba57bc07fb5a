from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from curation.models import Cluster, Name

CLUSTERS_LISTED = 200
NAMES_LISTED = 12


def describe_changes(moves: Mapping[int, tuple[int | None, int | None]]) -> dict[str, Any]:
    """What a run did to the clusters, as data to keep: the most used clusters, with the names that came and went."""
    gained, lost = defaultdict(list), defaultdict(list)
    for name, text in Name.objects.filter(id__among=moves).order_by("-uses", "id").values_list("id", "text"):
        before, after = moves[name]
        lost[before].append(text)
        gained[after].append(text)
    touched = Cluster.objects.filter(id__among=filter(None, gained.keys() | lost.keys()))
    live = touched.filter(live=True).order_by("-uses", "id")
    return {
        "names_moved": len(moves),
        "clusters_changed": live.count(),
        "ids_retired": touched.filter(live=False).count(),
        "clusters": [
            {
                "id": cluster.pk,
                "name": cluster.canonical_name,
                "size": cluster.size,
                "gained": gained[cluster.pk][:NAMES_LISTED],
                "more_gained": len(gained[cluster.pk][NAMES_LISTED:]),
                "lost": lost[cluster.pk][:NAMES_LISTED],
                "more_lost": len(lost[cluster.pk][NAMES_LISTED:]),
            }
            for cluster in live[:CLUSTERS_LISTED]
        ],
    }
