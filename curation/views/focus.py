"""The Focus queue, and the rules behind its verdicts."""

from itertools import islice

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse

from curation.actions.claims import claim, holder
from curation.actions.focus_rules import LEAST_ANSWERS, use_rules
from curation.errors import Refused
from curation.jobs.catalogue import start
from curation.models import Article, FocusRules, Role
from curation.queries.focus import focus_of, focus_progress, in_queue_order, standing_answers
from curation.queries.focus_reading import RETRAIN, Basis, reading_is_due, rule_set
from curation.queries.terms import listed_terms
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import number, text
from curation.views.terms import activity
from linking.text.focus.rules import RuleSet

# One is shown and the others lie ready, so that an answer seldom waits for the network.
AT_ONCE = 8


@needs(Role.CODER)
def queue(request: SignedInRequest) -> HttpResponse:
    asked = list(Article.objects.filter(pk=number(request.GET.get("article"))).values_list("id", flat=True))
    skipped = [*filter(None, map(number, text(request, "skip").split("-")))]

    def choose(own: list[str], taken: list[str]) -> list[str]:
        following = in_queue_order([*asked, *skipped, *map(int, taken)])
        return [*map(str, asked), *map(str, islice(following, AT_ONCE - len(asked)))]

    ids = [*map(int, claim(request.user, "focus", choose))]
    articles = sorted(Article.objects.filter(id__among=ids).defer("statement"), key=lambda each: ids.index(each.pk))
    context = {
        "shown": [each for each in focus_of(articles) if each.terms],
        "progress": focus_progress(),
        "skipped": skipped,
        "holder": holder(request.user, "focus", str(asked[0])) if asked else None,
        "has_terms": listed_terms().exists(),
        "is_due": reading_is_due(),
    }
    return render(request, "focus/queue.html", context)


@needs(Role.CURATOR)
def rules(request: SignedInRequest) -> HttpResponse:
    in_use = Basis.current().rules
    stored = FocusRules.objects.select_related("job__started_by").defer("job__log").order_by("-id")
    context = {
        "in_use": in_use,
        "rules": rule_set(in_use).rules,
        "versions": [
            *((each.pk, each, RuleSet.from_json(each.rules)) for each in stored),
            (0, None, RuleSet.shipped()),
        ],
        "answers": standing_answers().values("article_id", "term_id").distinct().count(),
        "least": LEAST_ANSWERS,
    }
    return render(request, "focus/rules.html", context | activity(request))


@needs(Role.ADMIN, "POST")
def retrain(request: SignedInRequest) -> HttpResponse:
    return redirect(reverse("focus_rules", query={"job": start(request.user, RETRAIN).pk}))


@needs(Role.ADMIN, "POST")
def use(request: SignedInRequest) -> HttpResponse:
    try:
        if not (chosen := request.POST.get("rules", "")).isdecimal():
            raise Refused("Choose the rules to use.")
        use_rules(request.user, number(chosen), number(request.POST.get("was")))
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("focus_rules")


routes = [
    path("focus/", queue, name="focus"),
    path("terms/rules/", rules, name="focus_rules"),
    path("terms/rules/retrain/", retrain, name="retrain_focus"),
    path("terms/rules/use/", use, name="use_focus_rules"),
]
