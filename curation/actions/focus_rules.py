"""Mine the focus rules again with the study's answers, and choose which rules are in use."""

from curation.actions.writing import require_role, study_transaction
from curation.errors import Refused, Stale
from curation.formats.problems import counted
from curation.jobs import Execution
from curation.jobs.follow_focus import read_soon
from curation.models import FocusRules, Role, User
from curation.queries.focus import findings, standing_answers
from curation.queries.focus_reading import Basis

LEAST_ANSWERS = 20


def _examples() -> list[tuple[frozenset[str], bool]]:
    answers = standing_answers().order_by("id").values_list("article_id", "term_id", "focus")
    said = {(article, term): focus for article, term, focus in answers}
    found = findings().filter(article_id__among={article for article, _ in said})
    rows = found.values_list("article_id", "term_id", "items")
    return [(frozenset(items), said[article, term]) for article, term, items in rows if (article, term) in said]


def retrain_focus(execution: Execution) -> None:
    from linking.text.focus import retrain

    execution.progress("Mining rules", 0.1)
    examples = _examples()
    if len(examples) < LEAST_ANSWERS:
        execution.outcome = (
            f"Too little to learn the focus rules from: {counted(len(examples), 'answer')} in the Focus queue. "
            f"It takes {LEAST_ANSWERS}, so the rules stay as they were."
        )
        return
    rules = retrain(examples)
    if FocusRules.objects.filter(rules=rules.to_json()).exists():
        execution.outcome = "The answers give the same focus rules as before, so nothing changed."
        return
    score, helps = rules.held_out, False
    figures = "F is undefined, since no answer or verdict names a focus."
    if score and score.f is not None:
        helps = score.f >= (score.shipped_f or 0)
        figures = (
            f"On {counted(score.n, 'answer')}, each held out in turn, F is {score.f:.3f} when retrained and "
            f"{score.shipped_f or 0:.3f} as shipped."
        )
    result = "The retrained focus rules are in use." if helps else "The retrained focus rules are kept, but not used."
    with execution.publishing(f"{result} {figures}"):
        stored = FocusRules.objects.create(job=execution.job, rules=rules.to_json())
        if helps:
            _use(stored.pk)


def use_rules(user: User, rules_id: int, was: int) -> None:
    """Ids of stored rules, or 0 for the shipped ones. `was` is the one that the person saw in use."""
    require_role(user, Role.ADMIN)
    with study_transaction():
        if rules_id and not FocusRules.objects.filter(pk=rules_id).exists():
            raise Refused("There are no such rules.")
        if Basis.current().rules not in (was, rules_id):
            raise Stale("Other rules were put in use meanwhile, so nothing changed.")
        _use(rules_id)
        read_soon()


def _use(rules_id: int) -> None:
    FocusRules.objects.update(in_use=False)
    FocusRules.objects.filter(pk=rules_id).update(in_use=True)
