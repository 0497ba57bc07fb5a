"""Which article a person codes next. A place on an article is taken by a coding, or by someone who has it in hand.

This reads past the blinding, but only who has coded what, never what they found.
"""

from collections.abc import Iterator

from django.db import connection
from django.db.models import Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from curation.models import Article, Assignment, Batch, Coding, Recoding, User
from curation.models.batches import DEFAULT_CODINGS
from curation.prepared import prepared, prepared_first

OPEN = Article.Status.OPEN


def in_hand() -> QuerySet[Assignment]:
    return Assignment.objects.filter(held_until__gt=timezone.now(), coder__is_active=True)


def assignment_of(user: User, article_id: int) -> Assignment | None:
    return prepared_first(lambda coder, pk: Assignment.objects.filter(coder=coder, article_id=pk), user, article_id)


def submitted() -> QuerySet[Coding]:
    return Coding.objects.filter(current=True, is_consensus=False)


def _count(rows: QuerySet) -> Subquery:
    counted = rows.filter(article=OuterRef("pk")).annotate(count=Func("id", function="COUNT")).values("count")
    return Subquery(counted, IntegerField())


def with_places_taken(articles: QuerySet[Article]) -> QuerySet:
    return articles.annotate(taken=_count(submitted()) + _count(in_hand()))


# Written out because it runs between every two articles, and the ORM takes ten times as long to build it as to run it.
# The "+ 0" keeps SQLite from reading all of a person's codings for each article.
_SUBMITTED = (
    "curation_coding c WHERE c.article_id = a.id AND c.current AND NOT c.is_consensus AND c.staged_by_id IS NULL"
)
_OPEN_TO = f"""
    FROM curation_article a
    WHERE a.status = 'open' AND a.staged_by_id IS NULL AND a.statement <> ''
    AND (
        NOT EXISTS (SELECT 1 FROM curation_batch_coders m WHERE m.batch_id = a.batch_id)
        OR EXISTS (SELECT 1 FROM curation_batch_coders m WHERE m.batch_id = a.batch_id AND m.user_id = %(user)s)
    )
    AND NOT EXISTS (SELECT 1 FROM {_SUBMITTED} AND c.coder_id + 0 = %(user)s)
    AND (
        a.desk_only OR COALESCE(a.required_codings, {DEFAULT_CODINGS}) > (SELECT COUNT(*) FROM {_SUBMITTED}) + (
            SELECT COUNT(*) FROM curation_assignment h JOIN curation_user u ON u.id = h.coder_id
            WHERE h.article_id = a.id AND h.held_until > %(now)s AND h.coder_id <> %(user)s AND u.is_active
        )
    )"""
_WAITING = f"""{_OPEN_TO} AND NOT EXISTS (
    SELECT 1 FROM curation_assignment s WHERE s.article_id = a.id AND s.coder_id = %(user)s AND s.skip_reason <> ''
)"""
_HELD = "AND a.id IN (SELECT article_id FROM curation_assignment WHERE coder_id = %(user)s AND held_until IS NOT NULL)"


def _ask(sql: str, user: User, **more: int) -> list[int]:
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        cursor.execute(sql, {"user": user.pk, "now": now, **more})
        return [row[0] for row in cursor.fetchall()]


def is_open_to(user: User, article_id: int) -> bool:
    """Whether it is open, in one of the person's batches, not coded by them, and has a place for them."""
    return bool(_ask(f"SELECT a.id {_OPEN_TO} AND a.id = %(article)s", user, article=article_id))


def count_waiting(user: User) -> int:
    return _ask(f"SELECT COUNT(*) {_WAITING}", user)[0]


def next_to_code(user: User) -> int | None:
    """The one in hand, then practice, then the oldest: so second codings follow first ones, and articles close."""
    firsts = (_ask(f"SELECT a.id {_WAITING} {among} ORDER BY a.id LIMIT 1", user) for among in _preferred())
    return next((found[0] for found in firsts if found), None)


def _preferred() -> Iterator[str]:
    yield _HELD
    # Given as numbers, or PostgreSQL would guess that half the batches are practice, and try every open article.
    if practice := prepared(lambda: Batch.objects.filter(practice=True).values_list("id", flat=True)):
        yield f"AND a.id IN (SELECT id FROM curation_article WHERE batch_id IN ({', '.join(map(str, practice))}))"
    yield ""


def likely_next(user: User, count: int) -> list[int]:
    return _ask(f"SELECT a.id {_WAITING} ORDER BY a.id LIMIT %(count)s", user, count=count)


def sees_suggestions(user: User, article: Article) -> bool:
    """With "one", an article always keeps an unassisted coding, and the quicker coder is not always the one helped."""
    setting = article.batch.suggestions if article.batch else Batch.Suggestions.NOBODY
    if setting == Batch.Suggestions.NOBODY:
        return False
    if setting == Batch.Suggestions.BOTH:
        # Where the model is the other coder, its suggestions are that coder's blind coding.
        return not submitted().filter(article=article, coder__is_model=True).exists()
    if article.desk_only:
        return (article.pk + user.pk) % 2 == 0
    others = [
        *in_hand().filter(article=article).exclude(coder=user).values_list("assisted", "coder__is_model"),
        *submitted().filter(article=article).values_list("assisted", "coder__is_model"),
    ]
    return article.places > 1 and not any(map(any, others)) and len(others) >= article.pk % article.places


def desk_in_use() -> bool:
    return bool(
        prepared(lambda: Article.at_desk.filter(status=OPEN).values_list("id")[:1])
        or prepared(lambda: Assignment.objects.values_list("id")[:1])
        or prepared(lambda: Recoding.objects.values_list("id")[:1])
    )


def coding_people() -> QuerySet[User]:
    """Those who can sign in to code."""
    never_invited = Q(imported=True, password__startswith="!")
    return User.objects.filter(is_active=True, is_model=False).exclude(never_invited).order_by("username")
