"""Match the types that files give to the codebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz import fuzz, process, utils

from curation.formats.batch import CodingRecord, GoldRecord
from curation.formats.problems import BadInput, Place, counted, quoted
from curation.models import Code
from curation.queries.codebook import spelling_key, surviving_ids

# Beyond this many, the column holds something other than types.
MOST_UNKNOWN_TYPES = 200
_COLUMNS = {Code.Kind.RELATIONSHIP.value: "relationship", Code.Kind.ORGANISATION.value: "organisation_type"}


class Mapping(NamedTuple):
    """Read `spelling` as the code that `target` names. Without a kind, it serves whichever kind needs it."""

    spelling: str
    target: str
    kind: str = ""


@dataclass
class UnknownType:
    kind: str
    spelling: str
    place: Place
    guess: Code | None
    rows: int = 0

    def __str__(self) -> str:
        message = f"{quoted(self.spelling)} is not in the codebook's {self.kind} types ({counted(self.rows, 'row')})."
        guess = f" The nearest is {quoted(self.guess.key)}." if self.guess else ""
        return self.place.says(message + guess, _COLUMNS[self.kind])


class UnknownTypes(BadInput):
    def __init__(self, unknown: list[UnknownType]) -> None:
        advice = 'Correct the file, or say what each means: --map "Its spelling=The codebook\'s type".'
        super().__init__(*map(str, unknown), advice)
        self.unknown = unknown


class Types:
    """The code id for each spelling in some codings, and the aliases that the mappings add.

    A merged code is stored as given and read as its survivor, so that unmerging gives it back.
    """

    def __init__(
        self, codings: Sequence[CodingRecord], mappings: Sequence[Mapping], gold: Sequence[GoldRecord] = ()
    ) -> None:
        codes = list(Code.objects.all())
        self._codes = {(code.kind, spelling_key(alias)): code for code in codes for alias in code.aliases}
        self._codes |= {(code.kind, spelling_key(name)): code for code in codes for name in (code.label, code.key)}
        self._unknown: dict[tuple[str, str], UnknownType] = {}
        self._mapped = self._resolve(mappings)
        self.aliases: list[tuple[str, Code]] = []
        self.relationships: dict[str, Code] = {}
        self.organisations: dict[str, Code] = {}
        for coding in codings:
            for tie in coding.ties:
                if tie.relationship not in self.relationships:
                    self._match(self.relationships, "relationship", tie.relationship, coding.place, tie.row)
                if tie.organisation_type and tie.organisation_type not in self.organisations:
                    self._match(self.organisations, "organisation", tie.organisation_type, coding.place, tie.row)
        for place, _, spelling, _, _ in gold:
            if spelling and spelling not in self.organisations:
                self._match(self.organisations, "organisation", spelling, place, place.row or 0)
        if self._unknown:
            raise UnknownTypes(list(self._unknown.values()))

    def _resolve(self, mappings: Sequence[Mapping]) -> dict[tuple[str, str], Code]:
        mapped: dict[tuple[str, str], Code] = {}
        surviving = surviving_ids()
        for spelling, target, only in mappings:
            targets = [
                code
                for kind in _COLUMNS
                if only in ("", kind)
                if (code := self._codes.get((kind, spelling_key(target))))
            ]
            if not targets:
                raise BadInput(f"{quoted(spelling)} cannot be read as {quoted(target)}, which is not in the codebook.")
            for code in targets:
                key = (code.kind, spelling_key(spelling))
                taken = self._codes.get(key) or mapped.get(key, code)
                if surviving[taken.pk] != surviving[code.pk]:
                    raise BadInput(f"{quoted(spelling)} already means {quoted(taken.key)}.")
                mapped[key] = code
        return mapped

    def _match(self, matches: dict[str, Code], kind: str, spelling: str, place: Place, row: int | None) -> None:
        key = (kind, spelling_key(spelling))
        if key not in self._codes and key in self._mapped:
            self._codes[key] = self._mapped[key]
            self.aliases.append((spelling, self._codes[key]))
        if key in self._codes:
            matches[spelling] = self._codes[key]
            return
        if key not in self._unknown:
            if len(self._unknown) == MOST_UNKNOWN_TYPES:
                message = f"over {MOST_UNKNOWN_TYPES} values, such as {quoted(spelling)}, are not in the codebook."
                raise BadInput(place._replace(row=row).says(f"{message} Is this the right column?", _COLUMNS[kind]))
            self._unknown[key] = UnknownType(kind, spelling, place._replace(row=row), self._guess(kind, spelling))
        self._unknown[key].rows += 1

    def _guess(self, kind: str, spelling: str) -> Code | None:
        codes = [code for code in dict.fromkeys(self._codes.values()) if code.kind == kind and not code.retired]
        choices = {name: code for code in codes for name in (code.label, *code.aliases)}
        best = process.extractOne(
            spelling[:200], list(choices), scorer=fuzz.WRatio, processor=utils.default_process, score_cutoff=70
        )
        return choices[best[0]] if best else None
