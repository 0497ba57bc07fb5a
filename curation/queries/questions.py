"""The codebook's questions."""

from collections.abc import Mapping

from curation.answering import Pooling
from curation.formats.batch import Asked
from curation.models import CodeChange, Question
from curation.models.questions import DEFAULT_KEYS, OUTSIDE_TEXT, YES, Answers
from curation.prepared import prepared

OUTSIDE_HEADING = "\n\nOutside text:\n"


def pooling() -> Pooling:
    rows = prepared(lambda: Question.objects.values_list("key", "form", "retired"))
    texts = {key for key, form, _ in rows if form == Question.Form.TEXT}
    return Pooling(texts, {key for key, _, retired in rows if retired})


def question_headings() -> list[Asked]:
    return [Asked(key, label, key in DEFAULT_KEYS) for key, label in Question.objects.values_list("key", "label")]


def questions_by_key() -> dict[str, Question]:
    """Retired ones too, in the order in which they are asked."""
    return {question.key: question for question in prepared(lambda: Question.objects.all())}


def choices_added_later(question: Question) -> dict[str, int]:
    """The codebook version that first had each choice that is younger than its question."""
    log = CodeChange.objects.filter(question=question, kind=CodeChange.Kind.EDIT)
    added: dict[str, int] = {}
    for version, before, after in log.values_list("version", "before", "after"):
        had, has = ({choice["key"] for choice in side.get("choices", ())} for side in (before, after))
        added |= dict.fromkeys(has - had, version)
    return added


def in_words(questions: Mapping[str, Question], answers: Answers) -> list[tuple[Question, str]]:
    """In the codebook's order, which a database does not keep."""
    return [(question, question.shown(answers[key])) for key, question in questions.items() if key in answers]


def as_tags(questions: Mapping[str, Question], answers: Answers) -> list[str]:
    """In brief: "Unpaid", "Recipient: Family"."""
    return [
        each.label if each.choices and answers[each.key] == YES else f"{each.label}: {shown}"
        for each, shown in in_words(questions, answers)
    ]


def with_outside_text(statement: str, answers: Answers) -> str:
    """All that the coders read. Offsets in the statement hold in it."""
    return statement + OUTSIDE_HEADING + answers[OUTSIDE_TEXT] if OUTSIDE_TEXT in answers else statement
