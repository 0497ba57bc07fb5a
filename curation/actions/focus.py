"""What people say of an article's terms, and of a maker."""

from collections.abc import Mapping, Sequence
from typing import Any

from curation.actions.decide import Gesture, decision_action, quoted, record, store
from curation.actions.writing import require_role
from curation.errors import Refused, Stale
from curation.models import Article, Decision, FocusAnswer, Maker, Role, Study
from curation.queries.focus import focus_of
from curation.queries.makers import matched_makers
from curation.queries.visible import visible_names


@decision_action
def answer_focus(
    study: Study, gesture: Gesture, article_id: int, version: str, answers: Sequence[Mapping[str, Any]]
) -> Decision:
    """Say of some of an article's terms whether it studies them. `version` comes from `/api/articles/{id}/focus/`."""
    said = {answer["term"]: answer["focus"] for answer in answers}
    if (article := Article.objects.filter(pk=article_id).first()) is None:
        raise Refused("There is no such article.")
    if not said or len(said) != len(answers):
        raise Refused("Give one answer for each term.")
    [shown] = focus_of([article])
    if shown.version != version:
        raise Stale(f"Someone answered for {article} meanwhile, or its text has changed. Look again.")
    if not (terms := [term for term, _ in shown.terms if term.pk in said]) or len(terms) < len(said):
        raise Stale(f"The term list has changed, and one of these terms is no longer found in {article}. Look again.")
    sides = {"studies": [t for t in terms if said[t.pk]], "only mentions": [t for t in terms if not said[t.pk]]}
    phrases = [f"{verb} {quoted(own, most=6)}" for verb, own in sides.items() if own]
    decision = store(gesture, kind=Decision.Kind.FOCUS, article=article, summary=f"{article} {', and '.join(phrases)}")
    FocusAnswer.objects.bulk_create(
        FocusAnswer(decision=decision, article=article, term=term, focus=said[term.pk]) for term in terms
    )
    return decision


def repeat_answers(undone: Decision, again: Decision) -> None:
    FocusAnswer.objects.bulk_create(
        FocusAnswer(decision=again, article_id=each.article_id, term_id=each.term_id, focus=each.focus)
        for each in undone.focus_answers.order_by("id")
    )


@decision_action
def match_maker(study: Study, gesture: Gesture, maker: str, was: int, names: Sequence[int]) -> Decision:
    """Say which organisations a maker is, each by one of its names. `was` is its `decision` in `/api/makers/`."""
    require_role(gesture.user, Role.CURATOR)
    if not Maker.objects.filter(text=maker).exists():
        raise Stale("The term list no longer has that maker.")
    if matched_makers([maker])[maker].decision != was:
        raise Stale(f"Someone matched “{maker}” meanwhile, so nothing was saved.")
    chosen = list(
        visible_names().filter(id__among=names).exclude(cluster=None).select_related("cluster").order_by("id")
    )
    if len(chosen) < len(set(names)):
        raise Refused("One of those names is not an organisation of the study.")
    organisations = quoted(dict.fromkeys(name.cluster for name in chosen)) or "none of the study’s organisations"
    fields = {"summary": f"The maker “{maker}” is {organisations}", "credits": [name.pk for name in chosen]}
    return record(study, gesture, kind=Decision.Kind.MAKER, value=maker, **fields)
