"""What follows when a coding made here closes its article."""

from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone

from curation.actions import load
from curation.actions.dyads import answer_dyad
from curation.actions.recount import recount
from curation.actions.settle import follow_decisions
from curation.jobs import follow_coding
from curation.models import Author, Cluster, Coding, Dyad, Job, Name, Study
from curation.queries.progress import needs_recluster
from curation.queries.visible import visible_names
from tests.curation.desk import article, entry, load_articles, store
from tests.curation.loading import coi
from tests.curation.study import by, load_codings, name, recluster, status


def test_the_second_coding_closes_and_a_later_one_is_not_blind(tmp_path, coder, other_coder, admin):
    load_articles(tmp_path, ["A"])
    assert store(coder, "A", "Zorvain").blind and store(coder, "A", "Zorvane").blind
    assert status("A") == "open" and name("Zorvane").uses == 0
    assert store(other_coder, "A", "Zorvane").blind
    assert status("A") == "agreed" and name("Zorvane").uses == 1 and name("Zorvane").cluster
    assert name("Zorvain").uses == 0
    assert not store(admin, "A", "Quillotex").blind
    assert status("A") == "disputed"


def test_loading_an_export_supersedes_nothing(tmp_path, coder, other_coder):
    load_articles(tmp_path, ["A"])
    study_tie = entry("A", "", "Funded the study", None)
    added = entry("A", " Quillotex  Ltd", author=None, kind="pharmaceutical", new_author="Cedar, C.")
    store(coder, "A", "Zorvane", "Zorvane", study_tie, added)
    store(other_coder, "A")
    coi("export", "codings", "--out", tmp_path / "out.csv")
    coi("load", tmp_path / "out.csv")
    assert Coding.objects.count() == 2


def test_two_coders_who_add_one_name_mean_one_author(tmp_path, coder, other_coder):
    load_articles(tmp_path, ["A"])
    store(coder, "A", entry("A", "Zorvane", author=None, new_author="Cedar, C."))
    assert Author.objects.count() == 2
    store(other_coder, "A", entry("A", "Zorvane", author=None, new_author="cedar C"))
    assert status("A") == "agreed" and Author.objects.count() == 3


def derived():
    return [list(rows.order_by("id").values()) for rows in (visible_names(), Cluster.objects, Dyad.objects)]


@pytest.mark.parametrize("seed", range(3))
def test_counting_one_article_equals_counting_all(tmp_path, coder, other_coder, admin, seed):
    random, texts = Random(seed), ["Zorvane", "Zorvane Inc", "Quillotex", "several companies", ""]
    load_articles(tmp_path, "ABCD")
    load_codings(tmp_path, [("E", "ana", "Zorvane"), ("E", "ben", "Zorvane Inc")])
    recluster()
    for _ in range(25):
        identifier = random.choice("ABCD")
        choices = (texts, ["Consultant", "Equity"], ["Ash", "Birch"], [None, "pharmaceutical", "academic"])
        entries = [entry(identifier, *map(random.choice, choices)) for _ in range(random.randrange(4))]
        store(random.choice([coder, other_coder, admin]), identifier, *entries)
        everything = list(Name.objects.values_list("id", flat=True))
        before = derived()
        assert recount(everything) == set()
        follow_decisions(Study.get(), everything)
        assert derived() == before


def test_a_pair_that_is_linked_elsewhere_aligns_at_once(tmp_path, coder, other_coder):
    load_codings(tmp_path, [("OLD", "ana", "Zorvane"), ("OLD", "ben", "Zorvane Inc")])
    recluster()
    load_articles(tmp_path, ["A", "B"])
    for identifier, other in (("A", "Zorvane Inc"), ("B", "Quillotex")):
        store(coder, identifier, "Zorvane")
        store(other_coder, identifier, other)
    assert (status("A"), status("B")) == ("agreed", "disputed")
    answer_dyad(by(coder), name("Zorvane").pk, name("Zorvane Inc").pk, "different")
    assert status("A") == "disputed" and article("A").dyads.get().state == "rejected"


def test_one_recluster_is_queued_when_work_pauses(tmp_path, coder, other_coder, run_jobs):
    load_articles(tmp_path, ["A"])
    store(coder, "A", "Zorvane")
    store(other_coder, "A", "Zorvane Inc")
    reclusters = Job.objects.filter(kind="recluster")
    follow_coding.recluster_if_due()
    assert not reclusters.exists() and not needs_recluster(Study.get())
    Study.objects.update(coded_at=timezone.now() - timedelta(minutes=6))
    for _ in range(2):
        follow_coding.recluster_if_due()
        follow_coding.recluster_if_due()
        run_jobs()
    assert reclusters.count() == 1 and status("A") == "agreed"


def test_a_recluster_is_queued_when_enough_has_come(tmp_path, coder, other_coder, monkeypatch):
    monkeypatch.setattr(follow_coding, "ENOUGH_ARTICLES", 2)
    load_articles(tmp_path, "AB")
    for identifier, queued in (("A", 0), ("B", 1)):
        store(coder, identifier, "Zorvane")
        store(other_coder, identifier, "Zorvane")
        follow_coding.recluster_if_due()
        assert Job.objects.filter(kind="recluster").count() == queued


@pytest.mark.parametrize(("meanwhile", "ends"), [("coder", "open"), ("other_coder", "disputed")])
def test_a_coding_that_arrives_during_a_load_is_counted(request, tmp_path, monkeypatch, coder, meanwhile, ends):
    load_articles(tmp_path, "A")
    stage, user = load._Writer.stage, request.getfixturevalue(meanwhile)
    monkeypatch.setattr(load._Writer, "stage", lambda writer: (stage(writer), store(user, "A", "Quillotex")))
    load_codings(tmp_path, [("A", "coder", "Zorvane")], options=["--require", 2])
    assert status("A") == ends and Coding.objects.filter(coder=coder, current=True).count() == 1
