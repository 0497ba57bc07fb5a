"""Which articles a figure can say nothing about, and why. Every count of ties and every answer is judged here."""

from collections.abc import Collection, Iterator
from functools import cache, cached_property

from analysis.models import TieDefinition
from analysis.queries.meeting import lacks_type, may_lack_type, meets
from analysis.queries.ties import Lookups, Publication, Ties, publications, read_ties
from curation.models import Code, Question
from curation.models import questions as asked
from curation.queries.codebook import surviving_codes
from curation.queries.questions import choices_added_later, questions_by_key
from curation.queries.settled import settled_answers, settled_versions

Subjects = TieDefinition.Subjects

NOT_CODED, EXCLUDED, NO_STATEMENT = "not coded", "excluded", "no statement"
NOT_STATED, HELD_ELSEWHERE, DISPUTED = "not stated", "held elsewhere", "disputed"
TOO_EARLY, NOT_ASKED, NOT_ANSWERED = "coded before it existed", "not asked", "not answered"
AWAITS_TYPE = "organisation has no type"
# A coding without these is taken as it stands, so they make no older coding unknown.
OPTIONAL = (asked.INTERESTS_STATUS, asked.FUNDING_STATUS, asked.EXCLUDE, asked.ONE_OR_MORE_TYPES)
_STATUSES: dict[str, list[str]] = {
    Subjects.AUTHORS: [asked.INTERESTS_STATUS],
    Subjects.STUDIES: [asked.FUNDING_STATUS],
    Subjects.BOTH: [asked.INTERESTS_STATUS, asked.FUNDING_STATUS],
}
_SILENT = {asked.NOT_STATED: NOT_STATED, asked.HELD_ELSEWHERE: HELD_ELSEWHERE}


def version_needed(definition: TieDefinition) -> int:
    """The first codebook that had all the relationship types, questions and choices that the definition names.

    But for a question about the article, whose answer itself shows that it was asked.
    """
    versions, questions = [], questions_by_key() if definition.conditions else {}
    for condition in definition.conditions:
        question = questions[condition["question"]]
        if question.about == Question.About.RELATION and question.key not in OPTIONAL:
            versions.append(question.added_in)
        versions += [
            version for key, version in choices_added_later(question).items() if key in condition.get("answers", ())
        ]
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
        self.ties = cache(self._read_ties)

    def _read_ties(self, either: bool) -> Ties:
        return read_ties(self.published, either=either, lookups=self._lookups)

    @cached_property
    def _lookups(self) -> Lookups:
        return Lookups()

    @cached_property
    def versions(self) -> dict[int, int]:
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
        reasons = dict.fromkeys(self._awaiting_types(definition), AWAITS_TYPE) | dict(self._unanswered(definition))
        if (needed := version_needed(definition)) > 1:
            reasons |= {article: TOO_EARLY for article, version in self.versions.items() if version < needed}
        for key in _STATUSES[subjects or definition.subjects]:
            reasons |= {article: reason for article in self.answers if (reason := self._undeclared(article, key))}
        return reasons | dict.fromkeys(self.excluded, EXCLUDED)

    def _awaiting_types(self, definition: TieDefinition) -> set[int]:
        """Those whose zero a recluster or a person may yet overturn, by giving an organisation its type."""
        if not may_lack_type(definition):
            return set()
        settled, either = self.ties(False), self.ties(True)
        waiting = either.article[lacks_type(either, definition) & (either.cluster > 0)]
        return set(waiting.tolist()).difference(settled.article[meets(settled, definition)].tolist())

    def _unanswered(self, definition: TieDefinition) -> Iterator[tuple[int, str]]:
        for condition in definition.conditions:
            question = Question.objects.get(key=condition["question"])
            if question.about == Question.About.ARTICLE and question.key not in OPTIONAL:
                # “Is not recorded as” is true of a question that was left out.
                reasons = (TOO_EARLY, NOT_ANSWERED) if condition.get("wanted", True) else (TOO_EARLY,)
                yield from ((article, why) for article, why in self.of_answers(question).items() if why in reasons)

    def _undeclared(self, article: int, status: str) -> str:
        answers, differing = self.answers[article], self.answers.disputed.get(article, {})
        if status not in answers and (status not in differing or article not in self.published):
            published = self.published.get(article)
            covered = published and (
                published.covers_study if status == asked.FUNDING_STATUS else published.covers_authors
            )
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
            if self.versions.get(article, question.added_in) < question.added_in:
                return TOO_EARLY
            return NOT_ANSWERED if question.is_asked(self.answers[article]) else NOT_ASKED

        return {article: reason(article) for article, answers in self.answers.items() if question.key not in answers}
