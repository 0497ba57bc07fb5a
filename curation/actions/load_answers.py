"""Take the answers out of a loaded coding's further cells, and keep those that its file has no column for."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from curation.actions.load_codings import PlannedCoding, PlannedTie, digest
from curation.formats.batch import AnswerColumns, CodingRecord, Fields
from curation.formats.headers import caseless, fold
from curation.formats.numbers import decimal_mark, plain_number
from curation.formats.problems import Place, Problems, quoted
from curation.models import Code, Coding, Question, Relation
from curation.models.questions import DECLARED_NONE, DEFAULT_KEYS, EXCLUDE, FUNDING_STATUS, INTERESTS_STATUS, NO, YES
from linking.names.normalise import tidy

# As R, pandas, Stata and our own tables write a missing value.
_MISSING = {"na", "n/a", "nan", "<na>", ".", "not recorded"}
_YES_NO = dict.fromkeys(("yes", "y", "x", "true", "1", "1.0"), YES) | dict.fromkeys(("n", "false", "0", "0.0"), NO)
# Other words for the default questions' choices.
_NONE = dict.fromkeys(("none", "none declared", "nothing declared"), DECLARED_NONE)
_ALSO = {
    INTERESTS_STATUS: _NONE,
    FUNDING_STATUS: _NONE,
    EXCLUDE: {word: "other" for word, meant in _YES_NO.items() if meant == YES},
}
# Keeps the digest of answers alone from being that of a coding which declares nothing.
_ALONE = {" ": "answers alone"}


class AnswerReader:
    def __init__(self, questions: Mapping[str, Question], records: Sequence[CodingRecord], problems: Problems) -> None:
        self._questions, self._problems = questions, problems
        numbers: dict[AnswerColumns, set[str]] = defaultdict(set)
        for record in records:
            for heading, key in columns.keys.items() if (columns := record.answer_columns) else ():
                if columns and key in questions and questions[key].form == Question.Form.NUMBER:
                    rows = [*(tie.fields for tie in record.ties), *(fields for _, fields in record.other_rows)]
                    numbers[columns].update(fields.get(heading, "") for fields in rows)
        self._marks = {table: decimal_mark(cells, table.semicolons) for table, cells in numbers.items()}
        self._known: dict[tuple[AnswerColumns, str, str], str] = {}

    def take_from(self, coding: PlannedCoding) -> None:
        if (columns := coding.record.answer_columns) is None:
            return
        origin, answers, ties = coding.record.place.origin, dict[str, str](), dict[object, PlannedTie]()
        rows: list[tuple[Any, Fields, PlannedTie | None]] = [(tie.row, tie.fields, tie) for tie in coding.ties]
        rows += [(row, fields, None) for row, fields in coding.record.other_rows]
        for row, fields, tie in sorted(rows, key=lambda each: each[0]):
            own = self._row(columns, Place(origin, row), fields, answers, has_tie=bool(tie))
            if tie:
                tie = tie._replace(fields=_others(columns, fields), answers=own)
                ties.setdefault((*tie[:5], *tie.fields.items(), None, *own.items()), tie)
        coding.ties, coding.fields, coding.answers = list(ties.values()), _others(columns, coding.fields), answers
        # In a table of answers alone, a blank erases nothing.
        coding.asked = frozenset(answers if columns.alone else columns.keys.values())
        coding.as_fields = None if columns.alone else coding.digest
        coding.digest = _as_given(coding)

    def join(self, coding: PlannedCoding, more: PlannedCoding) -> None:
        """Add a table of answers to the same coder's coding from another table."""
        for key, answer in more.answers.items():
            if coding.answers.get(key, answer) != answer:
                message = f"{quoted(more.record.coder)} gives {quoted(coding.answers[key])} at {coding.record.place}."
                self._problems.add(more.record.place, key, message)
        coding.answers, coding.fields = {**coding.answers, **more.answers}, coding.fields | more.fields
        coding.asked |= more.asked
        # The coding alone may have been loaded, and corrected since.
        coding.as_fields, coding.digest = coding.as_fields or coding.digest, _as_given(coding)

    def _row(
        self, columns: AnswerColumns, place: Place, fields: Fields, of_article: dict[str, str], has_tie: bool
    ) -> dict[str, str]:
        """The answers about the row's relation. Those about the article are added to `of_article`."""
        own = {}
        for heading, cell in fields.items():
            if (question := self._questions.get(columns.keys.get(heading, ""))) is None:
                continue
            try:
                if (answer := self._known.get((columns, heading, cell))) is None:
                    answer = _read(question, cell, self._marks.get(columns, ""))
                    self._known[columns, heading, cell] = answer
                if not answer:
                    continue
                if question.about == Question.About.ARTICLE:
                    if (earlier := of_article.setdefault(question.key, answer)) != answer:
                        raise ValueError(f"this coder gives {quoted(earlier)} for this article in an earlier row.")
                elif has_tie:
                    own[question.key] = answer
                elif answer != NO:
                    raise ValueError(f"“{question}” is about a relation, and this row has none.")
            except ValueError as error:
                self._problems.add(place, heading, str(error))
        return own


def _others(columns: AnswerColumns, fields: Fields) -> Fields:
    return {columns.marked.get(name, name): cell for name, cell in fields.items() if name not in columns.keys}


def _as_given(coding: PlannedCoding) -> str:
    return digest(coding.ties, coding.fields | (_ALONE if coding.only_answers else {}), coding.answers)


def _read(question: Question, cell: str, mark: str) -> str:
    if question.form == Question.Form.TEXT:
        return "" if cell == "NA" else question.read(cell.replace("\r\n", "\n"))
    text, spellings = caseless(cell), [(c["key"], c[part]) for part in ("key", "label") for c in question.choices]
    if exact := next((key for key, spelling in spellings if caseless(spelling) in (text, text.removesuffix(".0"))), ""):
        return exact
    if text in _MISSING:
        return ""
    if question.form == Question.Form.NUMBER:
        return question.read(plain_number(cell, mark))
    if text in _YES_NO and ({YES, NO} <= dict(spellings).keys() or _YES_NO[text] == NO == question.default):
        return _YES_NO[text]
    if also := _ALSO.get(question.key, {}).get(text):
        return question.read(also)
    # Spaces, hyphens and underscores do not matter, but "<50" is not ">50".
    alike = {key for key, spelling in spellings if _loose(spelling) == _loose(text)}
    return alike.pop() if len(alike) == 1 else question.read(cell)


def _loose(text: str) -> str:
    return caseless(text) if any(map(str.isdigit, text)) or not fold(text) else fold(text)


def build_on_stored(
    corrections: Mapping[int, PlannedCoding], questions: Mapping[str, Question]
) -> Iterator[tuple[PlannedCoding, bool]]:
    """Given by the id of the coding that it corrects. Completes each from that one, and tells whether they differ."""
    stored = list(Coding.objects.filter(id__among=corrections).order_by("id"))
    consensuses = Coding.objects.filter(
        article_id__among={each.article_id for each in stored}, is_consensus=True, current=True
    )
    settled = {pk for settles in consensuses.values_list("settles", flat=True) for pk in settles}
    types = Code.objects.filter(kind=Code.Kind.RELATIONSHIP, retired=False)
    new_types = set(types.values_list("added_in", flat=True))
    relations = defaultdict(list)
    columns = ("author", "relationship", "typed", "organisation_type", "fields", "span_start", "span_end", "answers")
    for pk, *row in (
        Relation.objects.filter(coding_id__among=corrections).order_by("id").values_list("coding", *columns)
    ):
        relations[pk].append(row)
    for earlier in stored:
        coding = corrections[earlier.pk]
        authors = {author.id: author for author in coding.article.authors.values() if author.id}
        had = [
            PlannedTie(authors.get(who), how, typed, tidy(typed), type_, extra, None if a is None else (a, b), own)
            for who, how, typed, type_, extra, a, b, own in relations[earlier.pk]
        ]
        coding.answers = {**_unasked(coding, earlier.answers), **coding.answers}
        if coding.only_answers:
            coding.ties, coding.fields = had, earlier.fields | coding.fields
        else:
            coding.ties = _with_unasked(coding, had)
        if {_tie(tie) for tie in coding.ties} == {_tie(tie) for tie in had} and coding.asked:
            # As a recoding that adds answers: no settled conflict comes back, and no new code was looked for.
            coding.builds_on = earlier.pk if earlier.pk in settled else earlier.builds_on or earlier.pk
            coding.version = _version_reached(earlier.codebook_version, coding.asked, questions, new_types)
            coding.assisted, coding.note = earlier.assisted, earlier.note
        yield coding, digest(coding.ties, coding.fields, coding.answers) != digest(had, earlier.fields, earlier.answers)


def _version_reached(had: int, asked: Collection[str], questions: Mapping[str, Question], types: set[int]) -> int:
    """It stops short of a type, or a question about a relation, that came since and that the file did not ask about."""
    of_relations = (each for each in questions.values() if each.about == Question.About.RELATION and not each.retired)
    skipped = types | {each.added_in for each in of_relations if each.key not in (*asked, *DEFAULT_KEYS)}
    newest = max(questions[key].added_in for key in asked)
    return max(had, min([newest, *(version - 1 for version in skipped if version > had)]))


def _tie(tie: PlannedTie) -> tuple[object, ...]:
    return tie.author, tie.relationship, tie.name, tie.organisation_type


def _unasked(coding: PlannedCoding, answers: Mapping[str, str]) -> dict[str, str]:
    return {key: answer for key, answer in answers.items() if key not in coding.asked}


def _with_unasked(coding: PlannedCoding, had: Sequence[PlannedTie]) -> list[PlannedTie]:
    """A tie that the coder gave twice, with different answers, stays two."""
    kept: dict[tuple[object, ...], list[dict[str, str]]] = defaultdict(list)
    for tie in had:
        if (answers := _unasked(coding, tie.answers)) not in kept[_tie(tie)[:3]]:
            kept[_tie(tie)[:3]].append(answers)
    return [tie._replace(answers={**own, **tie.answers}) for tie in coding.ties for own in kept[_tie(tie)[:3]] or [{}]]
