"""Time the main job on the corpus: its commands, each queue action with the next item, and the largest pages."""

from benchmarks.harness import Timings, Visitor, load_corpus, scratch_study, timed_command

ROUNDS = 100
QUEUES = ("adjudicate", "dyads", "clusters")


def work_the_queues(visitor: Visitor, timings: Timings, rounds: int = ROUNDS) -> None:
    from curation.models import Article, Claim, Cluster, Study
    from curation.queries.adjudication import compare
    from curation.queries.clusters import surroundings

    def claimed(queue: str) -> str:
        return Claim.objects.filter(user=visitor.user, queue=queue).earliest("id").item

    for url in ("/adjudicate/", "/dyads/?list=automatic", "/clusters/"):
        visitor.get(url)
    for turn in range(rounds):
        # A small study runs out of items.
        if Claim.objects.filter(user=visitor.user, queue__in=QUEUES).values("queue").distinct().count() < len(QUEUES):
            break
        article = Article.objects.get(pk=claimed("adjudicate"))
        comparison = compare(article, Study.get())
        assert comparison
        entries = [line.best.entry(line.author) for line in comparison.conflicts + comparison.agreed]
        with timings.of("Adjudicate and next article"):
            visitor.decide("adjudicate", article_id=article.pk, version=comparison.version, entries=entries)
            visitor.get(f"/adjudicate/?after={article.pk}")

        a, b = claimed("dyads").split("-")
        with timings.of("Answer a dyad and next dyads"):
            visitor.decide("answer", a=a, b=b, answer="same" if turn % 5 else "different")
            visitor.get("/dyads/?list=automatic")

        # The queue's own order, so these are the most used clusters of the study.
        anchor = Cluster.objects.get(pk=claimed("clusters")).anchor_id
        for action in ("eject", "split", "merge", "undo", "accept"):
            cluster = Cluster.objects.get(names=anchor)
            members, nearest = surroundings(cluster, Study.get())
            seen = [member.id for member in members]
            fields = {
                "eject": len(seen) > 1 and {"seen": seen, "name": seen[0]},
                "split": len(seen) > 2 and {"seen": seen, "names": seen[:2]},
                "merge": nearest and {"seen": seen, "versions": [nearest[0].cluster.version]},
                "undo": nearest and {"seen": seen},
                "accept": {"seen": seen},
            }[action]
            if isinstance(fields, dict):
                with timings.of(f"{action.capitalize()} and next cluster screen"):
                    visitor.decide(action, **fields)
                    visitor.get("/clusters/" if action == "accept" else f"/clusters/?name={anchor}")


def work_the_doubts(visitor: Visitor, timings: Timings, rounds: int = ROUNDS) -> None:
    from curation.models import Claim, Cluster, Doubt

    claims = Claim.objects.filter(user=visitor.user)
    visitor.get("/doubts/")
    for turn in range(rounds):
        if not (claim := claims.filter(queue="doubts").first()):
            break
        a, b = map(int, claim.item.split("-"))
        doubt = Doubt.objects.filter(name=a, other_name=b)[0]
        action, other = "doubted-merge" if doubt.other else "doubted-member", doubt.other or doubt.cluster
        pair = {"a": doubt.cluster.anchor_id if doubt.other else doubt.name_id, "b": other.anchor_id}
        with timings.of("Answer a doubt and next doubt"):
            visitor.decide(action, **pair, answer="same" if turn % 3 else "different")
            visitor.get("/doubts/")
    visitor.get("/types/")
    for _ in range(rounds // 5):
        shown = Cluster.objects.filter(id__among=[int(claim.item) for claim in claims.filter(queue="types")])
        if not (answers := [{"version": each.version, "was": each.type, "code": each.type} for each in shown]):
            break
        with timings.of("Confirm a page of types and next page"):
            visitor.decide("types", answers=answers)
            visitor.get("/types/")


def open_pages(visitor: Visitor, timings: Timings) -> None:
    from django.db.models import Count

    from curation.models import Article, Cluster

    crowded = Article.objects.annotate(count=Count("authors")).latest("count")
    busiest = Article.objects.annotate(count=Count("codings__relations")).latest("count")
    largest, most_used = (Cluster.objects.filter(live=True).latest(field) for field in ("size", "uses"))
    pages = {
        f"Adjudicate, {crowded.count:,} authors": f"/adjudicate/?article={crowded.pk}",
        f"Adjudicate, {busiest.count:,} relations": f"/adjudicate/?article={busiest.pk}",
        f"Article, {crowded.count:,} authors": crowded.get_absolute_url(),
        f"Cluster screen, {largest.size:,} names": f"/clusters/?name={largest.anchor_id}",
        f"Organisation, {most_used.uses:,} uses": most_used.get_absolute_url(),
        "Sentences of its main name": f"/names/{most_used.anchor_id}/sentences/",
        "Home": "/",
        "Organisations": "/organisations/",
        "Search for a cluster to merge": "/clusters/picker/?q=univ",
        "Search names and statements": "/search/?q=advisory+board",
        "History": "/history/",
    }
    for label, url in list(pages.items()) * 10:
        with timings.of(label):
            visitor.get(url)


def main() -> None:
    with scratch_study(__doc__) as (data, folder):
        load_corpus(data)
        for what in ("clusters", "codings", "relations"):
            timed_command(f"export {what}", "export", what, "--out", folder / f"{what}.csv")
        visitor, timings = Visitor(), Timings()
        work_the_queues(visitor, timings)
        open_pages(visitor, timings)
        timed_command("retrain", "retrain")
        timed_command("recluster again", "recluster")
        timings.report()


if __name__ == "__main__":
    main()
