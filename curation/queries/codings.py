"""The visible codings of closed articles, as plain ties."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from curation.alignment import Pair, Tie
from curation.answering import Pooling
from curation.models import Article, Coding, Dyad, Relation
from curation.models.questions import Answers
from curation.prepared import prepared
from curation.queries.codebook import surviving_ids
from curation.queries.questions import pooling
from curation.queries.visible import staged_codings, visible_codings
from curation.rebasing import rebased

ARTICLES_AT_ONCE = 2_000
# As text, since most are empty and need no parsing.
_ANSWERS = Cast("answers", TextField())
_CODING = (
    "id",
    "article_id",
    "coder_id",
    "is_consensus",
    "settles",
    _ANSWERS,
    "codebook_version",
    "reread",
    "builds_on",
)
_RELATION = ("coding_id", "author_id", "relationship_id", "name_id", "organisation_type_id", _ANSWERS)
_DYAD = ("run_id", "state", "article_id", "name_a_id", "name_b_id")


@dataclass(slots=True)
class Side:
    coding: int
    coder: int
    ties: list[Tie] = field(default_factory=list)
    answers: Answers = field(default_factory=dict)
    # Only for the ties that have any.
    tie_answers: dict[Tie, Answers] = field(default_factory=dict)
    codebook_version: int = 1
    reread: bool = False
    builds_on: int | None = None


@dataclass(slots=True)
class Coded:
    article: int
    originals: list[Side] = field(default_factory=list)
    consensus: Side | None = None
    settled: Collection[int] = ()
    linked: set[Pair] = field(default_factory=set)
    pooling: Pooling = field(default_factory=Pooling)
    # By coding, the recodings as they are read beside the consensus.
    rebased: dict[int, Side] = field(default_factory=dict)

    @property
    def sides(self) -> list[Side]:
        """What must agree: the consensus stands in for the codings that it settles."""
        unsettled = [self.rebased.get(side.coding, side) for side in self.originals if side.coding not in self.settled]
        return [self.consensus, *unsettled] if self.consensus else unsettled

    @property
    def version(self) -> str:
        return "-".join(str(side.coding) for side in self.sides)


def closed_article_ids() -> list[int]:
    return list(Article.objects.exclude(status=Article.Status.OPEN).order_by("id").values_list("id", flat=True))


def has_double_coding() -> bool:
    """Whether any closed article has two codings."""
    if Article.objects.filter(status__in=[Article.Status.AGREED, Article.Status.DISPUTED]).exists():
        return True
    adjudicated = visible_codings().filter(article__status=Article.Status.ADJUDICATED, is_consensus=True)
    return adjudicated.filter(settles__1__isnull=False).exists()


def coded_articles(article_ids: Collection[int], run_id: int | None, staged_by: int | None = None) -> Iterator[Coded]:
    """Each closed article among these, in order of id, with the names that the run's dyads link in it.

    With `staged_by`, the articles that this job is loading.
    """
    ordered = sorted(article_ids)
    for start in range(0, len(ordered), ARTICLES_AT_ONCE):
        yield from _read(ordered[start : start + ARTICLES_AT_ONCE], run_id, staged_by)


def _of_articles(codings: QuerySet[Coding], article_ids: list[int]) -> "QuerySet[Coding, Any]":
    return codings.filter(article_id__among=article_ids).order_by("article_id", "id").values_list(*_CODING)


def _read(article_ids: list[int], run_id: int | None, staged_by: int | None) -> Iterator[Coded]:
    articles: dict[int, Coded] = {}
    sides: dict[int, Side] = {}
    rules = pooling()
    if staged_by:
        codings = list(_of_articles(staged_codings(staged_by), article_ids))
    else:
        codings = prepared(lambda ids: _of_articles(visible_codings(), ids), article_ids)
    for coding, article, coder, is_consensus, settles, given, *made in codings:
        coded = articles.setdefault(article, Coded(article, pooling=rules))
        side = sides[coding] = Side(coding, coder, [], {} if given == "{}" else json.loads(given), {}, *made)
        if is_consensus:
            coded.consensus, coded.settled = side, settles
        else:
            coded.originals.append(side)
    recoded = [
        (coded, side, side.builds_on)
        for coded in articles.values()
        for side in coded.originals
        if side.builds_on and side.builds_on in coded.settled and side.coding not in coded.settled
    ]
    if superseded := {start for *_, start in recoded} - sides.keys():
        for coding, coder, own in Coding.objects.filter(id__among=superseded).values_list("id", "coder_id", "answers"):
            sides[coding] = Side(coding, coder, answers=own)
    # Each of these codings is in sight, or was settled by a consensus that is.
    relations = prepared(lambda ids: Relation.objects.filter(coding_id__among=ids).values_list(*_RELATION), sides)
    surviving = surviving_ids()
    answered: dict[tuple[int, Tie], list[Answers]] = defaultdict(list)
    for coding, author, relationship, name, organisation_type, given in relations:
        tie = Tie(author, surviving[relationship], name, surviving.get(organisation_type))
        sides[coding].ties.append(tie)
        if given != "{}":
            answered[coding, tie].append(json.loads(given))
    times = Counter((coding, tie) for coding in {coding for coding, _ in answered} for tie in sides[coding].ties)
    for (coding, tie), repeats in answered.items():
        sides[coding].tie_answers[tie] = rules.shared(repeats + [{}] * (times[coding, tie] - len(repeats)))
    # The state is tested here because SQLite would otherwise walk the queue's index, which holds the whole run.
    dyads = prepared(lambda ids: Dyad.objects.filter(article_id__among=ids).values_list(*_DYAD), articles)
    for run, state, article, a, b in dyads:
        if run == run_id and state in Dyad.LINKED:
            articles[article].linked.add((a, b))
    for coded, side, start in recoded:
        if coded.consensus:
            coded.rebased[side.coding] = rebased(side, sides[start], coded.consensus, coded.linked)
    return iter(articles.values())
