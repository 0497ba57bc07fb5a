import pytest
from django.core.management import CommandError

from analysis.actions import definitions
from analysis.models import InfluenceRun, TieDefinition
from analysis.queries.definitions import definition_named, statement
from analysis.queries.meeting import meets
from analysis.queries.overview import Overview
from analysis.queries.selection import Selected, Selection
from analysis.queries.ties import read_ties
from curation.actions import codebook
from curation.actions.store_coding import store_coding
from curation.actions.writing import study_transaction
from curation.models import Article, Code, Name, Question, Study
from tests.curation.desk import article, client_of, entry, load_articles
from tests.curation.loading import coi, export, load

OR = {"one_or_more_types": "yes"}
TERMS = {"name": "Paid advice", "subjects": "authors", "relationships": ["Consultant"]}


def code(user, identifier, *entries, **answers):
    with study_transaction() as study:
        store_coding(study, article(identifier), user, entries, answers=answers)


@pytest.fixture
def study(tmp_path, coder):
    load_articles(tmp_path, "ABCDEFG")
    Article.objects.update(required_codings=1)
    load(tmp_path, "article_id,year\n" + "".join(f"{each},2020\n" for each in "ABCDEFG"))
    load(tmp_path, "author_id,year,h_index\nAsh,2020,9\nBirch,2020,3\n")
    drugs = entry("A", "Zorvane", kind="pharmaceutical", answers={"unpaid": "yes"})
    code(coder, "A", drugs, entry("A", "Marbrelle", "Award", "Birch", "foundation"))
    code(coder, "B", entry("B", "Quillotex", "Funded the study", None, "corporation"), interests_status="not_stated")
    vague = [
        entry("C", "Vexley", how, kind="corporation", answers=OR) for how in ("Consultant", "Honorarium", "Equity")
    ]
    code(coder, "C", *vague)
    code(coder, "D", entry("D", "several companies", "Equity", kind="corporation"))
    code(coder, "E", entry("E", "Pellucarn", kind="corporation"), exclude="duplicate")
    code(coder, "F", interests_status="held_elsewhere")
    code(coder, "G", interests_status="declared_none")


def matched(definition=None, possibly=False, either=False, **terms):
    ties = read_ties(either=either)
    ties = ties.where(meets(ties, definition or TieDefinition(**terms), possibly))
    return sorted(Name.objects.get(pk=pk).text[:3] for pk in ties.name.tolist())


def code_id(key):
    return Code.objects.get(key=key).pk


def test_the_shipped_definitions(study):
    assert matched(definition_named("any_tie")) == ["Mar", "Pel", "Vex", "Zor", "sev"]
    assert matched(definition_named("industry_tie")) == ["Pel", "Vex", "Zor", "sev"]
    assert matched(definition_named("industry_funding")) == ["Qui"]
    assert matched(types=["pharmaceutical"]) == ["Zor"]


def test_one_or_more_types_meets_a_list_only_if_each_type_does(study, curator):
    assert matched(relationships=["Consultant"]) == ["Pel", "Zor"]
    assert matched(relationships=["Consultant"], possibly=True) == ["Pel", "Vex", "Zor"]
    assert "Vex" in matched(relationships=["Consultant", "Honorarium", "Equity"])
    assert "Vex" in matched(relationships=["Award"], other_relationships=True)
    assert "Vex" not in matched(relationships=["Equity"], other_relationships=True)
    client = client_of(curator)
    table = {label: cells[-1][0] for label, cells in client.get("/overview/").context["table"]}
    assert (table["One or more of several types"], table["Consultant"]) == (1, 1) and "Honorarium" not in table
    assert client.get("/network/ties/?relationship=-1").context["tie_count"] == 1
    assert "one or more types" in client.get("/network/download.csv").getvalue().decode()


def test_conditions_on_answers(study, coder):
    unpaid = {"question": "unpaid", "answers": ["yes"], "wanted": True}
    assert matched(conditions=[unpaid]) == ["Zor"]
    assert matched(subjects="authors", conditions=[unpaid | {"wanted": False}]) == ["Mar", "Pel", "Vex", "sev"]
    assert matched(conditions=[{"question": "interests_status", "answers": ["not_stated"], "wanted": True}]) == ["Qui"]
    Question.objects.create(about="relation", form="number", key="amount", label="Amount")
    code(coder, "G", *(entry("G", text, answers={"amount": n}) for text, n in [("Low", "900"), ("High", "5000")]))
    assert matched(conditions=[{"question": "amount", "least": "5000", "most": ""}]) == ["Hig"]
    assert matched(conditions=[{"question": "amount", "least": "", "most": "1000"}]) == ["Low"]


def test_what_is_disputed_meets_only_as_an_upper_bound(tmp_path, coder, other_coder):
    load_articles(tmp_path, "A")
    code(coder, "A", entry("A", "Zorvane"), entry("A", "Vexley", author="Birch", answers={"past": "yes"}))
    code(
        other_coder, "A", entry("A", "Zorvane", "Equity"), entry("A", "Vexley", author="Birch", answers={"past": "no"})
    )
    current = [{"question": "past", "answers": ["yes"], "wanted": False}]
    assert matched() == ["Vex", "Zor"] and matched(conditions=current) == ["Zor"]
    assert matched(relationships=["Equity"], other_relationships=True) == ["Vex"]
    assert matched(relationships=["Equity"]) == [] and matched(relationships=["Equity"], either=True) == ["Zor"]
    assert matched(conditions=current, possibly=True) == ["Vex", "Zor"]


def test_merged_and_retired_codes_keep_a_definition_right(study, curator):
    def version():
        return Study.get().codebook_version

    awards = TieDefinition(relationships=["Award"], types=["foundation"])
    codebook.set_retired(curator, code_id("Award"), version(), True)
    assert matched(awards) == ["Mar"]
    codebook.merge(curator, code_id("Award"), version(), code_id("Fellowship"))
    codebook.merge(curator, code_id("foundation"), version(), code_id("other"))
    assert matched(awards) == ["Mar"] and "“Fellowship”, to an organisation of the type “Other”" in statement(awards)
    codebook.merge(curator, code_id("pharmaceutical"), version(), code_id("academic"))
    assert "Zor" not in matched(definition_named("industry_tie"))
    codebook.unmerge(curator, code_id("Award"), version())
    assert matched(awards) == ["Mar"] and matched(relationships=["Fellowship"]) == []


def test_excluded_articles_leave_and_unknown_ones_are_in_no_share(study, curator, tmp_path):
    figures = Overview(Selected(Selection(definition=definition_named("industry_tie"))))
    assert (figures.closed, figures.with_a_tie, figures.unknown["author_tie"]) == (6, (3, 4), 2)
    assert figures.trend[0].author_tie == (3, 4) and figures.leaders[0].share == (1, 4)
    assert Overview(Selected(Selection())).shares["study_tie"] == (1, 6)
    counts = [row["industry_tie"] for row in export(tmp_path, "article_table")]
    assert figures.with_a_tie == (sum(each not in ("", "0") for each in counts), sum(map(bool, counts)))
    for page in ("/overview/", "/network/", "/network/ties/"):
        text = client_of(curator).get(page, {"definition": "industry_tie"}).text
        assert "Definition: Industry tie" in text and "1 excluded article" in text and "Zorvane" in text
        assert "Pellucarn" not in text and "Marbrelle" not in text
    assert client_of(curator).get("/network/?definition=nonsense").status_code == 400


def test_articles_coded_before_a_type_existed_are_unknown(study, curator):
    codebook.add(curator, "relationship", codebook.Wording("Royalties"))
    royalties = definitions.add(curator, TERMS | {"relationships": ["Royalties"]})
    page = client_of(curator).get("/overview/", {"definition": royalties.key})
    assert page.context["figures"].with_a_tie == (0, 0) and "coded before one of these types" in page.text


def test_the_network_exports_one_definition(study, curator, tmp_path):
    assert {row["canonical_name"] for row in export(tmp_path, "network")} == {
        "Zorvane",
        "Marbrelle",
        "Quillotex",
        "Vexley",
    }
    said = coi("export", "network", "--definition", "industry_funding", "--out", tmp_path / "network.gexf")
    graph = (tmp_path / "network.gexf").read_text(encoding="utf-8")
    assert graph.count("<edge ") == 1 and "Industry funding" in graph and "1 excluded article" in said
    download = client_of(curator).get("/network/download.csv?definition=industry_tie")
    assert "network-industry_tie" in download["Content-Disposition"]
    with pytest.raises(CommandError, match="network only"):
        coi("export", "clusters", "--definition", "any_tie", "--out", tmp_path / "clusters.csv")


def test_a_stored_influence_result_still_says_what_it_meant(study, curator):
    options = ["influence", "--minimum", 1, "--graphs", 2, "--definition"]
    for key, message in [("industry_funding", "only ties of the study"), ("nonsense", "It has any_tie, industry_tie")]:
        with pytest.raises(CommandError, match=message):
            coi(*options, key)
    said = coi(*options, "industry_tie")
    assert "Industry tie" in said and "1 excluded article" in said and "2 articles whose authors’ ties" in said
    run = InfluenceRun.objects.get()
    assert {row.name for row in run.efficiencies.all()} == {"Zorvane", "Vexley"} and run.coverage[0]["articles"] == 4
    assert client_of(curator).get("/influence/").context["changes"] == []
    definitions.change(curator, "industry_tie", 1, {"types": ["foundation"]})
    page = client_of(curator).get("/influence/")
    assert page.context["changes"] == ["the definition of a tie"] and "“Corporation”" in page.context["meaning"]


def test_adding_editing_and_retiring(study, curator, coder):
    client, form = client_of(curator), TERMS | {"unpaid-unwanted": "1", "unpaid-answers": ["yes"]}
    count = client.get("/definitions/live-count/", TERMS)
    assert "1 of 4 articles has such a tie" in count.text and "leaves out 1 tie that may meet it" in count.text
    assert client_of(coder).post("/definitions/add-one/", form).status_code == 403
    assert [client.post("/definitions/add-one/", form).status_code for _ in range(2)] == [302, 302]
    added, address = TieDefinition.objects.last(), "/definitions/paid_advice/"
    assert TieDefinition.objects.count() == 4 and statement(added) == (
        "A tie of an author, of the type “Consultant”, to any organisation, where “Unpaid” is not recorded as “Yes”."
    )
    shown = client.get(address).context["form"]
    assert (shown["unpaid-answers"].value(), shown["unpaid-unwanted"].value()) == (["yes"], "1")

    edit = form | {"seen": 1, "relationships": ["Equity"]}
    assert client_of(coder).post(address, edit).status_code == 403
    assert [client.post(address, edit).status_code for _ in range(2)] == [302, 302]
    stale = client.post(address, edit | {"name": "Shares"})
    assert stale.status_code == 400 and "nothing was saved" in stale.text and stale.context["seen"] == 2
    assert "is retired" in client.post(f"{address}retire/", {"seen": 2}, follow=True).text
    history = client_of(coder).get(address).context["history"]
    assert [(each.relationships, each.retired) for each, *_ in history] == [
        (["Equity"], True),
        (["Equity"], False),
        (["Consultant"], False),
    ]
    assert "Paid advice" not in client.get("/overview/").text
    assert "Paid advice" in client.get("/overview/?definition=paid_advice").text


@pytest.mark.parametrize(
    "bad",
    [{"name": ""}, {"name": "any TIE"}, {"name": "研究"}, {"key": "unpaid"}, {"key": "9 lives"}, {"types": ["guild"]}],
)
def test_bad_input_saves_nothing(curator, bad):
    assert client_of(curator).post("/definitions/add-one/", TERMS | bad).status_code == 400
    assert TieDefinition.objects.count() == 3
