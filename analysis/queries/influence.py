"""Stored influence results: their tables, and whether the study has moved on since."""

import json
from hashlib import blake2b
from typing import Any

from django.db.models import Count, Max, QuerySet, Sum

from analysis.models import NULL_MODELS, Efficiency, InfluenceRun
from analysis.queries.definitions import definition_named, statement
from analysis.queries.families import ROLLED_UP, Counting
from analysis.queries.ties import Publication
from curation.formats.output import Cell, Sheet
from curation.models import Article, Author, Cluster, Code, Decision, HIndex, Study
from curation.queries.persons import Persons, joins_version
from curation.queries.visible import visible_codings

_CHANGES = {
    "grouping": "the recluster in use",
    "last_decision": "decisions",
    "codings": "codings",
    "articles": "closed articles, or their years or authors",
    "joins": "joined authors",
    "h_indices": "h-indices",
    "types": "organisations or their types",
}


def published_runs() -> QuerySet[InfluenceRun]:
    return InfluenceRun.objects.filter(published=True).order_by("-pk")


def latest_run() -> InfluenceRun | None:
    return published_runs().first()


def efficiencies(run: InfluenceRun, minimum: int | None = None) -> QuerySet[Efficiency]:
    """By default, those with enough engagements to be tested."""
    rows = run.efficiencies.filter(engagements__gte=run.minimum if minimum is None else minimum)
    return rows.defer("authors").order_by("-engagements", "year", "name", "cluster")


def broad_types() -> dict[str, str]:
    """The key of each organisation type that is a kind of another, and the key of that other."""
    return dict(Code.objects.filter(kind=Code.Kind.ORGANISATION).exclude(parent=None).values_list("key", "parent__key"))


def current_basis(published: dict[int, Publication]) -> dict[str, Any]:
    """What a result rests on, cheaply enough to compare on every visit to the page."""
    study = Study.get()
    # Putting a question off or building gold changes no tie and no cluster, and nor does undoing either.
    idle = [Decision.Kind.DEFER, Decision.Kind.UNSURE, Decision.Kind.GOLD]
    decisions = Decision.objects.exclude(kind__in=idle).exclude(undoes__kind__in=idle)
    authors = Author.objects.exclude(article__status=Article.Status.OPEN).count()
    types = Cluster.objects.filter(live=True).values_list("type", "type_source").annotate(Sum("id"))
    return {
        "grouping": study.grouping_id,
        "recluster_job": study.grouping.job_id if study.grouping else None,
        "last_decision": decisions.aggregate(last=Max("id"))["last"],
        "standing_decisions": decisions.standing().count(),
        "codings": _digest(visible_codings().aggregate(Count("id"), Max("id"))),
        "articles": _digest([authors, sorted((article, each.year) for article, each in published.items())]),
        "joins": joins_version(),
        "h_indices": HIndex.objects.aggregate(last=Max("id"))["last"],
        "types": _digest([sorted((key, source, int(ids)) for key, source, ids in types), broad_types()]),
    }


def changes_since(run: InfluenceRun, published: dict[int, Publication]) -> list[str]:
    """What has changed since the run read the study, whose `publications()` are given. Empty if it is up to date."""
    basis = current_basis(published)
    changes = [words for key, words in _CHANGES.items() if basis[key] != run.basis[key]]
    if run.definition and run.definition["statement"] != statement(definition_named(run.definition["key"])):
        changes.append("the definition of a tie")
    return changes


def counting_of(run: InfluenceRun) -> str:
    return (Counting.AT_PUBLICATION if run.at_publication else Counting.TODAY) if run.roll_up else Counting.AS_NAMED


def meaning_of(run: InfluenceRun) -> str:
    """What it counted, in the words of its day."""
    named = "{name} (version {version}). {statement}".format_map(run.definition) if run.definition else ""
    return f"Definition: {named or 'Any tie of an author.'} {ROLLED_UP[counting_of(run)]}".strip()


def organisation_sheet(run: InfluenceRun) -> Sheet:
    tested = sorted(efficiencies(run), key=lambda row: row.year)
    rows: list[list[Cell]] = []
    for null_model in NULL_MODELS:
        for row in tested:
            expected, deviation, p_value, adjusted = map(_rounded, row.against[null_model])
            figures = [row.engagements, _rounded(row.efficiency), p_value, adjusted, expected, deviation]
            rows.append([null_model, row.year, row.cluster, row.type, *figures, row.name, row.type_source])
    header = "null_model year cluster type engagements efficiency p_value adjusted_p_value expected_efficiency"
    return Sheet(f"{header} standard_deviation canonical_name type_source".split(), rows)


def type_sheet(run: InfluenceRun) -> Sheet:
    header = ["null_model", "year", "type", "organisations", "predicted", "statistic", "p_value", "chi_square_p_value"]
    return Sheet(header, [[_rounded(row[column]) for column in header] for row in run.types])


def coverage_sheet(run: InfluenceRun) -> Sheet:
    header = ["year", "articles", "authors", "pool", "authors_left_out", "engagements", "engagements_left_out", "swaps"]
    return Sheet(header, [[row[column] for column in header] for row in run.coverage])


SHEETS = {"organisations": organisation_sheet, "types": type_sheet, "coverage": coverage_sheet}


def engaged_authors(authors: list[Any]) -> list[dict[str, Any]]:
    """Entries of `Efficiency.authors`, with their names and articles."""
    articles = Article.objects.only("identifier").in_bulk({article for *_, ids in authors for article in ids})
    persons = Persons()
    lines = persons.lines(*(each[0] for each in authors)).filter(article_id__among=list(articles)).exclude(name="")
    names = {persons.of(identifier): name for identifier, name in lines.values_list("identifier", "name")}
    return [
        {
            "identifier": author,
            "name": names.get(persons.of(author), author),
            "h": h,
            "articles": [articles[pk] for pk in ids],
        }
        for author, h, ids in authors
    ]


def _rounded(value: Any) -> Any:
    return float(f"{value:.8g}") if isinstance(value, float) else value


def _digest(value: object) -> str:
    return blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=8).hexdigest()
