import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from curation.actions import clusters
from curation.actions.recluster import recluster as recluster_job
from curation.actions.undo import undo
from curation.jobs import run_now
from curation.models import Cluster, Decision, Run, Study
from tests.curation.loading import coi
from tests.curation.study import by, cluster, grouping, load_codings, load_names, members, name, post, recluster, seen

ZORVANE = {"Zorvane", "Zorvane Inc", "Zorvane Pharmaceuticals"}


@pytest.fixture(autouse=True)
def study(tmp_path, client, coder):
    uses = {"Zorvane": 5, "Zorvane Inc": 2, "Zorvane Pharmaceuticals": 1, "Quillotex": 3, "Quillotex Ltd": 1}
    load_names(tmp_path, uses | {"Marbrelle": 1, "Unspecified entity": 9})
    recluster()
    client.force_login(coder)


def merge(user, first, second):
    return clusters.merge(by(user), seen(first), [cluster(second).version])


def test_the_queue_gives_the_most_used_first_and_each_to_one_person(client, other_coder):
    assert client.get("/clusters/").context["cluster"] == cluster("Zorvane")
    client.force_login(other_coder)
    assert client.get("/clusters/").context["cluster"] == cluster("Quillotex")
    post(client, "defer", seen=seen("Quillotex"))
    assert "Others are working" in client.get("/clusters/").text


def test_a_placeholder_is_in_no_cluster_until_a_person_says_otherwise(client):
    placeholder = name("Unspecified entity")
    assert (placeholder.mark, placeholder.cluster) == ("placeholder", None)
    post(client, "mark", name_id=placeholder.pk, was="placeholder", mark="")
    assert members("Unspecified entity") == {"Unspecified entity"}


def test_a_repeated_request_is_stored_once(client):
    fields = {"key": "once", "seen": seen("Zorvane"), "name": name("Zorvane Inc").pk}
    assert post(client, "eject", **fields).json() == post(client, "eject", **fields).json()
    assert Decision.objects.count() == 1


def test_a_stale_tab_changes_nothing(client, other_coder):
    shown, other = seen("Zorvane"), cluster("Quillotex").version
    clusters.eject(by(other_coder), shown, name("Zorvane Inc").pk)
    clusters.eject(by(other_coder), seen("Quillotex"), name("Quillotex Ltd").pk)
    assert post(client, "accept", seen=shown).status_code == 409
    assert post(client, "merge", seen=seen("Zorvane"), versions=[other]).status_code == 409
    assert post(client, "rename", seen=seen("Zorvane"), was="Something else", name="Z").status_code == 409
    assert Decision.objects.count() == 2


@pytest.mark.parametrize(
    ("action", "fields"),
    [("split", {"names": []}), ("eject", {"name": 10**9}), ("eject", {"name": "x"}), ("merge", {"versions": []})],
)
def test_a_senseless_request_is_refused(client, action, fields):
    assert post(client, action, seen=seen("Zorvane"), **fields).status_code == 400


def test_a_contradiction_is_shown_and_needs_an_override(client):
    accepted = post(client, "accept", seen=seen("Zorvane")).json()["id"]
    fields = {"seen": seen("Zorvane"), "name": name("Zorvane Inc").pk}
    asked = post(client, "eject", **fields).json()
    assert "Accepted “Zorvane”" in asked["question"] and asked["overriding"] == [accepted]
    assert members("Zorvane") == ZORVANE
    post(client, "eject", overriding=[accepted], **fields)
    assert members("Zorvane") == ZORVANE - {"Zorvane Inc"}
    assert cluster("Zorvane").review == "accepted"


def test_an_accepted_cluster_takes_a_newcomer_and_returns_to_the_queue(tmp_path, coder):
    clusters.accept(by(coder), seen("Zorvane"))
    before = cluster("Zorvane").pk
    load_names(tmp_path, {"Zorvane Ltd": 1}, prefix="M")
    recluster()
    assert members("Zorvane") == ZORVANE | {"Zorvane Ltd"}
    assert (cluster("Zorvane").pk, cluster("Zorvane").review) == (before, "waiting")


def test_a_merged_id_redirects_and_comes_back_even_if_the_smaller_part_has_grown(tmp_path, client, coder):
    larger, smaller = cluster("Zorvane").pk, cluster("Quillotex").pk
    merged = merge(coder, "Quillotex", "Zorvane")
    assert client.get(f"/organisations/{smaller}/").url == f"/organisations/{larger}/"
    load_names(tmp_path, {"Quillotex": 20}, prefix="M")
    recluster()
    undo(by(coder), merged.pk)
    assert (cluster("Zorvane").pk, cluster("Quillotex").pk) == (larger, smaller)


def test_the_id_stays_with_most_uses_and_never_passes_to_a_remnant(coder):
    before = cluster("Zorvane").pk
    clusters.eject(by(coder), seen("Zorvane"), name("Zorvane").pk)
    assert cluster("Zorvane").pk == before != cluster("Zorvane Inc").pk


def test_undo_names_the_later_decision_that_keeps_the_result(coder):
    merged = merge(coder, "Zorvane", "Marbrelle")
    accepted = clusters.accept(by(coder), seen("Zorvane"))
    assert f"stays the same because of decision {accepted.pk}" in undo(by(coder), merged.pk).summary
    assert "Marbrelle" in members("Zorvane")
    assert "stays the same" not in undo(by(coder), accepted.pk).summary
    assert members("Zorvane") == ZORVANE


def test_only_a_curator_undoes_another_persons_decision(client, other_coder, curator):
    merged = merge(other_coder, "Zorvane", "Marbrelle")
    assert post(client, "undo", decision_id=merged.pk).status_code == 403
    assert post(client, "undo").status_code == 400
    client.force_login(curator)
    assert post(client, "undo", decision_id=merged.pk).status_code == 200
    assert post(client, "undo", decision_id=merged.pk).status_code == 400
    assert post(client, "redo", decision_id=merged.pk).status_code == 200
    assert "Marbrelle" in members("Zorvane")


def test_a_name_and_type_outlast_a_recluster_and_stay_with_the_larger_part(client, coder):
    post(client, "rename", seen=seen("Zorvane"), was="Zorvane", name=" Zorvane  <b>Group</b>")
    post(client, "type", seen=seen("Zorvane"), was=cluster("Zorvane").type, code="pharmaceutical")
    clusters.eject(by(coder), seen("Zorvane"), name("Zorvane Inc").pk)
    recluster()
    assert (str(cluster("Zorvane")), cluster("Zorvane").type) == ("Zorvane <b>Group</b>", "pharmaceutical")
    assert (str(cluster("Zorvane Inc")), cluster("Zorvane Inc").type_source) == ("Zorvane Inc", "predicted")
    for url in ("/clusters/", "/history/", "/organisations/", cluster("Zorvane").get_absolute_url()):
        assert "&lt;b&gt;Group" in client.get(url).text and "<b>Group" not in client.get(url).text


def test_a_joint_name_joins_no_cluster_and_credits_both(client):
    credits = [name("Zorvane").pk, name("Quillotex").pk]
    post(client, "mark", name_id=name("Zorvane Inc").pk, was="", mark="joint", credits=credits)
    recluster()
    assert members("Zorvane Inc") == {"Zorvane Inc"}
    assert "joint, credits it" in client.get(cluster("Quillotex").get_absolute_url()).text
    refused = post(client, "merge", seen=seen("Zorvane"), versions=[cluster("Zorvane Inc").version])
    assert "marked joint" in refused.json()["message"]


def test_an_ambiguous_name_stays_only_with_a_default(client):
    ambiguous = name("Zorvane Inc").pk
    post(client, "mark", name_id=ambiguous, was="", mark="ambiguous", credits=[ambiguous])
    assert members("Zorvane") == ZORVANE
    post(client, "accept", seen=seen("Zorvane"))
    asked = post(client, "mark", name_id=ambiguous, was="ambiguous", mark="ambiguous").json()
    post(client, "mark", overriding=asked["overriding"], name_id=ambiguous, was="ambiguous", mark="ambiguous")
    assert members("Zorvane Inc") == {"Zorvane Inc"}


def test_a_decision_made_while_a_run_computes_is_obeyed(coder):
    def meddling(execution):
        publishing = execution.publishing
        execution.publishing = lambda: merge(coder, "Zorvane", "Marbrelle") and publishing()
        recluster_job(execution)

    run_now("recluster", meddling, None)
    assert "Marbrelle" in members("Zorvane")


def test_a_restored_run_brings_back_its_ids_and_obeys_later_decisions(client, admin, coder):
    first, run = grouping(), Study.get().grouping_id
    Study.objects.update(thresholds={"": 1.01})
    recluster()
    assert members("Zorvane") == {"Zorvane"}
    client.force_login(admin)
    assert "Zorvane Inc" in client.get(Run.objects.latest("id").get_absolute_url()).text
    run_now("restore", "curation.actions.recluster.restore", None, {"run": run})
    assert grouping() == first
    merge(coder, "Zorvane", "Marbrelle")
    run_now("restore", "curation.actions.recluster.restore", None, {"run": run + 1})
    assert members("Zorvane") == ZORVANE | {"Marbrelle"}


def test_conflicting_types_are_queued_and_not_merged(tmp_path, client):
    rows = [
        ("T1", "ana", "Tessidor", "Award", "Ash", "hospital"),
        ("T2", "ana", "Tessidor.", "Award", "Ash", "academic"),
    ]
    load_codings(tmp_path, rows)
    recluster()
    assert members("Tessidor") == {"Tessidor"} and cluster("Tessidor").review == "waiting"
    nearest = client.get(f"/clusters/?name={name('Tessidor').pk}").context["nearest"]
    assert nearest[0].cluster == cluster("Tessidor.")


def test_a_few_one_sided_answers_do_not_ruin_the_model(coder):
    assert "Nothing to learn" in coi("retrain")
    clusters.eject(by(coder), seen("Zorvane"), name("Zorvane Inc").pk)
    assert "10 more “same” pairs" in coi("retrain")
    recluster()
    assert Study.get().grouping.linker == Study.get().linker
    assert members("Quillotex") == {"Quillotex", "Quillotex Ltd"}


def test_an_action_and_the_next_item_take_no_more_queries_in_a_larger_study(tmp_path, client):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            post(client, "accept", seen=shown)
            client.get("/clusters/")
        post(client, "undo")
        return len(captured)

    shown = seen("Zorvane")
    queries()
    small = queries()
    load_names(tmp_path, {f"{a}{b}{a}{b}ix {b}{b}{a}or": 1 for a in "bcdfghjk" for b in "aeiouy"}, prefix="M")
    recluster()
    assert Cluster.objects.filter(live=True).count() > 10
    assert queries() <= small
