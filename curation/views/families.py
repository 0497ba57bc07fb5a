from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from curation.models import Role
from curation.queries.parents import Ownerships
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import page_of


@needs(Role.CODER)
def families(request: SignedInRequest) -> HttpResponse:
    ownerships = Ownerships.current()
    return render(request, "organisations/families.html", {"page": page_of(request, ownerships.shown(ownerships), 100)})


routes = [path("families/", families, name="families")]
