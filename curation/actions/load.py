"""Load a batch whole or not at all: rows are staged in chunks, and one last transaction shows them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django.db import models
from django.db.models import Exists, OuterRef
from django.utils import timezone

from curation.actions import load_summary
from curation.actions.codebook import add_aliases
from curation.actions.load_consensus import record_adjudications
from curation.actions.load_plan import Plan
from curation.actions.load_planned import PlannedArticle
from curation.actions.load_types import Mapping
from curation.actions.recount import name_ids
from curation.actions.send_back import count_as_recodings
from curation.actions.store_coding import OPEN, close_full
from curation.actions.take_in import Foreseen, foresee, take_in
from curation.actions.writing import insert_in_chunks, refresh_statistics, study_transaction, update_rows
from curation.errors import Stale
from curation.formats.batch import Batch
from curation.jobs import Execution
from curation.models import Article, Author, Coding, HIndex, Name, Relation, Study, User
from curation.models.people import MODEL_NAME


def load(
    execution: Execution,
    batch: Batch,
    require: int | None = None,
    mappings: Sequence[Mapping] = (),
    follow_up: Callable[[Plan], None] | None = None,
) -> Plan:
    """Call this from a job: no other job runs meanwhile, so the plan still holds when it is published.

    `follow_up` runs inside the publishing transaction.
    """
    execution.progress("Comparing with the study", 0.2)
    plan = Plan(batch, require, mappings)
    for line in load_summary.report(plan):
        execution.log(line)
    outcome = load_summary.outcome(plan)
    writer = _Writer(execution, plan)
    writer.stage()
    execution.progress("Counting names and comparing codings", 0.7)
    foreseen = writer.foresee()
    with execution.publishing(outcome) as study:
        writer.publish(study, foreseen)
        plan.terms.publish(execution.job)
        plan.investigators.publish(execution.job.pk)
        plan.gold.publish()
        plan.joins.publish(execution.job.started_by)
        plan.decisions.publish(study, writer.consensuses)
        record_adjudications(writer.consensuses)
        if follow_up:
            follow_up(plan)
    return plan


class _Writer:
    def __init__(self, execution: Execution, plan: Plan) -> None:
        self.execution, self.plan, self.job = execution, plan, execution.job.pk
        self.article_ids = {article.identifier: article.id for article in plan.articles}
        self.consensus_ids: list[int] = []
        self.consensuses: dict[str, Coding] = {}
        self.last_article = 0

    def stage(self) -> None:
        self._stage_articles(self.plan.articles, 0.3, 0.45)
        self._stage_codings()
        for chunk in self.plan.arrivals():
            share = 0.5 + 0.2 * len(self.article_ids) / (len(self.plan.articles) + self.plan.unheld["new articles"])
            self._stage_articles(chunk, share, share)
        rows = [(*row, self.job) for row in self.plan.h_indices.rows]
        self._insert(HIndex, ["author", "year", "value", "staged_by"], rows, "Storing h-indices", 0.7, 0.7)
        for _ in self.plan.terms.stage(self.execution.job):
            self.execution.progress("Storing terms", 0.7)
        for done in self.plan.investigators.stage(self.article_ids, self.job):
            self.execution.progress(
                f"Finding investigators ({done:,} of {len(self.plan.investigators.sources):,})", 0.7
            )

    def foresee(self) -> Foreseen:
        new = {article.identifier for article in self.plan.closing if article.id is None}
        new -= {consensus.article.identifier for consensus in self.plan.consensus.new}
        return foresee(self.job, [pk for identifier in new if (pk := self.article_ids[identifier])])

    def publish(self, study: Study, foreseen: Foreseen) -> None:
        plan = self.plan
        # Whoever corrects a coding of a closed article may have seen the others.
        earlier = Coding.objects.filter(article=OuterRef("article"), coder=OuterRef("coder"))
        corrections = Coding.with_staged.filter(Exists(earlier), staged_by=self.job)
        corrections.exclude(article__status=Article.Status.OPEN).update(blind=False)
        # People go on coding while a load runs, so what it supersedes and closes is settled here and not in the plan.
        loaded = Coding.with_staged.filter(article=OuterRef("article"), coder=OuterRef("coder"), staged_by=self.job)
        coded = {coding.article.id for coding in plan.codings if coding.article.id}
        Coding.objects.filter(Exists(loaded), article_id__among=coded, is_consensus=False).update(current=False)
        recoded = set(Article.objects.filter(id__among=coded).exclude(status=OPEN).values_list("id", flat=True))
        count_as_recodings(Coding.with_staged.filter(staged_by=self.job))
        replaced = [article.id for article in plan.articles if article.replaced_statement]
        if Coding.objects.filter(article_id__among=replaced).exists():
            raise Stale("Someone has just coded a statement that these files would replace. Load them again.")
        HIndex.objects.filter(id__among=plan.h_indices.replaced).delete()
        for model in (Article, Author, Coding, HIndex):
            model.with_staged.filter(staged_by=self.job).update(staged_by=None)
        articles = [(a.statement, a.fields, a.required_codings, a.id) for a in plan.articles if a.id and a.changed]
        update_rows(Article, ["statement", "fields", "required_codings"], articles)
        authors = [a for article in plan.articles for a in article.authors.values() if a.id and a.changed]
        lines = [(a.identifier, a.name, a.position, a.fields, a.investigator, a.id) for a in authors]
        update_rows(Author, ["identifier", "name", "position", "fields", "investigator"], lines)
        lined = (a for article in plan.articles for a in article.authors.values())
        listed = [a.id for a in lined if a.id and not a.added]
        once_added = Author.at_desk.filter(id__among=listed, added=True)
        once_added.filter(article__desk_only=False).update(desk_only=False)
        once_added.update(added=False, accepted=False)
        closing = [self.article_ids[article.identifier] for article in plan.closing]
        Article.objects.filter(id__among=closing).update(status=Article.Status.SINGLE)
        refresh_statistics(Article, Author, Coding, Relation, Name)
        self.consensuses = plan.consensus.publish(self.consensus_ids, self.article_ids)

        add_aliases(study, self.execution.job.started_by, plan.types.aliases)
        plan.questions.publish(study, self.execution.job.started_by)
        adjudicated = (coding.article_id for coding in self.consensuses.values())
        if revealed := {article for article in (*closing, *recoded, *adjudicated) if article}:
            study.data_version += 1
            study.save(update_fields=["data_version"])
            take_in(study, revealed, foreseen)
        close_full(study, coded)

    def _stage_articles(self, articles: list[PlannedArticle], start: float, end: float) -> None:
        """With their authors."""
        rows = [(a.identifier, a.statement, a.fields, a.required_codings, self.job) for a in articles if a.id is None]
        fields = ["identifier", "statement", "fields", "required_codings", "staged_by"]
        self._insert(Article, fields, rows, "Storing articles", start, start)
        staged = Article.with_staged.filter(staged_by=self.job, id__gt=self.last_article).order_by("id")
        for identifier, self.last_article in staged.values_list("identifier", "id"):
            self.article_ids[identifier] = self.last_article
        authors = [
            (
                self.article_ids[each.identifier],
                *(a.identifier, a.name, a.position, a.fields, a.investigator, each.practice, self.job),
            )
            for each in articles
            for a in each.authors.values()
            if a.id is None
        ]
        fields = ["article", "identifier", "name", "position", "fields", "investigator", "desk_only", "staged_by"]
        self._insert(Author, fields, authors, "Storing articles", start, end)

    def _stage_codings(self) -> None:
        plan, now = self.plan, timezone.now()
        coders = plan.coder_ids | _create_coders(plan.new_coders)
        version = Study.get().codebook_version + bool(plan.types.aliases) + plan.questions.changes_codebook
        planned = plan.codings + plan.consensus.new
        keys = [
            (self.article_ids[c.article.identifier], coders[c.record.coder_key], c.record.is_consensus) for c in planned
        ]
        # A consensus is not blind, and becomes current only when it is published.
        codings = [
            (
                *key,
                not key[2],
                not key[2],
                c.version or version,
                c.builds_on,
                c.assisted,
                c.note,
                c.answers,
                c.record.file[-255:],
                c.digest,
                c.fields,
                c.record.time or now,
                self.job,
            )
            for key, c in zip(keys, planned, strict=True)
        ]
        fields = ["article", "coder", "is_consensus", "current", "blind", "codebook_version", "builds_on", "assisted"]
        fields += ["note", "answers", "source", "digest", "fields", "created_at", "staged_by"]
        self._insert(Coding, fields, codings, "Storing codings", 0.45, 0.5)

        names = name_ids(tie.name for coding in planned for tie in coding.ties)
        staged = Coding.with_staged.filter(staged_by=self.job)
        coding_ids = _ids(staged.values_list("article_id", "coder_id", "is_consensus", "id"))
        self.consensus_ids = [coding_ids[key] for key in keys if key[2]]
        author_ids = _ids(Author.with_staged.filter(staged_by=self.job).values_list("article_id", "identifier", "id"))
        relations = [
            (
                coding_ids[key],
                author and (author.id or author_ids[key[0], author.identifier]),
                relationship,
                typed,
                names.get(name),
                organisation_type,
                others,
                answers,
                *(span or (None, None)),
            )
            for key, coding in zip(keys, planned, strict=True)
            for author, relationship, typed, name, organisation_type, others, span, answers, _ in coding.ties
        ]
        fields = ["coding", "author", "relationship", "typed", "name", "organisation_type", "fields", "answers"]
        self._insert(Relation, [*fields, "span_start", "span_end"], relations, "Storing relations", 0.5, 0.7)

    def _insert(
        self, model: type[models.Model], fields: list[str], rows: Sequence[Any], stage: str, start: float, end: float
    ) -> None:
        for done in insert_in_chunks(model, fields, rows):
            self.execution.progress(stage, start + (end - start) * done / len(rows))


def _create_coders(names: dict[str, str]) -> dict[str, int]:
    """If the import fails, the sweep removes them again."""
    ids = {}
    with study_transaction():
        for key, name in sorted(names.items()):
            # An export of another study may hold the model's codings, which must not pass for a person's.
            is_model = name.casefold() == MODEL_NAME.casefold()
            user = User(username=name, imported=True, is_model=is_model, is_active=not is_model)
            user.set_unusable_password()
            user.save()
            ids[key] = user.pk
    return ids


def _ids(rows: Iterable[tuple[Any, ...]]) -> dict[tuple[Any, ...], int]:
    return {row[:-1]: row[-1] for row in rows}
