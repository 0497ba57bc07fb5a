from playwright.sync_api import expect

from tests.browser.test_queues import press, saved, visit
from tests.curation.test_audits import load_spellings


def test_an_audit_is_drawn_and_answered_by_keyboard(tmp_path, sign_in, curator, live_server):
    load_spellings(tmp_path)
    page = sign_in(curator)
    page.goto(live_server.url)
    visit(page, "u", "Audits")
    page.get_by_label("Sample").fill("8")
    press(page, "Enter")
    expect(page.get_by_role("heading", name="0 of 8 answered")).to_be_visible()
    page.wait_for_load_state()
    press(page, "Enter")
    expect(page.locator(".dyad.current")).to_be_visible()

    press(page, "y y y y f n")
    expect(page.locator(".dyad")).to_have_count(2)
    saved(page, "different organisations")
    press(page, "u")
    expect(page.locator(".dyad")).to_have_count(3)
    saved(page, "Undid")
    press(page, "y y n")
    page.get_by_role("link", name="See the result").click()
    expect(page.locator("main")).to_contain_text("0.857 95% Wilson interval 0.487 to 0.974")
    expect(page.locator("main")).to_contain_text("1 unsure")
