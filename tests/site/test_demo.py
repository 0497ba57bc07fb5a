from io import StringIO

from django.core.management import call_command

from curation.demo import write_demo_files
from curation.demo.gold import write_demo_gold
from curation.models import Article, Cluster, Code, Dyad, Name, Relation
from curation.queries.gold import Standard
from linking.names.tuning import ENOUGH_GOLD


def test_the_files_are_the_same_every_time(tmp_path):
    first, second = ([path.read_bytes() for path in write_demo_files(tmp_path / name)] for name in "ab")
    assert first == second


def test_every_queue_has_work(db, tmp_path):
    call_command("load", *map(str, write_demo_files(tmp_path)), stdout=StringIO())
    call_command("recluster", stdout=StringIO())
    assert Article.objects.filter(statement__contains="is invented").count() == Article.objects.count() >= 120
    assert Article.objects.filter(status="disputed").count() >= 20
    assert Article.objects.filter(status="agreed", codings__relations=None).exists()
    assert Dyad.objects.filter(state="doubtful").count() >= 5 and Dyad.objects.filter(state="automatic").count() >= 5
    assert Cluster.objects.filter(live=True, review="waiting").count() >= 20
    assert Name.objects.filter(mark="placeholder").exists()
    types = Code.objects.filter(kind="organisation", parent=None).values_list("pk", flat=True)
    assert set(Relation.objects.values_list("organisation_type", flat=True)) == set(types)


def test_the_demos_gold_loads_whole(tmp_path, db):
    call_command("load", *map(str, [*write_demo_files(tmp_path), write_demo_gold(tmp_path)]), stdout=StringIO())
    standard = Standard()
    assert standard.lacking == 0 and len(standard.by_type()["corporation"]) >= ENOUGH_GOLD
