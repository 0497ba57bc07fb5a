import random

import pytest
from django.core.exceptions import PermissionDenied

from curation.actions import clusters, codebook
from curation.actions.codebook import Wording
from curation.errors import Refused, Stale
from curation.models import Article, Code, CodeChange, Coding, Relation, Study
from curation.queries.codebook import codes_at
from tests.curation.loading import export
from tests.curation.study import by, cluster, load_codings, name, recluster, seen, status


def code(key):
    return Code.objects.get(key=key)


def version():
    return Study.get().codebook_version


def merge(curator, key, into):
    codebook.merge(curator, code(key).pk, version(), code(into).pk)


def unmerge(curator, key):
    codebook.unmerge(curator, code(key).pk, version())


@pytest.fixture
def editor(client, curator):
    client.force_login(curator)
    return client


def test_a_coder_reads_but_cannot_change(client, coder):
    client.force_login(coder)
    page = f"/codebook/{code('Award').pk}/"
    assert "Consulting fees" in client.get("/codebook/").text and "career award" in client.get(page).text
    assert "Add a relationship type" not in client.get("/codebook/").text and "Merge" not in client.get(page).text
    assert client.post(page, {"label": "Prize", "seen": 1}).status_code == 403
    with pytest.raises(PermissionDenied):
        merge(coder, "Award", "Consultant")


def test_an_added_type_loads_by_its_alias_and_a_repeat_adds_nothing(tmp_path, editor):
    fields = {"label": " Royalties ", "examples": "gets  royalties\r\n\r\n<b>x</b>", "aliases": "Royalty\nRoyalty"}
    assert [editor.post("/codebook/new/relationship/", fields).status_code for _ in range(2)] == [302, 302]
    added = code("Royalties")
    assert (added.examples, added.aliases, version()) == (["gets royalties", "<b>x</b>"], ["Royalty"], 2)
    assert "<b>x" not in editor.get("/codebook/").text
    load_codings(tmp_path, [("A1", "ana", "Zorvane", "ROYALTY")])
    assert Relation.objects.get().relationship == added and Coding.objects.get().codebook_version == 2


def test_a_new_type_can_be_a_kind_or_be_about_the_study(editor):
    editor.post("/codebook/new/organisation/", {"label": "Food maker", "parent": code("corporation").pk})
    editor.post("/codebook/new/relationship/", {"label": "Wrote the study", "about_study": "1"})
    assert code("food_maker").parent == code("corporation") and code("Wrote the study").about_study


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"label": "  "}, "required"),
        ({"label": "x" * 201}, "at most 200"),
        ({"label": "a\0"}, "Null"),
        ({"label": "CONSULTANT"}, "already means “Consultant”"),
        ({"label": "Prize", "aliases": "consulting-fees"}, "already means “Consultant”"),
        ({"label": "Prize", "aliases": "x" * 201}, "at most 200"),
    ],
)
def test_bad_wording_is_refused_and_kept(editor, fields, message):
    for url in ("/codebook/new/relationship/", f"/codebook/{code('Award').pk}/"):
        answer = editor.post(url, fields | {"seen": 1, "definition": "Typed with care"})
        assert answer.status_code == 400 and message in answer.text and "Typed with care" in answer.text
    assert version() == 1


def test_a_stale_edit_keeps_the_text_and_saves_on_the_second_try(editor, admin):
    award, mine = code("Award"), {"label": "Award", "definition": "My words", "seen": 1}
    codebook.edit(admin, award.pk, 1, Wording("Award", "Their words"))
    answer = editor.post(f"/codebook/{award.pk}/", mine)
    assert all(part in answer.text for part in ("edited by admin", "My words", "<ins>Their words"))
    assert code("Award").definition == "Their words"
    for _ in range(2):
        editor.post(f"/codebook/{award.pk}/", mine | {"seen": answer.context["seen"]})
    assert (code("Award").definition, version()) == ("My words", 3)


def test_only_a_change_to_the_same_code_makes_a_page_stale(curator):
    codebook.set_retired(curator, code("Award").pk, 1, True)
    codebook.set_retired(curator, code("Equity").pk, 1, True)
    codebook.set_retired(curator, code("Award").pk, 3, False)
    for seen_version in (0, 1, 99):
        with pytest.raises(Stale):
            codebook.set_retired(curator, code("Award").pk, seen_version, True)
    with pytest.raises(Stale):
        codebook.merge(curator, code("Patent").pk, 1, code("Award").pk)


def test_the_buttons_retire_restore_merge_and_unmerge_once_each(editor):
    for change, retired in (("retire", True), ("restore", False), ("merge", True), ("unmerge", False), ("x", False)):
        fields = {"change": change, "seen": version(), "into": code("Fellowship").pk}
        for _ in range(2):
            assert editor.post(f"/codebook/{code('Award').pk}/change/", fields, follow=True).status_code == 200
        assert code("Award").retired == retired
    assert [change.kind for change in CodeChange.objects.order_by("id")] == ["retire", "restore", "merge", "unmerge"]


def test_a_merge_reaches_every_reader_and_unmerging_takes_it_back(tmp_path, curator):
    rows = [("A1", "ana", "Zorvane"), ("A1", "ben", "Zorvane", "Honorarium"), ("A2", "ana", "Quillotex", "Honorarium")]
    load_codings(tmp_path, rows)
    recluster()

    def state():
        return status("A1"), name("Zorvane").uses, cluster("Zorvane").uses, str(export(tmp_path, "relations"))

    before, stored, codings = state(), list(Relation.objects.values()), export(tmp_path, "codings")
    merge(curator, "Honorarium", "Consultant")
    assert before[:3] == ("disputed", 2, 2) and state()[:3] == ("agreed", 1, 1)
    assert "Honorarium" not in state()[3] and "disputed" not in state()[3]
    load_codings(tmp_path, rows)
    assert list(Relation.objects.values()) == stored and export(tmp_path, "codings") == codings
    unmerge(curator, "Honorarium")
    assert state() == before


def test_merges_chain_and_cover_what_is_loaded_later(tmp_path, curator):
    merge(curator, "Honorarium", "Personal fees")
    merge(curator, "Personal fees", "Consultant")
    rows = [("A1", "ana", "Zorvane"), ("A1", "ben", "Zorvane", "Honoraria")]
    load_codings(tmp_path, rows, options=["--map", "Honoraria=Consultant"])
    assert status("A1") == "agreed"
    unmerge(curator, "Personal fees")
    assert status("A1") == "disputed" and code("Honorarium").merged_into == code("Personal fees")


def test_a_merge_of_organisation_types_reaches_coded_and_decided_clusters(tmp_path, curator):
    rows = [
        ("A1", coder, "Zorvane", "Award", "Ash", kind) for coder, kind in (("ana", "hospital"), ("ben", "academic"))
    ]
    load_codings(tmp_path, [*rows, ("A2", "ana", "Quillotex"), ("A3", "ana", "Marrowby General Hospital")])
    recluster()
    clusters.set_type(by(curator), seen("Quillotex"), cluster("Quillotex").type, "hospital")

    def state():
        return status("A1"), name("Zorvane").coded_type, cluster("Quillotex").type

    predicted = cluster("Marrowby General Hospital").type
    merge(curator, "hospital", "academic")
    assert state() == ("agreed", "academic", "academic") and cluster("Marrowby General Hospital").type != "hospital"
    unmerge(curator, "hospital")
    assert state() == ("disputed", "", "hospital") and cluster("Marrowby General Hospital").type == predicted


@pytest.mark.parametrize(
    ("key", "into"),
    [
        ("Award", "Award"),
        ("Award", "hospital"),
        ("Award", "Funded the study"),
        ("Consultant", "Honorarium"),
        ("Honorarium", "Award"),
        ("corporation", "pharmaceutical"),
    ],
)
def test_a_merge_that_makes_no_sense_is_refused(curator, key, into):
    merge(curator, "Honorarium", "Consultant")
    with pytest.raises(Refused):
        merge(curator, key, into)
    assert version() == 2


def test_unmerging_leaves_a_retired_type_retired(curator):
    codebook.set_retired(curator, code("Award").pk, 1, True)
    merge(curator, "Award", "Fellowship")
    with pytest.raises(Refused, match="Unmerge it first"):
        codebook.set_retired(curator, code("Award").pk, 3, False)
    unmerge(curator, "Award")
    assert code("Award").retired


def test_a_coding_links_to_its_version_and_an_import_is_logged(tmp_path, editor, curator):
    load_codings(tmp_path, [("A1", "ana", "Zorvane", "Medal")], options=["--map", "Medal=Award"])
    codebook.edit(curator, code("Award").pk, 2, Wording("Laurel"))
    assert "/codebook/?version=2" in editor.get(Article.objects.get().get_absolute_url()).text
    assert [codes_at(each)[code("Award").pk].aliases for each in (1, 2, 3)] == [[], ["Medal"], []]
    assert "as it stood at version 1" in (page := editor.get("/codebook/?version=1").text) and "Laurel" not in page
    assert {editor.get("/codebook/", {"version": each}).status_code for each in (0, 4, "x")} == {404}


def test_every_version_can_be_rebuilt_from_the_log(curator):
    def snapshot(codes):
        return {each.pk: [getattr(each, field.attname) for field in Code._meta.fields] for each in codes}

    rng, history = random.Random(0), {1: snapshot(Code.objects.all())}
    for step in range(80):
        a, b = rng.sample(list(Code.objects.filter(kind="relationship").order_by("-id")[:7]), 2)
        action, *arguments = rng.choice(
            [
                (codebook.add, "relationship", Wording(f"New {step}")),
                (codebook.edit, a.pk, version(), Wording(f"Name {step}", "Said", [f"{step}"], [f"Alias {step}"])),
                (codebook.set_retired, a.pk, version(), not a.retired),
                (codebook.merge, a.pk, version(), b.pk),
                (codebook.unmerge, a.pk, version()),
            ]
        )
        try:
            action(curator, *arguments)
        except Refused:
            assert snapshot(Code.objects.all()) == history[version()]
        history[version()] = snapshot(Code.objects.all())
    assert len(history) > 30 and {each: snapshot(codes_at(each).values()) for each in history} == history


def test_an_adjudicator_can_keep_a_retired_type_that_a_coder_gave(tmp_path, editor, curator):
    load_codings(tmp_path, [("A1", "ana", "Zorvane", "Award"), ("A1", "ben", "Zorvane")])
    for key in ("Award", "Equity"):
        codebook.set_retired(curator, code(key).pk, 1, True)
    offered = editor.get("/adjudicate/").context["relationships"]
    assert code("Award") in offered and code("Equity") not in offered


def test_a_renamed_organisation_type_shows_on_pages_and_keeps_its_key(tmp_path, editor, curator):
    load_codings(tmp_path, [("A1", "ana", "Zorvane", "Award", "Ash", "hospital")])
    recluster()
    assert ">hospital<" in editor.get(cluster("Zorvane").get_absolute_url()).text
    codebook.edit(curator, code("hospital").pk, 1, Wording("Care provider"))
    assert ">care provider<" in editor.get(cluster("Zorvane").get_absolute_url()).text
    assert cluster("Zorvane").type == "hospital"
