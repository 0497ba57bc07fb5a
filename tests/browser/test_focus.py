import csv

from playwright.sync_api import expect

from tests.browser.test_queues import press, saved, visit
from tests.curation.terms import TERMS, load_articles_with_ties


def test_from_a_term_list_to_the_report(tmp_path, sign_in, curator, live_server, start_worker):
    load_articles_with_ties(tmp_path)
    start_worker()
    (tmp_path / "terms.csv").write_text(TERMS.replace("drug,Zorvane", "drug,ZV Holdings"))
    page = sign_in(curator)
    page.goto(f"{live_server.url}/terms/")
    page.get_by_label("File").set_input_files(tmp_path / "terms.csv")
    page.get_by_role("button", name="Load", exact=True).click()
    expect(page.locator("header a[href='/focus/']")).to_be_attached(timeout=90_000)
    expect(page.locator("main")).to_contain_text("Terms of terms.csv: 3 new.")
    page.wait_for_load_state()

    visit(page, "f", "Focus")
    if "asthma" in page.locator("#focus > article").inner_text():
        press(page, "f")
    expect(page.locator(".abstract mark.background")).to_have_text("quillomab")
    press(page, "2")
    expect(page.locator(".abstract mark.background")).to_have_count(0)
    press(page, "Enter")
    saved(page, "A1 studies “zorvastatin” and “quillomab”")
    expect(page.locator("main")).not_to_contain_text("heart failure")
    expect(page.locator("main")).not_to_have_attribute("aria-busy", "true")
    press(page, "u")
    saved(page, "Undid")
    expect(page.locator(".abstract mark.background")).to_have_text("quillomab")
    press(page, "j x x y")
    saved(page, "A1 studies “zorvastatin”, and only mentions “quillomab”")

    page.goto(f"{live_server.url}/product-ties/")
    expect(page.locator("main")).to_contain_text("1 of 2 coded articles")
    page.get_by_role("link", name="Match the makers").click()
    page.get_by_role("row", name="ZV Holdings").get_by_role("cell").nth(1).click()
    press(page, "m")
    page.keyboard.type("zorv")
    expect(page.locator("#maker .options button")).to_have_count(1)
    press(page, "ArrowDown Enter")
    saved(page, "The maker “ZV Holdings” is “Zorvane")

    page.get_by_role("link", name="The report of product ties").click()
    expect(page.locator("main")).to_contain_text("2 of 2 coded articles")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        rows = [(r["article_id"], r["term"], r["focus_status"], r["author_name"]) for r in csv.DictReader(file)]
    assert rows == [("A1", "zorvastatin", "confirmed", "Ash"), ("A2", "quillomab", "predicted", "")]
    page.get_by_role("link", name="Sentences").first.click()
    expect(page.locator(".sentence mark")).to_have_text("Zorvane Inc")
