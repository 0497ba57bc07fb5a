"""Getting in and out: passwords, one-time links and the demo's link."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordMixin, UsernameField
from django.contrib.auth.views import LoginView
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache

from curation.actions import people
from curation.demo.account import demo_account_for
from curation.errors import Refused
from curation.models import Role, User
from curation.views.access import SignedInRequest, needs, public

PASSWORD_HELP = "At least 10 characters. A few unrelated words make a good one."


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {"invalid_login": "That name and password do not match."}
    username = UsernameField(label="Name", widget=forms.TextInput({"autofocus": True}))

    def clean(self) -> dict[str, Any]:
        if self.errors or not self.request:
            return self.cleaned_data
        name, address = self.cleaned_data["username"], self.request.META.get("REMOTE_ADDR", "")
        if account := people.find_account(name):
            name = self.cleaned_data["username"] = account.username
        try:
            people.count_sign_in_attempt(name, address)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal), code="throttled") from refusal
        super().clean()
        people.forget_sign_in_attempts(name, address)
        return self.cleaned_data


class JoinForm(SetPasswordMixin, forms.Form):
    username = UsernameField(label="Name", max_length=150, help_text="You sign in with it, and the history shows it.")
    password1, password2 = SetPasswordMixin.create_password_fields(label2="Password again")

    def __init__(self, data: Any, person: User | None) -> None:
        super().__init__(data, initial={"username": person.username if person else ""})
        self.fields["username"].disabled = person is not None
        self.fields["password1" if person else "username"].widget.attrs["autofocus"] = True
        self.fields["password1"].help_text, self.fields["password2"].help_text = PASSWORD_HELP, ""

    def clean(self) -> None:
        self.validate_passwords()
        self.validate_password_for_user(User(username=self.cleaned_data.get("username", "")))


sign_in = public("GET", "HEAD", "POST")(LoginView.as_view(form_class=SignInForm, template_name="people/sign_in.html"))


@public("POST")
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("sign_in")


@public("GET", "HEAD", "POST")
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Only sending the form uses the link up, so a mail scanner that opens it does no harm."""
    if not (invitation := people.find_invitation(token)):
        return render(request, "people/link_expired.html", status=404)
    form = JoinForm(request.POST or None, invitation.user)
    if form.is_valid():
        try:
            person = people.accept_invitation(token, form.cleaned_data["username"], form.cleaned_data["password1"])
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            auth.login(request, person)
            return redirect(settings.LOGIN_REDIRECT_URL)
    return render(request, "people/join.html", {"form": form, "invitation": invitation})


@public()
@never_cache
def enter_demo(request: HttpRequest, token: str) -> HttpResponse:
    if not settings.DEMO:
        raise Http404
    try:
        auth.login(request, demo_account_for(token))
    except (signing.BadSignature, User.DoesNotExist):
        return render(request, "people/link_expired.html", status=404)
    return redirect(settings.LOGIN_REDIRECT_URL)


@needs(Role.CODER, "GET", "HEAD", "POST")
def change_password(request: SignedInRequest) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST or None)
    form.fields["new_password1"].help_text = PASSWORD_HELP
    form.fields["new_password2"].label, form.fields["new_password2"].help_text = "New password again", ""
    if form.is_valid():
        form.save(commit=False).save(update_fields=["password"])
        auth.update_session_auth_hash(request, request.user)
        messages.success(request, "Your password is changed, and your other browsers are signed out.")
        return redirect("change_password")
    return render(request, "people/password.html", {"form": form})


routes = [
    path("sign-in/", sign_in, name="sign_in"),
    path("sign-out/", sign_out, name="sign_out"),
    path("join/<str:token>/", join, name="join"),
    path("demo/<str:token>/", enter_demo, name="enter_demo"),
    path("password/", change_password, name="change_password"),
]
