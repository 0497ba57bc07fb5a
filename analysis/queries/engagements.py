"""What the influence analysis reads: each year's pool of authors, and whom each organisation engaged."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from analysis.models import TieDefinition
from analysis.queries.definitions import EVERY_TIE
from analysis.queries.families import Families
from analysis.queries.meeting import meets
from analysis.queries.ties import Publication, read_ties
from curation.formats.output import Sheet
from curation.models import Author, HIndex
from curation.queries.persons import Persons


@dataclass
class Year:
    year: int
    articles: int = 0
    # Every author of its closed articles, by identifier, with a name.
    authors: dict[str, str] = field(default_factory=dict)
    # Those who have an h-index for the year.
    pool: dict[str, int] = field(default_factory=dict)
    # By cluster and author, the articles that declare the tie. Authors outside the pool are here too.
    engaged: dict[int, dict[str, set[int]]] = field(default_factory=dict)

    @property
    def coverage(self) -> dict[str, Any]:
        engaged = [author in self.pool for authors in self.engaged.values() for author in authors]
        return {
            "year": self.year,
            "articles": self.articles,
            "authors": len(self.authors),
            "pool": len(self.pool),
            "authors_left_out": len(self.authors) - len(self.pool),
            "engagements": sum(engaged),
            "engagements_left_out": len(engaged) - sum(engaged),
        }


def read_pools(published: dict[int, Publication], investigators: bool = False) -> dict[int, Year]:
    dated = {article: each.year for article, each in published.items() if each.year and each.covers_authors}
    persons = Persons()
    years = {year: Year(year) for year in sorted(set(dated.values()))}
    for year in dated.values():
        years[year].articles += 1
    lines = Author.objects.filter(article_id__among=list(dated), investigator__in={False, investigators})
    for article, identifier, name in lines.values_list("article_id", "identifier", "name"):
        years[dated[article]].authors[persons.of(identifier)] = name
    for author, year, value in HIndex.objects.filter(year__in=list(years)).values_list("author", "year", "value"):
        # A person split over several profiles has at least the highest of their h-indices.
        if (person := persons.of(author)) in years[year].authors:
            years[year].pool[person] = max(value, years[year].pool.get(person, 0))
    return years


def read_years(
    published: dict[int, Publication],
    families: Families | None = None,
    investigators: bool = False,
    definition: TieDefinition = EVERY_TIE,
) -> list[Year]:
    years, ties = read_pools(published, investigators), read_ties(published, families)
    for tie in ties.where(meets(ties, definition, investigators=True) & (investigators | ~ties.investigator)):
        if tie.year and tie.author and tie.cluster and published[tie.article].covers_authors:
            years[tie.year].engaged.setdefault(tie.cluster, defaultdict(set))[tie.author].add(tie.article)
    return list(years.values())


def lacking_h_index(years: dict[int, Year]) -> list[tuple[str, str, int]]:
    """Identifier, name and year."""
    return [
        (author, year.authors[author], year.year)
        for year in years.values()
        for author in sorted(year.authors.keys() - year.pool.keys())
    ]


def lacking_sheet(years: dict[int, Year]) -> Sheet:
    """To fill in and load."""
    return Sheet(["author_id", "author_name", "year", "h_index"], ([*row, None] for row in lacking_h_index(years)))


def what_to_load(published: dict[int, Publication]) -> list[str]:
    """What the study lacks before any year can be analysed."""
    if not published:
        return ["No article has all its codings yet. Load articles, authors and codings, or finish coding some."]
    years = sorted({each.year for each in published.values() if each.year})
    advice = []
    if not years:
        advice.append("No coded article has a year. Load a table with the columns article_id and year.")
    if not HIndex.objects.exists():
        advice.append("The study has no h-indices. Load a table with the columns author_id, year and h_index.")
    elif years and not HIndex.objects.filter(year__in=years).exists():
        listed = ", ".join(map(str, years))
        advice.append(f"No h-index is for the year of an article. Load author_id, year and h_index for {listed}.")
    return advice
