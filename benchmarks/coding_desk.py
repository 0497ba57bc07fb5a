"""Time submitting a coding and getting the next article, on the corpus. Every timed coding closes its article."""

import csv
from collections import defaultdict
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.harness import Timings, Visitor, scratch_study, timed_command

ROUNDS = 200
Rows = dict[str, list[dict[str, str]]]


def load_all_but_some_second_codings(data: Path, folder: Path) -> Rows:
    with (data / "simulated/second_coder.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    kept_back: Rows = defaultdict(list)
    drawn = set(Random(0).sample(sorted({row["article_id"] for row in rows}), 2 * ROUNDS))
    with (folder / "second.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        for row in rows:
            (kept_back[row["article_id"]].append if row["article_id"] in drawn else writer.writerow)(row)
    timed_command("load", "load", data / "corpus", folder / "second.csv", "--require", 2)
    timed_command("recluster", "recluster")
    return kept_back


def submission(kept_back: Rows) -> dict[str, Any]:
    """The second coder's relations for the article in hand."""
    from curation.models import Code
    from curation.queries.assignment import in_hand

    article = in_hand().get().article
    authors, codes = dict(article.authors.values_list("identifier", "id")), dict(Code.objects.values_list("key", "id"))
    entries = [
        {
            "author": authors.get(row["author_id"]),
            "relationship": codes[row["relationship"]],
            "organisation": row["organisation"],
            "organisation_type": codes.get(row["organisation_type"]),
        }
        for row in kept_back[article.identifier]
        if row["relationship"]
    ]
    answers = {"interests_status": "declared", "funding_status": "declared", "exclude": "no"}
    return {"article_id": article.pk, "supersedes": None, "entries": entries, "answers": answers, "seconds": 60}


def code_articles(visitor: Visitor, timings: Timings, kept_back: Rows, label: str) -> None:
    visitor.get("/code/")
    for _ in range(ROUNDS):
        with timings.of(f"Read ahead meanwhile, {label}"):
            visitor.client.get("/code/ahead/")
        fields = submission(kept_back)
        with timings.of(f"Submit and next, {label}"):
            with timings.of(f"  submit, {label}"):
                visitor.decide("code/submit", **fields)
            with timings.of(f"  next, {label}"):
                visitor.get("/code/", main_only=True)


def open_largest(visitor: Visitor, timings: Timings) -> None:
    from django.db.models import Count

    from curation.models import Article

    crowded = Article.objects.annotate(count=Count("authors")).latest("count")
    pages = {
        f"Code screen, {crowded.count:,} authors": f"/code/?article={crowded.pk}",
        "Complete a name": "/code/names/?q=nov",
        "Your codings": "/code/mine/",
        "Batches": "/batches/",
    }
    for label, url in list(pages.items()) * 10:
        with timings.of(label):
            visitor.get(url)


def main() -> None:
    with scratch_study(__doc__) as (data, folder):
        kept_back = load_all_but_some_second_codings(data, folder)
        visitor, timings = Visitor(), Timings()
        from curation.actions.batches import Rules, create_batch
        from curation.models import Article, Batch, Role, User

        code_articles(visitor, timings, kept_back, "unassisted")
        rules = Rules("Assisted", suggestions=Batch.Suggestions.BOTH)
        create_batch(User.objects.get(role=Role.ADMIN), rules, list(Article.objects.values_list("id", flat=True)))
        code_articles(visitor, timings, kept_back, "with suggestions")
        open_largest(visitor, timings)
        timings.report()


if __name__ == "__main__":
    main()
