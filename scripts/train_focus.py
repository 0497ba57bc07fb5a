"""Learn the shipped focus rules and word statistics: python -m scripts.train_focus DATA"""

import json
import re
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from linking.text.focus.items import place_items, wording_items
from linking.text.focus.mentions import find_mentions
from linking.text.focus.rules import DATA
from linking.text.focus.terms import ORDINARY_FILE, SHORT
from linking.text.focus.training import Case, learn, save_cases
from linking.text.focus.wording import WEIGHTS_FILE, Cues, WordingModel, wording_cues
from scripts.focus_data import Record, records, term_list

SETS = ("focus/pathogens_mesh", "focus/drugs_mesh")
FOLDS = 10
# A term that was indexed, but not as a main topic, was usually experimented on. It counts as this much of a focus.
MINOR_TOPIC = 0.3


class Example(NamedTuple):
    article: int
    keys: tuple[str, ...]
    part: str
    places: frozenset[str]
    cues: Cues
    focus: bool
    indexed: bool


def ordinary_words(articles: Sequence[Record]) -> list[str]:
    short = re.compile(rf"\b[a-z]{{2,{SHORT}}}\b")
    uses = Counter(word for article in articles for word in set(short.findall(article["abstract"])))
    return sorted(uses, key=lambda word: (-uses[word], word))


def examples_of(articles: Sequence[Record]) -> list[Example]:
    terms, examples = term_list(articles), []
    for at, article in enumerate(articles):
        text = article["title"], article["abstract"]
        truth = {each["id"]: (bool(each["focus"]), bool(each["indexed"])) for each in article["entities"]}
        if mentions := find_mentions(*text, terms):
            placed = list(place_items(*text, mentions))
            for id_, places, cues in zip(mentions, placed, wording_cues(*text, mentions, placed), strict=True):
                if id_ in truth:
                    examples.append(
                        Example(at, tuple(terms.keys[id_]), mentions[id_][0].part, places, cues, *truth[id_])
                    )
    return examples


def fit_wording(examples: Sequence[Example]) -> WordingModel:
    """The weight of being in the title is fitted too, but left to the rules."""
    rows = [each.cues | {f"name {each.keys[0]}": 1.2, f"item {each.part}": 3} for each in examples]
    columns = DictVectorizer(dtype=np.float32)
    cells = columns.fit_transform(rows)
    shares = np.array([each.focus or MINOR_TOPIC * each.indexed for each in examples], float)
    # A part-focus is given twice, once as each class.
    chosen, classes = np.nonzero(amounts := np.column_stack([1 - shares, shares]))
    fitted = LogisticRegression(C=0.5, max_iter=500).fit(cells[chosen], classes, amounts[chosen, classes])
    weights = dict(zip(columns.feature_names_, fitted.coef_[0].tolist(), strict=True))
    cues = {cue: round(weights[cue], 2) for each in examples for cue in each.cues if abs(weights[cue]) >= 0.02}
    names = {
        key: round(1.2 * weights[f"name {own[0]}"], 2)
        for own in sorted({each.keys for each in examples})
        for key in own
        # An abbreviation can mean something else in another list.
        if len(key) > 3
    }
    model = WordingModel(cues, names, {})
    for part in ("title", "abstract"):
        typical = fmean(model.total(each.cues, each.keys) for each in examples if each.part == part)
        even_odds = -float(fitted.intercept_[0]) - 3 * weights[f"item {part}"]
        # Centred on the typical term, the scale would end where the close calls begin.
        model.centres[part] = round((typical + even_odds) / 2, 2)
    return model


def case_of(example: Example, model: WordingModel) -> Case:
    return example.places | wording_items(model.score(example.cues, example.keys, example.part)), example.focus


def cases_of(examples: Sequence[Example]) -> Counter[Case]:
    """An example's wording is scored by a model that never saw its article, as a new article's will be."""
    cases: Counter[Case] = Counter()
    for fold in range(FOLDS):
        model = fit_wording([each for each in examples if each.article % FOLDS != fold])
        cases.update(case_of(each, model) for each in examples if each.article % FOLDS == fold)
    return cases


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds focus/")
    sets = [records(parser.parse_args().data, name, "train", "dev") for name in SETS]
    ORDINARY_FILE.write_text("\n".join(ordinary_words(list(chain(*sets)))) + "\n", encoding="utf-8")
    examples = [example for articles in sets for example in examples_of(articles)]
    WEIGHTS_FILE.write_text(
        json.dumps(fit_wording(examples)._asdict(), sort_keys=True, indent=0) + "\n", encoding="utf-8"
    )
    cases = cases_of(examples)
    save_cases(cases, DATA / "cases.txt")
    (DATA / "rules.json").write_text(learn(cases).to_json() + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
