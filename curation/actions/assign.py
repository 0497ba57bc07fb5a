"""Hand articles to coders. Writers take turns, so ten people who ask at once get ten places."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from curation.actions.writing import require_role, study_transaction
from curation.errors import Refused
from curation.models import Article, Assignment, Coding, Recoding, Role, User
from curation.prepared import prepared_first
from curation.queries.assignment import OPEN, assignment_of, in_hand, is_open_to, next_to_code, sees_suggestions
from curation.queries.recoding import next_to_recode, recodings_of
from curation.queries.visible import own_coding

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
    # The requests for recoding that submitting it answers.
    recodings: Sequence[Recoding] = ()

    @property
    def start(self) -> Coding | None:
        """What the screen is filled with."""
        return self.earlier or (self.recodings[0].start if self.recodings else None)


def take_next(user: User) -> Task | None:
    require_role(user, Role.CODER)
    with study_transaction():
        found = next_to_code(user)
        if sent_back := next_to_recode(user):
            started = in_hand().filter(coder=user, article_id=found or 0, draft__isnull=False)
            if not started.exists():
                return _later(user, desk_article(sent_back))
        return _hold(user, desk_article(found)) if found else None


def take(user: User, article_id: int) -> Task:
    """An article that the person asked for: to code, to correct, or to code once more after it has closed."""
    require_role(user, Role.CODER)
    with study_transaction():
        article = desk_article(article_id)
        if is_open_to(user, article_id):
            return _hold(user, article)
        earlier = own_coding(user.pk, article.pk)
        own = Assignment.objects.filter(article=article, coder=user)
        if article.status == OPEN and not earlier and not article.statement:
            raise Refused(f"No statement was found for {article}. An admin must load one before it can be coded.")
        if article.status == OPEN and not earlier and not own.filter(draft__isnull=False).exists():
            raise Refused(f"{article} has all the coders it needs, or is in a batch that you do not work on.")
        return _later(user, article)


def release(admin: User, assignment_id: int) -> None:
    """Free a place for someone else. Its draft stays with its coder."""
    require_role(admin, Role.ADMIN)
    with study_transaction():
        in_hand().filter(pk=assignment_id).update(held_until=timezone.now())


def desk_article(article_id: int) -> Article:
    article = prepared_first(lambda pk: Article.at_desk.filter(pk=pk), article_id)
    if article is None:
        raise Refused("There is no such article.")
    return article


def _later(user: User, article: Article) -> Task:
    """A correction or a further coding, which takes none of the article's own places."""
    own = Assignment.objects.get_or_create(article=article, coder=user)[0]
    if recodings := recodings_of(user, article.pk):
        until = timezone.now() + (STARTED if own.draft else LOOKED_AT)
        Recoding.objects.filter(id__among=[each.pk for each in recodings]).update(holder=user, held_until=until)
    return Task(article, own, own_coding(user.pk, article.pk), False, recodings)


def _hold(user: User, article: Article) -> Task:
    own = assignment_of(user, article.pk) or Assignment(article=article, coder=user)
    shown = sees_suggestions(user, article)
    own.assisted |= shown
    own.held_until, own.skip_reason = timezone.now() + (STARTED if own.draft else LOOKED_AT), ""
    own.save()
    return Task(article, own, None, shown)
