"""One article from several sources, articles with no statement, and joined authors."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.urls import reverse

from analysis.queries.engagements import read_years
from analysis.queries.influence import current_basis
from analysis.queries.overview import Overview
from analysis.queries.selection import Selected, Selection
from analysis.queries.ties import publications, read_ties
from curation.actions.load_bylines import Line, pair_lines
from curation.models import Article, Author, AuthorJoin, Coding
from curation.queries.assignment import next_to_code
from curation.queries.persons import Persons
from tests.article_files import ORCID, contrib, declaring, jats, pubmed, pubmed_article
from tests.curation.loading import coi, export

FULL = "Ann Ash consults for Zeta and Orbis."
CODING = "article_id,coder,author_name,relationship,organisation\n"
SOURCES = [declaring(FULL), pubmed(pubmed_article(statement="Cut"))]
NOTHING_NEW = "nothing changed"


@pytest.fixture
def load(tmp_path, db):
    def load(*texts, options=()):
        paths = [tmp_path / f"{n}.{'xml' if text[0] == '<' else 'csv'}" for n, text in enumerate(texts)]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        return coi("load", *paths, *options)

    return load


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("files", [SOURCES, SOURCES[::-1]])
def test_two_sources_make_one_article(load, files, together):
    for some in [files] if together else zip(files):
        load(*some)
    article = Article.objects.get()
    assert (article.statement, article.fields["pmid"], article.fields["doi"]) == (FULL, "31000001", "10.5555/one")
    lines = article.authors.order_by("position")
    assert [(line.identifier == ORCID, line.position) for line in lines] == [(True, 1), (False, 2)]
    # JATS that came before PubMed named its group author is read for investigators only now.
    assert ("1 investigator list" in load(*files)) == (not together and files == SOURCES)
    assert NOTHING_NEW in load(*files) and NOTHING_NEW in load(files[0]) and NOTHING_NEW in load(files[1])


def test_a_shared_doi_does_not_merge_two_pmids_nor_a_teams_number_one(load):
    load("article_id,statement\n7,Ours.\n", pubmed(pubmed_article("7"), pubmed_article("8")))
    assert sorted(Article.objects.values_list("identifier", flat=True)) == ["7", "8", "PMID:7"]


def test_a_team_refers_to_an_article_by_any_identifier(load):
    load(pubmed(pubmed_article()))
    load(f"article_id,statement,doi\nA1,{FULL},https://doi.org/10.5555/ONE\n")
    load(CODING + "A1,ana,Ann Ash,Consultant,Zeta\n10.5555/one,ben,Ash AB,Consultant,Zeta\n")
    article = Article.objects.get()
    assert (article.statement, article.status, article.authors.count()) == (FULL, "agreed", 2)


def test_a_coded_statement_is_kept_and_the_other_shown(load, client, coder):
    load(declaring("First."))
    assert "1 uncoded article is replaced" in load(declaring(FULL))
    load(CODING + "10.5555/one,ana,Ann Ash,Consultant,Zeta\n")
    assert "It is not replaced" in load(declaring("Corrected since."))
    assert Article.objects.get().statement == FULL
    client.force_login(coder)
    assert "Corrected since." in client.get(Article.objects.get().get_absolute_url()).text


def test_no_statement_is_not_nothing_declared(load, client, coder):
    assert "No statement was found for 1 new article" in load(jats())
    article = Article.objects.get()
    assert next_to_code(coder) is None
    load(CODING + "10.5555/one,ana,,,\n")
    assert publications() == {}
    client.force_login(coder)
    author = reverse("author", query={"id": article.authors.first().identifier})
    for url in (article.get_absolute_url(), "/articles/?status=none", "/search/?q=ash", author):
        page = client.get(url).text
        assert ">No statement found</span>" in page and "Nothing declared." not in page, url


def test_a_funding_statement_says_nothing_of_authors(load):
    funded = jats("<sec><title>Funding</title><p>Fen Trust.</p></sec>", doi="10.5555/two")
    load(declaring(FULL), funded, CODING + "10.5555/one,ana,Ann Ash,Consultant,Zeta\n10.5555/two,ana,,,\n")
    assert Article.objects.get(identifier="10.5555/two").statement == "Funding: Fen Trust."
    shares = Overview(Selected(Selection())).shares
    assert (shares["author_tie"], shares["authors"], shares["study_tie"]) == ((1, 1), (1, 2), (0, 2))


def test_authors_known_by_name_take_the_identifiers_that_come_later(load, tmp_path):
    sheet = f"article_id,statement,coder,author_name,relationship,organisation\nA1,{FULL},ana,Ann Ash,Consultant,Zeta\n"
    load(sheet, "author_id,year,h_index\nlocal:A1:Ann Ash,2021,5\n")
    before = export(tmp_path, "codings") and (tmp_path / "exported.csv").read_text(encoding="utf-8-sig")
    load('article_id,author_id,author_name\nA1,71,"Ash, A."\nA1,72,"Birch, B."\n')
    assert sorted(Author.objects.values_list("identifier", flat=True)) == ["71", "72"]
    assert export(tmp_path, "relations")[0]["author_id"] == Persons().of("local:A1:Ann Ash") == "71"
    assert NOTHING_NEW in load(sheet) and NOTHING_NEW in load(before)
    assert Coding.objects.count() == 1


@pytest.mark.parametrize(
    ("ours", "theirs", "pairs"),
    [
        (["García López, Ana", "Müller, J"], ["Muller J.", "Ana García López"], {0: 1, 1: 0}),
        (["Li, Wei"], ["Li, Wen"], {}),
        (["Li, Wei", "Li, Wen"], ["Li, W"], {}),
        (["Li, Wei", "Li, Wen"], ["Wen Li", "Li W"], {0: 1, 1: 0}),
        (["Ash, AB"], ["Ash, AC"], {}),
    ],
)
def test_lines_are_paired_only_beyond_doubt(ours, theirs, pairs):
    assert pair_lines(*([Line(name, None) for name in side] for side in (ours, theirs))) == pairs


def test_namesakes_in_one_byline_stay_two(load):
    twins = declaring(FULL, byline=contrib("Li", "Wei") * 2)
    load(twins)
    assert NOTHING_NEW in load(twins) and Author.objects.count() == 2


@pytest.fixture
def ashes(load):
    load(declaring(FULL), declaring(FULL, doi="10.5555/two"))
    load(CODING + "".join(f"10.5555/{each},ana,Ann Ash,Consultant,Zeta\n" for each in ("one", "two")))
    coi("recluster")
    return list(Author.objects.filter(name="Ash, Ann").order_by("id").values_list("identifier", flat=True))


def people_in_results(folder):
    exported = ({row["author_id"] for row in export(folder, what)} for what in ("relations", "network"))
    [year] = read_years(publications())
    [count] = {*map(len, exported), len(read_ties().identifiers), *map(len, year.engaged.values())}
    return count


def test_a_join_reaches_every_result_and_can_be_undone(client, curator, ashes, tmp_path):
    client.force_login(curator)
    url, basis = reverse("join_authors"), current_basis(publications())
    assert "Ash, Ann" in client.get(url).text and people_in_results(tmp_path) == 2
    for repeated in ({"shown": ashes, "all": ""}, {"author": ashes}):
        assert client.post(url, repeated).status_code == 302
    assert people_in_results(tmp_path) == 1 and current_basis(publications()) != basis
    assert "a tie in 2 of 2" in client.get(reverse("author"), {"id": ashes[1]}).text
    assert export(tmp_path, "author_joins") == [{"author_id": ashes[1], "same_as": ashes[0]}]
    undo = reverse("undo_join", args=[AuthorJoin.objects.get().pk])
    for _ in range(2):
        assert "undone by" in client.post(undo, follow=True).text
    assert (people_in_results(tmp_path), AuthorJoin.objects.count()) == (2, 2)


def test_joins_that_are_refused(client, coder, curator, ashes):
    birch = Author.objects.filter(name="Birch, Bo").first().identifier
    client.force_login(coder)
    assert client.post(reverse("join_authors"), {"author": ashes}).status_code == 403
    client.force_login(curator)
    for chosen, message in (
        ([ashes[0]], "Tick from 2"),
        ([ashes[0], "gone"], "changed"),
        ([*ashes, birch], "two people"),
    ):
        assert message in client.post(reverse("join_authors"), {"author": chosen}).text
    assert not AuthorJoin.objects.exists()


def test_a_mapping_joins_by_identifier_or_name_and_brings_h_indices(load, ashes, tmp_path):
    mapping = f'Article ID,Author ID,Author name,Same as\n,"{ashes[0]}",,71\n10.5555/two,,"Ash, Ann",71\n'
    assert "2 author joins" in load(mapping, "author_id,year,h_index\n71,2021,9\n")
    assert people_in_results(tmp_path) == 1 and read_years(publications())[0].pool == {"71": 9}
    assert NOTHING_NEW in load(mapping)


def test_the_command_skips_bad_files_only_when_told(load):
    with pytest.raises(CommandError, match=r"(?s)1\.xml, line 1: .*--skip-bad"):
        load(jats(), jats()[:-9])
    assert not Article.objects.exists()
    assert "Skipped 1.xml" in load(jats(), jats()[:-9], options=["--skip-bad"])
    assert Article.objects.count() == 1


def test_the_page_skips_bad_files_only_when_told(client, admin, run_jobs):
    client.force_login(admin)
    files = [SimpleUploadedFile("good.xml", declaring(FULL).encode()), SimpleUploadedFile("cut.xml", b"<article>")]
    preview = client.post("/load/", {"files": files}, follow=True)
    url = preview.request["PATH_INFO"]
    assert "Skip the bad files" in preview.text and "Load these files" not in preview.text
    assert 'type="hidden" name="skip_bad"' in client.post(url, {"skip_bad": "on"}).text
    client.post(url, {"skip_bad": "on", "load": ""})
    run_jobs()
    assert Article.objects.get().statement == FULL
