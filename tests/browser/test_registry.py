import re

from playwright.sync_api import expect

from tests.browser.test_queues import press, saved, visit
from tests.curation.study import load_names, name
from tests.curation.test_registry import AGENCY, COUNCIL, USES, ZORVANE, link_of, load_councils, load_registry


def test_the_registry_queue_by_keyboard(tmp_path, sign_in, curator, live_server):
    load_names(tmp_path, USES)
    load_registry(tmp_path)
    page = sign_in(curator)
    page.goto(live_server.url)

    visit(page, "y", "Registry")
    press(page, "y n s")
    page.keyboard.type("quillo")
    expect(page.locator("#registry-search .options button")).to_have_text([re.compile("Quillotex")])
    press(page, "ArrowDown Enter")
    saved(page, "Linked “Pellucarn” to Quillotex Devices")
    press(page, "f")
    expect(page.locator("main")).to_contain_text("Go back to those that you skipped")
    links = [link_of(text) for text in (AGENCY, ZORVANE, "Pellucarn", "Ministry of Remedies")]
    assert links == [("confirmed", "r:2"), ("absent", ""), ("confirmed", "r:6"), ("automatic", "r:3")]

    press(page, "u")
    expect(page.locator(".current")).to_contain_text("Pellucarn")
    assert link_of("Pellucarn") == ("doubtful", "")


def test_a_suggested_meaning_is_taken_by_keyboard(tmp_path, sign_in, curator, live_server):
    load_councils(tmp_path, curator)
    page = sign_in(curator)
    page.goto(f"{live_server.url}/names/{name(COUNCIL).pk}/meanings/")
    press(page, "j y")
    saved(page, f"means “{COUNCIL} of Canada” in 1 article")
