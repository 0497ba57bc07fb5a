import hashlib
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from curation.actions import clusters
from curation.actions.registry_links import link_cluster
from curation.actions.undo import undo
from curation.models import Decision, Job, Placement, RegistryIndex, RegistryRecord, Study, Upload
from curation.queries.registry import SURE_TO_LINK
from linking.registry.linker import LEAST_SCORE, RegistryLinker
from tests.curation.desk import client_of
from tests.curation.loading import coi, export, load
from tests.curation.study import by, cluster, load_names, members, name, post, recluster, seen

REGISTRY = """id,name,aliases,acronyms,types,country,parent,successor,status
r:1,Zorvane Pharmaceuticals,,,company,US,,,
r:2,Marbrelle Agency for Heart Research,Bureau des Etudes Cardiaques,,government,FR,r:3,,
r:3,Ministry of Remedies,,,government,FR,,,
r:4,University of Wexcombe,,,education,US,r:5,,
r:5,University of Wexcombe System,,,education,US,,,
r:6,Quillotex Devices,,,company,DE,,,
"""
ZORVANE, AGENCY = "Zorvane Pharmaceuticals", "Marbrelle Agency for Heart Research"
USES = {ZORVANE: 5, AGENCY: 4, "Bureau des Etudes Cardiaques": 2, "Ministry of Remedies": 2, "Pellucarn": 3}


def load_registry(folder, text=REGISTRY, *options):
    (folder / "registry.csv").write_text(text, encoding="utf-8")
    return coi("registry", folder / "registry.csv", *options)


def link_of(text):
    return cluster(text).link, cluster(text).registry_id


def link(user, text, registry_id):
    return link_cluster(by(user), cluster(text).version, cluster(text).link_version, registry_id)


@pytest.fixture
def study(db, tmp_path):
    load_names(tmp_path, USES | {"University of Wexcombe": 1})
    load_registry(tmp_path)


def test_without_a_registry_the_queue_is_out_of_sight(tmp_path, curator):
    load_names(tmp_path, USES)
    recluster()
    client = client_of(curator)
    assert 'href="/registry/"' not in client.get("/").text
    assert "The study has no registry" in client.get("/registry/").text
    assert link_of(ZORVANE) == ("", "") and members(AGENCY) == {AGENCY}


def test_links_merge_translations_but_no_agency_into_its_ministry(study):
    assert members(AGENCY) == {AGENCY, "Bureau des Etudes Cardiaques"}
    assert link_of(AGENCY) == ("automatic", "r:2") and cluster(AGENCY).type == "government"
    assert link_of("University of Wexcombe") == ("automatic", "r:4")
    assert link_of("Pellucarn") == ("doubtful", "")


def test_a_later_recluster_looks_up_only_new_names_and_finds_the_same(study, tmp_path, monkeypatch):
    def placed():
        rows = Placement.objects.filter(run=Study.get().grouping).exclude(name__text="Quillotex Devices")
        return list(rows.order_by("name_id").values_list("name_id", "group", "looked_up", "records", "types"))

    before, asked, real = placed(), [], RegistryLinker.link
    monkeypatch.setattr(RegistryLinker, "link", lambda self, *given: asked.append(given[0]) or real(self, *given))
    load_names(tmp_path, {"Quillotex Devices": 1}, prefix="M")
    recluster()
    assert [mention.name for mention in asked[0]] == ["Quillotex Devices"]
    assert placed() == before and link_of("Quillotex Devices") == ("automatic", "r:6")


def test_a_name_that_seems_joint_takes_neither_partners_id(db, tmp_path):
    # Only the study's other names show that Pellucarn is an organisation.
    joint = f"Pellucarn and {ZORVANE}"
    load_names(tmp_path, USES | {"Zorvane": 5, "Pellucarn Inc": 1, joint: 1})
    load_registry(tmp_path)
    placed = Placement.objects.get(run=Study.get().grouping, name=name(joint))
    assert placed.suspected_mark == "joint" and placed.records[0][1] >= SURE_TO_LINK
    assert [link_of(joint), link_of(ZORVANE)] == [("doubtful", ""), ("automatic", "r:1")]


def test_clusters_are_linked_at_the_linkers_own_threshold():
    assert SURE_TO_LINK == LEAST_SCORE


def test_the_queue_is_for_curators_shares_its_items_and_never_loads_the_index(
    study, coder, curator, admin, monkeypatch
):
    monkeypatch.delattr(RegistryLinker, "from_bytes")
    assert client_of(coder).get("/registry/").status_code == 403
    assert client_of(curator).get("/load-registry/").status_code == 403
    page = client_of(curator).get("/registry/")
    assert [str(card["cluster"]) for card in page.context["cards"]][:3] == [AGENCY, ZORVANE, "Pellucarn"]
    assert "France · part of Ministry of Remedies" in page.text and 'href="/registry/"' in page.text
    assert client_of(admin).get("/registry/").context["cards"] == []
    for query in ("quillo GERMANY", "r:6"):
        found = client_of(curator).get("/registry/search/", {"q": query}).context["options"]
        assert [option.record.identifier for option in found] == ["r:6"]


def test_a_link_is_checked_repeated_harmlessly_and_undone(study, coder, curator):
    fields = {"version": cluster(ZORVANE).version, "was": "automatic:r:1", "registry_id": "r:6"}
    client = client_of(curator)
    assert post(client_of(coder), "link", **fields).status_code == 403
    assert post(client, "link", **fields | {"registry_id": "r:99"}).status_code == 400
    first, again = (post(client, "link", "same-key", **fields).json() for _ in range(2))
    assert first == again and client.get(first["url"]).context["cards"][0]["cluster"] == cluster(ZORVANE)
    assert post(client, "link", **fields).status_code == 409
    recluster()
    assert link_of(ZORVANE) == ("confirmed", "r:6")
    link(curator, ZORVANE, "")
    assert link_of(ZORVANE) == ("absent", "")
    undo(by(curator))
    undo(by(curator))
    assert link_of(ZORVANE) == ("automatic", "r:1")


def test_a_link_stays_with_the_larger_part_and_leaves_a_joint_name(study, curator):
    link(curator, AGENCY, "r:3")
    clusters.eject(by(curator), seen(AGENCY), name("Bureau des Etudes Cardiaques").pk)
    assert [link_of(AGENCY), link_of("Bureau des Etudes Cardiaques")] == [("confirmed", "r:3"), ("automatic", "r:2")]
    clusters.mark_name(by(curator), name(ZORVANE).pk, "", "joint")
    assert link_of(ZORVANE) == ("", "")


def test_a_newer_release_keeps_links_follows_successors_and_flags_the_withdrawn(study, tmp_path, curator):
    for text, id in {ZORVANE: "r:1", "Pellucarn": "r:6", AGENCY: "r:2"}.items():
        link(curator, text, id)
    newer = REGISTRY.replace("US,,,", "US,,r:7,withdrawn", 1).replace("DE,,,", "DE,,,withdrawn") + "r:7,Zorvane Group\n"
    said = load_registry(tmp_path, newer)
    assert "1 confirmed link moved" in said and "1 link to withdrawn" in said
    assert [link_of(text) for text in (ZORVANE, "Pellucarn", AGENCY)] == [
        ("confirmed", "r:7"), ("withdrawn", "r:6"), ("confirmed", "r:2"),
    ]  # fmt: skip
    assert "which the registry has withdrawn" in client_of(curator).get("/registry/?list=withdrawn").text
    assert (RegistryRecord.objects.count(), RegistryIndex.objects.count()) == (7, 1)


def test_a_registry_is_removed_with_all_that_it_gave(study, curator):
    link(curator, "Pellucarn", "r:6")
    assert "Removed registry.csv" in coi("registry", "--remove")
    assert link_of("Pellucarn") == link_of(ZORVANE) == ("", "") and members(AGENCY) == {AGENCY}
    assert not RegistryRecord.objects.exists() and not RegistryIndex.objects.exists()
    assert "no registry to remove" in coi("registry", "--remove")
    with pytest.raises(CommandError, match="Give one of"):
        coi("registry", "--remove", "--download")


def test_an_admin_removes_the_registry_on_its_page(study, tmp_path, curator, admin, run_jobs):
    link(curator, "Pellucarn", "r:6")
    assert client_of(curator).post("/load-registry/", {"remove": ""}).status_code == 403
    client = client_of(admin)
    first, again = (client.post("/load-registry/", {"remove": ""}).url for _ in range(2))
    run_jobs()
    assert first == again and members(AGENCY) == {AGENCY}
    assert "The study has no registry" in client.get("/load-registry/").text
    load_registry(tmp_path)
    assert link_of("Pellucarn") == ("confirmed", "r:6")


def test_links_travel_with_the_decisions(study, tmp_path, curator):
    link(curator, "Pellucarn", "r:6")
    link(curator, ZORVANE, "")
    export(tmp_path, "decisions")
    exported = (tmp_path / "exported.csv").read_text(encoding="utf-8-sig")
    undo(by(curator))
    undo(by(curator))
    load(tmp_path, exported.replace(",curator,", ",elsewhere,"))
    assert Decision.objects.standing().filter(user__username="elsewhere").count() == 2
    assert [link_of("Pellucarn"), link_of(ZORVANE)] == [("confirmed", "r:6"), ("absent", "")]


def test_an_upload_is_loaded_by_a_job_and_a_bad_one_changes_nothing(tmp_path, admin, run_jobs):
    load_names(tmp_path, USES)
    client = client_of(admin)
    assert client.post("/load-registry/").status_code == 400
    for file_name, text in (("good.csv", REGISTRY), ("bad.csv", "a,b\n1,2\n")):
        client.post("/load-registry/", {"file": SimpleUploadedFile(file_name, text.encode())})
        run_jobs()
    assert Job.objects.latest("id").outcome.startswith("bad.csv: It is not a registry")
    assert str(Study.get().registry) == "good.csv" and link_of(ZORVANE) == ("automatic", "r:1")
    assert not Upload.objects.exists()


@pytest.fixture
def zenodo():
    """A stand-in on loopback, and the answers that it gives."""
    answers = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in answers else 404)
            self.end_headers()
            self.wfile.write(answers.get(self.path, b""))

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", answers
        server.shutdown()


@pytest.mark.parametrize(("named", "link", "prefix"), [("key", "self", "md5:"), ("filename", "download", "")])
def test_the_current_release_is_downloaded_and_checked(db, zenodo, monkeypatch, named, link, prefix):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    address, answers = zenodo
    record = {"id": "https://ror.org/0zorvane1", "status": "active", "names": [{"value": "Zorvane", "types": []}]}
    dump = io.BytesIO()
    with zipfile.ZipFile(dump, "w") as archive:
        archive.writestr("v2.4-2026-03-01-ror-data.json", json.dumps([record]))
    checksum = prefix + hashlib.md5(dump.getvalue()).hexdigest()
    file = {named: "v2.4-2026-03-01-ror-data.zip", "checksum": checksum, "links": {link: f"{address}/zip"}}
    listing = json.dumps({"hits": {"hits": [{"files": [file]}]}}).encode()
    for given, fault in (
        ({}, "could not be fetched"),
        ({"/records": b"<html>"}, "lists no release"),
        ({"/records": listing, "/zip": dump.getvalue()[:-9]}, "did not arrive whole"),
    ):
        answers |= given
        with pytest.raises(CommandError, match=fault):
            coi("registry", "--download", "--from", f"{address}/records")
    answers["/zip"] = dump.getvalue()
    assert "1 record of v2.4-2026-03-01." in coi("registry", "--download", "--from", f"{address}/records")


COUNCIL = "Wellbeing Evidence Council"


def load_councils(folder, user):
    """An ambiguous name in articles that give a place, or only a word that a confirmed link has come with."""
    statements = {
        "NO": (f"{COUNCIL} of Norway", "Funded by the {} for fjord salmon trials."),
        "CA": (f"{COUNCIL} of Canada", "Funded by the {} for prairie wheat trials."),
        "PLACE": (COUNCIL, "Funded by the {} in Canada."),
        "WORDS": (COUNCIL, "Funded by the {} for fjord salmon trials."),
    }
    rows = [f"{key},{text.format(who)},ana,Funded the study,{who}\n" for key, (who, text) in statements.items()]
    load(folder, "article_id,statement,coder,relationship,organisation\n" + "".join(rows))
    clusters.mark_name(by(user), name(COUNCIL).pk, "", "ambiguous")
    records = [
        f"r:{key},{statements[key][0]},{COUNCIL},,government,{key},,,\n" for key in statements if len(key) == 2
    ]  # fmt: skip
    load_registry(folder, REGISTRY + "".join(records))


def test_an_ambiguous_name_gets_a_suggestion_for_each_article_that_learns_from_confirmed_links(tmp_path, curator):
    def suggested():
        uses = client_of(curator).get(f"/names/{name(COUNCIL).pk}/meanings/").context["uses"]
        return {str(use.sentence.article): use.suggestion for use in uses}

    load_councils(tmp_path, curator)
    before = suggested()
    assert before["PLACE"].target == name(f"{COUNCIL} of Canada").pk
    link(curator, f"{COUNCIL} of Norway", "r:NO")
    link(curator, f"{COUNCIL} of Canada", "r:CA")
    recluster()
    after = suggested()
    assert after["WORDS"].target == name(f"{COUNCIL} of Norway").pk and after["WORDS"].score > before["WORDS"].score
    assert after["PLACE"].target == before["PLACE"].target
