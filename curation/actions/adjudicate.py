from collections.abc import Sequence

from django.utils import timezone

from curation.actions.check_answers import checked_answers
from curation.actions.decide import Gesture, decision_action, quoted, record
from curation.actions.entries import Entry, check_entries
from curation.actions.recount import name_ids, shift_counts, tally_articles
from curation.actions.settle import follow_decisions
from curation.actions.writing import insert_rows
from curation.alignment import align, pair
from curation.errors import Refused, Stale
from curation.models import Article, Coding, Decision, Dyad, Name, Relation, Study
from curation.models.questions import Answers
from curation.queries.codings import Coded, coded_articles
from curation.queries.recoding import sent_for_adjudication
from curation.queries.spans import Spans
from curation.settling import answers_in, article_answers
from linking.names.normalise import tidy


@decision_action
def adjudicate(
    study: Study,
    gesture: Gesture,
    article_id: int,
    version: str,
    entries: Sequence[Entry],
    same: Sequence[tuple[int, int]] = (),
    answers: Answers | None = None,
) -> Decision:
    """Store the consensus. `same` holds pairs of the coders' names that are one organisation.

    Without `answers`, those on which the coders agree stand, as do an earlier consensus's. Any other dispute keeps
    the article in the queue.
    """
    coded = next(coded_articles([article_id], study.grouping_id), None)
    if coded is None:
        raise Refused("This article is not ready for adjudication.")
    article = Article.objects.get(pk=article_id)
    if coded.version != version:
        raise Stale(
            f"The codings of {article} changed while you worked on it, so nothing was saved. Your choices are kept."
        )
    check_entries(article, entries, article.authors.values_list("id", flat=True))
    given, entries = checked_answers(answers, entries)
    if answers is None and coded.consensus and coded.consensus.answers:
        given = {**coded.consensus.answers, **article_answers(coded).agreed}
    if answers is not None and not given and any(side.answers for side in coded.originals):
        # A consensus with none leaves the coders' answers in force.
        raise Refused("Keep at least one answer about the article, such as “Exclude: No”.")
    pairs = _coders_pairs(coded, same)

    consensus = Coding.objects.create(
        article=article,
        coder=gesture.user,
        is_consensus=True,
        current=False,
        blind=False,
        reread=bool(sent_for_adjudication([article_id])),
        answers=given,
        settles=[side.coding for side in coded.originals],
        codebook_version=study.codebook_version,
        created_at=timezone.now(),
    )
    ids = name_ids(tidy(entry.organisation) for entry in entries)
    spans, rows = Spans(article), {}
    agreed = _agreed_answers(coded) if answers is None else {}
    for entry in entries:
        name = ids.get(tidy(entry.organisation))
        span = entry.span or spans.of(name, entry.author, entry.relationship) or (None, None)
        own = entry.answers or agreed.get((entry.author, entry.relationship, name), {})
        tie = (entry.author, entry.relationship, name, entry.organisation_type)
        rows[tie, frozenset(own.items())] = (consensus.pk, *tie, entry.organisation, *span, own)
    fields = ["coding", "author", "relationship", "name", "organisation_type", "typed", "span_start", "span_end"]
    insert_rows(Relation, [*fields, "answers"], rows.values())
    use_consensus(study, article_id, consensus.pk)

    summary = f"Adjudicated {article}: {len(rows)} relation{'s' * (len(rows) != 1)}"
    for names in pairs:
        summary += f"; {quoted(names)} are the same"
        _keep_dyad(study, article, *pair(names[0].pk, names[1].pk))
    together = [[name.pk for name in names] for names in pairs]
    kind = Decision.Kind.ADJUDICATE
    return record(study, gesture, kind=kind, summary=summary, article=article, consensus=consensus, together=together)


def use_consensus(study: Study, article_id: int, consensus_id: int | None) -> None:
    """Make one consensus of an article the current one, or none, and recount the names that this can affect."""
    [before] = coded_articles([article_id], None)
    consensuses = Coding.objects.filter(article_id=article_id, is_consensus=True)
    consensuses.update(current=False)
    consensuses.filter(pk=consensus_id or 0).update(current=True)
    [after] = coded_articles([article_id], None)
    # Most of a consensus repeats the originals, and changes no count.
    given = {tie for side in after.originals for tie in side.ties}
    own = {tie for coded in (before, after) if coded.consensus for tie in coded.consensus.ties} - given
    if own and (changed := shift_counts(tally_articles([before]), tally_articles([after]))):
        follow_decisions(study, changed, only_uses_changed=True)


def _agreed_answers(coded: Coded) -> dict[tuple[int | None, ...], Answers]:
    rows = align([side.ties for side in coded.sides], coded.linked) if any(s.tie_answers for s in coded.sides) else []
    return {tie[:3]: coded.pooling.pool(answers_in(row, coded.sides)).agreed for row in rows for tie in row.ties}


def _coders_pairs(coded: Coded, same: Sequence[tuple[int, int]]) -> list[list[Name]]:
    given = {tie.name for side in coded.sides for tie in side.ties}
    if any(a == b or not given >= {a, b} for a, b in same):
        raise Refused("Only two names that the coders gave can be the same organisation.")
    names = Name.objects.in_bulk({name for names in same for name in names})
    distinct = sorted({pair(a, b) for a, b in same})
    return [sorted((names[a], names[b]), key=lambda name: -name.uses) for a, b in distinct]


def _keep_dyad(study: Study, article: Article, a: int, b: int) -> None:
    if study.grouping_id:
        unscored = {"confident": False, "pair_uses": 1, "state": Dyad.State.DOUBTFUL}
        Dyad.objects.get_or_create(unscored, run_id=study.grouping_id, article=article, name_a_id=a, name_b_id=b)
