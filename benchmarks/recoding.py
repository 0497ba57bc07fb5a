"""Time the searches for articles to recode, sending the whole corpus back, and recoding one article after another."""

import re
from json import loads
from uuid import uuid4

from benchmarks.harness import Timings, Visitor, load_corpus, scratch_study

RECODINGS = 100


def measure() -> None:
    visitor, timings = Visitor(), Timings()
    client = visitor.client
    client.post("/codebook/new/article-question/", {"label": "Outcome", "form": "choice", "new_choices": "Good\nBad"})
    for query in ("", "before=1000", "answer=outcome:", "answer=past:yes", "elsewhere=on") * 5:
        with timings.of(f"articles ?{query}"):
            visitor.get(f"/articles/?{query}")
    form = {"listed": "1-1000000", "reason": "A new question"}
    with timings.of("send all for recoding"):
        client.post("/articles/send/", form | {"key": uuid4().hex, "to": "recode"})
    for _ in range(RECODINGS):
        with timings.of("open the next recoding"):
            page = client.get("/code/", headers={"X-Main-Only": "1", "Accept-Encoding": ""}).text
        data = loads(re.findall(r'id="desk-data"[^>]*>(.*?)</script>', page)[0])
        fields = {"article_id": data["article"], "supersedes": data["supersedes"], "entries": data["earlier"]}
        with timings.of("submit it"):
            visitor.decide("code/submit", **fields, answers={"outcome": "good"})
    for _ in range(5):
        with timings.of("home"):
            visitor.get("/")
        with timings.of("adjudicate"):
            visitor.get("/adjudicate/")
    with timings.of("send all for adjudication"):
        client.post("/articles/send/", form | {"key": uuid4().hex, "to": "adjudicate"})
    with timings.of("undo that"):
        visitor.decide("undo")
    timings.report()


def main() -> None:
    with scratch_study(__doc__) as (data, _):
        load_corpus(data)
        measure()


if __name__ == "__main__":
    main()
