import csv
import html
import io
import re
from xml.etree import ElementTree

import networkx
import pytest
from django.core.management import CommandError
from django.urls import reverse

from curation.actions import clusters
from curation.actions.undo import undo
from curation.models import Article, Code
from tests.curation.loading import coi, export, load
from tests.curation.study import by, cluster, load_codings, recluster, seen

ODD = 'Møller & <Søn> "A/S"\x01'


@pytest.fixture
def study(tmp_path, client, curator):
    """Three settled articles, a disputed one with one tie in common, and an open one."""
    both = [
        ("A1", "Zorvane", "Consultant", "Ash", "pharmaceutical"),
        ("A1", "Zorvane", "Equity", "Ash", "pharmaceutical"),
        ("A1", "Harbour Trust", "Award", "Birch", "foundation"),
        ("A1", "Zorvane", "Funded the study", "", "pharmaceutical"),
        ("A2", "Zorvane", "Consultant", "Ash", "pharmaceutical"),
        ("A2", "Unspecified entity", "Consultant", "Cedar", ""),
        ("A3", ODD, "Consultant", "Ash", ""),
        ("A4", "Harbour Trust", "Award", "Ash", "foundation"),
    ]
    rows = [(article, coder, *rest) for coder in ("ana", "ben") for article, *rest in both]
    load_codings(tmp_path, [*rows, ("A4", "ben", "Quillotex", "Equity", "Ash")])
    load_codings(tmp_path, [("A5", "ana", "Zorvane", "Consultant", "Dahl")], options=["--require", 2])
    load(tmp_path, "article_id,year,journal\nA1,2014,The Lark\nA2,2016,the  lark\nA3,2016,Heron\n")
    recluster()
    client.force_login(curator)


def node(text):
    return f"organisation:{cluster(text).pk}"


def code(key):
    return Code.objects.get(key=key).pk


def downloaded(client, **filters):
    content = client.get("/network/download.csv", filters).getvalue().decode("utf-8-sig")
    return {(row["source"], row["canonical_name"]): int(row["weight"]) for row in csv.DictReader(io.StringIO(content))}


def edge_links(page):
    return [html.unescape(url) for url in re.findall(r'<a href="([^"]+)" tabindex="-1" data-ends', page)]


@pytest.mark.parametrize(("extension", "read"), [("graphml", networkx.read_graphml), ("gexf", networkx.read_gexf)])
def test_networkx_reads_the_settled_network_back(tmp_path, study, extension, read):
    out = tmp_path / f"network.{extension}"
    said = coi("export", "network", "--out", out)
    graph = read(out)
    assert {frozenset(ends): weight for *ends, weight in graph.edges(data="weight")} == {
        frozenset(["author:Ash", node("Zorvane")]): 2,
        frozenset(["study:A1", node("Zorvane")]): 1,
        frozenset(["author:Birch", node("Harbour Trust")]): 1,
        frozenset(["author:Ash", node("Harbour Trust")]): 1,
        frozenset(["author:Ash", node(ODD)]): 1,
    }
    assert not graph.is_directed() and len(graph) == 6
    expected = {"ties": 3, "relationships": "Consultant; Equity", "first_year": 2014, "article_ids": "A1; A2"}
    assert expected.items() <= graph.edges["author:Ash", node("Zorvane")].items()
    assert "first_year" not in graph.edges["author:Ash", node("Harbour Trust")]
    expected = {"label": "Zorvane", "kind": "organisation", "articles": 2, "type_source": "coded"}
    assert expected.items() <= graph.nodes[node("Zorvane")].items()
    assert graph.nodes[node(ODD)]["label"] == ODD.replace("\x01", "\ufffd")
    caveat = "leaves out 1 open article, and 1 tie that only some coders found in 1 disputed article, of 5 in all"
    assert caveat in said and caveat in out.read_text(encoding="utf-8")


def test_the_edge_list_makes_the_same_graph(tmp_path, study):
    listed = networkx.Graph((row["source"], row["target"]) for row in export(tmp_path, "network"))
    coi("export", "network", "--out", tmp_path / "network.graphml")
    assert listed.edges == networkx.Graph(networkx.read_graphml(tmp_path / "network.graphml")).edges


def test_only_the_network_is_a_graph(tmp_path, db):
    coi("export", "network", "--out", tmp_path / "empty.gexf")
    assert len(networkx.read_gexf(tmp_path / "empty.gexf")) == 0
    with pytest.raises(CommandError, match="must be one of"):
        coi("export", "clusters", "--out", tmp_path / "clusters.gexf")


def test_each_filter_narrows_the_edges(client, study):
    ash, lark = ("author:Ash", "Zorvane"), {("study:A1", "Zorvane"): 1, ("author:Birch", "Harbour Trust"): 1}
    assert downloaded(client, **{"from": 2015}) == {ash: 1, ("author:Ash", ODD): 1}
    assert downloaded(client, to=2015) == {ash: 1, **lark}
    assert downloaded(client, journal="The Lark") == {ash: 2, **lark}
    assert downloaded(client, relationship=[code("Equity"), code("Fellowship")]) == {ash: 1}
    assert downloaded(client, type="corporation", subject="authors", journal="the lark") == {ash: 2}
    assert downloaded(client, subject="studies") == {("study:A1", "Zorvane"): 1}
    assert downloaded(client, q="harb BIR") == {("author:Birch", "Harbour Trust"): 1}
    assert downloaded(client, organisation=cluster("Zorvane").pk, author="Ash") == {ash: 2}
    assert "leaves out 1 article without one" in client.get("/network/", {"to": 2015}).text


@pytest.mark.parametrize("address", ["/network/", "/network/download.csv", "/network/ties/", "/overview/"])
def test_a_filter_that_cannot_apply_is_named(client, study, address):
    for parameter, message in {
        "from": "is not a year",
        "type": "no organisation type",
        "relationship": "no rel",
    }.items():
        response = client.get(address, {parameter: "<x>"})
        assert response.status_code == 400 and message in response.text and "<x>" not in response.text


def test_every_drawn_edge_opens_its_sentences_and_coders(client, study):
    links = edge_links(client.get("/network/").text)
    assert len(links) == 5
    for link in links:
        page = client.get(link).text
        assert "<blockquote" in page and "Coded by ana and ben" in page and "Quillotex" not in page
    page = client.get(reverse("edge"), {"author": "Ash", "organisation": cluster("Zorvane").pk}).text
    assert "3 settled ties in 2 articles" in page and "<mark>Zorvane</mark>" in page


def test_an_edge_follows_a_merge_and_its_undo(client, study, curator):
    old = {"author": "Birch", "organisation": cluster("Harbour Trust").pk}
    merge = clusters.merge(by(curator), seen("Zorvane"), [cluster("Harbour Trust").version])
    assert downloaded(client, author="Ash") == {("author:Ash", "Zorvane"): 3, ("author:Ash", ODD): 1}
    page = client.get(reverse("edge"), old).text
    assert "Joined to it through a decision" in page and html.escape(merge.summary) in page
    undo(by(curator))
    assert downloaded(client, author="Birch") == {("author:Birch", "Harbour Trust"): 1}


def test_a_large_neighbourhood_draws_the_strongest_edges_and_counts_the_rest(tmp_path, client, coder):
    rows = [("A", "ana", "Zorvane", "Consultant", f"Author {number}") for number in range(300)]
    load_codings(tmp_path, [*rows, *(("B", "ana", name, "Equity", "Author 299") for name in ("Zorvane", "Quillotex"))])
    client.force_login(coder)
    address = reverse("neighbourhood", args=[cluster("Zorvane").pk])
    assert f'hx-get="{address}"' in client.get(cluster("Zorvane").get_absolute_url()).text
    fragment = client.get(address).text
    assert len(edge_links(fragment)) == 21 and "Author+299" in "".join(edge_links(fragment))
    assert "and 280 more, not drawn" in fragment and "Quillotex" in fragment and "all 300 edges" in fragment


def test_an_author_is_found_by_identifier_and_never_by_name(tmp_path, client, coder):
    sheet = "article_id,statement,coder,author_name,relationship,organisation\n"
    load(tmp_path, sheet + "A/1,S,ana,Ash?,Consultant,Zorvane\nA/2,S,ana,Ash?,Consultant,Quillotex\n")
    client.force_login(coder)
    link = re.search(r'href="(/author/[^"]+)"', client.get(Article.objects.earliest("id").get_absolute_url()).text)[1]
    page = client.get(link).text
    assert "a tie in 1 of 1 closed article" in page and "Zorvane" in page and "Quillotex" not in page
    assert [client.get("/author/", {"id": each}).status_code for each in ("Ash?", "")] == [404, 404]


def test_an_author_of_an_open_article_shows_no_tie(client, study):
    page = client.get("/author/", {"id": "Dahl"}).text
    assert "No settled tie" in page and "Zorvane" not in page


def test_the_downloaded_drawing_is_well_formed_and_says_what_it_lacks(client, study):
    svg = ElementTree.fromstring(client.get("/network/drawing.svg", {"from": 2016, "q": "moller"}).content)
    words = " ".join(svg.itertext())
    assert (
        "that match “moller”. Definition: Any tie, of an author or the study. Only: from 2016. Provisional" in words
        and "Møller & <Søn>" in words
    )


def test_a_coder_sees_the_network_but_cannot_export_it(client, study, coder):
    client.force_login(coder)
    assert "download.csv" not in client.get("/network/").text
    assert client.get("/network/download.csv").status_code == 403


@pytest.mark.parametrize("address", ["/network/", "/network/ties/", "/overview/"])
def test_an_empty_study_says_what_to_do(client, admin, address):
    client.force_login(admin)
    assert "load articles and codings" in client.get(address).text
