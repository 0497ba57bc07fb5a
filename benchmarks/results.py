"""Time the Results page, each time right after a decision, and the article and author tables."""

from benchmarks.harness import Timings, Visitor, load_corpus, scratch_study, time_after_decisions, timed_command

ROUNDS = 10
PAGES = {
    "results": "/results/?outcome=industry_funding",
    "results, a subgroup": "/results/?outcome=industry_funding&only=year&only.year=2014&elsewhere=out",
    "results, the chart": "/results/prevalence.svg",
    "articles behind a cell": "/results/articles/?is.flow.0=analysed&from.industry_tie.1=1",
}


def time_pages(rounds: int = ROUNDS) -> None:
    visitor, timings = Visitor(), Timings()
    from curation.queries.clusters import live_clusters

    with timings.of("results, first visit of the process"):
        visitor.get(PAGES["results"])
    time_after_decisions(visitor, timings, PAGES, live_clusters().order_by("-uses")[:rounds])
    timings.report()


def main() -> None:
    with scratch_study(__doc__) as (data, folder):
        load_corpus(data)
        timed_command("load years", "load", data / "simulated/article_years.csv")
        for table in ("article_table", "author_table"):
            for extension in ("csv", "xlsx"):
                timed_command(f"export {table}.{extension}", "export", table, "--out", folder / f"{table}.{extension}")
        time_pages()


if __name__ == "__main__":
    main()
