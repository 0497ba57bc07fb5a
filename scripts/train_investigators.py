"""Build the investigator finder's word lists and train its models: python -m scripts.train_investigators DATA_FOLDER"""

import gzip
import json
from pathlib import Path
from typing import Any

import pycountry

from linking.text.investigators import model, words
from linking.text.investigators.layouts import Labelled
from linking.text.investigators.training import examples, train, train_paper
from linking.text.investigators.zone import Kind, Region, Zone
from scripts.data_files import data_folder, read_ror_records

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
    registry = read_ror_records(data / "registry" / "ror-data.zip")
    located = [place["geonames_details"] for record in registry for place in record.get("locations", ())]
    places = {each.get(part) or "" for each in located for part in ("name", "country_subdivision_name")}
    journals = [name for name in counted["journals"] if len(name) < 60]
    words.save(words.SHIPPED, counted, {"journals": journals, "places": [*places, *countries], "countries": countries})


if __name__ == "__main__":
    data = data_folder(__doc__)
    build_words(data)
    articles = [labelled(each) for each in read_articles(data) if each["split"] != "test"]
    model.save(model.SHIPPED, train([examples(each) for each in articles]), train_paper(articles))
    print(f"Trained on {len(articles)} articles.")
