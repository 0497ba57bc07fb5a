import csv

import pytest
from django.core.management import CommandError

from analysis.models import InfluenceRun
from curation.actions import clusters
from tests.curation.desk import client_of
from tests.curation.loading import coi, export, load
from tests.curation.study import by, cluster, load_codings, name
from tests.curation.test_registry import AGENCY, REGISTRY, ZORVANE, link, load_registry

OFFICE = "Thrennick Food Authority"
JOINT = "Marbrelle/Thrennick"


@pytest.fixture
def study(db, tmp_path):
    load_codings(tmp_path, [("A", "ana", AGENCY), ("A", "ana", OFFICE), ("B", "ana", AGENCY), ("C", "ana", ZORVANE)])
    load(tmp_path, "article_id,year\nA,2020\nB,2020\nC,2020\n", "author_id,year,h_index\nAsh,2020,9\n")


def add_registry(folder, parent="Remedy Institutes"):
    load_registry(folder, f"{REGISTRY.replace('Ministry of Remedies', parent)}r:7,{OFFICE},,,government,FR,r:3,,\n")


def edges(client, **query):
    text = client.get("/network/download.csv", query).getvalue().decode("utf-8-sig")
    rows = csv.DictReader(text.splitlines())
    return {row["canonical_name"]: (row["registry_id"], int(row["weight"]), int(row["ties"])) for row in rows}


def test_exports_carry_the_id(study, tmp_path, curator):
    add_registry(tmp_path)
    link(curator, ZORVANE, "")
    expected = {AGENCY: ("r:2", "automatic"), OFFICE: ("r:7", "automatic"), ZORVANE: ("", "absent")}
    for what in ("clusters", "relations"):
        assert {row["canonical_name"]: (row["registry_id"], row["link"]) for row in export(tmp_path, what)} == expected


def test_siblings_count_as_their_parent_and_a_joint_name_once(study, tmp_path, curator):
    load_codings(tmp_path, [("D", "ana", JOINT)])
    add_registry(tmp_path)
    clusters.mark_name(by(curator), name(JOINT).pk, "", "joint", [name(AGENCY).pk, name(OFFICE).pk])
    client = client_of(curator)
    assert edges(client) == {AGENCY: ("r:2", 3, 3), OFFICE: ("r:7", 2, 2), ZORVANE: ("r:1", 1, 1)}
    assert edges(client, roll_up="parents") == {"Remedy Institutes": ("r:3", 3, 4), ZORVANE: ("r:1", 1, 1)}
    overview = client.get("/overview/?roll_up=parents").text
    assert "Remedy Institutes" in overview and OFFICE not in overview and "rolled up" in overview
    edge = client.get("/network/edge/", {"roll_up": "parents", "organisation": cluster(OFFICE).pk, "author": "Ash"})
    assert edge.context["tie_count"] == 4 and "Rolled up to it" in edge.text
    assert client.get("/network/?roll_up=cousins").status_code == 400


def test_a_ministrys_agencies_stay_apart(study, tmp_path, curator):
    add_registry(tmp_path, "Ministry of Remedies")
    assert edges(client_of(curator), roll_up="parents").keys() == {AGENCY, OFFICE, ZORVANE}


def test_a_rare_spelling_of_the_parent_does_not_name_the_family(study, tmp_path, curator):
    load_codings(tmp_path, [("D", "ana", "Pellucarn")])
    add_registry(tmp_path)
    link(curator, "Pellucarn", "r:3")
    assert edges(client_of(curator), roll_up="parents")["Remedy Institutes"] == ("r:3", 3, 4)


def test_influence_rolls_up_only_with_a_registry(study, tmp_path):
    options = ["influence", "--roll-up", "--minimum", 1, "--graphs", 2]
    with pytest.raises(CommandError, match="needs a registry"):
        coi(*options)
    add_registry(tmp_path)
    coi(*options)
    run = InfluenceRun.objects.get()
    assert run.roll_up and {row.name for row in run.efficiencies.all()} == {"Remedy Institutes", ZORVANE}
