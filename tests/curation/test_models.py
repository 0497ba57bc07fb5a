from itertools import product

import pytest

from curation.actions import clusters, retrain
from curation.actions.undo import undo
from curation.models import Decision, Job, Run, Study
from linking.names import training, validation
from linking.names.linker import Linker
from tests.curation.loading import coi, load
from tests.curation.study import by, load_names, members, name, recluster, seen

BRANDS = [
    a + b
    for a, b in product(["Zorv", "Quil", "Tess", "Marb", "Hawth", "Dunm"], ["anex", "ottar", "idune", "elkor", "ympha"])
]


@pytest.fixture
def review(tmp_path, coder):
    """Call this to teach, for some brands, that the Canadian branch is an organisation of its own."""
    load_names(tmp_path, {brand + end: 1 + (not end) for brand in BRANDS for end in ("", " Inc", " Canada")})
    recluster()

    def review(brands):
        for brand in brands:
            clusters.eject(by(coder), seen(brand), name(f"{brand} Canada").pk)
            clusters.accept(by(coder), seen(brand))

    return review


def latest():
    return Job.objects.filter(kind="retrain").latest("id")


def test_too_few_answers_say_how_many_more_of_which_kind(review, client, curator):
    review(BRANDS[:3])
    needed = "7 more “same” pairs, from at least 2 more organisations; and 4 more “different” pairs"
    assert needed in coi("retrain")
    assert Study.get().linker is None and not latest().runs.exists()
    client.force_login(curator)
    assert needed in client.get("/models/").text


def test_a_better_model_is_put_to_use_and_shown_beside_the_one_before(review, client, admin):
    review(BRANDS[:20])
    assert "Recluster to put it to work" in coi("retrain")
    new, shipped = latest().result["scores"]
    assert new["log_loss"] < shipped["log_loss"] and Study.get().linker.job == latest()
    client.force_login(admin)
    for url in ("/models/", latest().get_absolute_url()):
        assert f"{new['log_loss']:.3f}" in client.get(url).text and f"{shipped['log_loss']:.3f}" in client.get(url).text
    assert "Nothing new to learn" in coi("retrain")
    recluster()
    assert Study.get().grouping.linker == Study.get().linker == Run.objects.get(kind="retrain")
    assert f"{BRANDS[-1]} Inc" in members(BRANDS[-1])


def test_gold_gives_no_labels(review, tmp_path):
    review(BRANDS[:12])
    coi("retrain")
    rows = [f"{brand},corporation,{brand}{end},member\n" for brand in BRANDS for end in ("", " Inc", " Canada")]
    load(tmp_path, "entity,type,name,role\n" + "".join(rows))
    assert "Nothing new to learn" in coi("retrain")


def test_the_model_in_use_gains_nothing_from_having_seen_the_pairs(review, admin):
    review(BRANDS[:20])
    coi("retrain")
    first = latest().result["scores"][0]
    # As after an upgrade: the same answers, stored with weights that a retrain no longer gives.
    Run.objects.filter(kind="retrain").update(model=Linker.shipped().to_data())
    coi("retrain")
    new, active, _ = latest().result["scores"]
    assert new["log_loss"] == active["log_loss"] == first["log_loss"]


def test_a_worse_model_is_stored_and_only_an_admin_puts_it_to_use(review, monkeypatch, client, curator, admin):
    review(BRANDS[:20])
    learn = training.retrain
    # A faulty trainer, which takes every answer for "same".
    monkeypatch.setattr(training, "retrain", lambda pool, left, right, same: learn(pool, left, right, same | True))
    assert "stored but not put to use" in coi("retrain")
    run = Run.objects.get(kind="retrain")
    assert Study.get().linker is None

    client.force_login(curator)
    assert client.post("/models/use/", {"run": run.pk}).status_code == 403
    client.force_login(admin)
    assert "The next recluster" not in client.get(run.get_absolute_url()).text
    for _ in range(2):
        assert f"Model {run.job_id} is in use" in client.post("/models/use/", {"run": run.pk}, follow=True).text
    assert "meanwhile" in client.post("/models/use/", {"run": "shipped"}, follow=True).text
    assert "no such model" in client.post("/models/use/", {"run": Study.get().grouping_id}, follow=True).text
    assert client.post("/models/use/", {"run": "x"}).status_code == 400
    assert Study.get().linker == run
    client.post("/models/use/", {"run": "shipped", "was": run.pk})
    assert Study.get().linker is None


def test_an_admins_choice_during_a_retrain_stands(review, monkeypatch, admin):
    review(BRANDS[:12])
    coi("retrain")
    review(BRANDS[12:20])
    monkeypatch.setattr(validation, "is_worse", lambda *_: retrain.use_model(admin, None, Study.get().linker_id))
    assert "chose another model meanwhile" in coi("retrain")
    assert Study.get().linker is None


def test_a_model_of_another_version_is_refused_and_a_retrain_replaces_it(review, client, admin):
    review(BRANDS[:12])
    coi("retrain")
    old = Study.get().linker
    Run.objects.filter(pk=old.pk).update(model={})
    coi("retrain")
    client.force_login(admin)
    page = client.post("/models/use/", {"run": old.pk, "was": Study.get().linker_id}, follow=True).text
    assert "another version" in page and Study.get().linker != old


def test_withdrawing_every_decision_brings_back_the_shipped_model(review, coder):
    review(BRANDS[:10])
    coi("retrain")
    undo(by(coder))
    assert "1 more “same” pair." in coi("retrain") and Study.get().linker
    while Decision.objects.standing():
        undo(by(coder))
    assert "Nothing to learn" in coi("retrain") and Study.get().linker is None


def test_a_comparison_stores_only_its_report(review, client, coder, curator, run_jobs):
    client.force_login(coder)
    assert client.post("/models/compare/").status_code == client.get("/models/").status_code == 403
    client.force_login(curator)
    review(BRANDS[:20])
    client.post("/models/compare/")
    run_jobs()
    refused = Job.objects.get(kind="compare")
    assert "5 more “same” pairs" in refused.outcome
    assert client.get(f"/models/comparisons/{refused.pk}/").status_code == 404

    review(BRANDS[20:])
    for _ in range(2):
        assert "Waiting for its turn" in client.post("/models/compare/", follow=True).text
    run_jobs()
    job = Job.objects.filter(kind="compare").exclude(pk=refused.pk).get()
    assert [(each["pairs"], each["same"]) for each in job.result["samples"]] == [(195, 30), (90, 30)]
    assert all(model["pooled"]["f1"] > 0.9 for each in job.result["samples"] for model in each["models"][:4])
    assert not job.runs.exists() and Study.get().linker is None
    assert client.get(f"/models/comparisons/{job.pk}/").text.count("Standard deviation") == 12
    assert "Naive Bayes" in client.get(f"/models/comparisons/{job.pk}/precision-recall.svg").text
