from django import forms
from django.contrib import messages
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache

from curation.actions import people
from curation.errors import Refused
from curation.models import Role, User
from curation.views import signing_in
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import public_address


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda value: Role(int(value)))


class InvitationForm(RoleForm):
    note = forms.CharField(max_length=150)


@needs(Role.ADMIN, "GET", "HEAD", "POST")
@never_cache
def people_page(request: SignedInRequest) -> HttpResponse:
    """A new link is shown in the answer itself, because it is stored nowhere."""
    link = {}
    if request.method == "POST":
        try:
            link = _new_link(request)
        except Refused as refusal:
            messages.error(request, str(refusal))
    context = {
        "people": User.objects.order_by("-is_active", "imported", Lower("username")),
        "invitations": people.open_invitations().order_by("-expires_at"),
        "roles": Role.choices,
        "link": link,
    }
    return render(request, "people/people.html", context)


def _new_link(request: SignedInRequest) -> dict[str, str]:
    if "person" in request.POST:
        try:
            person = forms.ModelChoiceField(User.objects.all()).clean(request.POST["person"])
        except forms.ValidationError:
            raise Refused("That account no longer exists.") from None
        whom, token = person.username, people.invite_back(request.user, person)
    elif (form := InvitationForm(request.POST)).is_valid():
        whom = form.cleaned_data["note"]
        token = people.invite(request.user, form.cleaned_data["role"], whom)
    else:
        raise Refused("Say whom the invitation is for, in at most 150 characters, and choose a role.")
    return {"whom": whom, "url": public_address(request, reverse("join", args=[token]))}


@needs(Role.ADMIN, "POST")
def change_person(request: SignedInRequest, person_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=person_id)
    try:
        if "deactivate" in request.POST:
            people.deactivate(request.user, person)
            messages.success(request, f"{person.username} is deactivated and signed out. Their work stays.")
        elif "reactivate" in request.POST:
            people.reactivate(request.user, person)
            messages.success(request, f"{person.username} is active again.")
        elif (form := RoleForm(request.POST)).is_valid():
            people.change_role(request.user, person, form.cleaned_data["role"])
            messages.success(request, f"{person.username} now has the {person.get_role_display().lower()} role.")
        else:
            raise Refused("Choose one of the three roles.")
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("/" if person == request.user and not person.is_admin else "people")


@needs(Role.ADMIN, "POST")
def withdraw_invitation(request: SignedInRequest, invitation_id: int) -> HttpResponse:
    people.withdraw_invitation(request.user, invitation_id)
    messages.success(request, "That link no longer works.")
    return redirect("people")


routes = [
    *signing_in.routes,
    path("people/", people_page, name="people"),
    path("people/<int:person_id>/", change_person, name="change_person"),
    path("people/links/<int:invitation_id>/withdraw/", withdraw_invitation, name="withdraw_invitation"),
]
