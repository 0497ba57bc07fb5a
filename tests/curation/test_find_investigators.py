"""Full text as zones, and the command. Every article, person and site here is invented."""

import csv

import pytest
from django.core.management import CommandError, call_command

from curation.formats.articles.zones import read_zones

LIST = "The HERON Study Group: Zoë Lindqvist, Peter Okafor, Mei Tan, Omar Haddad and Renée Keller."
NAMES = "Zoë Lindqvist; Peter Okafor; Mei Tan; Omar Haddad; Renée Keller"
MEMBER = "<contrib><name><surname>Berg</surname><given-names>Karin</given-names></name></contrib>"
JATS = f"""<article><front><journal-meta><journal-title>Sleep Notes</journal-title></journal-meta><article-meta>
<title-group><article-title>Salt and sleep</article-title></title-group>
<contrib-group><contrib><name><surname>Marsh</surname><given-names>Helen</given-names></name><xref>1</xref></contrib>
<contrib><collab>HERON Study Group<contrib-group>{MEMBER}</contrib-group></collab>
<author-comment><p>Listed below.</p></author-comment></contrib>
<aff>Northgate University</aff></contrib-group><abstract><p>Less salt helps.</p></abstract></article-meta></front>
<body><sec><title>Methods</title><p>We took:<list><list-item><p>adults</p></list-item></list></p>
<table-wrap><table><tr><th>Arm</th><th>n</th></tr><tr><td>Salt<sup>a</sup><break/>free</td><td>12</td></tr></table>
</table-wrap></sec></body>
<back><ack><p>{LIST}</p></ack><ref-list><ref>Ito H. Salt. 2011.</ref></ref-list></back>
<sub-article><body><p>A review.</p></body></sub-article></article>"""
PAGE = f"""<!DOCTYPE html><html><head><title>Sleep Notes</title><script>var a = "<p>no</p>";</script></head>
<body class="has-references"><nav><ul><li>Home<li>Editors</ul></nav><div class="cookie-bar">We use cookies.</div>
<main><h1>Salt and sleep</h1>
<ul class="c-author-list"><li>Helen Marsh<sup><a href="#a">a</a></sup><li>HERON Study Group</ul>
<ol class="affiliations"><li>Northgate University</ol>
<h2>Methods</h2><div>We took:<ul><li>adults<li><p>children</p></ul>One.<br><br>Two.</div>
<table><tr><th>Arm<th>n<tr><td><p>Salt<br>free</p><td>12</table>
<h2>References</h2><ol><li>Ito H. Salt.</li></ol><p>{LIST}</p></main>
<aside><p>Karin Berg, Luc Moreau, Joana Silva, Pavel Novak, for the OTTER Investigators</p></aside></body></html>"""


def outline(content):
    [zones] = read_zones("file", content)
    return [(zone.kind, zone.heading, zone.text) for zone in zones]


def run(folder, files, *options):
    for name, content in files.items():
        (folder / name).write_bytes(content)
    call_command("find_investigators", *(str(folder / name) for name in files), "--out", folder / "out.csv", *options)
    return written(folder)


def written(folder):
    with (folder / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_jats_is_split_into_zones():
    assert outline(JATS.encode()) == [
        ("article-title", "", "Salt and sleep"),
        ("authors", "", "Helen Marsh, HERON Study Group"),
        ("members", "", "Karin Berg"),
        ("affiliation", "", "Northgate University"),
        ("paragraph", "", "Listed below."),
        ("paragraph", "", "Less salt helps."),
        ("title", "Methods", "Methods"),
        ("paragraph", "Methods", "We took:"),
        ("paragraph", "Methods", "adults"),
        ("row", "Methods", "Arm n"),
        ("row", "Methods", "Salt a\nfree, 12"),
        ("paragraph", "", LIST),
        ("reference", "", "Ito H. Salt. 2011."),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_page_is_split_without_its_furniture(encoding):
    assert outline(PAGE.encode(encoding)) == [
        ("article-title", "", "Salt and sleep"),
        ("authors", "", "Helen Marsh a\nHERON Study Group"),
        ("affiliation", "", "Northgate University"),
        ("title", "Methods", "Methods"),
        *(("paragraph", "Methods", text) for text in ("We took:", "adults", "children", "One.", "Two.")),
        ("row", "Methods", "Arm n"),
        ("row", "Methods", "Salt\nfree, 12"),
        ("title", "References", "References"),
        ("reference", "References", "Ito H. Salt."),
        ("paragraph", "", LIST),
    ]


def test_tags_that_are_never_closed():
    assert outline(f"<html><body>{'<div>' * 1500}{LIST}".encode()) == [("paragraph", "", LIST)]


def test_a_row_for_each_zone(tmp_path):
    jats, page = str(tmp_path / "a.xml"), str(tmp_path / "b.html")
    files = {"a.xml": JATS.encode(), "b.html": PAGE.encode(), "c.html": b"<p>Nobody is named here.</p>"}
    header, tagged = ["file", "text", "names"], [jats, "Karin Berg", "Karin Berg"]
    assert run(tmp_path, files) == [header, tagged, [jats, LIST, NAMES], [page, LIST, NAMES]]
    assert run(tmp_path, files, "--text-only") == [header, [jats, LIST, NAMES], [page, LIST, NAMES]]


@pytest.mark.parametrize("inside", ["<back><ack><p>{}</p></ack></back>", "<body><sec><p>{}</p></sec></body>"])
@pytest.mark.parametrize("root", ["<article>", '<article xmlns="http://jats.nlm.nih.gov">'])
def test_jats_needs_no_front_matter(tmp_path, root, inside):
    content = f'<?xml version="1.0"?>{root}{inside.format(LIST)}</article>'
    assert run(tmp_path, {"a.xml": content.encode()})[1][1:] == [LIST, NAMES]


def test_a_folder_is_read(tmp_path):
    (tmp_path / "a.HTML").write_text(PAGE, encoding="utf-8")
    (tmp_path / "notes.txt").write_text("to read")
    call_command("find_investigators", str(tmp_path), "--out", tmp_path / "out.csv")
    assert written(tmp_path)[1:] == [[str(tmp_path / "a.HTML"), LIST, NAMES]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "this is empty"),
        (b"%PDF-1.7", "neither JATS XML nor HTML"),
        (JATS.encode()[:600], "may be cut short"),
        (JATS.replace("</ack>", "").encode(), "is damaged"),
        (b"<PubmedArticleSet><PubmedArticle/></PubmedArticleSet>", "no full text"),
    ],
)
def test_a_bad_file_is_named_and_costs_no_other(tmp_path, content, message):
    with pytest.raises(
        CommandError, match=f"(?s)bad.xml.*{message}.*1 file could not be read; .*out.csv holds the other"
    ):
        run(tmp_path, {"bad.xml": content, "good.html": PAGE.encode()})
    assert written(tmp_path)[1:] == [[str(tmp_path / "good.html"), LIST, NAMES]]
