from playwright.sync_api import expect

from tests.analysis.test_agreement_page import ROWS
from tests.curation.study import load_codings


def test_a_curator_finds_a_confusion_merges_its_types_and_measures_again(
    tmp_path, live_server, sign_in, curator, worker
):
    load_codings(tmp_path, ROWS)
    page = sign_in(curator)
    page.goto(f"{live_server.url}/agreement/")
    f1 = page.locator("#headlines tbody tr").first
    expect(f1).to_contain_text("0.333", timeout=60_000)
    page.get_by_role("link", name="Honorarium against Consultant: 1").click()
    expect(page.locator("#results")).to_contain_text("A2")

    page.goto(f"{live_server.url}/codebook/")
    page.get_by_role("link", name="Honorarium").click()
    page.get_by_label("The type that stays").select_option(label="Consultant")
    page.get_by_role("button", name="Merge").click()
    expect(page.locator("#changes")).to_contain_text("Merged Honorarium into Consultant")

    page.goto(f"{live_server.url}/agreement/")
    expect(page.locator("#state")).to_contain_text("out of date")
    page.keyboard.press("r")
    expect(f1).to_contain_text("0.667", timeout=60_000)
