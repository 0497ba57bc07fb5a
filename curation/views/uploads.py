from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse

from curation.actions import load_summary, uploads
from curation.actions.load_plan import Plan
from curation.actions.load_types import Mapping, UnknownTypes
from curation.errors import Refused
from curation.formats import limits
from curation.formats.column_meanings import ColumnMeanings
from curation.formats.problems import BadFiles
from curation.models import Code, Role, UploadedFile
from curation.queries.questions import question_headings
from curation.views.access import SignedInRequest, needs


class Options(forms.Form):
    require = forms.IntegerField(required=False, min_value=1, max_value=limits.REQUIRED_CODINGS)
    skip_bad = forms.BooleanField(required=False)


@needs(Role.ADMIN, "GET", "HEAD", "POST")
def upload_page(request: SignedInRequest) -> HttpResponse:
    uploads.delete_old_uploads()
    options = Options(request.POST if request.method == "POST" else None)
    problem = ""
    if options.is_valid():
        try:
            upload = uploads.store_upload(request.user, request.FILES.getlist("files"))
        except Refused as refusal:
            problem = str(refusal)
        else:
            query = {"require": require} if (require := options.cleaned_data["require"]) else None
            return redirect(reverse("upload_preview", args=[upload.pk], query=query))
    files = UploadedFile.objects.defer("content").order_by("id")
    waiting = uploads.waiting_uploads(request.user).prefetch_related(Prefetch("files", files))
    context = {"options": options, "problem": problem, "waiting": waiting}
    return render(request, "load/upload.html", context, status=400 if options.is_bound else 200)


@needs(Role.ADMIN, "GET", "HEAD", "POST")
def preview(request: SignedInRequest, upload_id: int) -> HttpResponse:
    if job := uploads.import_of(upload_id):
        return redirect(job)
    if (upload := uploads.waiting_uploads(request.user).filter(pk=upload_id).first()) is None:
        messages.warning(request, uploads.GONE)
        return redirect("upload")
    options = Options(request.POST if request.method == "POST" else request.GET)
    answers = zip(*map(request.POST.getlist, ("spelling", "target", "kind")), strict=False)
    mappings = [Mapping(*answer) for answer in answers if answer[1]]
    said = zip(*map(request.POST.getlist, ("heading", "column")), strict=False)
    columns = {heading: column for heading, column in said if column}
    valid = options.is_valid()
    require, skip_bad = options.cleaned_data.get("require"), options.cleaned_data["skip_bad"]
    if valid and "load" in request.POST:
        return redirect(uploads.start_import(request.user, upload, require, mappings, skip_bad, columns))

    context: dict[str, Any] = {"upload": upload, "options": options, "mappings": mappings, "codes": Code.objects.all()}
    try:
        meanings = ColumnMeanings(columns, question_headings())
        context |= {"tables": meanings.seen, "column_choices": meanings.choices}
        plan = Plan(uploads.read_upload(upload.pk, skip_bad, meanings), require, mappings)
        context |= {"plan": plan, "changes": load_summary.changes(plan)}
    except UnknownTypes as refusal:
        context["unknown"] = refusal.unknown
    except Refused as refusal:
        context["problems"] = str(refusal).splitlines()
        context["can_skip"] = isinstance(refusal, BadFiles)
        context["misread"] = not all(table.is_known for table in context.get("tables", ()))
    return render(request, "load/preview.html", context)


@needs(Role.ADMIN, "POST")
def discard(request: SignedInRequest, upload_id: int) -> HttpResponse:
    uploads.discard_upload(request.user, upload_id)
    return redirect("upload")


routes = [
    path("load/", upload_page, name="upload"),
    path("load/<int:upload_id>/", preview, name="upload_preview"),
    path("load/<int:upload_id>/discard/", discard, name="discard_upload"),
]
