from curation.actions.decide import Gesture, decision_action, record
from curation.errors import Refused, Stale
from curation.models import Decision, Dyad, Study
from curation.queries.visible import visible_names

Kind = Decision.Kind


@decision_action
def answer_dyad(study: Study, gesture: Gesture, a: int, b: int, answer: str) -> Decision:
    """One answer settles the pair of names in every article. If it contradicts another person's, `record` asks."""
    names = list(visible_names().filter(id__among=[a, b]).order_by("-uses", "id"))
    if len(names) != 2:
        raise Stale("One of these names is no longer in the study, so nothing was saved.")
    dyad = Dyad.objects.filter(name_a_id=min(a, b), name_b_id=max(a, b)).order_by("-run_id", "id").first()
    ids, both = [name.pk for name in names], f"“{names[0]}” and “{names[1]}”"
    claims: dict[str, dict[str, object]] = {
        Kind.SAME: {"summary": f"{both} are the same organisation", "together": [ids]},
        Kind.DIFFERENT: {"summary": f"{both} are different organisations", "apart": [ids[:1], ids[1:]]},
        Kind.UNSURE: {"summary": f"Unsure about {both}", "about": ids},
    }
    if answer not in claims or dyad is None:
        raise Refused("That is no answer to a dyad.")
    return record(study, gesture, kind=answer, article_id=dyad.article_id, **claims[answer])
