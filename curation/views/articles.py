from collections import defaultdict

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from curation.models import Article, Decision, Role
from curation.models.articles import LONG_FIELDS
from curation.models.questions import DECLARED_NONE, DISPUTED, INTERESTS_STATUS
from curation.queries.article_filters import additions, answer_options, narrowed
from curation.queries.focus import focus_of
from curation.queries.history import history
from curation.queries.investigators import sources
from curation.queries.persons import Persons
from curation.queries.provisional import NO_STATEMENT
from curation.queries.questions import as_tags, in_words, questions_by_key
from curation.queries.recoding import recodings_of, standing_requests
from curation.queries.search import matching_articles, matching_names
from curation.queries.sentences import sentence_of
from curation.queries.settled import settled_answers, settled_relations
from curation.queries.spans import coders_notes
from curation.queries.visible import own_codings, visible_codings, visible_relations
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import number, page_of, text
from curation.views.send_back import send_form

SENT_BACK = "sent"


def _listing(request: SignedInRequest, size: int) -> dict[str, object]:
    query, articles = text(request, "q"), matching_articles(text(request, "q"))
    if (status := text(request, "status")) == NO_STATEMENT:
        articles = articles.filter(statement="")
    elif status and status != SENT_BACK:
        articles = articles.filter(status=status)
    if author := text(request, "author"):
        articles = articles.filter(id__in=Persons().lines(author).values("article_id"))
    # The ids are read once, since counting and slicing would each search every statement.
    before, sent = (number(text(request, name)) for name in ("before", "request"))
    ids = narrowed(
        request.user, articles, text(request, "answer"), before, "elsewhere" in request.GET, status == SENT_BACK, sent
    )
    page = page_of(request, ids, size)
    shown = Article.objects.filter(id__among=page).order_by("id")
    sentences = [sentence_of(article, query, *query.split()[:1]) for article in shown]
    return {"page": page, "sentences": sentences, "send": request.user.is_curator and ids and send_form(ids)}


@needs(Role.CODER)
def articles(request: SignedInRequest) -> HttpResponse:
    context: dict[str, object] = {
        "statuses": [*Article.Status.choices, (NO_STATEMENT, "No statement found"), (SENT_BACK, "Sent back, not done")],
        "answer_options": answer_options(),
        "additions": additions(),
    }
    sent = history().filter(pk=number(text(request, "request")), kind__in=Decision.SENDING_BACK)
    if decision := sent.first():
        waiting = narrowed(request.user, Article.objects.all(), waiting=True, request=decision.pk)
        context |= {"sent": decision, "decisions": page_of(request, sent, name="history"), "waiting": len(waiting)}
    return render(request, "articles/list.html", _listing(request, 50) | context)


@needs(Role.CODER)
def search(request: SignedInRequest) -> HttpResponse:
    query = text(request, "q")
    names = matching_names(query).select_related("cluster")[:15]
    return render(request, "articles/search.html", _listing(request, 15) | {"names": names} if query else {})


@needs(Role.CODER)
def article(request: SignedInRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Article, pk=pk)
    relations, questions, answers = defaultdict(list), questions_by_key(), settled_answers([pk])
    visible = visible_relations(request.user).filter(coding__article=found, coding__is_consensus=False)
    for coding, *relation, given in visible.order_by("id").values_list(
        "coding_id", "author__name", "author_id", "relationship__label", "typed", "organisation_type__label", "answers"
    ):
        relations[coding].append((*relation, as_tags(questions, given)))
    codings = visible_codings(request.user).filter(article=found, is_consensus=False).select_related("coder")
    lines = found.authors.order_by("position", "name").values_list("identifier", "name", "fields")
    # While it is disputed, this page must not tell an adjudicator whose side is whose, nor a recoder what others said.
    to_recode = bool(recodings_of(request.user, found.pk))
    hidden = found.status == Article.Status.DISPUTED or to_recode
    context = {
        "article": found,
        "authors": lines.filter(investigator=False),
        "investigators": lines.filter(investigator=True),
        "investigator_source": sources().filter(article=found).only("article").first(),
        "short_fields": {name: value for name, value in found.fields.items() if name not in LONG_FIELDS},
        "long_fields": {label: found.fields[name] for name, label in LONG_FIELDS.items() if name in found.fields},
        "notes": coders_notes(found),
        "to_recode": to_recode,
        "requests": standing_requests(found),
        "send": request.user.is_curator and found.status != Article.Status.OPEN and send_form([found.pk]),
        "focus": focus_of([found])[0],
        "has_coded": own_codings(request.user).filter(article=found).exists(),
        "settled": [(each, [] if to_recode else as_tags(questions, each.answers)) for each in settled_relations(found)],
        "answers": in_words(questions, answers.get(pk, {}) | dict.fromkeys(answers.disputed.get(pk, ()), DISPUTED)),
        "declares_none": answers.get(pk, {}).get(INTERESTS_STATUS, DECLARED_NONE) == DECLARED_NONE,
        "codings": []
        if hidden
        else [(each, relations[each.pk], in_words(questions, each.answers)) for each in codings],
        "decisions": page_of(request, history().filter(article=found, undoes__isnull=True), 15, "history"),
    }
    return render(request, "articles/article.html", context)


routes = [
    path("articles/", articles, name="articles"),
    path("articles/<int:pk>/", article, name="article"),
    path("search/", search, name="search"),
]
