"""Have the linker guess which of the study's names each maker of the term list goes by."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from curation.jobs import Execution
from curation.models import Study
from curation.queries.focus import digest
from curation.queries.linker import active_linker
from curation.queries.terms import listed_terms
from curation.queries.visible import visible_names
from linking.names.candidates import candidate_pairs
from linking.names.dyads import WORTH_ASKING
from linking.names.pool import Pool

GUESSES_KEPT = 8
Guesses = list[tuple[int, float]]


def match_makers(execution: Execution, last: str) -> tuple[str, list[tuple[str, int, Guesses]] | None]:
    """A digest of what is matched, and the rows of `Maker`: None if that digest is `last`."""
    listed = listed_terms().filter(has_maker=True).values_list("makers", flat=True)
    makers = sorted(Counter(maker for own in listed.iterator() for maker in own).items())
    names = dict(sorted(visible_names().values_list("text", "id"))) if makers else {}
    if (matched := digest(makers, names, Study.get().linker_id)) == last:
        return matched, None
    strangers = [maker for maker, _ in makers if maker not in names]
    guesses = _guesses(execution, strangers, names) if strangers and names else {}
    return matched, [(maker, count, guesses.get(maker, [])) for maker, count in makers]


def _guesses(execution: Execution, makers: Sequence[str], names: dict[str, int]) -> dict[str, Guesses]:
    def tick() -> None:
        execution.progress("Matching makers with the study’s organisations", 0.8)

    tick()
    # Among all the names, as in a recluster: what an acronym stands for is learnt from the others.
    pool, ids = Pool([*makers, *names]), list(names.values())
    left, right = candidate_pairs(pool, tick)
    across = (left < len(makers)) & (right >= len(makers))
    left, right = left[across].tolist(), right[across].tolist()
    chances = active_linker(Study.get()).probabilities(pool, left, right).tolist()
    found: dict[str, Guesses] = defaultdict(list)
    for chance, maker, name in sorted(zip(chances, left, right, strict=True), key=lambda pair: (-pair[0], pair[2])):
        if chance >= WORTH_ASKING and len(found[makers[maker]]) < GUESSES_KEPT:
            found[makers[maker]].append((ids[name - len(makers)], round(chance, 3)))
    return found
