from playwright.sync_api import expect

from curation import jobs
from curation.actions import people
from curation.jobs.catalogue import FUNCTIONS
from curation.models import Role


def open_menu_item(page, menu, item):
    sections = page.get_by_role("navigation", name="Sections")
    sections.get_by_text(menu, exact=True).click()
    sections.get_by_role("link", name=item).click()


def test_the_first_admin_joins_invites_a_coder_and_watches_a_job(live_server, page, worker):
    blocked = []
    page.on("console", lambda message: "Content Security Policy" in message.text and blocked.append(message.text))
    page.goto(f"{live_server.url}/join/{people.invite(None, Role.ADMIN, 'first')}/")
    for text, key in [("Ada", "Tab"), ("plum kettle orbit", "Tab"), ("plum kettle orbit", "Enter")]:
        page.keyboard.type(text)
        page.keyboard.press(key)

    open_menu_item(page, "Admin", "People")
    page.get_by_label("Invite someone new").fill("<b>Bo</b>")
    page.keyboard.press("Enter")
    expect(page.locator("#new-link")).to_contain_text("/join/")
    page.context.grant_permissions(["clipboard-read"])
    expect(page.get_by_role("button", name="Copy")).to_be_focused()
    page.keyboard.press("Enter")
    assert page.evaluate("navigator.clipboard.readText()") == page.inner_text("#new-link")
    expect(page.get_by_role("cell", name="<b>Bo</b>")).to_be_visible()

    open_menu_item(page, "Admin", "Jobs")
    page.get_by_role("button", name="Retrain").click()
    expect(page.locator("#job .notice.success")).to_contain_text("nothing to learn", ignore_case=True, timeout=90_000)
    assert blocked == []


def test_a_slow_click_on_cancel_survives_the_polling(live_server, sign_in, admin):
    job = jobs.submit("recluster", FUNCTIONS["recluster"], admin)
    page = sign_in(admin)
    page.goto(live_server.url + job.get_absolute_url())
    page.get_by_role("button", name="Cancel").hover()
    page.mouse.down()
    for _ in range(2):
        page.wait_for_event("requestfinished", lambda request: "hx-request" in request.headers)
    page.mouse.up()
    expect(page.locator("#job .tag")).to_have_text("Cancelled")


def test_a_menu_closes_on_escape_and_when_the_focus_leaves(live_server, sign_in, coder):
    page = sign_in(coder)
    page.goto(live_server.url)
    menu, link = page.get_by_text("More", exact=True), page.get_by_role("link", name="Doubts")
    for last_key in ("Escape", "Tab"):
        menu.press("Enter")
        page.keyboard.press("Tab")
        expect(link).to_be_focused()
        page.keyboard.press(last_key)
        expect(link).to_be_hidden()
