"""Everything that a study exports. A new export is a function that returns a `Sheet`, and a line in `EXPORTS`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.utils.module_loading import import_string

from curation.formats.graphs import GRAPH_FORMATS
from curation.formats.output import FORMATS, Format, Sheet
from curation.formats.problems import counted
from curation.models import Article, Cluster, Study
from curation.queries.coding_exports import codings, consensus, questions
from curation.queries.focus import focus_sheet
from curation.queries.focus_reading import awaits_reading, without_abstract
from curation.queries.gold import gold_sheet, unfinished_left_out
from curation.queries.makers import unmatched_makers
from curation.queries.persons import joins_sheet
from curation.queries.provisional import PROVISIONAL, article_statuses, provisional, without_statement
from curation.queries.study_sheets import articles, authors, clusters, decisions, dyads, h_indices, relations
from curation.queries.terms import terms_sheet


def _open_left_out() -> str:
    waiting = article_statuses().get(Article.Status.OPEN)
    return f"It leaves out {counted(waiting, 'open article')}, since coding is blind." if waiting else ""


def _awaits_recluster() -> str:
    study = Study.get()
    clustered = study.grouping.data_version if study.grouping else 0
    return "Codings have come that no recluster has seen yet." if clustered < study.data_version else ""


class Export(NamedTuple):
    description: str
    sheet: Callable[..., Sheet]
    # Each says what the export now lacks, or nothing.
    checks: Sequence[Callable[[], str]] = ()
    formats: dict[str, Format] = FORMATS

    def caveats(self) -> list[str]:
        return [caveat for check in self.checks if (caveat := check())]


def _counts_provisional() -> str:
    statuses = article_statuses()
    waiting, disputed = (statuses.get(each) for each in (Article.Status.OPEN, Article.Status.DISPUTED))
    parts = [
        f"nothing is counted in {counted(waiting, 'open article')}" if waiting else "",
        f"only what both coders gave is counted in {counted(disputed, 'disputed article')}" if disputed else "",
    ]
    return f"{PROVISIONAL} {', and '.join(filter(None, parts))}." if waiting or disputed else ""


def _awaits_types() -> str:
    untyped = Cluster.objects.filter(live=True, type="").count()
    advice = "so counts that turn on it are blank until a recluster"
    return f"The type of {counted(untyped, 'organisation')} is not known yet, {advice}." if untyped else ""


EXPORTS = {
    "article_table": Export(
        "A row for each article, for R, Stata or Excel: fields, answers, and a count for each definition of a tie.",
        lambda: import_string("analysis.queries.table_exports.article_table")(),
        [_counts_provisional, _awaits_recluster, _awaits_types],
    ),
    "author_table": Export(
        "A row for each author or investigator, with the same counts over their articles.",
        lambda: import_string("analysis.queries.table_exports.author_table")(),
        [_counts_provisional, _awaits_recluster, _awaits_types],
    ),
    "relations": Export(
        "The settled ties, each with its organisation, its basis and its coders.",
        relations,
        [provisional, without_statement, _awaits_recluster],
    ),
    "network": Export(
        "An edge for each author or study and each organisation that it is tied to, weighted by articles. "
        "It counts any tie, and leaves out excluded articles. The Network page exports other definitions.",
        # By dotted path, since the analysis app builds on this one.
        lambda **counting: import_string("analysis.queries.network_export.whole_network")(**counting),
        [provisional, without_statement, _awaits_recluster],
        FORMATS | GRAPH_FORMATS,
    ),
    "product_ties": Export(
        "Each settled tie to the maker of a product that its article studies.",
        lambda: import_string("analysis.queries.product_ties.product_ties_sheet")(),
        [awaits_reading, provisional, without_abstract, unmatched_makers, _awaits_recluster],
    ),
    "focus": Export(
        "Each listed term that an article mentions, and whether it is a focus.",
        focus_sheet,
        [awaits_reading, without_abstract],
    ),
    "clusters": Export("Every name, with its cluster, canonical name and type.", clusters, [_awaits_recluster]),
    "dyads": Export("Two coders' differing names for one organisation, by article.", dyads, [_awaits_recluster]),
    "decisions": Export("Who decided what and when, undos included. Loads into another study.", decisions),
    "gold": Export(
        "Each finished gold cluster's names and their roles. Loads back.", gold_sheet, [unfinished_left_out]
    ),
    "articles": Export("Statements and their other fields. A blank one was not found. Loads back.", articles),
    "authors": Export("Each article's authors and accepted investigators. Loads back.", authors),
    "author_joins": Export(
        "Authors who were joined, each with the identifier that results use. Loads back.", joins_sheet
    ),
    "h_indices": Export("Each author's h-index by year. Loads back.", h_indices),
    "terms": Export("The term list, a row for each name. Loads back.", terms_sheet),
    "questions": Export("The codebook's questions, a row for each choice. Loads back, with the codings.", questions),
    "codings": Export(
        "Each coder's own relations and answers, before adjudication. Loads back.", codings, [_open_left_out]
    ),
    "consensus": Export(
        "The relations and answers that adjudication settled. Loads back, with the codings.", consensus
    ),
}
