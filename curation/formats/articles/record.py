"""What one source says of one article."""

import pickle
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING, NamedTuple
from weakref import finalize

from curation.formats import limits
from curation.formats.articles.identifiers import keys_of
from curation.formats.headers import fold
from curation.formats.problems import BadInput

if TYPE_CHECKING:
    from linking.text.investigators import Zone

_YEAR = re.compile(r"(?<!\d)(?:1[6-9]|2[01])\d\d(?!\d)")
_IN_MEMORY_BYTES = 4_000_000


class Person(NamedTuple):
    # "Surname, Given", where the source tells them apart.
    name: str
    affiliation: str = ""
    orcid: str = ""
    corresponding: bool = False
    scopus_id: str = ""


@dataclass(slots=True)
class Record:
    # The file, and the line or row.
    where: str
    source: str
    fields: dict[str, str]
    authors: list[Person] = field(default_factory=list)
    competing: str = ""
    funding: str = ""
    # The full text. JATS is split only if it has a group author.
    zones: "list[Zone] | None" = None

    @property
    def has_full_text(self) -> bool:
        return self.source in ("JATS", "HTML")

    def check(self) -> None:
        most = limits.AUTHORS_PER_ARTICLE
        if len(self.authors) > most:
            raise BadInput(f"{self.where}: this article has {len(self.authors):,} authors, and the limit is {most:,}.")
        longest = max((author.name for author in self.authors), key=len, default="")
        for text, limit, what in (
            (self.competing + self.funding, limits.STATEMENT_CHARACTERS, "a statement"),
            (longest, limits.NAME_CHARACTERS, "a name"),
            (self.fields.get("accession", ""), limits.IDENTIFIER_CHARACTERS, "an identifier"),
        ):
            if len(text) > limit:
                raise BadInput(f"{self.where}: {limits.too_long(text, limit, what)}")

    def identify(self) -> dict[str, str]:
        """Drop blank fields and respell the identifiers. One that has none is known by its title, year and author."""
        keys = keys_of("", self.fields)
        self.fields = {name: text for name, text in self.fields.items() if text and name not in _RESPELT} | keys
        if not keys:
            if "title" not in self.fields:
                raise BadInput(f"{self.where}: this article has no DOI, PMID, PMCID or title to know it by.")
            known = [self.fields["title"], self.fields.get("year", ""), *(each.name for each in self.authors[:1])]
            digest = blake2b(fold(" ".join(known)).encode(), digest_size=6).hexdigest()
            keys["accession"] = self.fields["accession"] = f"title-{digest}"
        return keys


_RESPELT = ("pmid", "pmcid", "doi")


class Records:
    """Kept in a temporary file, so that memory holds only each record's identifiers."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        finalize(self, self._file.close)
        # Where each record lies, and what it can be matched by.
        self.index: list[tuple[int, dict[str, str]]] = []

    def add(self, record: Record) -> None:
        record.check()
        keys = record.identify()
        self.index.append((self.keep(record), keys))

    def keep(self, record: Record) -> int:
        """Where it lies. It is not in the index."""
        offset = self._file.seek(0, 2)
        self._file.write(pickle.dumps(record))
        return offset

    def read(self, offset: int) -> Record:
        self._file.seek(offset)
        return pickle.load(self._file)


def year_in(text: str) -> str:
    return found[0] if (found := _YEAR.search(text)) else ""


def joined(parts: Iterable[str], separator: str = "\n") -> str:
    """Each part once, and none that is blank."""
    return separator.join(dict.fromkeys(filter(None, parts)))


def listed(people: Iterable[Person]) -> str:
    """A line for each, as `name | affiliation | ORCID`."""
    return "\n".join(" | ".join(person[:3]).rstrip(" |") for person in people if person.name)


def with_corresponding(authors: list[Person], address: str) -> list[Person]:
    """Mark the authors whom an address starts with, as "Ash, A.B.", "Ash AB" or "A.B. Ash"."""
    words = re.findall(r"[^\W\d_]+", address)[:6]
    initials = "".join(word if word.isupper() else word[0] for word in words).casefold()
    opening = " ".join(["", *words, ""]).casefold()

    def fits(name: str) -> bool:
        surname, _, given = name.casefold().partition(", ")
        return " ".join(["", *re.findall(r"[^\W\d_]+", surname), ""]) in opening and given[:1] in initials

    fitting = [author for author in authors if fits(author.name)] if words else []
    return [author._replace(corresponding=True) if [author] == fitting else author for author in authors]
