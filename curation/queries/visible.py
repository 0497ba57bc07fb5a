"""The one gate to codings. While an article is open, a coding is its own coder's alone, whatever anyone's role.

A practice article never closes, so its codings reach no reader of the study.
"""

from django.db.models import Exists, OuterRef, Q, QuerySet

from curation.models import Article, Coding, Name, Relation, User
from curation.prepared import prepared_first


def _may_see(viewer: User | None, path: str = "") -> Q:
    unblinded = ~Q(**{f"{path}article__status": Article.Status.OPEN})
    if viewer is not None:
        unblinded |= Q(**{f"{path}coder": viewer, f"{path}article__desk_only": False})
    return unblinded & Q(**{f"{path}current": True, f"{path}staged_by__isnull": True})


def visible_codings(viewer: User | None = None) -> QuerySet[Coding]:
    """Current codings and consensuses. Without a viewer: those that queues, counts, models and exports may use."""
    return Coding.with_staged.filter(_may_see(viewer))


def visible_relations(viewer: User | None = None) -> QuerySet[Relation]:
    return Relation.objects.filter(_may_see(viewer, "coding__"))


def own_codings(coder: User) -> QuerySet[Coding]:
    """A person's own current codings, practice included."""
    return Coding.objects.filter(coder=coder, current=True, is_consensus=False)


def own_coding(coder_id: int, article_id: int) -> Coding | None:
    return prepared_first(lambda coder, article: own_codings(coder).filter(article_id=article), coder_id, article_id)


def staged_codings(job_id: int) -> QuerySet[Coding]:
    """What a load is about to publish, for that load alone."""
    return Coding.with_staged.filter(staged_by=job_id, current=True)


def practice_codings(viewer: User) -> QuerySet[Coding]:
    """Everyone's codings of the practice articles that the viewer has coded, and their consensuses."""
    done = own_codings(viewer).filter(article__desk_only=True).values("article_id")
    return Coding.objects.filter(article_id__in=done, current=True)


def visible_names() -> QuerySet[Name]:
    # Uses are counted from `visible_relations` alone.
    return Name.objects.filter(uses__gt=0)


def blind_codings() -> QuerySet[Coding]:
    """Each coder's last blind coding of each closed article, even where a later correction has superseded it."""
    blind = Coding.objects.filter(blind=True, is_consensus=False)
    later = blind.filter(article=OuterRef("article"), coder=OuterRef("coder"), id__gt=OuterRef("id"))
    # Only a superseded coding can have a later one, which spares most rows the search.
    return blind.exclude(article__status=Article.Status.OPEN).filter(Q(current=True) | ~Exists(later))


def closed_history() -> QuerySet[Coding]:
    """Every coding and consensus that closed articles have had, superseded ones too."""
    return Coding.objects.exclude(article__status=Article.Status.OPEN)


def blind_relations() -> QuerySet[Relation]:
    return Relation.objects.filter(coding__in=blind_codings())
