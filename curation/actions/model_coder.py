"""The suggestion model stands in as one coder of a batch. Every article still gets a person's coding."""

from django.contrib.auth.hashers import make_password
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from curation.actions.entries import Entry
from curation.actions.store_coding import close_full, write_coding
from curation.actions.writing import study_transaction
from curation.errors import Refused
from curation.formats import limits
from curation.formats.problems import counted
from curation.jobs import Execution
from curation.models import Article, Assignment, Batch, Coding, User
from curation.models.batches import DEFAULT_CODINGS
from curation.models.people import MODEL_NAME
from curation.queries.assignment import submitted, with_places_taken
from curation.queries.suggestions import active_suggester, live_codes, suggest

_ARTICLES_AT_ONCE = 50


def why_not(batch: Batch) -> str:
    if batch.practice:
        return "A practice batch is for people alone."
    if batch.suggestions == Batch.Suggestions.BOTH:
        return "Its coders see the model’s suggestions, so the model would only agree with itself."
    return ""


def open_to_model(batch: Batch) -> QuerySet[Article]:
    """Articles that need several codings and have a free place, where the model has had no say yet."""
    here = Q(article=OuterRef("pk"))
    articles = Article.objects.filter(
        ~Exists(submitted().filter(here, Q(coder__is_model=True) | Q(assisted=True))),
        ~Exists(Assignment.objects.filter(here, assisted=True)),
        batch=batch,
        status=Article.Status.OPEN,
    )
    wanted = with_places_taken(articles).alias(wanted=Coalesce("required_codings", DEFAULT_CODINGS))
    return wanted.filter(wanted__gt=1, taken__lt=F("wanted"))


def code_batch(execution: Execution) -> None:
    batch = _batch(execution)
    ids = list(open_to_model(batch).order_by("id").values_list("id", flat=True))
    if not ids:
        execution.outcome = f"No article of {batch} has a place for the model."
        return
    suggester, codes, coder = active_suggester(), live_codes(), _model_user()
    for at in range(0, len(ids), _ARTICLES_AT_ONCE):
        execution.progress("Coding", 0.9 * at / len(ids))
        articles = Article.objects.filter(id__among=ids[at : at + _ARTICLES_AT_ONCE]).order_by("id")
        found = {article: suggest(article, suggester, codes) for article in articles}
        with study_transaction() as study:
            for article, suggested in found.items():
                entries = [
                    Entry(each.author_id, each.relationship_id, each.organisation, span=each.span)
                    for each in suggested
                    if len(each.organisation) <= limits.NAME_CHARACTERS
                ]
                write_coding(study, article, coder, entries, staged_by=execution.job)
    execution.progress("Closing articles", 0.9)
    with execution.publishing() as study:
        # People went on coding meanwhile. What lost its place stays staged, and is swept.
        free = set(open_to_model(_batch(execution)).values_list("id", flat=True)) & set(ids)
        Coding.with_staged.filter(staged_by=execution.job, article_id__among=free).update(staged_by=None)
        closed = len(close_full(study, free))
        execution.outcome = (
            f"The model coded {counted(len(free), 'article')} of {batch}. "
            f"Closed: {closed:,}. Waiting for a person: {len(free) - closed:,}."
        )


def _batch(execution: Execution) -> Batch:
    batch = Batch.objects.filter(pk=execution.job.parameters["batch"]).first()
    if batch is None:
        raise Refused("This batch has been dissolved.")
    if reason := why_not(batch):
        raise Refused(f"The model cannot code {batch}. {reason}")
    return batch


def _model_user() -> User:
    with study_transaction():
        never_signs_in = {"password": make_password(None), "is_active": False, "imported": True}
        return User.objects.get_or_create({"username": MODEL_NAME, **never_signs_in}, is_model=True)[0]
