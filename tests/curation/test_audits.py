import pytest

from curation.actions.audits import answer_audit, claim_items, draw_audit
from curation.actions.dyads import answer_dyad
from curation.actions.undo import redo, undo
from curation.models import Audit, Decision, Dyad, Study
from curation.queries.audits import Result, result_of
from tests.curation.study import by, load_codings, members, post, recluster
from tests.curation.test_models import BRANDS


def load_spellings(folder):
    load_codings(folder, [(brand, *row) for brand in BRANDS[:14] for row in [("ana", brand), ("ben", f"{brand} Inc")]])
    recluster()


@pytest.fixture
def audit(tmp_path, curator):
    load_spellings(tmp_path)
    return draw_audit(curator, Study.get().grouping_id, "dyads", 10)


def pairs(audit):
    return list(audit.items.order_by("id").values_list("name_a_id", "name_b_id"))


def counts(audit):
    result = result_of(audit)
    return result.same, result.different, result.unsure, result.waiting


@pytest.mark.parametrize(
    ("same", "different", "interval"), [(149, 1, (0.9632, 0.9988)), (10, 0, (0.7225, 1)), (0, 10, (0, 0.2775))]
)
def test_wilson_intervals_worked_out_from_the_formula(same, different, interval):
    assert Result(Audit(), same, different, 3, 0).interval == pytest.approx(interval, abs=1e-4)


def test_the_seed_fixes_the_sample_and_decisions_do_not_change_it(audit, curator, coder):
    assert (audit.size, audit.population) == (10, 14)
    assert draw_audit(curator, audit.run_id, "dyads", 10) == audit
    assert pairs(draw_audit(curator, audit.run_id, "dyads", 10, seed=2)) != pairs(audit)
    answer_dyad(by(coder), *pairs(audit)[0], "different")
    recluster()
    assert pairs(draw_audit(curator, Study.get().grouping_id, "dyads", 10)) == pairs(audit)


def test_only_answers_to_the_sample_count_and_undo_takes_one_back(audit, client, coder):
    client.force_login(coder)
    assert f"/audits/{audit.pk}/queue/" in client.get("/").text
    assert "Undefined" in client.get(audit.get_absolute_url()).text
    answer_dyad(by(coder), *pairs(audit)[9], "same")
    for (a, b), answer in zip(pairs(audit), ["same", "same", "same", "unsure", "different"], strict=False):
        for _ in range(2):
            reply = post(client, "audit", key=f"{a}", audit_id=audit.pk, a=a, b=b, answer=answer).json()
    assert counts(audit) == (3, 1, 1, 5) and Dyad.objects.get(name_a=a, name_b=b).state == "rejected"
    page = client.get(audit.get_absolute_url()).text
    assert all(part in page for part in ("0.750", "0.301 to 0.954", "n = 4", "1 unsure", "0.600"))
    assert "0.301 to 0.954" in client.get("/audits/").text

    undo(by(coder))
    assert counts(audit) == (3, 0, 1, 6)
    assert client.get(reply["url"]).context["questions"][0].item.name_a_id == a
    redo(by(coder), reply["id"])
    assert counts(audit) == (3, 1, 1, 5)


def test_a_changed_answer_counts_once(audit, coder):
    for answer in ("unsure", "same"):
        answer_audit(by(coder), audit.pk, *pairs(audit)[0], answer)
    assert counts(audit) == (1, 0, 0, 9)


def test_two_people_never_get_the_same_item(audit, client, coder, other_coder):
    mine = claim_items(coder, audit, 6)
    theirs = claim_items(other_coder, audit, 6, first=mine[0])
    assert (len(mine), len(theirs)) == (6, 4) and not set(mine) & set(theirs)
    assert claim_items(coder, audit, 6) == mine
    a, b = pairs(audit)[0]
    answer_audit(by(coder), audit.pk, a, b, "same")
    client.force_login(other_coder)
    assert post(client, "audit", audit_id=audit.pk, a=a, b=b, answer="same").status_code == 409
    assert Decision.objects.count() == 1


def test_a_wrong_merge_is_split_by_its_answer(audit, client, curator):
    merges = draw_audit(curator, audit.run_id, "merges")
    assert merges.size == merges.population == 14
    client.force_login(curator)
    question = client.get(f"/audits/{merges.pk}/queue/").context["questions"][0]
    assert len(question.sentences) == 2
    answer_audit(by(curator), merges.pk, *pairs(merges)[0], "different")
    assert members(question.names[0].text) == {question.names[0].text}
    assert counts(merges) == (0, 1, 0, 13) and counts(audit) == (0, 0, 0, 10)


def test_an_item_whose_name_left_the_study_is_not_asked(audit, tmp_path):
    article = audit.items.first().article.identifier
    load_codings(tmp_path, [(article, "ben", article)])
    assert (result_of(audit).waiting, result_of(audit).gone) == (9, 1)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"size": "0"}, "sample size"),
        ({"size": "2001"}, "sample size"),
        ({"seed": "-1"}, "seed must"),
        ({"kind": "x"}, "Choose"),
        ({"run": "999"}, "meanwhile"),
    ],
)
def test_a_bad_or_stale_draw_is_refused(audit, client, curator, fields, message):
    client.force_login(curator)
    form = {"run": audit.run_id, "kind": "merges", "size": 5, "seed": 1} | fields
    assert message in client.post("/audits/draw/", form, follow=True).text
    assert Audit.objects.count() == 1


def test_a_coder_draws_nothing_and_answers_only_the_sample(audit, client, coder):
    client.force_login(coder)
    assert client.post("/audits/draw/").status_code == 403
    (a, b), (other, _) = pairs(audit)[:2]
    assert post(client, "audit", audit_id=audit.pk, a=a, b=other, answer="same").status_code == 400
    assert post(client, "audit", audit_id=audit.pk, a=a, b=b, answer="merge").status_code == 400


def test_an_empty_study_says_what_to_do(client, curator):
    client.force_login(curator)
    assert "reclusters first" in client.get("/audits/").text
    form = {"kind": "dyads", "size": 5, "seed": 1}
    assert "no automatic dyads to audit" in client.post("/audits/draw/", form, follow=True).text
