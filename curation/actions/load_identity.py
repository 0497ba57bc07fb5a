"""Tell which records, from whatever source, are one article."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from django.db.models.fields.json import KT

from curation.formats.articles.identifiers import KEYS, keys_of
from curation.formats.articles.pages import Page
from curation.models import Article

# The article's field that lists a team's own identifiers for it, one on each line.
OTHER_IDS = "other_ids"


@dataclass(slots=True, eq=False)
class Identity:
    # Blank for a new article, until all its records are known.
    identifier: str
    keys: dict[str, str]
    # Where its records lie.
    offsets: list[int] = field(default_factory=list)


class Identities:
    """Two that share a DOI, PMID or PMCID are one, unless a surer key differs: abstracts can share a DOI."""

    def __init__(self) -> None:
        self._by_key: dict[tuple[str, str], Identity] = {}
        self._by_identifier: dict[str, Identity] = {}
        self._all: list[Identity] = []
        # Pairs of the study's articles that a record shows to be one.
        self.doubles: list[tuple[str, str]] = []
        names = (*KEYS, OTHER_IDS)
        rows = Article.at_desk.order_by("id").values_list("identifier", *(KT(f"fields__{name}") for name in names))
        for identifier, *values, others in rows.iterator():
            identity = self.add(identifier, dict(zip(KEYS, values, strict=True)))
            for other in str(others or "").splitlines():
                self._by_identifier.setdefault(other, identity)

    def add(self, identifier: str, fields: Mapping[str, str | None]) -> Identity:
        if (identity := self._by_identifier.get(identifier)) is None or identity.identifier != identifier:
            identity = self._by_identifier[identifier] = Identity(identifier, {})
            self._all.append(identity)
        self._learn(identity, keys_of(identifier, fields))
        return identity

    def find(self, identifier: str, fields: Mapping[str, str], but: Collection[str] = ()) -> str | None:
        """The identifier of the article that a table means, if it is known."""
        if identity := self._by_identifier.get(identifier):
            return identity.identifier
        found = (each.identifier for each in self._matches(keys_of(identifier, fields)))
        return next((each for each in found if each not in but), None)

    def place(self, index: list[tuple[int, dict[str, str]]]) -> list[Identity]:
        """The articles that the records are about, each with its identifier."""
        for offset, keys in index:
            matches = sorted(self._matches(keys), key=lambda match: not match.identifier)
            if not matches:
                matches = [Identity("", {})]
                self._all += matches
            identity, *others = matches
            identity.offsets.append(offset)
            self._learn(identity, keys)
            for other in others:
                if other.identifier:
                    self.doubles.append((identity.identifier, other.identifier))
                elif _agree(identity.keys, other.keys):
                    identity.offsets += other.offsets
                    other.offsets = []
                    self._by_key |= {key: identity for key in other.keys.items() if self._by_key[key] is other}
                    self._learn(identity, other.keys)
        placed = [identity for identity in self._all if identity.offsets]
        for identity in placed:
            if not identity.identifier:
                identity.identifier = next(each for each in _choices(identity.keys) if each not in self._by_identifier)
                self._by_identifier[identity.identifier] = identity
        return placed

    def place_page(self, page: Page) -> Identity | None:
        """By its citation tags, or else by its file's name, unless the tags show it to be another article."""
        named = (self._by_identifier.get(self.find(each, {}) or "") for each in page.identifiers)
        found = self._matches(page.keys) or [each for each in named if each and _agree(each.keys, page.keys)]
        if found:
            found[0].offsets.append(page.offset)
        return next(iter(found), None)

    def _matches(self, keys: dict[str, str]) -> list[Identity]:
        found = dict.fromkeys(self._by_key[key] for key in keys.items() if key in self._by_key)
        return [identity for identity in found if _agree(identity.keys, keys)]

    def _learn(self, identity: Identity, keys: dict[str, str]) -> None:
        identity.keys = keys | identity.keys
        for key in keys.items():
            self._by_key.setdefault(key, identity)


def _agree(ours: dict[str, str], theirs: dict[str, str]) -> bool:
    return next((ours[key] == theirs[key] for key in KEYS if key in ours and key in theirs), True)


def _choices(keys: dict[str, str]) -> Iterator[str]:
    key = next(key for key in ("pmid", "doi", "pmcid", "accession") if key in keys)
    yield keys[key]
    # A team's own numbering may have taken it.
    yield f"{key.upper()}:{keys[key][:240]}"
    for number in range(2, 10**6):
        yield f"{keys[key][:240]} ({number})"
