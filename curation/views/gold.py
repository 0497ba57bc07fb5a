"""The gold workbench. Nothing here reads the model's clusters or scores."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from curation.actions.gold import MEMBER, note_search
from curation.models import Code, GoldCluster, GoldStep, Role
from curation.name_search import METHODS
from curation.queries.gold import GoldState, Standard, gold_states, live_gold, owners, shown_names
from curation.queries.sentences import first_articles, sentences
from curation.queries.visible import visible_names
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import number, page_of, text

RESULTS_LISTED = 300
SIMILAR_LISTED = 50
SEEDS_LISTED = 12
SENTENCES_BESIDE = 2


class Row(NamedTuple):
    # As text, since formatting numbers takes most of a long list's time in a template.
    id: str
    text: str
    uses: str
    role: str
    note: str
    # The other gold cluster that it is a member of.
    owner: str


class Workbench:
    def __init__(self, pk: int) -> None:
        self.cluster, states = get_object_or_404(GoldCluster, pk=pk), gold_states()
        self.state, self.names = states.get(pk, GoldState(pk)), shown_names()
        self.owners = owners(state for state in states.values() if state.id != pk)

    def rows(self, names: Iterable[int], notes: dict[int, str]) -> list[Row]:
        def row(name: int, spelt: str) -> Row:
            owner = self.owners[spelt].label if spelt in self.owners else ""
            role = self.state.roles.get(spelt, "")
            return Row(str(name), spelt, f"{self.names.uses[name]:,}", role, notes.get(name, ""), owner)

        return [row(name, self.names.texts[name]) for name in names]

    def results(self, request: SignedInRequest) -> dict[str, Any]:
        query, method = text(request, "q"), _method(text(request, "method"))
        found = self.names.index.search(query, [method] if method else METHODS) if query else {}
        # Unmarked names first, so that searching again reaches those past the end of a long list.
        roles, texts, uses = self.state.roles, self.names.texts, self.names.uses
        order = sorted(found, key=lambda n: (texts[n] in roles, METHODS.index(found[n]), -uses[n], texts[n]))
        rows = self.rows(order[:RESULTS_LISTED], {name: how for name, how in found.items() if how != METHODS[0]})
        return {"query": query, "method": method, "results": rows, "found": len(found)}

    def sides(self) -> dict[str, Any]:
        names, state = self.names, self.state
        newcomers = names.newcomers(state)
        alike = [*newcomers, *names.index.like(names.among(state.having(MEMBER)))]
        unmarked = [name for name in dict.fromkeys(alike) if names.texts[name] not in state.roles]
        by_role = {role: names.among(state.having(role)) for role in GoldStep.Role.values}
        marked = [name for ids in by_role.values() for name in sorted(ids, key=lambda n: (-names.uses[n], n))]
        return {
            "cluster": self.cluster,
            "state": state,
            "names_version": names.version,
            "newcomers": len(newcomers),
            "similar": self.rows(unmarked[:SIMILAR_LISTED], dict.fromkeys(newcomers, "new")),
            "similar_count": len(unmarked),
            "marked": self.rows(marked, {}),
            "counts": [(role, len(ids)) for role, ids in by_role.items() if ids],
            "lacking": [spelt for spelt in state.having(MEMBER) if spelt not in names.ids],
            "searches": self.cluster.searches.select_related("user").order_by("id"),
        }


def _method(asked: str) -> str:
    return asked if asked in METHODS else ""


def _types() -> Iterable[Code]:
    return Code.objects.filter(kind=Code.Kind.ORGANISATION, retired=False, parent=None)


@needs(Role.CURATOR)
def gold_list(request: SignedInRequest) -> HttpResponse:
    standard = Standard()
    names, rows = standard.names, []
    for state in standard.states:
        members = state.having(MEMBER)
        present = len(names.among(members))
        rows.append((state, present, len(members) - present, len(names.newcomers(state))))
    # What needs work, then the latest that people worked on, then the largest.
    to_check = {state.id for state in standard.to_check}
    rows.sort(key=lambda row: (-row[0].id if row[0].by_hand else 0, -row[1]))
    rows.sort(key=lambda row: (bool(row[0].scope_id), not row[3], row[0].id not in to_check))
    page = page_of(request, rows)
    origins = dict(GoldCluster.objects.filter(id__among=[row[0].id for row in page]).values_list("id", "origin"))
    context = {
        "standard": standard,
        "page": page,
        "rows": [(*row, origins[row[0].id]) for row in page],
        "to_check": to_check,
        "flagged": sum(bool(row[3]) for row in rows),
        "types": _types(),
        "chosen_type": text(request, "type"),
    }
    return render(request, "gold/list.html", context)


@needs(Role.CURATOR)
def seeds(request: SignedInRequest) -> HttpResponse:
    names, taken, query = shown_names(), owners(live_gold()), text(request, "q")
    found = names.index.search(query)
    best = sorted(found, key=lambda name: (METHODS.index(found[name]), -names.uses[name], name))[:SEEDS_LISTED]
    rows = [(name, names.texts[name], names.uses[name], taken.get(names.texts[name])) for name in best]
    return render(request, "gold/list.html#seeds", {"seeds": rows, "query": query})


@needs(Role.CURATOR)
def workbench(request: SignedInRequest, pk: int) -> HttpResponse:
    bench = Workbench(pk)
    context = {"types": _types(), "methods": METHODS, **bench.results(request), **bench.sides()}
    return render(request, "gold/workbench.html", context)


@needs(Role.CURATOR)
def search(request: SignedInRequest, pk: int) -> HttpResponse:
    return render(request, "gold/workbench.html#results", Workbench(pk).results(request))


@needs(Role.CURATOR, "POST")
def searched(request: SignedInRequest, pk: int) -> HttpResponse:
    """Apart from `search`, so that the letters typed on the way to a query are not recorded."""
    if not (query := text(request, "q")):
        raise Http404
    note_search(request.user, get_object_or_404(GoldCluster, pk=pk), query, _method(text(request, "method")))
    return HttpResponse(status=204)


@needs(Role.CURATOR)
def name_sentences(request: SignedInRequest) -> HttpResponse:
    """With no link to the name's own page, which shows its cluster."""
    name = get_object_or_404(visible_names(), pk=number(request.GET.get("name")))
    shown = sentences({name.pk}, first_articles(name.pk, SENTENCES_BESIDE))
    return render(request, "pieces.html#sentences", {"sentences": shown})


routes = [
    path("gold/", gold_list, name="gold"),
    path("gold/seeds/", seeds, name="gold_seeds"),
    path("gold/sentences/", name_sentences, name="gold_sentences"),
    path("gold/<int:pk>/", workbench, name="gold_cluster"),
    path("gold/<int:pk>/search/", search, name="gold_search"),
    path("gold/<int:pk>/searched/", searched, name="gold_searched"),
]
