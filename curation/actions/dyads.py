from typing import Any

from curation.actions.decide import Gesture, decision_action, record
from curation.errors import Refused, Stale
from curation.models import Decision, Dyad, Study
from curation.queries.visible import visible_names

Kind = Decision.Kind


@decision_action
def answer_dyad(study: Study, gesture: Gesture, a: int, b: int, answer: str) -> Decision:
    """One answer settles the pair of names in every article. If it contradicts another person's, `record` asks."""
    fields = pair_answer(a, b, answer)
    dyad = Dyad.objects.filter(name_a_id=min(a, b), name_b_id=max(a, b)).order_by("-run_id", "id").first()
    if dyad is None:
        raise Refused("That is no answer to a dyad.")
    return record(study, gesture, article_id=dyad.article_id, **fields)


def pair_answer(a: int, b: int, answer: str) -> dict[str, Any]:
    """The fields of a decision that calls two names the same, different or unsure."""
    names = list(visible_names().filter(id__among=[a, b]).order_by("-uses", "id"))
    if len(names) != 2:
        raise Stale("One of these names is no longer in the study, so nothing was saved.")
    ids, both = [name.pk for name in names], f"“{names[0]}” and “{names[1]}”"
    claims: dict[str, dict[str, Any]] = {
        Kind.SAME: {"summary": f"{both} are the same organisation", "together": [ids]},
        Kind.DIFFERENT: {"summary": f"{both} are different organisations", "apart": [ids[:1], ids[1:]]},
        Kind.UNSURE: {"summary": f"Unsure about {both}", "about": ids},
    }
    if answer not in claims:
        raise Refused("That is no answer to a dyad.")
    return {"kind": answer, **claims[answer]}
