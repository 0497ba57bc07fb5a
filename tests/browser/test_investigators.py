"""From the upload of a group-authored article to the export of its investigator's tie."""

import csv
from itertools import product

from playwright.sync_api import expect

from curation.models import Article
from tests.browser.test_queues import page, press, saved, visit  # noqa: F401
from tests.curation.groups import NAMES, accept, full_text, in_pubmed, investigators, load_files


def test_from_upload_to_export(tmp_path, sign_in, admin, live_server, worker):
    (tmp_path / "moss.xml").write_text(full_text())
    page = sign_in(admin)  # noqa: F811
    page.goto(f"{live_server.url}/load/")
    expect(page.get_by_role("link", name="Investigators")).to_have_count(0)
    page.set_input_files("#files", tmp_path / "moss.xml")
    page.fill("[name=require]", "1")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("main")).to_contain_text("Articles to review for investigators")
    page.locator("button[name=load]").click()
    expect(page.locator("#job .notice.success")).to_contain_text("1 investigator list", timeout=60_000)

    page.goto(live_server.url)
    visit(page, "s", "Investigators")
    roll = page.locator("#roll")
    expect(roll).to_have_value("\n".join(NAMES))
    press(page, "/")
    page.keyboard.type("earlier draft")
    press(page, "Enter Space")
    expect(roll).to_have_value("\n".join([*NAMES, "Oliver Grant", "Helen Price"]))
    press(page, "Space e Control+End Enter")
    page.keyboard.type("Fen Hospital")
    page.reload()
    expect(page.locator("#roll-tally")).to_have_text("7 names")
    press(page, "c")
    page.keyboard.type("Sarah Klein")
    press(page, "Control+Enter")
    saved(page, "Accepted 7 investigators")
    expect(page.locator("main")).to_contain_text("No list of investigators is waiting")
    assert investigators() == sorted([*NAMES, "Sarah Klein"])

    visit(page, "w", "Code")
    press(page, "Enter")
    for subject, relationship, organisation in (("all", "consultant", "Zorvane"), ("garcia", "equity", "Quillotex")):
        for text in (subject, relationship, organisation):
            page.keyboard.type(text)
            press(page, "Enter")
    press(page, "Control+Enter")
    expect(page.locator("#toast")).to_contain_text("3 relations")

    page.goto(f"{live_server.url}/export/")
    with page.expect_download() as download:
        page.locator("a[href$='relations.csv']").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        rows = {(row["author_name"], row["organisation"], row["investigator"]) for row in csv.DictReader(file)}
    assert rows == {("Ash, Ann", "Zorvane", ""), ("Birch, Bo", "Zorvane", ""), ("Maria Garcia", "Quillotex", "yes")}


def test_reject_undo_and_a_stale_tab(tmp_path, sign_in, coder, other_coder, live_server):
    load_files(tmp_path, {"a.xml": full_text(), "b.xml": full_text(listed="", doi="10.5555/two")})
    page = sign_in(coder)  # noqa: F811
    page.goto(f"{live_server.url}/investigators/")
    press(page, "f")
    expect(page.locator("#zones-tally")).to_contain_text("No list was found")
    press(page, "a")
    expect(page.locator("#toast")).to_contain_text("There is no name to accept")
    press(page, "x")
    saved(page, "10.5555/two lists no investigators")
    expect(page.locator("h1")).to_contain_text("10.5555/one")
    press(page, "u")
    expect(page.locator("h1")).to_contain_text("10.5555/two")

    # The cursor opens the zones ahead of it.
    press(page, " ".join(["j"] * 30))
    expect(page.locator("#zones .current")).to_contain_text("All authors consult")
    press(page, "e")
    page.keyboard.type("<b>Ada</b> Lind")
    accept(other_coder, ["Bo Lind"], "10.5555/two")
    press(page, "Escape a")
    expect(page.locator("#toast")).to_contain_text("meanwhile")
    page.goto(f"{live_server.url}/investigators/?article={Article.objects.get(identifier='10.5555/two').pk}")
    expect(page.locator("#roll")).to_have_value("<b>Ada</b> Lind")
    page.get_by_role("button", name="Discard my changes").click()
    expect(page.locator("#roll")).to_have_value("Bo Lind")


def test_a_thousand_names_are_corrected_from_the_text(tmp_path, sign_in, coder, live_server):
    parts = product(["ab", "bo", "ca", "du", "el", "fi", "go", "ha", "im", "jo"], repeat=3)
    people = [(f"{a}{b}{c}son".title(), f"{c}{a}na".title()) for a, b, c in parts] + [("Abababson", "A")]
    load_files(tmp_path, {"p.xml": in_pubmed(*people), "a.xml": full_text()})
    page = sign_in(coder)  # noqa: F811
    page.goto(f"{live_server.url}/investigators/")
    expect(page.locator("#roll-tally")).to_have_text("1,001 names")
    press(page, "c Backspace Escape")
    page.locator("#zones mark", has_text="Gohaimson").click()
    page.keyboard.type("Gohaim, Imgona")
    press(page, "Escape")
    page.locator("#zones [data-item='1'] div").select_text()
    press(page, "i a")
    saved(page, "Accepted 1,001 investigators")
    assert set(investigators()) ^ {", ".join(each) for each in people[:-1]} == {
        "Gohaimson, Imgona",
        "Gohaim, Imgona",
        "Moss",
    }
