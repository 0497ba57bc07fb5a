"""The codebook's questions."""

from curation.answering import Pooling
from curation.formats.batch import Asked
from curation.models import Question
from curation.models.questions import DEFAULT_KEYS


def pooling() -> Pooling:
    rows = list(Question.objects.values_list("key", "form", "retired"))
    texts = {key for key, form, _ in rows if form == Question.Form.TEXT}
    return Pooling(texts, {key for key, _, retired in rows if retired})


def question_headings() -> list[Asked]:
    return [Asked(key, label, key in DEFAULT_KEYS) for key, label in Question.objects.values_list("key", "label")]


def questions_by_key() -> dict[str, Question]:
    """Retired ones too, in the order in which they are asked."""
    return {question.key: question for question in Question.objects.all()}
