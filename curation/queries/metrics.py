"""A run's scores against the gold: the model alone, and the curated result."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from curation.models import Job, Measurement, Run
from curation.queries.clusterings import Clusterings
from curation.queries.gold import Standard
from linking.names.evaluation import Labels, Match, Scores, align

MEASURE = "measure"


@dataclass(frozen=True)
class Scored:
    run: Run
    # None for a retrained run that has not been measured on this gold, since its own groups learned from decisions.
    alone: list[Match] | None
    curated: list[Match]
    # Without a measurement there is no silhouette.
    measured: bool


def measurement_of(run: Run, standard: Standard) -> Measurement | None:
    return Measurement.objects.filter(run=run, gold_digest=standard.digest).first()


def measuring_job(run: Run, standard: Standard) -> Job | None:
    """The latest job that was asked to measure the run on this gold."""
    asked = Job.objects.filter(kind=MEASURE, parameters__run=run.pk, parameters__gold=standard.digest)
    return asked.order_by("id").last()


def as_scores(columns: list[list[float]]) -> Scores:
    name, other, similarity = columns
    return Scores(np.array(name, dtype=np.intp), np.array(other, dtype=np.intp), np.array(similarity, dtype=float))


class Scorer:
    def __init__(self) -> None:
        self.standard = Standard()
        self.clusterings = Clusterings(self.standard.names)

    def matches(self, labels: Labels, scores: Scores | None = None) -> list[Match]:
        return align(self.standard.gold, labels, scores, self.clusterings.precedence)

    def score(self, run: Run) -> Scored:
        measurement, clusterings = measurement_of(run, self.standard), self.clusterings
        scores = as_scores(measurement.scores) if measurement else None
        placements = (measurement and measurement.placements) if run.linker_id else clusterings.placements(run)
        alone = self.matches(clusterings.groups(placements), scores) if placements else None
        return Scored(run, alone, self.matches(clusterings.curated(run), scores), measurement is not None)

    def subsets(self, run: Run) -> Mapping[str, list[int]]:
        """Parts of the gold that are worth a row of their own, each as places in the standard."""
        clusters = self.standard.clusters
        parts = {key.replace("_", " ").capitalize(): places for key, places in self.standard.by_type().items()}
        if parts and (untyped := [i for i, cluster in enumerate(clusters) if not cluster.type]):
            parts["No type"] = untyped
        sizes = [len(gold.members) for gold in self.standard.gold]
        if len(sizes) > 2 and max(sizes) > sum(sizes) / 5:
            largest = sizes.index(max(sizes))
            parts[f"All but {clusters[largest].state.label}"] = [i for i in range(len(sizes)) if i != largest]
        if tuned_on := set(run.settings["tuned_on"]):
            parts["Not used in tuning"] = [i for i, cluster in enumerate(clusters) if cluster.state.id not in tuned_on]
        return parts
