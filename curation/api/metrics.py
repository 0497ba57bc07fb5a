from collections.abc import Sequence
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from curation.actions.measure import start_measuring
from curation.api.base import Endpoint, Listing, Strict, id_field
from curation.api.jobs import JobRow, RunRequest
from curation.models import Role, Study
from curation.queries.clusterings import reclusters
from curation.queries.metrics import Scorer
from linking.names.evaluation import Match, estimates


class EstimateRow(s.Serializer):
    value = s.FloatField(allow_null=True, help_text="Null: undefined.")
    low = s.FloatField(allow_null=True, help_text="With `high`, a 95% bootstrap interval.")
    high = s.FloatField(allow_null=True)


class PartRow(s.Serializer):
    part = s.CharField(help_text="`All` comes first.")
    clusters = s.IntegerField()
    names = s.IntegerField()
    alone = s.DictField(child=EstimateRow(), allow_null=True, help_text="Null until a retrained run is measured.")
    curated = s.DictField(child=EstimateRow())


class MetricsRow(s.Serializer):
    run = s.IntegerField(allow_null=True)
    measured = s.BooleanField(help_text="Until it is, there is no silhouette.")
    tuned = s.IntegerField(help_text="Gold clusters that chose its thresholds. If any, read `Not used in tuning`.")
    parts = PartRow(many=True, help_text="Empty without a run or finished gold.")


class MetricsFilters(Strict):
    run = id_field(help_text="Without it, the run in use.")


class Metrics(Endpoint):
    """A run's figures against the gold: the model alone, and the curated result."""

    role, filters, serializer_class = Role.CURATOR, MetricsFilters, MetricsRow

    def get(self, request: Request) -> Response:
        asked, scorer = self.given().get("run"), Scorer()
        run, gold = get_object_or_404(reclusters(), pk=asked) if asked else Study.get().grouping, scorer.standard
        if run is None or not gold.clusters:
            return self.answer({"run": run and run.pk, "measured": False, "tuned": 0, "parts": []})
        scored = scorer.score(run)

        def figures(matches: list[Match] | None, places: Sequence[int]) -> Any:
            return matches and estimates([matches[place] for place in places])

        parts = [
            {
                "part": title,
                "clusters": len(places),
                "names": sum(len(gold.gold[place].members) for place in places),
                "alone": figures(scored.alone, places),
                "curated": figures(scored.curated, places),
            }
            for title, places in {"All": range(len(gold.clusters)), **scorer.subsets(run)}.items()
        ]
        tuned = len({cluster.state.id for cluster in gold.clusters}.intersection(run.settings["tuned_on"]))
        return self.answer({"run": run.pk, "measured": scored.measured, "tuned": tuned, "parts": parts})


class RunRow(s.Serializer):
    id = s.IntegerField()
    created_at = s.DateTimeField()
    settings = s.JSONField()


class Runs(Listing):
    """The recluster runs, newest first."""

    role, serializer_class = Role.CURATOR, RunRow

    def rows(self, **filters: Any) -> Any:
        return reclusters().only("created_at", "settings")


class Measure(Endpoint):
    """Queue the job that gives a run its silhouette and, if it was retrained, its figures for the model alone."""

    role, body, serializer_class = Role.CURATOR, RunRequest, JobRow

    def post(self, request: Request) -> Response:
        return self.answer(start_measuring(request.user, get_object_or_404(reclusters(), pk=self.given()["run"])))


routes = [
    path("metrics/", Metrics.as_view(), name="api_metrics"),
    path("metrics/runs/", Runs.as_view(), name="api_runs"),
    path("metrics/measure/", Measure.as_view(), name="api_measure"),
]
