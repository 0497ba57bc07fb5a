"""Time a list of 50,000 terms from loading to the report. Real abstracts are paired at random with the corpus."""

import csv
import gzip
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.harness import Timings, Visitor, load_corpus, scratch_study, timed_command

TERMS, MAKERS = 50_000, 300


def _lines(path: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        yield from map(json.loads, file)


def _rows(path: Path) -> list[dict[str, str]]:
    csv.field_size_limit(10**7)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _write(path: Path, header: str, rows: Iterable[Sequence[str]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(chain([header.split()], rows))
    return path


def write_files(data: Path, folder: Path) -> tuple[Path, Path]:
    """MeSH's chemicals and organisms, filled up with made-up codes. Each chemical gets a maker at random."""
    random = Random(1)
    abstracts = chain(
        *(_lines(data / f"focus/{name}.jsonl.gz") for name in ("drugs_cdr", "drugs_mesh", "pathogens_mesh"))
    )
    paired = zip(_rows(data / "corpus/articles.csv"), abstracts, strict=False)
    texts = [(article["article_id"], each["title"], each["abstract"]) for article, each in paired]
    used = Counter(row["organisation"] for row in _rows(data / "corpus/codings.csv"))
    companies = {row["name"] for row in _rows(data / "names/disclosure_gold.csv") if row["type"] == "corporation"}
    makers = [name + random.choice(["", " Holdings", ", Ltd."]) for name, _ in used.most_common() if name in companies]
    terms = {}
    for each in _lines(data / "kb/mesh_entities.jsonl.gz"):
        if kind := next((kind for tree in each["trees"] if (kind := {"D": "drug", "B": "pathogen"}.get(tree[0]))), ""):
            maker = random.choices(makers[:MAKERS], [1 / rank for rank in range(1, len(makers[:MAKERS]) + 1)])[0]
            terms[each["id"]] = [each["name"], *each["names"]], kind, maker * (kind == "drug")
    terms |= {f"X{number}": ([f"XZ-{number}"], "drug", "") for number in range(TERMS - len(terms))}
    rows = ((id, name, kind, maker) for id, (names, kind, maker) in terms.items() for name in names)
    return (
        _write(folder / "abstracts.csv", "article_id title abstract", texts),
        _write(folder / "terms.csv", "id name kind maker", rows),
    )


def time_pages() -> None:
    visitor, timings = Visitor(), Timings()
    from curation.actions.terms import save_term
    from curation.jobs.follow_focus import read_now
    from curation.models import Article, Role, User
    from curation.queries.focus import focus_of, in_queue_order
    from curation.queries.terms import Wording

    for article in Article.objects.filter(id__among=list(in_queue_order())[:100]):
        [shown] = focus_of([article])
        answers = [{"term": term.pk, "focus": judged.focus} for term, judged in shown.terms]
        with timings.of("confirm an article"):
            visitor.decide("focus", article_id=article.pk, version=shown.version, answers=answers)
    pages = ["/", "/focus/", "/terms/", "/terms/?q=statin", "/terms/makers/", "/product-ties/", "/export/"]
    for url in [*pages, article.get_absolute_url(), shown.terms[0][0].get_absolute_url()] * 7:
        with timings.of(url):
            visitor.get(url)
    curator = User.objects.filter(role=Role.ADMIN)[0]
    with timings.of("add a term, and read what it affects"):
        save_term(curator, Wording("added", ["myocardial infarction"], "", []))
        read_now()
    timings.report()


def main() -> None:
    with scratch_study(__doc__) as (data, folder):
        load_corpus(data)
        abstracts, terms = write_files(data, folder)
        timed_command("load abstracts", "load", abstracts)
        timed_command("load 50,000 terms, and read the abstracts", "load", terms)
        timed_command("load the same terms again", "load", terms)
        time_pages()
        timed_command("retrain, and read the abstracts again", "retrain")
        for what in ("terms", "focus", "product_ties"):
            timed_command(f"export {what}", "export", what, "--out", folder / "out.csv")


if __name__ == "__main__":
    main()
