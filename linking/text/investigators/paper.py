"""The paper's system as published: two SVMs, heuristic rules, and merging around the best zones."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linking.text.investigators.features import GROUP_WORD, REFERENCES, SECTION, WORDS, features, tallies
from linking.text.investigators.outline import outline
from linking.text.investigators.svm import Floats, Svm
from linking.text.investigators.zone import Zone

THRESHOLD = 0.5
WINDOW = 2
# The paper's M, to which it gives no value.
SEEDS = 5
_LIAISONS = re.compile(r"\W*liaisons?\W*", re.I)


class PaperModel(NamedTuple):
    main: Svm
    post: Svm

    def probabilities(self, zones: Sequence[Zone]) -> dict[int, float]:
        """Of the zones in the one group that is chosen."""
        tally = tallies(zones, outline(zones))
        most = tally.max(axis=0, initial=0)
        main = self.main.predict(features(tally, most))
        post = self.post.predict(with_neighbours(self.main, tally, most))
        groups = [merge(int(seed), post, zones, tally) for seed in np.argsort(-main, kind="stable")[:SEEDS]]
        if not (groups := [group for group in groups if group]):
            return {}
        merged = self.main.predict(features(np.array([tally[group].sum(axis=0) for group in groups]), most))
        best = int(merged.argmax())
        return dict.fromkeys(groups[best], float(merged[best])) if merged[best] > THRESHOLD else {}


def with_neighbours(main: Svm, tally: Floats, most: Floats) -> Floats:
    """A zone's features, and the main classifier's results for it, for each neighbour, and for it joined to each."""
    padded = np.pad(tally, ((1, 1), (0, 0)))
    before, after = padded[:-2], padded[2:]
    results = [main.predict(features(each, most)) for each in (before, tally, after, before + tally, tally + after)]
    return np.column_stack([features(tally, most), *results])


def merge(seed: int, post: Floats, zones: Sequence[Zone], tally: Floats) -> list[int]:
    """Steps A to C. Empty if the rules refuse the group."""
    group = [seed]
    for step in (-1, 1):
        place, misses = seed + step, 0
        # A zone that names the group opens the list.
        opened = step < 0 and tally[seed, GROUP_WORD] > 0
        while 0 <= place < len(zones) and misses < WINDOW and not opened:
            short = tally[place, WORDS] < 4
            if short and (tally[place, REFERENCES] or _LIAISONS.fullmatch(zones[place].text)):
                if step < 0:
                    return []
                break
            if short and tally[place, SECTION]:
                break
            # Step C of the paper tests P_h here, where it means P_k.
            if post[place] >= THRESHOLD:
                group.append(place)
                misses = 0
            else:
                misses += 1
            opened = step < 0 and tally[place, GROUP_WORD] > 0
            place += step
    return sorted(group)
