"""Agreement between coders. The report is stored under a version of its inputs, so readers can tell when it is old."""

from typing import Any

from django.db.models import Count, Sum
from django.utils import timezone

from analysis.models import AgreementReport
from analysis.queries.answer_agreement import question_figures
from analysis.queries.blind import double_coded_articles, name_order
from analysis.stats.agreement_report import build_report
from analysis.stats.comparison import MEASURES, STAGES
from analysis.stats.tallies import RESAMPLES
from curation.models import Code, Dyad, Study
from curation.queries.visible import blind_codings, closed_history

# Raise this when the report's layout or a formula changes.
LAYOUT = 2


def inputs_version() -> str:
    """Changes with blind codings, recodings, linked dyads and the codebook, but not with a consensus or correction."""
    study = Study.get()
    linked = Dyad.objects.filter(run_id=study.grouping_id or 0, state__in=Dyad.LINKED)
    inputs = (blind_codings(), closed_history().exclude(builds_on=None), linked)
    sums = [value for rows in inputs for value in rows.aggregate(Count("id"), Sum("id")).values()]
    return "-".join(map(str, [LAYOUT, study.codebook_version, *sums]))


def stored_report() -> AgreementReport | None:
    return AgreementReport.objects.filter(version__startswith=f"{LAYOUT}-").defer("behind").first()


def computed_report() -> AgreementReport:
    """The report as the study stands now, not yet saved."""
    version, order = inputs_version(), name_order()
    articles = double_coded_articles(order)
    groups, behind = build_report(articles, dict(Code.objects.values_list("id", "label")), order)
    for name, rows in question_figures().items():
        if name in groups:
            groups[name]["questions"] = rows
    return AgreementReport(pk=1, version=version, groups=groups, behind=behind, created_at=timezone.now())


def empty_report() -> AgreementReport:
    """For a study with nothing to compare: every figure, saying why it is undefined."""
    return AgreementReport(groups=build_report([], {}, str)[0])


def agreement_summary() -> dict[str, Any]:
    """The current headline figures as plain data. Each row of "figures" has the same keys, so they make a sheet.

    They are group, linking ("before" or "after"), measure, label, articles, value, low, high, n, unit and undefined.
    """
    report = stored_report()
    if report is None or report.version != inputs_version():
        report = computed_report()
    figures = [
        {"group": name, "linking": stage, "measure": measure, "label": label, "articles": group["articles"]}
        | {key: group[stage][measure][key] for key in ("value", "low", "high", "n", "unit", "undefined")}
        for name, group in sorted(report.groups.items(), key=lambda each: (each[0] != "independent", each[0]))
        for measure, label in MEASURES.items()
        for stage in STAGES
    ]
    method = (
        "Each coder's last blind coding of each closed article. "
        f"95% percentile intervals from {RESAMPLES:,} resamples of the articles."
    )
    questions = [
        {"group": name, **row, "blind": int(row["blind"])}
        for name, group in sorted(report.groups.items(), key=lambda each: each[0] != "independent")
        for row in group.get("questions", ())
    ]
    articles = report.groups["independent"]["articles"]
    return {"method": method, "articles": articles, "figures": figures, "questions": questions}
