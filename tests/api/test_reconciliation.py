import json

import pandas as pd
import pytest
from reconciler import reconcile

from tests.api.calling import Api, reconciliation_address
from tests.curation.study import cluster, load_names, name, seen


@pytest.fixture
def address(coder):
    return reconciliation_address(coder)


@pytest.fixture
def ask(client, address):
    def ask(query, **more):
        answer = client.post(address, {"queries": json.dumps({"q": {"query": query, **more}})})
        return [(each["name"], each["match"]) for each in answer.json()["q"]["result"]]

    return ask


def test_a_public_client_matches_a_column(live_server, study, address):
    found = reconcile(pd.Series(["ZORVANE INC.", "Quilotex"]), reconciliation_endpoint=live_server.url + address)
    assert found[["id", "name", "match"]].to_numpy().tolist() == [
        [str(cluster("Zorvane").pk), "Zorvane", True],
        [str(cluster("Quillotex").pk), "Quillotex", False],
    ]


def test_only_a_known_spelling_is_a_match(study, ask, coder):
    assert ask("Zorvane  Ltd")[0] == ask("zorvane, ltd.")[0] == ("Zorvane", True)
    for unknown in ("Zorvane KGaA", "Zorvane Foundation", "Zorvanne"):
        assert ask(unknown, limit=1) == [("Zorvane", False)]
    assert ask("Harrowgate Mills") == ask("") == ask(None) == ask("several companies") == []
    assert ask(str(cluster("Dunmarrow").pk)) == [("Dunmarrow", False)]
    Api(coder).decide("rename", seen=seen("Dunmarrow"), was="Dunmarrow", name="Harrowgate Mills")
    assert ask("Harrowgate Mills") == ask("Dunmarrow") == [("Harrowgate Mills", True)]


def test_a_spelling_of_two_organisations_is_no_match(tmp_path, ask, coder):
    load_names(tmp_path, {"AXA": 2, "Axa": 1})
    assert ask("axa") == [("AXA", False), ("Axa", False)]
    assert ask("Axa") == [("Axa", True), ("AXA", False)]


def test_punctuation_alone_is_like_nothing(tmp_path, ask):
    load_names(tmp_path, {"+++": 1, "Zorvane": 1})
    assert ask("") == ask("&") == []


def test_a_marked_name_is_no_match(study, ask, coder):
    api, both = Api(coder), [name("Zorvane").pk, name("Quillotex").pk]
    api.decide("mark", name_id=name("MHI").pk, was="", mark="ambiguous", credits=[name("MHI").pk])
    assert [match for _, match in ask("MHI")] == [False]
    api.decide("mark", name_id=name("Dunmarrow").pk, was="", mark="joint", credits=both)
    assert ask("Dunmarrow") == [("Zorvane", False), ("Quillotex", False)]
    api.decide("mark", name_id=name("Dunmarrow").pk, was="joint", mark="placeholder")
    assert ask("Dunmarrow") == []


def test_a_conflicting_type_is_no_match(study, ask, coder):
    Api(coder).decide("type", seen=seen("Quillotex"), was=cluster("Quillotex").type, code="hospital")
    for fitting in ("organisation", ["academic", "hospital"], [{"id": "hospital", "name": "Hospital"}], None):
        assert ask("Quillotex", type=fitting) == [("Quillotex", True)]
    assert ask("Quillotex", type="academic") == [("Quillotex", False)]


def test_the_manifest_leads_to_each_service(study, client, address):
    manifest, zorvane = client.get(address).json(), str(cluster("Zorvane").pk)

    def suggest(kind, **query):
        service = manifest["suggest"][kind]
        return [
            each["id"] for each in client.get(service["service_url"] + service["service_path"], query).json()["result"]
        ]

    assert suggest("entity", prefix="zorv", type_strict="should")[0] == suggest("entity", prefix=zorvane)[0] == zorvane
    assert suggest("entity", prefix="", cursor=1) == suggest("entity", prefix="")[1:]
    assert suggest("type", prefix="hosp") == ["hospital"]
    preview = client.get(manifest["preview"]["url"].replace("{{id}}", zorvane))
    assert "Zorvane Inc" in preview.text and preview["Referrer-Policy"] == "no-referrer"
    assert "X-Frame-Options" not in preview and "frame-ancestors" not in preview["Content-Security-Policy"]
    assert "coi_rec_" not in manifest["view"]["url"] + manifest["identifierSpace"] + preview.text


def test_get_and_post_agree_and_any_origin_may_ask(study, client, address):
    form = {"queries": '{"a": {"query": "Zorvane"}, "b": {"query": "Quillotex"}}'}
    answers = [client.get(address, form), client.post(address, form), client.post(address.rstrip("/"), form)]
    assert answers[0].json() == answers[1].json() == answers[2].json() and list(answers[0].json()) == ["a", "b"]
    others = [client.options(address), client.get("/reconcile/wrong/")]
    assert [each.status_code for each in others] == [204, 401]
    assert {each["Access-Control-Allow-Origin"] for each in answers + others} == {"*"}


@pytest.mark.parametrize(
    ("queries", "status"),
    [
        ("{}", 200),
        ('{"q": {"query": "In an empty study"}}', 200),
        ("{", 400),
        ("[1]", 400),
        ("null", 400),
        ('{"q": "Zorvane"}', 400),
        ('{"q": {"query": "Zorvane", "limit": 0}}', 400),
        pytest.param(json.dumps({"q": {"query": "x" * 1001}}), 400, id="long name"),
        pytest.param(json.dumps({number: {"query": "x"} for number in range(101)}), 413, id="long batch"),
    ],
)
def test_an_odd_batch_gets_its_status(client, address, queries, status):
    assert client.post(address, {"queries": queries}).status_code == status
