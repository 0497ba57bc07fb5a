"""Uncoded articles for the demo's visitor: a batch with suggestions, and a practice batch."""

import csv
from io import StringIO
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from django.core.management import call_command

from curation.actions.batches import Rules, create_batch
from curation.actions.entries import Entry
from curation.actions.store_coding import store_coding, write_coding
from curation.actions.writing import study_transaction
from curation.demo import cast
from curation.demo.account import demo_visitor
from curation.demo.files import CODERS, SEED, simulate_coding
from curation.demo.statements import Tie, compose, invent_people
from curation.models import Article, Author, Batch, Code, User

PRACTICE, TO_CODE = 2, 20


def add_coding_batches() -> None:
    """A simulated coder has been through half of the batch, so the visitor's codings close those articles."""
    people, random = invent_people(Random(SEED)), Random(SEED + 1)
    rows: list[tuple[object, ...]] = [("article_id", "statement", "year", "journal", "author_id", "author_name")]
    declared: dict[str, list[Tie]] = {}
    for identifier in [f"PRACTICE-{n + 1}" for n in range(PRACTICE)] + [f"NEW-{n + 1:02}" for n in range(TO_CODE)]:
        byline = random.sample(people, random.randint(2, 6))
        # The first few all declare something, so that a visitor meets suggestions at once.
        drawn = (compose(random, byline) for _ in count())
        statement, declared[identifier] = next(each for each in drawn if each[1] or len(declared) > PRACTICE + 1)
        article = (identifier, statement, random.randint(2016, 2023), random.choice(cast.JOURNALS))
        rows += [(*article, person.identifier, f"{person.surname}, {person.initial}.") for person in byline]
    with TemporaryDirectory() as folder:
        with (path := Path(folder) / "uncoded.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        call_command("load", str(path), stdout=StringIO())

    ids = list(Article.objects.filter(identifier__in=declared).order_by("id").values_list("id", flat=True))
    create_batch(demo_visitor(), Rules("Practice"), ids[:PRACTICE], practice=True)
    create_batch(demo_visitor(), Rules("New articles", suggestions=Batch.Suggestions.BOTH), ids[PRACTICE:])
    colleague, codes = User.objects.get(username=CODERS[0]), dict(Code.objects.values_list("key", "id"))
    with study_transaction() as study:
        for each in Article.at_desk.filter(id__among=ids[: PRACTICE + TO_CODE // 2]):
            ties = declared[each.identifier]
            exact = [(tie.author_id, tie.relationship, tie.name, "") for tie in ties]
            authors = dict(Author.at_desk.filter(article=each).values_list("identifier", "id"))
            coded = exact if each.desk_only else simulate_coding(random, ties)
            entries = [Entry(authors.get(who), codes[how], name, codes.get(kind)) for who, how, name, kind in coded]
            if each.desk_only:
                write_coding(study, each, colleague, entries, is_consensus=True, blind=False)
            else:
                store_coding(study, each, colleague, entries)
