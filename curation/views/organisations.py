from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from curation.models import Cluster, Code, Name, Role
from curation.queries.history import history_of_names
from curation.queries.meanings import uses_of
from curation.queries.organisations import credited, crediting, marked_names, suspected_names, tied_authors
from curation.queries.parents import Ownerships
from curation.queries.search import matching_clusters, matching_names
from curation.queries.sentences import articles_using, first_articles, sentences
from curation.queries.visible import visible_names
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import page_of, text

SENTENCES_A_PAGE = 10
SENTENCES_BESIDE = 3


@needs(Role.CODER)
def organisations(request: SignedInRequest) -> HttpResponse:
    filters = {field: value for field in ("review", "type") if (value := text(request, field))}
    context = {
        "page": page_of(request, matching_clusters(text(request, "q")).filter(**filters)),
        "types": Code.objects.filter(kind=Code.Kind.ORGANISATION, merged_into=None),
        "reviews": Cluster.Review.choices,
    }
    return render(request, "organisations/list.html", context)


@needs(Role.CODER)
def marked(request: SignedInRequest) -> HttpResponse:
    matching = matching_names(text(request, "q"))
    names, suspects = marked_names() & matching, page_of(request, suspected_names(matching), 25, "suspects")
    return render(request, "organisations/marked.html", {"page": page_of(request, names), "suspects": suspects})


def _uses(request: SignedInRequest, names: set[int]) -> dict[str, object]:
    articles = page_of(request, list(articles_using(names)), SENTENCES_A_PAGE)
    return {
        "page": articles,
        "sentences": sentences(names, articles),
        "authors": page_of(request, tied_authors(names), 15, "authors"),
        "decisions": page_of(request, history_of_names(names), 15, "history"),
    }


@needs(Role.CODER)
def organisation(request: SignedInRequest, pk: int) -> HttpResponse:
    cluster = get_object_or_404(Cluster, pk=pk)
    if not cluster.live:
        # Never a permanent redirect: an undo can bring the id back.
        anchor = get_object_or_404(visible_names(), pk=cluster.anchor_id)
        return redirect(anchor.cluster or anchor)
    names = list(cluster.names.only("text", "uses", "mark", "cluster_id").order_by("-uses", "text"))
    ids = {name.pk for name in names}
    context = {"cluster": cluster, "names": page_of(request, names, 25, "names"), "joint": crediting(ids)}
    context |= Ownerships.current().around(cluster.pk)
    context["may_have_family"] = request.user.is_curator and not Name.sets_aside(
        cluster.anchor.mark, cluster.anchor.credits
    )
    return render(request, "organisations/organisation.html", context | _uses(request, ids))


@needs(Role.CODER)
def name(request: SignedInRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(visible_names(), pk=pk)
    context = {"name": found, "credited": credited(found)}
    return render(request, "organisations/name.html", context | _uses(request, {pk}))


@needs(Role.CODER)
def name_sentences(request: SignedInRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(visible_names(), pk=pk)
    shown = sentences({pk}, first_articles(pk, SENTENCES_BESIDE))
    return render(request, "queues/clusters.html#sentences", {"name": found, "sentences": shown})


@needs(Role.CODER)
def meanings(request: SignedInRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(visible_names(), pk=pk)
    if found.mark != Name.Mark.AMBIGUOUS:
        return redirect(found)
    uses, counts = uses_of(found, text(request, "q"))
    context = {"name": found, "uses": uses, "counts": counts, "suggested": any(use.suggestion for use in uses)}
    return render(request, "organisations/meanings.html", context)


@needs(Role.CODER)
def mark_form(request: SignedInRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(visible_names(), pk=pk)
    return render(request, "organisations/mark.html", {"name": found, "credited": credited(found)})


routes = [
    path("organisations/", organisations, name="organisations"),
    path("marked/", marked, name="marked"),
    path("organisations/<int:pk>/", organisation, name="organisation"),
    path("names/<int:pk>/", name, name="name"),
    path("names/<int:pk>/sentences/", name_sentences, name="name_sentences"),
    path("names/<int:pk>/meanings/", meanings, name="meanings"),
    path("names/<int:pk>/mark/", mark_form, name="mark_form"),
]
