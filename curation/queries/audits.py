"""What an audit draws from, what waits in its queue, and what its answers say."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Exists, F, Min, OuterRef, Q, QuerySet, Subquery

from curation.alignment import pair
from curation.models import Article, Audit, AuditItem, Decision, Dyad, Name, Placement
from curation.queries.sentences import Sentence, first_articles, sentence_of
from curation.queries.visible import visible_names

Kind = Decision.Kind


def population(run_id: int, kind: str) -> list[tuple[int, int, int | None]]:
    """Each pair of names that the run linked, with a dyad's first article, in the order of their text.

    Pairs that people have since ruled on stay in. Leaving out the errors already caught would flatter the model.
    """
    found: Sequence[tuple[int, int, int | None]]
    if kind == Audit.Kind.DYADS:
        dyads = Dyad.objects.filter(run_id=run_id, confident=True)
        found = list(dyads.values_list("name_a_id", "name_b_id").annotate(Min("article_id")))
    else:
        merged = Placement.objects.filter(run_id=run_id).exclude(group=F("name_id"))
        found = [(*pair(name, leader), None) for name, leader in merged.values_list("name_id", "group")]
    texts = dict(visible_names().values_list("id", "text"))
    shown = [each for each in found if each[0] in texts and each[1] in texts]
    return sorted(shown, key=lambda each: sorted([texts[each[0]], texts[each[1]]]))


def _answers() -> QuerySet[Decision]:
    return Decision.objects.standing().filter(audit_item=OuterRef("pk")).order_by("-id")


def shown_items(audit: Audit) -> QuerySet[AuditItem]:
    """A correction can take a name out of the study, and its items with it."""
    return audit.items.filter(*(Exists(visible_names().filter(pk=OuterRef(side))) for side in ("name_a", "name_b")))


def waiting_items(audit: Audit) -> QuerySet[AuditItem]:
    return shown_items(audit).exclude(Exists(_answers()))


def open_audit(run_id: int | None) -> Audit | None:
    """The run's oldest audit that still has a pair to answer."""
    audits = Audit.objects.filter(run_id=run_id or 0).order_by("id")
    return next((audit for audit in audits if waiting_items(audit).exists()), None)


def answered_items(audit: Audit) -> QuerySet[AuditItem]:
    """With each one's latest standing answer: errors first, then the unsure."""
    items = shown_items(audit).filter(Exists(_answers())).select_related("name_a", "name_b")
    items = items.annotate(
        answer=Subquery(_answers().values("kind")[:1]),
        decision_id=Subquery(_answers().values("id")[:1]),
        answered_by=Subquery(_answers().values("user__username")[:1]),
    )
    return items.annotate(right=Q(answer=Kind.SAME)).order_by("right", "answer", "id")


@dataclass(frozen=True)
class Result:
    audit: Audit
    same: int
    different: int
    unsure: int
    waiting: int

    @property
    def n(self) -> int:
        return self.same + self.different

    @property
    def answered(self) -> int:
        return self.n + self.unsure

    @property
    def gone(self) -> int:
        return self.audit.size - self.answered - self.waiting

    @property
    def precision(self) -> float | None:
        return self.same / self.n if self.n else None

    @property
    def precision_if_unsure_are_wrong(self) -> float | None:
        return self.same / self.answered if self.answered else None

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's, at 95%."""
        # Imported here, since it would add half a second to every command.
        from scipy.stats import binomtest

        return tuple(binomtest(self.same, self.n).proportion_ci(0.95, method="wilson")) if self.n else None


def result_of(audit: Audit) -> Result:
    answers = audit.items.annotate(answer=Subquery(_answers().values("kind")[:1]))
    counts = Counter(answers.values_list("answer", flat=True))
    return Result(audit, counts[Kind.SAME], counts[Kind.DIFFERENT], counts[Kind.UNSURE], waiting_items(audit).count())


@dataclass(frozen=True)
class Question:
    item: AuditItem
    names: list[Name]
    sentences: list[Sentence]


def questions(item_ids: Sequence[int]) -> list[Question]:
    """A dyad is shown with its article's sentence, and a merge with a sentence for each name."""
    items = AuditItem.objects.select_related("article", "name_a", "name_b").in_bulk(item_ids)
    listed = []
    for item in (items[each] for each in item_ids):
        names = sorted([item.name_a, item.name_b], key=lambda name: -name.uses)
        if item.article:
            sentences = [sentence_of(item.article, *(name.text for name in names))]
        else:
            sentences = [
                sentence_of(article, name.text)
                for name in names
                for article in Article.objects.filter(id__among=first_articles(name.pk, 1))
            ]
        listed.append(Question(item, names, sentences))
    return listed
