import pytest

from curation.actions import questions
from curation.actions.questions import Asking
from curation.errors import Refused
from curation.models import Question, Study
from curation.queries.codebook import questions_at
from tests.curation.desk import client_of, load_articles, screen, submit
from tests.curation.loading import load
from tests.curation.study import status

NEW = {"label": "Funder’s role", "form": "choice", "new_choices": "None\r\nDesign\r\n<50%\r\n>50%", "required": "on"}


def version():
    return Study.get().codebook_version


def choices(key):
    return [(each["key"], each["label"], each["retired"]) for each in Question.objects.get(key=key).choices]


def save(client, key, **fields):
    question = Question.objects.get(key=key)
    shown = {f"label:{each['key']}": each["label"] for each in question.choices}
    return client.post(f"/codebook/questions/{key}/", {"seen": version(), "label": question.label, **shown, **fields})


@pytest.fixture
def page(curator):
    client = client_of(curator)
    assert client.post("/codebook/new/article-question/", NEW).status_code == 302
    return client


def test_adding_twice_adds_once(page):
    page.post("/codebook/new/article-question/", NEW)
    question = Question.objects.get(key="funders_role")
    assert (question.added_in, version(), question.required) == (2, 2, True)
    assert [key for key, *_ in choices("funders_role")] == ["none", "design", "50", "50_2"]
    assert "&lt;50%" in page.get("/codebook/").text
    assert "Funder’s role" not in page.get("/codebook/?version=1").text


def test_coders_only_read(page, coder):
    client = client_of(coder)
    assert "Design" in client.get("/codebook/questions/funders_role/").text
    for address in ("new/relation-question/", "questions/funders_role/", "questions/funders_role/change/"):
        assert client.post(f"/codebook/{address}", NEW).status_code == 403


@pytest.mark.parametrize(
    "key",
    ["year", "coder", "organization", "cluster", "basis", "past", "outsidework", "industry_tie", "phase", "1a", "Ab"],
)
def test_a_key_means_one_thing(page, tmp_path, key):
    load(tmp_path, "article_id,statement,Phase\nA1,None.,3\n")
    response = page.post("/codebook/new/article-question/", {"label": "Other", "form": "number", "key": key})
    assert response.status_code == 400 and not Question.objects.filter(label="Other")


@pytest.mark.parametrize(
    "change", [{"new_choices": "Only"}, {"new_choices": "Yes\nYES"}, {"form": "text"}, {"label": "exclude"}]
)
def test_bad_wording(page, change):
    assert (
        page.post("/codebook/new/article-question/", NEW | {"label": "Other", "key": "o"} | change).status_code == 400
    )


def test_choices_are_reworded_reordered_retired_and_added(page):
    before = choices("funders_role")
    change = {"label:none": "No role", "place:50_2": "1", "retired:design": "on", "new_choices": "Analysis"}
    for _ in range(2):
        assert save(page, "funders_role", seen=2, **change).status_code == 302
    assert choices("funders_role") == [
        ("50_2", ">50%", False),
        ("none", "No role", False),
        ("design", "Design", True),
        ("50", "<50%", False),
        ("analysis", "Analysis", False),
    ]
    assert version() == 3 and "<ins>Design (retired)</ins>" in page.get("/codebook/").text
    assert [each["label"] for each in questions_at(2)[-1].choices] == [label for _, label, _ in before]


def test_a_stale_save_keeps_the_text(page):
    save(page, "funders_role", definition="Theirs")
    response = save(page, "funders_role", seen=2, definition="Mine")
    assert response.status_code == 400 and "Mine" in response.text
    assert Question.objects.get(key="funders_role").definition == "Theirs"


def test_reordering(page):
    was = [each.key for each in Question.objects.all()]
    for _ in range(2):
        page.post("/codebook/questions/funders_role/change/", {"before": "funding_status"})
    order = Question.objects.filter(about="article").values_list("key", flat=True)
    assert list(order[:3]) == ["interests_status", "funders_role", "funding_status"]
    assert version() == 3 and [each.key for each in questions_at(2)] == was


def test_what_results_rest_on_cannot_be_broken(page, curator):
    for key in questions.ESSENTIAL:
        page.post(f"/codebook/questions/{key}/change/", {"change": "retire", "seen": version()})
    assert save(page, "interests_status", **{"retired:not_stated": "on"}).status_code == 400
    assert save(page, "exclude", **{"retired:no": "on"}).status_code == 400
    assert save(page, "one_or_more_types", **{"label:yes": "No", "label:no": "Yes"}).status_code == 400
    with pytest.raises(Refused, match="not deleted"):
        questions.edit(curator, "past", version(), Asking("Past", choices=[{"label": "A"}, {"label": "B"}]))
    assert version() == 2
    save(page, "exclude", new_choices="Animal study")
    assert Question.objects.get(key="exclude_note").is_asked({"exclude": "animal_study"})


def test_a_follow_up_keeps_its_question_in_use(page, curator):
    page.post("/codebook/new/article-question/", {"label": "How", "form": "text", "asked_if": "funders_role:design"})
    assert Question.objects.get(key="how").asked_if == {"funders_role": ["design"]}
    with pytest.raises(Refused, match="follows from"):
        questions.set_retired(curator, "funders_role", version(), True)


def test_retiring_settles_its_disputes(page, tmp_path, coder, other_coder):
    load_articles(tmp_path, ["A1"])
    for user, answer in ((coder, "none"), (other_coder, "design")):
        submit(client := client_of(user), screen(client), answers={"funders_role": answer})
    for change, expected in (("retire", "agreed"), ("restore", "disputed")):
        page.post("/codebook/questions/funders_role/change/", {"change": change, "seen": version()})
        assert status("A1") == expected
