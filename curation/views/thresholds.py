from collections import Counter
from typing import TYPE_CHECKING, Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from curation.actions.thresholds import apply_thresholds
from curation.errors import Refused
from curation.models import Role, Study
from curation.queries.gold import Standard, type_families
from curation.queries.linker import clustering_settings
from curation.queries.metrics import Scorer, measurement_of
from curation.queries.progress import needs_recluster
from curation.queries.thresholds import preview, settings_version
from curation.templatetags.names import type_label
from curation.views.access import SignedInRequest, needs
from curation.views.charts import COLOURS, chart
from curation.views.metrics import FIGURES, awaited
from curation.views.parameters import page_of
from linking.names.grouping import LINKAGES, TREE_FLOOR
from linking.names.tuning import ENOUGH_GOLD, THRESHOLDS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CHANGES_LISTED = 60
CHARTS = {
    "jaccard": ["weighted_jaccard"],
    "errors": ["inclusion_errors", "exclusion_errors"],
    "silhouette": ["silhouette"],
}


def _title(key: str) -> str:
    return type_label(key).capitalize() or "No coded type"


class SettingsForm(forms.Form):
    linkage = forms.ChoiceField(choices=[(linkage, linkage) for linkage in LINKAGES])

    def __init__(self, data: Any, settings: dict[str, Any]) -> None:
        super().__init__(data, initial={"linkage": settings["linkage"]})
        self.present = settings["thresholds"]
        self.types = ["", *dict.fromkeys(type_families().values())]
        for key in self.types:
            self.fields[f"least_{key}"] = forms.FloatField(
                min_value=TREE_FLOOR,
                max_value=1,
                initial=self.present.get(key, self.present[""]),
                widget=forms.NumberInput({"step": "0.01", "aria-label": f"Threshold for {_title(key).lower()}"}),
            )

    @property
    def thresholds(self) -> dict[str, float]:
        return {key: self.cleaned_data[f"least_{key}"] for key in self.types}


@needs(Role.CURATOR, "GET", "POST")
def thresholds(request: SignedInRequest) -> HttpResponse:
    study = Study.get()
    run, settings, problem = study.grouping, clustering_settings(study), ""
    if run is None:
        return render(request, "metrics/thresholds.html", {"needs_recluster": needs_recluster(study)})
    form = SettingsForm(request.POST or (request.GET if "linkage" in request.GET else None), settings)
    if request.method == "POST" and form.is_valid():
        try:
            was = request.POST.get("was", "")
            return redirect(apply_thresholds(request.user, form.thresholds, form.cleaned_data["linkage"], was))
        except Refused as refusal:
            problem = str(refusal)

    scorer = Scorer()
    standard, clusterings = scorer.standard, scorer.clusterings
    measurement = measurement_of(run, standard)
    sweep = {each["type"]: each for each in measurement.sweep} if measurement else {}
    coded = Counter(clusterings.coded_types.get(name, "") for name in standard.names.texts)
    context = {
        "run": run,
        "standard": standard,
        "form": form,
        "problem": problem,
        "version": settings_version(settings),
        "needs_recluster": needs_recluster(study),
        "pending": any(settings[key] != run.settings[key] for key in ("thresholds", "linkage")),
        "awaited": [awaited(run, standard)] if standard.clusters and not measurement else [],
        "measured": measurement is not None,
        "enough": ENOUGH_GOLD,
        "rows": [(_title(key), coded[key], sweep.get(key), form[f"least_{key}"]) for key in form.types],
    }
    if form.is_valid():
        changes = preview(clusterings, run, form.thresholds)
        context |= {
            "preview": changes,
            "lists": [
                (title, page_of(request, found, CHANGES_LISTED, title))
                for title, found in (("merge", changes.merges), ("split", changes.splits))
            ],
            "difference": abs(changes.clusters_gained),
            "relinks": form.cleaned_data["linkage"] != run.settings["linkage"],
        }
    return render(request, "metrics/thresholds.html", context)


@needs(Role.CURATOR)
def threshold_chart(request: SignedInRequest, what: str) -> HttpResponse:
    """The thesis's Figures 4-3 to 4-5."""
    run = Study.get().grouping
    if what not in CHARTS or run is None or not (measurement := measurement_of(run, Standard())):
        raise Http404

    def draw(figure: "Figure") -> None:
        panels = figure.subplots(1, len(CHARTS[what]), squeeze=False)[0]
        for axes, key in zip(panels, CHARTS[what], strict=True):
            for place, each in enumerate(measurement.sweep):
                style = {"color": COLOURS[place % len(COLOURS)]} if each["type"] else {"color": "black", "ls": "--"}
                label = f"{_title(each['type'])} (n = {len(each['gold']):,})"
                axes.plot(THRESHOLDS, [point[key] for point in each["curve"]], label=label, **style)
            axes.set(xlabel="Least similarity to merge", ylabel=FIGURES[key])
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right upper")

    return chart(draw, 11 if what == "errors" else 6.4, 3)


routes = [
    path("thresholds/", thresholds, name="thresholds"),
    path("thresholds/<slug:what>.svg", threshold_chart, name="threshold_chart"),
]
