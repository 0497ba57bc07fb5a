"""Train a model from nothing. The same articles give the same model."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

from linking.text.relations.candidates import candidates
from linking.text.relations.coded import Coded, in_order, ties_of
from linking.text.relations.fitting import Schedule, fit
from linking.text.relations.forest import DEPTH, Forest
from linking.text.relations.known import checksum, count_uses, known_spans
from linking.text.relations.lessons import linker_lesson, relationships_of, tagger_lesson, typer_lesson
from linking.text.relations.network import Floats
from linking.text.relations.reading import Reading
from linking.text.relations.suggester import Suggester, about_study, outline_of

TAGGER = Schedule(width=24, epochs=5, rate=0.05, dropout=0.2, least_articles=4, most_features=80_000)
LINKER = Schedule(width=32, epochs=6, rate=0.03, dropout=0.1, least_articles=4, most_features=30_000)
TYPER = Schedule(width=96, epochs=7, rate=0.04, dropout=0.12, least_articles=3, most_features=18_000)
FOLDS = 3

Item = TypeVar("Item")


def _without(items: Sequence[Item], fold: int) -> list[Item]:
    return [item for at, item in enumerate(items) if at % FOLDS != fold]


def train(articles: Sequence[Coded], other_names: Iterable[str] = ()) -> Suggester:
    """`other_names` are organisations' names from elsewhere."""
    articles = in_order(articles)
    readings = [Reading(article.statement, article.authors) for article in articles]
    ties = list(map(ties_of, articles))
    names = [[name for _, name in tied] for tied in ties]
    uses = count_uses([*names, other_names])
    known = [known_spans(reading, uses, set(map(checksum, own))) for reading, own in zip(readings, names, strict=True)]
    tagging = list(map(tagger_lesson, readings, known, ties))
    # Each stage must see input as doubtful as new text gives, so an article's comes from networks that never saw it.
    taggers = [fit(_without(tagging, fold), TAGGER) for fold in range(FOLDS)]
    outlines = [outline_of(reading, known[at], taggers[at % FOLDS]) for at, reading in enumerate(readings)]
    linking = list(map(linker_lesson, outlines, ties))
    linkers = [fit(_without(linking, fold), LINKER) for fold in range(FOLDS)]
    relationships = relationships_of(articles)
    typing = [typer_lesson(each, ties[at], linkers[at % FOLDS], relationships) for at, each in enumerate(outlines)]
    typers = [fit(_without(typing, fold), TYPER) for fold in range(FOLDS)]

    tables, truth, weights = [], [], []
    for at, outline in enumerate(outlines):
        found, evidence = candidates(outline, linkers[at % FOLDS], typers[at % FOLDS], about_study(relationships))
        tables += [evidence] if found else []
        truth += [relationships[each.kind].key in ties[at].get((each.author, each.key), ()) for each in found]
        weights += [each.company**-0.5 for each in found]
    judge = fit_forest(np.vstack(tables), truth, weights)
    return Suggester(fit(tagging, TAGGER), fit(linking, LINKER), fit(typing, TYPER), judge, relationships, uses)


def fit_forest(evidence: Floats, truth: Sequence[bool], weights: Sequence[float]) -> Forest:
    trees = HistGradientBoostingClassifier(
        learning_rate=0.07,
        max_iter=120,
        max_leaf_nodes=24,
        max_depth=DEPTH,
        min_samples_leaf=100,
        l2_regularization=5,
        max_features=0.5,
        early_stopping=False,
        random_state=0,
    )
    with threadpool_limits(1):
        trees.fit(evidence, truth, sample_weight=weights)
    # scikit-learn has no public view of these trees. A test checks that the copy predicts as they do.
    each = [predictor.nodes for [predictor] in trees._predictors]
    nodes, roots = np.concatenate(each), np.cumsum([0, *map(len, each[:-1])])
    children = np.stack([nodes["left"], nodes["right"]], axis=1) + roots.repeat(list(map(len, each)))[:, None]
    children = np.where(nodes["is_leaf"][:, None], np.arange(len(nodes))[:, None], children)
    value = nodes["value"] + trees._baseline_prediction.item() / len(each)
    return Forest(
        roots.astype(np.int32),
        nodes["feature_idx"].astype(np.int32),
        nodes["num_threshold"],
        children.ravel().astype(np.int32),
        value.astype(np.float32),
    )
