"""The study's measured results as tables. Each is read once, for both the archive and the methods paragraph."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from analysis.models import InfluenceRun
from analysis.queries import influence
from analysis.queries.agreement import agreement_summary
from analysis.queries.overview import Overview
from analysis.queries.selection import Selected, Selection
from analysis.queries.ties import publications
from curation.formats.output import Sheet
from curation.formats.problems import counted
from curation.models import Audit, Code, Study
from curation.queries.audits import Result, result_of
from curation.queries.exports import EXPORTS
from curation.queries.metrics import Scorer
from linking.names.evaluation import estimates

Row = dict[str, Any]
ALL_GOLD = "All"


def _sheet(header: str, rows: list[Row]) -> Sheet:
    columns = header.split()
    cells = [[round(row[c], 6) if isinstance(row[c], float) else row[c] for c in columns] for row in rows]
    return Sheet(columns, cells)


@dataclass
class Results:
    study: Study

    @cached_property
    def overview(self) -> Overview:
        return Overview(Selected(Selection()))

    @cached_property
    def agreement(self) -> dict[str, Any]:
        return agreement_summary()

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer()

    @cached_property
    def gold(self) -> list[Row]:
        """The model alone has no rows where it learned from decisions and has not been measured without them."""
        if (run := self.study.grouping) is None or not (scorer := self.scorer).standard.clusters:
            return []
        scored, gold = scorer.score(run), scorer.standard.gold
        return [
            {"part": part, "clustering": side, "measure": measure, "gold_clusters": len(places)}
            | {"gold_names": sum(len(gold[place].members) for place in places), **estimate._asdict()}
            for part, places in {ALL_GOLD: list(range(len(gold))), **scorer.subsets(run)}.items()
            for side, matches in {"model alone": scored.alone, "curated": scored.curated}.items()
            if matches is not None and places
            for measure, estimate in estimates([matches[place] for place in places]).items()
        ]

    @cached_property
    def audits(self) -> list[Result]:
        return [result_of(audit) for audit in Audit.objects.order_by("id")]

    @cached_property
    def influence(self) -> InfluenceRun | None:
        return influence.latest_run()

    @cached_property
    def caveats(self) -> list[str]:
        found = EXPORTS["relations"].caveats()
        if self.influence and (changes := influence.changes_since(self.influence, publications())):
            found.append(f"The influence analysis is out of date. Changed since: {'; '.join(changes)}.")
        if to_check := self.scorer.standard.to_check:
            found.append(
                f"The gold figures are probably too low: the gold was built on other names, and this study's own "
                f"spellings count as errors in {counted(len(to_check), 'gold cluster')} that nobody has checked."
            )
        return found

    def sheets(self) -> dict[str, Sheet]:
        columns = "group linking measure label articles value low high n unit undefined"
        sheets = {
            "codebook": _codebook(),
            "agreement": _sheet(columns, self.agreement["figures"]),
            "question_agreement": _sheet(
                "group question label about blind measure articles value low high n unit same undefined",
                self.agreement["questions"],
            ),
            "gold_metrics": _sheet("part clustering measure value low high gold_clusters gold_names", self.gold),
            "audits": _audits(self.audits),
        }
        if self.influence:
            sheets |= {f"influence_{name}": sheet(self.influence) for name, sheet in influence.SHEETS.items()}
        return sheets


def _codebook() -> Sheet:
    codes = list(Code.objects.all())
    keys = {code.pk: code.key for code in codes}
    rows = [
        [
            *(code.kind, code.key, code.label, code.definition, "; ".join(code.examples), "; ".join(code.aliases)),
            *(
                keys.get(code.parent_id or 0),
                int(code.about_study),
                int(code.retired),
                keys.get(code.merged_into_id or 0),
            ),
        ]
        for code in codes
    ]
    header = "kind key label definition examples aliases parent about_study retired merged_into"
    return Sheet(header.split(), rows)


def _audits(results: list[Result]) -> Sheet:
    rows = [
        {"audit": each.audit.pk, "run": each.audit.run_id, "precision": each.precision}
        | {column: getattr(each.audit, column) for column in ("kind", "seed", "population", "size")}
        | {column: getattr(each, column) for column in ("same", "different", "unsure")}
        | dict(zip(("low", "high"), each.interval or (None, None), strict=True))
        for each in results
    ]
    return _sheet("audit kind run seed population size same different unsure precision low high", rows)
