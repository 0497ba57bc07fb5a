"""Where in its statement the coders of a closed article found each organisation, and the notes that they left."""

from curation.models import Article
from curation.queries.visible import visible_codings, visible_relations

Span = tuple[int, int]


class Spans:
    def __init__(self, article: Article) -> None:
        self._found: dict[tuple[int | None, ...], Span] = {}
        marked = visible_relations().filter(coding__article=article, span_start__isnull=False).order_by("-id")
        for name, author, how, start, end in marked.values_list(
            "name", "author", "relationship", "span_start", "span_end"
        ):
            for key in ((name, author, how), (name, author), (name,)):
                self._found.setdefault(key, (start or 0, end or 0))

    def of(self, name: int | None, author: int | None, relationship: int) -> Span | None:
        """The span given for this very relation, else for this subject's tie to the name, else for the name."""
        keys = ((name, author, relationship), (name, author), (name,))
        return next(filter(None, map(self._found.get, keys)), None)


def coders_notes(article: Article) -> list[str]:
    """In alphabetical order, which says nothing of who wrote which."""
    return sorted(visible_codings().filter(article=article).exclude(note="").values_list("note", flat=True))
