from playwright.sync_api import expect

from tests.curation.study import cluster, load_codings

TIES = [("A", "Zorvane", "Consultant"), ("B", "Quillotex", "Equity"), ("C", "Quillotex", "Award")]


def test_a_curator_defines_a_tie_gives_a_parent_and_sees_both_in_the_overview(tmp_path, live_server, sign_in, curator):
    load_codings(tmp_path, [(article, "ana", *tie) for article, *tie in TIES])
    page, errors = sign_in(curator), []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.goto(f"{live_server.url}/definitions/")
    page.keyboard.press("n")
    expect(page.locator("#results")).to_contain_text("3 of 3 articles")
    page.get_by_label("Name", exact=True).fill("No awards")
    page.get_by_label("All but those ticked").check()
    page.get_by_label("Award").check()
    expect(page.locator("#results")).to_contain_text("2 of 3 articles")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("row", name="No awards")).to_contain_text("of any type but “Award”")

    page.goto(live_server.url + cluster("Quillotex").get_absolute_url())
    page.keyboard.press("p")
    page.keyboard.type("2015\nzorv")
    expect(page.locator("#parent .options button")).to_have_count(1)
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator("#family table")).to_contain_text("Zorvanefrom 2015")

    page.goto(f"{live_server.url}/overview/")
    page.get_by_label("Definition of a tie").select_option("no_awards")
    page.get_by_label("How organisations count").select_option("parents")
    expect(page.locator("#results")).to_contain_text("2 ties to 1 organisation")
    expect(page.locator("#results")).to_contain_text("Definition: No awards")
    assert errors == []
