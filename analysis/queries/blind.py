"""What agreement is measured on: the blind codings of closed articles that have at least two."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from django.utils import timezone
from scipy.cluster.hierarchy import DisjointSet

from analysis.stats.agreement_report import CodedArticle
from analysis.stats.comparison import BlindCoding, Tie
from curation.alignment import Pair
from curation.models import Dyad, Name, Study
from curation.queries.codebook import surviving_ids
from curation.queries.visible import blind_codings, blind_relations


def name_order() -> Callable[[int | None], Any]:
    """Most used first, and unnamed last. Ids would make the figures depend on the order of loading."""
    order = {name: (-uses, text) for name, uses, text in Name.objects.values_list("id", "uses", "text")}
    return lambda name: order.get(name or 0, (1, ""))


def double_coded_articles(order: Callable[[int], Any]) -> list[CodedArticle]:
    """In order of identifier."""
    codings: dict[tuple[str, int], list[BlindCoding]] = defaultdict(list)
    ties: dict[int, list[Tie]] = defaultdict(list)
    corrected, zone = set(), timezone.get_current_timezone()
    columns = ("article__identifier", "article_id", "coder__username", "created_at", "assisted", "coder__is_model")
    for coding, current, identifier, article, coder, time, *flags in blind_codings().values_list(
        "id", "current", *columns
    ):
        assisted, by_model = flags
        day = time.astimezone(zone).date()
        codings[identifier, article].append(BlindCoding(coder, day, assisted, by_model, ties[coding]))
        if not current:
            corrected.add(article)
    rows = blind_relations().values_list("coding_id", "author_id", "relationship_id", "name_id", "organisation_type_id")
    relations, surviving = list(rows), surviving_ids()
    for coding, author, relationship, name, organisation_type in relations:
        ties[coding].append((author, surviving[relationship], name, surviving.get(organisation_type)))
    linked = linked_names(corrected)
    return [
        CodedArticle(article, sorted(found, key=lambda coding: coding.coder), _stand_ins(linked[article], order))
        for (_, article), found in sorted(codings.items())
        if len(found) > 1
    ]


def linked_names(corrected: set[int]) -> dict[int, list[Pair]]:
    run = Study.get().grouping_id or 0
    columns = ("article_id", "name_a_id", "name_b_id", "state")
    # A recluster no longer sees a spelling that a correction replaced, so the last run that did speaks for it.
    earlier = Dyad.objects.filter(article_id__among=corrected, run__published=True, run_id__lt=run).order_by("run_id")
    dyads = [*earlier.values_list(*columns), *Dyad.objects.filter(run_id=run).values_list(*columns)]
    linked = defaultdict(list)
    for (article, a, b), state in {dyad[:3]: dyad[3] for dyad in dyads}.items():
        if state in Dyad.LINKED:
            linked[article].append((a, b))
    return linked


def _stand_ins(pairs: Iterable[Pair], order: Callable[[int], Any]) -> dict[int, int]:
    groups = DisjointSet(name for pair in pairs for name in pair)
    for pair in pairs:
        groups.merge(*pair)
    return {name: min(group, key=order) for group in groups.subsets() for name in group}
