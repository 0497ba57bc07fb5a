"""From a sheet of articles to a two-by-two table, all in Chromium."""

import csv

from playwright.sync_api import expect

from tests.browser.test_administration import open_menu_item
from tests.browser.test_answering import take
from tests.browser.test_coding import Hands, page  # noqa: F401

# ruff: noqa: F811
TIED, FREE = "Dr Ashgrove consults for Zorvane Pharma.", "The authors have no competing interests."
# Each article's statement, and the key of its conclusion.
TRIALS = {"T1": (TIED, "1"), "T2": (TIED, "1"), "T3": (TIED, "2"), "T4": (FREE, "1")}
TRIALS |= {"T5": (FREE, "2"), "T6": (FREE, "2")}


def test_from_a_sheet_of_articles_to_a_two_by_two_table(
    tmp_path, live_server, page, sign_in, admin, coder, other_coder, run_jobs
):
    sheet, hands, errors = tmp_path / "trials.csv", Hands(page), []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    lines = [
        f"{name},{statement},Ashgrove,{2020 + number % 2}"
        for number, (name, (statement, _)) in enumerate(TRIALS.items())
    ]
    sheet.write_text("\n".join(["article_id,statement,author_name,year", *lines]))

    sign_in(admin).goto(live_server.url)
    open_menu_item(page, "Study", "Codebook")
    page.get_by_role("link", name="Add a question about the article").click()
    page.get_by_label("Question", exact=True).fill("Conclusion favourable")
    page.get_by_label("Choices").fill("Yes\nNo")
    page.get_by_label("Coders must answer it").check()
    page.get_by_role("button", name="Add").click()
    page.goto(f"{live_server.url}/load/")
    page.locator("#files").set_input_files(sheet)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Load these files").click()
    expect(page.locator("#job")).to_be_visible()
    run_jobs()

    for user in (coder, other_coder):
        sign_in(user).goto(f"{live_server.url}/code/")
        waiting = dict(TRIALS)
        while waiting:
            expect(page.locator("#tally")).to_have_text("0 relations")
            statement, conclusion = waiting.pop(name := page.locator("h1").inner_text())
            # The second coder misses one tie, and misreads one conclusion.
            slip = name if user == other_coder else ""
            hands.press("4", "1" if slip == "T5" else conclusion)
            if statement == TIED and slip != "T2":
                hands.press("Enter")
                hands.fill("ash", "cons", "zor")
                hands.press("Control+Enter")
            else:
                hands.press("n")
            expect(page.get_by_role("heading", name=name, exact=True)).to_be_hidden()

    sign_in(admin).goto(f"{live_server.url}/jobs/")
    page.get_by_role("button", name="Recluster").click()
    expect(page.locator("#job")).to_be_visible()
    run_jobs()
    # The job's page reloads itself when the job ends, which would cut short a visit made meanwhile.
    page.get_by_role("link", name="See what is next").click()
    expect(page.get_by_role("link", name="Next: adjudicate")).to_be_visible()
    page.goto(f"{live_server.url}/results/")
    counted = page.locator(".crossing .counted")
    expect(counted).to_have_text(["1", "1", "2", "1", "2", "1", "1", "1"])
    expect(page.locator("#two-by-two [data-unknown]")).to_contain_text("in: 1 disputed.")

    page.get_by_role("link", name="adjudicate", exact=True).click()
    for name, side in (("T2", "Zorvane"), ("T5", "No")):
        expect(page.locator("h1")).to_contain_text(name)
        take(page, side)
        hands.press("Enter")
        expect(page.locator("#toast")).to_contain_text(f"Adjudicated {name}")

    open_menu_item(page, "Results", "Results")
    expect(counted).to_have_text(["2", "1", "1", "2"])
    expect(page.locator(".ratios td")).to_have_text(["2.00 (0.33 to 11.97)", "4.00 (0.13 to 119.23)"])
    outcome = page.get_by_role("group", name="Outcome")
    outcome.get_by_label("No", exact=True).check()
    expect(counted).to_have_text(["3", "0", "3", "0"])
    outcome.get_by_label("Yes").uncheck()
    expect(counted).to_have_text(["1", "2", "2", "1"])
    expect(outcome.get_by_label("Yes")).to_be_focused()
    page.reload()
    expect(counted).to_have_text(["1", "2", "2", "1"])

    with page.expect_download() as chart:
        page.get_by_role("link", name="Download SVG").click()
    assert "2021 (n = 3)" in chart.value.path().read_text()
    with page.expect_download() as table:
        page.get_by_role("link", name="Article table as CSV").click()
    assert table.value.suggested_filename == "article_table.csv"
    rows = csv.DictReader(table.value.path().read_text(encoding="utf-8-sig").splitlines())
    assert {row["article_id"]: (row["industry_tie"], row["conclusion_favourable"]) for row in rows} == {
        name: (str(int(statement == TIED)), "yes" if key == "1" else "no") for name, (statement, key) in TRIALS.items()
    }

    counted.first.get_by_role("link").click()
    expect(page.locator("h1")).to_have_text("1 article")
    hands.press("j", "Enter")
    expect(page.locator("h1")).to_contain_text("T3")
    assert errors == []
