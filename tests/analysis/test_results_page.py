"""The page's figures, worked out again with SciPy from the exported file and nothing else."""

import re
from random import Random
from statistics import mean

import pytest
from lxml import html
from scipy.stats import binomtest
from scipy.stats.contingency import odds_ratio, relative_risk

from curation.actions import codebook
from curation.actions.parents import set_parent
from curation.models import Recoding
from tests.analysis.trials import ask, code, company, define, sponsor, university
from tests.curation.desk import client_of, entry, load_articles
from tests.curation.loading import ANA, ARTICLES, AUTHORS, export, load
from tests.curation.study import by, cluster, recluster

TIES = {"any_tie": "Any tie", "industry_tie": "Industry tie", "industry_funding": "Industry funding"}
POINTER = "Disclosure forms are available with the online article."


@pytest.fixture
def rows(tmp_path, coder, other_coder, curator):
    """A random study with something of everything, as its exported table."""
    random, names = Random(4), [f"T{number}" for number in range(110)]
    load_articles(tmp_path, names[:100])
    load_articles(tmp_path, names[100:], POINTER)
    fields = (f"{n},{random.choice([2005, 2015, ''])},{random.choice(['RCT', 'Cohort', 'Review'])}" for n in names)
    load(tmp_path, "article_id,statement\nBLANK,\n", "\n".join(["article_id,year,design", *fields]))
    for number, name in enumerate(names):
        if number == 6:
            ask(curator, "Favourable", "Yes", "No", "Mixed")
            ask(curator, "Size", form="number")
        pool = [company(name), company(name, "Quillotex"), university(name), sponsor(name), entry(name, "Brane Pharma")]
        ties = random.sample(pool, random.randint(0, 2))
        answers = {"exclude": random.choice(["no"] * 14 + ["duplicate", "retracted"])}
        if number < 100:
            answers["interests_status"] = random.choice(["declared"] * 9 + ["not_stated", "held_elsewhere"])
            answers["funding_status"] = random.choice(["declared"] * 9 + ["not_stated"])
        if number >= 6:
            answers |= {"favourable": random.choice(["yes", "no", "mixed"]), "size": str(random.randint(10, 9000))}
        code([coder], name, *ties, **answers)
        slips = {0: {"favourable": "mixed"}, 1: {"exclude": "other"}}.get(number % 9 if number >= 6 else None, {})
        if number % 17:
            code([other_coder], name, *ties, *random.sample(pool, random.random() < 0.3), **answers | slips)
    recluster()
    set_parent(by(curator), cluster("Quillotex").version, cluster("Zorvane").version, 2010)
    return export(tmp_path, "article_table")


def words(element):
    return " ".join(element.text_content().split())


def shown(element):
    """Each row of the tables in it, by its heading."""
    found = element.xpath(".//tr[th[@scope='row']]")
    return {words(row[0]): [words(cell) for cell in row[1:]] for row in found}


def share(part, whole):
    if not whole:
        return "undefined: no article is known"
    low, high = binomtest(part, whole).proportion_ci(method="wilson")
    return f"{part / whole:.1%} ({low:.1%} to {high:.1%})"


def prevalence(rows, lower, upper, organisations):
    known = [row for row in rows if row[lower]]
    agreed, either = ([row for row in known if int(row[column])] for column in (lower, upper))
    each = mean(int(row[organisations]) for row in agreed) if agreed else None
    figures = [len(known), len(agreed), share(len(agreed), len(known)), f"{each + 1e-9:.1f}" if each else "–"]
    return list(map(str, [*figures, len(either), share(len(either), len(known)), len(rows) - len(known)]))


def crossing(rows, exposure, outcome, labels):
    """Each of the two gives True, False or None for a row."""
    sides, expected = ([True], [False], [None], [True, False, None]), {}
    cells = [[sum(exposure(row) in e and outcome(row) in o for row in rows) for o in sides] for e in sides]
    for place, (label, row) in enumerate(zip([*labels, "Unknown", "All"], cells, strict=True)):
        expected[label] = [*map(str, row), share(row[0], row[0] + row[1]) if place < 2 else ""]
    (a, b, *_), (c, d, *_) = cells[:2]
    risk, odds = relative_risk(a, a + b, c, c + d), odds_ratio([[a, b], [c, d]], kind="sample")
    for label, value, result in (("Risk ratio", risk.relative_risk, risk), ("Odds ratio", odds.statistic, odds)):
        expected[label] = ["{:.2f} ({:.2f} to {:.2f})".format(value, *result.confidence_interval())]
    return expected


def at_least(column, least=1):
    return lambda row: float(row[column]) >= least if row[column] else None


def among(column, *values):
    return lambda row: row[column] in values if row[column] else None


def count(rows, **values):
    return sum(all(row[column] == value for column, value in values.items()) for row in rows)


def test_every_figure_follows_from_the_exported_table(rows, curator):
    client, analysed = client_of(curator), [row for row in rows if row["flow"] == "analysed"]

    def check(query, kept, endings=("", "_max", "_orgs")):
        """What every state of the page has."""
        page = html.fromstring(client.get(f"/results/?{query}").text)
        overall = {label: prevalence(kept, *(key + ending for ending in endings)) for key, label in TIES.items()}
        assert shown(page.get_element_by_id("overall")) == overall
        for note in page.xpath("//*[@data-unknown]"):
            reasons = [row[f"{note.get('data-unknown')}_unknown"] for row in kept]
            listed = "; ".join(f"{reasons.count(each)} {each}" for each in sorted(set(reasons) - {""}))
            assert words(note).endswith(f"in: {listed}.")
        [note] = page.xpath("//*[@data-predicted]")
        assert words(note).startswith(f"In {sum(map(bool, map(at_least('industry_tie_pred'), kept)))} articles")
        assert words(page.get_element_by_id("elsewhere")).startswith(f"{count(analysed, maybe_elsewhere='1')} ")
        return page, [shown(each) for each in page.find_class("crossing")], shown(page.get_element_by_id("groups"))

    def grouped(kept, groups, columns):
        parts = {label: [row for row in kept if holds(row)] for label, holds in groups.items()} | {"All": kept}
        return {label: prevalence(part, *columns) for label, part in parts.items()}

    page, crossings, groups = check("", analysed)
    flow = {
        "Loaded": len(rows),
        "No statement found": count(rows, flow="no statement"),
        "Not yet coded": count(rows, flow="not coded"),
        "Excluded": count(rows, flow="excluded"),
        "Duplicate": count(rows, exclude="duplicate"),
        "Retracted": count(rows, exclude="retracted"),
        "Reason disputed": count(rows, flow="excluded", exclude=""),
        "Analysed": len(analysed),
        "Still to adjudicate": count(analysed, coding_status="disputed"),
        "Excluded by only one coder so far": count(analysed, exclude_unknown="disputed"),
    }
    assert shown(page.get_element_by_id("flow")) == {label: [str(n)] for label, n in flow.items()}
    notice = f"in {flow['Not yet coded']} open articles, and only what both coders gave is counted in "
    assert f"{notice}{count(rows, coding_status='disputed')} disputed" in words(page)
    assert "coded before it existed" in words(page.xpath("//*[@data-unknown='favourable']")[0])
    bounds = ("industry_tie", "industry_tie_max")
    assert crossings == [crossing(analysed, at_least(n), among("favourable", "yes"), ["Yes", "No"]) for n in bounds]
    assert crossings[0] != crossings[1]
    years = {"2005": among("year", "2005"), "2015": among("year", "2015"), "year unknown": lambda row: not row["year"]}
    assert groups == grouped(analysed, years, (*bounds, "industry_tie_orgs"))

    # A field against a number, by quartile, without the statements that point elsewhere.
    kept = [row for row in analysed if row["maybe_elsewhere"] == "0"]
    query = "elsewhere=out&exposure=design&exposure.design=RCT&exposure.design=Cohort"
    page, crossings, groups = check(f"{query}&outcome=size&outcome.size.from=4000&tie=any_tie&by=size", kept)
    labels = ["RCT or Cohort", "Any other"]
    assert crossings == [crossing(kept, among("design", "RCT", "Cohort"), at_least("size", 4000), labels)]
    sizes = sorted(int(row["size"]) for row in kept if row["size"])
    a, b, c, d = (sizes[-(-(len(sizes) - 1) * quarter // 4)] for quarter in range(4))
    bands = {f"{a} to under {b}": (a, b), f"{b} to under {c}": (b, c), f"{c} to under {d}": (c, d)}
    bands = {
        label: lambda row, span=span: row["size"] and int(row["size"]) in range(*span)
        for label, span in (bands | {f"{d} or more": (d, 10_000)}).items()
    }
    bands["Size unknown"] = lambda row: not row["size"]
    assert groups == grouped(kept, bands, ("any_tie", "any_tie_max", "any_tie_orgs"))

    # Two definitions, by family, in a subgroup.
    kept = [row for row in analysed if row["design"] != "Review"]
    query = "only=design&only.design=RCT&only.design=Cohort&roll_up=publication&outcome=industry_funding&by=favourable"
    page, crossings, groups = check(query, kept, endings := ("_fam", "_fam_max", "_fam"))
    assert shown(page.get_element_by_id("flow"))["Left by the filter, and in the figures"] == [str(len(kept))]
    assert crossings == [
        crossing(kept, at_least(f"industry_tie{each}"), at_least(f"industry_funding{each}"), ["Yes", "No"])
        for each in endings[:2]
    ]
    answers = {label: among("favourable", label.lower()) for label in ("Yes", "No", "Mixed")}
    answers["Favourable unknown"] = lambda row: not row["favourable"]
    assert groups == grouped(kept, answers, [f"industry_tie{each}" for each in endings])


def test_every_count_opens_its_articles(rows, curator):
    client = client_of(curator)
    page = html.fromstring(client.get("/results/?outcome=size&by=design").text)
    links = {link.get("href"): words(link) for link in page.xpath("//a[starts-with(@href, '/results/articles/')]")}
    assert len(links) > 50
    for address, number in links.items():
        if number.isdecimal():
            assert re.search(rf"<h1>{number} articles?</h1>", client.get(address).text), address
    first = html.fromstring(client.get("/results/").text).find_class("counted")[0][0].get("href")
    wanted = [row for row in rows if at_least("industry_tie")(row) and row["favourable"] == "yes"]
    assert [str(each) for each, _ in client.get(first).context["rows"]] == [row["article_id"] for row in wanted]

    chart = client.get("/results/prevalence.svg?by=favourable")
    assert chart["Content-Type"] == "image/svg+xml"
    text = words(html.fromstring(chart.content))
    assert all(each in text for each in ("Mixed (n = ", "Either coder", "Provisional", "coded before it existed"))


def test_pointers_are_told_of_until_they_are_recoded(tmp_path, curator, coder):
    load(tmp_path, f"{ARTICLES}A3,{POINTER}\n", AUTHORS, ANA.replace("ana", "coder") + "A3,coder,,,,\n")
    client = client_of(curator)
    page = html.fromstring(client.get("/results/").text)
    assert shown(page.get_element_by_id("overall"))["Any tie"][:2] == ["3", "1"]
    send = client.get(page.xpath("//a[. = 'Read and recode them']/@href")[0]).context["send"]
    client.post("/articles/send/", send | {"reason": "Read the forms", "to": "recode"})
    assert [str(each.article) for each in Recoding.objects.all()] == ["A3"]

    code([coder], "A3", interests_status="held_elsewhere")
    page = html.fromstring(client.get("/results/").text)
    assert page.get_element_by_id("elsewhere", None) is None
    assert shown(page.get_element_by_id("overall"))["Any tie"][:2] == ["2", "1"]


def test_a_figure_says_what_was_coded_too_early(tmp_path, curator):
    load(tmp_path, ARTICLES, AUTHORS, ANA)
    ask(curator, "Favourable", "Yes", "No")
    added = codebook.add(curator, "relationship", codebook.Wording("Ghost writing"))
    define(curator, "ghost", relationships=[added.key])
    page = html.fromstring(client_of(curator).get("/results/").text)
    assert shown(page.get_element_by_id("overall"))["ghost"] == ["0", "0", "undefined: no article is known", "–", "2"]
    assert "2 coded before one of its types or questions existed" in words(page.get_element_by_id("overall"))
    assert "2 coded before it existed" in words(page.get_element_by_id("two-by-two"))
    assert "2 coded before it existed" in words(
        html.fromstring(client_of(curator).get("/results/?only=favourable").text)
    )


def test_an_empty_cell_leaves_ratios_undefined_and_says_so(tmp_path, curator):
    load(tmp_path, ARTICLES, AUTHORS, ANA)
    [table] = html.fromstring(client_of(curator).get("/results/?outcome=any_tie").text).find_class("ratios")
    assert shown(table) == {
        "Risk ratio": ["undefined: no unexposed article has the outcome"],
        "Odds ratio": ["undefined: a cell is empty"],
        "Risk ratio, 0.5 added to each cell": ["3.00 (0.24 to 37.67)"],
        "Odds ratio, 0.5 added to each cell": ["9.00 (0.097 to 831.78)"],
    }


def test_nothing_of_an_open_article_shows(tmp_path, curator, coder):
    load_articles(tmp_path, ["A"])
    ask(curator, "Remark", form="text")
    client, addresses = client_of(curator), ["/results/?by=remark&outcome=exclude", "/results/articles/?known.exclude="]

    def pages():
        return [words(html.fromstring(client.get(each).text)) for each in addresses]

    before = pages()
    code([coder], "A", company("A"), remark="Hushmere", exclude="duplicate", interests_status="declared")
    assert pages() == before


@pytest.mark.parametrize(
    "address",
    [
        "?by=nothing",
        "?by=any_tie",
        "?tie=year",
        "?roll_up=parents",
        "?outcome=exclude&outcome.exclude=perhaps",
        "?outcome=year&outcome.year.from=nan",
        "prevalence.svg?only=nothing",
        "articles/?is.nothing.0=1",
        "articles/?from.any_tie.0=some",
        "articles/?like.flow.0=1",
    ],
)
def test_a_choice_that_cannot_be_applied_is_refused(tmp_path, curator, address):
    load(tmp_path, ARTICLES, AUTHORS, ANA, "article_id,year\nA1,2019\n")
    response = client_of(curator).get(f"/results/{address}")
    assert response.status_code == 400 and "Show the results without it" in response.text


def test_every_variable_can_take_every_part_even_with_no_values(tmp_path, curator, coder):
    client = client_of(curator)
    assert "load articles" in client.get("/results/").text
    assert client_of(coder).get("/results/").status_code == 403
    load(tmp_path, ARTICLES, AUTHORS, ANA, 'article_id,design\nA1,"<b>$x$ & co"\n')
    ask(curator, "Size", form="number")
    ask(curator, "Remark", form="text")
    for name in ("design", "size", "remark", "interests_status"):
        query = "&".join(f"{part}={name}" for part in ("only", "by", "exposure", "outcome"))
        for address in ("", "prevalence.svg"):
            response = client.get(f"/results/{address}?{query}")
            assert response.status_code == 200 and "<b>$x$" not in response.text
