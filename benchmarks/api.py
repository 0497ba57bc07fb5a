"""Time the API's lists, a decision, and reconciliation of known and misspelt names."""

import json
import random
import sys
from typing import Any
from uuid import uuid4

import django
from django.test import Client

from benchmarks.harness import Timings, load_corpus, scratch_study

ROUNDS = 5
LISTS = (
    "articles",
    "codings",
    "clusters",
    "names",
    "decisions",
    "queues/adjudicate",
    "queues/dyads",
    "queues/clusters",
    "queues/doubts",
    "queues/types",
)


def time_api(rounds: int = ROUNDS) -> None:
    django.setup()
    from curation.actions.tokens import account_with_role, make_token
    from curation.models import Role, Token
    from curation.queries.visible import visible_names

    user, timings = account_with_role("benchmark", Role.ADMIN)[0], Timings()
    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {make_token(user, '', Role.ADMIN)}"})
    service = f"/reconcile/{make_token(user, '', Role.CODER, Token.Scope.RECONCILE)}/"

    def call(label: str, url: str, body: Any = None, **query: Any) -> Any:
        with timings.of(label):
            answer = client.post(url, body, "application/json") if body else client.get(url, query)
        if answer.status_code != 200:
            sys.exit(f"{url} answered {answer.status_code}: {answer.text}")
        return answer.json()

    call("first request", "/api/queues/")
    for _ in range(rounds):
        for each in LISTS:
            for size in (100, 1000):
                call(f"{each}, {size} rows", f"/api/{each}/", page_size=size)
        call("articles, searched", "/api/articles/", q="speaker honoraria")
        call(
            "codings, last page", "/api/codings/", page=call("one coding", "/api/codings/", page_size=1)["count"] // 100
        )
        [cluster] = call("one waiting cluster", "/api/queues/clusters/", page_size=1)["results"]
        call("accept", "/api/decisions/accept/", {"key": uuid4().hex, "seen": [n["id"] for n in cluster["names"]]})
        call("suggest", f"{service}suggest/entity/", prefix="pharma")

    call("reconcile, building the index", service, queries='{"q": {"query": "Acme"}}')
    chance, names = random.Random(1), visible_names().filter(mark="").order_by("text").values_list("text", "cluster")
    sample, first, wrong = chance.sample(list(names), 100 * rounds), 0, 0
    for start in range(0, len(sample), 10):
        batch = sample[start : start + 10]
        known = {row: {"query": text} for row, (text, _) in enumerate(batch)}
        call("reconcile 10 known names", service, queries=json.dumps(known))
        cuts = [(text, chance.randrange(len(text))) for text, _ in batch]
        slips = {row: {"query": text[:cut] + text[cut + 1 :]} for row, (text, cut) in enumerate(cuts)}
        found = call("reconcile 10 misspelt names", service, queries=json.dumps(slips))
        for (_, cluster), each in zip(batch, found.values(), strict=True):
            for best in each["result"][:1]:
                first += best["id"] == str(cluster)
                wrong += best["match"] and best["id"] != str(cluster)
    timings.report()
    print(
        f"\nOf {len(sample)} names with a character dropped, {first} had their cluster first; {wrong} matched another."
    )


def main() -> None:
    with scratch_study(__doc__) as (data, _):
        load_corpus(data)
        time_api()


if __name__ == "__main__":
    main()
