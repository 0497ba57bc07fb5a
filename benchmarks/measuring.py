"""Time the gold workbench, the metrics page and the threshold sweep on the corpus with its gold."""

import random
import time
from urllib.parse import urlencode

from benchmarks.harness import Timings, Visitor, load_corpus, scratch_study, timed_command
from linking.names.grouping import DEFAULT_THRESHOLDS

SEARCHES = 200


def time_pages() -> None:
    visitor, timings = Visitor(), Timings()
    from curation.actions.measure import measure
    from curation.jobs import run_now
    from curation.models import Study
    from curation.queries.gold import Standard

    run, standard = Study.get().grouping_id, Standard()
    start, cpu = time.perf_counter(), time.process_time()
    job = run_now("measure", measure, None, {"run": run})
    print(
        f"threshold sweep: {time.perf_counter() - start:.1f} s, {time.process_time() - cpu:.1f} s of CPU. {job.outcome}"
    )

    choose = random.Random(1).choice
    texts, largest = list(standard.names.texts.values()), max(standard.clusters, key=lambda c: len(c.gold.members))
    for _ in range(SEARCHES):
        text, cluster = choose(texts), choose(standard.clusters).state.id
        query = choose([text, choose(text.split()), text[: choose(range(1, 6))]])
        with timings.of("workbench search"):
            visitor.get(f"/gold/{cluster}/search/?{urlencode({'q': query})}")
    looser = {f"least_{key}": 0.4 for key in DEFAULT_THRESHOLDS}
    pages = {
        "workbench, largest cluster": f"/gold/{largest.state.id}/",
        "gold list": "/gold/",
        "metrics": "/metrics/",
        "gold beside predicted": f"/metrics/gold/{largest.state.id}/",
        "trend chart": "/metrics/trend.svg",
        "thresholds": "/thresholds/",
        "threshold chart": "/thresholds/errors.svg",
        "threshold preview": f"/thresholds/?linkage=average&{urlencode(looser)}",
    }
    for label, url in pages.items():
        for _ in range(5):
            with timings.of(label):
                visitor.get(url)
    timings.report()


if __name__ == "__main__":
    with scratch_study(__doc__) as (data, _):
        load_corpus(data)
        timed_command("load gold", "load", data / "names/disclosure_gold.csv")
        time_pages()
