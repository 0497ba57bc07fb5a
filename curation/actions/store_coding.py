"""The one way in which a coding made here, by a person or the model, is stored and closes its article."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from curation.actions.check_answers import checked_answers
from curation.actions.doubts import refresh_doubts
from curation.actions.entries import Entry, check_entries
from curation.actions.keep_linked import carry_over_dyads
from curation.actions.load_authors import name_key
from curation.actions.load_codings import PlannedTie, digest
from curation.actions.load_planned import PlannedAuthor
from curation.actions.recount import Tally, name_ids, shift_counts, tally_articles
from curation.actions.regroup import regroup
from curation.actions.settle import reveal_added_authors, settle_coded
from curation.actions.writing import insert_rows, update_row, update_rows
from curation.errors import Refused
from curation.formats import limits
from curation.models import Article, Author, Coding, Relation, Study, User
from curation.models.articles import LOCAL
from curation.models.batches import DEFAULT_CODINGS
from curation.prepared import prepared
from curation.queries.codings import coded_articles
from curation.queries.placements import Placements
from curation.queries.region import Region
from curation.queries.visible import own_coding
from linking.names.normalise import tidy

OPEN = Article.Status.OPEN


def store_coding(study: Study, article: Article, coder: User, entries: Sequence[Entry], **details: Any) -> Coding:
    """Call this inside `study_transaction`, with the article read there. `details` are fields of the coding,
    such as its `answers`.

    It supersedes the coder's earlier coding of the article.
    """
    details.setdefault("blind", article.status == OPEN)
    before = {} if article.status == OPEN else tally_articles(coded_articles([article.pk], None))
    coding = write_coding(study, article, coder, entries, **details)
    if article.status == OPEN:
        close_full(study, [article.pk])
    else:
        _show(study, {article.pk: article.status}, before)
    return coding


def close_full(study: Study, article_ids: Collection[int]) -> list[int]:
    """Close those of these articles that have all the codings they require."""
    rows = prepared(_with_codings_held, article_ids)
    full = [pk for pk, status, required, count in rows if status == OPEN and count >= (required or DEFAULT_CODINGS)]
    if full:
        update_rows(Article, ["status"], [(Article.Status.SINGLE.value, article) for article in full])
        _show(study, dict.fromkeys(full, Article.Status.SINGLE), {})
    return full


def _with_codings_held(article_ids: Collection[int]) -> "QuerySet[Article, Any]":
    held = Count("codings", filter=Q(codings__current=True, codings__staged_by__isnull=True))
    return (
        Article.objects.filter(id__among=article_ids).values_list("id", "status", "required_codings").annotate(n=held)
    )


def _show(study: Study, statuses: Mapping[int, str], before: Mapping[int, Tally]) -> None:
    """As `take_in`, at a cost that does not grow with how often the study uses these names."""
    articles = list(coded_articles(statuses, study.grouping_id))
    region = Region(Placements(study.grouping_id))
    if before or any(side.ties for coded in articles for side in coded.originals):
        reveal_added_authors(statuses)
        region.extend(shift_counts(before, tally_articles(articles)))
        # A new name has no neighbours to raise a doubt until the recluster, but one that leaves may end a doubt.
        if left := {was for was, _ in regroup(region).moves.values() if was}:
            refresh_doubts(study, region, left)
        carry_over_dyads(study, articles, region)
    settle_coded(articles, statuses)
    study.data_version, study.coded_at = study.data_version + len(statuses), timezone.now()
    update_row(study, data_version=study.data_version, coded_at=study.coded_at)


def write_coding(study: Study, article: Article, coder: User, entries: Sequence[Entry], **details: Any) -> Coding:
    """The rows alone: nothing closes, and nothing is counted."""
    named = prepared(
        lambda article, ids: Author.at_desk.filter(article=article, id__among=ids).values_list(
            "id", "identifier", "name", "position", "fields"
        ),
        article,
        {entry.author for entry in entries if entry.author},
    )
    subjects = {row[0]: PlannedAuthor(*row) for row in named}
    check_entries(article, entries, subjects)
    details["answers"], entries = checked_answers(details.get("answers"), entries)
    added = _add_authors(article, {tidy(entry.new_author) for entry in entries} - {""})
    subjects |= {each.pk: PlannedAuthor(each.pk, each.identifier, each.name, None, {}) for each in added.values()}

    distinct: dict[tuple[int | None, int, str, int | None, frozenset[tuple[str, str]]], Entry] = {}
    for entry in entries:
        author = added[name].pk if (name := tidy(entry.new_author)) else entry.author
        tie = (author, entry.relationship, tidy(entry.organisation), entry.organisation_type)
        distinct.setdefault((*tie, frozenset(entry.answers.items())), entry)
    ties = [
        PlannedTie(subjects.get(who or 0), how, name, name, type_, {}, answers=dict(own))
        for who, how, name, type_, own in distinct
    ]

    if details.get("is_consensus"):
        Coding.objects.filter(article=article, is_consensus=True).update(current=False)
    elif earlier := own_coding(coder.pk, article.pk):
        update_row(earlier, current=False)
    coding = Coding.objects.create(
        article=article,
        coder=coder,
        codebook_version=study.codebook_version,
        digest=digest(ties, {}, details["answers"]),
        created_at=timezone.now(),
        **details,
    )
    ids = name_ids(tie.name for tie in ties)
    rows = [
        (coding.pk, who, how, ids.get(name), entry.organisation, type_, *(entry.span or (None, None)), entry.answers)
        for (who, how, name, type_, _), entry in distinct.items()
    ]
    fields = ["coding", "author", "relationship", "name", "typed", "organisation_type", "span_start", "span_end"]
    insert_rows(Relation, [*fields, "answers"], rows)
    return coding


def _add_authors(article: Article, names: set[str]) -> dict[str, Author]:
    """Two coders who add the same name mean the same author."""
    if not names:
        return {}
    listed = list(Author.with_staged.filter(article=article).only("identifier", "name", "investigator", "added"))
    if sum(not (each.investigator and each.added) for each in listed) + len(names) > limits.AUTHORS_PER_ARTICLE:
        raise Refused(f"An article can have at most {limits.AUTHORS_PER_ARTICLE:,} authors.")
    known = {
        name_key(author.name): author for author in listed if author.investigator or author.identifier.startswith(LOCAL)
    }
    for name in sorted(names):
        if name_key(name) not in known:
            known[name_key(name)] = Author.at_desk.create(
                article=article, identifier=f"{LOCAL}{article.identifier}:{name}", name=name, added=True, desk_only=True
            )
    return {name: known[name_key(name)] for name in names}
