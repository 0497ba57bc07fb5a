from collections.abc import Callable
from math import nan
from typing import TYPE_CHECKING, Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.utils.text import Truncator

from analysis.queries.overview import Overview, Share
from analysis.queries.selection import UNNAMED
from analysis.views.filters import explaining_refusals, filter_context, note_for_download, query_of, select
from curation.formats.graphs import without_forbidden
from curation.models import Role
from curation.views.access import SignedInRequest, needs
from curation.views.charts import chart, footnote

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@needs(Role.CODER)
@explaining_refusals
def overview(request: SignedInRequest) -> HttpResponse:
    selected = select(request)
    figures, codes, tie_list = Overview(selected), selected.codes, reverse("ties")

    def rows(**narrower: Any) -> str:
        return tie_list + query_of(selected.selection, **narrower)

    def cell(relationship: int | None, family: str | None) -> str:
        narrower: dict[str, Any] = {} if relationship is None else {"relationship": [relationship]}
        if family:
            # A filter on one kind of corporation must not widen to all of them.
            chosen = [key for key in selected.selection.types if codes.families.get(key, key) == family]
            narrower["type"] = chosen or [family]
        return rows(**narrower)

    families, table = figures.by_relationship_and_type
    context = {
        "figures": figures,
        "links": {"all": rows(), "authors": rows(subject="authors"), "studies": rows(subject="studies")},
        "families": [codes.types[key] for key in families],
        "table": [
            (
                "Any relationship" if relationship is None else codes.relationships[relationship],
                [(count, cell(relationship, key)) for count, key in zip(counts, [*families, None], strict=True)],
            )
            for relationship, counts in table.items()
        ],
        "trend": [
            (each, rows(**span), rows(subject="authors", **span))
            for each in figures.trend
            for span in [{"from": each.year, "to": each.year}]
        ],
        "charts": {name: reverse("overview_chart", args=[name]) + query_of(selected.selection) for name in CHARTS},
    }
    return render(request, "network/overview.html", filter_context(selected) | context)


def _label(text: str) -> str:
    return Truncator(without_forbidden(text)).chars(38)


def _leading(axes: "Axes", figures: Overview) -> None:
    leaders = figures.leaders[::-1]
    places, alone = range(len(leaders)), [min(each.name_articles, each.articles) for each in leaders]
    axes.barh(places, alone, label="Its commonest name alone")
    gains = [each.articles - own for each, own in zip(leaders, alone, strict=True)]
    axes.bar_label(
        axes.barh(places, gains, left=alone, label="Added by merging its other names"),
        [f"{each.articles:,}" for each in leaders],
        padding=3,
    )
    axes.set_yticks(places, [_label(each.organisation.name) for each in leaders])
    axes.set_xlabel(f"Articles with a tie, of {figures.closed:,}")
    axes.locator_params("x", integer=True)
    axes.margins(x=0.06, y=0.01)
    axes.legend(loc="lower right")


def _lines(axes: "Axes", series: dict[str, dict[int, Share]], unit: str) -> None:
    for label, shares in series.items():
        percents = [nan if each.percent is None else each.percent for each in shares.values()]
        axes.plot(list(shares), percents, marker="o", markersize=3, label=label)
    axes.set(ylabel=unit, ylim=(0, max(1.08 * axes.dataLim.y1, 1)))
    axes.locator_params("x", integer=True, min_n_ticks=1)
    axes.ticklabel_format(axis="x", useOffset=False)
    if series:
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3 if len(series) > 3 else 2, borderaxespad=0.2)


def _trend(axes: "Axes", figures: Overview) -> None:
    dated = {each.year: each for each in figures.trend if each.year}
    series = {
        "Articles with any tie": {year: each.any_tie for year, each in dated.items()},
        "Articles with an author’s tie": {year: each.author_tie for year, each in dated.items()},
        "Authors with a tie": {year: each.authors for year, each in dated.items()},
    }
    # Under a filter on the subject, the first line repeats the second, or else the last two are zero.
    shown = {"": slice(3), "authors": slice(1, 3), "studies": slice(1)}[figures.selected.subject]
    _lines(axes, dict(list(series.items())[shown]), "% of the year’s articles, or authors")


def _types(axes: "Axes", figures: Overview) -> None:
    labels = figures.selected.codes.types
    series = {_label(labels[key]): shares for key, shares in figures.trend_by_type().items() if key != UNNAMED}
    _lines(axes, series, "% of the year’s articles with a tie")


CHARTS: dict[str, tuple[Callable[["Axes", Overview], None], float, float]] = {
    "leading": (_leading, 9, 4.8),
    "trend": (_trend, 6, 3.8),
    "types": (_types, 6, 3.8),
}


@needs(Role.CODER)
@explaining_refusals
def overview_chart(request: SignedInRequest, name: str) -> HttpResponse:
    if name not in CHARTS:
        raise Http404
    (plot, width, height), figures = CHARTS[name], Overview(select(request))
    note = note_for_download(figures.selected)
    if name == "types" and (predicted := figures.totals["predicted"]):
        note += f" Types are predicted for {predicted:,} of {figures.totals['organisations']:,} organisations."

    def draw(figure: "Figure") -> None:
        plot(figure.subplots(), figures)
        footnote(figure, note)

    return chart(draw, width, height)


routes = [
    path("overview/", overview, name="overview"),
    path("overview/<slug:name>.svg", overview_chart, name="overview_chart"),
]
