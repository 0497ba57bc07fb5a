"""Quality of suggestions on articles left out of training, and their speed: python -m benchmarks.suggestions DATA"""

import sys
import time
from collections.abc import Callable, Mapping

from benchmarks.harness import scratch_study, timed_command, timed_process
from linking.text.author_names import fold
from linking.text.relations.coded import UNNAMED, Coded
from linking.text.relations.suggester import Suggester, shipped
from linking.text.relations.training import train
from scripts.train_suggester import part_of, read_corpus, read_names

Relations = set[tuple[int | None, str, str]]
# By the number of an article's coded author relations.
SUBSETS: dict[str, Callable[[int], bool]] = {
    "all articles": lambda count: True,
    "at most five author relations": lambda count: count <= 5,
    "one to five author relations": lambda count: 1 <= count <= 5,
}


def figures(pairs: list[tuple[set, set]]) -> str:
    hits = sum(len(truth & found) for truth, found in pairs)
    true, given = (sum(len(pair[side]) for pair in pairs) for side in (0, 1))
    return f"P {hits / given:.3f}  R {hits / true:.3f}  F1 {2 * hits / (true + given):.3f}  n {true:>6,}"


def report_quality(model: Suggester, articles: Mapping[str, Coded]) -> None:
    authors, studies = [], []
    for article in articles.values():
        suggested = model.suggest(article.statement, article.authors)
        truth: Relations = {(who, how, fold(name)) for who, how, name in article.relations}
        found: Relations = {(each.author, each.relationship, fold(each.organisation or UNNAMED)) for each in suggested}
        authors.append(({r for r in truth if r[0] is not None}, {r for r in found if r[0] is not None}))
        studies.append(({r for r in truth if r[0] is None}, {r for r in found if r[0] is None}))
    for label, wanted in SUBSETS.items():
        chosen = [(truth, found) for truth, found in authors if wanted(len(truth))]
        print(f"{label:<31} {len(chosen):>5,}  {figures(chosen)}")
        print(f"{'  type ignored':<38} {figures([({r[::2] for r in t}, {r[::2] for r in f}) for t, f in chosen])}")
    print(f"{'the study itself':<38} {figures(studies)}", flush=True)


def report_speed(corpus: Mapping[str, Coded]) -> None:
    model, start = shipped(), time.process_time()
    for article in corpus.values():
        model.suggest(article.statement, article.authors)
    print(f"{len(corpus) / (time.process_time() - start):.0f} statements a second of CPU time")
    longest = max(corpus.values(), key=lambda article: len(article.statement))
    most_authors = max(corpus.values(), key=lambda article: len(article.authors)).authors
    for times in (1, 2, 4, 8):
        statement, start = " ".join([longest.statement] * times), time.process_time()
        model.suggest(statement, most_authors)
        print(f"{len(statement):>9,} characters, {len(most_authors):,} authors: {time.process_time() - start:.2f} s")


def main() -> None:
    with scratch_study(__doc__) as (data, folder):
        corpus = read_corpus(data)
        report_speed(corpus)
        first_use = "from linking.text.relations.suggester import shipped; shipped().suggest('None.', [])"
        timed_process("import, load and first suggestion", [sys.executable, "-c", first_use])
        files = (data / "corpus" / name for name in ("articles.csv", "authors.csv"))
        timed_command(
            f"suggest_relations, {len(corpus):,} statements", "suggest_relations", *files, "--out", folder / "o.csv"
        )
        model = train([article for key, article in corpus.items() if part_of(key) != "test"], read_names(data))
        test = {key: article for key, article in corpus.items() if part_of(key) == "test"}
        report_quality(Suggester.from_bytes(model.to_bytes()), test)


if __name__ == "__main__":
    main()
