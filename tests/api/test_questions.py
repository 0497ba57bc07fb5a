from curation.models import Question
from tests.api.calling import Api
from tests.curation.desk import article, entry, load_articles

NEW = {"about": "article", "form": "choice", "label": "Outcome", "choices": [{"label": "Good"}, {"label": "Bad"}]}


def code(api, key, **fields):
    task = api.post("/api/codings/take/").json()
    given = {"article_id": task["article_id"], "supersedes": task["supersedes"], "entries": task["earlier"]}
    return task, api.post("/api/codings/submit/", key=key, **given | fields)


def test_a_curator_keeps_the_questions(coder, curator):
    api = Api(curator)
    assert Api(coder).post("/api/questions/add/", **NEW).status_code == 403
    added = api.post("/api/questions/add/", **NEW).json()
    assert api.post("/api/questions/add/", **NEW).json() == added == Api(coder).rows("/api/questions/")[-1]
    assert api.post("/api/questions/add/", **NEW | {"label": "Year"}).json()["code"] == "refused"

    address = f"/api/questions/{added['id']}/"
    edit = {"seen": added["codebook_version"], "label": "Result", "choices": [*added["choices"], {"label": "Mixed"}]}
    assert api.post(f"{address}edit/", **edit | {"choices": added["choices"][:1]}).status_code == 400
    for _ in range(2):
        assert api.post(f"{address}edit/", **edit).json()["codebook_version"] == 3
    assert api.post(f"{address}retire/", seen=2, retired=True).json()["code"] == "stale"
    assert api.post(f"{address}retire/", seen=3, retired=True).json()["retired"]
    assert [each["key"] for each in Question.objects.get(key="outcome").choices] == ["good", "bad", "mixed"]


def test_answers_are_blind_then_adjudicated_then_recoded(tmp_path, coder, other_coder, curator):
    [a1] = load_articles(tmp_path, ["A1"])
    first, second, lead = map(Api, (coder, other_coder, curator))
    lead.post("/api/questions/add/", **NEW)
    ties = [entry("A1", "Zorvane", answers={"unpaid": "Yes"})._asdict()]
    assert code(first, "k0", entries=ties, answers={"outcome": "so-so"})[1].status_code == 400
    code(first, "k1", entries=ties, answers={"outcome": "GOOD"})
    [own] = first.rows("/api/codings/")
    assert (own["answers"], own["relations"][0]["answers"]) == ({"outcome": "good"}, {"unpaid": "yes"})
    assert lead.rows("/api/codings/") == lead.rows("/api/articles/", answer="outcome:good") == []
    assert lead.get(f"/api/articles/{a1.pk}/").json()["answers"] == {}

    code(second, "k2", entries=ties, answers={"outcome": "bad"})
    assert lead.get(f"/api/articles/{a1.pk}/").json()["disputed_answers"] == ["outcome"]
    compared = lead.get(f"/api/queues/adjudicate/{a1.pk}/").json()
    answered = lead.get(f"/api/queues/adjudicate/{a1.pk}/answers/").json()
    assert sorted(answered["answers"][-1]["sides"]) == ["bad", "good"]
    entries = [line["best"] for line in compared["lines"]]
    lead.decide(
        "adjudicate", article_id=a1.pk, version=compared["version"], entries=entries, answers={"outcome": "bad"}
    )
    settled = lead.get(f"/api/articles/{a1.pk}/").json()
    assert (settled["answers"], settled["settled"][0]["answers"]) == ({"outcome": "bad"}, {"unpaid": "yes"})

    assert first.decide("recode", article_ids=[a1.pk], reason="Funding").status_code == 403
    lead.decide("recode", article_ids=[a1.pk], reason="Funding")
    assert len(lead.rows("/api/articles/", waiting=True)) == 1
    task, _ = code(first, "k3", answers={"outcome": "good", "funding_status": "not_stated"})
    assert (task["reasons"], task["answers"]) == (["Funding"], {"outcome": "good"})
    assert article("A1").settlement.answers == {"outcome": "bad", "funding_status": "not_stated"}
