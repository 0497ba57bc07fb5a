from argparse import ArgumentParser
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tqdm import tqdm

from curation.formats.abstracts import ListedAbstract, read_abstracts
from curation.formats.batch import TermRecord
from curation.formats.output import Cell, Sheet, write_file
from curation.formats.problems import counted
from curation.formats.tables import read_source
from curation.formats.term_lists import read_term_list
from curation.management.base import StudyCommand
from curation.management.columns import add_column_option, column_meanings
from curation.management.out_file import check_out

HEADER = ("article_id", "id", "focus", "reason")


class Command(StudyCommand):
    help = "Find a list's terms in abstracts, and say which each article studies, without a study."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("abstracts", type=Path, metavar="ABSTRACTS", help="article_id, title and abstract")
        parser.add_argument("--terms", type=Path, required=True, help="id and name, an id repeated for each synonym")
        parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=".csv, .tsv, .xlsx or .jsonl")
        add_column_option(parser)

    def run(self, **options: Any) -> None:
        out, meanings = options["out"], column_meanings(options)
        check_out(out, [options["abstracts"], options["terms"]])
        articles = read_abstracts(read_source(options["abstracts"]), meanings)
        rows = list(_rows(articles, read_term_list(read_source(options["terms"]), meanings).terms))
        write_file(out, Sheet(HEADER, rows))
        self.stdout.write(
            f"Wrote {counted(len(rows), 'term')} found in {counted(len(articles), 'article')} to {out}; "
            f"{sum(row[2] == 1 for row in rows):,} in focus."
        )
        if bare := sum(not article.abstract for article in articles):
            self.stdout.write(f"{counted(bare, 'article')} had no abstract, so only the title was read.")


def _rows(articles: list[ListedAbstract], records: Mapping[str, TermRecord]) -> Iterator[tuple[Cell, ...]]:
    # Imported late, so that help and errors do not wait for NumPy.
    from linking.text.focus import RuleSet, TermList, read_terms

    terms = TermList((id_, name) for id_, record in records.items() for name in record.names)
    for article in tqdm(articles, unit=" abstracts", disable=None, leave=False):
        for found in read_terms(article.title, article.abstract, terms):
            verdict = RuleSet.shipped().judge(found.items)
            yield article.identifier, found.id, int(verdict.focus), verdict.reason
