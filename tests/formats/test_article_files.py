import gzip
import io
import random
import tarfile

import pytest

from curation.formats import limits
from curation.formats.articles.record import Person
from curation.formats.problems import BadFiles, BadInput
from curation.formats.study_files import read_batch, read_paths
from curation.formats.tables import Source
from tests.article_files import ORCID, contrib, declaring, jats, pubmed, pubmed_article, zipped

TIE = "AA consults for Zeta."
IDS = ["71", "72"]
GRANT = "This work was funded by Fen Trust."
NBIB = f"""PMID- 31000001
STAT- MEDLINE
DP  - 2021 Jan
TI  - Moss and
      ferns.
LID - 10.5555/one [doi]
FAU - Ash, Ann
AU  - Ash A
AUID- ORCID: {ORCID}
AD  - Fen University
CN  - The MOSS Group
COIS- AA consults
      for Zeta.
FIR - Cedar, Cy
IR  - Cedar C
IRAD- Bog Clinic
SO  - Moss. 2021.
"""
RIS = f"""TY  - JOUR
TI  - Moss and
ferns.
AU  - Ash, A.
AU  - Birch, B.
PY  - 2021///
DO  - https://doi.org/10.5555/ONE
N1  - Correspondence Address: Birch, B.; Fen University
N1  - Funding text 1: {GRANT}
N1  - References: Cedar, C., Bogs
ER  -
"""
WOS = f"""FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Ash, A
   Birch, B
AF Ash, Ann
   Birch, Bo
TI Moss and
   ferns.
C1 [Ash, Ann; Birch, Bo] Fen Univ, Ely, England.
   [Birch, Bo] Bog Clin, Ely, England.
RP Birch, B (corresponding author), Bog Clin, Ely, England.
OI Ash, Ann/{ORCID}
FX {GRANT}
PY 2021
DI 10.5555/one
ER

EF
"""


def source(name, content):
    return Source(name, content.encode() if isinstance(content, str) else content)


def records(batch):
    return [batch.records.read(offset) for offset, _ in batch.records.index]


def one(content, name="file"):
    [record] = records(read_batch([source(name, content)]))
    return record


@pytest.mark.parametrize(
    "back",
    [
        f'<notes notes-type="COI-statament"><p>{TIE}</p></notes>',
        f"<sec><title>Declaration of Competing Interest</title><p>{TIE}</p></sec>",
        f"<app-group><app><title>Conflits d’intérêts</title><p>{TIE}</p></app></app-group>",
        f"<ack><title>Acknowledgements</title><p>We thank Cy.</p><p><bold>Disclosures</bold></p><p>{TIE}</p></ack>",
        f"<ack><p>We thank Cy. Conflict of interest: {TIE}</p><p>Ethical approval: given.</p></ack>",
        f"<fn-group><fn><p><italic>Duality of interest.</italic> {TIE}</p></fn><fn><p>Cy read it.</p></fn></fn-group>",
        f"<fn-group><fn><p>Competing interests</p></fn><fn><p>{TIE}</p></fn></fn-group>",
        f'<fn-group><fn fn-type="financial-disclosure"><p>{TIE}</p></fn></fn-group>',
        f'<notes notes-type="COI-statement"><title>Declarations</title><sec><title>Ethics</title><p>Cy agreed.</p>'
        f"</sec><sec><title>Competing interests</title><p>{TIE}</p></sec></notes>",
        f"<sec><title>Disclosures</title><list><list-item><p>{TIE}</p></list-item></list></sec>",
    ],
)
def test_a_statement_is_found_without_its_neighbours(back):
    competing = one(jats(back)).competing
    assert competing.endswith(TIE) and "Cy" not in competing


def test_funding_is_told_from_interests_and_contributions():
    back = "<sec><title>Contributions</title><p><bold>Obtained funding:</bold> Ash.</p></sec>"
    back += f"<ack><p>We thank Cy.</p><p>{GRANT}</p></ack><sec><title>Disclosure</title><p>{TIE}</p></sec>"
    meta = "<funding-group><award-group><funding-source>Bog Fund</funding-source></award-group></funding-group>"
    record = one(jats(back, meta=meta))
    assert (record.competing, record.funding) == (TIE, f"{GRANT}\nFunders listed: Bog Fund.")


def test_neither_reviews_nor_the_subject_matter_are_statements():
    review = f"<sub-article><front-stub/><body><p><bold>Competing interests:</bold> {TIE}</p></body></sub-article>"
    body = "<sec><title>Results</title><sec><title>Disclosure</title><p>Few told.</p></sec></sec>"
    body += "<sec><title>Conflicts of interest among surgeons</title><p>Many have a conflict of interest.</p></sec>"
    record = one(jats(body=body, after=review))
    assert (record.competing, record.funding) == ("", "")


def test_footnotes_get_their_authors_names():
    byline = contrib("Ash", "Ann", '<xref rid="a"/>') + contrib("Birch", "Bo", '<xref rid="b c"/>')
    notes = '<fn id="a" fn-type="conflict"><p>is an employee of Zeta.</p></fn><fn id="b"><p>Consultant to Orb.</p></fn>'
    notes += '<fn id="c" fn-type="conflict"><p>BB owns Orb.</p></fn>'
    record = one(jats(byline=byline, meta=f"<author-notes>{notes}</author-notes>"))
    assert record.competing == "Ann Ash is an employee of Zeta.\nBo Birch: Consultant to Orb.\nBB owns Orb."


def test_two_authors_may_declare_the_same_line():
    notes = "".join(f"<fn><p>{name}</p><p><bold>Research Funding:</bold> Zeta</p></fn>" for name in ("Ash", "Birch"))
    assert one(jats(f'<fn-group content-type="conflict">{notes}</fn-group>')).competing.count("Zeta") == 2


@pytest.mark.parametrize(
    "each",
    [
        "<def-list><def-item><term>{}</term><def><p>Consults for Zeta.</p></def></def-item></def-list>",
        "<fn-group><fn><p>{}</p></fn><fn><p>Consults for Zeta.</p></fn></fn-group>",
        "<sec><title>{}</title><p>Consults for Zeta.</p></sec>",
    ],
)
def test_the_same_tie_is_kept_under_each_name(each):
    back = f"<sec><title>Disclosures</title>{each.format('AA')}{each.format('Bo Birch')}</sec>"
    assert one(jats(back)).competing == "AA\nConsults for Zeta.\nBo Birch\nConsults for Zeta."


def test_a_statement_printed_twice_is_kept_once():
    notes = f'<fn-group content-type="conflict"><fn><p>{TIE}</p></fn><fn><p>None else.</p></fn></fn-group>'
    assert one(jats(notes * 2)).competing == f"{TIE}\nNone else."


def test_a_block_typed_as_disclosures_is_kept_whole_under_a_general_title():
    back = '<notes notes-type="disclosures"><title>Author Declarations</title><p>Cy agreed.</p><p>AA owns Orb.</p>'
    assert one(jats(f"{back}</notes>")).competing == "Cy agreed.\nAA owns Orb."


def test_a_tie_after_another_declaration_is_kept():
    back = f"<sec><title>Disclosures</title><p>BB has none.</p><p>Ethical approval: given.</p><p>{TIE}</p></sec>"
    assert one(jats(back)).competing == f"BB has none.\n{TIE}"


def test_a_box_is_known_by_its_caption():
    box = f"<boxed-text><caption><title>Competing interests</title></caption><p>{TIE}</p></boxed-text>"
    assert one(jats(body=box)).competing == TIE


def test_a_jats_byline():
    inner = f'<contrib-id>https://orcid.org/{ORCID}</contrib-id><xref rid="f"/><xref ref-type="corresp"/>'
    group = f"<contrib><collab>MOSS<contrib-group>{contrib('Cedar', 'Cy')}</contrib-group></collab></contrib>"
    editor = contrib("Elm", "Ed").replace('"author"', '"editor"')
    meta = '<aff id="f"><label>1</label>Fen University</aff>'
    record = one(jats(byline=contrib("Ash", "Ann", inner) + group + editor, meta=meta))
    assert record.authors == [Person("Ash, Ann", "Fen University", ORCID, True)]
    assert (record.fields["collective_names"], record.fields["investigators"]) == ("MOSS", "Cedar, Cy | Fen University")


def test_wrappers_namespaces_and_dtd_entities():
    article = declaring("M&uuml;ller &amp; &agr; &own;").replace("<article>", '<article xmlns="urn:jats">')
    doctype = '<!DOCTYPE OAI-PMH SYSTEM "absent.dtd" [<!ENTITY own "Zeta">]>'
    batch = read_batch([source("a.xml", f"{doctype}<OAI-PMH><record>{article}</record>{article}</OAI-PMH>")])
    assert [record.competing for record in records(batch)] == ["Müller & α Zeta"] * 2


@pytest.mark.parametrize(
    "doctype",
    ['<!DOCTYPE article [<!ENTITY x SYSTEM "{}/secret.txt">]>', '<!DOCTYPE article SYSTEM "{}/secret.dtd">'],
)
def test_no_other_file_is_read(tmp_path, doctype):
    (tmp_path / "secret.txt").write_text("hush")
    (tmp_path / "secret.dtd").write_text('<!ENTITY x "hush">')
    with pytest.raises(BadInput, match=r"file, line 1: .*'x'"):
        one(doctype.format(tmp_path) + declaring("&x;"))


def test_entities_are_bounded():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(BadInput, match="entities expand past the limit"):
        one(f'<!DOCTYPE article [<!ENTITY e0 "moss">{entities}]>' + declaring("&e9;"))


def test_pubmed_xml():
    members = "<InvestigatorList><Investigator><LastName>Cedar</LastName><ForeName>Cy</ForeName></Investigator>"
    record = one(pubmed(pubmed_article(statement="AA consults for <i>Zeta</i>.", more=f"{members}</InvestigatorList>")))
    assert record.competing == TIE
    assert record.authors == [Person("Ash, Ann B", "Fen University", ORCID), Person("Birch, B")]
    assert record.fields == {
        "pmid": "31000001",
        "doi": "10.5555/one",
        "title": "Moss.",
        "journal": "Annals of moss",
        "year": "2021",
        "grants": "Fen Trust: G1",
        "collective_names": "The MOSS Group",
        "investigators": "Cedar, Cy",
    }


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_tagged_text(encoding, ending):
    nbib, ris, wos = (one(text.replace("\n", ending).encode(encoding)) for text in (NBIB, RIS, WOS))
    for record in (nbib, ris, wos):
        assert [record.fields[name] for name in ("title", "year", "doi")] == ["Moss and ferns.", "2021", "10.5555/one"]
    assert (nbib.competing, ris.funding, wos.funding) == (TIE, GRANT, GRANT)
    assert nbib.authors == [Person("Ash, Ann", "Fen University", ORCID)]
    assert nbib.fields["investigators"] == "Cedar, Cy | Bog Clinic"
    assert ris.authors == [Person("Ash, A."), Person("Birch, B.", corresponding=True)]
    assert wos.authors == [
        Person("Ash, Ann", "Fen Univ, Ely, England.", ORCID),
        Person("Birch, Bo", "Fen Univ, Ely, England.; Bog Clin, Ely, England.", "", True),
    ]


@pytest.mark.parametrize(
    ("table", "identifiers"),
    [
        ('Authors,Author(s) ID,Title,Year,Source title,DOI\n"Ash A., Birch B.",71;72;,Moss,2021,Annals,{}', IDS),
        ('Author full names,Title,Year,Journal,DOI,EID\n"Ash, A. (71); Birch, B. (72)",M,2021,Annals,{},e', IDS),
        ('Title,Author Names,Source,DOI\nMoss,"Ash A., Birch B.",Annals (2021) 3:3,{}', ["", ""]),
        ('id,title,authorString,journalTitle,pubYear,doi,pmid\n1,Moss,"Ash A, Birch B.",Annals,2021,{},NA', ["", ""]),
        ("PT\tAU\tTI\tSO\tPY\tDI\nJ\tAsh, A; Birch, B\t\"Moss\" x\tAnnals\t2021\t{}", ["", ""]),
    ],
)  # fmt: skip
def test_databases_tables(table, identifiers):
    record = one(table.format("10.5555/one") + "\n", "export.txt")
    assert [record.fields[name] for name in ("journal", "year", "doi")] == ["Annals", "2021", "10.5555/one"]
    assert [author.name.rstrip(".") for author in record.authors] == ["Ash, A", "Birch, B"]
    assert [author.scopus_id for author in record.authors] == identifiers


def test_archives_and_folders_within_one_another(tmp_path):
    meca = zipped({"manifest.xml": "<manifest/>", "content/a.xml": declaring(TIE), "content/s.csv": "id,dose\n1,2\n"})
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/all.zip").write_bytes(zipped({"a.meca": meca, "b.ris.gz": gzip.compress(RIS.encode())}))
    with tarfile.open(tmp_path / "pmc.tar.gz", "w:gz") as archive:
        member = tarfile.TarInfo("PMC1/a.nxml")
        member.size = len(content := declaring(TIE).encode())
        archive.addfile(member, io.BytesIO(content))
    batch = read_paths([tmp_path])
    assert [record.source for record in records(batch)] == ["JATS", "RIS", "JATS"]
    assert not batch.articles


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xml", pubmed(pubmed_article(), pubmed_article("2")).encode()),
        ("a.nbib", NBIB.partition("Moss. 2021")[0].encode()[:-3]),
        ("a.ris", RIS.encode()[:-4]),
        ("a.zip", zipped({"a.xml": declaring(TIE)})),
        ("a.xml.gz", gzip.compress(declaring(TIE).encode(), mtime=0)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_cut_anywhere_is_refused_by_name(name, content):
    for size in [0, *random.Random(1).sample(range(30, len(content) - 1), 25)]:
        with pytest.raises(BadInput, match=f"^{name}"):
            one(content[:size], name)


def test_bad_files_are_all_listed_and_skipped_whole():
    cut = pubmed(pubmed_article(), pubmed_article("2"))[:-40]
    files = [source("good.xml", jats()), source("cut.xml", cut), source("page.xml", "<html/>"), source("e.ris", "")]
    with pytest.raises(BadFiles) as refusal:
        read_batch(files)
    assert [problem.split()[0] for problem in refusal.value.problems] == ["cut.xml,", "page.xml:", "e.ris:"]
    batch = read_batch(files, skip_bad=True)
    assert (len(records(batch)), batch.skipped) == (1, list(refusal.value.problems))


def test_a_studys_own_bad_table_is_never_skipped():
    for table in ('article_id,statement\nA1,"cut', "article_id,statement\n,None\n"):
        with pytest.raises(BadInput, match=r"own\.csv"):
            read_batch([source("good.xml", jats()), source("own.csv", table)], skip_bad=True)


@pytest.mark.parametrize(
    ("limit", "content", "message"),
    [
        ("UNPACKED_BYTES", zipped({"a.xml": jats()}), "unpacks to more"),
        ("UNPACKED_BYTES", gzip.compress(jats().encode(), mtime=0), "unpacks to more"),
        ("AUTHORS_PER_ARTICLE", jats(), "has 2 authors"),
        ("STATEMENT_CHARACTERS", declaring(TIE), "limit for a statement"),
        ("NAME_CHARACTERS", jats(), "limit for a name"),
        ("RECORD_TAGS", jats(), "for one article"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_limits(monkeypatch, limit, content, message):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(BadInput, match=message):
        one(content)
