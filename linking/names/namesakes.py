"""Unrelated companies that share a name, which no spelling gives away.

The data lists each such name with the words that mean its less often cited bearer. Without them, it is taken for the
other. Legal forms alone would not do, since one company has another form in each country.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from linking.names.bags import Indices

DATA_FILE = Path(__file__).parent / "data" / "namesakes.json"


@cache
def _signs() -> dict[str, list[str]]:
    return json.loads(DATA_FILE.read_text(encoding="utf-8"))


def bearers(tokens: Sequence[Sequence[str]], cores: Sequence[Sequence[str]]) -> Indices:
    """For each name, a shared name's number from 1, negative for its lesser bearer. 0 if it holds none, or several."""
    numbers = {shared: number for number, shared in enumerate(_signs(), 1)}
    numbers |= {shared + sign: -numbers[shared] for shared, signs in _signs().items() for sign in signs}
    found = np.zeros(len(tokens), dtype=np.intp)
    for position, (typed, core) in enumerate(zip(tokens, cores, strict=True)):
        words = {*typed, *core}
        held = words & numbers.keys()
        if len({abs(numbers[word]) for word in held}) == 1:
            # "Merck Serono" is also typed as one word.
            found[position] = min(numbers.get(word + other, numbers[word]) for word in held for other in words)
    return found
