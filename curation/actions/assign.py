"""Hand articles to coders. Writers take turns, so ten people who ask at once get ten places."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from curation.actions.writing import require_role, study_transaction
from curation.errors import Refused
from curation.models import Article, Assignment, Coding, Role, User
from curation.queries.assignment import OPEN, in_hand, is_open_to, next_to_code, sees_suggestions
from curation.queries.visible import own_codings

# How long a place is kept for someone who has only looked, and for someone who has started.
LOOKED_AT = timedelta(hours=1)
STARTED = timedelta(days=7)


@dataclass(frozen=True)
class Task:
    article: Article
    assignment: Assignment
    # The person's own coding, where this is a correction.
    earlier: Coding | None
    shows_suggestions: bool


def take_next(user: User) -> Task | None:
    require_role(user, Role.CODER)
    with study_transaction():
        found = next_to_code(user)
        return _hold(user, _article(found)) if found else None


def take(user: User, article_id: int) -> Task:
    """An article that the person asked for: to code, to correct, or to code once more after it has closed."""
    require_role(user, Role.CODER)
    with study_transaction():
        article = _article(article_id)
        if is_open_to(user, article_id):
            return _hold(user, article)
        earlier = own_codings(user).filter(article=article).first()
        own = Assignment.objects.filter(article=article, coder=user)
        if article.status == OPEN and not earlier and not article.statement:
            raise Refused(f"No statement was found for {article}. An admin must load one before it can be coded.")
        if article.status == OPEN and not earlier and not own.filter(draft__isnull=False).exists():
            raise Refused(f"{article} has all the coders it needs, or is in a batch that you do not work on.")
        return Task(article, own.get_or_create(article=article, coder=user)[0], earlier, shows_suggestions=False)


def release(admin: User, assignment_id: int) -> None:
    """Free a place for someone else. Its draft stays with its coder."""
    require_role(admin, Role.ADMIN)
    with study_transaction():
        in_hand().filter(pk=assignment_id).update(held_until=timezone.now())


def _article(article_id: int) -> Article:
    article = Article.at_desk.select_related("batch").filter(pk=article_id).first()
    if article is None:
        raise Refused("There is no such article.")
    return article


def _hold(user: User, article: Article) -> Task:
    own = Assignment.objects.filter(article=article, coder=user).first() or Assignment(article=article, coder=user)
    shown = sees_suggestions(user, article)
    own.assisted |= shown
    own.held_until, own.skip_reason = timezone.now() + (STARTED if own.draft else LOOKED_AT), ""
    own.save()
    return Task(article, own, None, shown)
