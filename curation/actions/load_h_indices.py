"""What a batch would change in the study's h-indices."""

from curation.formats.batch import Batch
from curation.formats.problems import counted, quoted
from curation.models import Author, HIndex


class PlannedHIndices:
    def __init__(self, batch: Batch) -> None:
        # Author, year and value. A correction is a new row too, which replaces the old one when it is published.
        self.rows: list[tuple[str, int, int]] = []
        self.replaced: list[int] = []
        self.notes: list[str] = []
        if batch.h_indices:
            self._compare(batch)
            self._note_strangers(batch)
        self.counts = {
            "new": len(self.rows) - len(self.replaced),
            "updated": len(self.replaced),
            "unchanged": len(batch.h_indices) - len(self.rows),
        }

    def _compare(self, batch: Batch) -> None:
        stored = {row[:2]: row[2:] for row in HIndex.objects.values_list("author", "year", "value", "id")}
        for key, record in sorted(batch.h_indices.items()):
            value, row_id = stored.get(key, (None, None))
            if value != record.value:
                self.rows.append((*key, record.value))
                if row_id:
                    self.replaced.append(row_id)

    def _note_strangers(self, batch: Batch) -> None:
        known = {*Author.objects.values_list("identifier", flat=True), *(each.identifier for each in batch.authors)}
        given = {author for author, _ in batch.h_indices}
        if strangers := given - known:
            self.notes.append(
                f"No article lists {len(strangers):,} of the {counted(len(given), 'author')} with h-indices, such as "
                f"{quoted(min(strangers))}. Their values are kept, and count once an article does."
            )
