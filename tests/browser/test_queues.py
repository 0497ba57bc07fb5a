"""The daily work, in Chromium, by keyboard."""

import csv

import pytest
from playwright.sync_api import expect

from curation.models import Decision, Dyad
from curation.queries.exports import EXPORTS
from tests.browser.inspection import Inspection
from tests.curation.loading import export
from tests.curation.study import cluster, load_codings, members, name, recluster, status

ZORVANE = ["Zorvane"] * 9 + ["Zorvane Inc"] * 3 + ["Zorvane Canada"] * 2 + ["Zorvane Ltd"]
PAIRS = [("Marbrelle Institute", "Marbrelle Inst"), ("Tessidor Trust", "Tessidor Trus"), ("Orbisant", "Orbisant AG")]


@pytest.fixture
def page(page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    assert errors == []


@pytest.fixture
def work(tmp_path, sign_in, admin, live_server):
    rows = [(f"N{index}", "ana", text) for index, text in enumerate(ZORVANE + ["Quillotex"] * 4 + ["Quillotex Ltd"])]
    rows += [("D1", "ana", "Hawthrex"), ("D1", "ben", "Hawthrex", "Equity"), ("D1", "ana", "Vellacourt", "Patent")]
    rows += [("D2", "ana", "Dunmarrow"), ("D2", "ben", "Kestrelia")]
    rows += [(f"P{n}", coder, text) for n, pair in enumerate(PAIRS) for coder, text in zip("xy", pair, strict=True)]
    load_codings(tmp_path, rows)
    recluster()
    page = sign_in(admin)
    page.goto(live_server.url)
    return page


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def visit(page, letter, title):
    press(page, f"g {letter}")
    expect(page).to_have_title(f"{title} · COI Curator")
    page.wait_for_load_state()


def saved(page, message):
    expect(page.locator("#toast")).to_contain_text(message)
    expect(page.locator("#save-state")).to_have_text("Saved")
    expect(page.locator("main[aria-busy=true]")).to_have_count(0)


def tab_to(page, control):
    for _ in range(40):
        if control.evaluate("control => control === document.activeElement"):
            return
        press(page, "Tab")
    pytest.fail("Tab never reaches this control.")


def open_automatic_dyads(page):
    visit(page, "d", "Dyads")
    tab_to(page, page.locator(".tabs").get_by_text("Automatic"))
    press(page, "Enter")
    expect(page.locator(".dyad")).to_have_count(3)
    expect(page.locator(".dyad.current")).to_have_count(1)


def test_the_whole_job_by_keyboard(work, worker, tmp_path):
    page = work
    visit(page, "a", "Adjudicate")
    expect(page.locator("#statement mark")).to_have_text("Hawthrex")
    press(page, "Enter")
    expect(page.locator("#toast")).to_contain_text("2 still to answer")
    press(page, "o x n Tab Tab")
    page.keyboard.type("Wexcombe")
    press(page, "Enter Enter")
    saved(page, "Adjudicated D1: 3 relations")
    press(page, "s Enter")
    expect(page.locator("main")).to_contain_text("No article is in dispute")
    assert members("Dunmarrow") == {"Dunmarrow", "Kestrelia"}

    open_automatic_dyads(page)
    press(page, "y")
    saved(page, "are the same organisation")

    visit(page, "c", "Clusters")
    expect(page.locator("h1")).to_have_text("Zorvane")
    leaving = set(page.locator("#members tbody td:nth-child(2)").all_inner_texts()[:2])
    press(page, "Space j Space s")
    saved(page, "Split")
    assert members(min(leaving)) == leaving
    press(page, "m")
    page.keyboard.type("quillo")
    expect(page.locator("#merge .options button")).to_have_count(1)
    press(page, "ArrowDown Enter")
    saved(page, "Merged “Quillotex”")
    assert "Quillotex" in members("Zorvane")
    press(page, "u")
    saved(page, "Undid: Merged")
    press(page, "a")
    saved(page, "Accepted “Zorvane” with 2 names")

    visit(page, "j", "Jobs")
    tab_to(page, page.get_by_role("button", name="Recluster"))
    press(page, "Enter")
    expect(page.locator("main")).to_contain_text("What changed", timeout=60_000)

    visit(page, "e", "Export")
    press(page, "j " * (list(EXPORTS).index("clusters") + 1))
    with page.expect_download() as download:
        press(page, "Enter")
    with download.value.path().open(encoding="utf-8-sig") as file:
        exported = {row["name"]: row["cluster"] for row in csv.DictReader(file)}
    assert len({exported[text] for text in ("Zorvane", min(leaving), "Quillotex", "Wexcombe")}) == 4
    assert exported[min(leaving)] == exported[max(leaving)]
    ties = {
        (row["relationship"], row["organisation"]) for row in export(tmp_path, "relations") if row["article_id"] == "D1"
    }
    assert ties == {("Consultant", "Hawthrex"), ("Equity", "Hawthrex"), ("Patent", "Wexcombe")}


def delay_saves(page):
    held = []
    page.route("**/decide/**", lambda route: held.append(route))

    def release():
        while not held:
            page.wait_for_timeout(20)
        page.unroute("**/decide/**")

    return release


def test_keys_typed_during_a_save_wait_for_the_same_cluster(work):
    visit(work, "c", "Clusters")
    release = delay_saves(work)
    press(work, "x x c Z e d Enter")
    release()
    saved(work, "Renamed “Zorvane” to “Zed”")
    assert len(members("Zorvane")) == 2


def test_a_second_key_does_not_accept_a_cluster_that_nobody_saw(work):
    visit(work, "c", "Clusters")
    release = delay_saves(work)
    press(work, "a a")
    expect(work.locator("#toast")).to_contain_text("already answered")
    release()
    expect(work.locator("h1")).to_have_text("Quillotex")
    assert Decision.objects.count() == 1


def test_answers_survive_a_lost_connection_and_a_reload(work):
    open_automatic_dyads(work)
    work.route("**/decide/**", lambda route: route.abort())
    press(work, "y n")
    expect(work.locator("#save-state")).to_contain_text("No connection")
    work.reload()
    work.unroute("**/decide/**")
    saved(work, "different organisations")
    assert sorted(Dyad.objects.values_list("state", flat=True)) == ["automatic", "confirmed", "rejected"]


def test_an_answer_is_kept_for_as_long_as_the_server_or_its_proxy_is_away(work):
    away = [{"status": 503, "body": "<h1>Away</h1>"}, {"status": 502, "json": {"message": "Bad gateway"}}]
    # After a wait, one error as the server comes back must not count as the last try.
    away += [{"status": 429}, {"status": 500}]
    open_automatic_dyads(work)
    work.route("**/decide/**", lambda route: route.fulfill(**away.pop(0)) if away else route.continue_())
    press(work, "n")
    expect(work.locator("#save-state")).to_contain_text("1 kept here")
    expect(work.locator("#toast")).to_contain_text("different organisations", timeout=30_000)
    assert Decision.objects.count() == 1


def test_an_expired_sign_in_keeps_the_adjudication(work, sign_in, admin):
    visit(work, "a", "Adjudicate")
    press(work, "a")
    work.reload()
    expect(work.locator("#tally")).to_have_text("1 of 2 conflicts answered")
    work.context.clear_cookies(name="sessionid")
    press(work, "x Enter")
    expect(work.locator("#save-state")).to_contain_text("your work is kept")
    sign_in(admin)
    saved(work, "Adjudicated D1")
    assert status("D1") == "adjudicated"
    press(work, "u")
    expect(work.locator("#tally")).to_have_text("2 of 2 conflicts answered")


def test_a_contradiction_asks_first(work, live_server):
    visit(work, "c", "Clusters")
    press(work, "a")
    saved(work, "Accepted")
    work.goto(f"{live_server.url}/clusters/?name={name('Zorvane').pk}")
    for answer, size in (("Escape", 4), ("Enter", 3)):
        press(work, "x")
        expect(work.locator("#question")).to_contain_text("Accepted “Zorvane”")
        expect(work.locator("#question")).to_be_visible()
        press(work, answer)
        expect(work.locator("main[aria-busy=true]")).to_have_count(0)
        assert len(members("Zorvane")) == size


def test_the_question_of_a_contradiction_is_accessible(work, live_server):
    inspection = Inspection(work, live_server.url)
    visit(work, "c", "Clusters")
    press(work, "a")
    saved(work, "Accepted")
    work.goto(f"{live_server.url}/clusters/?name={name('Zorvane').pk}")
    press(work, "x")
    expect(work.locator("#question")).to_be_visible()
    inspection.look("#question")
    assert [fault for fault in inspection.faults if "status of 409" not in fault] == []


def test_type_mark_and_cut_by_key_and_undo_by_mouse(work):
    visit(work, "c", "Clusters")
    press(work, "t 2")
    saved(work, "to corporation")
    press(work, "p 2")
    saved(work, "as placeholder")
    press(work, "[ s")
    saved(work, "Split")
    work.locator("#toast").get_by_role("button", name="Undo").click()
    saved(work, "Undid: Split")
    assert cluster("Zorvane").type == "corporation" and len(members("Zorvane")) == 3


def test_a_double_click_does_not_accept_the_next_cluster_too(work):
    visit(work, "c", "Clusters")
    work.get_by_role("button", name="Accept").click()
    expect(work.locator("h1")).to_have_text("Quillotex")
    saved(work, "Accepted")
    work.mouse.down(click_count=2)
    work.mouse.up(click_count=2)
    work.wait_for_timeout(300)
    assert Decision.objects.count() == 1


def test_going_back_does_not_ask_an_answered_dyad_again(work):
    open_automatic_dyads(work)
    press(work, "y")
    saved(work, "are the same organisation")
    visit(work, "h", "History")
    work.go_back()
    expect(work.locator(".dyad:not(:has([aria-pressed=true]))")).to_have_count(2, timeout=2000)


def test_late_search_results_leave_the_focus_on_the_choice(work):
    visit(work, "c", "Clusters")
    press(work, "m")
    work.keyboard.type("quill")
    choice = work.locator("#merge .options button").first
    expect(choice).to_contain_text("Quillotex")
    press(work, "ArrowDown")
    replaced = choice.element_handle()
    work.locator("#merge [name=q]").dispatch_event("input")
    replaced.wait_for_element_state("hidden")
    expect(choice).to_be_focused()
