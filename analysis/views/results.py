from textwrap import fill, shorten
from typing import TYPE_CHECKING, Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.utils.text import Truncator

from analysis.queries.article_table import MAYBE_ELSEWHERE, ArticleTable, Variable
from analysis.queries.families import ROLLED_UP, Counting
from analysis.queries.results import Cell, Prevalence
from analysis.stats.frame import BELOW, FROM, IS, KNOWN, NOT, UNKNOWN, Condition
from analysis.stats.proportions import Estimate
from analysis.views.filters import explaining_refusals
from analysis.views.result_choices import Choices, conditions_in
from curation.formats.graphs import without_forbidden
from curation.formats.problems import counted
from curation.models import Article, Role
from curation.queries.exports import EXPORTS
from curation.queries.snapshot import snapshot
from curation.views.access import SignedInRequest, needs
from curation.views.charts import chart
from curation.views.parameters import page_of
from curation.views.send_back import send_form

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

GROUPS_A_PAGE = 40
_WORDS = {IS: "is", NOT: "is not", FROM: "is at least", BELOW: "is below", KNOWN: "is known", UNKNOWN: "is unknown"}


def _by_group(request: SignedInRequest, choices: Choices) -> dict[str, Any]:
    if not (choices.definition and choices.by):
        return {}
    page = page_of(request, choices.results.groups(choices.by), GROUPS_A_PAGE)
    rows = [choices.results.prevalence(choices.definition, label, *group) for label, group in page]
    return {"page": page, "groups": rows, "total": choices.results.prevalence(choices.definition, "All")}


def _crossings(choices: Choices) -> dict[str, Any]:
    if not (choices.exposure and choices.outcome):
        return {}
    results, exposure, outcome = choices.results, choices.exposure.split, choices.outcome.split
    crossings = {"": results.crossing(exposure, outcome)}
    if results.disputed.n and (exposure.upper or outcome.upper):
        either = results.crossing(exposure.at_most, outcome.at_most)
        crossings = {"From agreed relations": crossings[""], "From either coder’s relations": either}
    labels = [*exposure.labels, "Unknown", "All"]
    return {
        "crossings": [
            (title, each, list(zip(labels, each.cells, [*each.risks, None, None], strict=True)))
            for title, each in crossings.items()
        ],
        "crossed": _with_reasons(choices, exposure.variable, outcome.variable),
        "crossed_lacking": _lacked_choices(choices, exposure.variable, outcome.variable),
    }


def _with_reasons(choices: Choices, *variables: Variable | None) -> list[tuple[Variable, Any]]:
    return [(each, reasons) for each in variables if each and (reasons := choices.results.reasons(each))]


def _lacked_choices(choices: Choices, *variables: Variable | None) -> list[tuple[Variable, str, Cell]]:
    return [(each, *lacked) for each in variables if each for lacked in choices.results.lacked_choices(each)]


@needs(Role.CURATOR)
@explaining_refusals
def results_page(request: SignedInRequest) -> HttpResponse:
    with snapshot():
        choices = Choices(request, ArticleTable())
        results = choices.results
        context = {
            "choices": choices,
            "results": results,
            "caveats": EXPORTS["article_table"].caveats(),
            "countings": [Counting(each) for each in choices.table.reader.countings],
            "elsewhere": results.maybe_elsewhere(),
            "overall": [
                (each, results.prevalence(each, each.label), results.reasons(each), results.predicted(each))
                for each in choices.ties
            ],
            "grouped": _with_reasons(choices, choices.definition, choices.by),
            "grouped_lacking": _lacked_choices(choices, choices.by),
            "untyped": [(each, cell) for each in choices.ties if (cell := results.untyped(each)) and cell.n],
            "chart": f"{reverse('results_chart')}?{request.GET.urlencode()}",
        }
        return render(request, "results/results.html", context | _by_group(request, choices) | _crossings(choices))


def _intervals(axes: "Axes", estimates: list[Estimate], shift: float, **style: Any) -> None:
    for place, (value, low, high, _) in enumerate(estimates):
        if value is not None and low is not None and high is not None:
            reach = [[100 * (value - low)], [100 * (high - value)]]
            axes.errorbar(100 * value, place + shift, xerr=reach, markersize=4, clip_on=False, **style)
            style.pop("label", None)


def _forest(axes: "Axes", rows: list[Prevalence], has_bounds: bool) -> None:
    shift = 0.16 * has_bounds
    _intervals(axes, [row.agreed.estimate for row in rows], -shift, fmt="o", color="C0", label="Agreed relations")
    if has_bounds:
        either = [row.either.estimate for row in rows]
        _intervals(axes, either, shift, fmt="s", color="C1", label="Either coder’s relations")
    if has_bounds and any(row.known.n for row in rows):
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0.2)
    labels = [f"{Truncator(without_forbidden(row.label)).chars(38)} (n = {row.known.n:,})" for row in rows]
    axes.set_yticks(range(len(rows)), labels)
    axes.set(xlim=(0, min(100, max(1.08 * axes.dataLim.x1, 5))), ylim=(len(rows) - 0.4, -0.6))
    axes.grid(axis="x", color="#e4e4e4")


@needs(Role.CURATOR)
@explaining_refusals
def results_chart(request: SignedInRequest) -> HttpResponse:
    """Without a grouping, it compares the definitions."""
    with snapshot():
        choices = Choices(request, ArticleTable())
        results, definition, grouped = choices.results, choices.definition, _by_group(request, choices)
        if definition is None:
            raise Http404
        if grouped and choices.by:
            rows, shown = [*grouped["groups"], grouped["total"]], [definition, choices.by]
            title = f"% of articles that meet “{definition.label}”, by {choices.by.label}"
        else:
            rows, shown = [results.prevalence(each, each.label) for each in choices.ties], choices.ties
            title = "% of articles that meet each definition"
        notes = ["Lines are 95% Wilson intervals, and n counts the articles that are known.", choices.description]
        for variable, reasons in _with_reasons(choices, *shown):
            notes.append(
                f"“{variable.label}” is unknown in: {', '.join(f'{cell.n:,} {why}' for why, cell in reasons)}."
            )
        if not choices.without_elsewhere and (flagged := results.cell(Condition(IS, MAYBE_ELSEWHERE, ["1"])).n):
            notes.append(f"It includes {counted(flagged, 'statement')} that may only point to forms held elsewhere.")
        if any((cell := results.predicted(each)) and cell.n for each in shown):
            notes.append("Some organisation types are predicted.")
        notes += [ROLLED_UP[results.counting], *EXPORTS["article_table"].caveats()]
        has_bounds = bool(results.disputed.n)
    note = fill(shorten(without_forbidden(" ".join(notes)), 900), 165)

    def draw(figure: "Figure") -> None:
        _forest(axes := figure.subplots(), rows, has_bounds)
        axes.set_xlabel(fill(without_forbidden(title), 80))
        figure.supxlabel(note, x=0.01, ha="left", fontsize=7, color="#555555")

    return chart(draw, 9, 1.2 + 0.13 * note.count("\n") + 0.26 * len(rows))


@needs(Role.CURATOR)
@explaining_refusals
def result_articles(request: SignedInRequest) -> HttpResponse:
    with snapshot():
        table = ArticleTable()
        conditions = conditions_in(request, table)
        rows = table.where(conditions).nonzero()[0].tolist()
        page, names = page_of(request, rows), list(dict.fromkeys(each.column for each in conditions))
        names += [each.why for name in names if (each := table.variables.get(name)) and each.why not in ("", *names)]
        articles = Article.objects.in_bulk([table.ids[row] for row in page])
        context = {
            "conditions": [(column, _WORDS[test], values) for test, column, values in conditions],
            "names": names,
            "page": page,
            "send": rows and send_form(table.ids[row] for row in rows),
            "rows": [(articles[table.ids[row]], [table.columns[name].values[row] for name in names]) for row in page],
        }
        return render(request, "results/articles.html", context)


routes = [
    path("results/", results_page, name="results"),
    path("results/prevalence.svg", results_chart, name="results_chart"),
    path("results/articles/", result_articles, name="result_articles"),
]
