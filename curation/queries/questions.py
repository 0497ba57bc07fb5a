"""The codebook's questions."""

from curation.answering import Pooling
from curation.models import Question


def pooling() -> Pooling:
    rows = list(Question.objects.values_list("key", "form", "retired"))
    texts = {key for key, form, _ in rows if form == Question.Form.TEXT}
    return Pooling(texts, {key for key, _, retired in rows if retired})


def questions_by_key() -> dict[str, Question]:
    """Retired ones too, in the order in which they are asked."""
    return {question.key: question for question in Question.objects.all()}
