"""The codebook's pages for questions."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse

from curation.actions import questions
from curation.actions.writing import require_role
from curation.errors import Refused, Stale
from curation.models import Question, Role, Settlement, Study
from curation.models.questions import DEFAULT_KEYS
from curation.queries.article_filters import coded_before_url
from curation.queries.codebook_log import changes, described
from curation.views.access import SignedInRequest, needs
from curation.views.codebook import Lines
from curation.views.parameters import number, page_of

FORMS = {"choice": "One of several choices", "number": "A number", "text": "Free text"}


class QuestionForm(forms.Form):
    label = forms.CharField(label="Question", max_length=200, help_text="Short, as the Code screen shows it.")
    form = forms.ChoiceField(label="Answered by", choices=FORMS, help_text="This cannot be changed later.")
    new_choices = Lines(200, label="Choices", help_text="One on each line, if it is answered by a choice.")
    definition = forms.CharField(required=False, max_length=5000, widget=forms.Textarea({"rows": 3}))
    key = forms.CharField(
        required=False,
        max_length=32,
        help_text="Its column in files, such as funder_role. If blank, it is made from the question. It never changes.",
    )
    asked_if = forms.MultipleChoiceField(label="Ask it only after", required=False, widget=forms.CheckboxSelectMultiple)
    required = forms.BooleanField(label="Coders must answer it", required=False)

    def __init__(self, request: SignedInRequest, question: Question) -> None:
        conditions = [f"{key}:{choice}" for key, chosen in question.asked_if.items() for choice in chosen]
        initial = vars(question) | {"asked_if": conditions} if question.pk else None
        super().__init__(request.POST if request.method == "POST" else None, initial=initial)
        self.question = question
        older = Question.objects.filter(about=question.about, **{"id__lt": question.pk} if question.pk else {})
        offered: Any = self.fields["asked_if"]
        offered.choices = [
            (f"{each.key}:{choice['key']}", f"{each}: {choice['label']}")
            for each in older
            for choice in each.choices
            if not (each.retired or choice["retired"]) or f"{each.key}:{choice['key']}" in conditions
        ]
        if question.pk:
            del self.fields["form"], self.fields["key"]
            self.fields["new_choices"].label, self.fields["new_choices"].help_text = "More choices", "One on each line."
            if not question.choices or question.key in questions.FIXED_CHOICES:
                del self.fields["new_choices"]
        if question.key in DEFAULT_KEYS:
            del self.fields["asked_if"]

    @property
    def choice_rows(self) -> list[dict[str, Any]]:
        """The choices that it has, as the page gave them back. One that was added meanwhile stays as it is."""
        rows = [{**each, "place": place} for place, each in enumerate(self.question.choices, 1)]
        for row in rows:
            if (label := self.data.get(f"label:{row['key']}")) is not None:
                row["label"], row["retired"] = label.replace("\0", "")[:200], f"retired:{row['key']}" in self.data
                row["place"] = number(self.data.get(f"place:{row['key']}")) or row["place"]
        # A choice that is given another's place goes ahead of it if it moved up, and behind it if it moved down.
        return [row for _, row in sorted(enumerate(rows, 1), key=lambda e: (e[1]["place"], e[1]["place"] - e[0]))]

    def asking(self) -> questions.Asking:
        given, rows = self.cleaned_data, self.choice_rows
        asked_if: dict[str, list[str]] = {}
        for key, _, choice in (each.partition(":") for each in given.get("asked_if", ())):
            asked_if.setdefault(key, []).append(choice)
        added = [{"label": label} for label in given.get("new_choices", ()) if label not in [r["label"] for r in rows]]
        return questions.Asking(
            " ".join(given["label"].split()),
            given["definition"].replace("\r\n", "\n"),
            given["required"],
            rows + added,
            asked_if if "asked_if" in given else self.question.asked_if,
        )


@needs(Role.CURATOR, "GET", "HEAD", "POST")
def new_question(request: SignedInRequest, about: str) -> HttpResponse:
    form = QuestionForm(request, Question(about=about))
    if form.is_valid():
        try:
            added = questions.add(
                request.user, about, form.cleaned_data["form"], form.asking(), form.cleaned_data["key"]
            )
            messages.success(request, f"“{added}” is in the codebook.")
            return redirect("question", added.key)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    context = {"form": form, "about": about}
    return render(request, "codebook/question.html", context, status=400 if form.errors else 200)


@needs(Role.CODER, "GET", "HEAD", "POST")
def question_page(request: SignedInRequest, key: str) -> HttpResponse:
    # Read before the question, so that a change in between makes the next save stale instead of being overwritten.
    seen = latest = Study.get().codebook_version
    question = get_object_or_404(Question, key=key)
    form = QuestionForm(request, question)
    if request.method == "POST":
        require_role(request.user, Role.CURATOR)
        seen = number(request.POST.get("seen"))
    if form.is_valid():
        try:
            questions.edit(request.user, key, seen, form.asking())
            messages.success(request, f"“{form.asking().label}” is saved.")
            return redirect("question", key)
        except Stale as stale:
            form.add_error(None, f"{stale} Your text is kept: compare it with the changes, then save it again.")
            seen = latest
        except Refused as refusal:
            form.add_error(None, str(refusal))
    page = page_of(request, changes().filter(question=question), 20)
    context = {
        "question": question,
        "about": question.about,
        "form": form,
        "seen": seen,
        "latest": latest,
        "fixed": key in questions.FIXED_CHOICES,
        "kept": questions.why_kept(question),
        "coded_before": Settlement.objects.filter(codebook_version__lt=question.added_in).count(),
        "coded_before_url": coded_before_url(question.added_in),
        "page": page,
        "log": described(page),
    }
    return render(request, "codebook/question.html", context, status=400 if form.errors else 200)


@needs(Role.CURATOR, "POST")
def change_question(request: SignedInRequest, key: str) -> HttpResponse:
    question, change = get_object_or_404(Question, key=key), request.POST.get("change")
    try:
        if before := request.POST.get("before", "").replace("\0", ""):
            questions.move_ahead(request.user, key, before)
            return redirect(reverse("codebook", fragment=f"{question.about}-questions"))
        if change not in ("retire", "restore"):
            raise Refused("Choose to move, retire or restore the question.")
        questions.set_retired(request.user, key, number(request.POST.get("seen")), retired=change == "retire")
        messages.success(request, f"“{question}” is {change}d.")
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("question", key)


routes = [
    *(
        path(f"codebook/new/{about}-question/", new_question, {"about": about}, name=f"new_{about}_question")
        for about in Question.About.values
    ),
    path("codebook/questions/<slug:key>/", question_page, name="question"),
    path("codebook/questions/<slug:key>/change/", change_question, name="change_question"),
]
