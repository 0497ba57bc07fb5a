from django.contrib import messages
from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from curation.actions.audits import DEFAULT_SIZE, LARGEST_SEED, LARGEST_SIZE, claim_items, draw_audit
from curation.errors import Refused
from curation.models import Audit, Role
from curation.queries.audits import answered_items, questions, result_of, waiting_items
from curation.views.access import SignedInRequest, needs
from curation.views.dyads import AT_ONCE
from curation.views.parameters import number, page_of


@needs(Role.CODER)
def audits(request: SignedInRequest) -> HttpResponse:
    page = page_of(request, Audit.objects.select_related("run").order_by("-id"), 20)
    context = {
        "page": page,
        "results": [result_of(audit) for audit in page],
        "kinds": Audit.Kind.choices,
        "size": DEFAULT_SIZE,
        "largest_size": LARGEST_SIZE,
        # One that no audit has used, so that drawing again gives a fresh sample.
        "seed": (Audit.objects.aggregate(last=Max("seed"))["last"] or 0) % LARGEST_SEED + 1,
    }
    return render(request, "audits/list.html", context)


@needs(Role.CURATOR, "POST")
def draw(request: SignedInRequest) -> HttpResponse:
    run, size, seed = (number(request.POST.get(field, "").strip()) for field in ("run", "size", "seed"))
    try:
        return redirect(draw_audit(request.user, run, request.POST.get("kind", ""), size, seed))
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("audits")


@needs(Role.CODER)
def audit_page(request: SignedInRequest, audit_id: int) -> HttpResponse:
    audit = get_object_or_404(Audit, pk=audit_id)
    context = {"audit": audit, "result": result_of(audit), "page": page_of(request, answered_items(audit))}
    return render(request, "audits/audit.html", context)


@needs(Role.CODER)
def audit_queue(request: SignedInRequest, audit_id: int) -> HttpResponse:
    audit = get_object_or_404(Audit, pk=audit_id)
    items = claim_items(request.user, audit, AT_ONCE, first=number(request.GET.get("item")))
    context = {"audit": audit, "questions": questions(items), "waiting": waiting_items(audit).count()}
    return render(request, "audits/queue.html", context)


routes = [
    path("audits/", audits, name="audits"),
    path("audits/draw/", draw, name="draw_audit"),
    path("audits/<int:audit_id>/", audit_page, name="audit"),
    path("audits/<int:audit_id>/queue/", audit_queue, name="audit_queue"),
]
