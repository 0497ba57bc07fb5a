from io import StringIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from curation.actions.audits import draw_audit
from curation.api.base import Listing
from curation.management.commands.demo import Command as Demo
from curation.models import Article, Doubt, Study
from tests.api.calling import Api
from tests.curation.study import cluster, name, recluster, seen
from tests.site.test_access import API

pytestmark = pytest.mark.usefixtures("study")


def test_pages_cover_a_list_once(coder):
    api, found, url = Api(coder), [], "/api/articles/?page_size=7"
    while url:
        page = api.client.get(url).json()
        found, url = found + [row["id"] for row in page["results"]], page["next"]
    assert found == sorted(Article.objects.values_list("id", flat=True)) and page["count"] == len(found) > 14


def test_no_list_makes_more_queries_for_a_longer_page(admin):
    Demo(stdout=StringIO()).build()
    api, audit = Api(admin), draw_audit(admin, Study.get().grouping_id, "merges")
    recluster()
    for text in ("Zorvane", "Quillotex"):
        api.decide("defer", seen=seen(text))
        api.decide("undo")
        Doubt.objects.create(cluster=cluster(text), name=name(text), other_name=name("MHI"), probability=0.5, gain=1)
    for url in [url for url, view in API if issubclass(view.cls, Listing)]:
        url, query = url.replace("/1/", f"/{audit.pk}/"), {"list": "automatic"} if "dyads" in url else {}
        assert len(api.rows(url, **query)) > 1, url
        counts = []
        for size in (1, 1000):
            with CaptureQueriesContext(connection) as queries:
                api.rows(url, page_size=size, **query)
            counts.append(len(queries))
        assert counts[0] == counts[1], url


def test_filters_narrow_a_list(curator):
    api = Api(curator)
    assert [row["identifier"] for row in api.rows("/api/articles/", status="disputed", author="Ash")] == ["D1", "D2"]
    assert [row["identifier"] for row in api.rows("/api/articles/", status="disputed", q="dunmarrow")] == ["D2"]
    [coding] = api.rows("/api/codings/", article_identifier="D1", coder="ben", is_consensus="false")
    [relation] = coding["relations"]
    assert (relation["author_identifier"], relation["relationship_key"]) == ("Ash", "Consultant")
    assert (relation["organisation"], relation["cluster"]) == ("Quillotex", cluster("Quillotex").pk)
    [found] = api.rows("/api/clusters/", q="quillotex ltd")
    assert [each["text"] for each in found["names"]] == ["Quillotex", "Quillotex Ltd"]
    assert [row["id"] for row in api.rows("/api/names/", text="Zorvane")] == [name("Zorvane").pk]


@pytest.mark.parametrize("query", [{"staus": "open"}, {"status": "shut"}, {"page_size": 1001}, {"q": "a\0b"}])
def test_a_bad_filter_is_refused_by_name(coder, query):
    answer = Api(coder).get("/api/articles/", **query)
    assert answer.status_code == 400 and answer.json()["errors"].keys() == query.keys()


def test_a_coder_is_not_told_whose_side_is_whose(coder):
    api = Api(coder)
    assert api.rows("/api/codings/", article_identifier="D1") == []
    assert len(api.rows("/api/codings/", article_identifier="Y1")) == 2


def test_an_article_has_its_settled_ties(coder):
    [tie] = Api(coder).get(f"/api/articles/{Article.objects.get(identifier='Y1').pk}/").json()["settled"]
    assert (tie["organisation"], tie["cluster"]) == ("Zorvane", cluster("Zorvane").pk)


def test_metrics_are_those_of_the_page(client, curator, run_jobs):
    api = Api(curator)
    assert api.post("/api/metrics/measure/", run=api.rows("/api/metrics/runs/")[0]["id"]).json()["state"] == "queued"
    run_jobs()
    metrics = api.get("/api/metrics/").json()
    client.force_login(curator)
    page, everything = client.get("/metrics/").context, metrics["parts"][0]
    assert metrics["measured"] and (everything["clusters"], everything["names"]) == (2, 5)
    ours = [f"{everything[side]['weighted_jaccard']['value']:.3f}" for side in ("alone", "curated")]
    assert ours == [cell.value for cell in dict(page["overall"])["Weighted Jaccard"]]


def test_an_export_says_that_it_is_provisional(curator):
    answer = Api(curator).get("/api/exports/relations.csv")
    assert b"Dunmarrow" in answer.getvalue() and "2 disputed articles" in answer["X-Caveats"]
