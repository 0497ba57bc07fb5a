"""What a coder does with an article in hand: keep a draft, submit it, or skip the article."""

from collections.abc import Sequence
from typing import Any

from django.utils import timezone

from curation.actions.assign import STARTED, desk_article
from curation.actions.check_answers import checked_answers
from curation.actions.decide import Gesture
from curation.actions.entries import Entry
from curation.actions.store_coding import store_coding, write_coding
from curation.actions.writing import require_role, study_transaction, update_row
from curation.errors import Refused, Stale
from curation.models import Assignment, Coding, Recoding, Role, User
from curation.models.questions import HELD_ELSEWHERE, INTERESTS_STATUS, NOT_STATED, Answers, excludes
from curation.prepared import prepared_first
from curation.queries.assignment import OPEN, assignment_of, is_open_to
from curation.queries.desk import entries_of
from curation.queries.recoding import recodings_of
from curation.queries.visible import own_coding, practice_codings, visible_codings
from linking.names.normalise import tidy


class DraftChanged(Stale):
    def __init__(self, assignment: Assignment) -> None:
        super().__init__("This draft was changed in another window.")
        self.draft, self.version = assignment.draft, assignment.draft_version


def submit(
    gesture: Gesture,
    article_id: int,
    supersedes: int | None,
    entries: Sequence[Entry],
    note: str = "",
    seconds: int | None = None,
    answers: Answers | None = None,
) -> Coding:
    """`supersedes` is the person's own coding as their screen knew it, or None for their first.

    Without `answers`, a correction keeps those of the coding that it corrects, and a first coding records none.
    """
    user = gesture.user
    require_role(user, Role.CODER)
    with study_transaction() as study:
        if repeated := _made_by(gesture, article_id):
            return repeated
        assignment = _assignment(user, article_id)
        earlier = _check_earlier(assignment, supersedes)
        given, entries = checked_answers(answers, entries, complete=True)
        if answers is None and earlier:
            given, entries = earlier.answers, _with_answers_of(earlier, entries)
        explained = excludes(given) or given.get(INTERESTS_STATUS) in (NOT_STATED, HELD_ELSEWHERE)
        if not (entries or earlier or assignment.article.statement or explained):
            raise Refused(f"No statement was found for {assignment.article}, so it cannot declare nothing.")
        details: dict[str, Any] = {"note": note.strip(), "key": gesture.key, "seconds": None if earlier else seconds}
        if earlier and assignment.article.desk_only:
            # They have seen the consensus since.
            details["blind"] = False
        recodings = recodings_of(user, article_id)
        details["builds_on"] = _basis(earlier or recodings[0].start) if recodings else earlier and earlier.builds_on
        assisted = assignment.assisted or bool(earlier and earlier.assisted)
        coding = store_coding(study, assignment.article, user, entries, assisted=assisted, answers=given, **details)
        _change_recodings(recodings, holder=user, held_until=None, coding=coding)
        update_row(assignment, held_until=None, skip_reason="", draft=None, draft_version="")
        return coding


def set_practice_consensus(
    gesture: Gesture,
    article_id: int,
    supersedes: int | None,
    entries: Sequence[Entry],
    answers: Answers | None = None,
    **_: object,
) -> Coding:
    user = gesture.user
    require_role(user, Role.CURATOR)
    with study_transaction() as study:
        if repeated := _made_by(gesture, article_id):
            return repeated
        codings = list(practice_codings(user).filter(article_id=article_id).select_related("article"))
        if not codings:
            raise Refused("Only a practice article that you have coded can be given its consensus here.")
        if next((coding.pk for coding in codings if coding.is_consensus), None) != supersedes:
            raise Stale(
                "Someone else has just set this consensus. Your relations are kept: submit again to replace it."
            )
        return write_coding(
            study, codings[0].article, user, entries, is_consensus=True, blind=False, key=gesture.key, answers=answers
        )


def skip(gesture: Gesture, article_id: int, reason: str) -> Assignment:
    require_role(gesture.user, Role.CODER)
    if not reason.strip():
        raise Refused("Say why you skip it.")
    with study_transaction():
        assignment = _assignment(gesture.user, article_id)
        if recodings := recodings_of(gesture.user, article_id):
            _change_recodings(recodings, holder=None, held_until=None)
        elif own_coding(gesture.user.pk, article_id):
            raise Stale(f"You have already submitted {assignment.article}.")
        update_row(assignment, held_until=None, skip_reason=reason.strip())
        return assignment


def save_draft(
    user: User, article_id: int, supersedes: int | None, seen: Sequence[str], version: str, draft: dict[str, Any] | None
) -> bool:
    """Returns False if the person's place on the article has gone to someone else. The draft is kept either way.

    `seen` holds the versions that this draft builds on: several, when an answer to a save was lost.
    """
    require_role(user, Role.CODER)
    with study_transaction():
        assignment = _assignment(user, article_id)
        _check_earlier(assignment, supersedes)
        if assignment.draft_version not in ("", version, *seen):
            raise DraftChanged(assignment)
        held, now = assignment.held_until, timezone.now()
        # A page that was left overnight has lost its place, and takes it again if it is still free.
        if held and ((held > now and assignment.article.status == OPEN) or is_open_to(user, article_id)):
            update_row(assignment, held_until=now + STARTED)
            lost = False
        else:
            lost = held is not None
        update_row(assignment, draft=draft, draft_version="" if draft is None else version)
        return not lost


def _with_answers_of(earlier: Coding, entries: Sequence[Entry]) -> list[Entry]:
    def tie(entry: Entry) -> tuple[object, ...]:
        return entry.author, entry.new_author, entry.relationship, tidy(entry.organisation)

    had = {tie(entry): entry.answers for entry in entries_of(earlier)}
    return [entry._replace(answers=entry.answers or had.get(tie(entry), {})) for entry in entries]


def _made_by(gesture: Gesture, article_id: int) -> Coding | None:
    return prepared_first(
        lambda article, coder, key: Coding.objects.filter(article_id=article, coder=coder, key=key),
        article_id,
        gesture.user,
        gesture.key,
    )


def _assignment(user: User, article_id: int) -> Assignment:
    assignment = assignment_of(user, article_id)
    if assignment is None:
        raise Refused("This article was not handed to you. Open it on the Code screen first.")
    assignment.article = desk_article(article_id)
    return assignment


def _check_earlier(assignment: Assignment, supersedes: int | None) -> Coding | None:
    earlier = own_coding(assignment.coder_id, assignment.article_id)
    if (earlier.pk if earlier else None) != supersedes:
        raise Stale(
            f"You have submitted {assignment.article} elsewhere since this page opened. "
            "What you entered here is kept: submit again to replace that coding."
        )
    return earlier


def _basis(start: Coding) -> int:
    """The coding that a recoding's changes are told from: through earlier recodings, back to the one last settled."""
    consensus = visible_codings().filter(article_id=start.article_id, is_consensus=True).first()
    return start.pk if consensus and start.pk in consensus.settles else start.builds_on or start.pk


def _change_recodings(recodings: Sequence[Recoding], **fields: Any) -> None:
    if recodings:
        Recoding.objects.filter(id__among=[each.pk for each in recodings]).update(**fields)
