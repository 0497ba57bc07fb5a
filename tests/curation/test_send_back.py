import pytest

from curation.actions.adjudicate import adjudicate
from curation.actions.send_back import send_for_adjudication, send_for_recoding
from curation.actions.undo import redo, undo
from curation.models import Coding, Decision, Question, Study
from curation.queries.codings import coded_articles
from curation.queries.recoding import count_to_recode
from curation.queries.settled import settled_answers, settled_ties, settled_versions
from tests.api.calling import Api
from tests.curation.desk import article, client_of, entry, load_articles, screen, skip, store, submit
from tests.curation.loading import load
from tests.curation.study import by, load_codings, status


def ask(key="outcome", about="article"):
    study = Study.get()
    study.codebook_version += 1
    study.save()
    choices = [{"key": each, "label": each.title(), "retired": False} for each in ("yes", "no")]
    return Question.objects.create(
        key=key, label=key.title(), about=about, form="choice", choices=choices, added_in=study.codebook_version
    )


def ids(*identifiers):
    return [article(each).pk for each in identifiers]


def settle(user, identifier, *organisations, **more):
    [coded] = coded_articles(ids(identifier), None)
    return adjudicate(
        by(user), coded.article, coded.version, [entry(identifier, each) for each in organisations], **more
    )


def recode(user, *added, on_ties=None, **answers):
    """Submit the next article as the screen offers it, with these answers."""
    client = client_of(user)
    data = screen(client)
    entries = [each | {"answers": on_ties or each["answers"]} for each in data["earlier"]]
    response = submit(client, data, entries=entries + [each._asdict() for each in added], answers=answers)
    assert response.status_code == 200, response.content
    return data


def found(client, **query):
    return [each.article.identifier for each in client.get("/articles/", query).context["sentences"]]


@pytest.fixture
def coded(tmp_path, coder, other_coder):
    """A1 is agreed, A2 disputed and A3 open."""
    load_articles(tmp_path, ["A1", "A2", "A3"])
    for identifier, others in (("A1", ["Zorvane"]), ("A2", ["Zorvane", "Quillotex"])):
        store(coder, identifier, "Zorvane")
        store(other_coder, identifier, *others)


def test_coders_recode_from_their_own_codings(coded, coder, other_coder, curator):
    question = ask()
    assert found(client_of(curator), before=question.added_in) == ["A1", "A2"]
    decision = send_for_recoding(by(curator), ids("A1", "A3"), "Answer <b>Outcome</b>")
    assert decision.summary == "Sent A1 for recoding, leaving out 1 still open: Answer <b>Outcome</b>"
    assert (count_to_recode(coder), count_to_recode(curator), status("A1")) == (1, 0, "agreed")
    assert "Next: recode" in client_of(coder).get("/").text
    page = client_of(coder).get("/code/").text
    assert "Answer &lt;b&gt;Outcome" in page and "New in the codebook since: Outcome" in page

    data = recode(coder, outcome="yes")
    assert [each["organisation"] for each in data["earlier"]] == ["Zorvane"] and data["supersedes"]
    assert screen(client_of(coder))["article"] == article("A3").pk
    page = client_of(other_coder).get(article("A1").get_absolute_url())
    assert page.context["codings"] == [] and "Outcome" not in page.text.split("Answer &lt;b&gt;Outcome")[1]
    recode(other_coder, outcome="no")
    codings = Coding.objects.filter(article=article("A1")).order_by("id")
    assert list(codings.values_list("blind", "current")) == [(True, False)] * 2 + [(False, True)] * 2
    assert status("A1") == "disputed"
    assert found(client_of(curator), before=question.added_in) == ["A2"]
    assert found(client_of(curator), answer="outcome:(disputed)") == ["A1"]
    assert found(client_of(curator), status="sent") == []


@pytest.mark.parametrize("settled_answer", [{}, {"exclude": "no"}])
def test_adding_answers_brings_no_settled_conflict_back(coded, coder, other_coder, curator, settled_answer):
    settle(curator, "A2", "Zorvane", answers=settled_answer)
    ask(), ask("cash", "relation")
    for answers in ({}, {"outcome": "yes"}):
        send_for_recoding(by(curator), ids("A2"), "New questions")
        for user in (coder, other_coder):
            recode(user, on_ties={"cash": "yes"}, **answers)
    assert status("A2") == "adjudicated"
    assert settled_answers()[article("A2").pk] == settled_answer | {"outcome": "yes"}
    assert [tie.answers for tie in settled_ties(ids("A2"))] == [{"cash": "yes"}]


def test_a_changed_relation_goes_back_to_adjudication_alone(coded, coder, other_coder, curator):
    settle(curator, "A2", "Zorvane")
    send_for_recoding(by(curator), ids("A2"), "Look for shares")
    recode(coder, entry("A2", "Orbis", "Equity"))
    assert status("A2") == "disputed"
    assert "article" not in client_of(curator).get("/adjudicate/").context
    recode(other_coder)
    [line] = client_of(curator).get("/adjudicate/").context["comparison"].conflicts
    assert line.best.name.text == "Orbis"


def test_people_stand_in_for_imported_coders(tmp_path, coder, other_coder, curator):
    load_codings(tmp_path, [("A1", "ana", "Zorvane"), ("A1", "ben", "Zorvane")])
    question = ask()
    send_for_recoding(by(curator), ids("A1"), "New question")
    data = recode(coder, outcome="yes")
    assert (data["supersedes"], len(data["earlier"]), count_to_recode(coder)) == (None, 1, 0)
    screen(client_of(other_coder))
    assert screen(client_of(curator)) is None
    recode(other_coder, outcome="yes")
    assert (status("A1"), Coding.objects.filter(current=True).count()) == ("agreed", 4)
    assert settled_versions() == {article("A1").pk: question.added_in}
    assert found(client_of(coder), answer="outcome:Yes") == ["A1"]


def test_a_skipped_recoding_goes_to_someone_else(coded, coder, other_coder, curator):
    send_for_recoding(by(curator), ids("A1"), "Again")
    client = client_of(coder)
    assert skip(client, screen(client), "On leave").status_code == 200
    assert [count_to_recode(user) for user in (coder, other_coder, curator)] == [0, 1, 1]


def test_a_sheet_of_answers_counts_as_a_recoding(coded, tmp_path, coder, other_coder, curator):
    ask()
    send_for_recoding(by(curator), ids("A1"), "New question")
    load(tmp_path, "article_id,coder,outcome\nA1,coder,yes\n")
    assert [count_to_recode(user) for user in (coder, other_coder)] == [0, 1]


def test_one_person_each_shares_the_work(coded, coder, other_coder, curator):
    send_for_recoding(by(curator), ids("A1", "A2"), "Again", people=1)
    assert [count_to_recode(user) for user in (coder, other_coder, curator)] == [1, 1, 0]


def test_undoing_a_request_keeps_what_was_done(coded, coder, other_coder, curator):
    decision = send_for_recoding(by(curator), ids("A1"), "Again")
    recode(coder, exclude="no")
    undo(by(curator), decision.pk)
    assert count_to_recode(other_coder) == 0 and settled_answers()[article("A1").pk] == {"exclude": "no"}
    redo(by(curator), decision.pk)
    assert [count_to_recode(user) for user in (coder, other_coder)] == [0, 1]


def test_adjudication_again(coded, coder, curator):
    question = ask()
    request = send_for_adjudication(by(curator), ids("A1"), "Check the outcome")
    assert (status("A1"), len(list(settled_ties(ids("A1"))))) == ("disputed", 1)
    assert "Check the outcome" in client_of(curator).get("/adjudicate/").text
    undo(by(curator), request.pk)
    assert status("A1") == "agreed"
    redo(by(curator), request.pk)
    assert status("A1") == "disputed"
    settled = settle(coder, "A1", "Zorvane", answers={"outcome": "no"})
    assert (status("A1"), settled_versions()[article("A1").pk]) == ("adjudicated", question.added_in)
    undo(by(coder), settled.pk)
    assert status("A1") == "disputed"


def test_the_form(coded, coder, curator):
    client = client_of(curator)
    send = client.get("/articles/").context["send"]
    form = {"key": send["key"], "listed": send["listed"], "to": "recode", "reason": "Why not"}
    assert not client_of(coder).get("/articles/").context["send"]
    assert client_of(coder).post("/articles/send/", form).status_code == 403
    bad = [{"reason": " "}, {"reason": "x" * 5001}, {"to": ""}, {"people": "x"}, {"listed": "x"}, {"ticked": ids("A3")}]
    for change in bad:
        assert client.post("/articles/send/", form | change).status_code == 400
    for _ in range(2):
        page = client.post("/articles/send/", form, follow=True)
    assert Decision.objects.count() == 1 and "2 still to do" in page.text
    client.post("/articles/send/", form | {"key": "k", "to": "adjudicate", "ticked": ids("A1")})
    assert Decision.objects.latest("id").summary == "Sent A1 for adjudication again: Why not"


def test_searches_keep_open_articles_blind(coded, tmp_path, coder):
    load_articles(tmp_path, ["E"], "Disclosure forms provided by the authors are available with the full text.")
    client = client_of(coder)
    submit(client, screen(client), answers={"exclude": "duplicate"})
    assert found(client, answer="exclude:duplicate") == found(client, answer="nothing:yes") == []
    assert found(client, answer="exclude:") == found(client, answer="past:") == ["A1", "A2"]
    assert found(client, elsewhere="on") == ["E"]


def test_a_recoding_does_not_bring_back_an_answer_that_the_adjudicator_dropped(tmp_path, coder, other_coder, curator):
    [pk] = (each.pk for each in load_articles(tmp_path, ["A"]))
    store(coder, "A", entry("A", "Zorvane", answers={"unpaid": "yes"}), exclude="other", exclude_note="A letter")
    store(other_coder, "A", "Zorvane", exclude="no")
    settle(curator, "A", "Zorvane", answers={"exclude": "no"})
    ask()
    request = send_for_recoding(by(curator), [pk], "Outcome")
    recode(coder, exclude="other", exclude_note="A letter", outcome="yes")
    recode(other_coder, exclude="no", outcome="yes")
    undo(by(curator), request.pk)
    assert status("A") == "adjudicated" and settled_answers()[pk] == {"exclude": "no", "outcome": "yes"}
    assert [tie.answers for tie in settled_ties()] == [{}]


def test_a_recoder_finds_a_colleagues_answer_neither_by_search_nor_through_the_api(coded, coder, other_coder, curator):
    ask()
    send_for_recoding(by(curator), ids("A1"), "Outcome")
    recode(coder, outcome="yes")
    [pk] = ids("A1")

    def shown(user):
        api = Api(user)
        texts = [api.get(address).text for address in (f"/api/articles/{pk}/", f"/api/codings/?article={pk}")]
        return [*("outcome" in text for text in texts), found(client_of(user), answer="outcome:yes") == ["A1"]]

    assert (shown(other_coder), shown(coder), shown(curator)) == ([False] * 3, [True] * 3, [True] * 3)
