"""How often the influence tests reject at 0.05, on the corpus's real ties with h-indices dealt out afresh each time."""

from collections import defaultdict

import django
import numpy as np

from analysis.stats.influence import NULL_MODELS, Graph, compare
from benchmarks.harness import scratch_study, timed_command

STUDIES = 300
GRAPHS = 39
MINIMUM = 16
# The h-index that corporations' authors gain, in a weak and a strong preference.
GAINS = (3, 10)
TYPES = ("corporation", "government", "foundation")


def report(studies: int, gain: int) -> None:
    from analysis.queries.engagements import read_years
    from analysis.queries.ties import publications
    from curation.models import Cluster

    years, types = read_years(publications()), dict(Cluster.objects.values_list("id", "type"))
    random = np.random.default_rng(1)
    rejected: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for study in range(studies):
        year = years[study % len(years)]
        h = dict(zip(sorted(year.pool), random.permutation(sorted(year.pool.values())).tolist(), strict=True))
        if gain:
            paid = {each for key, authors in year.engaged.items() if types[key] == "corporation" for each in authors}
            for author in paid:
                h[author] += gain
        graph = Graph(h, list(year.engaged.values()))
        tested = {index: types[key] for index, key in enumerate(year.engaged) if len(year.engaged[key]) >= MINIMUM}
        for null_model in NULL_MODELS:
            comparison = compare(graph, null_model, graphs=GRAPHS, minimum=MINIMUM, seed=[study])
            rejected[null_model, "each organisation"] += [comparison.scores[index].p_value <= 0.05 for index in tested]
            for key in TYPES:
                if members := [index for index in tested if tested[index] == key]:
                    combined = comparison.combine(members)
                    rejected[null_model, key].append(combined.p_value <= 0.05)
    print(f"\nCorporations' authors gain {gain}: {studies} studies")
    for (null_model, what), outcomes in rejected.items():
        print(f"{null_model:<8}{what:<20}{np.mean(outcomes):7.1%} of {len(outcomes):,}", flush=True)


def main() -> None:
    with scratch_study(__doc__) as (data, _):
        simulated = data / "simulated"
        timed_command("load", "load", data / "corpus", simulated / "article_years.csv", simulated / "h_index.csv")
        timed_command("recluster", "recluster")
        django.setup()
        report(STUDIES, gain=0)
        for gain in GAINS:
            report(STUDIES // 10, gain)


if __name__ == "__main__":
    main()
