"""A cluster's predicted type, from those of its names. The names' own come from `type_model`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping


def likeliest_type(names: Iterable[tuple[Mapping[str, float], int]]) -> tuple[str, float]:
    """From each name's probabilities and uses. The usual spellings say most: rare ones often name a unit or a prize."""
    totals: dict[str, float] = defaultdict(float)
    weight = 0.0
    for probabilities, uses in names:
        if probabilities:
            # An acronym says little, however often it is used.
            say = max(uses, 1) ** 0.5 * max(probabilities.values()) ** 2
            weight += say
            for key, probability in probabilities.items():
                totals[key] += say * probability
    if not totals:
        return "", 0
    best = max(sorted(totals), key=totals.__getitem__)
    return best, round(totals[best] / weight, 3)
