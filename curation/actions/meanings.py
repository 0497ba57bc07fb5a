from collections.abc import Mapping

from curation.actions.decide import Gesture, decision_action, record
from curation.errors import Refused, Stale
from curation.models import Decision, Name, Study
from curation.queries.crediting import meanings
from curation.queries.sentences import articles_using
from curation.queries.visible import visible_names


@decision_action
def assign_meaning(study: Study, gesture: Gesture, name_id: int, target_id: int, was: Mapping[str, int]) -> Decision:
    """Say which organisation an ambiguous name means in some articles. The name itself stands for its default.

    `was` maps each article's id to the target that the person saw for it.
    """
    names = visible_names().select_related("cluster").in_bulk([name_id, target_id])
    name, target = names.get(name_id), names.get(target_id)
    if name is None or name.mark != Name.Mark.AMBIGUOUS:
        raise Stale("This name is no longer marked as ambiguous, so nothing was saved.")
    if target is None or target.cluster is None:
        raise Refused("Choose an organisation.")
    if not was or not was.keys() <= set(map(str, articles_using([name_id]))):
        raise Refused(f"Choose articles that use “{name}”.")
    meant = meanings(name_id)[name_id]
    if any(meant.get(int(article), name_id) != seen for article, seen in was.items()):
        raise Stale("Someone assigned some of these articles meanwhile, so nothing was saved.")
    meaning = "its default" if target == name else f"“{target.cluster}”"
    return record(
        study,
        gesture,
        kind=Decision.Kind.ASSIGN,
        summary=f"“{name}” means {meaning} in {len(was):,} article{'s' * (len(was) > 1)}",
        about=[name_id],
        credits=[target_id],
        article_ids=sorted(map(int, was)),
    )
