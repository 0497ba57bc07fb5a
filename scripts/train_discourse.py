"""Train the shipped discourse model: python -m scripts.train_discourse DATA. It needs PyTorch installed."""

from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from linking.text.discourse.chain import expected_transitions, marginals
from linking.text.discourse.features import START, cues, encode, tokens
from linking.text.discourse.model import MODEL_FILE, SECTIONS, TASKS, save
from linking.text.discourse.outline import sentences
from scripts.discourse_network import Lesson, fit_network, word_vectors
from scripts.focus_data import Record, records

SETS = {"labels": "discourse/scidt", "sections": "discourse/structured_abstracts"}
# The smaller set is seen more often, in smaller batches, and keeps rarer cues.
REPEATS = {"labels": 3, "sections": 1}
FIELD_BATCH = {"labels": 4, "sections": 16}
LEAST_USES = {"labels": 2, "sections": 4}
FIELD_EPOCHS, FIELD_RATE, FIELD_DROPOUT = 10, 0.1, 0.4


def states_of(labels: Sequence[str], classes: Sequence[str]) -> NDArray[np.intp]:
    codes = np.array([classes.index(label) for label in labels])
    changes = codes[1:] != codes[:-1]
    return 4 * codes + np.r_[True, changes] + 2 * np.r_[changes, True]


def fit_field(
    texts: Sequence[list[set[str]]], truth: Sequence[NDArray], rows: Mapping[str, int], height: int, batch: int
) -> tuple[NDArray, NDArray]:
    """Cue weights and transitions, by AdaGrad with dropout, averaged over the later epochs."""
    states, random, by_length, batches = max(map(max, truth)) + 1, np.random.default_rng(0), defaultdict(list), []
    for at, text in enumerate(texts):
        by_length[len(text)].append(at)
    for length, alike in by_length.items():
        for part in (alike[first : first + batch] for first in range(0, len(alike), batch)):
            known = [sorted(filter(None, map(rows.get, texts[at][step]))) for step in range(length) for at in part]
            used, columns = np.unique(np.concatenate(known), return_inverse=True)
            batches.append((np.array([truth[at] for at in part]).T, used, columns, np.cumsum([0, *map(len, known)])))
    weights, moves = np.zeros((height, states)), np.zeros((states, states))
    squares, move_squares, kept = np.ones((height, 1)), np.ones_like(moves), []
    for epoch in range(FIELD_EPOCHS):
        for at in random.permutation(len(batches)):
            right, used, columns, starts = batches[at]
            cells = sparse.csr_matrix(
                ((random.random(len(columns)) > FIELD_DROPOUT) / (1 - FIELD_DROPOUT), columns, starts)
            )
            scores = (cells @ weights[used]).reshape(*right.shape, states)
            called, move_slope = marginals(scores, moves), expected_transitions(scores, moves)
            np.add.at(move_slope, (right[:-1], right[1:]), -1)
            slope = cells.T @ (called - np.eye(states)[right]).reshape(-1, states)
            squares[used] += (slope**2).mean(axis=1, keepdims=True)
            weights[used] -= FIELD_RATE * slope / np.sqrt(squares[used])
            move_squares += move_slope**2
            moves -= 3 * FIELD_RATE * move_slope / np.sqrt(move_squares)
        if epoch >= FIELD_EPOCHS // 2:
            kept.append((weights.copy(), moves.copy()))
    return np.mean([each for each, _ in kept], axis=0), np.mean([each for _, each in kept], axis=0)


def with_headings(articles: Sequence[Record]) -> list[Record]:
    """Further lessons, from other sets' abstracts whose headings name every sentence's section."""
    found = []
    for article in articles:
        spans = list(sentences(article["abstract"]))
        if len(labels := [span.section for span in spans]) > 3 and {"methods", "results"} < set(labels) <= set(
            SECTIONS
        ):
            segments = [article["abstract"][span.start : span.end] for span in spans]
            found.append({"title": article["title"], "segments": segments, "labels": labels})
    return found


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds discourse/ and focus/")
    data = parser.parse_args().data
    sets = {task: records(data, name, "train", "dev") for task, name in SETS.items()}
    held_out = {record["id"] for record in records(data, SETS["sections"], "test")}
    others = [
        record
        for name in ("drugs_mesh", "pathogens_mesh", "drugs_cdr")
        for record in records(data, f"focus/{name}", "train", "dev")
        if record["id"] not in held_out
    ]
    sets["sections"] += with_headings(others)
    texts = {task: [list(map(tokens, record["segments"])) for record in own] for task, own in sets.items()}
    states = {task: [states_of(record["labels"], TASKS[task]) for record in own] for task, own in sets.items()}

    plain = [[START, *segment] for task, own in texts.items() for text in own * REPEATS[task] for segment in text]
    words, vectors = word_vectors(plain + [tokens(record["abstract"]) for record in others])
    vocabulary = {word: row for row, word in enumerate(words, 1)}
    lessons = {
        task: [
            Lesson(encode(text, tokens(record.get("title", "")), vocabulary), truth)
            for text, record, truth in zip(texts[task], own, states[task], strict=True)
        ]
        for task, own in sets.items()
    }
    weights = fit_network(lessons, REPEATS, vectors)

    seen = {task: list(map(cues, own)) for task, own in texts.items()}
    uses = {task: Counter(cue for text in own for row in text for cue in row) for task, own in seen.items()}
    known = sorted({cue for task, counts in uses.items() for cue in counts if counts[cue] >= LEAST_USES[task]})
    for task in sets:
        rows = {cue: row for row, cue in enumerate(known, 1) if uses[task][cue] >= LEAST_USES[task]}
        # The smaller set is too small to learn where in a run each label stands.
        truth = [each // 4 for each in states[task]] if task == "labels" else states[task]
        fitted = fit_field(seen[task], truth, rows, len(known) + 1, FIELD_BATCH[task])
        weights[f"field.{task}"], weights[f"transitions.{task}"] = fitted
    save(MODEL_FILE, words, known, weights)


if __name__ == "__main__":
    main()
