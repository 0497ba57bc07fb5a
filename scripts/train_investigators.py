"""Build the investigator finder's word lists and train its models: python -m scripts.train_investigators DATA_FOLDER"""

import gzip
import json
import zipfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import pycountry

from linking.text.investigators import model, words
from linking.text.investigators.layouts import Labelled
from linking.text.investigators.training import examples, train, train_paper
from linking.text.investigators.zone import Kind, Region, Zone

# As articles write them, where ISO 3166 does not.
COUNTRIES = "Czech Republic,England,Korea,Republic of Korea,Russia,Scotland,The Netherlands,Turkey,UK,USA,Wales"
KINDS: dict[str, Kind] = {
    "article-title": "article-title",
    "contrib-group": "authors",
    "aff": "affiliation",
    "corresp": "affiliation",
    "title": "title",
    "p": "paragraph",
    "def-item": "paragraph",
    "tr": "row",
    "ref": "reference",
}
REGIONS: dict[str, Region] = {
    "front": "front", "abstract": "abstract", "body": "body", "floats-group": "body", "ref-list": "references",
}  # fmt: skip


def _lines(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def read_articles(data: Path) -> list[dict[str, Any]]:
    return _lines(data / "zones" / "articles.jsonl.gz")


def labelled(article: dict[str, Any]) -> Labelled:
    zones = [
        Zone(each["text"], KINDS.get(each["tag"], "paragraph"), each["heading"], REGIONS.get(each["region"], "back"))
        for each in article["zones"]
    ]
    return Labelled(zones, [each.get("label") for each in article["zones"]])


def build_words(data: Path) -> None:
    counted = {each["list"]: each["counts"] for each in _lines(data / "zones" / "wordlists.jsonl.gz")}
    countries = [getattr(each, "common_name", each.name) for each in pycountry.countries] + COUNTRIES.split(",")
    with zipfile.ZipFile(data / "registry" / "ror-data.zip") as archive:
        registry = json.loads(archive.read("ror-data.json"))
    located = [place["geonames_details"] for record in registry for place in record.get("locations", ())]
    places = {each.get(part) or "" for each in located for part in ("name", "country_subdivision_name")}
    journals = [name for name in counted["journals"] if len(name) < 60]
    words.save(words.SHIPPED, counted, {"journals": journals, "places": [*places, *countries], "countries": countries})


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    build_words(data)
    articles = [labelled(each) for each in read_articles(data) if each["split"] != "test"]
    model.save(model.SHIPPED, train([examples(each) for each in articles]), train_paper(articles))
    print(f"Trained on {len(articles)} articles.")
