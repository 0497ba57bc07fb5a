"""A registry as plain data: entities with names, a description, a popularity and typed edges."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

EDGE_TYPES = ("parent", "child", "successor", "predecessor", "related")
STATUSES = ("active", "inactive", "withdrawn")
CITED = "cited"
EXPECTED = 'Give ROR\'s data dump (the zip, or the JSON file in it), or a table with the columns "id" and "name".'


class BadRegistry(ValueError):
    """The message names the cause, in words for whoever brought the file."""


class Edge(NamedTuple):
    """`type` says what the target is to the entity. The target may be missing from a part of a registry."""

    type: str
    target: str


class Entity(NamedTuple):
    """The first of `names` is the one to show. `country` is an ISO 3166 code, and `popularity` a count of any kind."""

    id: str
    names: tuple[str, ...]
    acronyms: tuple[str, ...] = ()
    description: str = ""
    popularity: float = 0
    country: str = ""
    types: tuple[str, ...] = ()
    status: str = "active"
    edges: tuple[Edge, ...] = ()
    # Its city and region.
    places: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.names[0]

    def targets(self, edge_type: str) -> list[str]:
        return [edge.target for edge in self.edges if edge.type == edge_type]


class KnowledgeBase:
    """Entities in order of id, so that the order of a file changes nothing. `release` is its version, if known.

    Part of a registry may cite records that it lacks. Those have the status `CITED` and come last in `entities`.
    They are not counted, listed or linked to, but they keep a namesake from being taken for them.
    """

    def __init__(self, entities: Iterable[Entity], release: str = "") -> None:
        self.entities = sorted(entities, key=lambda entity: (entity.status == CITED, entity.id))
        self._size = sum(entity.status != CITED for entity in self.entities)
        self.release = release
        self.position = {entity.id: position for position, entity in enumerate(self.entities)}

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Entity]:
        return islice(self.entities, self._size)

    def __contains__(self, id: object) -> bool:
        return isinstance(id, str) and self.position.get(id, self._size) < self._size

    def __getitem__(self, id: str) -> Entity:
        return self.entities[self.position[id]]

    def related(self, entity: Entity, edge_type: str) -> list[Entity]:
        return [self[target] for target in entity.targets(edge_type) if target in self]

    def current(self, id: str, or_cited: bool = False) -> Entity | None:
        """The record that stands for an id in this release: a withdrawn one gives way to its only successor.

        An inactive record stays, since the organisation did exist and old articles name it.
        """
        seen = set()
        while id in (self.position if or_cited else self) and id not in seen:
            seen.add(id)
            entity = self[id]
            if entity.status != "withdrawn":
                return entity
            if len(successors := entity.targets("successor")) != 1:
                break
            id = successors[0]
        return None
