"""A gold cluster is built by keyboard, scored, and used to tune a threshold."""

from playwright.sync_api import expect

from curation.models import GoldSearch, Study
from tests.curation.gold import NAMES, roles
from tests.curation.study import load_names, recluster


def test_from_a_seed_to_a_threshold(tmp_path, sign_in, admin, live_server, run_jobs):
    load_names(tmp_path, NAMES)
    recluster()
    page, errors = sign_in(admin), []
    page.on("pageerror", lambda error: errors.append(error))
    keys = page.keyboard
    page.goto(f"{live_server.url}/gold/")
    keys.press("p")
    keys.type("zorvane")
    expect(page.locator("#gold-pick .options button")).to_have_count(4)
    keys.press("Enter")
    keys.press("Enter")
    expect(page.locator("#gold-similar tr")).to_have_count(3)
    page.wait_for_load_state()

    # Typed without a pause: the keys after Enter wait for the results.
    keys.type("/zorvane\n xf")
    expect(page.locator("#gold-marked .role")).to_have_text(["member", "member", "unsure", "rejected"])
    keys.press("u")
    expect(page.locator("#gold-similar tr")).to_have_count(1)
    keys.type("mja")
    keys.press("Control+Enter")
    expect(page.get_by_text("1 gold cluster is scored")).to_be_visible()
    cluster = GoldSearch.objects.get(query="zorvane").cluster_id
    assert roles(cluster) == {
        "Zorvane": "member",
        "Zorvane Inc": "member",
        "Zorvane Ltd": "rejected",
        "Zorvnae": "member",
    }

    page.goto(f"{live_server.url}/metrics/")
    expect(page.get_by_text("Measuring run")).to_be_visible()
    run_jobs()
    expect(page.locator("#overall")).not_to_contain_text("not measured")
    expect(page.locator("#overall tr", has_text="Inclusion errors").locator("td").first).to_contain_text("1")

    page.goto(f"{live_server.url}/thresholds/")
    page.get_by_label("Threshold for no coded type").fill("1")
    keys.press("Enter")
    expect(page.get_by_text("Would split")).to_be_visible()
    page.wait_for_load_state()
    keys.press("a")
    page.wait_for_url("**/jobs/*/")
    run_jobs()
    assert Study.get().grouping.settings["thresholds"][""] == 1 and errors == []
