"""The demo's own question, and its simulated coders' answers. The link with industry ties is invented, too."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from curation.demo import cast
from curation.demo.files import CODERS, SEED, YEARS
from curation.demo.statements import INVENTED, invent_people
from curation.models.questions import DECLARED, DECLARED_NONE, HELD_ELSEWHERE, NO, NOT_STATED, YES

QUESTION = [
    ("question", "about", "form", "label", "definition", "choice", "choice_label"),
    ("favourable", "article", "choice", "Conclusion favourable", "It favours the product that it studies.", YES, "Yes"),
    ("favourable", "", "", "", "", NO, "No"),
    ("favourable", "", "", "", "", "mixed", "Mixed"),
]
REASONS = ["wrong_type", "wrong_type", "out_of_scope", "duplicate"]
POINTER = "The authors' disclosure forms are available with the online article."
# Statements that declare nothing either way, with their coders' status. Those without one are left to be found.
SILENT = [(POINTER, HELD_ELSEWHERE)] * 4 + [(POINTER, "")] * 3 + [("We thank the patients.", NOT_STATED)] * 3

Row = dict[str, str]


def read_codings(codings_file: Path) -> dict[str, dict[str, list[Row]]]:
    """Each coder's relations, by article."""
    codings: dict[str, dict[str, list[Row]]] = defaultdict(dict)
    with codings_file.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            codings[row["article_id"]].setdefault(row["coder"], []).extend([row] * bool(row["relationship"]))
    return codings


def invent_conclusions(codings_file: Path) -> dict[str, str]:
    random, companies, conclusions = Random(SEED + 2), {each.type for each in cast.COMPANIES}, {}
    for article, by_coder in read_codings(codings_file).items():
        tied = any(row["author_id"] and row["organisation_type"] in companies for row in by_coder[CODERS[0]])
        [conclusions[article]] = random.choices([YES, NO, "mixed"], [7, 2, 1] if tied else [4, 5, 1])
    return conclusions


def _answers(codings_file: Path, conclusions: dict[str, str]) -> Iterator[Sequence[str]]:
    random = Random(SEED + 3)
    yield "article_id", "coder", "interests_status", "funding_status", "exclude", "favourable"
    for article, by_coder in read_codings(codings_file).items():
        exclude = random.choice(REASONS) if random.random() < 0.06 else NO
        for coder, rows in by_coder.items():
            interests = DECLARED if any(row["author_id"] for row in rows) else DECLARED_NONE
            funding = DECLARED if any(not row["author_id"] for row in rows) else NOT_STATED
            conclusion = "mixed" if random.random() < 0.025 else conclusions[article]
            yield article, coder, interests, funding, exclude, conclusion if exclude == NO else ""


def write_demo_answers(folder: Path, codings_file: Path, conclusions: dict[str, str]) -> list[Path]:
    random, people = Random(SEED + 4), invent_people(Random(SEED))
    answers = list(_answers(codings_file, conclusions))
    articles: list[Sequence[object]] = [("article_id", "statement", "year", "journal", "author_id", "author_name")]
    codings: list[Sequence[object]] = [("article_id", "coder", "relationship", "organisation")]
    for number, (statement, status) in enumerate(SILENT, len(conclusions) + 1):
        article, conclusion = f"DEMO-{number:03}", random.choice([YES, NO])
        about = (article, f"{statement} {INVENTED}", random.choice(YEARS), random.choice(cast.JOURNALS))
        articles += [(*about, each.identifier, f"{each.surname}, {each.initial}.") for each in random.sample(people, 3)]
        codings += [(article, coder, "", "") for coder in CODERS]
        answers += [(article, coder, status, NOT_STATED, NO, conclusion) for coder in CODERS]
    tables: dict[str, Sequence[Sequence[object]]] = {"questions.csv": QUESTION, "answers.csv": answers}
    tables |= {"silent_articles.csv": articles, "silent_codings.csv": codings}
    for name, table in tables.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table)
    return [folder / name for name in tables]
