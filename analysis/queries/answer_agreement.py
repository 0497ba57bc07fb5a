"""Each question's agreement: on blind answers, and apart from those, on the first answers that a recoding added."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from django.db.models import Q

from analysis.queries.blind import linked_names
from analysis.stats.answer_agreement import answer_agreement
from curation.alignment import Pair, Tie, align
from curation.models import Question, Recoding, Relation
from curation.models.questions import NO, YES, Answers
from curation.queries.codebook import surviving_ids
from curation.queries.visible import blind_codings, closed_history

UNITS = {Question.About.ARTICLE.value: "pairs of answers", Question.About.RELATION.value: "ties found by both"}


@dataclass(slots=True, eq=False)
class _Answered:
    id: int
    coder: str
    assisted: bool
    is_consensus: bool
    builds_on: int | None
    answers: Answers
    # The keys that it answers, and those about relations that it could have.
    asked: set[str]
    ties: dict[Tie, Answers] = field(default_factory=dict)


def question_figures() -> dict[str, list[dict[str, Any]]]:
    """By group, a row for each question that two coders answered blind, and one for each that they added later."""
    questions = list(Question.objects.exclude(form=Question.Form.TEXT).order_by("about", "position", "id"))
    articles = _read(questions)
    blind = set(blind_codings().filter(article_id__among=articles).values_list("id", flat=True))
    starts = dict(Recoding.objects.exclude(coding=None).values_list("coding_id", "start_id"))
    linked = linked_names({article for article, codings in articles.items() if any(c.id not in blind for c in codings)})
    found: dict[tuple[str, bool, str], dict[int, list[tuple[str, str]]]] = defaultdict(lambda: defaultdict(list))
    for article, codings in articles.items():
        shared: dict[tuple[int, int], list[tuple[Answers, Answers]]] = {}
        for question in questions:
            asked = [each for each in codings if question.key in each.asked]
            first = [each for each in asked if each.id in blind]
            for a, b in combinations(sorted(first or _added(asked, starts), key=lambda each: each.coder), 2):
                if question.about == Question.About.RELATION and (a.id, b.id) not in shared:
                    shared[a.id, b.id] = _found_by_both(a, b, set(linked[article]))
                sides = [(a.answers, b.answers)] if question.about == Question.About.ARTICLE else shared[a.id, b.id]
                if pairs := list(_pairs(question, sides)):
                    group = "assisted" if a.assisted or b.assisted else "independent"
                    found[group, bool(first), question.key][article] += pairs
    rows = defaultdict(list)
    for group in ("independent", "assisted"):
        for question in questions:
            kinds = [is_blind for is_blind in (True, False) if (group, is_blind, question.key) in found]
            for is_blind in kinds or [True] * (not question.retired):
                answers = list(found[group, is_blind, question.key].values())
                figure = answer_agreement(answers, question.form == Question.Form.NUMBER, UNITS[question.about])
                own = {"question": question.key, "label": question.label, "about": question.about, "blind": is_blind}
                rows[group].append(own | figure)
    return rows


def _added(asked: Sequence[_Answered], starts: dict[int, int]) -> list[_Answered]:
    """Each recoder's first answer, unless their screen started with one, or an adjudicator had settled it by then."""
    first: dict[str, _Answered] = {}
    answered = {each.id for each in asked}
    for each in asked:
        if each.is_consensus:
            break
        if starts.get(each.id) not in answered:
            first.setdefault(each.coder, each)
    return [each for each in first.values() if each.builds_on]


def _found_by_both(a: _Answered, b: _Answered, linked: Container[Pair]) -> list[tuple[Answers, Answers]]:
    rows = (row.ties for row in align([a.ties, b.ties], linked) if row.found_by_all)
    return [(a.ties[ours], b.ties[theirs]) for ours, theirs in rows]


def _pairs(question: Question, sides: Sequence[tuple[Answers, Answers]]) -> Iterator[tuple[str, str]]:
    """Coders mark a relation as unpaid or leave it alone, so leaving a relation's choice alone is an answer too."""
    blank = None
    if question.about == Question.About.RELATION and question.choices:
        blank = NO if {each["key"] for each in question.choices} == {YES, NO} else ""
    for a, b in sides:
        ours, theirs = a.get(question.key, blank), b.get(question.key, blank)
        if ours is not None and theirs is not None and question.is_asked(a) and question.is_asked(b):
            yield ours, theirs


def _read(questions: Sequence[Question]) -> dict[int, list[_Answered]]:
    """People's codings, oldest first, of the closed articles that have answers, in order of identifier."""
    history = closed_history().filter(coder__is_model=False)
    answered = Relation.objects.filter(coding__in=history).exclude(answers={})
    by_coding, by_file = defaultdict(set), defaultdict(set)
    for pk, source, answers in answered.values_list("coding_id", "coding__source", "answers").iterator():
        by_coding[pk].update(answers)
        by_file[source].update(answers)
    # A loaded coding was asked what its file answers anywhere.
    by_file.pop("", None)
    chosen = history.filter(~Q(answers={}) | Q(id__among=by_coding) | Q(source__in=list(by_file)))
    rows = history.filter(article_id__in=chosen.values("article_id")).order_by("id")
    of_ties = [each for each in questions if each.about == Question.About.RELATION]
    articles: dict[tuple[str, int], list[_Answered]] = defaultdict(list)
    columns = ("id", "coder__username", "assisted", "is_consensus", "builds_on", "answers")
    for identifier, article, source, version, pk, coder, assisted, is_consensus, builds_on, answers in rows.values_list(
        "article__identifier", "article_id", "source", "codebook_version", *columns
    ):
        asked = {*answers, *by_coding.get(pk, ()), *by_file.get(source, ())}
        coding = _Answered(pk, coder, assisted, is_consensus, builds_on, answers, asked)
        if coding.answers and not source and not coding.is_consensus:
            coding.asked.update(each.key for each in of_ties if each.added_in <= version)
        articles[identifier, article].append(coding)
    keys = {each.key for each in of_ties}
    with_ties = {each.id: each for codings in articles.values() for each in codings if each.asked & keys}
    surviving, relations = surviving_ids(), Relation.objects.filter(coding_id__among=with_ties).order_by("id")
    for pk, author, how, name, answers in relations.values_list("coding", "author", "relationship", "name", "answers"):
        with_ties[pk].ties.setdefault(Tie(author, surviving[how], name, None), answers)
    return {article: codings for (_, article), codings in sorted(articles.items())}
