"""An ambiguous name's sentences, with the organisation that each is taken to mean."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from curation.actions.recount import fold
from curation.models import Article, Cluster, Name, Placement, RegistryRecord, Study
from curation.queries.crediting import meanings
from curation.queries.registry import SURE_TO_LINK, current_ids, linked_clusters, records_by_id
from curation.queries.sentences import Sentence, articles_using, sentence_of
from curation.queries.visible import visible_names


class Suggestion(NamedTuple):
    record: RegistryRecord
    score: float
    reasons: list[str]
    # The study's organisation that is linked to the record, and the name by which to assign it if that is safe.
    cluster: Cluster | None
    target: int | None


class Use(NamedTuple):
    sentence: Sentence
    # The name itself where the default holds.
    target: Name
    suggestion: Suggestion | None


def uses_of(name: Name, query: str) -> tuple[list[Use], list[tuple[Name, int]]]:
    """The uses whose statements hold every word of the query, and each meaning's number of articles in all."""
    meant, used = meanings(name.pk)[name.pk], list(articles_using([name.pk]))
    targets = visible_names().filter(cluster__isnull=False).select_related("cluster").in_bulk({*meant.values()})
    target_of = {article: targets.get(meant.get(article, 0), name) for article in used}
    words, suggested = fold(query).split(), suggestions(name)
    articles = Article.objects.filter(id__among=used).only("identifier", "statement").order_by("id")
    found = [
        Use(_nearest(article, name, words), target_of[article.pk], suggested.get(article.pk))
        for article in articles
        if not words or all(map(fold(article.statement).__contains__, words))
    ]
    return found, Counter(target_of.values()).most_common()


def suggestions(name: Name) -> dict[int, Suggestion]:
    """By article, the record that the last recluster found likeliest in the name's context there."""
    placed = Placement.objects.filter(run__in=Study.objects.values("grouping"), name=name)
    stored = placed.values_list("meanings", flat=True).first()
    if not stored:
        return {}
    current = current_ids({id for _, id, _, _ in stored})
    records, linked, found = records_by_id({*current.values()}), linked_clusters({*current.values()}), {}
    for article, id, score, reasons in stored:
        if record := records.get(current.get(id, "")):
            cluster = next(iter(linked[record.identifier]), None)
            target = None if cluster is None else name.pk if cluster.pk == name.cluster_id else cluster.anchor_id
            found[article] = Suggestion(record, score, reasons, cluster, target if score >= SURE_TO_LINK else None)
    return found


def _nearest(article: Article, name: Name, words: Collection[str]) -> Sentence:
    """The name's sentence if it holds a word searched for, else that word's."""
    own = sentence_of(article, name.text)
    if not words or any(word in fold(own.before + own.name + own.after) for word in words):
        return own
    return sentence_of(article, *words)
