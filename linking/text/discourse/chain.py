"""A linear-chain conditional random field: each state's probability, given every segment's scores."""

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.floating]


def _sweep(scores: Scores, moves: Scores) -> tuple[Scores, Scores, Scores]:
    """Each step's own odds, and those that reach it from before and from after, up to a factor."""
    odds = np.exp(scores - scores.max(axis=2, keepdims=True), dtype=float)
    # Both directions in one loop, whose cost is in its steps.
    both, ways = np.stack([odds, odds[::-1]], axis=1), np.array([moves, moves.T])
    reaching = np.ones_like(both)
    for step in range(1, len(odds)):
        passed = (reaching[step - 1] * both[step - 1]) @ ways
        reaching[step] = passed / passed[..., :1]
    return odds, reaching[:, 0], reaching[::-1, 1]


def marginals(scores: Scores, transitions: Scores) -> Scores:
    """For `scores[step, text, state]`, all texts of one length."""
    own, before, after = _sweep(scores, np.exp(transitions, dtype=float))
    odds = own * before * after
    return odds / odds.sum(axis=2, keepdims=True)


def expected_transitions(scores: Scores, transitions: Scores) -> Scores:
    """How often each is taken, over all texts."""
    moves = np.exp(transitions, dtype=float)
    own, before, after = _sweep(scores, moves)
    leaving, arriving = (own * before)[:-1].reshape(-1, len(moves)), (own * after)[1:].reshape(-1, len(moves))
    return moves * ((leaving / (leaving @ moves * arriving).sum(axis=1, keepdims=True)).T @ arriving)
