from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from curation.actions import codebook
from curation.actions.writing import require_role
from curation.errors import Refused, Stale
from curation.models import Code, Question, Role, Study
from curation.queries.codebook import codes_at, questions_at
from curation.queries.codebook_log import changes, described
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import number, page_of, text


class Lines(forms.CharField):
    """A list, typed with one item on each line."""

    def __init__(self, longest: int, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": 4}), **options)
        self.longest = longest

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        lines = list(dict.fromkeys(filter(None, (" ".join(line.split()) for line in super().clean(value).split("\n")))))
        if len(lines) > 500 or any(len(line) > self.longest for line in lines):
            raise forms.ValidationError(f"Give at most 500 lines, of at most {self.longest:,} characters each.")
        return lines


class WordingForm(forms.Form):
    label = forms.CharField(label="Name", max_length=200)
    definition = forms.CharField(required=False, max_length=5000, widget=forms.Textarea({"rows": 3}))
    examples = Lines(1000, help_text="Phrases from statements, one on each line.")
    aliases = Lines(200, help_text="Other names under which coders find it and files may give it, one on each line.")

    def wording(self) -> codebook.Wording:
        given = self.cleaned_data
        label, definition = " ".join(given["label"].split()), given["definition"].replace("\r\n", "\n")
        return codebook.Wording(label, definition, given["examples"], given["aliases"])


class NewRelationshipForm(WordingForm):
    about_study = forms.TypedChoiceField(
        label="Subject",
        required=False,
        choices=[("", "An author"), ("1", "The study")],
        coerce=bool,
        help_text="This cannot be changed later.",
    )


class NewOrganisationForm(WordingForm):
    parent = forms.ModelChoiceField(
        Code.objects.filter(kind=Code.Kind.ORGANISATION, parent=None, retired=False),
        label="A kind of",
        required=False,
        empty_label="No other type",
        help_text="This cannot be changed later.",
    )


NEW_FORMS = {Code.Kind.RELATIONSHIP.value: NewRelationshipForm, Code.Kind.ORGANISATION.value: NewOrganisationForm}


@needs(Role.CODER)
def codebook_page(request: SignedInRequest) -> HttpResponse:
    latest = Study.get().codebook_version
    version = number(text(request, "version")) if "version" in request.GET else latest
    if not 1 <= version <= latest:
        raise Http404
    codes, asked = codes_at(version), questions_at(version)
    # Kinds follow their parent, and what is out of use comes last.
    ordered = sorted(codes.values(), key=lambda code: (code.retired, code.parent_id or code.pk, code.pk))
    rows = [(code, codes.get(code.parent_id or 0), codes.get(code.merged_into_id or 0)) for code in ordered]
    page = page_of(request, changes().filter(version__lte=version), 20)
    context = {
        "version": version,
        "latest": latest,
        "may_edit": request.user.is_curator and version == latest,
        "kinds": [(kind, [row for row in rows if row[0].kind == kind]) for kind in Code.Kind.values],
        "questions": [(about, _with_neighbours(asked, about)) for about in Question.About.values],
        "page": page,
        "log": described(page),
    }
    return render(request, "codebook/codebook.html", context)


def _with_neighbours(asked: list[Question], about: str) -> list[tuple[Question | None, ...]]:
    """Each with the one above and below it. Retired ones come last, and do not move."""
    own = [each for each in asked if each.about == about]
    in_use = [None, *(each for each in own if not each.retired), None]
    return [*zip(in_use[1:-1], in_use, in_use[2:], strict=False), *((each, None, None) for each in own if each.retired)]


@needs(Role.CURATOR, "GET", "HEAD", "POST")
def new_type(request: SignedInRequest, kind: str) -> HttpResponse:
    form = NEW_FORMS[kind](request.POST if request.method == "POST" else None)
    if form.is_valid():
        about_study, parent = bool(form.cleaned_data.get("about_study")), form.cleaned_data.get("parent")
        try:
            code = codebook.add(request.user, kind, form.wording(), about_study, parent and parent.pk)
            return _saved(request, f"“{code}” is in the codebook.")
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return render(request, "codebook/new.html", {"form": form, "kind": kind}, status=400 if form.errors else 200)


@needs(Role.CODER, "GET", "HEAD", "POST")
def type_page(request: SignedInRequest, code_id: int) -> HttpResponse:
    # Read before the code, so that a change in between makes the next save stale instead of being overwritten.
    seen = latest = Study.get().codebook_version
    code = get_object_or_404(Code, pk=code_id)
    form = WordingForm(request.POST if request.method == "POST" else None, initial=vars(code))
    if request.method == "POST":
        require_role(request.user, Role.CURATOR)
        seen = number(request.POST.get("seen"))
    if form.is_valid():
        try:
            codebook.edit(request.user, code.pk, seen, form.wording())
            return _saved(request, f"“{form.wording().label}” is saved.")
        except Stale as stale:
            form.add_error(None, f"{stale} Your text is kept: compare it with the changes, then save it again.")
            seen = latest
        except Refused as refusal:
            form.add_error(None, str(refusal))
    page = page_of(request, changes().filter(code=code), 20)
    alike = Code.objects.filter(kind=code.kind, about_study=code.about_study, retired=False)
    context = {
        "code": code,
        "form": form,
        "seen": seen,
        "latest": latest,
        "targets": alike.exclude(pk=code.pk).order_by("label"),
        "absorbed": Code.objects.filter(merged_into=code),
        "page": page,
        "log": described(page),
    }
    return render(request, "codebook/type.html", context, status=400 if form.errors else 200)


@needs(Role.CURATOR, "POST")
def change_type(request: SignedInRequest, code_id: int) -> HttpResponse:
    code, seen = get_object_or_404(Code, pk=code_id), number(request.POST.get("seen"))
    change = request.POST.get("change")
    try:
        if change in ("retire", "restore"):
            codebook.set_retired(request.user, code.pk, seen, retired=change == "retire")
        elif change == "merge":
            codebook.merge(request.user, code.pk, seen, number(request.POST.get("into")))
        elif change == "unmerge":
            codebook.unmerge(request.user, code.pk, seen)
        else:
            raise Refused("Choose to retire, restore, merge or unmerge the type.")
        messages.success(request, f"“{code}” is {change}d.")
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("code_type", code.pk)


def _saved(request: SignedInRequest, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("codebook")


routes = [
    path("codebook/", codebook_page, name="codebook"),
    *(path(f"codebook/new/{kind}/", new_type, {"kind": kind}, name=f"new_{kind}_type") for kind in NEW_FORMS),
    path("codebook/<int:code_id>/", type_page, name="code_type"),
    path("codebook/<int:code_id>/change/", change_type, name="change_code_type"),
]
