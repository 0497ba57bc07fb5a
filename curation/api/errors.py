"""Every refusal as one shape of JSON."""

from typing import Any

from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import Http404
from rest_framework import exceptions
from rest_framework import serializers as s
from rest_framework.response import Response

from curation.actions.decide import Contradiction
from curation.errors import Refused, Stale


class StandingDecision(s.Serializer):
    id = s.IntegerField()
    user = s.CharField(source="user.username")
    summary = s.CharField()


class Problem(s.Serializer):
    code = s.CharField(help_text="Such as `invalid`, `refused`, `stale` or `contradiction`.")
    message = s.CharField()
    errors = s.JSONField(required=False, help_text="With `invalid`: what is wrong with each field.")
    standing = StandingDecision(many=True, required=False, help_text="With `contradiction`.")
    overriding = s.ListField(child=s.IntegerField(), required=False, help_text="Send this too, to override those.")


def as_response(error: Exception, context: dict[str, Any]) -> Response | None:
    def problem(status: int, code: str, message: object = error, **more: Any) -> Response:
        headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
        return Response(Problem({"code": code, "message": message, **more}).data, status, headers=headers)

    match error:
        case Contradiction():
            return problem(409, "contradiction", standing=error.standing, overriding=[d.pk for d in error.standing])
        case Stale():
            return problem(409, "stale")
        case Refused():
            return problem(400, "refused")
        case PermissionDenied():
            return problem(403, "forbidden")
        case Http404():
            return problem(404, "not_found", "The study has no such thing.")
        case RequestDataTooBig():
            return problem(413, "too_large", "The request is too large.")
        case OperationalError() | InterfaceError():
            return problem(503, "unavailable", "The database is not answering. Send the same request again later.")
        case exceptions.ValidationError():
            return problem(400, "invalid", f"Check {', '.join(map(str, error.detail))}.", errors=error.detail)
        case exceptions.APIException():
            return problem(error.status_code, error.default_code, error.detail)
    return None
