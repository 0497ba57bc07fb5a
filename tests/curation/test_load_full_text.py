"""What loading puts in the investigators queue."""

from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import CommandError

from curation.actions import load_investigators
from curation.formats.articles import zones
from curation.models import Article, InvestigatorSource
from curation.queries.investigators import queue_in_use, waiting_sources
from tests.article_files import pubmed, pubmed_article, zipped
from tests.curation.groups import ARTICLE, NAMES, accept, full_text, in_pubmed, load_files, review, saved_page
from tests.curation.loading import coi

pytestmark = pytest.mark.django_db
TABLE = f"article_id,statement,doi\nT1,None declared.,{ARTICLE}\n"


def test_jats_with_a_group_author_is_queued_once(tmp_path):
    assert "investigators: 1 new" in load_files(tmp_path, {"a.xml": full_text()}, "--dry-run")
    assert not queue_in_use()
    load_files(tmp_path, {"a.xml": full_text()})
    assert review().names == NAMES and "Ann Ash" in review().byline
    assert "nothing changed" in load_files(tmp_path, {"renamed.xml": full_text()})
    assert InvestigatorSource.objects.count() == 1


def test_an_article_with_no_group_is_never_split(tmp_path, monkeypatch):
    monkeypatch.setattr(zones, "split_zones", None)
    load_files(tmp_path, {"a.xml": full_text(group="")})
    assert Article.objects.count() == 1 and not queue_in_use()


def test_a_group_that_is_acted_for_counts_and_is_queued_though_no_list_is_found(tmp_path):
    load_files(tmp_path, {"a.xml": full_text("<on-behalf-of>for the MOSS Group</on-behalf-of>", listed="")})
    assert Article.objects.get().fields["collective_names"] == "the MOSS Group"
    assert review().chosen == [] and len(review().passages) > 12


@pytest.mark.parametrize("together", [True, False])
def test_a_group_that_only_pubmed_names_is_enough(tmp_path, together):
    record, packed = {"p.xml": pubmed(pubmed_article())}, {"all.zip": zipped({"in/a.xml": full_text(group="")})}
    for files in [record | packed] if together else [record, packed]:
        load_files(tmp_path, files)
    assert review().names == NAMES
    assert "nothing changed" in load_files(tmp_path, packed)


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("saved.html", saved_page()),
        ("saved.htm", saved_page(f"https://doi.org/{ARTICLE.upper()}").encode("utf-16")),
        ("T1.html", saved_page(doi="")),
        (
            "T1.html",
            saved_page(doi="").replace("Results", "Résu\0lts</b></div>").removesuffix("</html>").encode("cp1252"),
        ),
        ("10.5555_one.html", saved_page(doi="")),
    ],
)
@pytest.mark.parametrize("together", [True, False])
def test_a_saved_page_finds_its_article(tmp_path, name, page, together):
    for files in [{name: page, "t.csv": TABLE}] if together else [{"t.csv": TABLE}, {name: page}]:
        load_files(tmp_path, files)
    assert review("T1").names == ["Ann Ash", *NAMES]
    assert Article.objects.get().statement == "None declared."
    assert "nothing changed" in load_files(tmp_path, {name: page})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.html", saved_page("10.5555/other"), "x.html: no article has this page's DOI 10.5555/other"),
        ("T1.html", saved_page("10.5555/other"), "no article has this page's DOI"),
        ("x.html", saved_page(doi=""), "gives no DOI or PMID"),
        ("T1.html", "<html><script>load()</script></html>", "holds no text"),
        ("T1.html", "%PDF-1.7 and so on", "does not start as a web page"),
        ("T1.html", "", "empty"),
        ("T1.xml", full_text()[:-200], "T1.xml, line 1: the XML stops early"),
        ("T1.xml", "<html><body>Not found</body></html>", "holds no JATS"),
    ],
)
def test_a_bad_file_is_named_and_nothing_is_loaded(tmp_path, name, content, message):
    with pytest.raises(CommandError, match=message):
        load_files(tmp_path, {"t.csv": TABLE, "good.html": saved_page(), name: content})
    assert not Article.with_staged.exists()
    assert f"Skipped {name}" in coi("load", *sorted(tmp_path.iterdir()), "--skip-bad")
    assert review("T1").source.file == "good.html"


def test_a_folder_may_hold_other_pages(tmp_path):
    (tmp_path / "saved_files").mkdir()
    files = {"t.csv": TABLE, "saved.html": saved_page(group="Ash, Ann"), "saved_files/advert.html": "<p>Buy moss</p>"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    report = coi("load", tmp_path)
    assert "Skipped saved_files/advert.html" in report and "1 saved page whose article shows no group" in report
    assert not queue_in_use()


def test_a_load_that_fails_while_finding_leaves_nothing(tmp_path, monkeypatch):
    def fail(plan, job):
        assert InvestigatorSource.with_staged.exists() and not queue_in_use()
        raise RuntimeError

    with monkeypatch.context() as patch, pytest.raises((RuntimeError, CommandError)):
        patch.setattr(load_investigators.InvestigatorsPlan, "publish", fail)
        load_files(tmp_path, {"a.xml": full_text()})
    assert not queue_in_use() and not Article.objects.exists()
    load_files(tmp_path, {"a.xml": full_text()})
    assert InvestigatorSource.with_staged.count() == 1


def test_a_tagged_list_comes_first_and_the_text_adds_only_the_missing(tmp_path, coder):
    load_files(tmp_path, {"p.xml": in_pubmed(("Garcia", "Maria"), ("Miller", "D"), ("Birch", "Bo"))})
    tagged = review().names
    assert [name.split(" |")[0] for name in tagged] == ["Garcia, Maria", "Miller, D"]
    accept(coder)
    load_files(tmp_path, {"a.xml": full_text()})
    assert not waiting_sources().exists()
    [found] = [each for each in review().passages[1:] if each.probability]
    assert (review().names, found.names) == (tagged, tagged + NAMES[2:])


def test_other_names_reopen_the_question_and_keep_the_corrections(tmp_path, coder):
    load_files(tmp_path, {"a.xml": full_text()})
    accept(coder, ["Maria García López", *NAMES[2:]])
    load_files(tmp_path, {"a.xml": full_text().replace("week 3", "week three")})
    assert not waiting_sources().exists()
    load_files(tmp_path, {"a.xml": full_text().replace("Thomas Weber", "Thomas Weber, Sarah Klein")})
    assert waiting_sources().count() == 1
    assert review().names == ["Maria García López", *NAMES[2:], "Sarah Klein"]


def test_an_upgrade_queues_the_lists_that_were_loaded_before(tmp_path):
    files = {"p.xml": in_pubmed(("Garcia", "Maria"))}
    load_files(tmp_path, files)
    loaded = list(InvestigatorSource.objects.values_list("article", "tagged", "proposal"))
    InvestigatorSource.objects.all().delete()
    import_module("curation.migrations.0004_default_questions").queue_tagged_lists(apps, None)
    assert list(waiting_sources().values_list("article", "tagged", "proposal")) == loaded
    assert "nothing changed" in load_files(tmp_path, files)
