"""Fit both systems to labelled articles."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linking.text.investigators.evidence import gather
from linking.text.investigators.features import features, tallies
from linking.text.investigators.layouts import Labelled, itemised, plain
from linking.text.investigators.model import Model, among_neighbours
from linking.text.investigators.outline import outline
from linking.text.investigators.paper import PaperModel, with_neighbours
from linking.text.investigators.svm import Floats, fit

FOLDS = 5
UNSURE = -1
# The paper's numbers of other zones to each investigator zone: 433 to 159, and 530 to 448.
MAIN_OTHERS, POST_OTHERS = 2.7, 1.2


class Examples(NamedTuple):
    rows: Floats
    labels: NDArray
    weights: Floats
    blocks: list[int]


def examples(article: Labelled) -> list[Examples]:
    """The article as it is, and with less weight in other layouts."""
    layouts = ((article, 1), (plain(article), 0.3), (plain(article, titles=False), 0.3), (itemised(article), 0.4))
    found = []
    for (zones, labelled), weight in layouts:
        if (evidence := gather(zones)).readings:
            labels = [UNSURE if (label := labelled[each.place]) is None else label for each in evidence.readings]
            # One long list must not outweigh many articles.
            weights = [weight * min(1, (4 / labels.count(label)) ** 0.5) for label in labels]
            found.append(Examples(evidence.rows, np.array(labels), np.array(weights), evidence.blocks))
    return found


def train(articles: Sequence[list[Examples]]) -> Model:
    """The second SVM learns from results for articles that the first has not seen, as it will meet them in use."""
    judged = []
    for fold in range(FOLDS):
        others = [each for place, article in enumerate(articles) if place % FOLDS != fold for each in article]
        main = fit(*_joined(others), cost=5, gamma=0.04)
        for each in (each for article in articles[fold::FOLDS] for each in article):
            judged.append(each._replace(rows=among_neighbours(main.predict(each.rows), each.blocks)))
    everything = [each for article in articles for each in article]
    return Model(fit(*_joined(everything), cost=5, gamma=0.04), fit(*_joined(judged), cost=1, gamma=1))


def _joined(parts: list[Examples]) -> tuple[Floats, NDArray, Floats]:
    rows, labels, weights = (np.concatenate([each[field] for each in parts]) for field in range(3))
    sure = labels != UNSURE
    return rows[sure], labels[sure], weights[sure]


def train_paper(articles: Sequence[Labelled]) -> PaperModel:
    """The main SVM sees an article's investigator zones as one; the other sees each as well."""
    random = np.random.default_rng(0)

    def sampled(wanted: list[Floats], others: list[Floats], ratio: float) -> tuple[Floats, NDArray, Floats]:
        rows, pool = np.concatenate(wanted), np.concatenate(others)
        sample = pool[random.permutation(len(pool))[: round(ratio * len(rows))]]
        labels = np.r_[np.ones(len(rows)), np.zeros(len(sample))]
        return np.vstack([rows, sample]), labels, np.ones(len(labels))

    read = []
    for zones, given in articles:
        tally = tallies(zones, outline(zones))
        read.append((tally, tally.max(axis=0), np.array([UNSURE if each is None else each for each in given])))
    listing = [each for each in read if (each[2] == 1).any()]
    merged = [features(tally[labels == 1].sum(axis=0)[None], most) for tally, most, labels in listing]
    others = [features(tally[labels == 0], most) for tally, most, labels in read]
    main = fit(*sampled(merged, others, MAIN_OTHERS), cost=10, gamma=0.5)

    wanted, others = [], []
    for tally, most, labels in read:
        rows = with_neighbours(main, tally, most)
        wanted.append(rows[labels == 1])
        others.append(rows[labels == 0])
        if len(places := np.flatnonzero(labels == 1)) > 1:
            padded = np.pad(tally, ((1, 1), (0, 0)))
            three = np.array([padded[places[0]], tally[places].sum(axis=0), padded[places[-1] + 2]])
            wanted.append(with_neighbours(main, three, most)[1:2])
    return PaperModel(main, fit(*sampled(wanted, others, POST_OTHERS), cost=10, gamma=0.5))
