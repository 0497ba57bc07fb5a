"""Bring what is derived up to date, inside the transaction that changed what it derives from."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from django.db.models import Q

from curation.actions.doubts import refresh_doubts, steady_clusters
from curation.actions.regroup import Regrouping, regroup
from curation.actions.writing import insert_rows, update_rows
from curation.models import Article, Author, Decision, Dyad, Name, Settlement, Study
from curation.prepared import prepared
from curation.queries.codings import Coded, coded_articles
from curation.queries.placements import Placements
from curation.queries.recoding import sent_for_adjudication
from curation.queries.region import Region
from curation.queries.visible import visible_codings, visible_relations
from curation.settling import Settled, settlement_of
from linking.names.resolver import bonds_without

Status = Article.Status


def reveal_added_authors(article_ids: Collection[int]) -> None:
    """An author whom a coder added joins the list once a coding in sight names them."""
    if hidden := prepared(
        lambda ids: Author.at_desk.filter(article_id__among=ids, desk_only=True).values_list("id", flat=True),
        article_ids,
    ):
        named = visible_relations().filter(author_id__among=hidden).values("author_id")
        Author.at_desk.filter(id__in=named).update(desk_only=False)


def follow_decisions(
    study: Study,
    names: Iterable[int],
    articles: Iterable[int] = (),
    only_uses_changed: bool = False,
    placements: Placements | None = None,
) -> Regrouping:
    """`placements` are those of the run in use, where a job has read them ahead."""
    region = Region(placements or Placements(study.grouping_id))
    region.extend(names)
    return follow_region(study, region, articles, (), only_uses_changed)


def follow_region(
    study: Study,
    region: Region,
    articles: Iterable[int] = (),
    owed_ids: Iterable[Sequence[int]] = (),
    only_uses_changed: bool = False,
    overrides_nothing: bool = False,
) -> Regrouping:
    """After a decision on its names was made or withdrawn: clusters, then dyads, then their articles."""
    regrouping = regroup(region, owed_ids)
    # A few more uses change no doubt enough to hold up a coder.
    changed = {cluster for move in regrouping.moves.values() for cluster in move if cluster}
    doubted = changed if only_uses_changed else changed | regrouping.anchors_before.keys()
    refresh_doubts(study, region, doubted, steady_clusters(regrouping) if overrides_nothing else {})
    settle(study, {*articles, *_restate_dyads(region)})
    return regrouping


def settle(study: Study, article_ids: Collection[int]) -> None:
    if article_ids:
        stored = dict(
            prepared(lambda ids: Article.objects.filter(id__among=ids).values_list("id", "status"), article_ids)
        )
        settle_coded(coded_articles(stored, study.grouping_id), stored)


def settle_answers_to(study: Study, key: str) -> None:
    """After a question was retired or restored, since a difference on a retired one holds up no article."""
    articles = visible_codings().filter(answers__has_key=key).values_list("article_id", flat=True)
    relations = visible_relations().filter(answers__has_key=key).values_list("coding__article_id", flat=True)
    settle(study, {*articles, *relations})


def settle_coded(articles: Iterable[Coded], stored: Mapping[int, str]) -> None:
    store_outcomes([outcome_of(coded) for coded in articles], stored)


def outcome_of(coded: Coded) -> tuple[Settled, Status]:
    settlement = settlement_of(coded)
    return settlement, _status(coded, settlement)


def store_outcomes(outcomes: Sequence[tuple[Settled, Status]], stored: Mapping[int, str]) -> None:
    """`stored` holds each article's status so far."""
    if earlier := prepared(
        lambda ids: Settlement.objects.filter(article_id__among=ids).values_list("id", flat=True), stored
    ):
        Settlement.objects.filter(id__among=earlier).delete()
    insert_rows(Settlement, Settled._fields, [settlement for settlement, _ in outcomes])
    sent_back = sent_for_adjudication(stored)
    statuses = [
        ((Status.DISPUTED if settlement.article in sent_back else status).value, settlement.article)
        for settlement, status in outcomes
    ]
    update_rows(Article, ["status"], [(status, article) for status, article in statuses if status != stored[article]])


def _status(coded: Coded, settlement: Settled) -> Status:
    if settlement.in_dispute:
        return Status.DISPUTED
    if coded.consensus:
        return Status.ADJUDICATED
    return Status.AGREED if len(coded.sides) > 1 else Status.SINGLE


def _restate_dyads(region: Region) -> set[int]:
    """Give the region's dyads the state that the decisions imply, and return the articles whose alignment changed."""
    touching = prepared(
        lambda names: Dyad.objects.filter(Q(name_a_id__among=names) | Q(name_b_id__among=names)).values_list(
            "run_id", "id", "article_id", "name_a_id", "name_b_id", "confident", "state", "unsure"
        ),
        region.placed,
    )
    dyads = [row[1:] for row in touching if row[0] == region.run_id]
    if any(decision.apart for decision in region.decisions.values()):
        # The far name may be kept apart through another that it is bound to.
        region.extend(name for dyad in dyads for name in dyad[2:4])
    set_by = {tuple(sorted(d.about)) for d in region.decisions.values() if d.kind == Decision.Kind.UNSURE}
    marked = prepared(
        lambda ids: Name.objects.filter(id__among=ids).exclude(mark="").values_list("id", "mark", "credits"),
        region.placed,
    )
    set_aside = {name for name, mark, credits in marked if Name.sets_aside(mark, credits)}
    ordinary = bonds_without(region.rulings, set_aside) if set_aside else region.bonds
    updates, realigned = [], set()
    for dyad, article, a, b, confident, old_state, was_unsure in dyads:
        bonds = ordinary if set_aside.isdisjoint((a, b)) else region.bonds
        if bonds.together(a, b):
            state = Dyad.State.CONFIRMED
        elif bonds.apart(a, b):
            state = Dyad.State.REJECTED
        else:
            state = Dyad.State.AUTOMATIC if confident else Dyad.State.DOUBTFUL
        unsure = (a, b) in set_by
        if (state, unsure) != (old_state, was_unsure):
            updates.append((state.value, unsure, dyad))
        if (state in Dyad.LINKED) != (old_state in Dyad.LINKED):
            realigned.add(article)
    update_rows(Dyad, ["state", "unsure"], updates)
    return realigned
