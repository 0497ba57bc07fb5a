from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse

from curation.actions.tokens import make_token, revoke_token
from curation.models import Role, Token
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import public_address
from curation.views.people import RoleForm


class TokenForm(RoleForm):
    label = forms.CharField(max_length=150)
    scope = forms.ChoiceField(choices=Token.Scope.choices)


@needs(Role.CODER, "GET", "HEAD", "POST")
def tokens(request: SignedInRequest) -> HttpResponse:
    """A new token is shown in the answer itself, because it is stored nowhere."""
    new = {}
    if request.method == "POST" and (form := TokenForm(request.POST)).is_valid():
        secret = make_token(request.user, **form.cleaned_data)
        reconciles = form.cleaned_data["scope"] == Token.Scope.RECONCILE
        new = {"secret": secret, "address": reconciles and public_address(request, reverse("reconcile", args=[secret]))}
    elif request.method == "POST":
        messages.error(request, "Say what the token is for, in at most 150 characters.")
    context = {
        "new": new,
        "tokens": request.user.tokens.order_by("-id"),
        "roles": [role for role in Role if role <= request.user.role],
        "api": public_address(request, reverse("api_clusters")),
    }
    return render(request, "api/tokens.html", context)


@needs(Role.CODER, "POST")
def revoke(request: SignedInRequest, token_id: int) -> HttpResponse:
    revoke_token(request.user, token_id)
    messages.success(request, "That token no longer works.")
    return redirect("tokens")


routes = [
    path("tokens/", tokens, name="tokens"),
    path("tokens/<int:token_id>/revoke/", revoke, name="revoke_token"),
]
