"""Which part of the network to draw. A drawing stays readable by showing the strongest edges, and counting the rest."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from statistics import fmean
from typing import NamedTuple

import numpy as np

from analysis.queries.network import Network
from analysis.stats.counting import distinct, leading
from curation.queries.settled import Ids

NEIGHBOURS = 20
FURTHER = 12
ORGANISATIONS = 18
SUBJECTS = 24
_AROUND_ORGANISATION = ("Organisation", "Authors and studies", "Also tied to")
_AROUND_AUTHOR = ("Author", "Organisations", "Their other authors")


class Column(NamedTuple):
    title: str
    # What the number beside each node counts.
    unit: str
    of_organisations: bool
    # Cluster ids or subject numbers, from the top, each with that number.
    nodes: dict[int, int]
    not_drawn: int = 0


def _facing(nodes: Mapping[int, int], ends: Ids, other_ends: Ids, others: Collection[int]) -> dict[int, int]:
    """Each node level with the middle of its neighbours among `others`, so that fewer lines cross."""
    row, rows = {other: number for number, other in enumerate(others)}, defaultdict(list)
    drawn = np.isin(ends, list(nodes)) & np.isin(other_ends, list(others))
    for end, other in zip(ends[drawn].tolist(), other_ends[drawn].tolist(), strict=True):
        rows[end].append(row[other])
    return {node: nodes[node] for node in sorted(nodes, key=lambda node: fmean(rows[node]))}


def leading_part(network: Network, positions: Ids) -> list[Column]:
    """Of these edges, which come heaviest first: the leading organisations, and the subjects most tied to each."""
    subject, cluster = network.subject[positions], network.cluster[positions]
    articles = {each: network.articles_of_cluster[each] for each in distinct(cluster).tolist()}
    organisations = {each: articles[each] for each in leading(articles, ORGANISATIONS)}
    queues = [iter(subject[cluster == each][:SUBJECTS].tolist()) for each in organisations]
    chosen: dict[int, int] = {}
    # In turns, so that the largest organisation does not take every place.
    for queue in queues * SUBJECTS:
        number = next((each for each in queue if each not in chosen), None)
        if number is not None and len(chosen) < SUBJECTS:
            chosen[number] = network.articles_of_subject[number]
    chosen = _facing(chosen, subject, cluster, organisations)
    return [
        Column("Authors and studies", "articles", False, chosen, len(distinct(subject)) - len(chosen)),
        Column("Organisations", "articles", True, organisations, len(articles) - len(organisations)),
    ]


def neighbourhood(network: Network, positions: Ids, of_organisation: bool) -> list[Column]:
    """The node that these edges share, its strongest neighbours, and the nodes that most of those are tied to too."""
    near, far = (network.cluster, network.subject) if of_organisation else (network.subject, network.cluster)
    centre, strongest = int(near[positions[0]]), positions[:NEIGHBOURS]
    neighbours = dict(zip(far[strongest].tolist(), network.weight[strongest].tolist(), strict=True))
    # A study is one article, and tells less about an author's circle than another author does.
    shared = Counter(near[np.isin(far, list(neighbours)) & (near != centre) & (near >= 0)].tolist())
    further = _facing({each: shared[each] for each in leading(shared, FURTHER)}, near, far, neighbours)
    articles = network.articles_of_cluster if of_organisation else network.articles_of_subject
    titles = _AROUND_ORGANISATION if of_organisation else _AROUND_AUTHOR
    columns = [
        Column(titles[0], "articles", of_organisation, {centre: articles[centre]}),
        Column(titles[1], "articles together", not of_organisation, neighbours, len(positions) - len(neighbours)),
        Column(titles[2], "in common", of_organisation, further, len(shared) - len(further)),
    ]
    return [column for column in columns if column.nodes]
