import pytest

from curation.actions import clusters
from curation.actions.doubts import refresh_doubts
from curation.models import Cluster, Decision, Doubt, Study
from curation.queries import region
from curation.queries.crediting import Crediting
from curation.queries.doubts import remaining_errors
from curation.queries.linker_models import label_supply
from curation.queries.region import Region
from tests.curation.study import by, cluster, grouping, load_codings, load_names, members, name, post, recluster, seen

USES = {"Zorvane": 6, "Zorvane Inc": 3, "Zorvane Canada": 2, "Zorvane Ltd": 1, "Quillotex": 3, "Quillotex Ltd": 1}


@pytest.fixture
def study(tmp_path, client, coder):
    load_names(tmp_path, USES)
    recluster()
    client.force_login(coder)


@pytest.fixture
def unmerged(study):
    """A run that merges nothing, so that every look-alike is a doubt."""
    Study.objects.update(thresholds={"": 1.01})
    recluster()


def answer(client, kind, a, b, said):
    return post(client, f"doubted-{kind}", a=name(a).pk, b=name(b).pk, answer=said)


def accept_in_bulk(client):
    version = client.get("/doubts/confident/?percent=50").context["version"]
    assert post(client, "accept-confident", percent=50, version=version).status_code == 200


def pairs():
    return {frozenset(map(str, (each.cluster, each.other))) for each in Doubt.objects.filter(other__isnull=False)}


def test_the_queue_asks_the_greatest_gain_first_and_each_of_one_person(unmerged, client, other_coder):
    page = client.get("/doubts/")
    assert page.context["doubt"].gain == max(Doubt.objects.values_list("gain", flat=True))
    assert (
        page.context["doubt"].reasons and page.context["doubt"].reasons in page.text and "Dr Ash consults" in page.text
    )
    client.force_login(other_coder)
    assert client.get("/doubts/").context["doubt"] != page.context["doubt"]


def test_one_answer_updates_the_related_doubts_without_a_recluster(unmerged, client):
    before, expected = pairs(), remaining_errors().missed_merges
    answer(client, "merge", "Zorvane Inc", "Zorvane", "same")
    assert members("Zorvane") == {"Zorvane", "Zorvane Inc"}
    assert not any("Zorvane Inc" in pair for pair in pairs()) and remaining_errors().missed_merges < expected
    answer(client, "merge", "Zorvane Ltd", "Zorvane", "different")
    answer(client, "merge", "Zorvane Canada", "Zorvane", "unsure")
    assert not any("Zorvane" in pair for pair in pairs())

    def stored():
        return sorted(Doubt.objects.values_list("name", "other_name", "cluster", "probability", "gain"))

    local, study = stored(), Study.get()
    refresh_doubts(study, Region.whole(study.grouping_id), list(grouping()))
    assert stored() == local
    for _ in range(3):
        post(client, "undo")
    assert pairs() == before


def test_a_merge_brings_whole_clusters_and_leaves_their_members_free(study, client):
    answer(client, "merge", "Quillotex", "Zorvane", "same")
    assert members("Zorvane") == set(USES)
    assert answer(client, "member", "Zorvane Ltd", "Zorvane", "different").status_code == 200
    assert members("Zorvane Ltd") == {"Zorvane Ltd"}
    assert answer(client, "merge", "Quillotex", "Zorvane", "same").status_code == 409
    assert answer(client, "member", "Zorvane Ltd", "Zorvane", "same").status_code == 409


def test_bulk_acceptance_is_one_decision_and_spares_doubted_clusters(study, client):
    Doubt.objects.all().delete()
    doubted = {"name": name("Quillotex Ltd"), "other_name": name("Quillotex"), "probability": 0.3, "gain": 1}
    Doubt.objects.create(cluster=cluster("Quillotex"), **doubted)
    strict, lax = (client.get(f"/doubts/confident/?percent={percent}").context for percent in (90, 60))
    assert (strict["count"], lax["count"]) == (1, 2)
    assert post(client, "accept-confident", percent=90, version=lax["version"]).status_code == 409
    post(client, "accept-confident", percent=60, version=lax["version"])
    assert Decision.objects.count() == 1 and {cluster(text).review for text in USES} == {"accepted"}
    post(client, "undo")
    assert {cluster(text).review for text in USES} == {"waiting"}


@pytest.mark.parametrize("large", [0, region.LARGE])
def test_later_decisions_keep_and_override_their_own_part_of_a_bulk_one(study, client, coder, monkeypatch, large):
    monkeypatch.setattr(region, "LARGE", large)
    before = grouping()
    accept_in_bulk(client)
    post(client, "confirm-types", percent=50, version=client.get("/types/?percent=50").context["bulk"]["version"])
    typed = dict(Cluster.objects.filter(live=True).values_list("canonical_name", "type_source"))
    clusters.rename(by(coder), seen("Quillotex"), "Quillotex", "Quillotex Group")
    assert (cluster("Quillotex").review, cluster("Quillotex").type_source) == ("accepted", typed["Quillotex"])
    ejection = {"seen": seen("Zorvane"), "name": name("Zorvane Canada").pk}
    overriding = post(client, "eject", **ejection).json()["overriding"]
    assert overriding == [Decision.objects.get(kind="accept").pk]
    post(client, "eject", overriding=overriding, **ejection)
    assert members("Zorvane") == {"Zorvane", "Zorvane Inc", "Zorvane Ltd"}
    assert cluster("Quillotex").review == "accepted"
    while post(client, "undo").status_code == 200:
        pass
    assert grouping() == before and {cluster(text).review for text in USES} == {"waiting"}


def test_bulk_acceptance_spares_a_cluster_that_a_person_was_unsure_of(study, client):
    answer(client, "member", "Zorvane Canada", "Zorvane", "unsure")
    accept_in_bulk(client)
    assert (cluster("Zorvane").review, cluster("Quillotex").review) == ("waiting", "accepted")


def test_the_model_does_not_learn_its_own_clusters_from_a_bulk_acceptance(study, client, coder):
    accept_in_bulk(client)
    assert label_supply(Study.get())["same"] == 0
    clusters.accept(by(coder), seen("Quillotex"))
    assert label_supply(Study.get())["same"] == 1


def test_a_later_run_adds_to_reviewed_clusters_but_never_merges_them(unmerged, coder):
    for text in ("Zorvane", "Zorvane Canada"):
        clusters.accept(by(coder), seen(text))
    Study.objects.update(thresholds={})
    recluster()
    assert cluster("Zorvane") != cluster("Zorvane Canada")
    assert members("Zorvane") | members("Zorvane Canada") == {text for text in USES if "Zorvane" in text}


@pytest.fixture
def typed(tmp_path, client, coder):
    articles = {
        "A": ["Zorvane Pharmaceuticals Inc", "University of Marbrelle"],
        "B": ["Zorvane Pharmaceuticals Inc", "University of Marbrelle"],
        "C": ["Zorvane Pharmaceuticals Inc", "Quillotex Therapeutics Ltd", "University of Marbrelle"],
        "D": ["University of Marbrelle"],
    }
    rows = [(article, "ana", text) for article, texts in articles.items() for text in texts]
    load_codings(tmp_path, [*rows, ("E", "ana", "Tessidor Ltd", "Award", "Ash", "hospital")])
    recluster()
    client.force_login(coder)


def test_types_come_by_the_articles_that_hang_on_them(typed, client):
    page = client.get("/types/")
    assert [(str(row.cluster), row.cluster.type, row.articles) for row in page.context["rows"]] == [
        ("Zorvane Pharmaceuticals Inc", "corporation", 2),
        ("University of Marbrelle", "academic", 1),
        ("Quillotex Therapeutics Ltd", "corporation", 0),
    ]
    assert "corporation, predicted" in page.text
    assert (cluster("Tessidor Ltd").type, cluster("Tessidor Ltd").type_source) == ("hospital", "coded")


def test_the_articles_that_hang_on_a_type_follow_new_codings_merges_and_types(typed, tmp_path, client, coder):
    def hanging():
        return {str(row.cluster).split()[0]: row.articles for row in client.get("/types/").context["rows"]}

    assert hanging() == {"Zorvane": 2, "University": 1, "Quillotex": 0}
    load_codings(tmp_path, [("D", "ana", "Quillotex Therapeutics Ltd")])
    assert hanging() == {"Zorvane": 2, "University": 0, "Quillotex": 1}
    clusters.merge(by(coder), seen("Zorvane Pharmaceuticals Inc"), [cluster("Quillotex Therapeutics Ltd").version])
    assert hanging() == {"Zorvane": 4, "University": 0}
    company = cluster("Zorvane Pharmaceuticals Inc")
    post(client, "types", answers=[{"version": company.version, "was": company.type, "code": "foundation"}])
    assert hanging() == {"University": 3}


def test_types_are_set_by_one_or_in_bulk_and_undone_whole(typed, client):
    answers = [{"version": cluster("University of Marbrelle").version, "was": "academic", "code": "hospital"}]
    assert post(client, "types", answers=[answers[0] | {"code": "planet"}]).status_code == 400
    assert [post(client, "types", answers=answers).status_code for _ in range(2)] == [200, 409]
    post(client, "confirm-types", percent=50, version=client.get("/types/?percent=50").context["bulk"]["version"])
    recluster()
    decided = Cluster.objects.filter(live=True, type_source="decided")
    assert sorted(decided.values_list("type", flat=True)) == ["corporation", "corporation", "hospital"]
    post(client, "undo")
    assert decided.count() == 1


def test_an_ambiguous_name_is_assigned_by_article(tmp_path, client, coder):
    load_codings(tmp_path, [("A", "ana", "Zorvane"), ("B", "ana", "Zorvane"), ("B", "ana", "Quillotex, Darmwick")])
    recluster()
    client.force_login(coder)
    ambiguous, target = name("Zorvane").pk, name("Quillotex, Darmwick")
    post(client, "mark", name_id=ambiguous, was="", mark="ambiguous", credits=[ambiguous])
    [use] = client.get(f"/names/{ambiguous}/meanings/?q=DARMWICK").context["uses"]
    article = use.sentence.article.pk
    fields = {"name_id": ambiguous, "target_id": target.pk, "was": {article: ambiguous}}
    assert post(client, "assign", **fields | {"was": {10**6: ambiguous}}).status_code == 400
    assert [post(client, "assign", **fields).status_code for _ in range(2)] == [200, 409]
    credited = [Crediting.current().clusters(ambiguous, each) for each in (article - 1, article)]
    assert credited == [(cluster("Zorvane").pk,), (target.cluster_id,)]
    post(client, "undo")
    assert Crediting.current().clusters(ambiguous, article) == (cluster("Zorvane").pk,)


def test_a_cluster_that_people_gathered_is_likelier_to_have_more_parts(unmerged, client, monkeypatch):
    def chance():
        answer(client, "merge", "Zorvane Inc", "Zorvane", "same")
        found = Doubt.objects.get(cluster=cluster("Zorvane Canada"), other=cluster("Zorvane")).probability
        assert cluster("Zorvane").parts == 2
        post(client, "undo")
        return found

    gathered = chance()
    monkeypatch.setattr("linking.names.doubts._GATHERING", 0)
    assert chance() < gathered
