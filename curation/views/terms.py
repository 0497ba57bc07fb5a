"""The term list."""

from collections import Counter
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django_htmx.http import HttpResponseClientRefresh

from curation.actions.terms import save_term, start_upload
from curation.errors import Refused
from curation.formats import limits
from curation.formats.term_lists import distinct, makers_of
from curation.jobs.follow_focus import read_soon
from curation.models import Article, Finding, Job, Role, Term
from curation.queries.focus import judged
from curation.queries.focus_reading import LOAD_TERMS, READ, RETRAIN, reading_is_due, without_abstract
from curation.queries.jobs import unfinished_jobs, worker_seems_absent
from curation.queries.terms import Wording, listed_terms, matching_terms, term_version
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import number, page_of, text
from linking.names.normalise import tidy

KINDS = (LOAD_TERMS, READ, RETRAIN)


def activity(request: SignedInRequest) -> dict[str, Any]:
    """A curator cannot open the Jobs page, so these pages say how their own jobs stand."""
    unfinished, jobs = unfinished_jobs(), Job.objects.filter(kind__in=KINDS).defer("log")
    running, is_due = [job for job in unfinished if job.kind in KINDS], reading_is_due()
    last = jobs.filter(kind=READ).last()
    stopped = last if is_due and not running and last and last.state != Job.State.DONE else None
    return {
        "running": running,
        "is_busy": bool(running) or (is_due and not stopped),
        "worker_absent": worker_seems_absent(unfinished),
        "stopped": stopped,
        "ended": jobs.filter(pk=number(request.GET.get("job"))).exclude(state__in=Job.UNFINISHED).first(),
    }


@needs(Role.CURATOR, "GET", "HEAD", "POST")
def reading(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        read_soon()
        return redirect("terms")
    state = activity(request)
    return render(request, "focus/pieces.html#activity", state) if state["is_busy"] else HttpResponseClientRefresh()


@needs(Role.CURATOR)
def terms(request: SignedInRequest) -> HttpResponse:
    which = text(request, "which")
    rows = matching_terms(text(request, "q"), removed=which == "removed")
    found = Exists(Finding.objects.filter(term=OuterRef("pk")))
    narrowed = {"found": rows.filter(found), "products": rows.filter(has_maker=True)}.get(which, rows)
    counts = dict(Finding.objects.values_list("term_id").annotate(Count("id")).order_by())
    # The sort is stable, so terms that are found equally often keep the list's own order.
    ids = sorted(narrowed.order_by("id").values_list("id", flat=True), key=lambda term: -counts.get(term, 0))
    page = page_of(request, ids)
    shown = {term.pk: term for term in Term.objects.filter(id__among=page)}
    in_focus = Counter(each.term for each in judged(only_focus=True, term_id__among=list(page)))
    context = {
        "page": page,
        "rows": [(shown[term], counts.get(term, 0), in_focus[term]) for term in page],
        "count": listed_terms().count(),
        "has_any": Term.objects.exists(),
        "without_abstract": without_abstract(),
    }
    return render(request, "focus/terms.html", context | activity(request))


@needs(Role.CURATOR, "POST")
def upload(request: SignedInRequest) -> HttpResponse:
    try:
        job = start_upload(request.user, request.FILES.get("file"), "replace" in request.POST)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("terms")
    return redirect(reverse("terms", query={"job": job.pk}))


class TermForm(forms.Form):
    identifier = forms.CharField(label="Id", max_length=limits.IDENTIFIER_CHARACTERS)
    names = forms.CharField(label="Names, one a line. The first is shown.", widget=forms.Textarea({"rows": 7}))
    kind = forms.CharField(label="Kind, such as drug or device", max_length=limits.KIND_CHARACTERS, required=False)
    makers = forms.CharField(label="Makers, one a line", widget=forms.Textarea({"rows": 2}), required=False)

    def clean_names(self) -> list[str]:
        return _within_limit(distinct(self.cleaned_data["names"].splitlines()))

    def clean_makers(self) -> list[str]:
        return _within_limit(makers_of(self.cleaned_data["makers"]))

    def clean_kind(self) -> str:
        return tidy(self.cleaned_data["kind"]).lower()


def _within_limit(names: list[str]) -> list[str]:
    if len(longest := max(names, key=len, default="")) > limits.NAME_CHARACTERS:
        raise forms.ValidationError(limits.too_long(longest, limits.NAME_CHARACTERS, "a name").capitalize())
    return names


@needs(Role.CURATOR, "GET", "HEAD", "POST")
def term_page(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    term = get_object_or_404(Term, pk=pk) if pk is not None else None
    stored = Wording.of(term)._asdict() if term else {}
    initial = stored | {lines: "\n".join(stored[lines]) for lines in ("names", "makers") if term}
    form = TermForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        wording = Wording(**form.cleaned_data, removed="remove" in request.POST)
        try:
            saved = save_term(request.user, wording, pk, number(request.POST.get("version")))
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, f"{'Removed' if wording.removed else 'Saved'} “{wording.names[0]}”.")
            return redirect(saved)
    context: dict[str, Any] = {"form": form, "term": term}
    if term:
        page = page_of(request, sorted(judged(term=term), key=lambda each: not each.focus), 25)
        articles = Article.objects.filter(id__among=[each.article for each in page]).defer("statement").in_bulk()
        context |= {"page": page, "rows": [(articles[each.article], each) for each in page]}
        context |= {"version": term_version(term), "changes": term.changes.select_related("user").order_by("-id")[:20]}
    # The form is not reloaded under someone who is typing, so this page does not poll.
    context["is_due"] = reading_is_due()
    return render(request, "focus/term.html", context, status=400 if form.is_bound else 200)


routes = [
    path("terms/", terms, name="terms"),
    path("terms/load/", upload, name="upload_terms"),
    path("terms/reading/", reading, name="focus_reading"),
    path("terms/new/", term_page, name="new_term"),
    path("terms/<int:pk>/", term_page, name="term"),
]
