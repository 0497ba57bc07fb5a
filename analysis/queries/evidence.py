"""What lies behind a tie or an edge: its sentences, its coders, and how its names came to the organisation."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from django.db.models import Q, QuerySet

from analysis.queries.network import Subject, subject_numbers, subjects
from analysis.queries.selection import Organisation, Selected
from analysis.queries.ties import Ties
from curation.models import Article, Cluster, Decision, Dyad, Mention, Name, Placement, Study
from curation.queries.history import history
from curation.queries.sentences import Sentence, sentence_of
from curation.queries.settled import settled_answers
from curation.queries.visible import visible_codings


class TieRow(NamedTuple):
    article: Article
    year: int | None
    subject: Subject
    relationship: str
    name: Name | None
    cluster: int
    organisation: Organisation | None
    investigator: bool


def tie_rows(selected: Selected, ties: Ties) -> list[TieRow]:
    articles = Article.objects.filter(id__among=ties.article.tolist()).only("identifier").in_bulk()
    names = Name.objects.filter(id__among=ties.name.tolist()).in_bulk()
    numbers = subject_numbers(ties)
    named = subjects(ties, set(numbers.tolist()))
    return [
        TieRow(
            articles[article],
            ties.publications[article].year,
            named[number],
            selected.codes.relationships[relationship],
            names.get(name),
            cluster,
            selected.organisations.get(cluster),
            bool(investigator),
        )
        for article, number, relationship, name, cluster, investigator in np.c_[
            ties.article, numbers, ties.relationship, ties.name, ties.cluster, ties.investigator
        ].tolist()
    ]


class Source(NamedTuple):
    """One article of an edge."""

    sentence: Sentence
    rows: list[TieRow]
    coders: list[str]
    adjudicator: str
    dyads: list[Dyad]


def _dyads(ties: Ties) -> QuerySet[Dyad]:
    names = set(ties.name.tolist())
    linked = Dyad.objects.filter(article_id__among=set(ties.article.tolist()), state__in=Dyad.LINKED)
    return linked.filter(Q(name_a_id__among=names) | Q(name_b_id__among=names), run_id=Study.get().grouping_id or 0)


def sources(selected: Selected, ties: Ties) -> list[Source]:
    """Coders are listed, but never beside a spelling: that would tell an adjudicator whose side is whose."""
    rows, coders, adjudicators, dyads = defaultdict(list), defaultdict(list), {}, defaultdict(list)
    for row in tie_rows(selected, ties):
        rows[row.article.pk].append(row)
    codings = visible_codings().filter(article_id__among=rows).order_by("coder__username")
    for article_id, coder, is_consensus in codings.values_list("article_id", "coder__username", "is_consensus"):
        if is_consensus:
            adjudicators[article_id] = coder
        else:
            coders[article_id].append(coder)
    for dyad in _dyads(ties).select_related("name_a", "name_b"):
        dyads[dyad.article_id].append(dyad)
    found, answers = [], settled_answers(rows)
    for article in Article.objects.filter(id__among=rows).order_by("id"):
        own, paired = rows[article.pk], dyads[article.pk]
        names = [str(row.name) for row in own] + [name.text for dyad in paired for name in (dyad.name_a, dyad.name_b)]
        sentence = sentence_of(
            article,
            *names,
            author="" if own[0].subject.article else own[0].subject.name,
            answers=answers.get(article.pk),
        )
        found.append(Source(sentence, own, coders[article.pk], adjudicators.get(article.pk, ""), paired))
    return found


def _placements(names: Collection[int]) -> dict[int, Placement]:
    placements = Placement.objects.filter(run_id=Study.get().grouping_id or 0, name_id__among=names)
    return {placement.name_id: placement for placement in placements.only("name_id", "group")}


def name_routes(ties: Ties, cluster: Cluster) -> list[tuple[Name, str]]:
    """Each name of these ties, and why it counts for the organisation."""
    names = list(Name.objects.filter(id__among=set(ties.name.tolist())).order_by("-uses", "id"))
    groups = {name: each.group for name, each in _placements([cluster.anchor_id, *ties.name.tolist()]).items()}

    def route(name: Name) -> str:
        if name.cluster_id != cluster.pk and not name.mark:
            return "Rolled up to it as a member of its family"
        if name.cluster_id != cluster.pk:
            return f"Marked {name.mark}, and credited to it by a decision"
        if name.pk == cluster.anchor_id:
            return "Its most used name"
        together = name.pk in groups and groups[name.pk] == groups.get(cluster.anchor_id)
        return "Grouped with it by the model" if together else "Joined to it through a decision"

    return [(name, route(name)) for name in names]


def decisions_behind(ties: Ties) -> QuerySet[Decision]:
    """Decisions on these ties' names, or on the names that those follow, and their articles' adjudications."""
    names = set(ties.name.tolist())
    names |= {placement.group for placement in _placements(names).values()}
    on_names = Q(id__in=Mention.objects.filter(name_id__among=names).values("decision_id"))
    return history().filter(on_names | Q(article_id__among=set(ties.article.tolist()), consensus__isnull=False))
