from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from analysis.actions import definitions
from analysis.models import TieDefinition
from analysis.queries.definitions import statement, versions
from analysis.queries.meeting import meets
from analysis.queries.overview import Overview
from analysis.queries.selection import Selected, Selection
from analysis.views.definition_form import DefinitionForm
from curation.actions.writing import require_role
from curation.errors import Refused, Stale
from curation.models import Role
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import number, text


def _matches(everything: Selected, definition: TieDefinition) -> dict[str, Any]:
    figures = Overview(everything.under(definition))
    unsure = meets(everything.ties, definition, possibly=True) & ~meets(everything.ties, definition)
    return {
        "definition": definition,
        "statement": statement(definition),
        "articles": figures.with_a_tie,
        "unknown": len(everything.ties.publications) - figures.with_a_tie.whole,
        "totals": figures.totals,
        "unsure": len(set(everything.ties.tie[unsure].tolist())),
    }


@needs(Role.CODER)
def definition_list(request: SignedInRequest) -> HttpResponse:
    everything = Selected(Selection())
    rows = [_matches(everything, each) for each in TieDefinition.objects.order_by("retired", "id")]
    return render(request, "definitions/list.html", {"rows": rows, "caveats": everything.caveats()})


@needs(Role.CODER)
def live_count(request: SignedInRequest) -> HttpResponse:
    """Of the form as it stands, before it is saved."""
    stored = TieDefinition.objects.filter(key=text(request, "stored")).first() or TieDefinition()
    given = request.GET.copy()
    given["name"] = "Unsaved"
    form = DefinitionForm(given, stored)
    if not form.is_valid():
        return render(request, "definitions/definition.html#count", {"form": form})
    everything = Selected(Selection())
    context = _matches(everything, TieDefinition(**form.terms())) | {"caveats": everything.caveats()}
    return render(request, "definitions/definition.html#count", context)


@needs(Role.CURATOR, "GET", "HEAD", "POST")
def new_definition(request: SignedInRequest) -> HttpResponse:
    form = DefinitionForm(request.POST if request.method == "POST" else None, TieDefinition(subjects="authors"))
    if form.is_valid():
        try:
            return _saved(request, str(definitions.add(request.user, form.terms(), form.cleaned_data["key"])))
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return render(request, "definitions/definition.html", {"form": form}, status=400 if form.errors else 200)


@needs(Role.CODER, "GET", "HEAD", "POST")
def definition_page(request: SignedInRequest, key: str) -> HttpResponse:
    definition = get_object_or_404(TieDefinition, key=key)
    form, seen = DefinitionForm(request.POST if request.method == "POST" else None, definition), definition.version
    if request.method == "POST":
        require_role(request.user, Role.CURATOR)
        seen = number(request.POST.get("seen"))
    if form.is_valid():
        try:
            definitions.change(request.user, key, seen, form.terms())
            return _saved(request, form.terms()["name"])
        except Stale as stale:
            form.add_error(None, f"{stale} Your choices are kept: compare them with its versions, then save again.")
            definition.refresh_from_db()
            seen = definition.version
        except Refused as refusal:
            form.add_error(None, str(refusal))
    history = [(each, statement(each), change) for each, change in versions(definition)]
    context = {"definition": definition, "form": form, "seen": seen, "history": history}
    return render(request, "definitions/definition.html", context, status=400 if form.errors else 200)


@needs(Role.CURATOR, "POST")
def retire(request: SignedInRequest, key: str) -> HttpResponse:
    definition, retired = get_object_or_404(TieDefinition, key=key), request.POST.get("change") != "restore"
    try:
        definitions.change(request.user, key, number(request.POST.get("seen")), {"retired": retired})
        messages.success(request, f"“{definition}” is {'retired' if retired else 'restored'}.")
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect(definition)


def _saved(request: SignedInRequest, name: str) -> HttpResponse:
    messages.success(request, f"“{name}” is saved.")
    return redirect("definitions")


routes = [
    path("definitions/", definition_list, name="definitions"),
    # No key has a hyphen.
    path("definitions/add-one/", new_definition, name="new_definition"),
    path("definitions/live-count/", live_count, name="definition_count"),
    path("definitions/<slug:key>/", definition_page, name="definition"),
    path("definitions/<slug:key>/retire/", retire, name="retire_definition"),
]
