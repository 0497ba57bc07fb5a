"""The --column option, for every command that reads a table."""

from argparse import ArgumentParser
from collections.abc import Sequence
from typing import Any

from curation.errors import Refused
from curation.formats.batch import Asked
from curation.formats.column_meanings import ColumnMeanings


def add_column_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="HEADING=COLUMN",
        help='read a heading as a known column, or "ignore" it; FILE:HEADING is for that file alone',
    )


def column_meanings(options: dict[str, Any], questions: Sequence[Asked] = ()) -> ColumnMeanings:
    meanings = {}
    for option in options["column"]:
        heading, _, column = map(str.strip, option.rpartition("="))
        if not heading or not column:
            raise Refused(f'--column needs the form "Its heading=article_id", not "{option}".')
        meanings[heading] = column
    return ColumnMeanings(meanings, questions)
