"""Where every page's outbox sends its decisions."""

import json
from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import path
from rest_framework.serializers import Serializer, ValidationError

from curation.actions import claims
from curation.actions.code import DraftChanged
from curation.actions.decide import Contradiction, Gesture
from curation.errors import Refused, Stale
from curation.models import Role
from curation.serializers import ACTIONS, GestureFields
from curation.views.access import SignedInRequest, needs


@needs(Role.CODER, "POST")
def decide(request: SignedInRequest, action: str) -> HttpResponse:
    if action not in ACTIONS:
        raise Http404
    function, serializer = ACTIONS[action]

    def act(gesture: Gesture, **fields: Any) -> dict[str, Any]:
        decision = function(gesture, **fields)
        reply = {"id": decision.pk, "message": decision.summary, "undoes": decision.undoes_id}
        return reply | {"url": decision.get_absolute_url()}

    return answer_gesture(request, serializer, act)


def answer_gesture(
    request: SignedInRequest, serializer: type[Serializer], act: Callable[..., dict[str, Any]]
) -> HttpResponse:
    """Check what a page sent, pass it to `act`, and answer as the outbox expects."""
    try:
        body = json.loads(request.body)
        gesture, fields = GestureFields(data=body), serializer(data=body.get("fields", {}))
        gesture.is_valid(raise_exception=True)
        fields.is_valid(raise_exception=True)
    except (ValueError, AttributeError, ValidationError) as error:
        return JsonResponse({"message": f"The request was not understood: {error}"}, status=400)
    if body.get("user", request.user.pk) != request.user.pk:
        # Someone else has signed in on this browser. The decision waits for its own person.
        return HttpResponse(status=401)

    try:
        return JsonResponse(act(Gesture(request.user, **gesture.validated_data), **fields.validated_data))
    except Contradiction as contradiction:
        question = render_to_string("queues/contradiction.html", {"standing": contradiction.standing})
        overriding = [standing.pk for standing in contradiction.standing]
        return JsonResponse({"message": str(contradiction), "question": question, "overriding": overriding}, status=409)
    except DraftChanged as changed:
        return JsonResponse({"message": str(changed), "draft": changed.draft, "version": changed.version}, status=409)
    except Refused as refusal:
        return JsonResponse({"message": str(refusal)}, status=409 if isinstance(refusal, Stale) else 400)
    except PermissionDenied as denial:
        return JsonResponse({"message": str(denial)}, status=403)


@needs(Role.CODER, "POST")
def renew(request: SignedInRequest, queue: str) -> HttpResponse:
    claims.renew(request.user, queue)
    return HttpResponse(status=204)


routes = [
    path("decide/<slug:action>/", decide, name="decide"),
    path("claims/<slug:queue>/", renew, name="renew"),
]
