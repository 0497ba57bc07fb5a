"""Gold never reaches a model, and decisions on gold names never reach the model that gold scores."""

import pytest

from curation.actions import clusters
from curation.actions.measure import start_measuring
from curation.models import Placement, Study
from curation.queries.metrics import Scorer
from tests.curation.gold import finish, gold, mark
from tests.curation.loading import coi, load
from tests.curation.study import by, grouping, load_names, name, recluster, seen
from tests.curation.test_models import BRANDS

ENDINGS = ("", " Inc", " Canada")
REVIEWED = BRANDS[:20]


def gold_file(brands):
    return "entity,name\n" + "".join(f"{brand},{brand}{ending}\n" for brand in brands for ending in ENDINGS)


@pytest.fixture(autouse=True)
def shipped_run(tmp_path, admin):
    """Then reviewers put each Canadian branch apart, against the gold, and a model learns from them."""
    load_names(tmp_path, {brand + ending: 1 + (not ending) for brand in BRANDS for ending in ENDINGS})
    recluster()
    run = Study.get().grouping
    for brand in REVIEWED:
        clusters.eject(by(admin), seen(brand), name(f"{brand} Canada").pk)
        clusters.accept(by(admin), seen(brand))
    coi("retrain")
    recluster()
    return run


def state():
    study = Study.get()
    placed = Placement.objects.filter(run=study.grouping).order_by("name").values_list("group", "level", "neighbours")
    return study.linker.model, grouping(), list(placed)


def test_adding_or_changing_gold_changes_no_model_and_no_cluster(tmp_path, client, admin):
    before = state()
    load(tmp_path, gold_file(BRANDS[10:25]))
    client.force_login(admin)
    cluster = gold(BRANDS[22])
    assert mark(client, cluster, BRANDS[0]).status_code == 200
    assert mark(client, cluster, f"{BRANDS[22]} Inc", "rejected", was="member").status_code == 200
    assert finish(client, cluster).status_code == 200 and state() == before
    coi("retrain")
    recluster()
    assert state() == before


@pytest.mark.parametrize(("brands", "learns"), [(REVIEWED, False), (BRANDS[20:], True)])
def test_the_model_alone_learns_only_from_other_names(tmp_path, admin, run_jobs, shipped_run, brands, learns):
    load(tmp_path, gold_file(brands))
    before, run = state(), Study.get().grouping
    assert Scorer().score(run).alone is None
    for each in (run, shipped_run):
        start_measuring(admin, each)
    run_jobs()
    assert (run.measurement.scores != shipped_run.measurement.scores) == learns
    assert (Scorer().score(run).alone != Scorer().score(shipped_run).alone) == learns
    assert state() == before and Study.get().grouping == run


@pytest.mark.parametrize(("threshold", "offered"), [(1, True), (0.1, False)])
def test_a_threshold_is_offered_only_if_it_does_better_held_out(tmp_path, client, admin, run_jobs, threshold, offered):
    load(tmp_path, gold_file(BRANDS))
    Study.objects.update(thresholds={"": threshold}, linker=None)
    recluster()
    start_measuring(admin, Study.get().grouping)
    run_jobs()
    client.force_login(admin)
    page = client.get("/thresholds/").text
    assert ("data-threshold" in page, "scores no better" in page) == (offered, not offered)
