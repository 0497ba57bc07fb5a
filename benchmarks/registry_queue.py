"""Time loading ROR into the corpus's study, the recluster that uses it, and the Registry queue."""

from benchmarks.harness import Timings, Visitor, load_corpus, scratch_study, timed_command

SEARCHES = ("nih", "university of", "cancer research uk", "a", "no such body")


def work_the_queue(rounds: int = 10) -> None:
    visitor, timings = Visitor(), Timings()
    from curation.queries.registry import queue

    for _ in range(rounds):
        with timings.of("next five clusters"):
            visitor.get("/registry/", main_only=True)
        for each in queue("waiting")[:5]:
            with timings.of("confirm, or not in the registry"):
                visitor.decide("link", version=each.version, was=each.link_version, registry_id=each.registry_id)
    for query in SEARCHES:
        with timings.of("search"):
            visitor.get(f"/registry/search/?q={query}")
    for address in ("/overview/", "/overview/?roll_up=parents", "/network/?roll_up=parents"):
        with timings.of(address):
            visitor.get(address)
    timings.report()


if __name__ == "__main__":
    with scratch_study(__doc__) as (data, _):
        load_corpus(data)
        timed_command("registry", "registry", data / "registry/ror-data.zip", "--no-recluster")
        timed_command("recluster with the registry", "recluster")
        work_the_queue()
