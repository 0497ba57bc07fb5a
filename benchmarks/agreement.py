"""Time the agreement job, its pages and a merge of types on the corpus, and alpha against NLTK's on a part of it."""

import time

from nltk.metrics.agreement import AnnotationTask
from nltk.metrics.distance import masi_distance

from benchmarks.harness import Timings, Visitor, load_corpus, scratch_study

ROUNDS = 20
# NLTK compares every two distinct sets, which is too slow for the whole corpus.
PEER_ARTICLES = 500


def time_the_pages(visitor: Visitor, timings: Timings) -> None:
    from analysis.actions.agreement import measure
    from curation.jobs import Execution
    from curation.models import Code, Job, Study

    with timings.of("Measure agreement (job)"):
        Execution(Job.objects.create(kind="agreement", state=Job.State.RUNNING)).run(measure)
    ids = dict(Code.objects.values_list("key", "id"))
    pages = {
        "Agreement page": "/agreement/",
        "Articles behind a cell": f"/agreement/articles/?table=relationship&a={ids['Consultant']}&b=0",
        "Codebook": "/codebook/",
    }
    for label, url in [*pages.items()] * ROUNDS:
        with timings.of(label):
            visitor.get(url)
    for key, into in (("Honorarium", "Speakers' bureau"), ("hospital", "academic")):
        for change in ("merge", "unmerge"):
            seen = Study.get().codebook_version
            with timings.of(f"{change.capitalize()} {key}"):
                visitor.client.post(
                    f"/codebook/{ids[key]}/change/", {"change": change, "into": ids[into], "seen": seen}
                )
            assert Study.get().codebook_version == seen + 1


def compare_with_nltk() -> None:
    from analysis.queries.blind import double_coded_articles, name_order
    from analysis.stats.comparison import Comparison, Sample

    articles = double_coded_articles(name_order())[-PEER_ARTICLES:]
    start = time.process_time()
    ours = Sample([Comparison(each.id, each.codings, each.same) for each in articles]).figures()["before"]["alpha"]
    print(f"\nEvery overall figure with its interval: {time.process_time() - start:.2f} s, alpha {ours['value']:.6f}")
    data = [
        (coding.coder, f"{each.id} {author}", frozenset(tie[1:3] for tie in coding.ties if tie[0] == author))
        for each in articles
        for author in {tie[0] for coding in each.codings for tie in coding.ties}
        for coding in each.codings
    ]
    start = time.process_time()
    theirs = AnnotationTask(data, lambda a, b: masi_distance(a, b) if a or b else 0).alpha()
    print(f"NLTK, one alpha without an interval:    {time.process_time() - start:.2f} s, alpha {theirs:.6f}")


def print_figures() -> None:
    from analysis.queries.agreement import agreement_summary

    for row in agreement_summary()["figures"]:
        figure = row["undefined"] or f"{row['value']:.3f} ({row['low'] or 0:.3f} to {row['high'] or 0:.3f})"
        print(f"{row['label']:<40} {row['linking']:<7} {figure}, n = {row['n']:,} {row['unit']}")


if __name__ == "__main__":
    with scratch_study(__doc__) as (data, _):
        load_corpus(data)
        visitor, timings = Visitor(), Timings()
        print_figures()
        time_the_pages(visitor, timings)
        timings.report()
        compare_with_nltk()
