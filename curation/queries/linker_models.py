"""The models that retrains stored, and the reports of comparisons."""

from typing import Any

from django.db.models import QuerySet

from curation.models import Job, Run, Study
from curation.queries.answers import labelled_pairs
from curation.queries.visible import visible_names
from linking.names.linker import IncompatibleModel, Linker
from linking.names.validation import shortfall

# Pairs of each kind. A retrain starts from the shipped model; the comparison's classifiers start from nothing.
LEAST_TO_RETRAIN = 10
LEAST_TO_COMPARE = 25


def retrains() -> QuerySet[Run]:
    return Run.objects.filter(kind=Run.Kind.RETRAIN, published=True).order_by("-id")


def comparisons() -> QuerySet[Job]:
    return Job.objects.filter(kind="compare", state=Job.State.DONE, result__has_key="samples").order_by("-id")


def label(run: Run | None) -> str:
    """A model has the number of the job that trained it."""
    return f"Model {run.job_id}" if run else "The shipped model"


def loads(run: Run) -> bool:
    try:
        Linker.from_data(run.model or {})
    except IncompatibleModel:
        return False
    return True


def label_supply(study: Study) -> dict[str, Any]:
    """How many answered pairs there are, and what each job still lacks."""
    ids = [name for _, name in sorted(visible_names().values_list("text", "id"))]
    pairs = labelled_pairs(study.grouping_id, {name: place for place, name in enumerate(ids)})
    return {
        "same": int(pairs.same.sum()),
        "different": int((~pairs.same).sum()),
        "to_retrain": shortfall(pairs, LEAST_TO_RETRAIN),
        "to_compare": shortfall(pairs, LEAST_TO_COMPARE),
    }
