from datetime import date
from typing import TYPE_CHECKING, Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django_htmx.http import HttpResponseClientRefresh

from analysis.actions.agreement import KIND, start_measuring
from analysis.models import AgreementReport
from analysis.queries.agreement import empty_report, inputs_version, stored_report
from analysis.queries.confusion import articles_behind, cell_title, confusion_table, sentences_behind
from analysis.stats.agreement_report import GROUPS, TABLES
from analysis.stats.comparison import MEASURES, STAGES
from analysis.stats.tallies import RESAMPLES
from curation.models import Job, Role
from curation.queries.codings import has_double_coding
from curation.queries.jobs import unfinished_jobs, worker_seems_absent
from curation.views.access import SignedInRequest, needs
from curation.views.charts import chart
from curation.views.parameters import number, page_of, text

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _group(request: SignedInRequest, report: AgreementReport) -> tuple[str, dict[str, Any]]:
    name = text(request, "group")
    if name not in report.groups:
        name = next((each for each in GROUPS if report.groups.get(each, {}).get("articles")), "independent")
    return name, report.groups[name]


def _stored_or_404() -> AgreementReport:
    if report := stored_report():
        return report
    raise Http404


def _activity() -> dict[str, Any]:
    unfinished = unfinished_jobs()
    job = next((job for job in unfinished if job.kind == KIND), None)
    return {"job": job, "worker_absent": worker_seems_absent(unfinished)}


@needs(Role.CURATOR)
def agreement(request: SignedInRequest) -> HttpResponse:
    # Asked first: a job that ends in between then costs one more poll.
    context = _activity()
    # With nothing to compare, the report only says why each figure is undefined, and needs no job.
    report = stored_report() or (None if has_double_coding() else empty_report())
    if report is None or (report.pk and report.version != inputs_version()):
        last = Job.objects.filter(kind=KIND).order_by("pk").only("state", "outcome").last()
        stopped = last if last and last.state in (Job.State.FAILED, Job.State.CANCELLED) else None
        context |= {"out_of_date": True, "stopped": stopped}
    if report:
        name, group = _group(request, report)
        tables = [(table, group["tables"][table]) for table in TABLES if group["tables"][table]["types"]]
        context |= {
            "report": report,
            "group_name": name,
            "group": group,
            "groups": [(key, label, report.groups[key]) for key, label in GROUPS.items() if key in report.groups],
            "headlines": [(label, [group[stage][key] for stage in STAGES]) for key, label in MEASURES.items()],
            "tables": [{"name": table, "types": found["types"], **confusion_table(found)} for table, found in tables],
            "questions": [row for row in group.get("questions", ()) if row["n"]],
            "unanswered": [row["label"] for row in group.get("questions", ()) if not row["n"]],
            "resamples": RESAMPLES,
            "chart_url": reverse("agreement_chart", query={"group": name, "version": report.version}),
        }
    return render(request, "agreement/agreement.html", context)


@needs(Role.CURATOR, "GET", "HEAD", "POST")
def update(request: SignedInRequest) -> HttpResponse:
    """Starts the job, and then answers the page's polls until it ends."""
    if request.method == "POST":
        start_measuring(request.user)
    if not request.htmx:
        return redirect("agreement")
    context = _activity()
    return render(request, "agreement/agreement.html#state", context) if context["job"] else HttpResponseClientRefresh()


@needs(Role.CURATOR)
def cell(request: SignedInRequest) -> HttpResponse:
    name, group = _group(request, _stored_or_404())
    table, a, b = text(request, "table"), number(text(request, "a")), number(text(request, "b"))
    if table not in TABLES or not (title := cell_title(group["tables"][table], a, b)):
        raise Http404
    page = page_of(request, articles_behind(name, table, a, b), 25)
    context = {"title": title, "group_name": name, "page": page, "sentences": sentences_behind(list(page))}
    return render(request, "agreement/cell.html", context)


@needs(Role.CURATOR)
def over_time(request: SignedInRequest) -> HttpResponse:
    _, group = _group(request, _stored_or_404())
    return chart(lambda figure: _draw_periods(figure, group["periods"], group["period"]), width=9, height=2.8)


def _draw_periods(figure: "Figure", periods: list[dict[str, Any]], period: str) -> None:
    axes = figure.subplots()
    lines = {
        "F1 after name linking": ("after", "f1"),
        "F1 before name linking": ("before", "f1"),
        "Kappa for relationship type": ("after", "relationship"),
    }
    for (label, (stage, measure)), marker in zip(lines.items(), "os^", strict=True):
        values, lows, highs = (
            [float("nan") if (value := each[stage][measure][key]) is None else value for each in periods]
            for key in ("value", "low", "high")
        )
        [line] = axes.plot(values, marker=marker, markersize=4, label=label)
        axes.vlines(range(len(periods)), lows, highs, color=line.get_color(), linewidth=1)
    form = "%b %Y" if period == "month" else "%d %b"
    step = 1 + len(periods) // 12
    axes.set_xticks(
        range(0, len(periods), step), [date.fromisoformat(each["start"]).strftime(form) for each in periods[::step]]
    )
    axes.set(xlabel=f"{period.capitalize()} of the later coding", ylabel="Agreement", ylim=(None, 1.02))
    figure.legend(loc="outside upper center", ncols=3)


routes = [
    path("agreement/", agreement, name="agreement"),
    path("agreement/update/", update, name="update_agreement"),
    path("agreement/articles/", cell, name="agreement_cell"),
    path("agreement/over-time.svg", over_time, name="agreement_chart"),
]
