"""What a batch would change in the term list. It only adds, unless it is told to replace the list."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from django.utils import timezone

from curation.actions.recount import fold
from curation.actions.writing import insert_in_chunks, insert_rows, refresh_statistics, update_rows
from curation.errors import Refused, Stale
from curation.formats.batch import Batch, TermRecord
from curation.formats.headers import caseless
from curation.formats.problems import Problems, quoted
from curation.formats.term_lists import share_a_name
from curation.models import Job, Term, TermChange, User
from curation.queries.terms import Wording, terms_version

FIELDS = (*Wording._fields, "folded", "has_maker")


def row_of(wording: Wording) -> tuple[Any, ...]:
    """The values of `FIELDS`."""
    folded = fold("|".join(["", *wording.names, wording.identifier, *wording.makers, ""]))
    return *wording, folded, bool(wording.makers)


def change_terms(user: User | None, changes: Mapping[int, tuple[Wording, Wording]]) -> None:
    """By id, each term as it was and as it is to be."""
    now, by = timezone.now(), user and user.pk
    rows = [(term, by, now, before._asdict()) for term, (before, _) in changes.items()]
    insert_rows(TermChange, ["term", "user", "created_at", "before"], rows)
    update_rows(Term, FIELDS, [(*row_of(after), term) for term, (_, after) in changes.items()])


class TermsPlan:
    """Answers stay with a stored term, so a term of the files takes its place only if they share a name."""

    def __init__(self, batch: Batch, problems: Problems) -> None:
        self.new: list[Wording] = []
        self.changes: dict[int, tuple[Wording, Wording]] = {}
        self._replacing, self._unchanged = batch.replaces_terms, 0
        if self._replacing and not batch.terms:
            raise Refused("These files hold no term list to replace the study's with.")
        if batch.terms:
            self._version = terms_version()
            self._compare(batch.terms, problems)

    @property
    def counts(self) -> dict[str, int]:
        removed = sum(after.removed for _, after in self.changes.values())
        updated = len(self.changes) - removed
        return {"new": len(self.new), "updated": updated, "removed": removed, "unchanged": self._unchanged}

    def stage(self, job: Job) -> Iterator[int]:
        return insert_in_chunks(Term, [*FIELDS, "staged_by"], ((*row_of(each), job.pk) for each in self.new))

    def publish(self, job: Job) -> None:
        if not self.new and not self.changes:
            return
        if terms_version() != self._version:
            raise Stale("Someone has just edited the term list. Load the files again.")
        Term.with_staged.filter(staged_by=job).update(staged_by=None)
        change_terms(job.started_by, self.changes)
        refresh_statistics(Term)

    def _compare(self, records: Mapping[str, TermRecord], problems: Problems) -> None:
        rows = Term.objects.order_by("id").values_list("id", *Wording._fields)
        free = {row[0]: Wording(*row[1:]) for row in rows.iterator()}
        listed = {each.identifier: term for term, each in free.items() if not each.removed}
        strangers = {}
        for identifier, record in records.items():
            stored = free.get(term := listed.get(identifier, 0))
            if stored and (stored.names[0] == record.names[0] or share_a_name(stored.names, record.names)):
                self._update(term, free.pop(term), identifier, record)
            elif stored and not self._replacing:
                problems.add(
                    record.place,
                    "id",
                    f"the study's {quoted(identifier)} is {quoted(stored.names[0])}. To add a synonym, list that name "
                    "too. Otherwise give this term another id, or replace the whole list.",
                )
            else:
                strangers[identifier] = record

        leaving = {term: each for term, each in free.items() if each.removed or self._replacing}
        bearers = {caseless(name): term for term, each in leaving.items() for name in each.names}
        # A term's own name says more than a synonym does.
        bearers |= {caseless(each.names[0]): term for term, each in leaving.items()}
        for identifier, record in strangers.items():
            namesakes = (bearers.get(caseless(name), 0) for name in record.names if bearers)
            if term := next((each for each in namesakes if each in leaving), 0):
                self._update(term, leaving.pop(term), identifier, record)
            else:
                self.new.append(Wording(identifier, record.names, record.kind, record.makers))
        self.changes |= {
            term: (each, each._replace(removed=True)) for term, each in leaving.items() if not each.removed
        }

    def _update(self, term: int, stored: Wording, identifier: str, record: TermRecord) -> None:
        wording = Wording(identifier, record.names, record.kind, record.makers)
        if not self._replacing:
            names, makers = _joined(stored.names, record.names), _joined(stored.makers, record.makers)
            wording = Wording(identifier, names, record.kind or stored.kind, makers)
        if wording == stored:
            self._unchanged += 1
        else:
            self.changes[term] = stored, wording


def _joined(first: Iterable[str], second: Iterable[str]) -> list[str]:
    return list(dict.fromkeys([*first, *second]))
