"""A study exported and loaded into an empty one exports the same again."""

import json
import random

import pytest
from django.core.management import CommandError
from django.db import transaction

from curation.actions.adjudicate import adjudicate
from curation.actions.entries import Entry
from curation.actions.undo import undo
from curation.formats.output import FORMATS
from curation.models import Article, Code, Decision
from curation.queries.codings import coded_articles
from tests.curation.loading import ANA, ARTICLES, AUTHORS, BEN, coi, export, load
from tests.curation.study import by, status
from tests.formats.test_output import awkward_text

pytestmark = pytest.mark.django_db

LOADABLE = ("articles", "authors", "codings", "consensus", "gold", "h_indices", "decisions")
CONSENSUS = "article_id,adjudicator,author_id,relationship,organisation\nA1,cy,p2,Equity,Orbis\n"


def settle(user, identifier, *entries, same=()):
    article = Article.objects.get(identifier=identifier)
    [coded] = coded_articles([article.pk], None)
    return adjudicate(by(user), article.pk, coded.version, entries, same)


def build_study(folder, generator, user):
    def text():
        return f"{awkward_text(generator)}x{awkward_text(generator)}"

    def jsonl(rows):
        return "\n".join(map(json.dumps, rows))

    names = [f"{text()} {number}" for number in range(12)]
    articles, authors, codings, h_indices = [], [], [], []
    for number in range(16):
        article, author = f"{generator.choice(['00', '=', '-', 'NA'])}{number}", generator.choice(["007", "NA", "@a"])
        articles.append({"article_id": article, "statement": text() + text(), "=extra": text(), "year": "2014"})
        authors.append({"article_id": article, "author_id": author, "author_name": text(), "position": 1, "x": text()})
        h_indices.append({"author_id": author, "year": 2000 + number, "h_index": number})
        for coder in ("+ana", "NA"):
            codings.append({"article_id": article, "coder": coder, "notes": text()})
            for name in generator.sample(names, number % 4):
                span = generator.choice([{}, {"span_start": 0, "span_end": 5}])
                tie = {"relationship": "Equity", "organisation": name, "organisation_type": "other", "sum": text()}
                codings.append({**codings[-1], "author_id": generator.choice([author, ""]), **tie, **span})
    gold = [
        {"entity": f"={number // 3}", "type": "other", "name": name, "role": generator.choice(["member", "unsure"])}
        for number, name in enumerate(names)
    ]
    said = {"time": "2025-03-31T14:05:00+00:00", "user": "-cy", "together": "", "apart": ""}
    decisions = [
        {**said, "kind": "merge", "summary": text(), "together": json.dumps([names[:2]])},
        {**said, "kind": "different", "summary": text(), "apart": json.dumps([names[2:3], names[3:4]])},
        {**said, "kind": "rename", "summary": text(), "about": json.dumps(names[:2]), "value": text()},
    ]
    load(folder, *map(jsonl, (articles, authors, codings, h_indices, gold, decisions)))

    equity = Code.objects.get(key="Equity").pk
    for article in Article.objects.filter(status=Article.Status.DISPUTED)[:8]:
        entries = [Entry(None, equity, text(), None, (1, 4)) for _ in range(generator.randint(0, 2))]
        settle(user, article.identifier, *entries)
    # A correction after adjudication is not settled by it.
    corrected = Article.objects.filter(status=Article.Status.ADJUDICATED).first().identifier
    load(folder, jsonl([{"article_id": corrected, "coder": "NA", "relationship": "Award", "organisation": "Late"}]))


def exported(folder, extension, tables=LOADABLE):
    folder.mkdir(exist_ok=True)
    for what in tables:
        coi("export", what, "--out", folder / f"{what}.{extension}")
    return {what: (folder / f"{what}.{extension}").read_bytes() for what in tables}


def state(folder):
    tables = exported(folder, "jsonl")
    # A decision's number belongs to its study.
    tables["decisions"] = [json.loads(line) | {"decision": 0} for line in tables["decisions"].splitlines()]
    return tables, dict(Article.objects.values_list("identifier", "status"))


@pytest.mark.parametrize("seed, extension", list(enumerate(FORMATS)))
def test_every_export_that_loads_comes_back_the_same(tmp_path, curator, seed, extension):
    with transaction.atomic():
        build_study(tmp_path, random.Random(seed), curator)
        first = state(tmp_path / "first")
        exported(tmp_path / "carried", extension)
        transaction.set_rollback(True)
    assert not Article.objects.exists()
    assert all(first[0].values())
    assert set(first[1].values()) == {"agreed", "disputed", "adjudicated"}
    coi("load", tmp_path / "carried")
    assert state(tmp_path / "second") == first
    assert "nothing changed" in coi("load", tmp_path / "carried")


def test_a_loaded_consensus_can_be_undone_and_stays_undone(tmp_path, curator):
    load(tmp_path, ARTICLES, AUTHORS, ANA, BEN, CONSENSUS)
    assert status("A1") == "adjudicated"
    assert [(row["organisation"], row["basis"]) for row in export(tmp_path, "relations")] == [("Orbis", "consensus")]
    undo(by(curator), Decision.objects.get(user__username="cy").pk)
    assert "nothing changed" in load(tmp_path, CONSENSUS)
    assert status("A1") == "disputed"


def test_a_changed_consensus_replaces_a_loaded_one_but_not_one_made_here(tmp_path, curator):
    load(tmp_path, ARTICLES, AUTHORS, ANA, BEN, CONSENSUS)
    load(tmp_path, CONSENSUS.replace("Orbis", "Orbis Ltd"))
    assert [row["organisation"] for row in export(tmp_path, "consensus")] == ["Orbis Ltd"]
    settle(curator, "A1")
    assert "keeps its own consensus for 1 article" in load(tmp_path, CONSENSUS.replace("Orbis", "Other"))
    assert [(row["adjudicator"], row["organisation"]) for row in export(tmp_path, "consensus")] == [("curator", "")]


@pytest.mark.parametrize(
    "tables, message",
    [
        ([CONSENSUS], 'row 2, column article_id: article "A1" is still open'),
        ([BEN, CONSENSUS + "A1,di,,,\n"], "differently at"),
        ([BEN, "article_id,adjudicator,settles,relationship,organisation\nA1,cy,ben,,\n"], "not a list of coders"),
        (["article_id,coder,relationship,organisation,span_start,span_end\nA2,a,Award,X,3,99\n"], "ends before 99"),
        (["article_id,coder,relationship,organisation,span_start,span_end\nA2,a,Award,X,3,\n"], "is not a span"),
    ],
)
def test_a_bad_consensus_or_span_changes_nothing(tmp_path, tables, message):
    with pytest.raises(CommandError, match=message):
        load(tmp_path, ARTICLES, AUTHORS, *tables)
    assert not Article.objects.exists()
