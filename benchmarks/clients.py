"""What each client of `many_clients` does, and the check of what it was told had been saved."""

import csv
import json
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.db.models import Count

from benchmarks.served import Browser, Failed
from curation.models import Article, Author, Code, Coding, Decision
from linking.names.normalise import tidy

CODINGS = ("corpus/codings.csv", "simulated/second_coder.csv")


class Coders:
    """An article's first coder enters its real coding, and the second the simulated one, which closes it."""

    page, action = "/code/", "code/submit"

    def __init__(self, data: Path, prefix: str) -> None:
        articles = Article.objects.filter(identifier__startswith=prefix)
        ids = {identifier.removeprefix(prefix): pk for identifier, pk in articles.values_list("identifier", "id")}
        lines = Author.objects.filter(article__in=articles).values_list("article_id", "identifier", "id")
        authors, codes = {line[:2]: line[2] for line in lines}, dict(Code.objects.values_list("key", "id"))
        self.entries: dict[tuple[int, int], list[tuple[Any, ...]]] = defaultdict(list)
        for turn, name in enumerate(CODINGS):
            with (data / name).open(encoding="utf-8", newline="") as file:
                for row in filter(lambda row: row["relationship"], csv.DictReader(file)):
                    article = ids[row["article_id"]]
                    tie = authors.get((article, row["author_id"])), codes[row["relationship"]], row["organisation"]
                    self.entries[article, turn].append((*tie, codes.get(row["organisation_type"])))
        self.turns: Counter[int] = Counter()
        self.confirmed: dict[str, tuple[int, int]] = {}

    def read(self, browser: Browser, page: str) -> dict[str, Any]:
        """What the screen and its person do before the save. Returns the save."""
        if not (found := re.search(r'id="desk-data"[^>]*>\{"article": (\d+)', page)):
            raise Failed("No article is left to code.")
        article = int(found[1])
        turn, self.turns[article] = self.turns[article] % 2, self.turns[article] + 1
        browser.get("/code/ahead/")
        names = ("author", "relationship", "organisation", "organisation_type")
        entries = [dict(zip(names, entry, strict=True)) for entry in self.entries[article, turn]]
        answers = {"interests_status": "declared", "funding_status": "declared", "exclude": "no"}
        fields = {"article_id": article, "supersedes": None, "entries": entries, "answers": answers, "seconds": 60}
        return {"key": uuid4().hex, "fields": fields}

    def confirm(self, save: dict[str, Any]) -> None:
        fields = save["fields"]
        ties = {json.dumps(entry | {"organisation": tidy(entry["organisation"])}) for entry in fields["entries"]}
        self.confirmed[save["key"]] = fields["article_id"], len(ties)

    def faults(self) -> list[str]:
        made = Coding.objects.exclude(key="").values_list("key", "article_id", "id").annotate(Count("relations"))
        stored = Counter((key, (article, relations)) for key, article, _, relations in made)
        faults = [
            f"Coding {each[0]} is stored whole {stored[each]} times."
            for each in self.confirmed.items()
            if stored[each] != 1
        ]
        codings = Counter(article for _, (article, _) in stored.elements())
        settled = Article.objects.exclude(status=Article.Status.OPEN).filter(settlement__isnull=False)
        closed = set(settled.values_list("id", flat=True))
        return faults + [
            f"Article {article} has {count} codings, and is {'closed' if article in closed else 'open'}."
            for article, count in codings.items()
            if count != 1 + (article in closed)
        ]


class Reviewers:
    """Each accepts the cluster that the queue hands them."""

    page, action = "/clusters/", "accept"

    def __init__(self) -> None:
        self.confirmed: list[str] = []

    def read(self, browser: Browser, page: str) -> dict[str, Any]:
        members = page.partition('id="members"')[2].partition('id="nearest"')[0]
        if not (seen := re.findall(r'data-item="(\d+)"', members)):
            raise Failed("No cluster is left to review.")
        return {"key": uuid4().hex, "fields": {"seen": list(map(int, seen))}}

    def confirm(self, save: dict[str, Any]) -> None:
        self.confirmed.append(save["key"])

    def faults(self) -> list[str]:
        stored = Counter(key.partition(":")[2] for key in Decision.objects.values_list("key", flat=True))
        return [f"Decision {key} is stored {stored[key]} times." for key in self.confirmed if stored[key] != 1]
