"""The term list as it stands."""

from typing import NamedTuple

from django.db.models import Max, Q, QuerySet

from curation.actions.recount import fold
from curation.formats.output import Sheet
from curation.models import Term, TermChange
from curation.queries.search import MOST_WORDS


class Wording(NamedTuple):
    """All of a term that a person can change."""

    identifier: str
    names: list[str]
    kind: str
    makers: list[str]
    removed: bool = False

    @classmethod
    def of(cls, term: Term) -> "Wording":
        return cls(*(getattr(term, field) for field in cls._fields))


def listed_terms() -> QuerySet[Term]:
    return Term.objects.filter(removed=False)


def terms_version() -> list[int]:
    """Differs after any change to the list."""
    last = Term.objects.order_by("-id").values_list("id", flat=True).first()
    return [last or 0, TermChange.objects.aggregate(last=Max("id"))["last"] or 0]


def term_version(term: Term) -> int:
    return term.changes.aggregate(last=Max("id"))["last"] or 0


def matching_terms(query: str, removed: bool = False) -> QuerySet[Term]:
    words = fold(query).split()[:MOST_WORDS]
    return Term.objects.filter(*(Q(folded__contains=word) for word in words), removed=removed)


def terms_sheet() -> Sheet:
    terms = listed_terms().order_by("id").values_list("identifier", "names", "kind", "makers").iterator()
    rows = ([id, name, kind, "; ".join(makers)] for id, names, kind, makers in terms for name in names)
    return Sheet(["id", "name", "kind", "maker"], rows)
