"""Which of the study's organisations each maker of the term list is."""

from collections import Counter

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from curation.actions.recount import fold
from curation.models import Cluster, Maker, Role
from curation.queries.makers import DECIDED, GUESSED, SPELT, UNMATCHED, makers_in_focus, matched_makers
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import page_of, text
from curation.views.terms import activity

MATCHES = {
    UNMATCHED: "Not matched",
    GUESSED: "Matched by the linker",
    SPELT: "Same spelling",
    DECIDED: "Set by a curator",
}


@needs(Role.CURATOR)
def makers(request: SignedInRequest) -> HttpResponse:
    stored = dict(Maker.objects.values_list("text", "terms"))
    articles, words, how = makers_in_focus(), fold(text(request, "q")).split(), text(request, "how")
    matches = [each for each in matched_makers(stored).values() if all(word in fold(each.maker) for word in words)]
    matches.sort(key=lambda each: (-articles[each.maker], -stored[each.maker], each.maker))
    page = page_of(request, [each for each in matches if how not in MATCHES or each.how == how])
    wanted = {cluster for each in page for cluster in (*each.clusters, *each.guesses)}
    clusters = Cluster.objects.filter(id__among=wanted).in_bulk()
    rows = [
        {
            "match": each,
            "how": MATCHES[each.how],
            "terms": stored[each.maker],
            "articles": articles[each.maker],
            "clusters": [clusters[pk] for pk in each.clusters],
            "guesses": [(clusters[pk], chance) for pk, chance in each.guesses.items() if pk not in each.clusters][:2],
        }
        for each in page
    ]
    counts = Counter(each.how for each in matches)
    context = {"page": page, "rows": rows, "has_makers": bool(stored)}
    context["hows"] = [(key, label, counts[key]) for key, label in MATCHES.items()]
    return render(request, "focus/makers.html", context | activity(request))


routes = [path("terms/makers/", makers, name="makers")]
