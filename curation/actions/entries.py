"""Relations as a person enters them, on the Code screen or in adjudication."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from curation.errors import Refused
from curation.formats import limits
from curation.models import Article, Code
from curation.models.questions import Answers
from curation.prepared import prepared


class Entry(NamedTuple):
    """No author means the study, and a blank organisation an unnamed one."""

    author: int | None
    relationship: int
    organisation: str
    organisation_type: int | None = None
    # Where the statement names the organisation, in code points.
    span: tuple[int, int] | None = None
    # In place of `author`, the name of someone whom the author list lacks.
    new_author: str = ""
    answers: Answers = {}


def check_entries(article: Article, entries: Sequence[Entry], author_ids: Iterable[int]) -> None:
    authors = {None, *author_ids}
    kinds = dict(prepared(lambda: Code.objects.values_list("id", "kind")))
    for entry in entries:
        if entry.author not in authors:
            raise Refused(f"A relation names someone who is no author of {article}.")
        if kinds.get(entry.relationship) != Code.Kind.RELATIONSHIP:
            raise Refused("A relation has a relationship type that is not in the codebook.")
        if entry.organisation_type and kinds.get(entry.organisation_type) != Code.Kind.ORGANISATION:
            raise Refused("A relation has an organisation type that is not in the codebook.")
        if max(len(entry.organisation), len(entry.new_author)) > limits.NAME_CHARACTERS:
            raise Refused(f"A name can have at most {limits.NAME_CHARACTERS:,} characters.")
        if entry.span and not 0 <= entry.span[0] < entry.span[1] <= len(article.statement):
            raise Refused(f"A relation points at text that is not in the statement of {article}.")
