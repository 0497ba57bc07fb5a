from django.http import Http404, HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request

from curation.api.base import Endpoint
from curation.models import Role
from curation.queries.exports import EXPORTS
from curation.views.exports import file_name, streamed


class Export(Endpoint):
    """Any file of the Export page, such as `relations.csv`. The header `X-Caveats` says what it leaves out."""

    role, answers = Role.CURATOR, {(200, "*/*"): OpenApiTypes.BINARY}

    def get(self, request: Request, what: str, extension: str) -> HttpResponseBase:
        if what not in EXPORTS or extension not in EXPORTS[what].formats:
            raise Http404
        export = EXPORTS[what]
        caveats = export.caveats()
        response = streamed(export.sheet(), export.formats[extension], file_name(what, extension, caveats))
        response["X-Caveats"] = " ".join(caveats)
        return response


routes = [path("exports/<slug:what>.<slug:extension>", Export.as_view(), name="api_export")]
