from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from curation.actions import assign, batches
from curation.errors import Refused
from curation.formats import limits
from curation.formats.problems import counted
from curation.models import Article, Assignment, Batch, Role, User
from curation.models.batches import DEFAULT_CODINGS
from curation.queries.assignment import OPEN, coding_people, in_hand
from curation.queries.coding_progress import batch_progress, paces_by_coder
from curation.queries.practice import scores
from curation.queries.search import matching_articles
from curation.queries.visible import visible_codings
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import page_of


class RulesForm(forms.Form):
    name = forms.CharField(max_length=100)
    required_codings = forms.IntegerField(
        label="Codings required", min_value=1, max_value=limits.REQUIRED_CODINGS, initial=DEFAULT_CODINGS
    )
    double_share = forms.IntegerField(
        label="For this share of the articles, %",
        min_value=0,
        max_value=100,
        initial=100,
        help_text="Drawn at random. The rest are coded once, and coders are not told which.",
    )
    suggestions = forms.ChoiceField(
        label="Who sees the model's suggestions",
        choices=Batch.Suggestions.choices,
        help_text="Suggestions save time, but make two coders less independent.",
    )
    coders = forms.ModelMultipleChoiceField(
        User.objects.none(), required=False, widget=forms.CheckboxSelectMultiple, help_text="Tick nobody for everyone."
    )

    def __init__(self, *args: Any, batch: Batch | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Someone who was deactivated stays listed, or saving could open their batch to everyone.
        people = Q(pk__in=coding_people()) | Q(pk__in=batch.coders.all() if batch else [])
        self.fields["coders"].queryset = User.objects.filter(people).order_by("username")  # type: ignore[attr-defined]


class ArticlesForm(forms.Form):
    matching = forms.CharField(
        label="Articles",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="Paste ids, or give words to search for. Blank takes every open article that is in no batch.",
    )
    most = forms.IntegerField(label="At most this many, drawn at random", required=False, min_value=1, max_value=10**9)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)

    def article_ids(self) -> list[int]:
        typed = self.cleaned_data["matching"]
        known = {name.casefold(): pk for name, pk in Article.at_desk.values_list("identifier", "id")}
        lines = [line.strip().casefold() for line in typed.splitlines()]
        parts = [p for line in lines for p in ([line] if line in known else line.translate(_SEPARATORS).split())]
        if not any(part in known for part in parts):
            return list(matching_articles(typed).values_list("id", flat=True))
        if unknown := [part for part in parts if part not in known]:
            raise Refused(f"No article has the id “{unknown[0]}” ({counted(len(unknown), 'unknown id')} in all).")
        return [known[part] for part in parts]


_SEPARATORS = str.maketrans(",;", "  ")


@needs(Role.ADMIN, "GET", "HEAD", "POST")
def batch_list(request: SignedInRequest) -> HttpResponse:
    rules, chosen = RulesForm(request.POST or None), ArticlesForm(request.POST or None)
    if rules.is_valid() and chosen.is_valid():
        try:
            batch = batches.create_batch(
                request.user,
                batches.Rules(**rules.cleaned_data),
                chosen.article_ids(),
                chosen.cleaned_data["most"],
                practice="practice" in request.POST,
            )
        except Refused as refusal:
            messages.error(request, str(refusal))
        else:
            messages.success(request, f"{batch} has {counted(Article.at_desk.filter(batch=batch).count(), 'article')}.")
            return redirect(batch)
    # A note reaches an adjudicator only where the codings differ.
    settled = [Article.Status.SINGLE, Article.Status.AGREED]
    notes = visible_codings().filter(article__status__in=settled).exclude(note="").order_by("-id")
    context = {
        "progress": batch_progress(),
        "rules": rules,
        "chosen": chosen,
        "notes": page_of(request, notes.select_related("article"), 20, "notes"),
    }
    return render(request, "code/batches.html", context | _work(request))


@needs(Role.ADMIN, "GET", "HEAD", "POST")
def batch_page(request: SignedInRequest, pk: int) -> HttpResponse:
    batch, posted = get_object_or_404(Batch, pk=pk), request.POST
    initial = forms.model_to_dict(batch)
    rules = RulesForm(posted if "version" in posted else None, initial=initial, batch=batch)
    chosen = ArticlesForm(posted if "add" in posted else None)
    try:
        if rules.is_valid():
            closed = batches.change_batch(request.user, pk, posted["version"], batches.Rules(**rules.cleaned_data))
            messages.success(
                request, f"Saved. {counted(closed, 'article')} closed as a result." if closed else "Saved."
            )
            return redirect(batch)
        if chosen.is_valid():
            added = batches.add_articles(request.user, batch, chosen.article_ids(), chosen.cleaned_data["most"])
            messages.success(request, f"Added {counted(added, 'article')}.")
            return redirect(batch)
        if "dissolve" in posted:
            batches.dissolve_batch(request.user, batch)
            messages.success(request, f"{batch} is dissolved. Its articles and codings stay.")
            return redirect("batches")
    except Refused as refusal:
        messages.error(request, str(refusal))
    context: dict[str, Any] = {
        "batch": batch,
        "version": batches.version_of(batch),
        "progress": [each for each in batch_progress() if each.batch == batch],
        "rules": rules,
        "chosen": chosen,
    }
    if batch.practice:
        found = scores(request.user, article__batch=batch)
        context["scores"] = [
            (user, found[user.pk]) for user in User.objects.filter(id__among=found).order_by("username")
        ]
    return render(request, "code/batch.html", context | _work(request, article__batch=batch))


def _work(request: SignedInRequest, **where: object) -> dict[str, Any]:
    shown = ("coder__username", "article__identifier", "article__desk_only", "skip_reason", "held_until")
    skips = (
        Assignment.objects.filter(article__status=OPEN, **where).exclude(skip_reason="").order_by("article_id", "id")
    )
    holds = in_hand().filter(article__status=OPEN, article__desk_only=False, **where).order_by("held_until")
    return {
        "paces": paces_by_coder(**where),
        "skips": page_of(request, skips.select_related("coder", "article").only(*shown), 20, "skips"),
        "holds": holds.select_related("coder", "article").only(*shown),
    }


@needs(Role.ADMIN, "POST")
def release(request: SignedInRequest, pk: int) -> HttpResponse:
    assign.release(request.user, pk)
    messages.success(request, "That place is free for someone else. Its coder keeps their draft.")
    return redirect("batches")


routes = [
    path("batches/", batch_list, name="batches"),
    path("batches/<int:pk>/", batch_page, name="batch"),
    path("batches/places/<int:pk>/release/", release, name="release_place"),
]
