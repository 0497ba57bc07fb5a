"""A recoding starts from its coder's earlier coding, parts of which an adjudicator may have overruled since.

Beside that consensus it is read as the consensus with the coder's changes, so no settled conflict comes back.
"""

from collections.abc import Container
from dataclasses import replace
from typing import TYPE_CHECKING

from curation.alignment import Pair, align
from curation.models.questions import Answers

if TYPE_CHECKING:
    from curation.queries.codings import Side


def rebased(recoding: "Side", start: "Side", consensus: "Side", linked: Container[Pair]) -> "Side":
    had, has = set(start.ties), set(recoding.ties)
    ties = {tie: recoding.tie_answers.get(tie, {}) for tie in has - had}
    for old, settled in (row.cells for row in align([had, consensus.ties], linked)):
        if settled is None or (old is not None and old not in has):
            continue
        answers = consensus.tie_answers.get(settled, {})
        if old is not None:
            answers = _changed(answers, start.tie_answers.get(old, {}), recoding.tie_answers.get(old, {}))
        ties.setdefault(settled, answers)
    return replace(
        recoding,
        ties=list(ties),
        tie_answers={tie: answers for tie, answers in ties.items() if answers},
        # A consensus with no answers has settled none.
        answers=_changed(consensus.answers or start.answers, start.answers, recoding.answers),
    )


def _changed(settled: Answers, before: Answers, after: Answers) -> Answers:
    return {**settled, **{key: answer for key, answer in after.items() if answer != before.get(key)}}
