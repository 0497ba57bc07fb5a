import json
import random

import pytest
from django.core.management import CommandError

from curation.formats.spans import locate
from curation.models import Article, Relation
from tests.curation.loading import coi, export, load
from tests.curation.study import status

pytestmark = pytest.mark.django_db

TEXT = "🧪🧪 Dr Ash and BB advise Zeta Pharma. Orbis funded this trial. The authors own Orbis."
ARTICLES = f"article_id,statement\nA1,{TEXT}\n"
AUTHORS = 'article_id,author_id,author_name\nA1,p1,"Ash, J."\nA1,p2,"Birch, B."\n'


def span(words, label, text=TEXT, utf16=False):
    start = text.rindex(words)
    start = len(text[:start].encode("utf-16-le")) // 2 if utf16 else start
    value = {"start": start, "end": start + len(words), "text": words, "labels": [label]}
    return {"id": words, "from_name": "label", "to_name": "text", "type": "labels", "value": value}


def tie(author, organisation, *labels, kind="Organization", **options):
    arrow = {"type": "relation", "from_id": author, "to_id": organisation, "direction": "right", "labels": labels}
    return [span(author, "Author", **options), span(organisation, kind, **options), arrow]


def annotation(who, *results, **others):
    return {"completed_by": who, "result": results, "was_cancelled": False, **others}


def load_project(folder, *annotations, text=TEXT, options=(), **data):
    task = {"id": 7, "annotations": annotations, "data": {"text": text, "article_id": "A1", **data}}
    (folder / "project.json").write_text(json.dumps([task]))
    return coi("load", folder / "project.json", *options)


def ties(folder, *columns):
    return [tuple(row[column] for column in columns) for row in export(folder, "codings")]


def marked():
    return {r.coding.article.statement[r.span_start : r.span_end] for r in Relation.objects.all()}


def test_each_annotator_is_a_coder_and_a_cancelled_annotation_is_no_coding(tmp_path):
    annotations = (
        annotation(1, *tie("Dr Ash", "Zeta Pharma", "Consultant", "Honorarium")),
        annotation({"id": 2, "email": "ben@example.org"}),
        annotation(3, was_cancelled=True),
    )
    assert "Left out 1 cancelled annotation" in load_project(tmp_path, *annotations, Year=2014)
    assert ties(tmp_path, "coder", "author_id", "relationship", "organisation") == [
        ("annotator 1", "local:A1:Ash", "Consultant", "Zeta Pharma"),
        ("annotator 1", "local:A1:Ash", "Honorarium", "Zeta Pharma"),
        ("ben@example.org", "", "", ""),
    ]
    assert (status("A1"), Article.objects.get().fields) == ("disputed", {"year": "2014"})
    assert "nothing changed" in load_project(tmp_path, *annotations)


def test_a_task_that_was_only_skipped_stays_open(tmp_path):
    load_project(tmp_path, annotation(1, was_cancelled=True))
    assert status("A1") == "open"


def test_an_annotators_latest_annotation_counts(tmp_path):
    late = annotation(1, *tie("Dr Ash", "Orbis", "Equity"), updated_at="2025-02-01T00:00:00Z")
    load_project(tmp_path, late, annotation(1, updated_at="2025-01-01T00:00:00Z"))
    assert ties(tmp_path, "organisation") == [("Orbis",)]


@pytest.mark.parametrize("utf16", [False, True])
@pytest.mark.parametrize("text", [TEXT, f"Authors: J Ash; B Birch\n\n{TEXT}"])
def test_known_authors_are_matched_and_spans_count_in_the_known_statement(tmp_path, utf16, text):
    load(tmp_path, ARTICLES, AUTHORS)
    how = {"text": text, "utf16": utf16}
    results = tie("Dr Ash", "Zeta Pharma", "Consultant", **how) + tie("BB", "Zeta Pharma", "Award", **how)
    load_project(tmp_path, annotation(1, *results, *tie("The authors", "Orbis", "Equity", **how)), text=text)
    zeta, orbis = str(TEXT.index("Zeta")), str(TEXT.rindex("Orbis"))
    assert ties(tmp_path, "author_id", "span_start") == [("p1", zeta), ("p2", zeta), ("p1", orbis), ("p2", orbis)]
    assert marked() == {"Zeta Pharma", "Orbis"}
    assert (Article.objects.get().statement, len(export(tmp_path, "authors"))) == (TEXT, 2)


def test_a_task_can_list_its_authors(tmp_path):
    load_project(tmp_path, annotation(1, *tie("BB", "Orbis", "Equity")), authors=["Jo Ash", "Bo Birch"])
    assert [row["author_name"] for row in export(tmp_path, "authors")] == ["Jo Ash", "Bo Birch"]
    assert ties(tmp_path, "author_id") == [("local:A1:Bo Birch",)]


def test_the_study_types_answers_and_arrows_drawn_backwards(tmp_path):
    arrow = {"type": "relation", "from_id": "Orbis", "to_id": "this trial", "labels": ["Funded the study"]}
    note = {"id": "n", "type": "textarea", "from_name": "note", "value": {"text": ["Unclear"]}}
    regions = span("this trial", "Study"), span("Orbis", "Corporation"), span("Zeta Pharma", "Organisation")
    assert "Left out 1 unlinked organisation" in load_project(tmp_path, annotation(1, *regions, arrow, note))
    assert ties(tmp_path, "author_id", "relationship", "organisation_type", "note") == [
        ("", "", "", "Unclear"),
        ("", "Funded the study", "corporation", ""),
    ]


@pytest.mark.parametrize(
    "results, message",
    [
        (tie("this trial", "Orbis", "Equity"), 'task 7: "this trial" in article "A1" is none of its authors'),
        (tie("Dr Ash", "Orbis"), '"Unlabelled relation" is not in the codebook'),
        (tie("Dr Ash", "Lyra", "Equity", text="Dr Ash, Lyra"), 'task 7: the span "Lyra" is not in its text'),
        ([span("Orbis", "Organisation")], "no annotation has a relation"),
        ([{"type": "labels"}], "task 7: this is not a task as Label Studio exports one"),
    ],
)
def test_what_cannot_be_read_is_located_and_changes_nothing(tmp_path, results, message):
    load(tmp_path, ARTICLES, AUTHORS)
    with pytest.raises(CommandError, match=message):
        load_project(tmp_path, annotation(1, *results))
    assert status("A1") == "open"


@pytest.mark.parametrize(
    "content, message",
    [
        ('[{"id": 1, "data": {"te', "line 1: this is not whole JSON"),
        ('[{"text": "x", "annotator": 1, "annotation_id": 1}]', "Export the project as JSON"),
        ('[{"colour": "red"}]', "not a Label Studio export"),
        ('[{"id": 1, "data": {"image": "a", "size": 2}}]', "its data has no statement"),
        ('[{"id": 1, "data": {"text": "\\ud83d"}}]', "characters that are not text"),
    ],
)
def test_other_json_is_named(tmp_path, content, message):
    (tmp_path / "project.json").write_text(content)
    with pytest.raises(CommandError, match=message):
        coi("load", tmp_path / "project.json")


def test_an_offset_in_either_unit_finds_its_own_occurrence():
    generator = random.Random(5)
    for _ in range(300):
        before = "".join(generator.choices(["🧪", "é", " ", "Orbis Trust Limited "], k=generator.randint(0, 12)))
        text, wanted = f"{before}Orbis Trust Limited", (len(before), len(before) + 19)
        assert locate(text, "Orbis Trust Limited", len(before)) == wanted
        assert locate(text, "Orbis Trust Limited", len(before.encode("utf-16-le")) // 2) == wanted
