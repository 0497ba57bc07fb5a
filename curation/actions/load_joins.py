"""The authors that a batch would join: those in its mappings, and those to whom it gives a second identifier."""

from collections import defaultdict

from curation.actions.load_articles import Roster
from curation.formats.batch import Batch, JoinRecord
from curation.formats.problems import Problems, counted, quoted
from curation.models import Author, AuthorJoin, HIndex, User
from curation.models.articles import LOCAL
from curation.queries.persons import Persons


class JoinsPlan:
    def __init__(self, batch: Batch, roster: Roster, problems: Problems) -> None:
        self._roster, self._problems = roster, problems
        self.notes: list[str] = []
        self._new: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self.counts = {"new": 0, "here already": 0}
        if not batch.joins and not roster.authors.same:
            return
        persons = Persons()
        given = [(record.place.origin, record.same_as, self._identifier(record)) for record in batch.joins]
        for origin, same_as, identifier in dict.fromkeys(given):
            if identifier and identifier != same_as:
                known = persons.of(same_as) == persons.of(identifier)
                self.counts["here already" if known else "new"] += 1
                if not known:
                    self._new[f"Loaded the mapping in {origin}"].append((same_as, identifier))
        # A local identifier that nothing refers to can simply go.
        referred = {*HIndex.objects.filter(author__startswith=LOCAL).values_list("author", flat=True)}
        referred |= {author for author, _ in batch.h_indices} | {each for row in given for each in row[1:]}
        for new, old in dict.fromkeys(roster.authors.same):
            matters = not old.startswith(LOCAL) or old in referred or len(persons.identifiers(old)) > 1
            if matters and persons.of(new) != persons.of(old):
                self.counts["new"] += 1
                self._new["Loaded two identifiers for one line of a byline"].append((new, old))
        self._note_strangers({identifier for *_, identifier in given if identifier})

    def publish(self, user: User | None) -> None:
        for summary, pairs in self._new.items():
            AuthorJoin.objects.create(user=user, summary=f"{summary}: {counted(len(pairs), 'join')}", groups=pairs)

    def _identifier(self, record: JoinRecord) -> str:
        if record.identifier or (article := self._roster.article(record.article, record.place)) is None:
            return record.identifier
        if len(found := self._roster.authors.named(article, record.name)) != 1:
            message = (
                f"article {quoted(record.article)} has {counted(len(found), 'author')} called {quoted(record.name)}."
            )
            self._problems.add(record.place, "author_name", f"{message} Give the author_id.")
        return found[0].identifier if found else ""

    def _note_strangers(self, identifiers: set[str]) -> None:
        if not identifiers:
            return
        identifiers -= {each for article in self._roster.articles.values() for each in article.authors}
        if identifiers := identifiers.difference(Author.objects.values_list("identifier", flat=True).iterator()):
            self.notes.append(
                f"The mapping has {counted(len(identifiers), 'author')} whom the study does not list yet, such as "
                f"{quoted(min(identifiers))}. Each takes effect when that author arrives."
            )
