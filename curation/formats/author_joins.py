"""A mapping that says which authors are one person."""

from curation.formats import limits
from curation.formats.batch import JoinRecord
from curation.formats.problems import Place
from curation.formats.table_reader import TableReader
from linking.names.normalise import tidy


class JoinReader(TableReader):
    def read(self) -> None:
        count, longest = 0, limits.AUTHOR_IDENTIFIER_CHARACTERS
        for number, cells in self.table.rows:
            count += 1
            row = {column: cells[index] for column, index in self.layout.columns.items()}
            article, author, same_as = (
                self._identifier(number, column, row.get(column, ""), longest)
                for column in ("article_id", "author_id", "same_as")
            )
            name = tidy(row.get("author_name", ""))
            # R writes a blank as NA, which would make one person of all the rest.
            if same_as.lower() in ("", "na", "n/a", "#n/a", "nan", "null", "none", "-"):
                continue
            if not author and not (article and name):
                self._problem(number, "author_id", "give the author's identifier, or their article_id and author_name.")
            else:
                self.batch.joins.append(JoinRecord(Place(self.table.origin, number), same_as, author, article, name))
        self._summarise(count)
