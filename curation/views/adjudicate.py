from typing import Any

from django.forms import model_to_dict
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from curation.actions.claims import claim, holder
from curation.models import Article, Code, Question, Role, Study
from curation.queries.adjudication import Comparison, compare, disputed_articles, next_article
from curation.queries.progress import needs_recluster
from curation.queries.recoding import standing_requests
from curation.queries.spans import coders_notes
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import number

QUEUE = "adjudicate"


@needs(Role.CODER)
def adjudicate(request: SignedInRequest) -> HttpResponse:
    study, asked, after = Study.get(), number(request.GET.get("article")), number(request.GET.get("after"))

    def choose(own: list[str], taken: list[str]) -> list[str]:
        found = asked or next_article(request.user, [*map(int, own)], [*map(int, taken)], after)
        return [str(found)] if found else []

    claimed = claim(request.user, QUEUE, choose)
    context: dict[str, Any] = {"remaining": disputed_articles().count(), "needs_recluster": needs_recluster(study)}
    if claimed:
        article = get_object_or_404(Article, pk=claimed[0])
        comparison = compare(article, study)
        if comparison is None:
            raise Http404
        # A retired type stays on offer where a coder gave it, or editing that row would change it unasked.
        cells = [cell for line in comparison.conflicts + comparison.agreed for cell in line.cells if cell]
        given = {code for cell in cells for code in (cell.relationship, cell.organisation_type)}
        codes = [code for code in Code.objects.all() if not code.retired or code in given]
        context |= {
            "article": article,
            "comparison": comparison,
            "disputed_answers": [line for line in comparison.answers if line.given],
            "other_answers": [line for line in comparison.answers if not line.given],
            "relation_questions": Question.objects.filter(about=Question.About.RELATION, retired=False),
            "notes": coders_notes(article),
            "requests": standing_requests(article),
            "data": _for_script(article, comparison),
            "holder": asked and holder(request.user, QUEUE, claimed[0]),
            "relationships": [code for code in codes if code.kind == Code.Kind.RELATIONSHIP],
            "organisation_types": [code for code in codes if code.kind == Code.Kind.ORGANISATION],
        }
    return render(request, "queues/adjudicate.html", context)


def _for_script(article: Article, comparison: Comparison) -> dict[str, Any]:
    lines = {
        line.key: {
            "sides": [cell and cell.entry(line.author) for cell in line.cells] if line.conflicts else [],
            "both": [cell.entry(line.author) for cell in line.distinct] if line.conflicts else [],
            "best": line.best.entry(line.author),
            "names": line.names,
            "passage": line.passage,
            "only_answers": line.only_answers,
        }
        for line in comparison.conflicts + comparison.agreed
    }
    answers = {
        line.key: {"agreed": line.agreed, "sides": line.given, "without_relations": line.without_relations}
        | model_to_dict(line.question, ["key", "choices", "asked_if"])
        for line in comparison.answers
    }
    shown = {"statement": comparison.text, "lines": lines, "answers": answers}
    return {"article": article.pk, "version": comparison.version, **shown}


routes = [path("adjudicate/", adjudicate, name="adjudicate")]
