"""The investigators queue. It reads no coding, and no author whom a coder added while their article is open."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from curation.actions.load_bylines import Line, look_up
from curation.formats.articles.members import member, member_key
from curation.formats.articles.record import Person
from curation.models import Author, InvestigatorAnswer, InvestigatorSource

TAGGED_LIST = "The publisher’s list"


class Passage(NamedTuple):
    """A zone, with what the finder made of it."""

    text: str
    kind: str
    heading: str
    # None unless the finder took it for a list of investigators.
    probability: float | None
    names: list[str]


def proposed_names(tagged: str, passages: Iterable[Passage]) -> list[str]:
    return tagged.splitlines() or [name for each in passages if each.probability is not None for name in each.names]


def proposal_of(tagged: str, passages: Iterable[Passage] = (), digest: str = "") -> str:
    """Where no name is proposed, any other full text is a new question."""
    return digest_of(sorted(proposed_names(tagged, passages)) or digest)


def digest_of(value: object) -> str:
    return blake2b(json.dumps(value).encode(), digest_size=16).hexdigest()


def standing_answers() -> QuerySet[InvestigatorAnswer]:
    return InvestigatorAnswer.objects.filter(decision__undone_by=None)


def answer_in_force(article_id: int) -> InvestigatorAnswer | None:
    return standing_answers().filter(decision__article_id=article_id).order_by("id").last()


def sources() -> QuerySet[InvestigatorSource]:
    """One for each article of the study that has one, with whether it is `answered`."""
    answers = standing_answers().filter(decision__article=OuterRef("article"), proposal=OuterRef("proposal"))
    current = InvestigatorSource.objects.filter(current=True, article__desk_only=False)
    return current.annotate(answered=Exists(answers)).order_by("article_id")


def waiting_sources() -> QuerySet[InvestigatorSource]:
    return sources().filter(answered=False)  # type: ignore[misc]


def queue_in_use() -> bool:
    return InvestigatorSource.objects.exists()


def queue_progress() -> dict[str, int]:
    total, waiting = sources().count(), waiting_sources().count()
    people = Author.objects.filter(investigator=True, added=False).count()
    return {"articles": total, "waiting": waiting, "answered": total - waiting, "people": people}


def next_article(own: Sequence[int], taken: Collection[int], after: int = 0) -> int | None:
    """The one in hand, unless it is the one that was skipped."""
    free = waiting_sources().exclude(article_id__in=taken).values_list("article_id", flat=True)
    held = None if after else free.filter(article_id__in=own).first()
    return held or free.filter(article_id__gt=after).first() or free.first()


def version_of(source: InvestigatorSource, answer: InvestigatorAnswer | None) -> str:
    return f"{source.pk}-{answer.pk if answer else 0}"


def in_byline(article_id: int, people: Sequence[Person]) -> dict[int, Author]:
    """By their place in `people`, those whom the article has as authors already."""
    byline = list(Author.at_desk.filter(article_id=article_id, investigator=False, added=False).order_by("id"))
    by_orcid = {key: each for each in byline for key in (each.fields.get("orcid"), each.identifier) if key}
    pairs = look_up([Line(each.name, None) for each in byline], [Line(each.name, None) for each in people])
    by_name = {
        theirs: byline[ours]
        for theirs, ours in pairs.items()
        if not (people[theirs].orcid and byline[ours].fields.get("orcid"))
    }
    return by_name | {place: by_orcid[each.orcid] for place, each in enumerate(people) if each.orcid in by_orcid}


@dataclass
class Review:
    """What a person is asked about one article."""

    source: InvestigatorSource
    answer: InvestigatorAnswer | None
    # The tagged list, if there is one, and then the zones. Their names leave out the byline.
    passages: list[Passage]
    # Where to start from: the answer in force, else the proposal.
    chosen: list[int]
    names: list[str]
    # Each spelling in the passages that is one of the byline's.
    byline: list[str]

    @property
    def version(self) -> str:
        return version_of(self.source, self.answer)


def review_of(source: InvestigatorSource) -> Review:
    passages, answer = _passages(source), answer_in_force(source.article_id)
    spellings = list(dict.fromkeys(name for each in passages for name in each.names))
    byline = {spellings[place] for place in in_byline(source.article_id, list(map(member, spellings)))}
    passages = [each._replace(names=[name for name in each.names if name not in byline]) for each in passages]
    chosen = [0] if source.tagged else [place for place, each in enumerate(passages) if each.probability is not None]
    names = list(dict.fromkeys(name for place in chosen for name in passages[place].names))
    if answer and answer.source_id == source.pk:
        chosen, names = answer.zones, answer.names
    elif answer and answer.proposal == source.proposal:
        chosen, names = chosen if answer.names else [], answer.names
    elif answer:
        # Corrections outlast a new file: it adds only the names that the earlier one did not propose.
        earlier = proposed_names(answer.source.tagged, (Passage(*zone) for zone in answer.source.zones))
        seen = _spelt_as([*dict.fromkeys(map(_name, answer.names))], names) | _spelt_as(earlier, names)
        names = answer.names + [name for name in names if name not in seen]
    return Review(source, answer, passages, chosen, names, [_name(each) for each in spellings if each in byline])


def _passages(source: InvestigatorSource) -> list[Passage]:
    zones = [Passage(*zone) for zone in source.zones]
    if not (tagged := source.tagged.splitlines()):
        return zones
    # The text's spelling of a tagged name is that same line, so that adding a zone brings only those who are missing.
    same = _spelt_as(tagged, list(dict.fromkeys(name for zone in zones for name in zone.names)))
    return [
        Passage("; ".join(map(_name, tagged)), "members", TAGGED_LIST, 1.0, tagged),
        *(
            zone._replace(names=[same.get(name, name) for name in zone.names])
            for zone in zones
            if zone.kind != "members" or not same.keys() >= set(zone.names)
        ),
    ]


def _spelt_as(lines: Sequence[str], others: Sequence[str]) -> dict[str, str]:
    """The line that each of the others means, where there is one."""
    ours, theirs = ([Line(_name(each), None) for each in given] for given in (lines, others))
    exact = {member_key(line.name): text for line, text in zip(ours, lines, strict=True)}
    found = {others[their]: lines[our] for their, our in look_up(ours, theirs).items()}
    return found | {each: exact[key] for each in others if (key := member_key(_name(each))) in exact}


def _name(line: str) -> str:
    return line.partition("|")[0].strip()
