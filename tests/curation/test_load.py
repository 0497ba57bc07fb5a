import os
import subprocess
from itertools import permutations

import pytest
from django.core.management import CommandError

from curation.models import Article, Author, Code, Coding, Name, Relation, Study, User
from curation.queries.visible import visible_codings, visible_names
from tests.curation.loading import ANA, ARTICLES, AUTHORS, BEN, CODINGS, export, load
from tests.site.places import COI

pytestmark = pytest.mark.django_db

FLAT = """Article,Statement,Year,Coder,Author,Relationship,Organization,Notes,Specialty
A1,Ash and Birch have ties.,2011.0,ana,"Ash, J.",Consultant,Zeta Pharma ,unsure,Oncology
A1,,,ana,Birch,Equity,,,
A1,,,ben,ash j,Consultant,Zeta Pharma,,
A2,None declared.,2012,ana,"Ash, J.",,,read twice,Surgery
A3,Not coded yet.,2013,,Cedar,,,,
"""


def everything():
    managers = [Article.with_staged, Author.with_staged, Coding.with_staged, Relation.objects, User.objects]
    return [list(manager.order_by("id").values()) for manager in [*managers, Code.objects, Study.objects]]


def statuses():
    return dict(Article.objects.values_list("identifier", "status"))


@pytest.mark.parametrize("files", list(permutations([ARTICLES, AUTHORS, ANA])))
def test_files_load_in_any_order(tmp_path, files):
    assert "Loaded 2 articles, 3 authors and 2 codings." in load(tmp_path, *files)
    relation = Relation.objects.get()
    assert (relation.author.name, relation.name.text, relation.organisation_type.key) == (
        "Ash",
        "Zeta Pharma",
        "corporation",
    )
    assert statuses() == {"A1": "single", "A2": "single"}
    assert (relation.coding.coder.imported, relation.coding.coder.has_usable_password()) == (True, False)
    assert Study.get().data_version == 1


def test_loading_again_changes_nothing(tmp_path):
    load(tmp_path, ARTICLES, AUTHORS, ANA, BEN)
    before = everything()
    respelt = ANA.replace("ana", "ANA").replace("Zeta Pharma", " Zeta  Pharma").replace("Consultant", "consultant")
    assert "nothing changed" in load(tmp_path, BEN, respelt, AUTHORS, ARTICLES)
    assert everything() == before


def test_a_dry_run_writes_nothing(tmp_path):
    before = everything()
    assert "Codings: 2 new." in load(tmp_path, ARTICLES, AUTHORS, ANA, options=["--dry-run"])
    assert everything() == before
    assert not Name.objects.exists()


def test_one_bad_file_stops_them_all(tmp_path):
    before = everything()
    with pytest.raises(CommandError) as refusal:
        load(tmp_path, ARTICLES, AUTHORS, ANA + "A9,ana,,,,\nA1,ana,p9,Equity,Orbis,\n")
    assert 'file2.csv, row 4, column article_id: there is no article "A9"' in str(refusal.value)
    assert 'file2.csv, row 5, column author_id: article "A1" has no author "p9"' in str(refusal.value)
    assert everything() == before


def test_a_failure_while_publishing_leaves_nothing(tmp_path, monkeypatch):
    before = everything()
    monkeypatch.setattr("curation.actions.load.take_in", lambda *arguments: 1 / 0)
    with pytest.raises(CommandError):
        load(tmp_path, ARTICLES, AUTHORS, ANA)
    assert everything() == before
    assert not visible_names().exists()


def test_a_flat_sheet(tmp_path):
    load(tmp_path, FLAT)
    assert statuses() == {"A1": "disputed", "A2": "single", "A3": "open"}
    assert Article.objects.get(identifier="A1").fields == {"year": "2011", "Specialty": "Oncology"}
    assert len({author.identifier for author in Author.objects.filter(name="Ash, J.")}) == 2
    assert Author.objects.count() == 4
    assert [(r.author.name, r.typed, r.name and r.name.text, r.fields) for r in Relation.objects.order_by("id")] == [
        ("Ash, J.", "Zeta Pharma ", "Zeta Pharma", {"Notes": "unsure"}),
        ("Birch", "", None, {}),
        ("Ash, J.", "Zeta Pharma", "Zeta Pharma", {}),
    ]
    assert Coding.objects.get(article__identifier="A2").fields == {"Notes": "read twice"}
    assert "nothing changed" in load(tmp_path, FLAT)


def test_a_name_finds_its_listed_author_or_is_refused(tmp_path):
    by_name = "article_id,coder,author,relationship,organisation\nA1,ana,{},Equity,Orbis\n"
    load(tmp_path, ARTICLES, AUTHORS + "A1,p3,Ash\n", by_name.format("BIRCH"))
    assert Relation.objects.get().author.identifier == "p2"
    with pytest.raises(CommandError, match='has 2 authors called "Ash"'):
        load(tmp_path, by_name.format("Ash"))
    with pytest.raises(CommandError, match='has no author "Brich"'):
        load(tmp_path, by_name.format("Brich"))


def test_fields_update_articles_and_blanks_erase_nothing(tmp_path):
    load(tmp_path, ARTICLES, "article_id,YEAR,Ward\nA1,2009,North\n")
    load(tmp_path, "article_id,year,ward\nA1,,South\nA2,2014,\n")
    assert [article.fields for article in Article.objects.order_by("id")] == [
        {"year": "2009", "Ward": "South"},
        {"year": "2014"},
    ]


def test_a_statement_changes_only_until_it_is_coded(tmp_path):
    load(tmp_path, ARTICLES.replace("Zeta", "Zetta"), AUTHORS)
    load(tmp_path, ARTICLES, ANA)
    with pytest.raises(CommandError, match='row 2, column statement: article "A1" was coded with another statement'):
        load(tmp_path, ARTICLES.replace("Zeta", "Orbis"))
    assert Article.objects.get(identifier="A1").statement == "Dr Ash consults for Zeta Pharma."


def test_a_correction_supersedes_and_the_old_file_does_not_undo_it(tmp_path):
    load(tmp_path, ARTICLES, AUTHORS, ANA)
    assert "1 corrected, superseding" in load(tmp_path, ANA.replace("Zeta Pharma", "Orbis"))
    assert "1 left out, since a correction" in load(tmp_path, ANA)
    versions = Relation.objects.order_by("id").values_list("typed", "coding__current")
    assert list(versions) == [("Zeta Pharma", False), ("Orbis", True)]
    assert [name.text for name in visible_names()] == ["Orbis"]


def test_two_versions_of_a_coding_in_one_load_are_refused(tmp_path):
    with pytest.raises(CommandError, match=r'"ana" codes article "A1" differently at file2\.csv, row 2'):
        load(tmp_path, ARTICLES, AUTHORS, ANA, ANA.replace("Zeta", "Orbis"))


def test_a_later_coder_sends_a_closed_article_to_adjudication(tmp_path):
    load(tmp_path, ARTICLES, AUTHORS, ANA)
    assert "does not apply to 2 closed articles" in load(tmp_path, BEN, options=["--require", "3"])
    assert statuses() == {"A1": "disputed", "A2": "agreed"}


def test_required_codings_are_remembered_and_keep_articles_blind(tmp_path):
    load(tmp_path, ARTICLES, AUTHORS, options=["--require", "2"])
    assert "Still open: 2 articles" in load(tmp_path, ANA)
    assert (visible_codings().count(), visible_names().count(), Study.get().data_version) == (0, 0, 0)
    assert export(tmp_path, "codings") == export(tmp_path, "clusters") == export(tmp_path, "relations") == []
    load(tmp_path, BEN)
    assert statuses() == {"A1": "disputed", "A2": "agreed"}
    assert (visible_codings().count(), visible_names().count(), Study.get().data_version) == (4, 2, 1)


@pytest.mark.parametrize("others", [[], [BEN]], ids=["staying open", "closing"])
def test_a_preview_does_not_tell_a_right_guess_at_a_blind_coding_from_a_wrong_one(tmp_path, others):
    load(tmp_path, ARTICLES, AUTHORS, ANA, options=["--require", "2"])
    right, wrong = (load(tmp_path, ana, *others, options=["--dry-run"]) for ana in (ANA, ANA.replace("Zeta", "Orbis")))
    assert right == wrong


def test_a_coder_is_the_user_of_that_name(tmp_path, curator):
    load(tmp_path, ARTICLES, AUTHORS, ANA.replace("ana", "Curator"))
    assert {coding.coder for coding in Coding.objects.all()} == {curator}
    assert User.objects.get().has_usable_password()


def test_a_slip_in_a_coders_name_makes_no_second_coder(tmp_path):
    with pytest.raises(CommandError, match=r'row 4, column coder: "ana\." differs from "ana" only in'):
        load(tmp_path, ARTICLES, AUTHORS, ANA + "A1,ana.,p2,Equity,Orbis,\n")


def test_types_match_however_they_are_spelt(tmp_path):
    rows = "A1,ana,p1,SPEAKERS’ BUREAU,Zeta,Professional Association\nA1,ana,p1,lecture_fees,Orbis,company\n"
    load(tmp_path, ARTICLES, AUTHORS, CODINGS + rows)
    assert set(Relation.objects.values_list("relationship__key", "organisation_type__key")) == {
        ("Speakers' bureau", "professional_association"),
        ("Speakers' bureau", "corporation"),
    }


def test_an_unknown_type_is_named_and_can_be_mapped_for_good(tmp_path):
    files = (ARTICLES, AUTHORS, ANA.replace("Consultant", "Paid consultant"))
    with pytest.raises(CommandError, match=r'row 2, column relationship: "Paid consultant" .* nearest is "Consultant"'):
        load(tmp_path, *files)
    for mapping, message in [("Paid consultant=Guru", "not in the codebook"), ("Equity=Patent", "already means")]:
        with pytest.raises(CommandError, match=message):
            load(tmp_path, *files, options=["--map", mapping])
    load(tmp_path, *files, options=["--map", "paid consultant=consultant"])
    assert Relation.objects.get().relationship.aliases[-1] == "Paid consultant"
    assert "nothing changed" in load(tmp_path, *files)
    assert "nothing changed" in load(tmp_path, *files, options=["--map", "paid consultant=consultant"])
    assert Study.get().codebook_version == Coding.objects.first().codebook_version == 2


def test_the_report_survives_a_console_without_accents(tmp_path):
    (tmp_path / "flat.csv").write_text(FLAT.replace(",ana,", ",Zoë,"), encoding="utf-8")
    environment = {key: value for key, value in os.environ.items() if key != "DATABASE_URL"}
    environment |= {"PYTHONIOENCODING": "ascii", "COI_DATA_DIR": str(tmp_path / "data")}
    environment |= {"DJANGO_SETTINGS_MODULE": "coi_site.settings"}
    done = subprocess.run([*COI, "load", tmp_path / "flat.csv"], env=environment, capture_output=True, check=True)
    assert rb"Zo\xeb (new)" in done.stdout


def test_placeholders_are_marked(tmp_path):
    load(tmp_path, ARTICLES, AUTHORS, ANA.replace("Zeta Pharma", "Unspecified entity"))
    assert [(row["mark"], row["cluster"]) for row in export(tmp_path, "clusters")] == [("placeholder", "")]


def test_too_many_authors_are_refused(tmp_path):
    with pytest.raises(CommandError, match="limit of 10,000 authors"):
        load(tmp_path, ARTICLES, AUTHORS + "".join(f"A1,q{number},Q\n" for number in range(9_999)))
