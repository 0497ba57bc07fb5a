from playwright.sync_api import expect

from curation.queries.settled import settled_answers
from tests.curation.desk import article, load_articles, store


def test_from_a_new_question_to_its_answers_by_keyboard(sign_in, live_server, tmp_path, curator, coder):
    load_articles(tmp_path, ["A1", "A2", "A3"])
    for user in (curator, coder):
        store(user, "A1", "Zorvane"), store(user, "A2"), store(user, "A3")
    page = sign_in(curator)
    page.goto(f"{live_server.url}/codebook/new/article-question/")
    page.get_by_label("Question", exact=True).fill("Outcome")
    page.get_by_label("Choices").fill("Good\nBad")
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_role("link", name="3 articles were coded before this question existed").click()
    page.wait_for_url("**before=*")
    for key in ("j", "Space", "j", "Space", "s"):
        page.keyboard.press(key)
    expect(page.locator("[name=reason]")).to_be_focused()
    page.keyboard.type("Give the outcome\n")
    expect(page.get_by_text("2 still to do")).to_be_visible()

    page.goto(f"{live_server.url}/code/")
    for identifier, choice in (("A1", "1"), ("A2", "2")):
        expect(page.locator("#desk h1")).to_have_text(identifier)
        expect(page.get_by_text("Give the outcome")).to_be_visible()
        for key in ("4", choice, "Control+Enter"):
            page.keyboard.press(key)
    expect(page.get_by_text("Nothing is waiting for you to code")).to_be_visible()
    assert [settled_answers()[article(each).pk].get("outcome") for each in ("A1", "A2", "A3")] == ["good", "bad", None]
