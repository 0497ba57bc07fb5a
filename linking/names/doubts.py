"""Where clusters may be wrong: two that may be one organisation, or a name that may not belong in its own.

Each doubt has the probability that something is wrong, and a gain: that probability times what an answer would mend.
"""

import json
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cache
from math import exp, log, log1p
from operator import mul
from pathlib import Path
from typing import NamedTuple

MODEL_FILE = Path(__file__).parent / "data" / "doubts.json"
# An organisation that people had to gather from many groups has units with names of their own, so more may follow.
_GATHERING = 0.5


class Link(NamedTuple):
    other: int
    probability: float
    # Whether this name holds the other whole, and the reverse.
    mentions: int
    mentioned: int
    reason: int


class Known(NamedTuple):
    """What a run says of one name."""

    uses: int
    joined_to: int | None
    level: float
    neighbours: Sequence[Sequence[float]]
    links: Sequence[Sequence[float]]


class Outline(NamedTuple):
    anchor_id: int
    size: int
    uses: int
    type: str
    parts: int = 1


class Candidate(NamedTuple):
    """A merge of `cluster` into the larger `other`, or, without `other`, the place of `name` in `cluster`."""

    cluster: int
    other: int | None
    # For a merge, the most telling pair of names, one from each side.
    name: int
    other_name: int
    reason: int | None
    features: dict[str, float]
    stake: float
    # Log odds that come from people's answers, and so are no part of the trained model.
    shift: float = 0


def stake(names: int, uses: int) -> float:
    """Names count for the clusters' quality, and their uses, with falling returns, for the network's."""
    return names + (uses**0.5 - 1) / 4


def levels(anchor: int, known: Mapping[int, Known]) -> dict[int, float]:
    """For each of a cluster's names, the weakest link on the tree's path to the anchor; 0 if it leaves the cluster."""

    def ascent(name: int) -> dict[int, float]:
        weakest = {name: 1.0}
        while name in known and (parent := known[name].joined_to) is not None and parent in known:
            weakest[parent], name = min(weakest[name], known[name].level), parent
        return weakest

    above = ascent(anchor)
    return {
        name: next((min(level, above[step]) for step, level in ascent(name).items() if step in above), 0)
        for name in known
    }


def merge_candidates(
    cluster: int,
    known: Mapping[int, Known],
    cluster_of: Mapping[int, int],
    outlines: Mapping[int, Outline],
    found_elsewhere: Container[int] = (),
) -> Iterator[Candidate]:
    """One for each cluster that the names in `known` link to. Either side gives the same candidate.

    So those with a smaller cluster in `found_elsewhere` are left out.
    """
    by_other: dict[int, list[tuple[int, Link]]] = defaultdict(list)
    for name, each in known.items():
        for link in each.links:
            if (other := cluster_of.get(int(link[0]), cluster)) != cluster:
                by_other[other].append((name, Link._make(link)))
    rank = (outlines[cluster].size, outlines[cluster].uses, cluster)
    for other, links in by_other.items():
        small, large = cluster, other
        if (outlines[other].size, outlines[other].uses, other) < rank:
            if other in found_elsewhere:
                continue
            small, large = other, cluster
            links = [(k.other, Link(name, k.probability, k.mentioned, k.mentions, k.reason)) for name, k in links]
        name, best = max(links, key=lambda pair: (pair[1].probability, pair[1].mentions, -pair[0], -pair[1].other))
        features = _merge_features(outlines[small], outlines[large], links)
        shift = _GATHERING * log(outlines[large].parts)
        yield Candidate(small, large, name, best.other, best.reason, features, stake(*outlines[small][1:3]), shift)


def _merge_features(small: Outline, large: Outline, links: list[tuple[int, Link]]) -> dict[str, float]:
    best: dict[int, float] = defaultdict(float)
    for name, link in links:
        best[name] = max(best[name], link.probability)
    mentioning = len({name for name, link in links if link.mentions})
    mentioned = len({link.other for _, link in links if link.mentioned})
    size, top = log(large.size), max(best.values())
    return {
        "best pair": top,
        "best pair, log": log(top + 0.01),
        "mean of best pairs": sum(best.values()) / small.size,
        "share linked": len(best) / small.size,
        "links": log(len(links)),
        "anchors linked": max(
            (k.probability for n, k in links if (n, k.other) == (small.anchor_id, large.anchor_id)), default=0
        ),
        "share that mention": mentioning / small.size,
        "share that mention, by size": mentioning / small.size * size,
        "mention": log1p(mentioning),
        "mention the anchor": any(link.mentions and link.other == large.anchor_id for _, link in links),
        "share mentioned": mentioned / large.size,
        "mentioned": log1p(mentioned),
        "both mention": min(log1p(mentioning), log1p(mentioned)),
        "smaller size": log(small.size),
        # One stray member links two large clusters as well as any other pair would.
        "smaller size, unlinked": log(small.size) * (1 - len(best) / small.size),
        "mean of best pairs, log": log(sum(best.values()) / small.size + 0.003),
        "larger size": size,
        "smaller uses a name": log(small.uses / small.size),
        "larger uses a name": log(large.uses / large.size),
        "same type": small.type == large.type,
        "both companies": small.type == large.type == "corporation",
        "public parent": size * (large.type == "government"),
    }


def member_candidates(
    cluster: int, known: Mapping[int, Known], outline: Outline, among: Container[int] | None = None
) -> Iterator[Candidate]:
    for name, level in levels(outline.anchor_id, known).items():
        if name != outline.anchor_id and (among is None or name in among):
            each, links = known[name], list(map(Link._make, known[name].links))
            features = {
                "level": level,
                "level, log": log(1.01 - level),
                "best inside": max((p for other, p in each.neighbours if other in known), default=0),
                "best outside": max((link.probability for link in links if link.other not in known), default=0),
                "mentions another": any(link.mentions and link.other not in known for link in links),
                "size": log(outline.size),
                "uses": log(max(each.uses, 1)),
                "company": outline.type == "corporation",
            }
            yield Candidate(cluster, None, name, outline.anchor_id, None, features, stake(1, max(each.uses, 1)))


def member_reason(candidate: Candidate) -> str:
    features = candidate.features
    phrases = [f"its likeness to the most used name is {features['level']:.2f}"]
    if features["mentions another"]:
        phrases.append("it also names something in another cluster")
    if features["best outside"] > features["best inside"]:
        phrases.append("it is more like a name outside")
    return ", ".join(phrases)


@cache
def shipped_weights() -> dict[str, dict[str, float]]:
    return json.loads(MODEL_FILE.read_text(encoding="utf-8"))


def chance_of_error(candidate: Candidate) -> float:
    weights = shipped_weights()["member" if candidate.other is None else "merge"]
    features = candidate.features
    score = weights["intercept"] + sum(map(mul, map(weights.__getitem__, features), features.values()))
    return 1 / (1 + exp(-score - candidate.shift))
