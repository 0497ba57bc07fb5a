"""The Code screen in Chromium. A click, a selection, a key command and a completed field each count as one action."""

import pytest
from playwright.sync_api import expect

from curation.actions.batches import Rules, create_batch
from curation.models import Assignment, Coding, Relation
from tests.curation.desk import article, entry, load_articles, store

# Invented, with the shape of the thesis's Table 3-1: four authors, four types, five names and 14 relations.
STATEMENT = (
    "Dr Ashgrove reports having received research grant support and lecture fees from Brantley-Moss Quill (BMQ) and "
    "Marvane; Dr Birchall grant support from Novellix; Dr Cedrone grant support and lecture fees from Novellix, as "
    "well as lecture fees from BMQ and Pfennor; and Dr Dunmore consulting fees from Novellix and lecture fees from "
    "Pfennor and Novellix. Harlow and Sefton Hospital has been awarded patents regarding the use of a peptide in "
    "selected survivors of stroke; Dr Ashgrove and Dr Cedrone are among the coinventors."
)
A, B, C, D = AUTHORS = ("Ashgrove, M.", "Birchall, T.", "Cedrone, L.", "Dunmore, P.")
GRANT, LECTURE, HOSPITAL = "Received research grant directly", "Speakers' bureau", "Harlow and Sefton Hospital"
TABLE = {
    *((A, how, name) for how in (GRANT, LECTURE) for name in ("Brantley-Moss Quill", "Marvane")),
    *((who, "Patent", HOSPITAL) for who in (A, C)),
    *((who, GRANT, "Novellix") for who in (B, C)),
    *((who, LECTURE, name) for who in (C, D) for name in ("Novellix", "Pfennor")),
    (C, LECTURE, "BMQ"),
    (D, "Consultant", "Novellix"),
}


class Hands:
    def __init__(self, page):
        self.page, self.actions = page, 0

    def press(self, *keys):
        for key in keys:
            self.actions += 1
            self.page.keyboard.press(key)

    def fill(self, *fields):
        """Each value counts as a completed field, also where one field takes several."""
        for values in fields:
            self.actions += len(values.split(";"))
            self.page.keyboard.type(values)
            self.page.keyboard.press("Enter")

    def _box(self, words, nth):
        return self.page.evaluate(
            """([words, nth]) => {
                const node = document.querySelector("#statement").firstChild, range = new Range();
                let start = -1;
                for (let n = 0; n <= nth; n++) start = node.data.indexOf(words, start + 1);
                range.setStart(node, start), range.setEnd(node, start + words.length);
                const boxes = [...range.getClientRects()], [first, last] = [boxes[0], boxes.at(-1)];
                return [first.left + 1, first.top + 8, last.right - 1, last.top + 8];
            }""",
            [words, nth],
        )

    def click(self, words, nth=0):
        self.actions += 1
        left, top, _, _ = self._box(words, nth)
        self.page.mouse.click(left + 6, top)
        self.page.evaluate("new Promise((done) => setTimeout(done))")

    def select(self, words, nth=0):
        self.actions += 1
        left, top, right, bottom = self._box(words, nth)
        self.page.mouse.move(left, top)
        self.page.mouse.down()
        self.page.mouse.move(right, bottom)
        self.page.mouse.up()
        self.page.evaluate("new Promise((done) => setTimeout(done))")


@pytest.fixture
def page(page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    assert errors == []


@pytest.fixture
def desk(tmp_path, sign_in, coder, admin, live_server):
    def desk(statement=STATEMENT, authors=AUTHORS, **rules):
        loaded = load_articles(tmp_path, ["T1", "T2"], statement, authors)
        create_batch(admin, Rules("First", **rules), [each.pk for each in loaded])
        page = sign_in(coder)
        page.goto(f"{live_server.url}/code/")
        expect(page.locator("#tally")).to_have_text("0 relations")
        return page, Hands(page)

    return desk


def stored(page, then="T2"):
    expect(page.locator("h1")).to_have_text(then)
    return set(Relation.objects.filter(coding__current=True).values_list("author__name", "relationship__key", "typed"))


def saved(page):
    expect(page.locator("#save-state")).to_have_text("Saved")


def test_the_table_takes_at_most_30_actions_from_scratch(desk):
    page, hands = desk()
    hands.press("Enter")
    hands.fill("ash", "grant;lect", "bran;mar")
    hands.fill("bir;ced", "grant", "nov")
    hands.fill("ced;dun", "lect", "nov;pf")
    hands.fill("ced", "", "bmq")
    hands.fill("dun", "cons", "nov")
    hands.fill("ash;ced", "pat", "harlow and")
    hands.press("Control+Enter")
    assert stored(page) == TABLE and len(TABLE) == 14
    print("actions from scratch:", hands.actions)
    assert hands.actions <= 30
    spans = Relation.objects.values_list("author__name", "typed", "span_start", "span_end")
    assert all(STATEMENT[start:end] == typed for _, typed, start, end in spans)
    assert {start > STATEMENT.index(who[:-4]) for who, typed, start, _ in spans if typed == "Novellix"} == {True}
    assert not Coding.objects.get().assisted and Coding.objects.get().seconds is not None


def test_the_table_takes_at_most_8_actions_from_suggestions(desk):
    page, hands = desk(suggestions="both")
    hands.press("Control+Enter")
    expect(page.locator("#toast")).to_contain_text("There are no relations")
    hands.actions = 0
    # The shipped model's own suggestions, with what a coder would do about its two likely slips.
    offered = page.locator("#suggested").inner_text()
    if "(BMQ)" in offered:
        hands.select("Brantley-Moss Quill")
    hands.press("Shift+A")
    if "Patent" not in offered:
        hands.press("Enter")
        hands.fill("ash;ced", "pat", "harlow and")
    hands.press("Control+Enter")
    assert stored(page) == TABLE
    print("actions from suggestions:", hands.actions)
    assert hands.actions <= 8 and Coding.objects.get().assisted


def test_the_mouse_keeps_the_span_and_splits_a_list(desk):
    text = "🙂 T.B. advises Novellix, Harlow and Sefton Ltd, and Pfennor; he owns none of Novellix."
    page, hands = desk(text)
    hands.click("T.B.")
    page.get_by_role("option", name="Consultant").click()
    hands.select("ovellix, Harlow and Sefton Ltd, and Pfennor;")
    hands.press(";", "Enter")
    hands.select("Novellix", nth=1)
    page.locator("#entry-how").click()
    hands.fill("equity")
    hands.press("Control+Enter")
    names = ("Novellix", "Harlow and Sefton Ltd", "Pfennor")
    assert stored(page) == {(B, "Equity", "Novellix"), *((B, "Consultant", name) for name in names)}
    assert Relation.objects.get(relationship__key="Equity").span_start == text.rindex("Novellix")


def test_authors_are_found_garbled_added_and_never_guessed(desk):
    page, hands = desk("Zorvane paid them all.", ("MA14ller, K.", "Abel, J.", "Arden, J."))
    hands.press("Enter")
    hands.fill("JA")
    expect(page.locator("#toast")).to_contain_text("fits more than one author")
    hands.press("ArrowDown", "ArrowDown", ";")
    page.keyboard.type("Müller;Newcombe, R.")
    hands.press("ArrowUp")
    hands.fill("", "honor", "zor")
    hands.fill("all", "equity;funded", "-")
    hands.press("Control+Enter")
    assert stored(page) == {
        *((who, "Honorarium", "Zorvane") for who in ("Arden, J.", "MA14ller, K.", "Newcombe, R.")),
        *((who, "Equity", "") for who in ("Abel, J.", "Arden, J.", "MA14ller, K.")),
        (None, "Funded the study", ""),
    }


def test_nothing_declared_is_one_key_and_can_be_corrected(desk):
    page, hands = desk()
    hands.press("n")
    assert stored(page) == set() and Coding.objects.count() == 1
    hands.press("u")
    expect(page.get_by_text("correcting your coding")).to_be_visible()
    hands.press("Enter")
    hands.fill("ash", "cons", "mar", "bir", "", "nov")
    hands.press("Escape", "j", "x", "x", "u", "e")
    hands.fill("", "equity", "")
    hands.press("Control+Enter")
    assert stored(page) == {(A, "Consultant", "Marvane"), (A, "Equity", "Marvane")}


def test_a_correction_that_was_left_says_so_and_can_be_reverted(desk, coder, live_server):
    page, hands = desk()
    store(coder, "T1", entry("T1", "Marvane", author=A))
    page.goto(f"{live_server.url}/code/?article={article('T1').pk}")
    expect(page.locator("#tally")).to_have_text("1 relation")
    expect(page.locator("#revert")).to_be_hidden()
    hands.press("x")
    saved(page)
    page.reload()
    expect(page.locator("#revert")).to_be_visible()
    hands.press("r")
    expect(page.locator("#tally")).to_have_text("1 relation")
    saved(page)
    assert not Assignment.objects.filter(draft__isnull=False).exists()
    hands.press("u")
    expect(page.locator("#tally")).to_have_text("0 relations")


def test_a_draft_survives_a_lost_connection_a_reload_and_another_browser(desk):
    page, hands = desk()
    page.route("**/code/draft/", lambda route: route.abort())
    hands.press("m")
    page.keyboard.type("Is BMQ one company?")
    hands.press("Escape", "Enter")
    hands.fill("ash", "cons", "mar")
    page.keyboard.type("bir")
    expect(page.locator("#save-state")).to_contain_text("No connection")
    page.reload()
    expect(page.locator("#entry-who")).to_have_value("bir")
    page.unroute("**/code/draft/")
    page.wait_for_function("() => !Object.keys(localStorage).some((key) => key.startsWith('coding:'))")
    page.reload()
    expect(page.locator("#tally")).to_have_text("1 relation")
    hands.press("Control+Enter")
    expect(page.locator("#toast")).to_contain_text("Finish the relation")
    hands.press("Escape", "c", "Control+Enter")
    assert stored(page) == {(A, "Consultant", "Marvane")} and Coding.objects.get().note == "Is BMQ one company?"
    assert not Assignment.objects.filter(draft__isnull=False).exists()


def test_two_windows_lose_neither_draft(desk):
    page, hands = desk()
    second = page.context.new_page()
    second.goto(page.url)
    for window, fields in ((page, ("ash", "cons", "mar")), (second, ("bir", "equity", "nov"))):
        Hands(window).press("Enter")
        Hands(window).fill(*fields)
        saved(window)
    expect(second.locator("#tally")).to_have_text("2 relations")
    hands.press("Control+Enter")
    assert len(stored(page)) == 1
    second.keyboard.press("Control+Enter")
    expect(second.get_by_text("correcting your coding")).to_be_visible()
    expect(second.locator("#tally")).to_have_text("2 relations")
    second.keyboard.press("Control+Enter")
    assert len(stored(second)) == 2


def test_a_skip_needs_a_reason(desk):
    page, hands = desk()
    hands.press("f", "Enter")
    hands.fill("I wrote it")
    assert stored(page) == set() and Assignment.objects.get(article__identifier="T1").skip_reason == "I wrote it"


def test_the_adjudicator_gets_the_span_and_the_note(desk, other_coder, live_server):
    page, hands = desk()
    store(other_coder, "T1")
    hands.press("m")
    page.keyboard.type("The last mention counts.")
    hands.select("Novellix", nth=3)
    hands.fill("ash", "cons", "")
    hands.press("Control+Enter")
    stored(page)
    page.goto(f"{live_server.url}/adjudicate/")
    expect(page.locator(".notice")).to_have_text("A coder's note: The last mention counts.")
    expect(page.locator(".passage mark")).to_have_text("Novellix")
    before = page.evaluate("document.querySelector('.passage mark').previousSibling.data")
    assert before.endswith("Pfennor and ")
    hands.press("o", "Enter")
    expect(page.locator("#toast")).to_contain_text("Adjudicated T1")
    consensus = Relation.objects.get(coding__is_consensus=True, coding__article=article("T1"))
    assert consensus.span_start == STATEMENT.rindex("Novellix")
