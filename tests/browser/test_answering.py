"""Answers on the Code and Adjudicate screens, in Chromium."""

from playwright.sync_api import expect

from curation.models import Coding, Question, Relation
from curation.queries.settled import settled_answers, settled_ties
from tests.browser.test_coding import A, B, desk, page, saved, stored  # noqa: F401
from tests.curation.desk import article, entry, store

# ruff: noqa: F811
POINTER = "Disclosure forms provided by the authors are available with the full text of this article."
PLAIN = {"interests_status": "declared_none", "funding_status": "not_stated", "exclude": "no"}


def answers(identifier="T1"):
    return Coding.objects.get(article=article(identifier), current=True).answers


def ask(key, form, about="article", choices=(), **more):
    choices = [{"key": each.lower(), "label": each, "retired": False} for each in choices]
    Question.objects.create(about=about, form=form, key=key, label=key.title(), choices=choices, **more)


def test_statuses_follow_the_relations_also_in_a_correction(desk):
    page, hands = desk()
    hands.press("n")
    stored(page)
    assert answers() == PLAIN
    hands.press("u")
    expect(page.get_by_text("correcting your coding")).to_be_visible()
    expect(page.locator("#revert")).to_be_hidden()
    hands.press("Enter")
    hands.fill("ash", "cons;funded", "mar")
    hands.press("Control+Enter")
    stored(page)
    assert answers() == PLAIN | {"interests_status": "declared", "funding_status": "declared"}


def test_not_stated_held_elsewhere_and_exclusion_are_a_key_or_two_away(desk):
    page, hands = desk()
    ask("outcome", "choice", choices=["Favourable"], required=True)
    page.reload()
    expect(page.locator("#tally")).to_have_text("0 relations")
    hands.press("h", "h", "s", "Shift+H", "3", "4", "5")
    page.get_by_text("Other reason").click()
    hands.press("u", "Control+Enter")
    stored(page)
    assert answers() == {"interests_status": "not_stated", "funding_status": "held_elsewhere", "exclude": "duplicate"}


def test_a_pointer_asks_for_the_status(desk):
    page, hands = desk(f"{POINTER} Funding: none.")
    expect(page.locator("#elsewhere")).to_be_visible()
    hands.press("n")
    expect(page.locator("#toast")).to_contain_text("Answer “Interests”")
    assert not Coding.objects.exists()
    hands.press("Enter")
    stored(page)
    assert answers() == PLAIN | {"interests_status": "held_elsewhere", "funding_status": "declared_none"}


def test_outside_text_is_coded_and_reaches_the_adjudicator(desk, other_coder, live_server):
    page, hands = desk(POINTER)
    store(other_coder, "T1", interests_status="held_elsewhere", outside_source="The journal")
    hands.press("h", "p")
    page.keyboard.insert_text("Ashgrove: fees from Zorvane Pharma. Birchall: shares in Quillotex.")
    hands.press("Tab")
    hands.fill("ICMJE forms")
    hands.press("Enter")
    hands.fill("ash", "cons", "zor", "bir", "equity")
    hands.select("Quillotex")
    hands.press("Control+Enter")
    assert stored(page) == {(A, "Consultant", "Zorvane Pharma"), (B, "Equity", "Quillotex")}
    page.goto(f"{live_server.url}/adjudicate/")
    expect(page.locator(".passage mark")).to_have_text("Zorvane Pharma")
    hands.press("o", "o", "Enter")
    expect(page.locator("#toast")).to_contain_text("Adjudicated T1")
    settled = settled_answers()[article("T1").pk]
    assert settled["outside_source"] == "ICMJE forms\n\nThe journal" and "Quillotex" in settled["outside_text"]


def test_a_curators_questions_are_required_drafted_and_corrected(desk):
    ask("outcome", "choice", choices=["Favourable", "Neutral"], required=True)
    ask("patients", "number")
    ask("amount", "number", "relation", required=True)
    ask("role", "text", "relation")
    page, hands = desk()
    hands.press("5")
    hands.fill("many")
    hands.press("Enter")
    hands.fill("ash", "cons", "mar")
    expect(page.locator("#toast")).to_contain_text("Answer “Amount”")
    hands.press("ArrowDown", "Enter")
    hands.fill("1500.0;inst;unp;role: chair, 2019")
    saved(page)
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(page.locator("#relations .tag")).to_have_count(4)
    hands.press("Control+Enter")
    expect(page.locator("#toast")).to_contain_text("takes a number")
    hands.press("Control+a")
    hands.fill("120")
    hands.press("2")
    stored(page)
    given = PLAIN | {"interests_status": "declared", "outcome": "neutral", "patients": "120"}
    details = {"amount": "1500", "recipient": "institution", "unpaid": "yes", "role": "chair, 2019"}
    assert answers() == given and Relation.objects.get().answers == details
    hands.press("u")
    expect(page.get_by_text("correcting your coding")).to_be_visible()
    hands.press("4", "1", "d")
    hands.fill("family")
    hands.press("Control+Enter")
    stored(page)
    assert answers() == given | {"outcome": "favourable"}
    assert Relation.objects.get(coding__current=True).answers == details | {"recipient": "family"}


def test_one_or_more_types_for_18_organisations_takes_at_most_10_actions(desk, other_coder):
    listed = ", ".join(f"Firm{letter}" for letter in "abcdefghijklmnopq") + ", and Firmr"
    page, hands = desk(f"Dr Ashgrove advised, spoke for or was funded by {listed}. Dr Birchall consults for Marvane.")
    hands.click("Ashgrove")
    hands.fill("cons;speak;grant;or")
    hands.select(listed)
    hands.press(";", "Enter")
    assert hands.actions <= 10
    expect(page.locator("#tally")).to_have_text("54 relations, counting as 18 ties")
    # The mark goes with the types that it was given for.
    hands.fill("bir", "cons;honor", "mar")
    expect(page.locator("#tally")).to_have_text("56 relations, counting as 20 ties")
    hands.press("Escape", "j", "o")
    expect(page.locator("#tally")).to_have_text("56 relations, counting as 19 ties")
    hands.press("Control+Enter")
    store(other_coder, "T1", *(entry("T1", name, how, who) for who, how, name in stored(page)))
    assert [(tie.relationship, len(tie.possible_types)) for tie in settled_ties()] == [(None, 3)] * 18 + [(None, 2)]


def test_a_draft_from_before_there_were_questions_opens(desk, coder):
    page, hands = desk()
    tie = entry("T1", "Marvane", author=A)
    group = {"id": "g", "who": [tie.author], "how": [tie.relationship], "organisations": [{"text": "Marvane"}]}
    fields = {"who": [], "how": [], "organisations": [], "type": [], "kept": [], "typed": {}, "editing": None}
    coder.assignments.update(draft={"groups": [group], "entry": fields}, draft_version="v")
    page.reload()
    expect(page.locator("#tally")).to_have_text("1 relation")
    hands.press("Control+Enter")
    assert stored(page) == {(A, "Consultant", "Marvane")} and answers()["interests_status"] == "declared"


def take(page, text):
    side = page.locator(".conflict.current .side", has_text=text)
    page.keyboard.press(side.get_attribute("data-key"))


def test_answers_are_adjudicated_with_the_relations_and_undone(desk, coder, other_coder, live_server):
    ask("outcome", "choice", choices=["Favourable", "Neutral"])
    ask("patients", "number")
    page, hands = desk()

    def ties(recipient):
        return [entry("T1", name, author=A, answers={"recipient": recipient}) for name in ("Marvane", "Novellix")]

    funder = entry("T1", "Pfennor", "Funded the study", None)
    store(coder, "T1", *ties("self"), funder, funding_status="declared", outcome="neutral", patients="10")
    store(other_coder, "T1", *ties("family"), funding_status="not_stated", outcome="favourable", patients="12")
    page.goto(f"{live_server.url}/adjudicate/")
    expect(page.locator("#tally")).to_have_text("1 of 6 conflicts answered")
    letter = page.locator(".conflict.current .side", has_text="Family").get_attribute("data-key")
    hands.press(f"Shift+{letter.upper()}", "o")
    expect(page.get_by_text("follows the relations: Declared")).to_be_visible()
    take(page, "Neutral")
    hands.press("Enter")
    expect(page.locator("#toast")).to_contain_text("1 still to answer")
    hands.press("e", "Control+a")
    hands.fill("11")
    hands.press("Enter")
    expect(page.locator("#toast")).to_contain_text("Adjudicated T1")
    pk = article("T1").pk
    assert settled_answers()[pk] == {"funding_status": "declared", "outcome": "neutral", "patients": "11"}
    assert sorted(tie.answers.get("recipient", "") for tie in settled_ties()) == ["", "family", "family"]
    expect(page.get_by_text("No article is in dispute")).to_be_visible()
    hands.press("u")
    expect(page.locator("#tally")).to_have_text("6 of 6 conflicts answered")
    assert settled_answers()[pk] == {} and len(settled_answers().disputed[pk]) == 3
