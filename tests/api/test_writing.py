import pytest

from curation.models import Coding, Decision, Job
from curation.serializers import ACTIONS, GestureFields
from tests.api.calling import Api
from tests.curation.desk import load_articles
from tests.curation.study import cluster, members, name, seen, status


def test_no_decision_has_a_field_that_the_gesture_needs():
    assert not any(fields().fields.keys() & GestureFields().fields.keys() for _, fields in ACTIONS.values())


def test_a_merge_is_stored_once_redirects_and_is_undone(study, coder):
    api = Api(coder)
    [first], [second] = (api.rows("/api/clusters/", q=text) for text in ("Quillotex", "Dunmarrow"))
    body = {"key": "k", "seen": [each["id"] for each in first["names"]], "versions": [second["version"]]}
    made = api.decide("merge", **body).json()
    assert api.decide("merge", **body).json() == made and Decision.objects.get().user == coder
    assert api.get(f"/api/clusters/{second['id']}/").url == f"/api/clusters/{first['id']}/"

    stale = api.decide("merge", **body | {"key": "another"})
    assert (stale.status_code, stale.json()["code"]) == (409, "stale")
    undone = api.decide("undo", decision_id=made["id"]).json()
    assert api.get(f"/api/decisions/{made['id']}/").json()["undone_by"] == undone["id"]
    assert [row["id"] for row in api.rows("/api/decisions/", state="undone", user="coder")] == [made["id"]]
    assert api.get(f"/api/clusters/{second['id']}/").json()["canonical_name"] == "Dunmarrow"


def test_a_contradiction_asks_first(study, coder, other_coder):
    accepted = Api(other_coder).decide("accept", seen=seen("Quillotex")).json()
    api, body = Api(coder), {"seen": seen("Quillotex"), "name": name("Quillotex Ltd").pk}
    asked = api.decide("eject", **body)
    assert asked.status_code == 409 and asked.json()["standing"][0]["user"] == "other_coder"
    assert len(members("Quillotex")) == 2
    assert api.decide("eject", **body, overriding=asked.json()["overriding"]).json()["overrides"] == [accepted["id"]]
    assert members("Quillotex") == {"Quillotex"}
    assert api.decide("undo", decision_id=accepted["id"]).status_code == 403


def test_each_queue_gives_what_its_decision_needs(study, coder):
    api = Api(coder)
    article = api.rows("/api/queues/adjudicate/")[0]
    compared = api.get(f"/api/queues/adjudicate/{article['id']}/").json()
    entries = [line["best"] for line in compared.pop("lines")]
    assert api.decide("adjudicate", **compared, entries=entries).status_code == 200 and status("D1") == "adjudicated"

    dyad = api.rows("/api/queues/dyads/", list="automatic")[0]
    assert api.decide("answer", a=dyad["a"]["id"], b=dyad["b"]["id"], answer="same").json()["kind"] == "same"
    assert api.get("/api/queues/").json()["answered_pairs"] == 1

    typed = api.rows("/api/queues/types/", page_size=1)[0]
    answers = [{"version": typed["version"], "was": typed["type"], "code": "hospital"}]
    assert api.decide("types", answers=answers).status_code == 200
    assert cluster(typed["canonical_name"]).type == "hospital"

    bulk = api.get("/api/queues/bulk/", percent=50).json()["accept_confident"]
    assert api.decide("accept-confident", percent=50, version=bulk["version"]).status_code == 200
    assert api.get("/api/queues/").json()["clusters"]["accepted"] == bulk["count"] > 0


def test_a_gold_cluster_is_built(study, curator):
    api = Api(curator)
    gold = int(api.decide("gold_start", seed=name("Marbrelle Heart Institute").pk).json()["value"])
    [found] = api.post(f"/api/gold/{gold}/search/", q="MHI", method="substring").json()["results"]
    api.decide("gold_mark", cluster=gold, names=[found["id"]], was=[""], role="member")
    shown = api.get(f"/api/gold/{gold}/").json()
    ids = [each["id"] for each in shown["names"]]
    api.decide("gold_finish", cluster=gold, seen=ids, names_version=shown["names_version"])
    [finished] = api.rows("/api/gold/", q="marbrelle")
    assert finished["finished"] and [each["text"] for each in finished["names"]][1:] == ["MHI"]


def test_two_people_code_an_article(tmp_path, coder, other_coder):
    load_articles(tmp_path, ["A"])
    for person in (coder, other_coder):
        api = Api(person)
        assert api.rows("/api/codings/") == []
        task = api.post("/api/codings/take/").json()
        [code] = [row["id"] for row in api.rows("/api/codebook/") if row["key"] == "Consultant"]
        entry = {"author": task["authors"][0]["id"], "relationship": code, "organisation": "Zorvane"}
        body = {"article_id": task["article_id"], "supersedes": None, "entries": [entry | {"organisation_type": None}]}
        made = api.post("/api/codings/submit/", key="k", **body).json()
        assert api.post("/api/codings/submit/", key="k", **body).json() == made
        assert api.post("/api/codings/submit/", key="other", **body).json()["code"] == "stale"
        assert api.post("/api/codings/take/").status_code == 204
    assert status("A") == "agreed" and Coding.objects.count() == 2


def test_an_article_is_skipped_and_needs_taking_first(tmp_path, coder):
    [article], api = load_articles(tmp_path, ["A"]), Api(coder)
    body = {"key": "k", "article_id": article.pk, "reason": "My own paper"}
    assert api.post("/api/codings/skip/", **body).json()["code"] == "refused"
    api.post("/api/codings/take/", article_id=article.pk)
    assert api.post("/api/codings/skip/", **body).status_code == 200
    assert coder.assignments.get().skip_reason == "My own paper"


def test_jobs_are_started_followed_and_cancelled(study, admin, run_jobs):
    api = Api(admin)
    job = api.post("/api/jobs/recluster/").json()
    assert api.post("/api/jobs/recluster/").json()["id"] == job["id"]
    run_jobs()
    done = api.get(f"/api/jobs/{job['id']}/").json()
    assert done["state"] == "done" and done["started_by"] == "admin"
    restoring = api.post("/api/jobs/restore/", run=done["run"]).json()
    assert api.post(f"/api/jobs/{restoring['id']}/cancel/").json()["state"] == Job.State.CANCELLED


BAD_BODIES = {
    "misspelt": ('{"key": "k", "decision": 1}', 400),
    "no key": ("{}", 400),
    "a list": ("[]", 400),
    "cut off": ('{"key": ', 400),
    "too deep": ("[" * 100_000, 400),
    "half a surrogate pair": ('{"key": "k", "\\ud800": 1}', 400),
    "too large": (" " * 300_000 + '{"key": "k"}', 413),
}


@pytest.mark.parametrize("case", BAD_BODIES)
def test_a_bad_body_changes_nothing(coder, settings, case):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 200_000
    body, expected = BAD_BODIES[case]
    answer = Api(coder).client.post("/api/decisions/undo/", body, "application/json")
    assert answer.status_code == expected and answer.json()["code"] != "refused"
