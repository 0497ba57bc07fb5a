import csv
import random

import pytest
from django.core.management import CommandError

from analysis.models import InfluenceRun
from analysis.queries.families import Counting, Families
from analysis.queries.ties import read_ties
from curation.actions import clusters
from curation.actions.decide import Contradiction
from curation.actions.parents import set_parent
from curation.actions.undo import redo, undo
from curation.errors import Refused
from curation.models import Article, Cluster, Decision
from curation.queries.parents import Ownerships
from tests.curation.desk import client_of
from tests.curation.loading import coi, export, load
from tests.curation.study import by, cluster, load_codings, name, post, recluster, seen
from tests.curation.test_registry import REGISTRY, load_registry

Z, Q, M, P = "Zorvane", "Quillotex", "Marbrelle", "Pellucarn"
YEARS = {"A": 2010, "B": 2015, "C": 2020, "D": ""}


@pytest.fixture
def study(db, tmp_path):
    load_codings(tmp_path, [*((each, "ana", Q) for each in YEARS), *(("E", "ana", each) for each in (Z, M, P))])
    load(tmp_path, "article_id,year\n" + "".join(f"{key},{year}\n" for key, year in (YEARS | {"E": 2020}).items()))


def own(user, child, parent, year=None, overriding=()):
    return set_parent(by(user, overriding), cluster(child).version, cluster(parent).version if parent else "", year)


def counted_as(counting, articles="ABCD"):
    names, labels = dict(Cluster.objects.values_list("id", "canonical_name")), Article.objects.in_bulk()
    ties = read_ties(families=Families.current(counting))
    return [names[tie.cluster] for tie in ties if labels[tie.article].identifier in articles]


def test_an_organisation_changes_hands_twice(study, curator):
    own(curator, Q, M, 2012)
    own(curator, Q, Z, 2020)
    own(curator, Z, P)
    assert counted_as(Counting.AS_NAMED) == [Q] * 4
    assert counted_as(Counting.AT_PUBLICATION) == [Q, M, P, Q]
    assert counted_as(Counting.TODAY) == [P] * 4
    page = client_of(curator).get("/overview/?roll_up=publication").text
    assert "In 1 article with no year, one that changed hands counts as named" in page


def test_a_parent_without_a_year_holds_for_undated_articles_until_it_sells(study, curator):
    own(curator, Q, Z)
    assert counted_as(Counting.AT_PUBLICATION) == [Z] * 4
    sale = own(curator, Q, None, 2015)
    assert counted_as(Counting.AT_PUBLICATION) == [Z, Q, Q, Q] and counted_as(Counting.TODAY) == [Q] * 4
    assert "stays the same" not in undo(by(curator), sale.pk - 1).summary
    assert counted_as(Counting.AT_PUBLICATION) == [Q] * 4


def test_a_circle_is_refused_in_any_year_and_on_redo(study, curator):
    first = own(curator, Q, Z, 2015)
    own(curator, Z, M)
    for child, parent, year in [(M, Q, None), (M, Q, 2020), (Z, Q, 2010), (Q, Q, None)]:
        with pytest.raises(Refused, match="parent"):
            own(curator, child, parent, year)
    undo(by(curator), first.pk)
    own(curator, M, Q)
    with pytest.raises(Refused, match="cannot be its parent"):
        redo(by(curator), first.pk)


def test_a_subsidiary_can_buy_its_former_parent(study, curator):
    own(curator, Q, Z)
    own(curator, Q, None, 2015)
    own(curator, Z, Q, 2020)
    assert counted_as(Counting.AT_PUBLICATION, "A") == [Z]
    assert set(counted_as(Counting.AT_PUBLICATION, "E")) == {Q, M, P}


def test_a_merge_keeps_the_parent_and_a_circle_that_it_closes_gives_way(study, curator):
    own(curator, P, Z)
    own(curator, Z, M)
    merge = clusters.merge(by(curator), seen(Q), [cluster(P).version])
    recluster()
    assert counted_as(Counting.TODAY) == [M] * 4
    clusters.merge(by(curator), seen(Q), [cluster(M).version])
    assert set(counted_as(Counting.TODAY, "ABCDE")) == {Q}
    assert "closes a circle" in client_of(curator).get("/families/").text
    undo(by(curator))
    undo(by(curator), merge.pk)
    assert counted_as(Counting.TODAY) == [Q] * 4 and counted_as(Counting.TODAY, "E") == [M] * 3


def test_another_parent_for_the_same_year_asks_first(study, curator):
    first = own(curator, Q, Z, 2015)
    with pytest.raises(Contradiction) as asked:
        own(curator, Q, M, 2015)
    assert asked.value.standing == [first]
    own(curator, Q, M, 2015, overriding=[first.pk])
    assert counted_as(Counting.TODAY) == [M] * 4
    undo(by(curator))
    assert counted_as(Counting.TODAY) == [Z] * 4


def test_role_repeat_stale_and_bad_input(study, curator, coder):
    client, fields = client_of(curator), {"version": cluster(Q).version, "parent_version": cluster(Z).version}
    assert post(client_of(coder), "parent", **fields).status_code == 403
    for year in (17, 3000, "soon"):
        assert post(client, "parent", year=year, **fields).status_code == 400
    assert post(client, "parent", **fields | {"version": f"{cluster(Q).pk}:0:9"}).status_code == 409
    assert [post(client, "parent", "once", year=2015, **fields).status_code for _ in range(2)] == [200, 200]
    assert post(client, "parent", year=2015, **fields).status_code == 400
    assert Decision.objects.count() == 1
    for end, other in ((Q, Z), (Z, Q)):
        card = client_of(coder).get(cluster(end).get_absolute_url()).text.partition('id="family"')[2]
        assert other in card.partition("</section>")[0] and "from 2015" in card and "data-open" not in card
    clusters.mark_name(by(curator), name(M).pk, "", "ambiguous")
    with pytest.raises(Refused, match="not one organisation"):
        own(curator, Q, M)


def test_parents_load_with_decisions_and_the_studys_own_outrank_them(study, curator, tmp_path):
    made = [own(curator, Q, Z, 2015), own(curator, Q, None, 2020), own(curator, M, P), own(curator, Z, P, 2010)]
    export(tmp_path, "decisions")
    theirs = (tmp_path / "exported.csv").read_text(encoding="utf-8-sig").replace(",curator,", ",elsewhere,")
    for decision in made:
        undo(by(curator), decision.pk)
    own(curator, P, M)
    own(curator, Z, M, 2010)
    assert "Left out 2 decisions" in load(tmp_path, theirs)
    assert counted_as(Counting.AT_PUBLICATION) == [Q, M, Q, Q]
    with pytest.raises(CommandError, match="not a year"):
        load(tmp_path, theirs.replace(",2015,", ",soon,"))


def test_a_curators_parent_outranks_the_registrys(db, tmp_path, curator):
    parent, child, unit = "Zorvane Pharmaceuticals", "Tavrenna Biologics", "Ysmarelle Diagnostics"
    rows = [(article, "ana", each) for article, each in zip("ABCD", [parent, child, unit, P], strict=True)]
    load_codings(tmp_path, rows)
    load(tmp_path, "article_id,year\nA,2010\nB,2010\nC,2020\nD,2020\n")
    load_registry(tmp_path, f"{REGISTRY}r:7,{child},,,company,US,r:1,,\nr:8,{unit},,,company,US,r:7,,\n")
    assert counted_as(Counting.AT_PUBLICATION) == [parent, parent, parent, P]
    own(curator, child, P, 2015)
    assert counted_as(Counting.AT_PUBLICATION) == [parent, child, P, P]
    undo(by(curator))
    own(curator, parent, unit)
    assert counted_as(Counting.TODAY)[0] == unit


def test_commands_count_families_without_a_registry(study, curator, tmp_path):
    load(tmp_path, "author_id,year,h_index\nAsh,2010,9\nAsh,2020,9\n")
    own(curator, Q, Z, 2015)
    said = coi("influence", "--roll-up", "publication", "--minimum", 1, "--graphs", 2)
    assert "parents in the year of publication" in said
    found = {(row.year, row.name) for row in InfluenceRun.objects.get().efficiencies.all()}
    assert found == {(2010, Q), (2020, Z), (2020, M), (2020, P)}
    coi("export", "network", "--roll-up", "--out", tmp_path / "network.csv")
    rows = csv.DictReader((tmp_path / "network.csv").read_text(encoding="utf-8-sig").splitlines())
    assert {row["canonical_name"]: row["weight"] for row in rows} == {Z: "5", M: "1", P: "1"}


@pytest.mark.parametrize("seed", range(3))
def test_random_ownerships_roll_up_as_a_walk_through_each_year_does(study, curator, seed):
    chance, said = random.Random(seed), {}

    def head(text, year):
        starts = [start for child, start in said if child == text and start <= year]
        parent = starts and said[text, max(starts)]
        return head(parent, year) if parent else text

    for _ in range(14):
        child, parent, year = (
            chance.choice([Z, Q, M, P]),
            chance.choice([Z, Q, M, P, None]),
            chance.choice([0, 2012, 2015, 2019]),
        )
        try:
            own(curator, child, parent, year or None)
            said[child, year] = parent
        except Refused:
            continue
        assert counted_as(Counting.AT_PUBLICATION, "ABC") == [head(Q, year) for year in (2010, 2015, 2020)]
    ownerships = Ownerships.current()
    assert len(said) > 3 and not any(row.circular for row in ownerships.shown(ownerships))
