from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from curation.actions.claims import claim
from curation.alignment import Pair
from curation.models import Role, Study
from curation.queries.dyads import LISTS, next_pairs, pair_count, questions
from curation.queries.progress import needs_recluster
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import number

# Several are on screen at once, so that an answer never waits for the network.
AT_ONCE = 6


def _pair(item: str) -> Pair:
    a, _, b = item.partition("-")
    return number(a), number(b)


@needs(Role.CODER)
def dyads(request: SignedInRequest) -> HttpResponse:
    study = Study.get()
    which = request.GET.get("list", "")
    which = which if which in LISTS else "doubtful"
    asked = [_pair(request.GET["pair"])] if "pair" in request.GET else []

    def choose(own: list[str], taken: list[str]) -> list[str]:
        pairs = asked + next_pairs(study, which, {*map(_pair, taken), *asked}, AT_ONCE - len(asked))
        return [f"{a}-{b}" for a, b in pairs]

    context = {
        "questions": questions(study, [*map(_pair, claim(request.user, "dyads", choose))]),
        "which": which,
        "counts": {each: pair_count(study, each) for each in LISTS},
        "needs_recluster": needs_recluster(study),
    }
    return render(request, "queues/dyads.html", context)


routes = [path("dyads/", dyads, name="dyads")]
