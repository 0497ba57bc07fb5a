"""Random sequences of decisions, undos and reclusters, on the real database and linker."""

import random
from itertools import product

import pytest

from curation.actions import clusters
from curation.actions.decide import Contradiction
from curation.actions.dyads import answer_dyad
from curation.actions.settle import follow_decisions
from curation.actions.undo import undo
from curation.actions.writing import study_transaction
from curation.models import Article, Cluster, Decision, Doubt, Dyad, Name, Study
from curation.queries.settled import settled_ties
from tests.curation.study import by, grouping, load_codings, recluster

BRANDS = ["Zorvane", "Quillotex", "Marbrelle", "Tessidor"]
FORMS = ["{}", "{} Inc", "{} Pharmaceuticals", "{} Canada", "the {}"]


def build(folder, rng):
    texts = [form.format(brand) for brand, form in product(BRANDS, FORMS)]
    rows = []
    for index, text in enumerate(texts + rng.choices(texts, k=15)):
        other = rng.choice([text, rng.choice(FORMS).format(next(brand for brand in BRANDS if brand in text))])
        rows += [(f"A{index}", "ana", text), (f"A{index}", "ben", other)]
    load_codings(folder, rows)
    recluster()


def act(rng, user, override):
    """Make one random decision. Returns it, or None if it contradicted a standing one and was not to override."""
    cluster, other = rng.sample(list(Cluster.objects.filter(live=True).order_by("id")) * 2, 2)
    ids = sorted(cluster.names.values_list("id", flat=True))
    dyad = rng.choice(list(Dyad.objects.order_by("id")))
    moves = [(clusters.accept, ids), (answer_dyad, dyad.name_a_id, dyad.name_b_id, rng.choice(["same", "different"]))]
    if cluster != other:
        moves += [(clusters.merge, ids, [other.version])] * 2 + [(clusters.keep_apart, ids, other.version)]
    if len(ids) > 1:
        moves += [(clusters.split, ids, rng.sample(ids, rng.randint(1, len(ids) - 1)))] * 2
        moves += [(clusters.eject, ids, rng.choice(ids))]
    action, *arguments = rng.choice(moves)
    try:
        return action(by(user), *arguments)
    except Contradiction as contradiction:
        return action(by(user, [each.pk for each in contradiction.standing]), *arguments) if override else None


def check(decisions):
    cluster_of = dict(Name.objects.values_list("id", "cluster_id"))
    assert None not in cluster_of.values()
    for decision in decisions:
        assert all(len({cluster_of[name] for name in names}) == 1 for names in decision.together), decision
        sides = [{cluster_of[name] for name in names} for names in decision.apart]
        assert not sides or sides[0].isdisjoint(sides[1]), decision


def doubts():
    rows = Doubt.objects.values_list("cluster", "other", "name", "other_name", "reasons", "probability", "gain")
    return sorted(rows, key=repr)


def derived():
    tables = [list(model.objects.order_by("id").values()) for model in (Name, Cluster, Dyad, Article)]
    return [*tables, list(settled_ties()), doubts()]


@pytest.mark.parametrize("override", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_decisions_hold_and_undoing_them_all_restores_the_first_grouping(tmp_path, coder, seed, override):
    rng = random.Random(seed)
    build(tmp_path, rng)
    first, statuses = grouping(), dict(Article.objects.values_list("id", "status"))
    for _ in range(30):
        standing, roll = list(Decision.objects.standing().order_by("id")), rng.random()
        if roll < 0.1:
            before = grouping()
            recluster()
            assert grouping() == before
        elif roll < 0.3 and standing:
            undo(by(coder), rng.choice(standing).pk)
        else:
            act(rng, coder, override)
        standing = list(Decision.objects.standing().order_by("id"))
        check(standing[-1:] if override else standing)

        # Working on a region alone must leave just what working on the whole study would.
        local = derived()
        with study_transaction() as study:
            follow_decisions(study, Name.objects.values_list("id", flat=True), statuses)
        assert derived() == local

    for decision in rng.sample(standing, len(standing)):
        undo(by(coder), decision.pk)
    assert set(grouping().values()) == set(first.values())
    assert dict(Article.objects.values_list("id", "status")) == statuses


@pytest.mark.parametrize("seed", range(6))
def test_undoing_the_last_decision_gives_every_id_back(tmp_path, coder, seed):
    rng = random.Random(seed)
    build(tmp_path, rng)
    for _ in range(15):
        before = grouping()
        act(rng, coder, override=True)
        undo(by(coder))
        assert grouping() == before
        act(rng, coder, override=True)


@pytest.mark.parametrize("seed", range(3))
def test_a_very_large_cluster_still_has_the_doubts_of_the_names_that_moved(tmp_path, coder, monkeypatch, seed):
    monkeypatch.setattr("curation.actions.doubts.VERY_LARGE", 2)
    monkeypatch.setattr("curation.actions.doubts.A_FEW", 1)
    monkeypatch.setattr("curation.actions.doubts.LEAST_DOUBT", 0)
    rng = random.Random(seed)
    Study.objects.update(thresholds={"": 0.99})
    build(tmp_path, rng)
    for _ in range(25):
        before = dict(Name.objects.values_list("id", "cluster_id"))
        act(rng, coder, override=False)
        moved = {name for name, cluster in Name.objects.values_list("id", "cluster_id") if cluster != before[name]}
        kept = doubts()
        with study_transaction() as study:
            follow_decisions(study, before)
        fresh = doubts()
        assert [row for row in kept if moved & {*row[2:4]}] == [row for row in fresh if moved & {*row[2:4]}]
        assert len({row[:4] for row in kept}) == len(kept) == len(fresh)
