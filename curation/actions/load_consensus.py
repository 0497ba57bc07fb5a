"""A loaded consensus is an adjudication like any other, and can be undone. One that was made here outranks it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from curation.actions.writing import update_rows
from curation.formats.headers import caseless
from curation.formats.problems import Problems, counted, quoted
from curation.models import Article, Coding, Decision

if TYPE_CHECKING:
    from curation.actions.load_codings import PlannedCoding
    from curation.actions.load_planned import PlannedArticle


class ConsensusPlan:
    def __init__(
        self, given: Sequence["PlannedCoding"], closing: Sequence["PlannedArticle"], problems: Problems
    ) -> None:
        ids, closes = [each.article.id for each in given if each.article.id], set(closing)
        stored = Coding.objects.filter(article_id__among=ids, is_consensus=True)
        # One that was undone or replaced here stays so.
        seen = set(stored.values_list("article_id", "digest"))
        own = _adjudicated_here(ids)
        self.new: list[PlannedCoding] = []
        overruled = 0
        for coding in given:
            article = coding.article
            if article.status == Article.Status.OPEN and article not in closes:
                message = f"article {quoted(article.identifier)} is still open. Load its codings too."
                problems.add(coding.record.place, "article_id", message)
            elif seen.isdisjoint((article.id, each) for each in (coding.digest, coding.as_fields)):
                overruled += article.id in own
                self.new += [] if article.id in own else [coding]
        self.counts = {"new": len(self.new), "here already": len(given) - len(self.new) - overruled}
        self.notes = [f"This study keeps its own consensus for {counted(overruled, 'article')}."] if overruled else []

    def publish(self, coding_ids: Sequence[int], article_ids: Mapping[str, Any]) -> dict[str, Coding]:
        """Given the id of each new one, once the codings are in place. Returns those now in use, by article."""
        ids = [article_ids[each.article.identifier] for each in self.new]
        # People may have adjudicated since the plan was made.
        own = _adjudicated_here(ids)
        originals = defaultdict(list)
        rows = Coding.objects.filter(article_id__among=ids, current=True, is_consensus=False).order_by("id")
        for article, original, coder in rows.values_list("article_id", "id", "coder__username"):
            originals[article].append((original, caseless(coder)))
        Coding.objects.filter(article_id__among=set(ids) - own, is_consensus=True).update(current=False)
        updates, used = [], {}
        for each, article, coding in zip(self.new, ids, coding_ids, strict=True):
            if article not in own:
                named = each.record.settles
                settled = [original for original, coder in originals[article] if named is None or coder in named]
                updates.append((True, settled, coding))
                used[coding] = each.article.identifier
        update_rows(Coding, ["current", "settles"], updates)
        return {used[coding.pk]: coding for coding in Coding.objects.filter(id__among=used).order_by("id")}


def record_adjudications(consensuses: dict[str, Coding]) -> None:
    """A decision for each consensus, unless a file of decisions brought its own."""
    ids = [coding.pk for coding in consensuses.values()]
    recorded = set(Decision.objects.filter(consensus_id__among=ids).values_list("consensus_id", flat=True))
    lacking = {article: coding for article, coding in consensuses.items() if coding.pk not in recorded}
    decisions = Decision.objects.bulk_create(
        (
            Decision(
                kind=Decision.Kind.ADJUDICATE,
                user_id=coding.coder_id,
                key=f"load:consensus:{coding.pk}",
                summary=f"Adjudicated {article}, as loaded from {coding.source}",
                article_id=coding.article_id,
                consensus=coding,
            )
            for article, coding in lacking.items()
        ),
        batch_size=500,
    )
    times = [(coding.created_at, decision.pk) for coding, decision in zip(lacking.values(), decisions, strict=True)]
    update_rows(Decision, ["created_at"], times)


def _adjudicated_here(article_ids: Sequence[int]) -> set[int]:
    made_here = Coding.objects.filter(article_id__among=article_ids, is_consensus=True, current=True, source="")
    return set(made_here.values_list("article_id", flat=True))
