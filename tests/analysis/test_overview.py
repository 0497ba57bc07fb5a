import html
import random
import re
from collections import defaultdict
from xml.etree import ElementTree

import pytest

from analysis.queries.overview import Overview, Share
from analysis.queries.selection import Selected, Selection
from analysis.views.overview import CHARTS
from curation.actions import clusters
from curation.models import Cluster, Code
from tests.curation.loading import export, load
from tests.curation.study import by, cluster, load_codings, load_names, seen

TYPES = {"Zorvane": "corporation", "Quillotex": "corporation", "Harbour Trust": "foundation", "Unspecified entity": ""}


def random_study(folder, seed):
    """Returns each article's year."""
    rng, rows = random.Random(seed), []
    for article in range(25):
        for _ in range(rng.randint(1, 4)):
            name, author = rng.choice(list(TYPES)), rng.choice(["", *(f"p{number}" for number in range(12))])
            relationship = rng.choice(["Consultant", "Equity", "Award"]) if author else "Funded the study"
            coders = ["ana", "ben"][: 1 + (rng.random() < 0.9)]
            rows += [(f"A{article}", coder, name, relationship, author, TYPES[name]) for coder in coders]
    load_codings(folder, rows)
    years = {f"A{article}": rng.choice([2014, 2015, None]) for article in range(25)}
    load(folder, "article_id,year\n" + "".join(f"{article},{year or ''}\n" for article, year in years.items()))
    return years


def count(rows, column, **wanted):
    return len({row[column] for row in rows if row[column] and wanted.items() <= row.items()})


@pytest.mark.parametrize("seed", range(3))
def test_each_figure_can_be_counted_again_from_the_exports(tmp_path, db, seed):
    years = random_study(tmp_path, seed)
    ties, listed = (
        [row | {"year": years[row["article_id"]]} for row in export(tmp_path, what)]
        for what in ("relations", "authors")
    )
    of_authors, figures = [row for row in ties if row["author_id"]], Overview(Selected(Selection()))

    assert figures.shares["any_tie"] == Share(count(ties, "article_id"), 25)
    assert figures.shares["author_tie"] == Share(count(of_authors, "article_id"), 25)
    assert figures.shares["study_tie"] == Share(count(ties, "article_id", author_id=""), 25)
    assert figures.shares["authors"] == Share(count(ties, "author_id"), count(listed, "author_id"))
    assert {each.organisation.name: (each.articles, each.authors) for each in figures.leaders} == {
        name: (count(ties, "article_id", organisation=name), count(ties, "author_id", organisation=name))
        for name in list(TYPES)[:3]
    }
    assert [each.year for each in figures.trend] == [2014, 2015, None]
    for year, any_tie, _, authors in figures.trend:
        assert any_tie == Share(count(ties, "article_id", year=year), list(years.values()).count(year))
        assert authors == Share(count(ties, "author_id", year=year), count(listed, "author_id", year=year))
    assert figures.trend_by_type()["foundation"][2014].part == count(ties, "article_id", year=2014, type="foundation")

    families, table = figures.by_relationship_and_type
    expected = defaultdict(set)
    for row in ties:
        expected[Code.objects.get(key=row["relationship"]).pk, row["type"] or "(unnamed)"].add(row["article_id"])
    cells = {(row, key): n for row in table if row for key, n in zip(families, table[row], strict=False) if n}
    assert cells == {key: len(articles) for key, articles in expected.items()}


def test_a_count_opens_as_many_articles(tmp_path, client, coder):
    random_study(tmp_path, 0)
    client.force_login(coder)
    page = client.get("/overview/", {"from": 2015}).text
    cells = re.findall(r'<td class="number[^>]*><a href="(/network/ties/[^"]+)">(\d+)</a>', page)
    assert len(cells) > 15
    for url, shown in cells:
        assert f"in {shown} article" in client.get(html.unescape(url)).text


def test_merging_moves_an_organisation_up_the_ranking(tmp_path, client, coder):
    load_names(tmp_path, {"Quillotex": 4, "Zorvane": 3, "ZV Labs": 2})
    assert Overview(Selected(Selection())).merging["moved"] == 0
    clusters.merge(by(coder), seen("Zorvane"), [cluster("ZV Labs").version])
    leaders = Overview(Selected(Selection())).leaders
    assert [(each.name, each.rank, each.articles, each.name_rank, each.name_articles) for each in leaders] == [
        ("Zorvane", 1, 5, 2, 3),
        ("Quillotex", 2, 4, 1, 4),
    ]
    Cluster.objects.update(type="corporation", type_source="predicted")
    client.force_login(coder)
    page = client.get("/overview/").text
    assert "Zorvane rises most, from 2nd to 1st" in page and "corporation, predicted" in page
    assert "a predicted type for 2 of 2 organisations" in client.get("/network/", {"type": "corporation"}).text
    assert "No article has a year" in page and "Provisional" not in page


@pytest.mark.parametrize("name", CHARTS)
def test_a_chart_says_that_it_is_provisional_and_survives_having_no_data(tmp_path, client, coder, name):
    random_study(tmp_path, 0)
    client.force_login(coder)
    for filters in ({}, {"from": 2030}):
        svg = ElementTree.fromstring(client.get(f"/overview/{name}.svg", filters).content)
        assert "Provisional" in " ".join(svg.itertext())


def test_a_share_of_nothing_is_undefined():
    assert (str(Share(1, 3)), str(Share(0, 0))) == ("33.3%", "undefined")
