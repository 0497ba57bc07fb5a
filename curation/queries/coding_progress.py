"""How far coding has come, and how fast it goes. Nothing here depends on what a coding holds."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import median

from django.db.models import Count, Q

from curation.models import Article, Assignment, Batch, Coding, User
from curation.queries.assignment import OPEN, coding_people, count_waiting, submitted
from curation.queries.recoding import count_to_recode


@dataclass
class Pace:
    codings: int = 0
    assisted: int = 0
    skipped: int = 0
    times: list[int] = field(default_factory=list)

    @property
    def median_time(self) -> str:
        if not self.times:
            return ""
        minutes, seconds = divmod(round(median(self.times)), 60)
        return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"


@dataclass
class BatchProgress:
    # None stands for the open articles that are in no batch.
    batch: Batch | None
    articles: int = 0
    closed: int = 0
    codings: int = 0
    wanted: int = 0
    pace: Pace = field(default_factory=Pace)


def batch_progress() -> list[BatchProgress]:
    found: dict[int | None, BatchProgress] = {
        batch.pk: BatchProgress(batch) for batch in Batch.objects.prefetch_related("coders").order_by("id")
    }
    found[None] = BatchProgress(None)
    articles = Article.at_desk.filter(Q(batch__isnull=False) | Q(status=OPEN) & ~Q(statement=""))
    held = dict(submitted().filter(article__status=OPEN).values_list("article_id").annotate(Count("id")))
    everyone = coding_people().count()
    for article in articles.only("batch_id", "status", "required_codings"):
        progress = found[article.batch_id]
        practice = progress.batch and progress.batch.practice
        wanted = (len(progress.batch.coders.all()) or everyone) if progress.batch and practice else article.places
        progress.articles += 1
        progress.closed += article.status != OPEN
        progress.wanted += wanted
        progress.codings += min(held.get(article.pk, 0), wanted) if article.status == OPEN else wanted
    for batch_id, pace in paces("article__batch_id").items():
        found[batch_id].pace = pace
    return [progress for progress in found.values() if progress.batch or progress.articles]


def coding_summary(user: User) -> dict[str, object]:
    to_recode, pace = count_to_recode(user), paces("coder_id", coder=user).get(user.pk, Pace())
    return {"waiting": count_waiting(user) + to_recode, "to_recode": to_recode, "pace": pace}


def paces(by: str, **where: object) -> dict[int | None, Pace]:
    """The work done on the Code screen, for each value of the column `by`. A correction adds nothing."""
    found: dict[int | None, Pace] = defaultdict(Pace)
    made_here = Coding.objects.filter(is_consensus=False, **where).exclude(key="")
    for group, current, assisted, seconds in made_here.values_list(by, "current", "assisted", "seconds"):
        found[group].codings += current
        found[group].assisted += current and assisted
        if seconds is not None:
            found[group].times.append(seconds)
    skips = Assignment.objects.filter(**where).exclude(skip_reason="").values_list(by, flat=True)
    for group, count in Counter(skips).items():
        found[group].skipped = count
    return dict(found)


def paces_by_coder(**where: object) -> list[tuple[User, Pace]]:
    found = paces("coder_id", **where)
    return [(user, found[user.pk]) for user in User.objects.filter(id__among=found).order_by("username")]
