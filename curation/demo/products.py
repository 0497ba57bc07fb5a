"""Invented products, and abstracts about them for the demo's articles."""

import csv
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

SEED = 11


class Product(NamedTuple):
    kind: str
    names: list[str]
    # As a list from elsewhere would spell them: the study has some of these spellings, and lacks one maker.
    makers: str
    condition: str


PRODUCTS = [
    Product("drug", ["velotrazine", "Zelvacor"], "Zelvarix Pharmaceuticals Inc.", "resistant hypertension"),
    Product("drug", ["brantixaban", "Quarlexa"], "Brannock-Thessaly Quarle", "atrial fibrillation"),
    Product("drug", ["orvelimumab", "ORV-204"], "Orvéllane; Kestrovane Therapeutics", "plaque psoriasis"),
    Product("drug", ["merrowastatin"], "Halbrück Merrowitz AG", "high cholesterol"),
    Product("drug", ["tavrelizumab"], "Tavrenna Biologics", "severe asthma"),
    Product("device", ["Quillopace leadless pacemaker", "Quillopace"], "Quillomed Devices", "heart block"),
    Product("device", ["Drevostent"], "DS Vascular", "coronary disease"),
    Product("drug", ["plovarin"], "", "venous thrombosis"),
]
VERDICTS = {"yes": "improved", "no": "did not clearly improve", "mixed": "improved only some"}
PATHOGEN = "Fictibacter somnians"


def _abstract(random: Random, product: Product, conclusion: str) -> tuple[str, str]:
    name, other_name, condition = product.names[0], product.names[-1], product.condition
    earlier = random.choice([each for each in PRODUCTS if each != product]).names[0]
    titles = [
        f"{name[0].upper()}{name[1:]} in adults with {condition}: an invented trial",
        f"Safety of {name} in {condition}: an imaginary cohort",
        f"A new treatment for {condition}: an invented trial",
    ]
    sentences = [
        f"BACKGROUND: Many people with {condition} stay unwell, also after {earlier}. We asked whether {name} helps.",
        f"METHODS: We gave {random.randint(8, 90) * 10} invented patients {other_name} or usual care for a year.",
        f"Those infected with {PATHOGEN} were left out." * (random.random() < 0.3),
        f"RESULTS: Events fell by {random.randint(5, 40)}% with {name}, and harms were alike in both groups.",
        f"CONCLUSIONS: In this fiction, {name} {VERDICTS[conclusion]} outcomes in {condition}.",
    ]
    return random.choices(titles, [5, 4, 1])[0], " ".join(filter(None, sentences))


def write_demo_products(folder: Path, articles_file: Path, conclusions: dict[str, str]) -> list[Path]:
    """An article is likelier to study a product whose maker its statement names. Some have no abstract."""
    random = Random(SEED)
    terms: list[Sequence[str]] = [("id", "name", "kind", "maker"), ("P1", PATHOGEN, "pathogen", "")]
    for number, product in enumerate(PRODUCTS, 1):
        terms += [(f"T{number}", name, product.kind, product.makers) for name in product.names]
    abstracts: list[Sequence[str]] = [("article_id", "title", "abstract")]
    with articles_file.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            weights = [4 if each.makers and each.makers[:7] in row["statement"] else 1 for each in PRODUCTS]
            if random.random() < 0.6:
                [product] = random.choices(PRODUCTS, weights)
                abstracts.append((row["article_id"], *_abstract(random, product, conclusions[row["article_id"]])))
    tables = {folder / "terms.csv": terms, folder / "abstracts.csv": abstracts}
    for path, table in tables.items():
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table)
    return list(tables)
