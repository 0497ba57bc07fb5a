"""Which closed articles an analysis reads."""

from collections.abc import Collection

from analysis.models import TieDefinition
from analysis.queries.ties import Publication
from analysis.queries.unknowns import Unknowns
from curation.formats.problems import counted


class Scope:
    def __init__(self, article_ids: Collection[int] | None = None) -> None:
        self.unknowns = Unknowns(article_ids)
        self.closed = self.unknowns.published
        self.excluded = {pk: self.closed[pk] for pk in self.unknowns.excluded if pk in self.closed}
        self.published = {pk: each for pk, each in self.closed.items() if pk not in self.excluded}

    def for_authors(self, definition: TieDefinition) -> dict[int, Publication]:
        """An article covers its authors only if it tells whether they have such ties."""
        unknown = self.unknowns.of_ties(definition, TieDefinition.Subjects.AUTHORS)
        return {
            pk: each._replace(covers_authors=False) if pk in unknown else each for pk, each in self.published.items()
        }


def left_out(excluded: int) -> str:
    return f"It leaves out {counted(excluded, 'excluded article')}." if excluded else ""
