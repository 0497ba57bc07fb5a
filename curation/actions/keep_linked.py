"""Give newly closed articles the dyads that the study knows already. New pairs wait for the next recluster."""

from collections import Counter
from collections.abc import Collection
from itertools import product

from curation.actions.writing import insert_rows
from curation.alignment import Pair, differing_names, pair
from curation.models import Dyad, Study
from curation.prepared import prepared
from curation.queries.codings import Coded
from curation.queries.region import Region

_COPIED = ("probability", "confident", "reasons", "pair_uses", "state", "unsure")


def carry_over_dyads(study: Study, articles: Collection[Coded], region: Region) -> None:
    """Also adds the linked pairs to `articles`."""
    if study.grouping_id is None:
        return
    slots = Counter(
        (coded.article, frozenset(left), frozenset(right))
        for coded in articles
        for left, right in differing_names([side.ties for side in coded.originals])
    )
    if not (pairs := {pair(a, b) for _, left, right in slots for a, b in product(left, right)}):
        return
    known = _known(study.grouping_id, pairs, region)
    by_id = {coded.article: coded for coded in articles}
    held = prepared(
        lambda ids: Dyad.objects.filter(article_id__among=ids).values_list("run", "article", "name_a", "name_b"), by_id
    )
    wanted = set()
    for article, left, right in slots:
        options = [both for a, b in product(left, right) if (both := pair(a, b)) in known]
        taken: set[int] = set()
        for both in sorted(options, key=lambda both: (known[both][4] not in Dyad.LINKED, -(known[both][0] or 0), both)):
            if taken.isdisjoint(both):
                taken.update(both)
                wanted.add((study.grouping_id, article, *both))
    rows = [(*key, *known[key[2], key[3]]) for key in sorted(wanted - set(held))]
    insert_rows(Dyad, ["run", "article", "name_a", "name_b", *_COPIED], rows)
    for _, article, a, b, *_, state, _ in rows:
        if state in Dyad.LINKED:
            by_id[article].linked.add((a, b))


def _known(run: int, pairs: set[Pair], region: Region) -> dict[Pair, tuple]:
    """What the run says of each pair in another article, or else that people have bound it together."""
    region.extend(name for both in pairs for name in both)
    known: dict[Pair, tuple] = {
        both: (None, False, [], 1, Dyad.State.CONFIRMED.value, False) for both in pairs if region.bonds.together(*both)
    }
    # The run is tested here because SQLite would otherwise walk the queue's index, which holds the whole run.
    rows = prepared(
        lambda a, b: Dyad.objects.filter(name_a_id__among=a, name_b_id__among=b).values_list(
            "run", "name_a", "name_b", "id"
        ),
        {a for a, _ in pairs},
        {b for _, b in pairs},
    )
    examples = {(a, b): pk for of_run, a, b, pk in rows if of_run == run and (a, b) in pairs}
    found = prepared(
        lambda ids: Dyad.objects.filter(id__among=ids).values_list("name_a", "name_b", *_COPIED), examples.values()
    )
    return known | {(row[0], row[1]): row[2:] for row in found}
