"""An admin's batches: their rules, their people and their articles."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from hashlib import blake2b

from curation.actions.store_coding import close_full
from curation.actions.writing import require_role, study_transaction, update_rows
from curation.errors import Refused, Stale
from curation.formats import limits
from curation.models import Article, Author, Batch, Coding, Role, Study, User
from curation.models.batches import DEFAULT_CODINGS
from curation.queries.assignment import OPEN, with_places_taken


@dataclass(frozen=True)
class Rules:
    name: str
    required_codings: int = DEFAULT_CODINGS
    double_share: int = 100
    suggestions: str = Batch.Suggestions.NOBODY
    coders: Collection[User] = ()


def create_batch(
    admin: User, rules: Rules, article_ids: Collection[int], most: int | None = None, practice: bool = False
) -> Batch:
    require_role(admin, Role.ADMIN)
    with study_transaction():
        batch = Batch(practice=practice)
        _set(batch, rules)
        add_articles(admin, batch, article_ids, most)
    return batch


def change_batch(admin: User, batch_id: int, version: str, rules: Rules) -> int:
    """Returns how many articles closed because they now have all the codings they require."""
    require_role(admin, Role.ADMIN)
    with study_transaction() as study:
        batch = Batch.objects.get(pk=batch_id)
        before = version_of(batch)
        _set(batch, rules)
        if version != before != version_of(batch):
            raise Stale("Someone changed this batch meanwhile. Your settings are kept: save again to replace theirs.")
        return _share_out(study, batch)


def add_articles(admin: User, batch: Batch, article_ids: Collection[int], most: int | None = None) -> int:
    """Those of them that are open and in no batch; with `most`, a random sample of that size."""
    require_role(admin, Role.ADMIN)
    with study_transaction() as study:
        free = Article.objects.filter(id__among=article_ids, status=OPEN, batch=None).exclude(statement="")
        if batch.practice:
            # A coding that was made for the study must not leave it.
            free = free.filter(codings=None).exclude(assignments__draft__isnull=False)
        chosen = _shuffled(free.values_list("id", "identifier"), "sample")[:most]
        if not chosen:
            kind = "uncoded" if batch.practice else "open"
            raise Refused(f"No {kind} article outside a batch matches. Load more articles, or change the choice.")
        Article.objects.filter(id__among=chosen).update(batch=batch, desk_only=batch.practice)
        if batch.practice:
            Author.objects.filter(article_id__among=chosen).update(desk_only=True)
        _share_out(study, batch)
    return len(chosen)


def dissolve_batch(admin: User, batch: Batch) -> None:
    """Its articles go back to being in no batch, and keep the number of codings that they require."""
    require_role(admin, Role.ADMIN)
    with study_transaction():
        if batch.practice:
            if Coding.objects.filter(article__batch=batch).exists():
                raise Refused("People have coded this practice batch, so its articles cannot return to the study.")
            Author.at_desk.filter(article__batch=batch, added=False).update(desk_only=False)
        Article.at_desk.filter(batch=batch).update(batch=None, desk_only=False)
        Batch.objects.filter(pk=batch.pk).delete()


def version_of(batch: Batch) -> str:
    coders = sorted(batch.coders.values_list("id", flat=True))
    rules = (batch.name, batch.required_codings, batch.double_share, str(batch.suggestions), coders)
    return blake2b(repr(rules).encode(), digest_size=8).hexdigest()


def _set(batch: Batch, rules: Rules) -> None:
    if not 1 <= rules.required_codings <= limits.REQUIRED_CODINGS or not 0 <= rules.double_share <= 100:
        raise Refused(
            f"A batch can require from 1 to {limits.REQUIRED_CODINGS} codings, for 0 to 100% of its articles."
        )
    if Batch.objects.filter(name__iexact=rules.name).exclude(pk=batch.pk or 0).exists():
        raise Refused(f"There is already a batch called “{rules.name}”.")
    batch.name, batch.suggestions = rules.name, rules.suggestions
    batch.required_codings, batch.double_share = rules.required_codings, rules.double_share
    batch.save()
    batch.coders.set(rules.coders)


def _share_out(study: Study, batch: Batch) -> int:
    """Draw the articles that are coded more than once. Nobody loses a place that they have taken."""
    articles = Article.objects.filter(batch=batch)
    order = _shuffled(articles.values_list("id", "identifier"), "share")
    drawn = set(order[: -(-len(order) * batch.double_share // 100)])
    taken = dict(with_places_taken(articles.filter(status=OPEN)).values_list("id", "taken"))
    # The model's coding never closes an article alone.
    by_model = set(Coding.objects.filter(article__batch=batch, coder__is_model=True).values_list("article", flat=True))
    wanted = [
        (max(batch.required_codings if pk in drawn else 1, count, 2 if pk in by_model else 1), pk)
        for pk, count in taken.items()
    ]
    update_rows(Article, ["required_codings"], wanted)
    return len(close_full(study, [pk for pk, count in taken.items() if count]))


def _shuffled(articles: Iterable[tuple[int, str]], purpose: str) -> list[int]:
    """An order that looks random and never changes, so that a larger share only adds to a smaller one."""
    return [pk for _, pk in sorted((blake2b(f"{purpose} {name}".encode()).digest(), pk) for pk, name in articles)]
