from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tqdm import tqdm

from curation.formats.output import Cell, Sheet, write_file
from curation.formats.problems import counted
from curation.formats.statements import ListedArticle, read_statements
from curation.management.base import StudyCommand
from curation.management.columns import add_column_option, column_meanings
from curation.management.out_file import check_out

HEADER = ("article_id", "author_id", "relationship", "organisation", "probability")


class Command(StudyCommand):
    help = "Propose the relations that statements declare, without a study."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("articles", type=Path, metavar="ARTICLES", help="a table with article_id and statement")
        parser.add_argument("authors", type=Path, metavar="AUTHORS", help="article_id, author_id and author_name")
        parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=".csv, .tsv, .xlsx or .jsonl")
        add_column_option(parser)

    def run(self, **options: Any) -> None:
        out, given = options["out"], [options["articles"], options["authors"]]
        check_out(out, given)
        articles = read_statements(given, column_meanings(options))
        rows = list(_rows(articles))
        write_file(out, Sheet(HEADER, rows))
        self.stdout.write(
            f"Wrote {counted(len(rows), 'relation')} from {counted(len(articles), 'statement')} to {out}."
        )


def _rows(articles: list[ListedArticle]) -> Iterator[tuple[Cell, ...]]:
    # Imported late, so that help and errors do not wait for the model.
    from linking.text.relations.coded import UNNAMED
    from linking.text.relations.suggester import shipped

    for article in tqdm(articles, unit=" statements", disable=None, leave=False):
        identifiers = list(article.authors)
        for each in shipped().suggest(article.statement, list(article.authors.values())):
            author = "" if each.author is None else identifiers[each.author]
            yield article.identifier, author, each.relationship, each.organisation or UNNAMED, each.probability
