from typing import TYPE_CHECKING

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django_htmx.http import HttpResponseClientRefresh

from curation.actions.compare_models import start_comparison
from curation.actions.retrain import use_model
from curation.errors import Refused
from curation.models import Job, Role, Study
from curation.queries.jobs import unfinished_jobs, worker_seems_absent
from curation.queries.linker_models import comparisons, label, label_supply, retrains
from curation.queries.progress import needs_recluster
from curation.views.access import SignedInRequest, needs
from curation.views.charts import chart
from curation.views.parameters import number, page_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@needs(Role.CURATOR)
def models_page(request: SignedInRequest) -> HttpResponse:
    unfinished = unfinished_jobs()
    running = [job for job in unfinished if job.kind in ("retrain", "compare")]
    activity = {"running": running, "worker_absent": worker_seems_absent(unfinished)}
    if request.htmx:
        return render(request, "models/list.html#running", activity) if running else HttpResponseClientRefresh()
    study = Study.get()
    runs = retrains().select_related("job__started_by").defer("model", "settings", "job__log")
    context = {
        "supply": label_supply(study),
        "page": page_of(request, runs, 10),
        "comparisons": comparisons().defer("result", "log")[:10],
        "last_comparison": Job.objects.filter(kind="compare").defer("result", "log").last(),
        "needs_recluster": needs_recluster(study),
    }
    return render(request, "models/list.html", context | activity)


@needs(Role.ADMIN, "POST")
def use(request: SignedInRequest) -> HttpResponse:
    chosen = request.POST.get("run")
    if chosen != "shipped" and not number(chosen):
        return HttpResponseBadRequest("Choose a model.")
    try:
        run = use_model(request.user, number(chosen) or None, number(request.POST.get("was")) or None)
        messages.success(request, f"{label(run)} is in use.")
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("models")


@needs(Role.CURATOR, "POST")
def compare(request: SignedInRequest) -> HttpResponse:
    start_comparison(request.user)
    return redirect("models")


@needs(Role.CURATOR)
def comparison(request: SignedInRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(comparisons(), pk=job_id)
    return render(request, "models/comparison.html", {"job": job, "samples": job.result["samples"]})


@needs(Role.CURATOR)
def curves(request: SignedInRequest, job_id: int) -> HttpResponse:
    samples = get_object_or_404(comparisons(), pk=job_id).result["samples"]

    def draw(figure: "Figure") -> None:
        for axes, sample in zip(figure.subplots(1, len(samples)), samples, strict=True):
            # The last row is the linker again, and has the same curve.
            for model, marker in zip(sample["models"][:-1], "os^Dv", strict=True):
                recall, precision = ([point[side] for point in model["curve"]] for side in (0, 1))
                axes.plot(recall, precision, marker=marker, markersize=2.5, linewidth=1.2, label=model["name"])
            title = f"{sample['key'].capitalize()} pairs (n = {sample['pairs']:,})"
            axes.set(title=title, xlabel="Recall", ylabel="Precision")
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5)

    return chart(draw, width=10, height=3.8)


routes = [
    path("models/", models_page, name="models"),
    path("models/use/", use, name="use_model"),
    path("models/compare/", compare, name="start_comparison"),
    path("models/comparisons/<int:job_id>/", comparison, name="comparison"),
    path("models/comparisons/<int:job_id>/precision-recall.svg", curves, name="comparison_curves"),
]
