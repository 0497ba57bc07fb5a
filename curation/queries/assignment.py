"""Which article a person codes next. A place on an article is taken by a coding, or by someone who has it in hand.

This reads past the blinding, but only who has coded what, never what they found.
"""

from django.db.models import Exists, F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from curation.models import Article, Assignment, Batch, Coding, User
from curation.models.batches import DEFAULT_CODINGS

OPEN = Article.Status.OPEN


def in_hand() -> QuerySet[Assignment]:
    return Assignment.objects.filter(held_until__gt=timezone.now(), coder__is_active=True)


def submitted() -> QuerySet[Coding]:
    return Coding.objects.filter(current=True, is_consensus=False)


def _count(rows: QuerySet) -> Subquery:
    counted = rows.filter(article=OuterRef("pk")).annotate(count=Func("id", function="COUNT")).values("count")
    return Subquery(counted, IntegerField())


def with_places_taken(articles: QuerySet[Article], but_for: User | None = None) -> QuerySet:
    holders = in_hand().exclude(coder=but_for) if but_for else in_hand()
    return articles.annotate(taken=_count(submitted()) + _count(holders))


def open_to(user: User) -> QuerySet:
    """The open articles of this person's batches that they have not coded, and that have a place for them."""
    closed_to = Batch.objects.filter(coders__isnull=False).exclude(coders=user)
    articles = Article.at_desk.filter(status=OPEN).exclude(batch__in=closed_to)
    uncoded = articles.filter(~Exists(submitted().filter(article=OuterRef("pk"), coder=user)))
    counted = with_places_taken(uncoded, but_for=user).alias(wanted=Coalesce("required_codings", DEFAULT_CODINGS))
    return counted.filter(Q(desk_only=True) | Q(taken__lt=F("wanted")))


def waiting_for(user: User) -> QuerySet:
    skipped = Assignment.objects.filter(article=OuterRef("pk"), coder=user).exclude(skip_reason="")
    return open_to(user).filter(~Exists(skipped))


def next_to_code(user: User) -> int | None:
    """The one in hand, then practice, then the oldest: so second codings follow first ones, and articles close."""
    waiting = waiting_for(user).order_by("id").values_list("id", flat=True)
    own = Assignment.objects.filter(coder=user, held_until__isnull=False).values_list("article_id", flat=True)
    practice = Article.at_desk.filter(batch__in=Batch.objects.filter(practice=True)).values_list("id", flat=True)
    for first in (own, practice):
        if (ids := list(first)) and (found := waiting.filter(id__among=ids).first()):
            return found
    return waiting.first()


def sees_suggestions(user: User, article: Article) -> bool:
    """With "one", an article always keeps an unassisted coding, and the quicker coder is not always the one helped."""
    setting = article.batch.suggestions if article.batch else Batch.Suggestions.NOBODY
    if setting != Batch.Suggestions.ONE:
        return setting == Batch.Suggestions.BOTH
    if article.desk_only:
        return (article.pk + user.pk) % 2 == 0
    others = [
        *in_hand().filter(article=article).exclude(coder=user).values_list("assisted", "coder__is_model"),
        *submitted().filter(article=article).values_list("assisted", "coder__is_model"),
    ]
    return article.places > 1 and not any(map(any, others)) and len(others) >= article.pk % article.places


def desk_in_use() -> bool:
    return Article.at_desk.filter(status=OPEN).exists() or Assignment.objects.exists()
