"""The answers about one article, laid side by side for its adjudicator."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from curation.alignment import side_letters
from curation.answering import Pooling
from curation.models import Question
from curation.models.questions import (
    DECLARED,
    DECLARED_NONE,
    FUNDING_STATUS,
    HELD_ELSEWHERE,
    INTERESTS_STATUS,
    NOT_STATED,
)
from curation.queries.codings import Side

# What each status comes to, unless a coder said otherwise, when its last relation is dropped.
_WITHOUT_RELATIONS = {INTERESTS_STATUS: DECLARED_NONE, FUNDING_STATUS: NOT_STATED}


@dataclass
class AnswerLine:
    # Lets the browser's draft find this row again, while its sides and the article's consensus are the same.
    key: str
    question: Question
    # What the coders' answers come to. Blank if they gave none, or differ.
    agreed: str
    # Each side's answer, only if they differ.
    given: list[str]
    # For a status that only mirrors each coder's relations: what it is if none is kept. It needs no answer of its own.
    without_relations: str

    @property
    def shown(self) -> str:
        return self.question.shown(self.agreed)

    @property
    def sides(self) -> list[tuple[str, str]]:
        return list(zip(side_letters(len(self.given)), map(self.question.shown, self.given), strict=True))


def answer_lines(
    questions: Mapping[str, Question], sides: Sequence[Side], pooling: Pooling, consensus: int | None
) -> list[AnswerLine]:
    """Every question that is in use or was answered."""
    agreed, disputed = pooling.pool([side.answers for side in sides])
    lines = []
    for key, question in questions.items():
        if question.about == Question.About.ARTICLE and (key in agreed or not question.retired):
            seen = f"{consensus} {key} {agreed.get(key)} {disputed.get(key)}"
            mark = hashlib.blake2b(seen.encode(), digest_size=6).hexdigest()
            lines.append(AnswerLine(mark, question, agreed.get(key, ""), disputed.get(key, []), _mirrored(key, sides)))
    return lines


def _mirrored(key: str, sides: Sequence[Side]) -> str:
    given = [(side.answers[key], side.ties) for side in sides if key in side.answers]
    if key not in _WITHOUT_RELATIONS or not given:
        return ""
    of_study = key == FUNDING_STATUS
    mirrors = all((said == DECLARED) == any((t.author is None) == of_study for t in ties) for said, ties in given)
    others = {said for said, _ in given} - {DECLARED}
    if not mirrors or len(others) > 1 or HELD_ELSEWHERE in others:
        return ""
    return others.pop() if others else _WITHOUT_RELATIONS[key]
