"""A linear-chain conditional random field: each label's probability, given every segment's scores."""

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.floating]


def forward_backward(scores: Scores, transitions: Scores) -> tuple[Scores, Scores]:
    """For `scores[step, text, state]`, all texts of one length: probabilities, and expected counts of transitions."""
    odds, moves = np.exp(scores - scores.max(axis=2, keepdims=True), dtype=float), np.exp(transitions, dtype=float)
    ahead, behind = np.empty_like(odds), np.ones_like(odds)
    for step in range(len(odds)):
        reached = odds[step] * (ahead[step - 1] @ moves) if step else odds[0]
        total = reached.sum(axis=1, keepdims=True)
        ahead[step] = reached / total
        odds[step] /= total
    for step in range(len(odds) - 1, 0, -1):
        behind[step - 1] = (odds[step] * behind[step]) @ moves.T
    states = len(moves)
    return ahead * behind, moves * (ahead[:-1].reshape(-1, states).T @ (odds * behind)[1:].reshape(-1, states))
