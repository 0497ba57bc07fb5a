from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from curation.models import Decision, Role, User
from curation.queries.history import history
from curation.queries.visible import visible_names
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import number, page_of, text


@needs(Role.CODER)
def log(request: SignedInRequest) -> HttpResponse:
    decisions = history()
    if kind := text(request, "kind"):
        decisions = decisions.filter(kind=kind)
    if person := number(request.GET.get("person")):
        decisions = decisions.filter(user_id=person)
    if state := text(request, "state"):
        decisions = decisions.filter(undoes__isnull=True, undone_by__isnull=state == "standing")
    if query := text(request, "q"):
        decisions = decisions.filter(summary__icontains=query)
    context = {
        "decisions": page_of(request, decisions, name="history"),
        "kinds": Decision.Kind.choices,
        "people": User.objects.filter(imported=False).order_by("username"),
    }
    return render(request, "history/log.html", context)


@needs(Role.CODER)
def decision(request: SignedInRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Decision, pk=pk)
    names = {name.pk: name for name in visible_names().filter(id__among=found.name_ids)}
    said = [("Together", each) for each in found.together] + [("Apart, one side", each) for each in found.apart]
    context = {
        "decision": found,
        "lists": [
            (title, [names[name] for name in each if name in names])
            for title, each in [*said, ("Names shown", found.about)]
            if each
        ],
        "decisions": page_of(request, history().filter(pk=pk)),
        "overridden": page_of(request, history().filter(id__among=found.overrides)),
    }
    return render(request, "history/decision.html", context)


routes = [
    path("history/", log, name="history"),
    path("history/<int:pk>/", decision, name="decision"),
]
