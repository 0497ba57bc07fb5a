from playwright.sync_api import expect

from curation.models import Cluster, Study
from tests.browser.test_queues import press, saved, visit
from tests.curation.study import load_names, members, name, recluster


def test_doubts_types_and_meanings_by_keyboard(tmp_path, sign_in, coder, live_server):
    load_names(tmp_path, {"Zorvane": 3, "Zorvane Inc": 2, "University of Marbrelle": 2, "Quillotex Ltd": 1})
    Study.objects.update(thresholds={"": 1.01})
    recluster()
    page = sign_in(coder)
    page.goto(live_server.url)

    visit(page, "q", "Doubts")
    press(page, "y")
    expect(page.locator("main")).to_contain_text("No doubt is waiting")
    assert members("Zorvane") == {"Zorvane", "Zorvane Inc"}

    visit(page, "t", "Types")
    press(page, "y 5 a")
    expect(page.locator("main")).to_contain_text("No predicted type is waiting")
    types = Cluster.objects.filter(live=True, type_source="decided").order_by("-uses").values_list("type", flat=True)
    assert list(types) == ["corporation", "hospital", "corporation"]

    page.goto(live_server.url + name("Zorvane").get_absolute_url())
    press(page, "p 4")
    saved(page, "as ambiguous")
    press(page, "m")
    expect(page.locator("#meanings tr")).to_have_count(3)
    page.wait_for_load_state()
    press(page, "j Space j Space m")
    page.keyboard.type("quill")
    expect(page.locator("#meaning .options button")).to_have_count(1)
    press(page, "ArrowDown Enter")
    saved(page, "means “Quillotex Ltd” in 2 articles")
    expect(page.locator("#meanings .tag.good")).to_have_count(2)
