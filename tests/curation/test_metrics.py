import pytest

from curation.actions import clusters
from curation.models import Job, Study
from curation.queries.linker import clustering_settings
from curation.queries.metrics import Scorer
from curation.queries.thresholds import settings_version
from linking.names.grouping import DEFAULT_THRESHOLDS
from tests.curation.gold import GOLD, NAMES, finish, gold, mark
from tests.curation.loading import load
from tests.curation.study import by, cluster, grouping, load_names, name, recluster, seen

PAGES = ["/gold/", "/metrics/", "/thresholds/"]


@pytest.fixture
def study(tmp_path, client, admin):
    load_names(tmp_path, NAMES)
    load(tmp_path, GOLD)
    recluster()
    client.force_login(admin)


@pytest.fixture
def measure(client, run_jobs):
    def run():
        client.post(f"/metrics/measure/{Study.get().grouping_id}/")
        run_jobs()

    return run


def overall(client, **query):
    return {label: [cell.value for cell in cells] for label, cells in client.get("/metrics/", query).context["overall"]}


def form(threshold, linkage="average"):
    fields = {f"least_{key}": value for key, value in DEFAULT_THRESHOLDS.items()}
    return fields | {"least_": threshold, "linkage": linkage, "was": settings_version(clustering_settings(Study.get()))}


def test_an_empty_study_has_its_pages(client, curator):
    client.force_login(curator)
    assert [client.get(url).status_code for url in PAGES] == [200] * len(PAGES)


def test_the_model_alone_stands_beside_the_curated_result(client, admin, study):
    # Zorvane has two of its three members and one stranger, and Quillotex is right: (3 * 2/4 + 2) / 5.
    assert overall(client)["Weighted Jaccard"] == ["0.700", "0.700"]
    clusters.eject(by(admin), seen("Zorvane"), name("Zorvane Ltd").pk)
    assert overall(client)["Weighted Jaccard"] == ["0.700", "0.800"]
    alone = client.get(f"/metrics/gold/{gold('Zorvane')}/").context["sides"][0][2]
    assert alone[:2] == [("included", "Zorvane Ltd"), ("excluded", "Dunmarrow")]


def test_gold_that_was_built_on_other_names_is_called_out(tmp_path, client, study):
    assert "built on other names" not in client.get("/metrics/").text
    load(tmp_path, GOLD + "Hawthrex,,Hawthrex,member\n")
    assert all("built on other names" in client.get(url).text for url in ("/metrics/", "/thresholds/"))
    page = client.get("/metrics/")
    assert page.context["unlisted"] == 1 and f'href="/gold/{gold("Zorvane")}/">Check Zorvane' in page.text
    assert "built on other names" in client.get(f"/metrics/gold/{gold('Zorvane')}/").text
    mark(client, gold("Zorvane"), "Zorvane Ltd")
    finish(client, gold("Zorvane"))
    assert client.get("/gold/").context["to_check"] == {gold("Quillotex")}
    finish(client, gold("Quillotex"))
    assert "built on other names" not in client.get("/metrics/").text


def test_an_earlier_run_is_curated_as_it_would_be_in_use(admin, study):
    clusters.eject(by(admin), seen("Zorvane"), name("Zorvane Ltd").pk)
    clusters.merge(by(admin), seen("Quillotex"), [cluster("Dunmarrow").version])
    run = Study.get().grouping
    in_use = Scorer().score(run).curated
    recluster()
    assert [match[:5] for match in Scorer().score(run).curated] == [match[:5] for match in in_use]


def test_measuring_gives_silhouette_and_curves_until_the_gold_changes(client, study, measure):
    before = grouping()
    assert overall(client)["Silhouette"] == ["not measured"] * 2
    measure()
    assert 0 < float(overall(client)["Silhouette"][0]) <= 1 and grouping() == before
    assert "Too little gold" in client.get("/thresholds/").text
    assert all("<svg" in client.get(f"/thresholds/{each}.svg").text for each in ("jaccard", "errors", "silhouette"))
    mark(client, gold("Quillotex"), "MHI")
    assert overall(client)["Silhouette"] == ["not measured"] * 2


def test_a_preview_shows_what_applying_then_does(client, study, run_jobs):
    first, before, asked = Study.get().grouping_id, grouping(), form(1)
    preview = client.get("/thresholds/", asked).context["preview"]
    assert preview.splits and not preview.merges and grouping() == before
    assert len({client.post("/thresholds/", asked).url for _ in range(2)}) == 1
    run_jobs()
    assert len(grouping()) == len(before) + preview.clusters_gained
    now, earlier, difference = map(float, overall(client, against=first)["Weighted Jaccard"][:3])
    assert earlier == 0.7 and difference == pytest.approx(now - earlier, abs=0.001)
    assert "n = 2 gold clusters" in client.get("/metrics/trend.svg").text
    assert "Not used in tuning" in client.get("/metrics/").text


def test_the_linkage_reaches_the_run(client, study, run_jobs):
    client.post("/thresholds/", form(0.5, "complete"))
    run_jobs()
    assert Study.get().grouping.settings["linkage"] == "complete"


def test_bad_stale_or_a_curators_settings_change_nothing(client, study, curator):
    for asked in (form(0.01), form("nan"), form(0.5, "ward"), form(0.7) | {"was": "older"}):
        assert client.post("/thresholds/", asked).status_code == 200
    client.force_login(curator)
    assert client.post("/thresholds/", form(0.7)).status_code == 403
    assert Study.get().thresholds == {} and not Job.objects.filter(state="queued").exists()


def test_a_run_has_the_number_of_its_job_as_on_other_pages(client, study):
    run = Study.get().grouping
    assert run.job_id != run.pk and f">Run {run.job_id}, " in client.get("/metrics/").text


def test_no_threshold_is_offered_from_gold_that_was_built_on_other_names(tmp_path, client, study, measure, monkeypatch):
    monkeypatch.setattr("linking.names.tuning.ENOUGH_GOLD", 2)
    load(tmp_path, GOLD + "Hawthrex,,Hawthrex,member\n")
    measure()
    page = client.get("/thresholds/").text
    assert "Check the gold first" in page and "data-threshold" not in page
