"""What a set of files says, before it is compared with the study."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from curation.formats.articles.pages import Page
from curation.formats.articles.record import Record, Records
from curation.formats.headers import caseless
from curation.formats.problems import Place

Fields = dict[str, str]


class Marked(NamedTuple):
    """The text that an annotation tool showed, which may hold more than the statement, and its listed authors."""

    text: str
    authors: list[str]


@dataclass(slots=True)
class ArticleRecord:
    place: Place
    # None where no table has a statement column for it.
    statement: str | None = None
    fields: Fields = field(default_factory=dict)
    marked: Marked | None = None


class AuthorRecord(NamedTuple):
    place: Place
    article: str
    identifier: str
    name: str
    position: int | None
    fields: Fields
    # The kind of table that it came from: only a list of authors can rename one.
    kind: str


class Tie(NamedTuple):
    row: int | None
    author_identifier: str
    author_name: str
    relationship: str
    organisation: str
    organisation_type: str
    fields: Fields
    # Where the statement names the organisation, in code points.
    span: tuple[int, int] | None = None


class Asked(NamedTuple):
    """What a question's column is known by."""

    key: str
    label: str
    is_default: bool = False


@dataclass(eq=False)
class AnswerColumns:
    """Of one table. Their cells stay among the fields until they are compared with the codebook."""

    # By heading.
    keys: dict[str, str] = field(default_factory=dict)
    # The names of the fields whose headings were marked, so as not to be taken for answers.
    marked: dict[str, str] = field(default_factory=dict)
    # The table has no relations, and adds to codings that exist.
    alone: bool = False
    # Programs write semicolons where the comma is the decimal mark.
    semicolons: bool = False


@dataclass(slots=True)
class QuestionRecord:
    place: Place
    cells: dict[str, str]
    choices: list[dict[str, str]] = field(default_factory=list)


@dataclass(slots=True)
class CodingRecord:
    place: Place
    file: str
    article: str
    coder: str
    ties: list[Tie] = field(default_factory=list)
    # Other cells of its rows that hold no tie.
    fields: Fields = field(default_factory=dict)
    marked: Marked | None = None
    is_consensus: bool = False
    # For a consensus, where given: when it was made, and the `coder_key` of each coding that it settles.
    time: datetime | None = None
    settles: set[str] | None = None
    answer_columns: AnswerColumns | None = None
    # With those columns, each of its rows that holds no tie.
    other_rows: list[tuple[int | None, Fields]] = field(default_factory=list)

    @property
    def coder_key(self) -> str:
        return caseless(self.coder)


class HIndexRecord(NamedTuple):
    place: Place
    value: int


@dataclass(slots=True)
class TermRecord:
    place: Place
    names: list[str] = field(default_factory=list)
    kind: str = ""
    makers: list[str] = field(default_factory=list)


class JoinRecord(NamedTuple):
    place: Place
    same_as: str
    # The author, by identifier or else by article and name.
    identifier: str
    article: str
    name: str


class GoldRecord(NamedTuple):
    place: Place
    entity: str
    type: str
    name: str
    role: str


class DecisionRecord(NamedTuple):
    """As a `Decision`, with names and articles as text."""

    place: Place
    time: datetime
    user: str
    kind: str
    summary: str
    value: str
    together: list[list[str]]
    apart: list[list[str]]
    about: list[str]
    credits: list[str]
    bulk: list[tuple[str, list[str]]]
    articles: list[str]
    # The article on whose page it was made.
    article: str = ""
    # Each term's identifier and name, and whether the article studies it.
    terms: Sequence[tuple[str, str, bool]] = ()
    # As in an `InvestigatorAnswer`.
    investigators: Sequence[str] = ()
    proposal: str = ""

    @property
    def values(self) -> list[tuple[str, list[str]]]:
        return [(self.value, self.about)] if self.about else self.bulk

    @property
    def names(self) -> set[str]:
        lists = (*self.together, *self.apart, *(names for _, names in self.values), self.credits)
        return {name for names in lists for name in names}


class TableSummary(NamedTuple):
    origin: str
    kind: str
    rows: int
    unit: str = "row"


@dataclass
class Batch:
    articles: dict[str, ArticleRecord] = field(default_factory=dict)
    authors: list[AuthorRecord] = field(default_factory=list)
    # From publishers' and databases' files. They have no article_id until they are matched with the study.
    records: Records = field(default_factory=Records)
    pages: list[Page] = field(default_factory=list)
    # Given where some records came from, those records with their zones.
    read_again: Callable[[set[str]], Iterable[Record]] = lambda _: ()
    joins: list[JoinRecord] = field(default_factory=list)
    codings: list[CodingRecord] = field(default_factory=list)
    # By author identifier and year.
    h_indices: dict[tuple[str, int], HIndexRecord] = field(default_factory=dict)
    # By identifier. They add to the study's list, unless they replace it.
    terms: dict[str, TermRecord] = field(default_factory=dict)
    replaces_terms: bool = False
    questions: dict[str, QuestionRecord] = field(default_factory=dict)
    gold: list[GoldRecord] = field(default_factory=list)
    decisions: list[DecisionRecord] = field(default_factory=list)
    tables: list[TableSummary] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
