"""What is still wanted of the articles that were sent back, and of whom."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from curation.models import Article, Assignment, Batch, Coding, Decision, Readjudication, Recoding, User
from curation.prepared import prepared
from curation.queries.assignment import coding_people

_STANDING = Q(decision__undone_by__isnull=True)


def waiting_recodings() -> QuerySet[Recoding]:
    return Recoding.objects.filter(_STANDING, coding=None)


def waiting_readjudications() -> QuerySet[Readjudication]:
    answered = Coding.objects.filter(
        article=OuterRef("article"), id__gt=OuterRef("after"), is_consensus=True, current=True
    )
    return Readjudication.objects.filter(_STANDING, ~Exists(answered))


def sent_for_adjudication(article_ids: Collection[int]) -> set[int]:
    if not prepared(lambda: Readjudication.objects.values_list("id")[:1]):
        return set()
    return set(waiting_readjudications().filter(article_id__among=article_ids).values_list("article_id", flat=True))


def recodings_open_to(user: User) -> QuerySet[Recoding]:
    """Their own, and those for which they may stand in. Nobody gives two of one request's codings of an article."""
    skipped = Assignment.objects.filter(article=OuterRef("article")).exclude(skip_reason="")
    beside = Recoding.objects.filter(decision=OuterRef("decision"), article=OuterRef("article"))
    has_another = beside.exclude(pk=OuterRef("pk")).filter(Q(coder=user) | Q(holder=user, coding__isnull=False))
    members = Batch.coders.through.objects.filter(batch=OuterRef("article__batch"))
    vacant = Q(coder=None) | ~Q(coder__in=coding_people()) | Exists(skipped.filter(coder=OuterRef("coder")))
    free = Q(held_until=None) | Q(held_until__lt=timezone.now()) | Q(holder=user)
    may_stand_in = vacant & ~Exists(has_another) & (~Exists(members) | Exists(members.filter(user=user)))
    return waiting_recodings().filter(free, Q(coder=user) | may_stand_in)


def recodings_waiting_for(user: User) -> QuerySet[Recoding]:
    skipped = user.assignments.exclude(skip_reason="").values("article_id")
    return recodings_open_to(user).exclude(article_id__in=skipped)


def hidden_from(user: User) -> list[int]:
    """The articles whose answers a coder must not see before giving their own. A curator can export them anyway."""
    return [] if user.is_curator else list(recodings_waiting_for(user).values_list("article_id", flat=True))


def count_to_recode(user: User) -> int:
    return recodings_waiting_for(user).values("article_id").distinct().count() if Recoding.objects.exists() else 0


def next_to_recode(user: User) -> int | None:
    """The one in hand, then their own, then any."""
    if not prepared(lambda: waiting_recodings().values_list("id")[:1]):
        return None
    waiting = recodings_waiting_for(user).order_by("id").values_list("article_id", flat=True)
    choices = (waiting.filter(holder=user), waiting.filter(coder=user), waiting)
    return next(filter(None, (choice.first() for choice in choices)), None)


def recodings_of(user: User, article_id: int) -> list[Recoding]:
    """What one coding by this person would answer: one place of each request."""
    if not prepared(lambda pk: Recoding.objects.filter(article_id=pk, coding=None).values_list("id"), article_id):
        return []
    places = recodings_open_to(user).filter(article_id=article_id).select_related("decision__user", "start")
    best_last = sorted(places, key=lambda place: (place.coder_id == user.pk, place.holder_id == user.pk, -place.pk))
    return sorted({place.decision_id: place for place in best_last}.values(), key=lambda place: place.pk)


def standing_requests(article: Article) -> QuerySet[Decision]:
    """Those that still wait for work on this article."""
    recode, adjudicate = (
        rows.filter(article=article).values("decision_id") for rows in (waiting_recodings(), waiting_readjudications())
    )
    return Decision.objects.filter(Q(id__in=recode) | Q(id__in=adjudicate)).select_related("user").order_by("id")
