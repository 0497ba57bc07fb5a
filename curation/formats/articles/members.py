"""A list of a group's members, as files give it and people type it: `name | affiliation | ORCID` on each line."""

import re
from collections import defaultdict
from collections.abc import Iterable

from curation.formats.articles.identifiers import orcid
from curation.formats.articles.record import Person
from curation.formats.headers import fold
from linking.names.normalise import tidy


def member(line: str) -> Person:
    """The ORCID is the last part that is one, so the affiliation may be left out. A tab parts them too."""
    name, *rest = (tidy(part) for part in re.split(r"[|\t]", line))
    identifier = orcid(rest[-1]) if rest and len(rest[-1]) < 40 else ""
    return Person(name.strip(",; "), "; ".join(filter(None, rest[: -1 if identifier else None])), identifier)


def member_key(name: str) -> str:
    """The same for "Ash, Ann" and "Ann Ash", but not for "Li Wei" and "Wei Li"."""
    surname, _, given = name.partition(",")
    return fold(given + surname) or name


def distinct_members(lines: Iterable[str]) -> list[Person]:
    """Each once. Namesakes stay apart only if their ORCIDs differ or, where one has none, their affiliations."""
    people: list[Person] = []
    places, orcids = defaultdict[str, list[int]](list), set[str]()
    for person in map(member, lines):
        if not person.name or person.orcid in orcids:
            continue
        namesakes = places[member_key(person.name)]
        if (place := next((each for each in namesakes if may_be_one(people[each], person)), None)) is None:
            namesakes.append(len(people))
            people.append(person)
        else:
            first = people[place]
            people[place] = Person(first.name, first.affiliation or person.affiliation, first.orcid or person.orcid)
        orcids |= {person.orcid} - {""}
    return people


def may_be_one(one: Person, other: Person) -> bool:
    """Of two namesakes."""
    if one.orcid and other.orcid:
        return one.orcid == other.orcid
    return not (one.affiliation and other.affiliation) or one.affiliation == other.affiliation
