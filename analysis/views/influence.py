from typing import TYPE_CHECKING, Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django_htmx.http import HttpResponseClientRedirect

from analysis.actions.influence import DEFAULTS, KIND, Settings, start
from analysis.models import NULL_MODELS, Efficiency, InfluenceRun
from analysis.queries import influence as stored
from analysis.queries.definitions import EVERY_TIE, definitions_in_use
from analysis.queries.engagements import lacking_h_index, lacking_sheet, read_pools, what_to_load
from analysis.queries.families import Counting, has_families
from analysis.queries.scope import Scope
from analysis.views.influence_charts import CHARTS
from curation import jobs
from curation.errors import Refused
from curation.formats.output import FORMATS
from curation.models import Job, Role
from curation.queries.jobs import unfinished_jobs, worker_seems_absent
from curation.queries.persons import has_investigators
from curation.views.access import SignedInRequest, needs
from curation.views.charts import chart, footnote
from curation.views.exports import file_name, send_sheet
from curation.views.parameters import number, page_of, text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ORDERS = {"": "Most engagements", "degree_p": "Lowest p, degree-preserving", "semi_p": "Lowest p, semi-preserving"}


def _run(run_id: int) -> InfluenceRun:
    return get_object_or_404(stored.published_runs(), pk=run_id)


def _activity() -> dict[str, Any]:
    unfinished = unfinished_jobs()
    return {"jobs": [job for job in unfinished if job.kind == KIND], "worker_absent": worker_seems_absent(unfinished)}


def _type_rows(run: InfluenceRun) -> list[dict[str, Any]]:
    """As the thesis's Tables 6-1 and 6-2, side by side: a row for each type and year."""
    rows: dict[tuple[str, int], dict[str, Any]] = {}
    for each in run.types:
        rows.setdefault((each["type"], each["year"]), each | {"tests": []})["tests"].append(each)
    return [rows[key] for key in sorted(rows, key=lambda key: (not key[0], key))]


@needs(Role.CURATOR)
def influence(request: SignedInRequest) -> HttpResponse:
    # Asked first: a job that ends in between then costs one more poll, where its result would otherwise be missed.
    context = _activity()
    run = _run(number(request.GET["run"])) if "run" in request.GET else stored.latest_run()
    scope = Scope()
    initial = DEFAULTS
    if run:
        initial = {name: getattr(run, name) for name in DEFAULTS}
        initial |= {"roll_up": stored.counting_of(run), "definition": run.definition.get("key", "")}
    last = Job.objects.filter(kind=KIND).defer("log").order_by("pk").last()
    context |= {
        "run": run,
        "advice": what_to_load(scope.published),
        "has_investigators": has_investigators(),
        "form": Settings(initial=initial),
        "definitions": [each for each in definitions_in_use() if each.subjects != each.Subjects.STUDIES],
        "countings": Counting.choices if has_families() else (),
        "stopped": last if last and last.state in (Job.State.FAILED, Job.State.CANCELLED) else None,
    }
    if run:
        drawn = CHARTS if run.efficiencies.exists() else {}
        context |= {
            "changes": stored.changes_since(run, scope.closed),
            "meaning": stored.meaning_of(run),
            "null_models": NULL_MODELS.values(),
            "types": _type_rows(run),
            "leading": stored.efficiencies(run).order_by("degree_p", "semi_p", "-engagements", "year", "name")[:10],
            "tested": stored.efficiencies(run).count(),
            "charts": [(title, reverse("influence_chart", args=[run.pk, key])) for key, (title, _) in drawn.items()],
            "runs": list(stored.published_runs().only("created_at", "seed", "graphs", "minimum", "definition")[:20]),
        }
    return render(request, "influence/result.html", context)


@needs(Role.CURATOR)
def progress(request: SignedInRequest) -> HttpResponse:
    activity = _activity()
    if not activity["jobs"]:
        return HttpResponseClientRedirect(reverse("influence"))
    return render(request, "influence/pieces.html#jobs", activity)


@needs(Role.CURATOR, "POST")
def start_run(request: SignedInRequest) -> HttpResponse:
    try:
        start(request.user, request.POST)
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("influence")


@needs(Role.CURATOR, "POST")
def cancel_run(request: SignedInRequest, job_id: int) -> HttpResponse:
    jobs.cancel(request.user, get_object_or_404(Job, pk=job_id, kind=KIND))
    return redirect("influence")


def _filtered(request: SignedInRequest, run: InfluenceRun) -> QuerySet[Efficiency]:
    rows = stored.efficiencies(run, 1 if request.GET.get("all") else None)
    if year := number(request.GET.get("year")):
        rows = rows.filter(year=year)
    if key := text(request, "type"):
        rows = rows.filter(broad_type="" if key == "-" else key)
    if words := text(request, "q"):
        rows = rows.filter(name__icontains=words)
    order = request.GET.get("order")
    return rows.order_by(order, *rows.query.order_by) if order and order in ORDERS else rows


@needs(Role.CURATOR)
def organisations(request: SignedInRequest, run_id: int) -> HttpResponse:
    run = _run(run_id)
    context = {
        "run": run,
        "page": page_of(request, _filtered(request, run)),
        "null_models": NULL_MODELS.values(),
        "type_keys": sorted(run.efficiencies.exclude(broad_type="").values_list("broad_type", flat=True).distinct()),
        "orders": ORDERS,
        "meaning": stored.meaning_of(run),
    }
    return render(request, "influence/organisations.html", context)


@needs(Role.CURATOR)
def authors(request: SignedInRequest, row_id: int) -> HttpResponse:
    row = get_object_or_404(Efficiency.objects.select_related("run"), pk=row_id, run__published=True)
    page = page_of(request, row.authors, 100)
    context = {
        "row": row,
        "run": row.run,
        "page": page,
        "authors": stored.engaged_authors(list(page)),
        "left_out": len(row.authors) - row.engagements,
        "against": [(NULL_MODELS[null_model], figures) for null_model, figures in row.against.items()],
    }
    return render(request, "influence/authors.html", context)


@needs(Role.CURATOR)
def coverage(request: SignedInRequest) -> HttpResponse:
    published = Scope().for_authors(EVERY_TIE)
    years, wanted = read_pools(published, "investigators" in request.GET), number(request.GET.get("year"))
    lacking = [row for row in lacking_h_index(years) if wanted in (0, row[2])]
    context = {
        "advice": what_to_load(published),
        "years": [year.coverage for year in years.values()],
        "undated": sum(each.year is None for each in published.values()),
        "year": wanted,
        "has_investigators": has_investigators(),
        "page": page_of(request, lacking),
    }
    return render(request, "influence/coverage.html", context)


@needs(Role.CURATOR)
def draw(request: SignedInRequest, run_id: int, name: str) -> HttpResponse:
    run = _run(run_id)
    if name not in CHARTS:
        raise Http404

    def plot(figure: "Figure") -> None:
        CHARTS[name][1](figure, run)
        footnote(figure, stored.meaning_of(run))

    return chart(plot, 7, 3.8)


@needs(Role.CURATOR)
def download(request: SignedInRequest, run_id: int, what: str, extension: str) -> HttpResponseBase:
    if what not in stored.SHEETS or extension not in FORMATS:
        raise Http404
    run = _run(run_id)
    name = file_name(
        f"influence-{run_id}-{what}" + (f"-{run.definition['key']}" if run.definition else ""), extension, run.caveats
    )
    return send_sheet(request, stored.SHEETS[what](run), FORMATS[extension], name)


@needs(Role.CURATOR)
def download_lacking(request: SignedInRequest, extension: str) -> HttpResponseBase:
    if extension not in FORMATS:
        raise Http404
    sheet = lacking_sheet(read_pools(Scope().for_authors(EVERY_TIE), "investigators" in request.GET))
    return send_sheet(request, sheet, FORMATS[extension], f"missing-h-indices.{extension}")


routes = [
    path("influence/", influence, name="influence"),
    path("influence/start/", start_run, name="start_influence"),
    path("influence/progress/", progress, name="influence_progress"),
    path("influence/cancel/<int:job_id>/", cancel_run, name="cancel_influence"),
    path("influence/coverage/", coverage, name="influence_coverage"),
    path("influence/coverage/missing.<slug:extension>", download_lacking, name="download_missing_h_indices"),
    path("influence/authors/<int:row_id>/", authors, name="influence_authors"),
    path("influence/<int:run_id>/", organisations, name="influence_organisations"),
    path("influence/<int:run_id>/charts/<slug:name>.svg", draw, name="influence_chart"),
    path("influence/<int:run_id>/tables/<slug:what>.<slug:extension>", download, name="download_influence"),
]
