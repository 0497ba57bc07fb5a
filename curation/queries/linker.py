"""The study's names and model, as the linking library takes them."""

from dataclasses import dataclass
from typing import Any

from curation.errors import Refused
from curation.models import Study
from curation.queries.visible import visible_names
from linking.names.grouping import DEFAULT_THRESHOLDS
from linking.names.linker import IncompatibleModel, Linker
from linking.names.pool import Pool


@dataclass(frozen=True)
class StudyNames:
    pool: Pool
    ids: list[int]
    index: dict[int, int]
    uses: list[int]
    types: list[str]


def study_names() -> StudyNames:
    rows = sorted(visible_names().values_list("text", "id", "uses", "coded_type"))
    texts, ids, uses, types = map(list, zip(*rows, strict=True)) if rows else ([], [], [], [])
    return StudyNames(Pool(texts), ids, {name: index for index, name in enumerate(ids)}, uses, types)


def clustering_settings(study: Study) -> dict[str, Any]:
    """What the next recluster would use, as its run records it."""
    thresholds = {**DEFAULT_THRESHOLDS, **study.thresholds}
    return {"thresholds": thresholds, "linkage": study.linkage, "tuned_on": study.tuned_on}


def active_linker(study: Study) -> Linker:
    try:
        return Linker.from_data(study.linker.model) if study.linker and study.linker.model else Linker.shipped()
    except IncompatibleModel as error:
        raise Refused("The study's model was trained by another version of the linker. Retrain first.") from error
