from playwright.sync_api import expect

from tests.curation.study import load_codings


def test_a_curator_filters_the_network_and_follows_an_edge_to_its_sentence(tmp_path, live_server, sign_in, curator):
    ties = [("Zorvane", "Consultant", "Ash"), ("Quillotex", "Equity", "Ash"), ("Quillotex", "Equity", "Birch")]
    load_codings(tmp_path, [("A1", "ana", *tie) for tie in ties])
    page, errors = sign_in(curator), []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.goto(f"{live_server.url}/network/")
    page.locator("[data-node]", has_text="Birch").hover()
    expect(page.locator("[data-ends].picked")).to_have_count(1)

    page.get_by_text("Relationship types").click()
    page.get_by_label("Equity").check()
    expect(page.get_by_role("heading", name="2 edges")).to_be_visible()
    page.get_by_role("heading", name="Network").click()
    expect(page.get_by_label("Equity")).to_be_hidden()
    with page.expect_download() as download:
        page.get_by_role("link", name="GEXF").click()
    assert download.value.path().read_text().count("<edge ") == 2

    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.locator("blockquote mark")).to_have_text("Quillotex")
    page.get_by_role("heading", level=1).get_by_role("link", name="Quillotex").click()
    page.locator("[data-node]", has_text="Birch").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Birch")
    assert errors == []
