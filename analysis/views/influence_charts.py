"""The thesis's Figures 6-1 to 6-4, for a stored result."""

from functools import partial
from typing import TYPE_CHECKING, Any

from django.db.models import Avg

from analysis.models import NULL_MODELS, InfluenceRun
from curation.templatetags.names import type_label
from curation.views.charts import COLOURS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARKERS = "os^Dv<>P"


def _deviations(figure: "Figure", run: InfluenceRun, scale: str) -> None:
    sums, shares = figure.subplots(1, 2)
    for (null_model, label), marker in zip(NULL_MODELS.items(), _MARKERS, strict=False):
        groups = run.efficiencies.filter(optimal__gt=0).values_list("engagements", "year", "optimal")
        points = list(groups.annotate(Avg(f"{null_model}_deviation")).order_by("engagements", "year"))
        sizes = [point[0] for point in points]
        sums.plot(sizes, [point[3] for point in points], marker, markersize=2.5, label=label)
        shares.plot(sizes, [point[3] / point[2] for point in points], marker, markersize=2.5)
    for axes, label in ((sums, "the sum of h-indices"), (shares, "efficiency")):
        _engagements_axis(axes, run, scale)
        axes.set(ylabel=f"Standard deviation of {label}", ylim=(0, None))
    figure.legend(*sums.get_legend_handles_labels(), loc="outside upper center", ncols=3)


def _optimal(figure: "Figure", run: InfluenceRun) -> None:
    axes = figure.subplots()
    for index, year in enumerate(each["year"] for each in run.coverage if each["engagements"]):
        points = sorted(run.efficiencies.filter(year=year).values_list("engagements", "optimal").distinct())
        marker = _MARKERS[index // len(COLOURS) % len(_MARKERS)]
        axes.plot(*zip(*points, strict=True), marker=marker, markersize=2.5, linewidth=1, label=str(year))
    _engagements_axis(axes, run, "linear")
    axes.set(ylabel="Greatest possible sum of h-indices", ylim=(0, None))
    figure.legend(loc="outside right upper", ncols=1 + len(run.coverage) // 15)


def _p_values(figure: "Figure", run: InfluenceRun, null_model: str) -> None:
    everyone, tested = figure.subplots(1, 2, sharey=True)
    rows = list(run.efficiencies.values_list("broad_type", "engagements", f"{null_model}_p"))
    for index, key in enumerate(sorted({row[0] for row in rows})):
        style = {"color": COLOURS[index % len(COLOURS)], "marker": _MARKERS[index % len(_MARKERS)], "linestyle": ""}
        points = [(size, p_value) for each, size, p_value in rows if each == key]
        # Thousands of small organisations would be drawn on top of each other.
        distinct = sorted({(size, round(p_value, 2)) for size, p_value in points})
        everyone.plot(*zip(*distinct, strict=True), **style, markersize=2, label=type_label(key) or "no type")
        if large := sorted(point for point in points if point[0] >= run.minimum):
            tested.plot(*zip(*large, strict=True), **style, markersize=3)
    for axes, title in ((everyone, "All organisations"), (tested, f"With {run.minimum} engagements or more")):
        _engagements_axis(axes, run, "log")
        axes.axhline(0.05, color="#555555", linewidth=0.8, linestyle=":", label="p = 0.05")
        axes.set_title(title, fontsize=9)
    everyone.set(ylabel="p-value, unadjusted", ylim=(-0.02, 1.02))
    figure.legend(*everyone.get_legend_handles_labels(), loc="outside lower center", ncols=4, markerscale=2)


def _engagements_axis(axes: Any, run: InfluenceRun, scale: str) -> None:
    from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

    axes.axvline(run.minimum, color="#c00000", linewidth=0.8, label=f"Minimum: {run.minimum}")
    axes.set(xlabel="Engagements", xscale=scale)
    # A logarithmic axis is otherwise labelled with formulas, which charts do not parse.
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)) if scale == "log" else MaxNLocator(6, integer=True))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())


# By the name in its address: each chart's title, and what draws it.
CHARTS: dict[str, tuple[str, Any]] = {
    **{
        f"p-values-{null_model}": (
            f"Each organisation’s p-value in each year, {label.lower()} shuffle",
            partial(_p_values, null_model=null_model),
        )
        for null_model, label in NULL_MODELS.items()
    },
    "deviations": (
        "Mean spread over the random graphs, by year and engagements",
        partial(_deviations, scale="linear"),
    ),
    "deviations-log": ("The same spread, with engagements on a logarithmic axis", partial(_deviations, scale="log")),
    "optimal": ("The optimal score: the highest h-indices in the year’s pool, summed", _optimal),
}
