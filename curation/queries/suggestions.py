"""The relations that the study's model proposes for an article."""

from base64 import b64decode
from collections.abc import Mapping
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from django.db.models import QuerySet

from curation.models import Article, Author, Code, Run
from curation.prepared import prepared, prepared_first
from curation.queries.codebook import surviving_ids
from linking.text.relations.suggester import IncompatibleModel, Suggester, Suggestion, shipped


class Suggested(NamedTuple):
    # None: the study.
    author_id: int | None
    relationship_id: int
    # Blank where the statement declares a tie and names nobody.
    organisation: str
    # In code points.
    span: tuple[int, int] | None
    probability: float


def suggester_runs() -> QuerySet[Run]:
    """Newest first. The newest is in use, and one without a model stands for the shipped one."""
    return Run.objects.filter(kind=Run.Kind.SUGGESTER, published=True).order_by("-pk")


def active_suggester() -> Suggester:
    latest = prepared_first(lambda: suggester_runs().values_list("pk", "created_at")[:1])
    return _stored(*latest) if latest else shipped()


@lru_cache(maxsize=1)
def _stored(run_id: int, created_at: datetime) -> Suggester:
    # The time is part of the key because a restored study may use the same id for another run.
    model = Run.objects.get(pk=run_id).model
    try:
        return Suggester.from_bytes(b64decode(model["arrays"])) if model else shipped()
    except IncompatibleModel:
        return shipped()


def live_codes() -> dict[str, Code]:
    """The code in use for each key that a model may know. Merges are followed, and retired codes left out."""
    codes = prepared(lambda: Code.objects.filter(kind=Code.Kind.RELATIONSHIP))
    by_id = {code.pk: code for code in codes}
    surviving = {pk: by_id[survivor] for pk, survivor in surviving_ids().items() if pk in by_id}
    spellings = {alias: code for code in codes for alias in code.aliases} | {code.key: code for code in codes}
    return {key: surviving[code.pk] for key, code in spellings.items() if not surviving[code.pk].retired}


def suggestions_for(article: Article) -> list[Suggested]:
    """In the order of the statement, each relation once."""
    return suggest(article, active_suggester(), live_codes())


# The Code screen asks for the next articles ahead of time.
@lru_cache(maxsize=64)
def _read(suggester: Suggester, statement: str, authors: tuple[str, ...]) -> list[Suggestion]:
    return suggester.suggest(statement, authors)


def suggest(article: Article, suggester: Suggester, codes: Mapping[str, Code]) -> list[Suggested]:
    # An author whom a coder added is part of that coder's blind work.
    authors = prepared(
        lambda article: (
            Author.at_desk.filter(article=article, added=False, investigator=False)
            .order_by("pk")
            .values_list("pk", "name")
        ),
        article,
    )
    found: dict[tuple[int | None, int, str], Suggested] = {}
    for each in _read(suggester, article.statement, tuple(name for _, name in authors)):
        if (code := codes.get(each.relationship)) and code.about_study == (each.author is None):
            key = (None if each.author is None else authors[each.author][0]), code.pk, each.organisation
            if key not in found or found[key].probability < each.probability:
                found[key] = Suggested(*key, each.span, each.probability)
    return list(found.values())
