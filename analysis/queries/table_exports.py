from collections.abc import Mapping
from dataclasses import dataclass, field

from analysis.queries.article_table import ArticleTable
from analysis.queries.author_table import AuthorTable
from analysis.stats.frame import Column, Frame
from curation.formats.output import Sheet
from curation.queries.snapshot import snapshot


@dataclass
class Described(Sheet):
    """A sheet whose columns follow from the study, and so bring their own entries for the data dictionary."""

    columns: Mapping[str, Column] = field(default_factory=dict)


def _sheet(frame: Frame) -> Described:
    values = [column.values for column in frame.columns.values()]
    return Described(list(frame.columns), zip(*values, strict=True), columns=frame.columns)


def article_table() -> Described:
    with snapshot():
        return _sheet(ArticleTable())


def author_table() -> Described:
    with snapshot():
        return _sheet(AuthorTable(ArticleTable()))
