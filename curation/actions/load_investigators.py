"""What a batch adds to the investigators queue. Only an article with a group author costs anything here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from curation.actions.load_planned import PlannedArticle
from curation.actions.writing import chunk_transaction, insert_rows
from curation.formats.articles.record import Record
from curation.formats.batch import Batch
from curation.formats.problems import counted
from curation.models import InvestigatorSource
from curation.queries.investigators import Passage, digest_of, proposal_of
from linking.text.investigators import Zone, find_zones, names_in

GROUPS, TAGGED = "collective_names", "investigators"
# A row holds an article's whole text.
SOURCES_AT_ONCE = 25


@dataclass(slots=True)
class _Source:
    tagged: str
    # Where the record with its zones lies. None keeps the zones that the study has.
    offset: int | None = None
    digest: str = ""
    earlier: int | None = None


class InvestigatorsPlan:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        # By article identifier. After `compare`, only those that are to be written.
        self.sources: dict[str, _Source] = {}
        self.counts: dict[str, int] = {}
        # Of those that the study has already.
        self._stored_ids: dict[str, int] = {}
        self._unsplit: dict[str, Record] = {}
        self._pages_used = 0

    def add(self, article: PlannedArticle, offsets: Sequence[int] = ()) -> None:
        """Call this once the article has taken its records, which lie at these offsets."""
        if GROUPS not in article.fields and not (offsets and TAGGED in article.fields):
            return
        records = {offset: self._batch.records.read(offset) for offset in offsets}
        lists = sorted(each.get(TAGGED, "") for each in (article.fields, *(r.fields for r in records.values())))
        source = self.sources.setdefault(article.identifier, _Source(max(lists, key=_length)))
        if article.id:
            self._stored_ids[article.identifier] = article.id
        self._pages_used += sum(record.source == "HTML" for record in records.values())
        texts = [(r.source == "JATS", len(r.zones or ()), r.where, at) for at, r in records.items() if r.has_full_text]
        if texts and (record := records[offset := max(texts)[-1]]).zones is None:
            self._unsplit[article.identifier] = record
        elif texts:
            source.offset, source.digest = offset, digest_of(record.zones)

    def compare(self) -> None:
        self._split_late()
        stored = InvestigatorSource.objects.filter(current=True)
        rows = stored.values_list("article__identifier", "id", "digest", "tagged") if self.sources else ()
        unchanged = 0
        for identifier, pk, digest, tagged in rows:
            if source := self.sources.get(identifier):
                source.earlier, source.tagged = pk, max(tagged, source.tagged, key=_length)
                if source.digest in ("", digest):
                    source.offset, source.digest = None, digest
                    if source.tagged == tagged:
                        del self.sources[identifier]
                        unchanged += 1
        self.sources = {key: each for key, each in self.sources.items() if each.digest or each.tagged}
        updated = sum(each.earlier is not None for each in self.sources.values())
        self.counts = {"new": len(self.sources) - updated, "updated": updated, "unchanged": unchanged}

    def notes(self, pages: int) -> Iterator[str]:
        """`pages` is how many saved pages found their article."""
        if unused := pages - self._pages_used:
            yield (
                f"Nothing is taken from {counted(unused, 'saved page')} whose article shows no group author. If it has "
                f"one, load the page with a table of article_id and {GROUPS}."
            )

    def stage(self, article_ids: dict[str, Any], job: int) -> Iterator[int]:
        """Find the zones and write the rows, yielding the running count."""
        fields = ["article", "staged_by", "file", "digest", "proposal", "tagged", "zones"]
        article_ids = article_ids | self._stored_ids
        rows = ((article_ids[identifier], job, *self._row(each)) for identifier, each in self.sources.items())
        done = 0
        while chunk := list(islice(rows, SOURCES_AT_ONCE)):
            with chunk_transaction():
                insert_rows(InvestigatorSource, fields, chunk)
            yield (done := done + len(chunk))

    def publish(self, job: int) -> None:
        if self.sources:
            earlier = [each.earlier for each in self.sources.values() if each.earlier]
            InvestigatorSource.objects.filter(id__among=earlier).update(current=False)
            InvestigatorSource.with_staged.filter(staged_by=job).update(staged_by=None)

    def _split_late(self) -> None:
        """Read again the JATS files that name no group themselves, where another source does."""
        wanted = {_known_by(record): identifier for identifier, record in self._unsplit.items()}
        for record in self._batch.read_again({where for where, _ in wanted}) if wanted else ():
            if identifier := wanted.get(_known_by(record)):
                source = self.sources[identifier]
                source.offset, source.digest = self._batch.records.keep(record), digest_of(record.zones)

    def _row(self, source: _Source) -> tuple[Any, ...]:
        file, passages = "", list[Passage]()
        if source.offset is not None:
            record = self._batch.records.read(source.offset)
            file, passages = record.where.partition(", line ")[0][-255:], _passages(record.zones or [])
        elif source.earlier:
            file, zones = InvestigatorSource.objects.values_list("file", "zones").get(pk=source.earlier)
            passages = [Passage(*zone) for zone in zones]
        proposal = proposal_of(source.tagged, passages, source.digest)
        return file, source.digest, proposal, source.tagged, passages


def _passages(zones: list[Zone]) -> list[Passage]:
    """With the names in every zone, so that adding one in the queue waits for nothing."""
    found = {each.index: each for each in find_zones(zones)}
    return [
        Passage(zone.text, zone.kind, zone.heading, round(found[index].probability, 3), found[index].names)
        if index in found
        else Passage(zone.text, zone.kind, zone.heading, None, list(zone.names) or names_in(zone.text))
        for index, zone in enumerate(zones)
    ]


def _known_by(record: Record) -> tuple[str, str]:
    # Several articles can share a line.
    return record.where, digest_of(record.fields)


def _length(tagged: str) -> int:
    return len(tagged.splitlines())
