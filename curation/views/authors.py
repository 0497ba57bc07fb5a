from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse

from curation.actions.join_authors import MOST_AT_ONCE, join_authors, undo_join
from curation.errors import Refused
from curation.models import AuthorJoin, Role
from curation.queries.persons import matching_persons, namesakes
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import page_of, text


@needs(Role.CURATOR, "GET", "HEAD", "POST")
def authors(request: SignedInRequest) -> HttpResponse:
    query, problem = text(request, "q"), ""
    chosen = [each.replace("\0", "") for each in request.POST.getlist("shown" if "all" in request.POST else "author")]
    if request.method == "POST":
        try:
            join = join_authors(request.user, chosen)
        except Refused as refusal:
            problem = str(refusal)
        else:
            messages.success(request, join.summary if join else "These authors are one person already.")
            return redirect(request.get_full_path())
    joins = AuthorJoin.objects.filter(undoes=None).select_related("user", "undone_by__user")
    context = {
        "query": query,
        "problem": problem,
        "chosen": chosen,
        "most": MOST_AT_ONCE,
        "people": matching_persons(query, MOST_AT_ONCE),
        "page": None if query else page_of(request, namesakes(), 25),
        "joins": page_of(request, joins.defer("groups").order_by("-id"), 15, "joins"),
    }
    return render(request, "articles/authors.html", context, status=400 if problem else 200)


@needs(Role.CURATOR, "POST")
def undo(request: SignedInRequest, join_id: int) -> HttpResponse:
    try:
        still_joined = undo_join(request.user, join_id)
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        but = ", but another join still makes these authors one person" if still_joined else ""
        messages.success(request, f"The join is undone{but}.")
    return redirect(reverse("join_authors", query={"q": query} if (query := text(request, "q")) else None))


routes = [
    path("authors/join/", authors, name="join_authors"),
    path("authors/join/<int:join_id>/undo/", undo, name="undo_join"),
]
