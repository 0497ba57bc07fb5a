"""A row for each article. The Results page reads nothing else, so the exported file reproduces all its figures."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np
from django.db.models import Count

from analysis.models import TieDefinition
from analysis.queries.definitions import definitions_in_use
from analysis.queries.tie_counts import ENDINGS, UNTYPED_TIES, TieCounts, TieReader, predicted_ties
from analysis.queries.ties import AT_ONCE, Publication, Ties, publication
from analysis.queries.unknowns import AWAITS_TYPE, EXCLUDED, NO_STATEMENT, NOT_CODED, OPTIONAL, Unknowns
from analysis.stats.counting import Ids
from analysis.stats.frame import Column, Counts, Frame
from analysis.stats.variables import LONGEST_NAME, Value, one_line, typed
from curation.formats.layouts import ARTICLE_FIELDS, AUTHOR_FIELDS
from curation.models import Article, Author, Question
from curation.models.articles import LONG_FIELDS
from curation.models.questions import INTERESTS_STATUS, OUTSIDE_TEXT
from curation.queries.coding_exports import field_names
from curation.queries.elsewhere import pointing_elsewhere

ID, FLOW, CODING, MAYBE_ELSEWHERE, AUTHORS = "article_id", "flow", "coding_status", "maybe_elsewhere", "n_authors"
VERSION = "codebook_version"
ANALYSED, NOT_RECORDED = "analysed", "not recorded"
WHY, TIED_AUTHORS, PREDICTED = "_unknown", "_authors", "_pred"
LOADED = "As loaded with the study's files, under the heading “{}”"
# What Stata keeps in an ordinary string. A field with more is running text, and no variable.
LONGEST_FIELD = 2045
_IDENTIFYING = {"title", "doi", "pmid", "pmcid", "accession"}
_REASONS = (
    "not coded, excluded, no statement, not stated, held elsewhere, disputed (whether it was stated), "
    f"{AWAITS_TYPE}, not answered (a question that the definition names), or coded before it existed (such a type, "
    "question or choice)"
)


class Variable(NamedTuple):
    """Something to tabulate, and the columns that hold it."""

    column: str
    label: str
    kind: str
    # The column that says why a value is unknown.
    why: str = ""
    # A choice question's labels, in its order.
    choices: dict[str, str] = {}
    definition: TieDefinition | None = None
    question: str = ""


TIES, ANSWERS, FIELDS = "Ties", "Answers", "Fields"


def loaded_columns(rows: Sequence[dict[str, str]]) -> Iterator[tuple[str, Column]]:
    """By heading. Headings that differ only in case are one column."""
    spellings = {heading for fields in rows for heading in fields}
    for heading in field_names([dict.fromkeys(spellings, "")]):
        texts: list[str | None] = [None] * len(rows)
        for spelling in sorted(each for each in spellings if each.casefold() == heading.casefold()):
            texts = [text or fields.get(spelling) for text, fields in zip(texts, rows, strict=True)]
        if max(map(len, filter(None, texts)), default=0) <= LONGEST_FIELD:
            is_free = heading not in ARTICLE_FIELDS + AUTHOR_FIELDS
            yield heading, Column(LOADED.format(heading), partial(typed, texts), is_free=is_free)


class ArticleTable(Frame):
    """Use it inside one `snapshot`, since its columns are read one by one."""

    def __init__(self) -> None:
        self.unknowns, self.definitions = Unknowns(), definitions_in_use()
        articles = Article.objects.order_by("id").values_list("id", "identifier", "status", "fields")
        self.ids, self._identifiers, self._statuses = list[int](), list[str](), list[str]()
        loaded, disputed = [], []
        for pk, identifier, status, fields in articles.iterator(AT_ONCE):
            published = self.unknowns.published.get(pk) or publication(fields)
            self.ids.append(pk)
            self._identifiers.append(identifier)
            self._statuses.append(status)
            loaded.append(_variables(fields, published))
            if status == Article.Status.DISPUTED:
                disputed.append(pk)
        super().__init__(len(self.ids))
        self.reader = TieReader(self.unknowns.ties, disputed)
        self.variables: dict[str, Variable] = {}

        # Names are claimed from the most lasting to the least, so that a loaded heading never displaces one of ours.
        self._add_own()
        counts = [name for definition in self.definitions for name in self._add_counts(definition)]
        answers = [name for question in self._questions() for name in self._add_answers(question)]
        given = [self._add_field(heading, column) for heading, column in loaded_columns(loaded)]
        order = [ID, *given, AUTHORS, FLOW, CODING, VERSION, MAYBE_ELSEWHERE, *answers, *counts]
        self.columns = {name: self.columns[name] for name in order}

    def _questions(self) -> list[Question]:
        """A retired one stays while it has answers."""
        questions = Question.objects.filter(about=Question.About.ARTICLE).exclude(key=OUTSIDE_TEXT)
        given = self.unknowns.answers.values()
        return [each for each in questions if not each.retired or any(each.key in answers for answers in given)]

    def _add_own(self) -> None:
        self.add(ID, Column("The article's identifier, as loaded", lambda: list(map(one_line, self._identifiers))))
        self.add(AUTHORS, Column("Authors in the byline; blank if none was loaded", self._authors))
        self.add(FLOW, Column("analysed, excluded, not coded (yet), or no statement (and not coded)", self._flow))
        meaning = "open (it waits for codings), single (coded once), agreed, disputed or adjudicated"
        self.add(CODING, Column(meaning, lambda: self._statuses))
        meaning = "The version of the codebook under which it was coded; blank while it is open"
        self.add(VERSION, Column(meaning, lambda: list(map(self.unknowns.versions.get, self.ids))))
        meaning = (
            "1 if the statement seems only to point to disclosure forms held elsewhere, and no coder has recorded its "
            "status. Its counts of authors' ties may then be too low. A text pattern decides this, and no person."
        )
        self.add(MAYBE_ELSEWHERE, Column(meaning, self._maybe_elsewhere))

    def _authors(self) -> list[Value]:
        counts = Author.objects.filter(investigator=False).values_list("article_id").annotate(Count("id")).order_by()
        return list(map(dict(counts).get, self.ids))

    @cached_property
    def _uncoded(self) -> dict[int, str]:
        waiting = Article.objects.filter(status=Article.Status.OPEN)
        blank = dict.fromkeys(waiting.filter(statement="").values_list("id", flat=True), NO_STATEMENT)
        return {pk: NOT_CODED for pk in self.ids if pk not in self.unknowns.answers} | blank

    def _flow(self) -> list[Value]:
        left_out = self._uncoded | dict.fromkeys(self.unknowns.excluded, EXCLUDED)
        return [left_out.get(pk, ANALYSED) for pk in self.ids]

    def _maybe_elsewhere(self) -> list[Value]:
        answers = self.unknowns.answers
        recorded = {pk for each in (answers, answers.disputed) for pk, own in each.items() if INTERESTS_STATUS in own}
        found = pointing_elsewhere(answers.keys() - recorded)
        return [int(pk in found) if pk in answers else None for pk in self.ids]

    def unknown_ties(self, definition: TieDefinition, subjects: str = "") -> dict[int, str]:
        return self._uncoded | self.unknowns.of_ties(definition, subjects)

    def rows_of(self, article_ids: Ids) -> Ids:
        return np.searchsorted(self.ids, article_ids)

    def _add_counts(self, definition: TieDefinition) -> list[str]:
        def place(ties: Ties) -> tuple[Ids, Ids]:
            position = np.flatnonzero(ties.of_authors | (definition.subjects != TieDefinition.Subjects.AUTHORS))
            return self.rows_of(ties.article[position]), position

        why = Column(
            f"Why {definition.key} is blank: {_REASONS}",
            lambda: list(map(self.unknown_ties(definition).get, self.ids)),
        )
        known = cache(lambda: np.array([reason is None for reason in why.values], bool))
        counts = TieCounts(self.reader, definition, place, known)
        columns = dict(counts.columns("in the article"))
        if definition.subjects != TieDefinition.Subjects.STUDIES:
            authors = partial(counts.distinct, lambda ties: np.where(ties.of_authors, ties.author, -1))
            columns[TIED_AUTHORS] = Counts(f"Authors with a tie that meets “{definition.name}”", authors)
        if definition.types:
            meaning = f"Ties in {definition.key} whose organisation's type was predicted, and set by nobody"
            columns[PREDICTED] = Counts(meaning, partial(counts.distinct, predicted_ties))
        name = self.names.claim(definition.key, DEFINITION_ENDINGS)
        added = {name + ending: column for ending, column in (columns | {WHY: why}).items()}
        self.columns |= added
        self.variables[name] = Variable(name, definition.name, TIES, name + WHY, definition=definition)
        return list(added)

    def _add_answers(self, question: Question) -> list[str]:
        answers, key = self.unknowns.answers, question.key
        is_default, is_text = key in OPTIONAL, question.form == Question.Form.TEXT
        missing = NOT_RECORDED if is_default else None

        def read() -> Sequence[Value]:
            given = [answers[pk].get(key, missing) if pk in answers else None for pk in self.ids]
            if question.form == Question.Form.NUMBER:
                return [None if text is None else float(text) if "." in text else int(text) for text in given]
            disputed = {pk for pk, own in answers.disputed.items() if key in own}
            return [
                one_line(text) if text and pk not in disputed else None
                for pk, text in zip(self.ids, given, strict=True)
            ]

        def reasons() -> Sequence[Value]:
            found = self.unknowns.of_answers(question)
            if is_default:
                found = {pk: why if key in answers.disputed.get(pk, ()) else NOT_RECORDED for pk, why in found.items()}
            return list(map((self._uncoded | found).get, self.ids))

        choices = {choice["key"]: choice["label"] for choice in question.choices}
        listed = "; ".join([*(f"{choice} ({label})" for choice, label in choices.items()), *filter(None, [missing])])
        meaning = f"The settled answer to “{question.label}”{': ' * bool(listed)}{listed}"
        name = self.add(key, Column(meaning, read, missing, is_free=is_text))
        why = ""
        if not is_text:
            meaning = f"Why {name} has no answer: not coded, no statement, disputed, "
            meaning += NOT_RECORDED if is_default else "excluded, coded before it existed, not asked or not answered"
            why = self.add(name[: LONGEST_NAME - len(WHY)] + WHY, Column(meaning, reasons))
        if not (is_text and question.asked_if):
            self.variables[name] = Variable(name, question.label, ANSWERS, why, choices, question=key)
        return [name, why] if why else [name]

    def _add_field(self, heading: str, column: Column) -> str:
        name = self.add(heading, column)
        if heading not in _IDENTIFYING:
            self.variables[name] = Variable(name, heading, FIELDS)
        return name


# All are kept free, so that no name changes when the study gains families.
DEFINITION_ENDINGS = [
    *{ending for endings in ENDINGS.values() for ending in endings},
    WHY,
    TIED_AUTHORS,
    PREDICTED,
    UNTYPED_TIES,
]


def _variables(fields: dict[str, str], published: Publication) -> dict[str, str]:
    """Without running text, and with the year as analyses read it: “in press” would turn the column into text."""
    kept = {heading: text for heading, text in fields.items() if heading == "title" or heading not in LONG_FIELDS}
    return kept | {"year": str(published.year or "")} if published.year or "year" in kept else kept
