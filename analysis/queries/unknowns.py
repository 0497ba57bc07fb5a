"""Which articles a figure can say nothing about, and why. Every count of ties and every answer is judged here."""

from collections.abc import Collection
from functools import cached_property

from analysis.models import TieDefinition
from analysis.queries.ties import Publication, publications
from curation.models import Code, Question
from curation.models import questions as asked
from curation.queries.codebook import surviving_codes
from curation.queries.settled import settled_answers, settled_versions

Subjects = TieDefinition.Subjects

NOT_CODED, EXCLUDED, NO_STATEMENT = "not coded", "excluded", "no statement"
NOT_STATED, HELD_ELSEWHERE, DISPUTED = "not stated", "held elsewhere", "disputed"
TOO_EARLY, NOT_ASKED, NOT_ANSWERED = "coded before it existed", "not asked", "not answered"
# A coding without these is taken as it stands, so they make no older coding unknown.
OPTIONAL = (asked.INTERESTS_STATUS, asked.FUNDING_STATUS, asked.EXCLUDE, asked.ONE_OR_MORE_TYPES)
_STATUSES: dict[str, list[str]] = {
    Subjects.AUTHORS: [asked.INTERESTS_STATUS],
    Subjects.STUDIES: [asked.FUNDING_STATUS],
    Subjects.BOTH: [asked.INTERESTS_STATUS, asked.FUNDING_STATUS],
}
_SILENT = {asked.NOT_STATED: NOT_STATED, asked.HELD_ELSEWHERE: HELD_ELSEWHERE}


def version_needed(definition: TieDefinition) -> int:
    """The first codebook that had all the relationship types and questions that the definition names."""
    keys = {condition["question"] for condition in definition.conditions}.difference(OPTIONAL)
    versions = list(Question.objects.filter(key__in=keys).values_list("added_in", flat=True)) if keys else []
    if definition.relationships:
        surviving, codes = surviving_codes(), Code.objects.filter(kind=Code.Kind.RELATIONSHIP)
        named = {surviving[code.pk] for code in codes if code.key in definition.relationships}
        # A type is as old as the oldest that was merged into it.
        versions += [min(code.added_in for code in codes if surviving[code.pk] == each) for each in named]
    return max(versions, default=1)


class Unknowns:
    """About closed articles, by default all. Each method gives {article id: reason} for those that are unknown."""

    def __init__(self, article_ids: Collection[int] | None = None) -> None:
        self._article_ids = article_ids
        self.answers = settled_answers(article_ids)

    @cached_property
    def _versions(self) -> dict[int, int]:
        return settled_versions(self._article_ids)

    @cached_property
    def published(self) -> dict[int, Publication]:
        return publications(self._article_ids)

    @cached_property
    def excluded(self) -> set[int]:
        """Also where every coder excludes it, each for another reason."""
        found = {article for article, answers in self.answers.items() if answers and asked.excludes(answers)}
        for article, differing in self.answers.disputed.items():
            if all(each not in ("", asked.NO) for each in differing.get(asked.EXCLUDE, [""])):
                found.add(article)
        return found

    def of_ties(self, definition: TieDefinition, subjects: str = "") -> dict[int, str]:
        """Also with some ties coded, since keeping only the articles that happen to have one would inflate a share."""
        needed, reasons = version_needed(definition), {}
        if needed > 1:
            reasons = {article: TOO_EARLY for article, version in self._versions.items() if version < needed}
        for key in _STATUSES[subjects or definition.subjects]:
            reasons |= {article: reason for article in self.answers if (reason := self._undeclared(article, key))}
        return reasons | dict.fromkeys(self.excluded, EXCLUDED)

    def _undeclared(self, article: int, status: str) -> str:
        answers, differing = self.answers[article], self.answers.disputed.get(article, {})
        if status not in answers and status not in differing:
            published = self.published.get(article)
            covered = published and (published.covers_authors or status == asked.FUNDING_STATUS)
            return "" if covered else NO_STATEMENT
        given = set(differing.get(status) or [answers[status]])
        # With the outside text pasted, the ties were coded from it.
        if answers.get(asked.OUTSIDE_TEXT):
            given.discard(asked.HELD_ELSEWHERE)
        if given.isdisjoint(_SILENT):
            return ""
        return DISPUTED if status in differing else _SILENT[answers[status]]

    def of_answers(self, question: Question) -> dict[int, str]:
        def reason(article: int) -> str:
            differing = self.answers.disputed.get(article, {})
            if question.key in differing or not differing.keys().isdisjoint(question.asked_if):
                return DISPUTED
            if article in self.excluded:
                return EXCLUDED
            if self._versions.get(article, question.added_in) < question.added_in:
                return TOO_EARLY
            return NOT_ANSWERED if question.is_asked(self.answers[article]) else NOT_ASKED

        return {article: reason(article) for article, answers in self.answers.items() if question.key not in answers}
