"""The shipped classifier: one SVM judges each zone that names somebody, and a second judges it among its neighbours."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from math import log
from pathlib import Path
from typing import NamedTuple

import numpy as np

from linking.text.investigators.evidence import Evidence
from linking.text.investigators.paper import PaperModel
from linking.text.investigators.svm import Floats, Svm

SHIPPED = Path(__file__).parent / "data" / "finder.npz"
_WINDOW = 4
_LONG_LIST = 12


class Model(NamedTuple):
    main: Svm
    post: Svm

    def probabilities(self, evidence: Evidence) -> Floats:
        """One for each reading."""
        if not evidence.readings:
            return np.empty(0)
        allowed = ~np.array(evidence.refused)
        return allowed * self.post.predict(
            among_neighbours(allowed * self.main.predict(evidence.rows), evidence.blocks)
        )


def among_neighbours(results: Floats, blocks: Sequence[int]) -> Floats:
    """The main result for a zone, for the one before, the one after and those around it, and its block's length."""
    rows = []
    for _, members in groupby(zip(blocks, results.tolist(), strict=True), key=lambda each: each[0]):
        block = [result for _, result in members]
        for place, own in enumerate(block):
            before, after = block[max(0, place - _WINDOW) : place], block[place + 1 : place + 1 + _WINDOW]
            around = before + after or [own]
            length = min(1, log(len(block), _LONG_LIST))
            rows.append([own, before[-1] if before else 0, after[0] if after else 0, sum(around) / len(around), length])
    return np.array(rows)


def save(path: Path, model: Model, paper: PaperModel) -> None:
    named = dict(zip(("main", "post", "paper_main", "paper_post"), (*model, *paper), strict=True))
    arrays = {key: array for name, svm in named.items() for key, array in svm.to_arrays(name).items()}
    np.savez_compressed(path, allow_pickle=False, **arrays)


@cache
def shipped() -> tuple[Model, PaperModel]:
    with np.load(SHIPPED) as stored:
        main, post, *paper = (Svm.from_arrays(stored, name) for name in ("main", "post", "paper_main", "paper_post"))
    return Model(main, post), PaperModel(*paper)
