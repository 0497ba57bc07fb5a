import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from curation.actions.load_terms import TermsPlan
from curation.actions.terms import save_term
from curation.errors import Stale
from curation.formats.problems import BadInput, Problems
from curation.formats.tables import Source
from curation.formats.term_lists import read_term_list
from curation.models import Article, Job, Term, Upload
from curation.queries.terms import Wording
from tests.curation.desk import client_of
from tests.curation.loading import ARTICLES, coi, export, load
from tests.curation.terms import TERMS, answer, load_study, term, verdicts

pytestmark = pytest.mark.django_db


def read(text):
    terms = read_term_list(Source("terms.csv", text.encode())).terms
    return {id: (each.names, each.kind, each.makers) for id, each in terms.items()}


@pytest.mark.parametrize(
    "text",
    [
        "id,name,kind,maker\n7,aspirin,drug,Acme; Orbis\n7,ASA,,\n",
        "List\n\nTerm ID;Term;Type;Manufacturer\n7; aspirin ;Drug;Acme\n\n7;ASA;drug;Orbis\n7;ASA;NA;Generic\n",
        "code\tproduct\tsynonyms\tkind\tmakers\tnotes\n7\taspirin\tASA|aspirin\tdrug\tAcme|Orbis\tcheap\n",
        '{"id": 7, "names": ["aspirin", "ASA"], "kind": "drug", "makers": ["Acme", "Orbis"]}\n',
    ],
)
def test_a_list_is_read_as_people_save_it(text):
    assert read(text) == {"7": (["aspirin", "ASA"], "drug", ["Acme", "Orbis"])}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name\naspirin\n", 'needs the columns "id" and "name"'),
        ("id,name\n", "no terms"),
        ("id,name\n1,aspirin\n,ASA\n", "row 3, column id: this is blank"),
        ("id,name\n1,\n", "row 2, column name: this is blank"),
        ("id,name,kind\n1,aspirin,drug\n1,stent,device\n", 'of the kind "drug"'),
        (f"id,name\n1,{'x' * 1001}\n", "limit for a name"),
    ],
)
def test_a_bad_list_is_refused_by_its_cause(text, message):
    with pytest.raises(BadInput, match=message):
        read(text)


def test_the_export_loads_back_unchanged(tmp_path):
    assert "Terms: 3 new." in load(tmp_path, TERMS)
    rows = export(tmp_path, "terms")
    assert rows[1] == {"id": "D1", "name": "Zorvex", "kind": "drug", "maker": "Zorvane"}
    assert term("D2").makers == ["Quillotex, Inc.", "Marbrelle"]
    assert "Terms: 3 unchanged." in coi("load", tmp_path / "exported.csv", "--replace-terms")


def test_a_table_of_articles_with_a_name_is_no_term_list(tmp_path):
    load(tmp_path, ARTICLES, "id,name,year\nA1,The ZETA trial,2020\n")
    assert not Term.objects.exists() and Article.objects.get(identifier="A1").fields["name"] == "The ZETA trial"


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("My Drugs_2020.csv", "id,name\n1,aspirin\n"),
        ("list.csv", "Term ID,name\n1,aspirin\n"),
        ("list.csv", "id,name,maker\n1,aspirin,\n"),
        ("list.csv", "id,name,kind\n1,aspirin,Drug\n"),
    ],
)
def test_a_heading_a_kind_or_the_files_name_tells_a_term_list(tmp_path, file, text):
    (tmp_path / file).write_text(text)
    assert "Terms: 1 new" in coi("load", tmp_path)


@pytest.mark.parametrize("header", ["code,name", "identifier,name,kind", "code,name,synonyms,country"])
def test_other_lists_in_a_folder_are_skipped(tmp_path, header):
    (tmp_path / "articles.csv").write_text(ARTICLES)
    (tmp_path / "long-termed funders.csv").write_text(f"{header}\nF1,Zorvane\n")
    assert "Skipped long-termed funders.csv" in coi("load", tmp_path) and not Term.objects.exists()


@pytest.mark.parametrize("column", ["name", "drug"])
def test_a_bare_list_is_of_articles_and_is_otherwise_refused_with_advice(tmp_path, column):
    load(tmp_path, ARTICLES, f"id,{column}\nA1,Zeta\n")
    assert Article.objects.get(identifier="A1").fields[column] == "Zeta"
    with pytest.raises(CommandError, match="If this is a term list, head its ids term_id"):
        load(tmp_path, f"id,{column}\nD1,aspirin\n")
    assert not Term.objects.exists()


def test_loading_only_adds_unless_told_to_replace(tmp_path):
    load(tmp_path, TERMS)
    shorter = "term_id,name\nD1,Zorvastatin\nD1,ZV-1\n"
    assert "Terms: 1 updated." in load(tmp_path, shorter)
    assert Wording.of(term("D1"))[1:4] == (["zorvastatin", "Zorvex", "Zorvastatin", "ZV-1"], "drug", ["Zorvane"])
    assert "Terms: 1 updated; 2 removed." in load(tmp_path, shorter, options=["--replace-terms"])
    assert [row["name"] for row in export(tmp_path, "terms")] == ["Zorvastatin", "ZV-1"]


def test_two_lists_with_the_same_ids_are_not_taken_for_synonyms(tmp_path):
    drugs, devices = "term_id,name\n1,aspirin\n", "term_id,name\n1,stent\n"
    with pytest.raises(CommandError, match="Give each term its own id"):
        load(tmp_path, drugs, devices)
    load(tmp_path, drugs)
    with pytest.raises(CommandError, match='is "aspirin"'):
        load(tmp_path, devices)
    assert term("1").names == ["aspirin"]


def test_answers_follow_their_term_through_new_lists(tmp_path, coder):
    load_study(tmp_path)
    answer(coder, "A1", D1=False, D2=True)
    load(tmp_path, "term_id,name\nD2,Zorvex\nD2,zorvastatin\nD1,quillomab\n", options=["--replace-terms"])
    assert verdicts(tmp_path)["A1", "D2"] == ("0", "confirmed")
    assert verdicts(tmp_path)["A1", "D1"] == ("1", "confirmed")

    load(tmp_path, "term_id,name\nD1,heart failure\n", options=["--replace-terms"])
    assert {key: status for key, (_, status) in verdicts(tmp_path).items()} == {("A1", "D1"): "predicted"}
    load(tmp_path, "term_id,name\nZ,zorvastatin\n")
    assert verdicts(tmp_path)["A1", "Z"] == ("0", "confirmed")


def test_a_load_does_not_overwrite_an_edit_made_while_it_ran(tmp_path, curator):
    load(tmp_path, TERMS)
    plan = TermsPlan(read_term_list(Source("terms.csv", b"id,name\nD1,Zorvex\nD1,ZV\n")), Problems())
    save_term(curator, Wording("D1", ["zorvastatin"], "", []), term("D1").pk)
    with pytest.raises(Stale):
        plan.publish(Job.objects.first())


def test_a_curator_uploads_a_list_and_reads_what_came_of_it(coder, curator, run_jobs):
    def upload(user, text):
        return client_of(user).post("/terms/load/", {"file": SimpleUploadedFile("list.csv", text.encode())})

    assert upload(coder, TERMS).status_code == 403
    good, bad = upload(curator, TERMS), upload(curator, "id,name\nD9,stent\n,nameless\n")
    run_jobs()
    assert "Terms of list.csv: 3 new." in client_of(curator).get(good.url).text
    assert "row 3, column id: this is blank" in client_of(curator).get(bad.url).text
    assert Term.with_staged.count() == 3 and not Upload.objects.exists()
    assert "Choose a file" in client_of(curator).post("/terms/load/", follow=True).text


def test_a_term_is_edited_removed_and_put_back(tmp_path, coder, curator, run_jobs):
    load_study(tmp_path)
    client, address = client_of(curator), term("P1").get_absolute_url()
    form = {"identifier": "P1", "names": "asthma\r\n\r\n<b>wheezing</b>", "makers": "Acme", "version": 0}
    assert client_of(coder).post(address, form).status_code == 403
    assert [client.post(address, form).status_code for _ in range(2)] == [302, 302]
    assert term("P1").changes.count() == 1 and term("P1").names == ["asthma", "<b>wheezing</b>"]
    assert "<b>wheezing" not in client.get("/terms/?q=acme").text
    run_jobs()
    assert ("A2", "P1") in verdicts(tmp_path)

    stale = client.post(address, form | {"names": "typed in an old tab"})
    assert "changed this term meanwhile" in stale.text and "typed in an old tab" in stale.text
    form["version"] = stale.context["version"]
    assert "belongs to “zorvastatin”" in client.post(address, form | {"identifier": "D1"}).text
    assert client.post(address, form | {"names": " "}).status_code == 400

    client.post(address, form | {"remove": ""})
    assert ("A2", "P1") not in verdicts(tmp_path) and "asthma" in client.get("/terms/?which=removed").text
    run_jobs()
    client.post(address, form | {"version": client.get(address).context["version"]})
    run_jobs()
    assert ("A2", "P1") in verdicts(tmp_path)


def test_adding_a_term_twice_adds_it_once(curator):
    for _ in range(2):
        assert client_of(curator).post("/terms/new/", {"identifier": "X", "names": "stent"}).status_code == 302
    assert Term.objects.count() == 1
