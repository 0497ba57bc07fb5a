"""A row for each person. Counts are over those of their articles in which the count is known.

An author's articles are those with them in the byline. Those who are only ever investigators follow, and are marked.
"""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from analysis.models import TieDefinition
from analysis.queries.article_table import ANALYSED, DEFINITION_ENDINGS, FLOW, ArticleTable, loaded_columns
from analysis.queries.meeting import may_lack_type
from analysis.queries.tie_counts import TieCounts, tally
from analysis.queries.ties import AT_ONCE, Ties
from analysis.stats.counting import Ids, distinct_pairs
from analysis.stats.frame import IS, Column, Counts, Frame, Mask
from analysis.stats.variables import Value, one_line
from curation.models import Author
from curation.queries.persons import Persons

Subjects = TieDefinition.Subjects
KNOWN_ARTICLES, TIED_ARTICLES = "_known", "_tied"


class AuthorTable(Frame):
    def __init__(self, articles: ArticleTable) -> None:
        self._articles, self._rows, persons = articles, dict[str, int](), Persons()
        names: list[str] = []
        fields: list[dict[str, str]] = []
        pairs = []
        marked: list[int] = []
        lines = Author.objects.order_by("investigator", "id")
        read = lines.values_list("article_id", "identifier", "name", "fields", "investigator")
        for article, identifier, name, own, investigator in read.iterator(AT_ONCE):
            row = self._rows.setdefault(persons.of(identifier), len(names))
            if row == len(names):
                marked.append(int(investigator))
                names.append(name)
                fields.append(own)
            elif investigator and not marked[row]:
                continue
            else:
                names[row] = names[row] or name
                fields[row] = own | fields[row] if own else fields[row]
            pairs.append((article, row))
        super().__init__(len(names))
        article_ids, rows = np.array(pairs, np.int64).reshape(-1, 2).T
        # Each authorship once, in order of article, as rows of the two tables.
        self._article, self._author = distinct_pairs(articles.rows_of(article_ids), rows)

        meaning = "The author's identifier; for joined authors, the one that results use"
        self.add("author_id", Column(meaning, lambda: list(map(one_line, self._rows))))
        self.add(
            "author_name", Column("Their name in their first article", lambda: [one_line(n) or None for n in names])
        )
        meaning = "1 for a member of group authors who is in no byline. Leave these rows out of a share of authors."
        self.add("investigator", Column(meaning, lambda: marked))
        self._only_investigator = np.array([*marked, 0], bool)
        analysed = articles.columns[FLOW].passes(IS, [ANALYSED])
        self.add(
            "n_articles", Column("Their articles in the study", partial(self._count, np.ones(articles.size, bool)))
        )
        self.add("n_analysed", Column("Those that are coded and not excluded", partial(self._count, analysed)))
        for definition in articles.definitions:
            self._add_counts(definition)
        own = list(self.columns)
        loaded = [self.add(heading, column) for heading, column in loaded_columns(fields)]
        self.columns = {name: self.columns[name] for name in [*own[:2], *loaded, *own[2:]]}

    def _count(self, articles: Mask) -> Sequence[Value]:
        return np.bincount(self._author[articles[self._article]], minlength=self.size).tolist()

    def _add_counts(self, definition: TieDefinition) -> None:
        """A definition about studies counts the ties of the author's studies, and any other their own."""
        of_studies = definition.subjects == Subjects.STUDIES
        unknown = self._articles.unknown_ties(definition, Subjects.STUDIES if of_studies else Subjects.AUTHORS)
        known = np.array([pk not in unknown for pk in self._articles.ids], bool)

        def own(ties: Ties) -> tuple[Ids, Ids]:
            # The last entry of each is for the study, which is -1 in both.
            row_of = np.array([*(self._rows.get(identifier, -1) for identifier in ties.identifiers), -1], np.int64)
            theirs = ties.of_authors | self._only_investigator[row_of[ties.author]]
            position = np.flatnonzero(theirs & known[self._articles.rows_of(ties.article)])
            return row_of[ties.author[position]], position

        def their_studies(ties: Ties) -> tuple[Ids, Ids]:
            article = self._articles.rows_of(ties.article)
            start, end = (np.searchsorted(self._article, article, side) for side in ("left", "right"))
            sizes = (end - start) * known[article]
            position = np.arange(len(ties)).repeat(sizes)
            return self._author[np.arange(len(position)) + (start - sizes.cumsum() + sizes)[position]], position

        denominator = Column(f"Their articles in which “{definition.name}” is known", partial(self._count, known))
        reader, place = self._articles.reader, their_studies if of_studies else own

        @cache
        def any_known() -> Mask:
            if not may_lack_type(definition):
                return denominator.numbers > 0
            # A co-author's tie makes the article known, but says nothing of this author's zero.
            untyped, met = reader.untyped(definition), reader.meeting(definition, "", False)
            waiting, sure = (
                tally(each, place, lambda ties: ties.tie, self.size)
                for each in (untyped.where(untyped.cluster > 0), met)
            )
            return (denominator.numbers > 0) & ((sure > 0) | (waiting == 0))

        counts = TieCounts(reader, definition, place, any_known)
        columns = dict(counts.columns("of the author's studies" if of_studies else "of the author"))
        columns[KNOWN_ARTICLES] = denominator
        columns[TIED_ARTICLES] = Counts("Those with such a tie", partial(counts.distinct, lambda ties: ties.article))
        name = self.names.claim(definition.key, [*DEFINITION_ENDINGS, KNOWN_ARTICLES, TIED_ARTICLES])
        self.columns |= {name + ending: column for ending, column in columns.items()}
