"""Time the network and overview pages, each right after a decision, and the network's exports and the bundle."""

import sys
from urllib.parse import urlencode

from benchmarks.harness import (
    Timings,
    Visitor,
    load_corpus,
    scratch_study,
    time_after_decisions,
    timed_command,
    timed_process,
)

ROUNDS = 10
# What a script would do with the edge list, for comparison.
NETWORKX = """
import csv, sys, networkx
rows = csv.DictReader(open(sys.argv[1], encoding="utf-8-sig"))
networkx.write_gexf(networkx.Graph((row.pop("source"), row.pop("target"), row) for row in rows), sys.argv[2])
"""


def time_pages(rounds: int = ROUNDS) -> None:
    visitor, timings = Visitor(), Timings()
    from analysis.queries.network import Network
    from analysis.queries.selection import Selected, Selection
    from curation.queries.clusters import live_clusters

    network = Network(Selected(Selection()))
    heaviest = next(network.edges(network.heaviest_first[:1]))
    author, clusters = heaviest.subject.identifier, list(live_clusters().order_by("-uses")[: rounds + 1])
    for year, child in enumerate(live_clusters()[20:40], 2000):
        visitor.decide("parent", version=child.version, parent_version=clusters[0].version, year=year)
    narrowed = "?definition=industry_tie&roll_up=publication"
    pages = {
        "overview, industry ties by parent": f"/overview/{narrowed}",
        "network, industry ties by parent": f"/network/{narrowed}",
        "definitions": "/definitions/",
        "a definition's live count": "/definitions/live-count/?subjects=authors&types=corporation",
        "overview": "/overview/",
        "overview, filtered": "/overview/?from=2012&type=corporation&subject=authors",
        "overview, a chart": "/overview/trend.svg",
        "network": "/network/",
        "network, filtered and searched": "/network/?from=2012&relationship=3&q=pharma",
        "neighbourhood of the largest organisation": f"/network/organisations/{clusters[0].pk}/",
        "author": f"/author/?{urlencode({'id': author})}",
        "heaviest edge": f"/network/edge/?{urlencode({'author': author, 'organisation': heaviest.cluster})}",
        "ties behind a figure": "/network/ties/?subject=authors",
    }
    time_after_decisions(visitor, timings, pages, clusters[1:])
    timings.report()


def main() -> None:
    with scratch_study(__doc__) as (data, folder):
        load_corpus(data)
        timed_command("load years", "load", data / "simulated/article_years.csv")
        for extension in ("csv", "graphml", "gexf"):
            timed_command(f"export network.{extension}", "export", "network", "--out", folder / f"network.{extension}")
        peer = [sys.executable, "-c", NETWORKX, folder / "network.csv", folder / "peer.gexf"]
        timed_process("networkx, from that edge list to GEXF", peer)
        timed_command("bundle", "bundle", "--out", folder / "bundle.zip")
        time_pages()


if __name__ == "__main__":
    main()
