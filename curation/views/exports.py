from collections.abc import Iterable
from itertools import chain

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.http import content_disposition_header

from curation.errors import Refused
from curation.formats.output import Format, Sheet
from curation.models import Article, Role
from curation.queries.exports import EXPORTS
from curation.queries.provisional import PROVISIONAL
from curation.views.access import SignedInRequest, needs


@needs(Role.CURATOR)
def export_list(request: SignedInRequest) -> HttpResponse:
    # Most exports share their checks.
    said = {check: check() for check in {check for export in EXPORTS.values() for check in export.checks}}
    exports = [(what, each, [*filter(None, map(said.get, each.checks))]) for what, each in EXPORTS.items()]
    context = {"exports": exports, "has_articles": Article.objects.exists()}
    return render(request, "export/list.html", context)


@needs(Role.CURATOR)
def download(request: SignedInRequest, what: str, extension: str) -> HttpResponseBase:
    if what not in EXPORTS or extension not in EXPORTS[what].formats:
        raise Http404
    export = EXPORTS[what]
    return send_sheet(request, export.sheet(), export.formats[extension], file_name(what, extension, export.caveats()))


def file_name(stem: str, extension: str, caveats: Iterable[str] = ()) -> str:
    """A table has no room for a note that would not break its readers, so its name carries the warning."""
    is_provisional = any(caveat.startswith(PROVISIONAL) for caveat in caveats)
    return f"{stem}{'-provisional' * is_provisional}.{extension}"


def send_sheet(request: SignedInRequest, sheet: Sheet, format_: Format, name: str) -> HttpResponseBase:
    try:
        return streamed(sheet, format_, name)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("exports")


def streamed(sheet: Sheet, format_: Format, name: str) -> HttpResponseBase:
    chunks = format_.write(sheet)
    # Once the download has begun, it is too late to say why it cannot be made.
    first = next(chunks, b"")
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(chain([first], chunks), format_.media_type, headers=headers)


routes = [
    path("export/", export_list, name="exports"),
    path("export/<slug:what>.<slug:extension>", download, name="download"),
]
