"""Every kind of screen is accessible in light and dark, fits a tablet, and leaves the console clean."""

from io import StringIO

import pytest
from playwright.sync_api import expect

from curation.actions import people
from curation.management.commands.demo import Command as Demo
from curation.models import Name, Role
from curation.views.navigation import MENUS
from tests.browser.inspection import LAPTOP, TABLET, Inspection
from tests.curation.demo_work import fill_other_pages
from tests.curation.desk import client_of
from tests.curation.walk import Walk, restart_ids


@pytest.fixture
def inspection(page, live_server):
    return Inspection(page, live_server.url)


def test_every_page_of_the_demo(inspection, sign_in, admin, tmp_path, run_jobs):
    restart_ids()
    Demo(stdout=StringIO()).build()
    fill_other_pages(tmp_path, admin, run_jobs)
    ambiguous = Name.objects.filter(mark="ambiguous").earliest("id")
    starts = ["/search/?q=zel", f"/names/{ambiguous.pk}/meanings/"]
    pages = Walk(client_of(admin), pages_only=True).run([1], [], starts).pages
    assert len(pages) > sum(map(len, MENUS.values()))

    page = sign_in(admin)
    for address in pages.values():
        inspection.visit(address)

    inspection.visit(ambiguous.get_absolute_url())
    for key, dialog in [("p", "#question"), ("?", "#help")]:
        page.keyboard.press(key)
        expect(page.locator(dialog)).to_be_visible()
        inspection.look(dialog)
        page.keyboard.press("Escape")
    for menu in page.locator(".top summary").all():
        menu.click()
        inspection.look(".top")
    # The demo uses every queue, so its bar is the longest.
    for size, whole in [(LAPTOP, ".top"), (TABLET, ".top nav")]:
        page.set_viewport_size(size)
        assert page.locator(whole).bounding_box()["height"] < 50, size
    assert not inspection.faults, "\n".join(inspection.faults)


def test_an_empty_study_signing_in_and_refusals(inspection, sign_in, admin, coder):
    page = inspection.page
    inspection.visit("/join/used/", 404)
    inspection.visit(f"/join/{people.invite(None, Role.CODER, 'new')}/")
    inspection.visit("/sign-in/")
    page.get_by_label("Name").fill("nobody")
    page.get_by_label("Password").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_visible()
    inspection.look()

    sign_in(coder)
    inspection.visit("/people/", 403)
    inspection.visit("/nowhere/", 404)
    sign_in(admin)
    inspection.visit("/")
    for address in page.eval_on_selector_all(".top nav a", "(links) => links.map((link) => link.pathname)"):
        inspection.visit(address)
    assert not inspection.faults, "\n".join(inspection.faults)


def test_a_faulty_screen_is_noticed(inspection):
    inspection.visit("/sign-in/")
    inspection.page.evaluate("""() => {
        const main = document.querySelector("main");
        main.insertAdjacentHTML("beforeend", '<button></button><p style="color: red">Inline</p>');
        main.style.cssText = "min-width: 900px; color: light-dark(black, #333)";
    }""")
    inspection.look()
    for fault in ("light: button-name", "dark: color-contrast", "scrolls sideways", "Content Security Policy"):
        assert fault in "".join(inspection.faults)
