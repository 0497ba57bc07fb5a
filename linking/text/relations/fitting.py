"""Fit a `Network` to bags of rows, from nothing or from where another left off."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import threadpool_limits

from linking.text.relations.network import Floats, Hashes, Network, Rows, sigmoid


class Lesson(NamedTuple):
    """What one article teaches."""

    rows: Rows
    # A bag and one of its rows in each line.
    members: NDArray[np.intp]
    # For each bag: its outputs, and its weight.
    truth: Floats
    weights: Floats


class Schedule(NamedTuple):
    width: int
    epochs: int
    rate: float
    # The share of features hidden at each step, so that no name has to be known to be found.
    dropout: float
    # A feature must occur in this many articles.
    least_articles: int
    # Only the strongest features are kept, which bounds the file's size.
    most_features: int
    batch_articles: int = 8


class _Batch(NamedTuple):
    places: NDArray[np.intp]
    rows: sparse.csr_array
    bags: sparse.csr_array
    truth: Floats
    weights: Floats


def _common_features(lessons: Sequence[Lesson], least: int) -> Hashes:
    each = [np.unique(lesson.rows.features, return_counts=True)[0] for lesson in lessons]
    features, articles = np.unique(np.concatenate(each), return_counts=True)
    return features[articles >= least]


def _start(
    lessons: Sequence[Lesson], schedule: Schedule, prior: Network | None, random: np.random.Generator
) -> Network:
    features = _common_features(lessons, schedule.least_articles)
    outputs = lessons[0].truth.shape[1]
    if prior is None:
        embeddings = random.normal(0, 0.01, (len(features) + 1, schedule.width)).astype(np.float32)
        embeddings[-1] = 0
        output = random.normal(0, 0.2, (schedule.width, outputs)).astype(np.float32)
        return Network(features, embeddings, output, np.full(outputs, -2, np.float32))
    features = np.union1d(features, prior.features)
    embeddings = prior.embeddings[np.append(prior.places(features), len(prior.features))]
    return Network(features, embeddings, prior.output.copy(), prior.bias.copy())


def _batch(network: Network, lessons: Sequence[Lesson]) -> _Batch:
    offsets = np.cumsum([(0, 0, 0), *((len(x.truth), len(x.rows.starts), len(x.rows.features)) for x in lessons)], 0)
    bags, rows, size = offsets[-1]
    features, columns = np.unique(np.concatenate([x.rows.features for x in lessons]), return_inverse=True)
    starts = np.concatenate([*(x.rows.starts + at[2] for x, at in zip(lessons, offsets, strict=False)), [size]])
    places = network.places(features)
    matrix = sparse.csr_array(
        (np.ones(size, np.float32), columns.astype(np.int32), starts.astype(np.int32)), (rows, len(features))
    )
    known = places < len(network.features)
    members = np.concatenate([x.members + at[:2] for x, at in zip(lessons, offsets, strict=False)])
    return _Batch(
        places[known],
        matrix[:, known],
        sparse.csr_array((np.ones(len(members), np.float32), members.T), (bags, rows)),
        np.concatenate([x.truth for x in lessons]),
        np.concatenate([x.weights for x in lessons])[:, None],
    )


def fit(
    lessons: Sequence[Lesson],
    schedule: Schedule,
    prior: Network | None = None,
    tick: Callable[[], object] = lambda: None,
) -> Network:
    """Adagrad with a falling rate. The same lessons in the same order give the same network."""
    lessons = [lesson for lesson in lessons if len(lesson.truth)]
    if not lessons and prior:
        return prior
    random = np.random.default_rng(0)
    network = _start(lessons, schedule, prior, random)
    order, size = random.permutation(len(lessons)), schedule.batch_articles
    batches = [_batch(network, [lessons[i] for i in order[at : at + size]]) for at in range(0, len(order), size)]
    # Starting above zero keeps the first steps, and those of rare features, small.
    seen = np.full(len(network.embeddings), 0.1, np.float32)
    seen_output, seen_bias = np.full_like(network.output, 1), np.full_like(network.bias, 1)
    with threadpool_limits(1):
        for epoch in range(schedule.epochs):
            rate = np.float32(schedule.rate * min(1, 2 * (1 - epoch / schedule.epochs)))
            for index in random.permutation(len(batches)):
                tick()
                batch = batches[index]
                # Dropped for the whole batch: a name that fills an article is then unknown throughout.
                kept = (random.random((len(batch.places), 1), np.float32) >= schedule.dropout).astype(np.float32)
                kept /= 1 - schedule.dropout
                embeddings = network.embeddings[batch.places]
                hidden = np.maximum(batch.rows @ (embeddings * kept), 0)
                error = _error(sigmoid(hidden @ network.output + network.bias), batch)
                slope = (batch.rows.T @ ((error @ network.output.T) * (hidden > 0))) * kept
                seen[batch.places] += np.einsum("fh,fh->f", slope, slope) / slope.shape[1]
                network.embeddings[batch.places] = embeddings - slope * (rate / np.sqrt(seen[batch.places]))[:, None]
                for weights, total, change in (
                    (network.output, seen_output, hidden.T @ error),
                    (network.bias, seen_bias, error.sum(axis=0)),
                ):
                    total += change * change
                    weights -= rate * change / np.sqrt(total)
    strongest = np.sort(
        np.argsort(-np.linalg.norm(network.embeddings[:-1], axis=1), kind="stable")[: schedule.most_features]
    )
    return Network(
        network.features[strongest], network.embeddings[np.append(strongest, -1)], network.output, network.bias
    )


def _error(probabilities: Floats, batch: _Batch) -> Floats:
    """The slope of the log loss at each row's score, where a bag is false only if all its rows are."""
    log_false = batch.bags @ np.log1p(-probabilities)
    odds_against = np.exp(log_false) / -np.expm1(log_false)
    return probabilities * (batch.bags.T @ (batch.weights * (1 - batch.truth - batch.truth * odds_against)))
