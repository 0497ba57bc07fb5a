"""Draw a sample of what the model linked, and answer it."""

import random

from curation.actions.claims import claim
from curation.actions.decide import Gesture, decision_action, record
from curation.actions.dyads import pair_answer
from curation.actions.writing import insert_rows, require_role, study_transaction
from curation.errors import Refused, Stale
from curation.models import Audit, AuditItem, Decision, Role, Study, User
from curation.queries.audits import population, waiting_items

DEFAULT_SIZE = 150
LARGEST_SIZE = 2000
LARGEST_SEED = 999_999_999


def draw_audit(curator: User | None, run_id: int, kind: str, size: int = DEFAULT_SIZE, seed: int = 1) -> Audit:
    """`run_id` is the run that the curator saw in use. The same draw again gives the audit that it gave before."""
    if curator:
        require_role(curator, Role.CURATOR)
    if kind not in Audit.Kind.values:
        raise Refused("Choose automatic dyads or merges.")
    if not 1 <= size <= LARGEST_SIZE:
        raise Refused(f"The sample size must be a whole number from 1 to {LARGEST_SIZE:,}.")
    if not 1 <= seed <= LARGEST_SEED:
        raise Refused(f"The seed must be a whole number from 1 to {LARGEST_SEED:,}.")
    pairs = population(run_id, kind)
    sample = random.Random(seed).sample(pairs, min(size, len(pairs)))
    draw = {"kind": kind, "run_id": run_id, "seed": seed, "size": len(sample)}
    with study_transaction() as study:
        if earlier := Audit.objects.filter(**draw).first():
            return earlier
        if run_id != (study.grouping_id or 0):
            raise Stale("The study was reclustered meanwhile, so no sample was drawn. Draw again.")
        if not sample:
            raise Refused(f"There are no {Audit.Kind(kind).label} to audit.")
        audit = Audit.objects.create(**draw, population=len(pairs), drawn_by=curator)
        insert_rows(AuditItem, ["audit", "name_a", "name_b", "article"], [(audit.pk, *each) for each in sample])
    return audit


def claim_items(user: User, audit: Audit, count: int, first: int = 0) -> list[int]:
    """Unanswered items that nobody else holds: the one asked for, those that the person holds, then the next drawn."""

    def choose(own: list[str], taken: list[str]) -> list[str]:
        waiting = map(str, waiting_items(audit).order_by("id").values_list("id", flat=True))
        free = [item for item in waiting if item not in taken]
        return sorted(free, key=lambda item: (item != str(first), item not in own))[:count]

    return [int(item) for item in claim(user, "audit", choose)]


@decision_action
def answer_audit(study: Study, gesture: Gesture, audit_id: int, a: int, b: int, answer: str) -> Decision:
    item = AuditItem.objects.filter(audit_id=audit_id, name_a_id=min(a, b), name_b_id=max(a, b)).first()
    if item is None:
        raise Refused("That pair is not in this audit's sample.")
    if theirs := Decision.objects.standing().filter(audit_item=item).exclude(user=gesture.user).first():
        raise Stale(f"{theirs.user.username} answered this pair meanwhile.")
    return record(study, gesture, audit_item=item, article_id=item.article_id, **pair_answer(a, b, answer))
