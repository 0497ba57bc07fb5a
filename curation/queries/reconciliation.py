"""Find the study's organisations for names from elsewhere.

A candidate is sure only where the study already has that spelling. Likeness ranks the rest, for a person to choose.
"""

from collections import defaultdict
from collections.abc import Sequence, Set
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from django.db.models import Case, Q, When

from curation.actions.recount import fold
from curation.formats.problems import counted
from curation.models import Cluster, Code, Name
from curation.queries.clusters import standing_cluster
from curation.queries.gold import ShownNames, shown_names, type_families
from curation.queries.search import matching_clusters, matching_names
from curation.queries.visible import visible_names
from linking.names.normalise import expand, split_words, tidy
from linking.names.placeholders import is_placeholder
from linking.names.words import core_words

ANY_TYPE = "organisation"
# Enough that one organisation's many spellings do not crowd out the next.
NAMES_COMPARED = 200
LEAST_ALIKE = 0.3
SAME_SPELLING, SAME_LETTERS, MOST_FOR_LIKENESS = 100.0, 99.0, 95.0


class Asked(NamedTuple):
    text: str
    types: Set[str]
    limit: int


class Candidate(NamedTuple):
    cluster: Cluster
    score: float
    sure: bool


class OrganisationTypes:
    def __init__(self) -> None:
        codes = Code.objects.filter(kind=Code.Kind.ORGANISATION, merged_into=None)
        self.labels = {ANY_TYPE: "Organisation", **dict(codes.values_list("key", "label"))}
        self._families = type_families()

    def of(self, cluster: Cluster) -> list[str]:
        """The narrowest first."""
        keys = dict.fromkeys([cluster.type, self._families.get(cluster.type, ""), ANY_TYPE])
        return [key for key in keys if key in self.labels]

    def rule_out(self, cluster: Cluster, wanted: Set[str]) -> bool:
        """A missing or predicted type rules out nothing."""
        is_known = cluster.type and cluster.type_source != Cluster.TypeSource.PREDICTED
        return bool(wanted and is_known and wanted.isdisjoint(self.of(cluster)))

    def describe(self, cluster: Cluster) -> str:
        predicted = " (predicted)" * (cluster.type_source == Cluster.TypeSource.PREDICTED)
        type_ = self.labels.get(cluster.type, "No type") + predicted
        return f"{type_}, {counted(cluster.size, 'name')}, {counted(cluster.uses, 'use')}"


def _letters(text: str) -> str:
    return " ".join(split_words(text)).casefold() or text


def _pieces(text: str) -> list[str]:
    """The words without legal forms, and the trigrams of their letters, which survive a slip or a lost space."""
    words = core_words([expand(word) for word in split_words(text)])
    letters = f" {''.join(words)} "
    return [*(f"<{word}>" for word in words), *(letters[start : start + 3] for start in range(len(letters) - 2))]


class _Spellings:
    def __init__(self, texts: Sequence[tuple[int, str]]) -> None:
        # Imported here, since it would add a second to the server's start.
        from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

        self.ids = np.array([name for name, _ in texts])
        self.by_letters = defaultdict(list)
        for name, text in texts:
            self.by_letters[_letters(text)].append(name)
        # Hashed, so that a word which the study lacks still counts against a likeness.
        self._count = HashingVectorizer(analyzer=_pieces, alternate_sign=False, norm=None, binary=True).transform
        counts = self._count([text for _, text in texts])
        self._weigh = TfidfTransformer().fit(counts).transform
        self._by_piece = self._weigh(counts).T.tocsr()

    def alike(self, texts: Sequence[str]) -> list[dict[int, float]]:
        """For each text, the nearest names with their cosines."""
        found = []
        for row in self._weigh(self._count(texts)) @ self._by_piece:
            near = np.flatnonzero(row.data >= LEAST_ALIKE)
            near = near[np.argsort(-row.data[near], kind="stable")[:NAMES_COMPARED]]
            found.append(dict(zip(self.ids[row.indices[near]].tolist(), row.data[near].tolist(), strict=True)))
        return found


_spellings = lru_cache(1)(_Spellings)


@lru_cache(1)
def _spellings_of(names: ShownNames) -> _Spellings:
    """In two steps, since uses change far more often than the names do."""
    return _spellings(tuple(sorted(names.texts.items())))


def candidates(batch: Sequence[Asked], types: OrganisationTypes) -> list[list[Candidate]]:
    shown, texts = shown_names(), [tidy(asked.text) for asked in batch]
    if not shown.texts or not batch:
        return [[] for _ in batch]
    spellings = _spellings_of(shown)
    scored = [{name: MOST_FOR_LIKENESS * cosine for name, cosine in near.items()} for near in spellings.alike(texts)]
    for text, scores in zip(texts, scored, strict=True):
        scores |= dict.fromkeys(spellings.by_letters.get(_letters(text), ()), SAME_LETTERS)
        scores |= dict.fromkeys(shown.among([text]), SAME_SPELLING)
    meanings = _meanings({name for scores in scored for name in scores})
    # People can give a cluster a name that no coder typed.
    canonical = defaultdict(list)
    for cluster, text in Cluster.objects.filter(live=True, canonical_name__in=texts).values_list(
        "id", "canonical_name"
    ):
        if text not in shown.ids:
            canonical[text].append(cluster)
    wanted = {cluster for each in (*(m.clusters for m in meanings.values()), *canonical.values()) for cluster in each}
    clusters = {cluster.pk: cluster for cluster in Cluster.objects.filter(id__among=wanted)}

    def rank(asked: Asked, text: str, scores: dict[int, float]) -> list[Candidate]:
        meant = [(score, meanings[name]) for name, score in scores.items() if name in meanings]
        meant += [(SAME_SPELLING, _Meaning([cluster], "")) for cluster in canonical[text]]
        by_id = standing_cluster(int(text)) if text.isdecimal() and len(text) < 18 else []
        clusters.update({cluster.pk: cluster for cluster in by_id})
        # A number may be this id by chance, so it is offered and never sure.
        meant += [(MOST_FOR_LIKENESS, _Meaning([cluster.pk], "")) for cluster in by_id]
        top = max((score for score, _ in meant), default=0)
        leading = [meaning for score, meaning in meant if score == top >= SAME_LETTERS]
        if any(each.mark == Name.Mark.PLACEHOLDER for each in leading) or (not leading and is_placeholder(text)):
            return []
        owners = {cluster for each in leading for cluster in each.clusters}
        is_sure = len(owners) == 1 and not any(each.mark for each in leading)
        best = {cluster: score for score, each in sorted(meant, key=lambda pair: pair[0]) for cluster in each.clusters}
        found = [
            Candidate(clusters[pk], round(score / 2, 1), False)
            if types.rule_out(clusters[pk], asked.types)
            else Candidate(clusters[pk], round(score, 1), is_sure and pk in owners)
            for pk, score in best.items()
        ]
        return sorted(found, key=lambda each: (-each.score, -each.cluster.uses, each.cluster.pk))[: asked.limit]

    return list(map(rank, batch, texts, scored))


class _Meaning(NamedTuple):
    clusters: list[int]
    mark: str


def _meanings(names: Set[int]) -> dict[int, _Meaning]:
    """A marked name stands for the organisations that it credits, if any."""
    rows = list(visible_names().filter(id__among=names).values_list("id", "cluster_id", "mark", "credits"))
    credited = visible_names().filter(id__among={name for *_, credits in rows for name in credits})
    owner = dict(credited.values_list("id", "cluster_id"))
    return {
        name: _Meaning([*filter(None, map(owner.get, credits) if mark else [cluster])], mark)
        for name, cluster, mark, credits in rows
    }


def suggestions(typed: str, count: int) -> list[Cluster]:
    """The cluster with that id, then those with that whole name, then the most used."""
    by_id = list(standing_cluster(int(typed))) if typed.isdecimal() and len(typed) < 18 else []
    exact = Q(id__in=matching_names(typed).filter(folded=fold(typed)).values("cluster_id"))
    first = Case(When(exact | Q(canonical_name__iexact=typed), then=0), default=1)
    return list(dict.fromkeys([*by_id, *matching_clusters(typed).order_by(first, "-uses", "id")[:count]]))[:count]
