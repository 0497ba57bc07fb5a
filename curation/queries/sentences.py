"""The sentences in which names are used."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import QuerySet

from curation.models import Article
from curation.models.questions import Answers
from curation.queries.codebook import surviving_codes
from curation.queries.questions import with_outside_text
from curation.queries.settled import settled_answers
from curation.queries.visible import visible_relations
from linking.text.sentences import Statement, spells

_WITHOUT_A_MATCH = 240
_BEFORE, _AFTER = 170, 90
_TIES_LISTED = 4
_USES_READ = 100


@dataclass(frozen=True)
class Sentence:
    article: Article
    before: str
    name: str
    after: str
    ties: tuple[str, ...] = ()
    more_ties: int = 0


def sentence_of(
    article: Article, *names: str, author: str = "", ties: Collection[str] = (), answers: Answers | None = None
) -> Sentence:
    """The sentence of the first name that the statement or the answers' outside text holds, or else the opening."""
    text = with_outside_text(article.statement, answers or {})
    statement = Statement(text)
    likeliest = sorted(names, key=lambda name: not spells(text, name))
    found = next(filter(None, (statement.passage(name, author) for name in likeliest)), None)
    listed, more = tuple(ties)[:_TIES_LISTED], max(0, len(ties) - _TIES_LISTED)
    if found is None:
        return Sentence(article, text[:_WITHOUT_A_MATCH] + "…" * (len(text) > _WITHOUT_A_MATCH), "", "", listed, more)
    start, name_start, name_end, end = found
    before, after = text[start:name_start], text[name_end:end]
    if len(before) > _BEFORE:
        before = "… " + before[-_BEFORE:].partition(" ")[2]
    if len(after) > _AFTER:
        after = after[:_AFTER].rpartition(" ")[0] + " …"
    return Sentence(article, before, text[name_start:name_end], after, listed, more)


def articles_using(names: Collection[int]) -> QuerySet:
    relations = visible_relations().filter(name_id__among=names)
    return relations.order_by("coding__article_id").values_list("coding__article_id", flat=True).distinct()


def first_articles(name: int, count: int) -> list[int]:
    """Those in which it was coded first, found without reading every use of a large organisation."""
    uses = visible_relations().filter(name_id=name).order_by("id").values_list("coding__article_id", flat=True)
    first = dict.fromkeys(uses[:_USES_READ])
    return list(first if len(first) >= count else dict.fromkeys(uses.all()))[:count]


def sentences(names: Collection[int], article_ids: Collection[int]) -> list[Sentence]:
    ties: dict[int, dict[str, tuple[str, str]]] = defaultdict(dict)
    # The names are tested here, or the database would walk every use of a large organisation.
    relations = visible_relations().filter(coding__article_id__among=article_ids).order_by("id")
    columns = ("name_id", "coding__article_id", "name__text", "author__name", "relationship_id")
    codes = surviving_codes()
    for name, article, text, author, code in relations.values_list(*columns):
        if name in names:
            relationship = codes[code].label
            ties[article].setdefault(f"{author}: {relationship}" if author else relationship, (text, author or ""))
    found, answers = [], settled_answers(ties)
    for article in Article.objects.filter(id__among=ties).order_by("id"):
        text, author = next(iter(ties[article.pk].values()))
        found.append(sentence_of(article, text, author=author, ties=ties[article.pk], answers=answers.get(article.pk)))
    return found
