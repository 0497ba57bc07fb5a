"""The Dyads queue: one question for each pair of names, however many articles it stands in."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db.models import Count, Min, Q, QuerySet

from curation.alignment import Pair
from curation.models import Dyad, Name, Study
from curation.queries.sentences import Sentence, sentence_of

LISTS = {
    "doubtful": Q(state=Dyad.State.DOUBTFUL, unsure=False),
    "automatic": Q(state=Dyad.State.AUTOMATIC, unsure=False),
    "unsure": Q(state__in=[Dyad.State.DOUBTFUL, Dyad.State.AUTOMATIC], unsure=True),
}


def _pairs(study: Study, which: str) -> QuerySet:
    return Dyad.objects.filter(LISTS[which], run_id=study.grouping_id or 0).values_list("name_a_id", "name_b_id")


def pair_count(study: Study, which: str) -> int:
    return _pairs(study, which).distinct().count()


def next_pairs(study: Study, which: str, taken: Collection[Pair], count: int) -> list[Pair]:
    """Doubtful pairs come most used first. Automatic ones come least likely first, since the errors are there."""
    order = ("probability",) * (which == "automatic") + ("-pair_uses", "name_a_id", "name_b_id")
    pairs = _pairs(study, which).order_by(*order).distinct()[: count + len(taken)]
    return [each for each in dict.fromkeys(pairs) if each not in taken][:count]


@dataclass(frozen=True)
class Question:
    dyad: Dyad
    names: list[Name]
    articles: int
    sentence: Sentence


def questions(study: Study, pairs: Sequence[Pair]) -> list[Question]:
    dyads = Dyad.objects.filter(name_a_id__among=[a for a, _ in pairs], name_b_id__among=[b for _, b in pairs])
    grouped = dyads.values_list("run_id", "name_a_id", "name_b_id").annotate(Min("id"), Count("id"))
    found = {(a, b): (first, count) for run, a, b, first, count in grouped if run == study.grouping_id}
    asked = [found[each] for each in pairs if each in found]
    examples = Dyad.objects.select_related("article", "name_a__cluster", "name_b__cluster").in_bulk(dict(asked))
    listed = []
    for first, count in asked:
        dyad = examples[first]
        names = sorted([dyad.name_a, dyad.name_b], key=lambda name: -name.uses)
        listed.append(Question(dyad, names, count, sentence_of(dyad.article, *(name.text for name in names))))
    return listed
