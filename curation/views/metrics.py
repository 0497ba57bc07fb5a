from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django_htmx.http import HttpResponseClientRefresh

from curation.actions.measure import start_measuring
from curation.formats.problems import counted
from curation.models import Job, Role, Run, Study
from curation.queries.clusterings import reclusters
from curation.queries.gold import Standard
from curation.queries.jobs import unfinished_jobs, worker_seems_absent
from curation.queries.metrics import Scored, Scorer, measurement_of, measuring_job
from curation.queries.progress import needs_recluster
from curation.views.access import SignedInRequest, needs
from curation.views.charts import chart
from curation.views.parameters import number, page_of, text
from linking.names.evaluation import Estimate, Match, estimates, figures

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURES = {
    "weighted_jaccard": "Weighted Jaccard",
    "mean_jaccard": "Mean Jaccard",
    "purity": "Purity",
    "inclusion_errors": "Inclusion errors",
    "exclusion_errors": "Exclusion errors",
    "bcubed_precision": "B-cubed precision",
    "bcubed_recall": "B-cubed recall",
    "bcubed_f1": "B-cubed F1",
    "silhouette": "Silhouette",
}
SIDES = {"alone": "Model alone", "curated": "Curated"}
RUNS_IN_TREND = 12


class Cell(NamedTuple):
    value: str
    interval: str = ""


def _cell(key: str, estimate: Estimate, measured: bool, sign: str = "") -> Cell:
    if estimate.value is None:
        return Cell("undefined" if measured or key != "silhouette" else "not measured")
    style = f"{sign}z,.0f" if key.endswith("errors") else f"{sign}z.3f"
    interval = "no interval" if estimate.low is None else f"{estimate.low:{style}} to {estimate.high:{style}}"
    return Cell(f"{estimate.value:{style}}", interval)


def _cells(scored: Scored, side: str, places: Sequence[int], less: Scored | None = None) -> list[Cell]:
    chosen = [getattr(each, side) for each in (scored, less) if each]
    if None in chosen:
        return [Cell("not measured")] * len(FIGURES)
    found = estimates(*([matches[place] for place in places] for matches in chosen))
    measured = scored.measured and (less is None or less.measured)
    return [_cell(key, found[key], measured, "+" if less else "") for key in FIGURES]


def _counts(standard: Standard, places: Sequence[int]) -> dict[str, int]:
    sizes = [len(standard.gold[place].members) for place in places]
    return {"clusters": len(sizes), "names": sum(sizes), "several": sum(size > 1 for size in sizes)}


def _run(request: SignedInRequest, parameter: str = "run") -> Run | None:
    asked = text(request, parameter)
    return get_object_or_404(reclusters(), pk=number(asked)) if asked else None


def awaited(run: Run, standard: Standard) -> dict[str, Any]:
    """What `metrics/pieces.html#measuring` needs."""
    job = measuring_job(run, standard)
    is_unfinished = job is not None and job.state in Job.UNFINISHED
    absent = is_unfinished and worker_seems_absent(unfinished_jobs())
    return {"run": run, "job": job, "is_unfinished": is_unfinished, "worker_absent": absent}


@needs(Role.CURATOR)
def metrics(request: SignedInRequest) -> HttpResponse:
    study, scorer = Study.get(), Scorer()
    run, against, standard = _run(request) or study.grouping, _run(request, "against"), scorer.standard
    context: dict[str, Any] = {"run": run, "standard": standard, "needs_recluster": needs_recluster(study)}
    if run is None or not standard.clusters:
        return render(request, "metrics/metrics.html", context)
    scored, other = scorer.score(run), scorer.score(against) if against and against != run else None
    everything, subsets = range(len(standard.clusters)), scorer.subsets(run)
    columns = []
    for side in SIDES:
        columns += [_cells(scored, side, everything)]
        columns += [_cells(other, side, everything), _cells(scored, side, everything, other)] if other else []
    subset = text(request, "part")
    context |= {
        "runs": reclusters().only("created_at", "job_id"),
        "against": other and other.run,
        "awaited": [awaited(each.run, standard) for each in (scored, other) if each and not each.measured],
        "sides": SIDES.values(),
        "labels": FIGURES.values(),
        "counts": _counts(standard, everything),
        "overall": [(label, cells) for label, *cells in zip(FIGURES.values(), *columns, strict=True)],
        "parts": [
            (title, _counts(standard, places), [(SIDES[side], _cells(scored, side, places)) for side in SIDES])
            for title, places in subsets.items()
        ],
        "tuned": len({cluster.state.id for cluster in standard.clusters}.intersection(run.settings["tuned_on"])),
        "flagged": sum(bool(standard.names.newcomers(cluster.state)) for cluster in standard.clusters),
        "unlisted": standard.unlisted(scored.curated),
        "included": sum(match.included for match in scored.curated),
        "part": subset if subset in subsets else "",
        "page": page_of(request, _cluster_rows(standard, subsets.get(subset, everything), scored, other)),
    }
    return render(request, "metrics/metrics.html", context)


def _cluster_rows(standard: Standard, places: Sequence[int], scored: Scored, other: Scored | None) -> list[Any]:
    """Those with most errors first or, beside another run, those that changed most."""

    def errors(each: Scored | None, place: int) -> list[int]:
        sides = filter(None, (each.alone, each.curated) if each else ())
        return [side[place].included + side[place].excluded for side in sides]

    def weight(place: int) -> int:
        here, there = errors(scored, place)[::-1], errors(other, place)[::-1]
        return sum(abs(a - b) for a, b in zip(here, there or [0, 0], strict=False))

    shown = [getattr(each, side) for side in SIDES for each in (scored, other) if each]
    order = sorted(places, key=weight, reverse=True)
    return [(standard.clusters[place], [side and side[place] for side in shown]) for place in order]


@needs(Role.CURATOR)
def beside(request: SignedInRequest, pk: int) -> HttpResponse:
    """A gold cluster beside its predicted cluster, as in the thesis's Appendix A."""
    scorer, run = Scorer(), _run(request) or Study.get().grouping
    standard, names = scorer.standard, scorer.standard.names
    place = next((i for i, cluster in enumerate(standard.clusters) if cluster.state.id == pk), None)
    if run is None or place is None:
        raise Http404
    scored, cluster = scorer.score(run), standard.clusters[place]

    def rows(match: Match) -> list[tuple[str, str]]:
        kinds = {
            "included": match.predicted - match.members,
            "excluded": match.members - match.predicted,
            "both": match.members & match.predicted,
            "unsure": {name for name in match.ignored if name in cluster.gold.unsure},
            "unseen": {name for name in match.ignored if name not in cluster.gold.unsure},
        }
        return [(kind, spelt) for kind, ids in kinds.items() for spelt in sorted(map(names.texts.__getitem__, ids))]

    matches = {title: (side := getattr(scored, key)) and side[place] for key, title in SIDES.items()}
    context = {
        "run": run,
        "cluster": cluster,
        "to_check": cluster.state in standard.to_check,
        "lacking": len(cluster.state.having("member")) - len(cluster.gold.members),
        "awaited": [] if scored.alone else [awaited(run, standard)],
        "sides": [(title, match, match and rows(match)) for title, match in matches.items()],
    }
    return render(request, "metrics/beside.html", context)


@needs(Role.CURATOR)
def trend(request: SignedInRequest) -> HttpResponse:
    scorer = Scorer()
    runs = [scorer.score(run) for run in reclusters()[:RUNS_IN_TREND]][::-1]
    if not runs or not scorer.standard.clusters:
        raise Http404
    found = {side: [figures(getattr(each, side) or []) for each in runs] for side in SIDES}

    def draw(figure: "Figure") -> None:
        keys = ("weighted_jaccard", "bcubed_precision", "bcubed_recall")
        for axes, key in zip(figure.subplots(1, len(keys), sharey=True), keys, strict=True):
            for (side, title), style in zip(SIDES.items(), ("o-", "s--"), strict=True):
                axes.plot([each[key] for each in found[side]], style, label=title, markersize=4, clip_on=False)
            axes.set_xticks(range(len(runs)), [str(each.run.job_id) for each in runs])
            axes.set(title=FIGURES[key], xlabel="Run", ylim=(0, 1), xlim=(-0.5, len(runs) - 0.5))
        extent = f"n = {counted(len(scorer.standard.clusters), 'gold cluster')}"
        figure.legend(*figure.axes[0].get_legend_handles_labels(), title=extent, loc="outside right upper")

    return chart(draw, 9, 2.8)


@needs(Role.CURATOR, "GET", "POST")
def measuring(request: SignedInRequest, run_id: int) -> HttpResponse:
    run, standard = get_object_or_404(reclusters(), pk=run_id), Standard()
    if request.htmx and (measurement_of(run, standard) or not standard.clusters):
        return HttpResponseClientRefresh()
    if request.method == "POST":
        start_measuring(request.user, run)
    return render(request, "metrics/pieces.html#measuring", {"each": awaited(run, standard)})


routes = [
    path("metrics/", metrics, name="metrics"),
    path("metrics/trend.svg", trend, name="metrics_trend"),
    path("metrics/gold/<int:pk>/", beside, name="beside"),
    path("metrics/measure/<int:run_id>/", measuring, name="measuring"),
]
