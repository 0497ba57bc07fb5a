"""Measure the investigator finder beside the paper's system and a simple rule: python -m benchmarks.investigators DATA

Zones are scored by cross-validation by article, through JATS and HTML files written from the labelled zones.
Names are scored against the publishers' tagged lists, which the finder is not shown.
"""

import subprocess
import sys
import time
from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from curation.formats.articles.zones import read_zones
from linking.text.investigators import Found, Zone, find_zones, names_in
from linking.text.investigators.features import LISTED_NAMES, WORDS, tallies
from linking.text.investigators.finder import from_text
from linking.text.investigators.layouts import Labelled
from linking.text.investigators.outline import outline
from linking.text.investigators.training import examples, train, train_paper
from linking.text.investigators.words import fold
from scripts.train_investigators import labelled, read_articles

FOLDS = 5
Finder = Callable[[Sequence[Zone]], list[Found]]
JATS = {"authors": "contrib-group", "affiliation": "aff", "paragraph": "p", "reference": "ref"}
HTML = {"article-title": "h1", "title": "h2"}


def as_jats(zones: Sequence[Zone]) -> bytes:
    def element(zone: Zone) -> str:
        if zone.kind == "row":
            return f"<table><tr><td>{escape(zone.text)}</td></tr></table>"
        tag = JATS.get(zone.kind, zone.kind)
        return f"<{tag}>{escape(zone.text)}</{tag}>"

    parts = ["<front/>"]
    for region, inside in groupby(zones, key=lambda zone: zone.region):
        tag = "ref-list" if region == "references" else region
        sections = ("".join(map(element, each)) for _, each in groupby(inside, key=lambda zone: zone.heading))
        parts.append(f"<{tag}><sec>{'</sec><sec>'.join(sections)}</sec></{tag}>")
    return f"<article>{''.join(parts)}</article>".encode()


def as_html(zones: Sequence[Zone]) -> bytes:
    """Only headings and paragraphs: nothing marks the byline, tables or references."""
    parts = (f"<{(tag := HTML.get(zone.kind, 'p'))}>{escape(zone.text)}</{tag}>" for zone in zones)
    return f"<!doctype html><body>{''.join(parts)}</body>".encode()


def simple_rule(zones: Sequence[Zone]) -> list[Found]:
    """A paragraph or row of which a good share of the words are listed names."""
    tally = tallies(zones, outline(zones))
    return [
        Found(index, 1.0, names_in(zone.text))
        for index, zone in enumerate(zones)
        if zone.kind in ("paragraph", "row") and tally[index, LISTED_NAMES] > max(1, 0.2 * tally[index, WORDS])
    ]


def report(label: str, count: Counter[str]) -> None:
    right, found, wanted = count["right"], count["found"], count["wanted"]
    figures = (
        f"P {right / max(found, 1):.3f}  R {right / max(wanted, 1):.3f}  F {2 * right / max(found + wanted, 1):.3f}"
    )
    print(f"{label:<52}{figures}  n {wanted}, faultless articles {count['faultless']} of {count['articles']}")


def tally(found: set[Any], wanted: set[Any]) -> Counter[str]:
    return Counter(
        right=len(found & wanted), found=len(found), wanted=len(wanted), articles=1, faultless=found == wanted
    )


def score_zones(article: Labelled, zones: Sequence[Zone], finder: Finder) -> Counter[str]:
    assert [zone.text for zone in zones] == [" ".join(zone.text.split()) for zone in article.zones]
    found = {each.index for each in finder(zones) if article.labels[each.index] is not None}
    return tally(found, {index for index, label in enumerate(article.labels) if label})


def name_key(name: str) -> tuple[str, str]:
    """First initial and last word, since the text and the tags differ in how much of a name they give."""
    words = fold(name).split()
    return words[0][0], words[-1]


def score_names(article: dict[str, Any], finder: Finder, part: str, totals: dict[str, Counter[str]]) -> None:
    zones = labelled(article).zones
    wanted = set(map(name_key, article["tagged_members"]))
    found = {name_key(name) for each in finder(zones) for name in each.names}
    # Many tagged lists are printed nowhere in the article.
    printed = set(
        fold(" ".join(zone.text for zone in zones if zone.kind in ("paragraph", "row")).replace(";", " ")).split()
    )
    if sum(surname in printed for _, surname in wanted) >= len(wanted) / 2:
        totals[f"names, {part}, where the list is printed"].update(tally(found, wanted))
    totals[f"names, {part}, all tagged lists"].update(tally(found, wanted))


def quality(articles: list[dict[str, Any]], with_test: bool) -> None:
    known = [each for each in articles if each["split"] != "test"]
    read = [labelled(each) for each in known]
    taught = [examples(each) for each in read]
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for held in range(FOLDS):
        seen = [place for place in range(len(read)) if place % FOLDS != held]
        finders: dict[str, Finder] = {
            "simple rule": simple_rule,
            "paper": partial(from_text, model=train_paper([read[place] for place in seen])),
            "improved": partial(from_text, model=train([taught[place] for place in seen])),
        }
        for source, article in zip(known[held::FOLDS], read[held::FOLDS], strict=True):
            for markup, write in (("JATS", as_jats), ("plain HTML", as_html)):
                [zones] = read_zones(source["id"], write(article.zones))
                for name, finder in finders.items():
                    totals[f"zones, {markup}, {name}"].update(score_zones(article, zones, finder))
            if source["tagged_members"]:
                score_names(source, finders["improved"], "train and dev", totals)
    for source in articles:
        if with_test and source["split"] == "test" and source["tagged_members"]:
            score_names(source, partial(find_zones, tagged=False), "test", totals)
    for label, count in totals.items():
        report(label, count)


def speed(data: Path, articles: list[dict[str, Any]]) -> None:
    with TemporaryDirectory() as folder:
        sets = {"real JATS": sorted((data / "article_files").glob("jats-*/*ml")), "plain HTML": []}
        for each in articles:
            sets["plain HTML"].append(path := Path(folder, f"{each['id']}.html"))
            path.write_bytes(as_html(labelled(each).zones))
        for label, paths in sets.items():
            for name, finder in (("improved", find_zones), ("simple rule", simple_rule)):
                start = time.process_time()
                for path in paths:
                    for zones in read_zones(path.name, path.read_bytes()):
                        finder(zones)
                print(f"{label}, {name}: {len(paths) / (time.process_time() - start):.0f} articles a second of CPU")
            start = time.perf_counter()
            command = [sys.executable, "-m", "coi_site", "find_investigators", *paths, "--out", Path(folder, "out.csv")]
            subprocess.run(command, check=True, capture_output=True)  # type: ignore[arg-type]
            print(
                f"{label}, the whole command: {len(paths) / (time.perf_counter() - start):.0f} a second, n {len(paths)}"
            )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("quality", "speed"))
    parser.add_argument("--test", action="store_true", help="also score the names of the test part")
    options = parser.parse_args()
    everything = read_articles(options.data)
    if options.only != "quality":
        speed(options.data, everything)
    if options.only != "speed":
        quality(everything, options.test)
