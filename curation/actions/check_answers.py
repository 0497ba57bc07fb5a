"""Answers as a person or a program gives them, checked and put in the form in which they are stored."""

from collections.abc import Mapping, Sequence

from curation.actions.entries import Entry
from curation.errors import Refused
from curation.models import Question
from curation.models.questions import Answers, excludes
from curation.queries.questions import questions_by_key


def checked_answers(
    answers: Answers | None, entries: Sequence[Entry], complete: bool = False
) -> tuple[dict[str, str], list[Entry]]:
    """With `complete`, the required questions must be answered, unless `answers` is None or excludes the article.

    Retired questions and choices are taken, since a draft or a correction may be older than their retirement.
    """
    if answers is None and not any(entry.answers for entry in entries):
        return {}, list(entries)
    questions = questions_by_key()
    read = _read(questions, Question.About.ARTICLE, answers or {})
    checked = [entry._replace(answers=_read(questions, Question.About.RELATION, entry.answers)) for entry in entries]
    if complete and answers is not None and not excludes(read):
        for question in questions.values():
            if question.required and not question.retired:
                given = [read] if question.about == Question.About.ARTICLE else [each.answers for each in checked]
                if any(question.key not in each and question.is_asked(each) for each in given):
                    every = " for every relation" if question.about == Question.About.RELATION else ""
                    raise Refused(f"“{question}” needs an answer{every}.")
    return read, checked


def _read(questions: Mapping[str, Question], about: str, answers: Answers) -> dict[str, str]:
    read = {}
    for key, given in answers.items():
        if key not in questions or questions[key].about != about:
            raise Refused(f"The codebook has no question “{key[:50]}” about the {about}.")
        try:
            if answer := questions[key].read(given):
                read[key] = answer
        except ValueError as error:
            raise Refused(str(error)) from None
    return read
