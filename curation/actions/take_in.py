"""Bring a load's codings into the counts, clusters and settlements. Savers wait for that, so most is done ahead."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from curation.actions.recount import Tally, recount, shift_counts, tally_articles
from curation.actions.settle import follow_decisions, outcome_of, reveal_added_authors, store_outcomes
from curation.models import Article, Relation, Study
from curation.queries.codebook import surviving_ids
from curation.queries.codings import Coded, coded_articles
from curation.queries.placements import Placements
from curation.queries.questions import pooling
from curation.queries.snapshot import snapshot
from curation.settling import Settled


@dataclass
class Foreseen:
    """What a load's own new articles come to. Nobody else can touch them, so only the codebook can outdate this."""

    reading: object
    outcomes: list[tuple[Settled, Article.Status]]
    tallies: defaultdict[int, Tally]
    placements: Placements


def foresee(job_id: int, article_ids: Collection[int]) -> Foreseen:
    """For staged articles that the load closes, and gives no consensus."""
    outcomes = []

    def noted(coded: Coded) -> Coded:
        outcomes.append(outcome_of(coded))
        return coded

    with snapshot():
        tallies = tally_articles(map(noted, coded_articles(article_ids, None, staged_by=job_id)))
        placements = Placements(Study.get().grouping_id)
        placements.types(placements.with_group_mates(tallies))
        return Foreseen(_reading(), outcomes, tallies, placements)


def take_in(study: Study, article_ids: Collection[int], foreseen: Foreseen) -> None:
    """After these articles gained or lost codings."""
    reveal_added_authors(article_ids)
    rest, changed = set(article_ids), set()
    if foreseen.reading == _reading():
        ready = {settled.article: Article.Status.SINGLE.value for settled, _ in foreseen.outcomes}
        store_outcomes(foreseen.outcomes, ready)
        changed = shift_counts({}, foreseen.tallies)
        rest -= ready.keys()
    # Superseded codings too, since their names may have lost their last use.
    used = Relation.objects.filter(coding__article_id__among=rest, name__isnull=False)
    changed |= recount(set(used.values_list("name_id", flat=True).distinct()))
    follow_decisions(study, changed, articles=rest, only_uses_changed=True, placements=foreseen.placements)


def _reading() -> object:
    """All that the codebook has to say in how codings are counted and settled."""
    return surviving_ids(), pooling()
