"""An ambiguous name's sentences, with the organisation that each is taken to mean."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from curation.actions.recount import fold
from curation.models import Article, Name
from curation.queries.crediting import meanings
from curation.queries.sentences import Sentence, articles_using, sentence_of
from curation.queries.visible import visible_names


class Use(NamedTuple):
    sentence: Sentence
    # The name itself where the default holds.
    target: Name


def uses_of(name: Name, query: str) -> tuple[list[Use], list[tuple[Name, int]]]:
    """The uses whose statements hold every word of the query, and each meaning's number of articles in all."""
    meant, used = meanings(name.pk)[name.pk], list(articles_using([name.pk]))
    targets = visible_names().filter(cluster__isnull=False).select_related("cluster").in_bulk({*meant.values()})
    target_of = {article: targets.get(meant.get(article, 0), name) for article in used}
    words = fold(query).split()
    articles = Article.objects.filter(id__among=used).only("identifier", "statement").order_by("id")
    found = [
        Use(_nearest(article, name, words), target_of[article.pk])
        for article in articles
        if not words or all(map(fold(article.statement).__contains__, words))
    ]
    return found, Counter(target_of.values()).most_common()


def _nearest(article: Article, name: Name, words: Collection[str]) -> Sentence:
    """The name's sentence if it holds a word searched for, else that word's."""
    own = sentence_of(article, name.text)
    if not words or any(word in fold(own.before + own.name + own.after) for word in words):
        return own
    return sentence_of(article, *words)
