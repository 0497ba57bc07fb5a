"""The tables, the overview and the bounds tell one story, whatever was coded and however the codebook grew."""

from random import Random

import pytest

from analysis.models import TieDefinition
from analysis.queries.overview import Overview
from analysis.queries.selection import Selected, Selection
from curation.actions import codebook, questions
from curation.actions.adjudicate import adjudicate
from curation.models import Study
from curation.queries.codings import coded_articles
from tests.analysis.test_tables import cells, table
from tests.analysis.trials import ask, code, company, define
from tests.curation.desk import article, client_of, entry, load_articles
from tests.curation.loading import coi, load
from tests.curation.study import by, load_codings, status

NAMES = {"Zorvane": "corporation", "Orrin University": "academic", "Quillotex": None, "Unspecified entity": None}
STATUSES = ["declared"] * 12 + ["not_stated", "held_elsewhere"]


def random_entries(random, identifier):
    found = {}
    for _ in range(random.randint(0, 3)):
        who, name = random.choice(["Ash", "Birch", None]), random.choice(list(NAMES))
        answers = {"past": random.choice(["yes", "no"]), "one_or_more_types": random.choice(["yes", "no"])}
        for how in random.sample(["Consultant", "Equity"], random.randint(1, 2)) if who else ["Funded the study"]:
            found[who, name, how] = entry(identifier, name, how, who, NAMES[name], answers=answers)
    return list(found.values())


def second_opinion(random, identifier, entries):
    kept = [each for each in entries if random.random() < 0.8]
    if random.random() < 0.4:
        flipped = {random.choice(["past", "one_or_more_types"]): random.choice(["yes", "no"])}
        kept = [each._replace(answers=each.answers | flipped) for each in kept]
    return kept + [each for each in random_entries(random, identifier)[:1] if each[:3] not in [e[:3] for e in kept]]


def test_the_overview_counts_as_the_table_and_adjudication_ends_within_the_bounds(
    tmp_path, coder, other_coder, curator
):
    random, identifiers = Random(3), [f"A{number}" for number in range(120)]
    load_articles(tmp_path, identifiers[:105])
    load_articles(tmp_path, identifiers[105:], statement="")
    ask(curator, "Trial", "Yes", "No", key="trial")
    define(curator, "consults", relationships=["Consultant"])
    define(curator, "not_shares", relationships=["Equity"], other_relationships=True)
    define(curator, "pharma", subjects="", types=["pharmaceutical"])
    define(curator, "current", conditions=[{"question": "past", "answers": ["yes"], "wanted": False}])
    define(curator, "in_trial", conditions=[{"question": "trial", "answers": ["yes"], "wanted": True}])
    given = {}
    for identifier in identifiers:
        first = random_entries(random, identifier)
        given[identifier] = []
        for user, entries in ((coder, first), (other_coder, second_opinion(random, identifier, first))):
            answers = {key: random.choice(STATUSES) for key in ("interests_status", "funding_status")}
            answers |= {"exclude": random.choice(["no"] * 4 + ["duplicate"]), "trial": random.choice(["yes", "no"])}
            code([user], identifier, *entries, **answers)
            given[identifier].append((entries, answers))

    def agreeing_table():
        rows = table(tmp_path)
        for definition in TieDefinition.objects.all():
            known = [int(row[definition.key]) for row in rows.values() if row[definition.key]]
            share = Overview(Selected(Selection(definition=definition))).with_a_tie
            assert share == (sum(map(bool, known)), len(known)), definition.key
        return rows

    before = agreeing_table()
    assert sum(int(row["any_tie"] or 0) for row in table(tmp_path, "author_table").values()) == sum(
        int(row["any_tie"] or 0) for row in before.values()
    )
    for identifier in identifiers:
        if status(identifier) == "disputed":
            [coded] = coded_articles([article(identifier).pk], None)
            entries, answers = random.choice(given[identifier])
            adjudicate(by(curator), coded.article, coded.version, entries, answers=answers)
    compared = 0
    for identifier, row in agreeing_table().items():
        for key in TieDefinition.objects.values_list("key", flat=True):
            if row[key] and before[identifier][key]:
                compared += 1
                assert int(before[identifier][key]) <= int(row[key]) <= int(before[identifier][f"{key}_max"]), (
                    key,
                    given[identifier],
                )
    assert compared > 300


def test_a_type_in_the_sheet_counts_before_any_recluster_and_a_zero_waits_for_one(tmp_path, db):
    rows = [
        ("mixed", "ana", "Zorvane", "Consultant", "Ash", "corporation"),
        ("mixed", "ana", "Orbis", "Equity", "Birch"),
    ]
    rows += [("untyped", "ana", "Orbis", "Equity", "Cole"), ("many", "ana", "several drug companies")]
    rows += [("unnamed", "ana", "Unspecified entity")]
    load_codings(tmp_path, rows)
    assert cells(table(tmp_path), "industry_tie", "industry_tie_untyped", "industry_tie_unknown") == {
        "mixed": ("1", "1", ""),
        "untyped": ("", "", "organisation has no type"),
        "many": ("1", "0", ""),
        "unnamed": ("0", "1", ""),
    }
    assert cells(table(tmp_path, "author_table"), "industry_tie") == {"Ash": ("2",), "Birch": ("",), "Cole": ("",)}
    assert "1 organisation is not known yet" in coi("export", "article_table", "--out", tmp_path / "t.csv")


def test_a_corporation_of_no_kind_is_not_known_to_be_no_drug_company(tmp_path, curator):
    kinds = {"Zorvane": "pharmaceutical", "Orbis": "corporation", "Orrin": "academic"}
    load_codings(tmp_path, [(name, "ana", name, "Consultant", "Ash", kind) for name, kind in kinds.items()])
    define(curator, "pharma", types=["pharmaceutical"])
    assert cells(table(tmp_path), "pharma") == {"Zorvane": ("1",), "Orbis": ("",), "Orrin": ("0",)}


def test_a_sheet_of_answers_does_not_vouch_for_a_type_that_came_before_its_question(tmp_path, curator):
    load_codings(tmp_path, [("A", "ana", "Zorvane"), ("B", "ana", "Zorvane")])
    patent = codebook.add(curator, "relationship", codebook.Wording("Options"))
    ask(curator, "Trial", "Yes", "No", key="trial")
    load_codings(tmp_path, [("C", "ana", "Zorvane")])
    define(curator, "options", relationships=[patent.key])
    define(curator, "in_trial", conditions=[{"question": "trial", "answers": ["yes"], "wanted": True}])
    load(tmp_path, "article_id,coder,trial\nA,ana,yes\n")
    assert cells(table(tmp_path), "options", "in_trial", "in_trial_unknown") == {
        "A": ("", "1", ""),
        "B": ("", "", "coded before it existed"),
        "C": ("0", "", "not answered"),
    }


@pytest.mark.parametrize("shown", ["outcome", "by"])
def test_a_figure_says_who_answered_before_a_choice_existed(tmp_path, coder, other_coder, curator, shown):
    load_articles(tmp_path, ["old", "new"])
    question = ask(curator, "Result", "Good", "Bad", key="result")
    code([coder, other_coder], "old", company("old"), result="bad")
    wider = questions.Asking("Result", choices=[*question.choices, {"label": "Mixed"}])
    questions.edit(curator, "result", Study.get().codebook_version, wider)
    code([coder, other_coder], "new", company("new"), result="bad")
    define(curator, "mixed", conditions=[{"question": "result", "answers": ["mixed"], "wanted": True}])
    assert cells(table(tmp_path), "mixed") == {"old": ("",), "new": ("0",)}
    page = client_of(curator).get("/results/", {"outcome": "", "by": ""} | {shown: "result"}).text
    assert page.count(">1</a> article, “Result” was answered before it had the choice “Mixed”") == 1
