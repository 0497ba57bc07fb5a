"""Time the loading of group-authored articles, and the investigators queue, also on a list of 1,000 names."""

import gzip
import json
from itertools import groupby, product
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from benchmarks.harness import Timings, Visitor, scratch_study, timed_command

LONG_LIST = 1000


def as_jats(article: dict[str, Any], with_group: bool) -> str:
    """The data holds each article's zones and not its file, so plain markup is put around them."""
    parts = {"body": "", "back": ""}
    for (region, heading), zones in groupby(article["zones"], key=lambda zone: (zone["region"], zone["heading"])):
        texts = [(zone["tag"], escape(zone["text"])) for zone in zones if zone["tag"] != "title"]
        if region == "ref-list":
            parts["back"] += f"<ref-list>{''.join(f'<ref>{text}</ref>' for _, text in texts)}</ref-list>"
        elif region not in ("front", "abstract"):
            row = "<table-wrap><table><tr><td>{}</td></tr></table></table-wrap>"
            blocks = "".join((row if tag == "tr" else "<p>{}</p>").format(text) for tag, text in texts)
            parts["body" if region == "body" else "back"] += f"<sec><title>{escape(heading)}</title>{blocks}</sec>"
    groups = "".join(f"<contrib><collab>{escape(each)}</collab></contrib>" for each in article["groups"])
    return (
        f"<article><front><article-meta><article-id pub-id-type='pmc'>{article['id']}</article-id><title-group>"
        f"<article-title>{escape(article['zones'][0]['text'])}</article-title></title-group>"
        f"<contrib-group>{groups * with_group}</contrib-group></article-meta></front>"
        f"<body>{parts['body']}</body><back>{parts['back']}</back></article>"
    )


def write_files(data: Path, folder: Path, with_group: bool) -> Path:
    folder.mkdir()
    with gzip.open(data / "zones/articles.jsonl.gz", "rt", encoding="utf-8") as file:
        for article in map(json.loads, file):
            (folder / f"{article['id']}.xml").write_text(as_jats(article, with_group), encoding="utf-8")
    return folder


def main() -> None:
    with scratch_study(__doc__) as (data, folder):
        plain, grouped = (write_files(data, folder / name, name == "grouped") for name in ("plain", "grouped"))
        timed_command("create the study", "retrain")
        timed_command(f"load {len(list(plain.iterdir()))} articles with no group author", "load", plain)
        timed_command("load them with their group authors", "load", grouped)
        timed_command("load those again", "load", grouped)
        visitor, timings = Visitor(), Timings()
        from curation.queries.investigators import review_of, sources

        def answer(label: str, article: int, names: list[str] | None = None) -> None:
            review = review_of(sources().get(article_id=article))
            with timings.of(label):
                given = review.names if names is None else names
                visitor.decide("investigators", article_id=article, version=review.version, names=given)
                visitor.get(f"/investigators/?after={article}", main_only=True)

        articles = list(sources().values_list("article_id", flat=True))
        for article in articles:
            answer("accept, and the next article", article)
        syllables = ["al", "ber", "cor", "dan", "el", "fen", "gor", "hal", "is", "jun"]
        invented = [f"{a}{b}a {c}{a}{b}son".title() for a, b, c in product(syllables, repeat=3)][:LONG_LIST]
        for article in articles[:10]:
            answer(f"accept {LONG_LIST:,} names", article, invented)
            answer("correct one of them", article, ["Ada Lind", *invented[1:]])
            with timings.of("open their article's queue page"):
                visitor.get(f"/investigators/?article={article}")
            with timings.of("undo"):
                visitor.decide("undo")
        timings.report()


if __name__ == "__main__":
    main()
