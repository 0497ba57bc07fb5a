from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import path, reverse

from analysis.queries.families import Counting
from analysis.queries.product_ties import Product, ProductTies
from analysis.views.drawing import subject_url
from analysis.views.filters import choice, explaining_refusals, filter_context, query_of, selection_of
from curation.actions.recount import fold
from curation.formats.output import FORMATS
from curation.models import Article, Maker, Role
from curation.queries.exports import EXPORTS
from curation.queries.focus import CONFIRMED, PREDICTED
from curation.queries.focus_reading import awaits_reading, without_abstract
from curation.views.access import SignedInRequest, needs
from curation.views.exports import file_name, send_sheet
from curation.views.parameters import page_of, text

STATUSES = {CONFIRMED: "Confirmed focus", PREDICTED: "Predicted focus"}
MAKER_ALONE = "none"
FAMILIES = {
    Counting.AT_PUBLICATION.value: "The maker’s family at publication",
    Counting.TODAY.value: "The maker’s family today",
    MAKER_ALONE: "The maker alone",
}
TIES_SHOWN = 6


def _report(request: SignedInRequest) -> tuple[ProductTies, list[Product]]:
    """And those of its products in focus that the search leaves, with or without ties."""
    family = choice(request, "family", FAMILIES, "way to count families") or Counting.AT_PUBLICATION
    counting = Counting.AS_NAMED if family == MAKER_ALONE else family
    report = ProductTies(selection_of(request), counting, choice(request, "status", STATUSES, "status of a focus"))
    words = fold(text(request, "q")).split()
    return report, [each for each in report.studied if all(word in each.term.folded for word in words)]


@needs(Role.CODER)
@explaining_refusals
def product_ties(request: SignedInRequest) -> HttpResponse:
    report, studied = _report(request)
    tied, selection = [each for each in studied if each.ties], report.selected.selection
    page = page_of(request, tied, 25)
    rows = report.rows(tie for product in page for tie in product.ties[:TIES_SHOWN])
    articles = Article.objects.filter(id__among=[each.judged.article for each in page]).defer("statement").in_bulk()

    def shown(product: Product) -> dict[str, object]:
        ties = []
        for tie in product.ties[:TIES_SHOWN]:
            row = rows[tie.position]
            of_author = {"author": row.subject.identifier, "article": row.article.pk}
            end = {"study": row.subject.article} if row.subject.article else of_author
            evidence = reverse("edge") + query_of(selection, organisation=row.cluster, **end)
            ties.append((tie, row, subject_url(row.subject), evidence))
        more = len(product.ties) - len(ties)
        return product._asdict() | {"article": articles[product.judged.article], "ties": ties, "more": more}

    tied_articles = {each.judged.article for each in tied}
    context = filter_context(report.selected) | {
        "page": page,
        "products": [*map(shown, page)],
        "studied": len({each.judged.article for each in studied}),
        "tied": len(tied_articles),
        "predicted": len(tied_articles - {each.judged.article for each in tied if each.judged.status == CONFIRMED}),
        "unmatched": report.unmatched,
        "has_makers": Maker.objects.exists(),
        "statuses": STATUSES,
        "families": FAMILIES,
        "formats": FORMATS,
    }
    context["caveats"] = list(filter(None, [awaits_reading(), *report.selected.caveats(), without_abstract()]))
    return render(request, "focus/product_ties.html", context)


@needs(Role.CURATOR)
@explaining_refusals
def download(request: SignedInRequest, extension: str) -> HttpResponseBase:
    if extension not in FORMATS:
        raise Http404
    report, studied = _report(request)
    name = file_name("product_ties", extension, EXPORTS["product_ties"].caveats())
    return send_sheet(request, report.sheet(studied), FORMATS[extension], name)


routes = [
    path("product-ties/", product_ties, name="product_ties"),
    path("product-ties/download.<slug:extension>", download, name="product_ties_download"),
]
