"""From one article's codings to its `Settlement`: the consensus, else the only coding, else what all coders found."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from curation.alignment import Row, Tie, align
from curation.answering import Pooled, Pooling
from curation.models import Settlement
from curation.models.questions import DISPUTED, ONE_OR_MORE_TYPES, YES, Answers
from curation.queries.codings import Coded, Side

Basis = Settlement.Basis
WIDTH = len(Tie._fields)
_NONE = Pooled({}, {})


class Settled(NamedTuple):
    """The fields of a `Settlement`."""

    article: int
    basis: str
    coders: list[int]
    left_out: int
    ties: list[int]
    spellings: list[list[int]]
    tie_answers: list[list[Any]]
    either: list[list[Any]] | None
    answers: dict[str, str]
    disputed_answers: dict[str, list[str]]
    codebook_version: int

    @property
    def in_dispute(self) -> bool:
        return self.either is not None


class _Found(NamedTuple):
    author: int
    relationship: int
    names: list[int]
    organisation_type: int
    answers: Answers


def settlement_of(coded: Coded) -> Settled:
    sides = [coded.consensus] if coded.consensus else coded.originals
    rows = compared = _aligned(coded, sides)
    if coded.consensus and len(coded.sides) > 1:
        compared = _aligned(coded, coded.sides)
    answers = article_answers(coded)
    in_dispute = bool(answers.disputed) or (
        len(coded.sides) > 1 and any(pooled.disputed or not row.agreed for row, pooled in compared)
    )
    if coded.rebased and not in_dispute:
        # The same ties, with the answers that were added to them since.
        rows = compared
    found = [_agreed(row, pooled) for row, pooled in rows if row.found_by_all]
    version = min((side.codebook_version for side in coded.originals or sides), default=0)
    # A recoder has read it afresh, also for a coder who is no longer here.
    version = max([version, *(side.codebook_version for side in coded.originals if side.builds_on)])
    if coded.consensus:
        basis, left_out = Basis.CONSENSUS, sum(row.cells[0] is None for row, _ in compared)
        if in_dispute:
            version = min(version, coded.consensus.codebook_version)
        if coded.consensus.reread:
            version = max(version, coded.consensus.codebook_version)
    else:
        basis = Basis.ONLY_CODING if len(sides) == 1 else Basis.DISPUTED if in_dispute else Basis.AGREED
        left_out = len(rows) - len(found)
    either = [each for row, pooled in compared for each in _versions(row, pooled, coded.sides)] if in_dispute else None
    return Settled(
        coded.article,
        basis.value,
        [side.coder for side in sides],
        left_out,
        *_packed(found),
        None if either is None else list(_packed(either)),
        *answers,
        version,
    )


def answering_sides(coded: Coded) -> list[Side]:
    """A consensus with no answers, from a sheet or a program that knows of none, has settled none."""
    return coded.originals if coded.consensus and not coded.consensus.answers else coded.sides


def article_answers(coded: Coded) -> Pooled:
    given = [side.answers for side in answering_sides(coded)]
    return coded.pooling.pool(given) if any(given) else _NONE


def answers_in(row: Row, sides: Sequence[Side]) -> list[Answers]:
    return [side.tie_answers.get(tie, {}) if tie else {} for side, tie in zip(sides, row.cells, strict=True)]


def _aligned(coded: Coded, sides: Sequence[Side]) -> list[tuple[Row, Pooled]]:
    given = [set(side.ties) for side in sides]
    if any(side.tie_answers for side in sides):
        return [(row, coded.pooling.pool(answers_in(row, sides))) for row in align(given, coded.linked)]
    return [(row, _NONE) for row in align(given if any(s != given[0] for s in given) else given[:1], coded.linked)]


def _agreed(row: Row, pooled: Pooled) -> _Found:
    author, relationship, name, organisation_type = first = row.cells[0] or row.ties[0]
    names = [name or 0]
    if row.cells.count(first) < len(row.cells):
        types, names = row.organisation_types, list(dict.fromkeys(tie.name or 0 for tie in row.ties))
        relationship = 0 if row.relationships_differ else relationship
        organisation_type = types.pop() if len(types) == 1 else None
    answers = pooled.agreed | dict.fromkeys(pooled.disputed, DISPUTED) if pooled.disputed else pooled.agreed
    return _Found(author or 0, relationship, names, organisation_type or 0, answers)


def _versions(row: Row, pooled: Pooled, sides: Sequence[Side]) -> Iterator[_Found]:
    """The tie once for each way in which the coders describe it, spelling apart."""
    common = _agreed(row, pooled)
    if not (pooled.disputed or row.relationships_differ or len(row.organisation_types) > 1):
        yield common
        return
    seen = []
    for index, tie in enumerate(row.cells):
        if tie:
            own = {key: given[index] for key, given in pooled.disputed.items() if given[index]}
            type_ = tie.organisation_type or common.organisation_type
            version = _Found(common.author, tie.relationship, common.names, type_, pooled.agreed | own)
            if version not in seen:
                seen.append(version)
                yield version


def _packed(found: Iterable[_Found]) -> tuple[list[int], list[list[int]], list[list[Any]]]:
    """`ties`, `spellings` and `tie_answers`."""
    ties: list[int] = []
    spellings, answered = [], []
    for position, ((author, relationship, names, organisation_type, answers), types) in enumerate(_joined(found)):
        if len(names) > 1:
            spellings.append([position, *names])
        if answers:
            answered.append([position, dict(answers), types])
        ties += (author, relationship, names[0], organisation_type)
    return ties, spellings, answered


def _joined(found: Iterable[_Found]) -> Iterator[tuple[_Found, list[int]]]:
    """A subject's "one or more of these types" with one name is one tie, which comes with those types."""
    groups: list[tuple[_Found, list[_Found]]] = []
    vague: list[list[_Found]] = []
    for tie in found:
        # While that is disputed, no single type is sure either.
        if tie.answers.get(ONE_OR_MORE_TYPES) not in (YES, DISPUTED):
            groups.append((tie, []))
        elif same := next((g for g in vague if g[0].author == tie.author and {*g[0].names} & {*tie.names}), None):
            same.append(tie)
        else:
            vague.append([tie])
            groups.append((tie, vague[-1]))
    for tie, group in groups:
        if group:
            answers = Pooling().pool([each.answers for each in group])
            disputed = {key: DISPUTED for key, given in answers.disputed.items() if DISPUTED in given}
            type_ = max(each.organisation_type for each in group)
            tie = _Found(tie.author, 0, tie.names, type_, answers.agreed | disputed)
        yield tie, list(dict.fromkeys(each.relationship for each in group))
