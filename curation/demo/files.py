"""Two simulated coders read each invented statement, and slip as real ones do."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from curation.demo import cast
from curation.demo.statements import Tie, compose, invent_people

ARTICLES = 160
SEED = 7
CODERS = ("first_coder", "second_coder")
CONFUSED_RELATIONSHIPS = {
    "Board member": "Consultant",
    "Consultant": "Personal fees",
    "Fellowship": "Award",
    "Funded the study": "Supported the study",
    "Honorarium": "Personal fees",
    "Received research grant funds indirectly": "Received research grant directly",
    "Speakers' bureau": "Honorarium",
}


def write_demo_files(folder: Path) -> list[Path]:
    """Write the articles, authors and codings in their import layouts. They are the same every time."""
    random = Random(SEED)
    people = invent_people(random)
    articles: list[Sequence[object]] = [("article_id", "statement", "year", "journal")]
    authors: list[Sequence[object]] = [("article_id", "author_id", "author_name")]
    codings: list[Sequence[object]] = [
        ("article_id", "coder", "author_id", "relationship", "organisation", "organisation_type")
    ]
    for number in range(1, ARTICLES + 1):
        article, byline = f"DEMO-{number:03}", random.sample(people, random.randint(2, 6))
        statement, ties = compose(random, byline)
        articles.append((article, statement, random.randint(2016, 2023), random.choice(cast.JOURNALS)))
        authors += [(article, person.identifier, f"{person.surname}, {person.initial}.") for person in byline]
        for coder in CODERS:
            rows = list(_code(random, ties)) or [("", "", "", "")]
            codings += [(article, coder, *row) for row in rows]
    folder.mkdir(parents=True, exist_ok=True)
    tables = {"articles.csv": articles, "authors.csv": authors, "codings.csv": codings}
    for name, table in tables.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table)
    return [folder / name for name in tables]


def _code(random: Random, ties: list[Tie]) -> Iterator[tuple[str, str, str, str]]:
    # A coder spells an organisation one way throughout an article.
    spellings = {tie.name: _spell(random, tie) for tie in ties}
    for tie in ties:
        relationship, name, kind = tie.relationship, spellings[tie.name], tie.organisation.type
        slip = random.random()
        if slip < 0.012:
            continue
        if slip < 0.03:
            relationship = CONFUSED_RELATIONSHIPS.get(relationship, relationship)
        elif slip < 0.04:
            kind = cast.MISTAKEN_TYPES[kind]
        elif slip < 0.05 and tie.organisation in cast.COMPANIES:
            name = random.choice(cast.COMPANIES).names[0]
        yield tie.author_id, relationship, name, kind


def _spell(random: Random, tie: Tie) -> str:
    habit = random.random()
    if habit < 0.14:
        return random.choice(tie.organisation.names)
    if habit < 0.17 and len(tie.name) > 7 and len(tie.organisation.names) > 1:
        at = random.randrange(2, len(tie.name) - 2)
        start, first, second, end = tie.name[:at], tie.name[at], tie.name[at + 1], tie.name[at + 2 :]
        return start + random.choice([second, second + first, first + first + second]) + end
    if habit > 0.8 and (misreadings := cast.MISREADINGS.get(tie.organisation.names[0])):
        return random.choice(misreadings)
    return tie.name
