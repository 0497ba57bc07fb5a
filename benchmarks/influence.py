"""Times the shuffle against igraph's `rewire`, and `coi influence`, on the corpus with simulated years and h-indices.

igraph is needed only here: `pip install igraph`.
"""

import os
import sys
import time
from collections.abc import Callable

import igraph
import numpy as np

from analysis.stats.influence import Graph, compare
from benchmarks.harness import Timings, Visitor, scratch_study, timed_command

GRAPHS = 100


def per_swap(work: Callable[[], object], swaps: int) -> np.ndarray:
    """Nanoseconds by the clock and of CPU, the best of three."""
    samples = []
    for _ in range(3):
        start = np.array([time.perf_counter(), time.process_time()])
        work()
        samples.append([time.perf_counter(), time.process_time()] - start)
    return np.min(samples, axis=0) / swaps * 1e9


def race(label: str, graph: Graph) -> None:
    organisations = np.arange(len(graph.degrees)).repeat(graph.degrees)
    authors = np.unique(graph.authors, return_inverse=True)[1] + len(graph.degrees)
    # Directed, so that igraph's swaps too keep organisations on one side and authors on the other.
    peer = igraph.Graph(np.column_stack([organisations, authors]).tolist(), directed=True)
    theirs = per_swap(lambda: [peer.rewire(graph.swaps) for _ in range(GRAPHS // 10)], graph.swaps * GRAPHS // 10)
    # Ours includes setting up, scoring each graph and the p-values.
    ours = per_swap(lambda: compare(graph, "degree", graphs=GRAPHS, minimum=16, seed=[1]), graph.swaps * GRAPHS)
    figures = "".join(f"{each:12.1f}" for each in (theirs[0], *ours, *(theirs / ours)))
    print(f"{label:<12}{len(graph.authors):8,}{figures}", flush=True)


def main() -> None:
    with scratch_study(__doc__) as (data, folder):
        simulated = data / "simulated"
        timed_command("load", "load", data / "corpus", simulated / "article_years.csv", simulated / "h_index.csv")
        timed_command("recluster", "recluster")
        os.environ["NUMBA_CACHE_DIR"] = str(folder / "compiled")
        timed_command("influence, first run (compiles)", "influence", "--out", folder / "first.csv")
        timed_command("influence", "influence", "--out", folder / "second.csv")
        os.environ["NUMBA_NUM_THREADS"] = "1"
        timed_command("influence, one thread", "influence", "--out", folder / "third.csv")
        del os.environ["NUMBA_NUM_THREADS"]
        if len({path.read_bytes() for path in folder.glob("*.csv")}) > 1:
            sys.exit("The results differ.")
        print("The three results are identical.")

        visitor, timings = Visitor(), Timings()
        from analysis.queries.engagements import read_years
        from analysis.queries.ties import publications

        for url in ("", "1/", "1/?all=1", "authors/1/", "coverage/", "1/charts/p-values-degree.svg"):
            for _ in range(10):
                with timings.of(f"/influence/{url}"):
                    visitor.get(f"/influence/{url}")
        timings.report()

        headings = ("igraph ns", "ours ns", "ours CPU ns", "times", "per core")
        print(f"\n{'Each swap':<12}{'edges':>8}{''.join(f'{each:>12}' for each in headings)}")
        pool: dict[str, int] = {}
        merged: dict[int, set[str]] = {}
        for year in read_years(publications()):
            race(str(year.year), Graph(year.pool, list(year.engaged.values())))
            pool |= year.pool
            for cluster, authors in year.engaged.items():
                merged.setdefault(cluster, set()).update(authors)
        race("All as one", Graph(pool, list(merged.values())))


if __name__ == "__main__":
    main()
