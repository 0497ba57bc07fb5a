"""Practice codings beside their consensus. A person sees an article's only after coding it."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import combinations

from rapidfuzz import fuzz

from curation.alignment import Pair, Row, Tie, align, pair
from curation.models import Coding, Name, Relation, User
from curation.models.questions import Answers
from curation.queries.codebook import surviving_ids
from curation.queries.visible import practice_codings

# Practice names get no dyads, so two count as one organisation from this likeness, or from sharing a cluster.
SAME_SPELLING = 90


@dataclass
class Score:
    articles: int = 0
    agreed: int = 0
    given: int = 0
    expected: int = 0

    def add(self, rows: list[Row]) -> "Score":
        self.articles += 1
        self.agreed += sum(row.agreed for row in rows)
        self.given += sum(row.cells[0] is not None for row in rows)
        self.expected += sum(row.cells[1] is not None for row in rows)
        return self

    @property
    def f1(self) -> float | None:
        return 2 * self.agreed / (self.given + self.expected) if self.given + self.expected else None


@dataclass
class Exercise:
    """One practice article."""

    by_coder: dict[int, list[Tie]] = field(default_factory=dict)
    set_by_curator: Coding | None = None
    # None until a curator sets it, or two people have coded the article.
    consensus: list[Tie] | None = None
    linked: set[Pair] = field(default_factory=set)
    # Answers about the article, and about each tie.
    answers: dict[int, Answers] = field(default_factory=dict)
    details: dict[int, dict[Tie, Answers]] = field(default_factory=dict)
    consensus_answers: Answers = field(default_factory=dict)
    consensus_details: dict[Tie, Answers] = field(default_factory=dict)

    def compared(self, coder: int) -> list[Row]:
        """Rows of the coder's tie and the consensus's."""
        return align([self.by_coder[coder], self.consensus or []], self.linked)


def exercises(viewer: User, **where: object) -> dict[int, Exercise]:
    codings = list(practice_codings(viewer).filter(**where).order_by("id"))
    ties: dict[int, list[Tie]] = {coding.pk: [] for coding in codings}
    details: dict[int, dict[Tie, Answers]] = {coding.pk: {} for coding in codings}
    live = surviving_ids()
    rows = Relation.objects.filter(coding_id__among=ties).order_by("id")
    for coding_id, author, how, name, type_, answers in rows.values_list(
        "coding", "author", "relationship", "name", "organisation_type", "answers"
    ):
        ties[coding_id].append(Tie(author, live[how], name, live.get(type_)))
        details[coding_id][ties[coding_id][-1]] = answers
    found: dict[int, Exercise] = defaultdict(Exercise)
    for coding in codings:
        exercise = found[coding.article_id]
        if coding.is_consensus:
            exercise.set_by_curator, exercise.consensus = coding, ties[coding.pk]
            exercise.consensus_answers, exercise.consensus_details = coding.answers, details[coding.pk]
        else:
            exercise.by_coder[coding.coder_id] = ties[coding.pk]
            exercise.answers[coding.coder_id], exercise.details[coding.coder_id] = coding.answers, details[coding.pk]
    for exercise in found.values():
        sides = list(exercise.by_coder.values())
        exercise.linked = _alike({tie.name for side in (*sides, exercise.consensus or ()) for tie in side if tie.name})
        if exercise.consensus is None and len(sides) > 1:
            exercise.consensus_details = _majority(list(exercise.details.values()), exercise.linked)
            exercise.consensus = list(exercise.consensus_details)
            exercise.consensus_answers = _majority_answers(exercise.answers.values())
    return dict(found)


def scores(viewer: User, **where: object) -> dict[int, Score]:
    """By coder. Only a curator gets other people's."""
    found: dict[int, Score] = defaultdict(Score)
    for exercise in exercises(viewer, **where).values():
        for coder in exercise.by_coder:
            if exercise.consensus is not None and (viewer.is_curator or coder == viewer.pk):
                found[coder].add(exercise.compared(coder))
    return dict(found)


def _alike(name_ids: set[int]) -> set[Pair]:
    names = Name.objects.filter(id__among=name_ids).values_list("id", "folded", "cluster_id")
    return {
        pair(a[0], b[0])
        for a, b in combinations(names, 2)
        if (a[2] and a[2] == b[2]) or fuzz.ratio(a[1], b[1], score_cutoff=SAME_SPELLING)
    }


def _majority(sides: list[dict[Tie, Answers]], linked: set[Pair]) -> dict[Tie, Answers]:
    """The relations that more than half of the coders gave, each in its commonest form."""
    found = {}
    for row in align(sides, linked):
        relationship, votes = Counter(tie.relationship for tie in row.ties).most_common(1)[0]
        if 2 * votes > len(sides):
            usual = Counter(tie for tie in row.ties if tie.relationship == relationship).most_common(1)[0][0]
            found[usual] = _majority_answers([side[tie] for side, tie in zip(sides, row.cells, strict=True) if tie])
    return found


def _majority_answers(sides: Collection[Answers]) -> Answers:
    votes = Counter(answer for side in sides for answer in side.items())
    return dict(answer for answer, count in votes.items() if 2 * count > len(sides))
