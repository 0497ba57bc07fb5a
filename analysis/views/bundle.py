from tempfile import TemporaryFile

from django.http import FileResponse, HttpResponse
from django.shortcuts import render
from django.urls import path

from analysis.bundle.archive import write_bundle
from analysis.bundle.methods import methods
from analysis.bundle.results import Results
from curation.models import Role, Settlement, Study
from curation.queries.codings import has_double_coding
from curation.queries.gold import live_gold
from curation.views.access import SignedInRequest, needs


@needs(Role.CURATOR)
def bundle(request: SignedInRequest) -> HttpResponse:
    context = {
        "results": Results(Study.get()),
        "has_closed": Settlement.objects.exists(),
        "has_double_coding": has_double_coding(),
        "has_gold": any(state.scope_id for state in live_gold()),
    }
    return render(request, "bundle/bundle.html", context)


@needs(Role.CURATOR)
def methods_paragraph(request: SignedInRequest) -> HttpResponse:
    return render(request, "bundle/bundle.html#methods", {"methods": methods(Results(Study.get()))})


@needs(Role.CURATOR)
def download(request: SignedInRequest) -> FileResponse:
    # The response closes it. Written whole first, so that a slow download holds no snapshot open.
    file = TemporaryFile()  # noqa: SIM115
    write_bundle(file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename="replication_bundle.zip")


routes = [
    path("bundle/", bundle, name="bundle"),
    path("bundle/methods/", methods_paragraph, name="bundle_methods"),
    path("bundle/download.zip", download, name="bundle_download"),
]
