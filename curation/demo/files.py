"""Two simulated coders read each invented statement, and slip as real ones do."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from curation.demo import cast
from curation.demo.statements import Person, Tie, compose, invent_people

ARTICLES = 160
SEED = 7
YEARS = range(2016, 2024)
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
    """Write the articles, authors, codings and h-indices in their import layouts. They are the same every time."""
    random = Random(SEED)
    people = invent_people(random)
    articles: list[Sequence[object]] = [("article_id", "statement", "year", "journal")]
    authors: list[Sequence[object]] = [("article_id", "author_id", "author_name")]
    codings: list[Sequence[object]] = [
        ("article_id", "coder", "author_id", "relationship", "organisation", "organisation_type")
    ]
    company_ties = Counter[str]()
    for number in range(1, ARTICLES + 1):
        article, byline = f"DEMO-{number:03}", random.sample(people, random.randint(2, 6))
        statement, ties = compose(random, byline)
        articles.append((article, statement, random.randint(YEARS[0], YEARS[-1]), random.choice(cast.JOURNALS)))
        authors += [(article, person.identifier, f"{person.surname}, {person.initial}.") for person in byline]
        company_ties.update(tie.author_id for tie in ties if tie.organisation in cast.COMPANIES)
        for coder in CODERS:
            rows = list(simulate_coding(random, ties)) or [("", "", "", "")]
            codings += [(article, coder, *row) for row in rows]
    folder.mkdir(parents=True, exist_ok=True)
    tables = {"articles.csv": articles, "authors.csv": authors, "codings.csv": codings}
    tables["h_indices.csv"] = [("author_id", "year", "h_index"), *_h_indices(random, people, company_ties)]
    for name, table in tables.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table)
    return [folder / name for name in tables]


def _h_indices(random: Random, people: list[Person], company_ties: Counter[str]) -> Iterator[tuple[str, int, int]]:
    """Higher for those whom companies engage most, so that there is something to find. A few are missing."""
    for person in people:
        h_index = random.randint(0, 8) + company_ties[person.identifier] ** 2 // 12
        for year in YEARS:
            h_index += random.randint(0, 2)
            if random.random() < 0.96:
                yield person.identifier, year, h_index


def simulate_coding(random: Random, ties: list[Tie]) -> Iterator[tuple[str, str, str, str]]:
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
