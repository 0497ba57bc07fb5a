"""Answers about terms, makers and investigators travel to another study with the `decisions` export."""

import pytest
from django.core.management import CommandError, call_command

from curation.actions.focus import match_maker
from curation.actions.undo import undo
from curation.models import Decision, Role, User
from curation.queries.investigators import waiting_sources
from curation.queries.makers import matched_makers
from tests.curation.desk import client_of
from tests.curation.groups import ARTICLE, NAMES, accept, full_text, investigators, load_files, review
from tests.curation.loading import coi, export, load
from tests.curation.study import by, name
from tests.curation.terms import TERMS, answer, load_articles_with_ties, load_study, verdicts

TABLES = ("articles", "authors", "codings", "terms", "decisions")
FILES = {"a.xml": full_text(), "b.xml": full_text(doi="10.5555/two")}


def state(folder):
    makers = {maker: len(each.names) for maker, each in matched_makers(["Zorvane", "Marbrelle"]).items()}
    return verdicts(folder), makers, investigators(), waiting_sources().count()


def load_both(folder):
    load_study(folder)
    load_files(folder, FILES)


@pytest.fixture
def expected(tmp_path, transactional_db, curator):
    """What one study came to. Its exports lie in `out`, and the database is then another, empty study."""
    load_both(tmp_path)
    answer(curator, "A1", D1=False, D2=True)
    answer(curator, "A2", D2=False)
    undo(by(curator))
    match_maker(by(curator), "Zorvane", 0, [])
    match_maker(by(curator), "Marbrelle", 0, [name("Hawthrex").pk])
    accept(curator, ["Ada Lind | Fen", *NAMES[:2]], ARTICLE)
    accept(curator, [], "10.5555/two")
    (tmp_path / "out").mkdir()
    for what in TABLES:
        coi("export", what, "--out", tmp_path / "out" / f"{what}.csv")
    assert "nothing new" in coi("load", tmp_path / "out")
    result = state(tmp_path)
    call_command("flush", interactive=False)
    return result


def test_another_study_with_the_same_files_ends_up_the_same(tmp_path, expected):
    load_both(tmp_path)
    assert "Loaded 5 decisions" in coi("load", tmp_path / "out/decisions.csv")
    assert state(tmp_path) == expected
    assert review(ARTICLE).names == ["Ada Lind | Fen", *NAMES[:2]] and review("10.5555/two").names == []
    assert "nothing new" in coi("load", tmp_path / "out/decisions.csv")
    undo(by(User.objects.create(username="owner", role=Role.CURATOR)), Decision.objects.latest("id").pk - 1)
    assert investigators() == [] and waiting_sources().count() == 1


def test_the_exports_alone_make_the_same_study_and_full_text_asks_nothing_again(tmp_path, expected):
    coi("load", tmp_path / "out")
    assert state(tmp_path) == expected
    assert [row["proposal"] != "" for row in export(tmp_path, "decisions")] == [False] * 3 + [True] * 2
    page = client_of(User.objects.create(username="owner")).get(review(ARTICLE).source.get_absolute_url())
    assert "Ada Lind" in page.text
    load_files(tmp_path, FILES)
    assert state(tmp_path) == expected
    accept(User.objects.get(username="owner"), NAMES[:1], ARTICLE)
    assert investigators() == NAMES[:1]


def test_answers_wait_for_their_terms_and_those_on_missing_articles_are_listed(tmp_path, expected):
    load_articles_with_ties(tmp_path)
    assert "Left out 2 decisions on articles that this study lacks" in coi("load", tmp_path / "out/decisions.csv")
    assert export(tmp_path, "terms") == []
    load(tmp_path, TERMS.replace("D1", "X").replace("D2", "D1"))
    assert (verdicts(tmp_path)["A1", "X"], verdicts(tmp_path)["A1", "D1"]) == (("0", "confirmed"), ("1", "confirmed"))
    load_files(tmp_path, FILES)
    assert "Loaded 2 decisions" in coi("load", tmp_path / "out/decisions.csv")


def test_the_studys_own_answers_outrank_those_loaded(tmp_path, expected):
    load_both(tmp_path)
    owner = User.objects.create(username="owner", role=Role.CURATOR)
    answer(owner, "A1", D1=True)
    match_maker(by(owner), "Marbrelle", 0, [])
    match_maker(by(owner), "Zorvane", 0, [name("Zorvane").pk])
    accept(owner, identifier=ARTICLE)
    accept(owner, identifier="10.5555/two")
    before = state(tmp_path)
    assert "Left out 5 decisions that this study's own contradict" in coi("load", tmp_path / "out/decisions.csv")
    assert state(tmp_path) == before


@pytest.mark.parametrize(
    ("cells", "column"),
    [
        ("focus,A1,,,", "terms"),
        ('focus,A1,"[[""D1"", ""x"", ""yes""]]",,', "terms"),
        ('focus,,"[[""D1"", ""x"", 1]]",,', "article_id"),
        ('investigators,A1,,"[""Al Ash; Bo Li""]",ab', "investigators"),
        (f"investigators,A1,,,{'a' * 33}", "proposal"),
        ("maker,,,,", "value"),
    ],
)
def test_a_damaged_answer_is_named(tmp_path, db, cells, column):
    header = "time,user,summary,together,apart,kind,article_id,terms,investigators,proposal\n"
    with pytest.raises(CommandError, match=f"row 2, column {column}"):
        load(tmp_path, f"{header}2025-01-01,ana,Said,,,{cells}\n")
