import pytest

from curation.actions import clusters
from curation.actions.undo import undo
from tests.curation.study import by, cluster, load_codings, recluster, seen


@pytest.fixture
def study(tmp_path, client, coder):
    rows = [("A1", "ana", "Fundación Zorvane"), ("A2", "ana", "Fundacion Zorvane", "Award", "Birch")]
    load_codings(tmp_path, [*rows, ("A3", "ana", "Quillotex 100%")])
    recluster()
    client.force_login(coder)


@pytest.mark.parametrize(
    "url", ["/", "/adjudicate/", "/dyads/", "/clusters/", "/organisations/", "/articles/", "/history/"]
)
def test_an_empty_study_says_so(client, coder, url):
    client.force_login(coder)
    assert "empty" in client.get(url).text


@pytest.mark.parametrize(
    ("query", "names", "articles"),
    [("ZORVANE fundacion", 2, ["A2"]), ("birch", 0, ["A2"]), ("a3", 0, ["A3"]), ("%", 1, ["A3"]), ("\0_", 0, [])],
)
def test_search_finds_names_statements_authors_and_ids(study, client, query, names, articles):
    context = client.get("/search/", {"q": query}).context
    assert len(context["names"]) == names and [str(each.article) for each in context["sentences"]] == articles


def test_an_organisation_shows_its_names_sentences_authors_and_history(study, client, coder):
    accepted = clusters.accept(by(coder), seen("Fundacion Zorvane"))
    page = client.get(cluster("Fundacion Zorvane").get_absolute_url()).text
    assert all(
        part in page for part in ("Dr Ash consults for <mark>Fundación Zorvane</mark>.", "Birch", accepted.summary)
    )
    assert "Fundación Zorvane" in client.get(f"/history/{accepted.pk}/").text


def test_the_log_filters(study, client, coder, other_coder):
    accepted = clusters.accept(by(coder), seen("Fundacion Zorvane"))
    deferred = clusters.defer(by(other_coder), seen("Quillotex 100%"))
    undo(by(coder))
    filters = [{"kind": "defer"}, {"person": other_coder.pk}, {"state": "standing"}, {"q": "quillotex"}]
    assert [list(client.get("/history/", each).context["decisions"]) for each in filters] == [[deferred]] * 4
    assert list(client.get("/history/", {"state": "undone"}).context["decisions"]) == [accepted]
