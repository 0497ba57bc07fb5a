"""Whether a name lists a second organisation beside the record that it resembles, as "Acme/Zenith" does."""

import re
from itertools import pairwise
from typing import NamedTuple

from linking.registry.hierarchy import are_kin, organisation_of
from linking.registry.knowledge import Entity, KnowledgeBase
from linking.registry.wording import words_of

_JOINER = re.compile(r"((?<!\bA)/|\+| and | & |[-–,;])", re.IGNORECASE)
_BRACKETS = re.compile(r"\([^()]*\)")
_MOST_JOINERS = 8
_SLASHES = frozenset("/+")
# These mostly lead to a unit or an address, so they are taken to list companies only.
_WEAK_JOINERS = frozenset("-–,;")
# Cut out of a longer name, a few words often resemble some record.
_SURE = 0.85


class Part(NamedTuple):
    text: str
    joiners: frozenset[str]
    # It has no word of the record's names.
    is_foreign: bool


class Meaning(NamedTuple):
    """What a part means by itself: the record that it links to and how surely, and those whose name it wholly is."""

    record: Entity | None
    score: float
    namesakes: list[Entity]


def other_parts(name: str, entity: Entity) -> list[Part]:
    """The stretches between joiners that the entity's own words do not account for."""
    pieces = _JOINER.split(_BRACKETS.sub(" ", name), _MOST_JOINERS)
    if len(pieces) == 1:
        return []
    own = {word for text in (*entity.names, *entity.acronyms, *entity.places) for word in words_of(text)}
    # A joiner between two of its own words belongs to its name: "Health and Medical".
    cuts = [
        at
        for at in range(1, len(pieces), 2)
        if pieces[at] in _SLASHES or not own.issuperset(words_of(pieces[at - 1])[-1:] + words_of(pieces[at + 1])[:1])
    ]
    parts = []
    for before, after in pairwise([-1, *cuts, len(pieces)]) if cuts else ():
        text = "".join(pieces[before + 1 : after]).strip()
        if not own.issuperset(words := words_of(text)):
            joiners = frozenset(pieces[at] for at in (before, after) if at in cuts)
            parts.append(Part(text, joiners, own.isdisjoint(words)))
    return parts


def is_partner(knowledge: KnowledgeBase, entity: Entity, is_plain: bool, part: Part, meaning: Meaning) -> bool:
    """`is_plain` says that the whole name holds little beside the entity's own words."""
    other = meaning.record
    if "company" in entity.types and not is_plain:
        # Unlike an institution, a company seldom names its units or schemes this way, so less will do.
        meant = [other] if other else meaning.namesakes
        if organisation_of(knowledge, entity.id) in [organisation_of(knowledge, each.id) for each in meant]:
            return False
        if any("company" in each.types for each in meant) or (part.is_foreign and part.joiners & _SLASHES):
            return True
    listed = not part.joiners <= _WEAK_JOINERS
    return listed and other is not None and meaning.score >= _SURE and not are_kin(knowledge, entity, other)
