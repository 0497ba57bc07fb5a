"""What the findings should rest on, and whether they do."""

from typing import NamedTuple

from django.conf import settings

from curation.formats.problems import counted
from curation.models import FocusReading, FocusRules, Job, Study
from curation.queries.provisional import PROVISIONAL
from curation.queries.terms import terms_version
from linking.text.focus.rules import RuleSet

# The kinds of job.
READ, LOAD_TERMS, RETRAIN = "read abstracts", "load terms", "retrain focus"


class Basis(NamedTuple):
    terms: list[int]
    # 0 for the shipped ones.
    rules: int
    # Of the product. Another version may read the same text differently.
    version: str
    # The last job that could have changed an article, and what could have changed the study's names.
    load: int
    grouping: int

    @classmethod
    def current(cls) -> "Basis":
        rules = FocusRules.objects.filter(in_use=True).values_list("id", flat=True).first()
        load = Job.objects.filter(kind="load", state=Job.State.DONE).values_list("id", flat=True).last()
        return cls(terms_version(), rules or 0, settings.VERSION, load or 0, Study.get().grouping_id or 0)


def reading_is_due() -> bool:
    return (
        any(terms_version())
        and Basis.current()._asdict() != FocusReading.objects.values_list("basis", flat=True).first()
    )


def rule_set(rules_id: int) -> RuleSet:
    return RuleSet.from_json(FocusRules.objects.get(pk=rules_id).rules) if rules_id else RuleSet.shipped()


def awaits_reading() -> str:
    changed = "the terms, articles or rules have changed since the abstracts were last read"
    return f"{PROVISIONAL} {changed}." if reading_is_due() else ""


def without_abstract() -> str:
    count = FocusReading.objects.values_list("without_abstract", flat=True).first()
    return f"No term is looked for in {counted(count, 'article')} without an abstract." if count else ""
