import pytest

from analysis.queries.ties import publication, read_ties
from curation.actions import clusters, codebook
from curation.actions.dyads import answer_dyad
from curation.actions.meanings import assign_meaning
from curation.actions.undo import undo
from curation.models import Article, Code, Name, Study
from curation.queries.settled import settled_ties
from tests.curation.loading import export, load
from tests.curation.study import by, cluster, load_codings, load_names, name, recluster


@pytest.mark.parametrize(
    ("fields", "year"),
    [
        ({"year": "2014"}, 2014),
        ({"year": " 03/05/2014"}, 2014),
        ({"Publication Date": "2014 Mar 5"}, 2014),
        ({"year": "2014", "date": "2020-01-01"}, 2014),
        ({"year": "in press"}, None),
        ({"year": "120145"}, None),
        ({}, None),
    ],
)
def test_the_year_is_read_as_people_write_it(fields, year):
    assert publication(fields).year == year


def test_a_tie_has_its_year_its_author_and_each_organisation_that_it_credits(tmp_path, coder):
    rows = [("Zorvane", "Ash"), ("Quillotex", ""), ("Zorvane/Quillotex", "Birch"), ("Unspecified entity", "Ash")]
    load_codings(tmp_path, [("A", "ana", organisation, "Consultant", author) for organisation, author in rows])
    load_codings(tmp_path, [("OPEN", "ana", "Zorvane")], options=["--require", 2])
    load(tmp_path, "article_id,year\nA,2014\n")
    joint = name("Zorvane/Quillotex")
    clusters.mark_name(by(coder), joint.pk, joint.mark, "joint", [name("Zorvane").pk, name("Quillotex").pk])

    ties, zorvane, quillotex = read_ties(), cluster("Zorvane").pk, cluster("Quillotex").pk
    expected = {("Ash", zorvane), (None, quillotex), ("Birch", zorvane), ("Birch", quillotex), ("Ash", None)}
    assert {(tie.author, tie.cluster) for tie in ties} == expected
    assert (len(ties), len(set(ties.tie))) == (5, 4)
    shared = (Article.objects.get(identifier="A").pk, 2014, Code.objects.get(key="Consultant").pk)
    assert {(tie.article, tie.year, tie.relationship) for tie in ties} == {shared}


def test_stored_ties_follow_a_dyad_and_the_preferred_spelling(tmp_path, coder):
    def spellings():
        return [Name.objects.get(pk=tie.name).text for tie in settled_ties([article.pk])]

    load_codings(tmp_path, [("A", "ana", "Zorvane Pharma"), ("A", "ben", "Zorvane Pharam")])
    article = Article.objects.get()
    assert spellings() == []
    recluster()
    assert spellings() == ["Zorvane Pharma"]
    load_names(tmp_path, {"Zorvane Pharam": 2})
    assert spellings() == ["Zorvane Pharam"]
    answer_dyad(by(coder), name("Zorvane Pharam").pk, name("Zorvane Pharma").pk, "different")
    assert spellings() == []
    undo(by(coder))
    assert spellings() == ["Zorvane Pharam"]


def test_stored_ties_follow_a_codebook_merge(tmp_path, curator):
    load_codings(tmp_path, [("A", "ana", "Zorvane", "Award"), ("A", "ben", "Zorvane", "Fellowship")])
    award, fellowship = (Code.objects.get(key=key).pk for key in ("Award", "Fellowship"))
    assert [tie.relationship for tie in read_ties()] == [None]
    codebook.merge(curator, award, Study.get().codebook_version, fellowship)
    assert [tie.relationship for tie in read_ties()] == [fellowship]
    codebook.unmerge(curator, award, Study.get().codebook_version)
    assert [tie.relationship for tie in read_ties()] == [None]


def test_an_ambiguous_name_credits_what_it_means_in_each_article(tmp_path, coder):
    load_codings(tmp_path, [("A", "ana", "Zorvane"), ("B", "ana", "Zorvane"), ("C", "ana", "Quillotex")])
    zorvane, second = name("Zorvane").pk, Article.objects.get(identifier="B").pk
    clusters.mark_name(by(coder), zorvane, "", "ambiguous", [zorvane])
    assign_meaning(by(coder), zorvane, name("Quillotex").pk, {str(second): zorvane})
    expected = [cluster(text).pk for text in ("Zorvane", "Quillotex", "Quillotex")]
    assert [tie.cluster for tie in read_ties()] == expected
    assert [int(row["credited"]) for row in export(tmp_path, "relations")] == expected


def test_an_empty_study_has_no_ties(db):
    assert list(read_ties()) == []
