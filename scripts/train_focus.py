"""Learn the shipped focus rules and word statistics: python -m scripts.train_focus DATA"""

import json
import re
from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from linking.text.focus.items import LEANINGS_FILE, WORDING, describe, leaning_items
from linking.text.focus.mentions import find_mentions
from linking.text.focus.rules import DATA
from linking.text.focus.terms import ORDINARY_FILE, SHORT, key_of
from linking.text.focus.training import Case, learn, save_cases
from scripts.focus_data import Record, records, term_list

SETS = ("focus/pathogens_mesh", "focus/drugs_mesh")
FOLDS = 10


class Example(NamedTuple):
    article: int
    names: tuple[str, ...]
    items: frozenset[str]
    focus: bool


def ordinary_words(articles: Sequence[Record]) -> list[str]:
    short = re.compile(rf"\b[a-z]{{2,{SHORT}}}\b")
    uses = Counter(word for article in articles for word in set(short.findall(article["abstract"])))
    return sorted(uses, key=lambda word: (-uses[word], word))


def examples_of(articles: Sequence[Record]) -> list[Example]:
    terms, examples = term_list(articles), []
    for at, article in enumerate(articles):
        title, abstract = article["title"], article["abstract"]
        truth = {entity["id"]: bool(entity["focus"]) for entity in article["entities"]}
        for found in describe(title, abstract, find_mentions(title, abstract, terms)):
            if found.id in truth:
                examples.append(Example(at, tuple(terms.names[found.id]), found.items, truth[found.id]))
    return examples


def leanings_of(examples: Sequence[Example]) -> dict[str, float]:
    """For each term, one Newton step from what its other items predict, shrunk towards no leaning."""
    has = np.array([[item in example.items for item in WORDING] for example in examples])
    table = np.hstack([has, has & has[:, :1]])
    expected = LogisticRegression(max_iter=500).fit(table, [each.focus for each in examples]).predict_proba(table)[:, 1]
    by_term = defaultdict(list)
    for example, chance in zip(examples, expected, strict=True):
        by_term[example.names].append((example.focus - chance, chance * (1 - chance)))
    leanings = {}
    for names, own in by_term.items():
        surprise, variance = np.sum(own, axis=0)
        if leaning_items(names[:1], {key_of(names[0]): (leaning := round(float(surprise / (variance + 1)), 2))}):
            leanings |= {key: leaning for key in map(key_of, names) if len(key) > 3}
    return leanings


def cases_of(examples: Sequence[Example]) -> Counter[Case]:
    """An example's leaning comes from other articles, as a new article's will."""
    cases: Counter[Case] = Counter()
    for fold in range(FOLDS):
        leanings = leanings_of([each for each in examples if each.article % FOLDS != fold])
        own = (each for each in examples if each.article % FOLDS == fold)
        cases.update((each.items | leaning_items(each.names, leanings), each.focus) for each in own)
    return cases


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds focus/")
    sets = [records(parser.parse_args().data, name, "train", "dev") for name in SETS]
    ORDINARY_FILE.write_text("\n".join(ordinary_words(list(chain(*sets)))) + "\n", encoding="utf-8")
    examples = [example for articles in sets for example in examples_of(articles)]
    LEANINGS_FILE.write_text(json.dumps(leanings_of(examples), sort_keys=True, indent=0) + "\n", encoding="utf-8")
    cases = cases_of(examples)
    save_cases(cases, DATA / "cases.txt")
    (DATA / "rules.json").write_text(learn(cases).to_json() + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
