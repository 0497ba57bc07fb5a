import csv
import io
import random
from zipfile import ZipFile

import pytest
from sklearn.metrics import cohen_kappa_score

from analysis.bundle.archive import write_bundle
from analysis.queries.answer_agreement import question_figures
from analysis.stats.answer_agreement import answer_agreement
from curation.actions.send_back import send_for_recoding
from curation.templatetags.units import counting
from tests.curation.desk import article, client_of, entry, load_articles, screen, store, submit
from tests.curation.loading import load
from tests.curation.study import by
from tests.curation.test_load_answers import QUESTIONS
from tests.curation.test_send_back import ask, ids, recode, settle

OUTCOMES = ("favourable", "unfavourable")


def figures():
    return {(row["question"], row["blind"]): row for row in question_figures()["independent"] if row["n"]}


@pytest.mark.parametrize("seed", range(5))
def test_against_scikit_learn(seed):
    draw = random.Random(seed)
    pairs = [(a := draw.randrange(6), a if draw.random() < 0.6 else draw.randrange(6)) for _ in range(90)]
    for is_number, weights, offset in ((False, None, 0), (True, "quadratic", 0), (True, "quadratic", 10**12)):
        texts = [(str(a + offset), str(b + offset)) for a, b in pairs]
        figure = answer_agreement([texts[at : at + 3] for at in range(0, 90, 3)], is_number, "pairs")
        expected = cohen_kappa_score(*zip(*pairs, strict=True), labels=range(6), weights=weights)
        assert (figure["value"], figure["n"]) == (pytest.approx(expected), 90)
        assert figure["low"] < figure["value"] < figure["high"]


@pytest.mark.parametrize("is_number", [True, False])
@pytest.mark.parametrize("articles", [[], [[("0.1", "0.1")]] * 3])
def test_undefined(articles, is_number):
    figure = answer_agreement(articles, is_number, "pairs")
    assert figure["value"] is None and figure["undefined"]


def test_loaded_answers_reach_the_page_and_the_bundle(tmp_path, curator, run_jobs):
    draw = random.Random(1)
    given = {who: [(draw.choice(OUTCOMES), draw.choice(["yes", ""])) for _ in range(30)] for who in ("ana", "ben")}
    sheet = "article_id,statement,coder,relationship,organisation,outcome,unpaid,why\n"
    for who, answers in given.items():
        for n, (outcome, unpaid) in enumerate(answers):
            sheet += f"A{n},Text.,{who},Funded the study,Zeta,{outcome},{unpaid},ask {who}\n"
            sheet += f"A{n},Text.,{who},Supplied the study,Only {who},,yes,\n"
    load(tmp_path, QUESTIONS, sheet)
    for place, key in enumerate(("outcome", "unpaid")):
        expected = cohen_kappa_score(*([each[place] for each in answers] for answers in given.values()))
        assert (figures()[key, True]["value"], figures()[key, True]["n"]) == (pytest.approx(expected), 30)
    assert len(figures()) == 2

    client = client_of(curator)
    client.post("/agreement/update/")
    run_jobs()
    assert "Main result" in (page := client.get("/agreement/").text) and "n = 30 pairs of answers" in page

    write_bundle(file := io.BytesIO())
    with ZipFile(file) as bundle:
        names = ("question_agreement", "codings", "data_dictionary")
        texts = (bundle.read(f"{name}.csv").decode("utf-8-sig") for name in names)
        agreement, codings, dictionary = (list(csv.DictReader(io.StringIO(text))) for text in texts)
        assert "For “Main result”, Cohen’s kappa was" in bundle.read("methods.txt").decode()
    assert next(row["n"] for row in agreement if row["question"] == "outcome") == "30"
    assert codings[0]["outcome"] in OUTCOMES and "why" not in codings[0]
    assert all(row["meaning"] for row in dictionary)


def test_answers_added_by_recoding_have_their_own_figure(tmp_path, coder, other_coder, curator):
    identifiers = [each.identifier for each in load_articles(tmp_path, ["A1", "A2", "A3", "A4"])]
    for identifier in identifiers:
        for user in (coder, other_coder):
            store(user, identifier, "Zorvane")
    ask()
    send_for_recoding(by(curator), ids(*identifiers), "New question")
    for answer in ("yes", "no", "yes", "yes"):
        recode(coder, outcome=answer)
    settle(curator, "A4", "Zorvane", answers={"outcome": "yes"})
    for answer in ("yes", "no", "no", "yes"):
        recode(other_coder, outcome=answer)
    client = client_of(other_coder)
    submit(client, screen(client, article=article("A3").pk), entry("A3", "Zorvane"), answers={"outcome": "yes"})
    assert ("outcome", True) not in figures()
    assert (figures()["outcome", False]["n"], figures()["outcome", False]["value"]) == (3, pytest.approx(0.4))


def test_open_articles_and_corrections_move_no_blind_figure(tmp_path, coder, other_coder):
    load_articles(tmp_path, ["A1", "A2"])
    ask()
    for user, identifier, answer in ((coder, "A1", "yes"), (other_coder, "A1", "no"), (coder, "A2", "no")):
        submit(client := client_of(user), screen(client, article=article(identifier).pk), answers={"outcome": answer})
    submit(client, screen(client, article=article("A1").pk), answers={"outcome": "no"})
    assert [(key, row["n"], row["same"]) for key, row in figures().items()] == [(("outcome", True), 1, 0)]


def test_one_of_a_unit():
    assert [counting(unit, 1) for unit in ("relations", "ties found by both")] == ["relation", "tie found by both"]
    assert counting("pairs of codings", 0) == "pairs of codings"
