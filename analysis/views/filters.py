"""The filters that the network and the overview share, read from an address and written back into links."""

from collections.abc import Collection
from functools import wraps
from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import render
from django.utils.http import urlencode

from analysis.queries.definitions import EVERY_TIE, definition_named, definitions_in_use
from analysis.queries.families import Counting, has_families
from analysis.queries.selection import SUBJECTS, Codes, Selected, Selection
from curation.errors import Refused
from curation.views.access import SignedInRequest, View
from curation.views.parameters import number, text


def explaining_refusals(view: View) -> View:
    """A filter that cannot be applied must never pass for no filter."""

    @wraps(view)
    def explained(request: SignedInRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            return view(request, *args, **kwargs)
        except Refused as refusal:
            return render(request, "network/refused.html", {"refusal": refusal}, status=400)

    return explained


def _year(request: SignedInRequest, parameter: str) -> int | None:
    given = text(request, parameter)
    if given and not number(given):
        raise Refused(f"“{given}” is not a year.")
    return number(given) or None


def _choices(request: SignedInRequest, parameter: str, known: Collection[Any], noun: str) -> list[Any]:
    choices, given = {str(each): each for each in known}, set(request.GET.getlist(parameter)) - {""}
    if unknown := given - choices.keys():
        raise Refused(f"This study has no {noun} “{min(unknown)[:200]}”.")
    return [each for spelt, each in choices.items() if spelt in given]


def choice(request: SignedInRequest, parameter: str, known: Collection[str], noun: str) -> str:
    chosen = _choices(request, parameter, known, noun)
    if len(chosen) > 1:
        raise Refused(f"Choose one {noun}.")
    return chosen[0] if chosen else ""


def select(request: SignedInRequest, article_ids: Collection[int] | None = None) -> Selected:
    return Selected(selection_of(request), article_ids)


def selection_of(request: SignedInRequest) -> Selection:
    codes, subject = Codes(), _choices(request, "subject", SUBJECTS, "kind of subject")
    return Selection(
        first_year=_year(request, "from"),
        last_year=_year(request, "to"),
        journal=text(request, "journal"),
        subject=subject[0] if len(subject) == 1 else "",
        relationships=_choices(request, "relationship", codes.relationships, "relationship type"),
        types=_choices(request, "type", codes.types, "organisation type"),
        roll_up=choice(request, "roll_up", Counting.values, "way to roll up to"),
        definition=definition_named(text(request, "definition")),
    )


def query_of(selection: Selection, **others: Any) -> str:
    """A query string for the selection. `others` add to it, or replace its parameters."""
    parameters = {
        "definition": selection.definition.key,
        "from": selection.first_year,
        "to": selection.last_year,
        "journal": selection.journal,
        "subject": selection.subject,
        "relationship": selection.relationships,
        "type": selection.types,
        "roll_up": selection.roll_up,
    }
    return "?" + urlencode({name: value for name, value in (parameters | others).items() if value}, doseq=True)


def note_for_download(selected: Selected) -> str:
    """A figure that leaves its page must still say what it shows and what it lacks."""
    return " ".join(filter(None, [selected.description, *selected.caveats()]))


def filter_context(selected: Selected) -> dict[str, Any]:
    selection = selected.selection
    return {
        "selected": selected,
        "selection": selection,
        "query": query_of(selection),
        "caveats": selected.caveats(),
        "subjects": SUBJECTS,
        "definitions": {each.key: each for each in (EVERY_TIE, *definitions_in_use(), selection.definition)}.values(),
        "countings": Counting.choices if selection.roll_up or has_families() else (),
        # Those asked for too, or the form would show no filter while one applies.
        "years": sorted({*selected.years(), *filter(None, [selection.first_year, selection.last_year])}),
        "journals": list(dict.fromkeys(filter(None, [*selected.journals(), selection.journal]))),
    }
