"""Keeps the people who coded and decided out of the bundle."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby

from django.db.models import Q
from django.utils.crypto import salted_hmac

from analysis.queries.table_exports import Described
from curation.formats.layouts import ARTICLE_FIELDS, AUTHOR_FIELDS
from curation.formats.output import Cell, Sheet
from curation.models import Coding, Decision, Question, User

PEOPLE_COLUMNS = {"coder", "coders", "user", "adjudicator", "settles"}
_TIE_COLUMNS = ("author_id", "relationship", "organisation", "organisation_type", "span_start", "span_end")
# Any other column of these tables came with a loaded file, and could hold anything.
OWN_COLUMNS = {
    "articles": {"article_id", "statement", *ARTICLE_FIELDS},
    "authors": {"article_id", "author_id", "author_name", "position", "investigator", *AUTHOR_FIELDS},
    "codings": {"article_id", "coder", *_TIE_COLUMNS},
    "consensus": {"article_id", "adjudicator", "adjudicated_at", "settles", *_TIE_COLUMNS},
}


def _pseudonym(user: User) -> str:
    # Keyed by the study's secret, since imported coders' ids follow the alphabet. It is the same in every bundle.
    return f"{'model' if user.is_model else 'coder'}-{salted_hmac('bundle', str(user.pk)).hexdigest()[:8]}"


class Pseudonyms:
    def __init__(self) -> None:
        involved = Q(id__in=Coding.objects.values("coder_id")) | Q(id__in=Decision.objects.values("user_id"))
        self._of = {user.username: _pseudonym(user) for user in User.objects.filter(involved)}
        revealing = {*self._of, *Coding.objects.values_list("source", flat=True).distinct()}
        # A coder called "1" is as good as pseudonymous, and would match every column of numbers.
        words = "|".join(re.escape(each) for each in revealing if each and not each.isdecimal())
        self._mention = re.compile(rf"(?<![^\W_])(?:{words or '(?!)'})(?![^\W_])", re.IGNORECASE)
        self.left_out: dict[str, int] = {}

    def hide(self, table: str, sheet: Sheet) -> Sheet:
        """The sheet with people replaced, and without the loaded columns that might name them."""
        header, rows, ours = sheet.header, sheet.rows, OWN_COLUMNS.get(table, sheet.header)
        if isinstance(sheet, Described):
            ours = [name for name, column in sheet.columns.items() if not column.is_free]
        is_coding = table in ("codings", "consensus")
        questions = dict(Question.objects.values_list("key", "form")) if is_coding or table == "relations" else {}
        if questions:
            # Free text could name a coder, so it is checked as a loaded column is.
            texts = {key for key, form in questions.items() if form == Question.Form.TEXT}
            ours = {*ours, *questions} - texts
        if loaded := [place for place, column in enumerate(header) if column not in ours]:
            listed = list(rows)
            # A coding's further columns are its coder's own notes.
            dropped = {
                place
                for place in loaded
                if (is_coding and header[place] not in questions) or self._reveals(header, listed, place)
            }
            kept = [place for place in range(len(header)) if place not in dropped]
            header, rows = [header[place] for place in kept], ([row[place] for place in kept] for row in listed)
            self.left_out |= {table: len(dropped)} if dropped else {}
        people = [place for place, column in enumerate(header) if column in PEOPLE_COLUMNS and column in ours]
        # A study may call a definition "user".
        if people and not isinstance(sheet, Described):
            rows = self._replaced(rows, header, people)
        return Sheet(header, _by_pseudonym(rows, header.index("relationship")) if is_coding else rows)

    def _reveals(self, header: Sequence[str], rows: list[Sequence[Cell]], place: int) -> bool:
        return any(self._mention.search(str(cell)) for cell in {header[place], *(row[place] for row in rows)})

    def _replaced(
        self, rows: Iterable[Sequence[Cell]], header: Sequence[str], places: list[int]
    ) -> Iterator[list[Cell]]:
        @cache
        def replace(cell: str, column: str) -> str:
            if column == "settles":
                return json.dumps(sorted(self._of[name] for name in json.loads(cell)))
            # Longest first, for a username that itself holds the separator.
            names = "|".join(map(re.escape, sorted(self._of, key=len, reverse=True)))
            return "; ".join(sorted(self._of[name] for name in re.findall(f"(?:^|; )({names})(?=; |$)", cell)))

        for row in map(list, rows):
            for place in places:
                row[place] = row[place] and replace(row[place], header[place])
            yield row


def _by_pseudonym(codings: Iterable[Sequence[Cell]], relationship: int) -> Iterator[Sequence[Cell]]:
    """Within each article, or the order would still be that of the usernames."""
    for _, rows in groupby(codings, key=lambda row: row[0]):
        # Where a column of notes was dropped, its row would read as "nothing declared" beside the relations.
        for _, own in groupby(sorted(rows, key=lambda row: str(row[1])), key=lambda row: row[1]):
            coding = list(own)
            yield from [row for row in coding if row[relationship]] or coding[:1]
