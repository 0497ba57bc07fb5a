"""The ways to narrow a list of articles by what was coded. Each reads settled results alone, so coding stays blind."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from curation.models import Article, Code, Question, Readjudication, Recoding, Settlement, User
from curation.models.questions import DISPUTED, EXCLUDE_NOTE, OUTSIDE_SOURCE, OUTSIDE_TEXT
from curation.queries.elsewhere import pointing_elsewhere
from curation.queries.recoding import hidden_from, waiting_readjudications, waiting_recodings
from curation.queries.settled import settled_answers

ANY, NOT_RECORDED = "(any)", ""
# They came with the questions that they follow, and would only lengthen the list.
_FOLLOW_UPS = (OUTSIDE_TEXT, OUTSIDE_SOURCE, EXCLUDE_NOTE)


def coded_before_url(added_in: int) -> str:
    """The search for the articles that were coded before a code or question with this `added_in` existed."""
    return reverse("articles", query={"before": added_in})


def narrowed(
    viewer: User,
    articles: QuerySet[Article],
    answer: str = "",
    before: int = 0,
    elsewhere: bool = False,
    waiting: bool = False,
    request: int = 0,
) -> list[int]:
    """Their ids, in order. `answer` is "key:answer", `before` a codebook version, and `request` a decision's id."""
    if answer:
        articles = articles.filter(id__among=_answering(*answer.partition(":")[::2])).exclude(
            id__among=hidden_from(viewer)
        )
    if before:
        articles = articles.filter(settlement__codebook_version__lt=min(before, 2**31 - 1))
    if waiting or request:
        every: Sequence[QuerySet[Any]] = (Recoding.objects.all(), Readjudication.objects.all())
        tables = (waiting_recodings(), waiting_readjudications()) if waiting else every
        sent = (rows.filter(decision_id=request) if request else rows for rows in tables)
        articles = articles.filter(id__among={pk for rows in sent for pk in rows.values_list("article_id", flat=True)})
    ids = list(articles.values_list("id", flat=True))
    return sorted(pointing_elsewhere(ids)) if elsewhere else ids


def _answering(key: str, wanted: str) -> list[int]:
    if (question := Question.objects.filter(key=key).first()) is None:
        return []
    given: dict[int, set[str]]
    if question.about == Question.About.ARTICLE:
        settled = settled_answers()
        given = {article: {answers[key]} if key in answers else set() for article, answers in settled.items()}
        given |= {article: {DISPUTED} for article, differing in settled.disputed.items() if key in differing}
    else:
        rows = Settlement.objects.values_list("article_id", "tie_answers")
        given = {article: {answers[key] for _, answers, _ in ties if key in answers} for article, ties in rows}
    if wanted in (ANY, NOT_RECORDED):
        return [article for article, answers in given.items() if bool(answers) == (wanted == ANY)]
    try:
        wanted = wanted if wanted == DISPUTED else question.read(wanted)
    except ValueError:
        return []
    return [article for article, answers in given.items() if wanted in answers]


def answer_options() -> list[tuple[Question, list[tuple[str, str]]]]:
    """For each question in use, the values of `answer` with their labels."""
    options = []
    for question in Question.objects.filter(retired=False):
        answers = [(choice["key"], choice["label"]) for choice in question.choices]
        answers += [(ANY, "any answer"), (NOT_RECORDED, "not recorded")]
        answers += [(DISPUTED, "disputed")] * (question.form != Question.Form.TEXT)
        options.append((question, [(f"{question.key}:{key}", f"{question}: {label}") for key, label in answers]))
    return options


def additions(after: int = 1) -> dict[int, list[str]]:
    """The codes and questions that each later version of the codebook brought, newest first."""
    added = defaultdict(list)
    for rows in (Question.objects.exclude(key__in=_FOLLOW_UPS), Code.objects.all()):
        for version, label in rows.filter(added_in__gt=after, retired=False).values_list("added_in", "label"):
            added[version].append(label)
    return dict(sorted(added.items(), reverse=True))
