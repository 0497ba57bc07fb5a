"""Answer the investigators queue."""

from collections.abc import Sequence

from curation.actions.decide import Gesture, decision_action, store
from curation.actions.list_investigators import list_investigators
from curation.errors import Refused, Stale
from curation.formats import limits
from curation.formats.articles.members import distinct_members
from curation.formats.articles.record import Person, listed
from curation.formats.problems import counted, quoted
from curation.models import Decision, InvestigatorAnswer, InvestigatorSource, Study
from curation.queries.investigators import answer_in_force, in_byline, sources, version_of


@decision_action
def answer_investigators(
    study: Study, gesture: Gesture, article_id: int, version: str, names: Sequence[str], zones: Sequence[int] = ()
) -> Decision:
    """The names replace those of the article's earlier answer. None rejects what was found."""
    if (source := sources().filter(article_id=article_id).select_related("article").first()) is None:
        raise Refused("That article is not in the investigators queue. Load its full text first.")
    earlier = answer_in_force(article_id)
    if version != version_of(source, earlier):
        raise Stale(f"The investigators of {source.article} were answered or loaded again meanwhile. Reload to see.")
    if not set(zones) <= set(range(len(source.zones) + bool(source.tagged))):
        raise Refused(f"{source.article} has no such zone.")
    people = checked_people(names)
    authors = in_byline(article_id, people)
    if count := len(people) - len(authors):
        summary = f"Accepted {counted(count, 'investigator')} of {source.article}"
    else:
        summary = f"{source.article} lists no investigators"
    summary += f", beside {len(authors):,} in its byline" if authors else ""
    decision = store(gesture, kind=Decision.Kind.INVESTIGATORS, summary=summary, article_id=article_id)
    store_answer(decision, source, sorted(set(zones)), listed(people).splitlines())
    return decision


def checked_people(names: Sequence[str]) -> list[Person]:
    people = distinct_members(line for each in names for line in each.splitlines())
    for person in people:
        if len(person.name) > limits.NAME_CHARACTERS:
            raise Refused(f"{quoted(person.name)}: {limits.too_long(person.name, limits.NAME_CHARACTERS, 'a name')}")
        if ";" in person.name or not any(map(str.isalpha, person.name)):
            raise Refused(f"{quoted(person.name)} is not one person's name. Give each a line of their own.")
    return people


def follow_undo(decision: Decision) -> None:
    list_investigators(decision.investigators.source.article)


def repeat_answer(decision: Decision, again: Decision) -> None:
    answer = decision.investigators
    if (later := answer_in_force(answer.source.article_id)) and later.pk > answer.pk:
        raise Refused(f"The investigators of {decision.article} have been answered again since. Undo that first.")
    store_answer(again, answer.source, answer.zones, answer.names)


def store_answer(decision: Decision, source: InvestigatorSource, zones: list[int], names: list[str]) -> None:
    InvestigatorAnswer.objects.create(
        decision=decision, source=source, proposal=source.proposal, zones=zones, names=names
    )
    list_investigators(source.article)
