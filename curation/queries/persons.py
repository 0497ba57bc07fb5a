"""Which authors are one person. Every analysis and export of results asks here, and no author's row is changed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.db.models import Count, Max, Q, QuerySet
from scipy.cluster.hierarchy import DisjointSet

from curation.formats.output import Sheet
from curation.models import Author, AuthorJoin
from curation.models.articles import LOCAL


class Persons:
    """Follows from the joins that stand. A person goes by their earliest joined identifier that is not a local one."""

    def __init__(self, more: Iterable[Sequence[str]] = ()) -> None:
        standing = AuthorJoin.objects.filter(undoes=None, undone_by=None).order_by("id")
        groups = [*(group for each in standing.values_list("groups", flat=True) for group in each), *more]
        sets = DisjointSet(identifier for group in groups for identifier in group)
        for first, *others in groups:
            for other in others:
                sets.merge(first, other)
        members = defaultdict(list)
        for identifier in sorted(sets, key=lambda identifier: identifier.startswith(LOCAL)):
            members[sets[identifier]].append(identifier)
        self._members = {identifier: group for group in members.values() for identifier in group}

    def of(self, identifier: str) -> str:
        return self._members[identifier][0] if identifier in self._members else identifier

    def identifiers(self, *identifiers: str) -> list[str]:
        """All that these people go by."""
        return [member for each in identifiers for member in self._members.get(each, [each])]

    def lines(self, *identifiers: str) -> QuerySet[Author]:
        return Author.objects.filter(identifier__in=self.identifiers(*identifiers))

    def pairs(self) -> list[tuple[str, str]]:
        return sorted((each, group[0]) for each, group in self._members.items() if each != group[0])


def has_investigators() -> bool:
    return Author.objects.filter(investigator=True).exists()


def joins_sheet() -> Sheet:
    return Sheet(["author_id", "same_as"], Persons().pairs())


def joins_version() -> int | None:
    return AuthorJoin.objects.aggregate(last=Max("id"))["last"]


@dataclass
class Person:
    identifier: str
    lines: list[Author] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(line.name for line in self.lines if line.name))

    @property
    def identifiers(self) -> list[str]:
        given = (each for line in self.lines for each in (line.identifier, line.fields.get("orcid")))
        return [each for each in dict.fromkeys(given) if each and not each.startswith(LOCAL)]

    @property
    def affiliations(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (line.fields.get("affiliation") for line in self.lines))))


def matching_persons(query: str, most: int) -> list[Person]:
    """Those with a name that holds every word, or with this identifier."""
    if not (words := query.replace(",", " ").split()[:12]):
        return []
    persons = Persons()
    found = Author.objects.filter(Q(identifier=query) | Q(*(Q(name__icontains=word) for word in words)))
    identifiers = found.order_by("name", "id").values_list("identifier", flat=True)
    listed = {each: Person(each) for each in list(dict.fromkeys(map(persons.of, identifiers)))[:most]}
    lines = persons.lines(*listed).select_related("article").defer("article__statement")
    for line in lines.order_by("id"):
        listed[persons.of(line.identifier)].lines.append(line)
    return list(listed.values())


def namesakes() -> list[tuple[str, int]]:
    """Names that several people have, at least one of them without an identifier. The commonest come first."""
    counts = Author.objects.exclude(name="").values("name")
    counts = counts.annotate(n=Count("id"), local=Count("id", filter=Q(identifier__startswith=LOCAL)))
    shared = counts.filter(n__gt=1, local__gt=0).values("name")
    persons, people = Persons(), defaultdict(set)
    for name, identifier in Author.objects.filter(name__in=shared).values_list("name", "identifier"):
        people[name].add(persons.of(identifier))
    return sorted(((name, len(each)) for name, each in people.items() if len(each) > 1), key=lambda x: (-x[1], x[0]))
