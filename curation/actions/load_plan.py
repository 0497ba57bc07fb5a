"""What loading a batch would do, worked out without writing. The preview and the import share it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from curation.actions.load_answers import AnswerReader, build_on_stored
from curation.actions.load_articles import Roster, lack_of
from curation.actions.load_codings import PlannedCoding, PlannedTie, digest
from curation.actions.load_consensus import ConsensusPlan
from curation.actions.load_decisions import DecisionsPlan
from curation.actions.load_gold import GoldPlan
from curation.actions.load_h_indices import PlannedHIndices
from curation.actions.load_joins import JoinsPlan
from curation.actions.load_marked import MarkedTies
from curation.actions.load_planned import PlannedArticle
from curation.actions.load_questions import QuestionsPlan
from curation.actions.load_terms import TermsPlan
from curation.actions.load_types import Mapping, Types
from curation.errors import Refused
from curation.formats import limits
from curation.formats.batch import Batch, CodingRecord
from curation.formats.headers import caseless, fold
from curation.formats.problems import Place, Problems, counted, quoted
from curation.models import Article, Coding, User
from linking.names.normalise import tidy

NEW, CORRECTED, UNCHANGED, OUTDATED, BLIND = "new", "corrected", "unchanged", "outdated", "blind"


class StoredCoding(NamedTuple):
    id: int
    digest: str
    current: bool


class Plan:
    """Making one raises `BadInput` if the batch cannot be loaded whole."""

    def __init__(self, batch: Batch, require: int | None = None, mappings: Sequence[Mapping] = ()) -> None:
        if require is not None and not 1 <= require <= limits.REQUIRED_CODINGS:
            raise Refused(f"An article can require from 1 to {limits.REQUIRED_CODINGS} codings.")
        self.batch, self.require, self.notes = batch, require, list(batch.notes)
        self.types = Types(batch.codings, mappings, batch.gold)
        self._problems = Problems()
        self._roster = Roster(batch, self._problems, require)
        self.unheld, self.arrivals = self._roster.unheld, self._roster.arrivals
        self.articles = list(self._roster.articles.values())
        self._marked = MarkedTies(batch, self._roster, self._problems)
        self._names: dict[str, str] = {}
        self._authorless: list[Place] = []
        self.questions = QuestionsPlan(batch.questions, self._problems)
        self._answers = AnswerReader(self.questions.by_key, batch.codings, self._problems)
        given = self._given_codings()
        self.coder_ids = self._coder_ids()
        self.new_coders = self._new_coders()
        self.gold = GoldPlan(batch.gold, self.types.organisations, self._problems)
        self.decisions = DecisionsPlan(batch.decisions, self._roster.identifiers, self._problems)
        self.terms = TermsPlan(batch, self._problems)
        self.joins = JoinsPlan(batch, self._roster, self._problems)
        self.notes += self.joins.notes + self.gold.notes + self.decisions.notes
        self._problems.check()

        # Only those that are to be written.
        self.codings: list[PlannedCoding] = []
        self.closing: list[PlannedArticle] = []
        self.waiting = self.unheld["new articles"] if require else 0
        self.outcomes = Counter[str]()
        self._compare({key: coding for key, coding in given.items() if not coding.record.is_consensus})
        consensuses = [coding for coding in given.values() if coding.record.is_consensus]
        self.consensus = ConsensusPlan(consensuses, self.closing, self._problems)
        self._problems.check()
        self.notes += self.consensus.notes
        self._add_notes()
        self.h_indices = PlannedHIndices(batch)
        self.notes += self.h_indices.notes
        self.investigators = self._roster.investigators
        self.investigators.compare()
        self.notes += self.investigators.notes(self._roster.pages)

    @property
    def reveals_codings(self) -> bool:
        recoded = (coding.article.status != Article.Status.OPEN for coding in self.codings)
        return bool(self.closing or self.consensus.new) or any(recoded)

    def _given_codings(self) -> dict[tuple[PlannedArticle, str], PlannedCoding]:
        given: dict[tuple[PlannedArticle, str], PlannedCoding] = {}
        for record in self.batch.codings:
            if article := self._roster.article(record.article, record.place):
                ties = self._ties(article, record)
                coding = PlannedCoding(record, article, ties, record.fields, digest(ties, record.fields))
                self._answers.take_from(coding)
                # An article has one consensus, whoever made it.
                whose = "" if record.is_consensus else record.coder_key
                if (other := given.setdefault((article, whose), coding)) is not coding and coding.only_answers:
                    self._answers.join(other, coding)
                elif other.digest != coding.digest:
                    message = f"{quoted(record.coder)} codes article {quoted(record.article)} differently at "
                    self._problems.add(record.place, "coder", f"{message}{other.record.place}. Keep one, or join them.")
        return given

    def _ties(self, article: PlannedArticle, record: CodingRecord) -> list[PlannedTie]:
        ties: dict[tuple[object, ...], PlannedTie] = {}
        for tie in self._marked.ties(article, record, record.marked) if record.marked else record.ties:
            author = self._roster.authors.subject(article, tie, record.place.origin)
            relationship = self.types.relationships[tie.relationship]
            type_ = self.types.organisations[tie.organisation_type].pk if tie.organisation_type else None
            if (name := self._names.get(tie.organisation)) is None:
                name = self._names[tie.organisation] = tidy(tie.organisation)
            if author is None and not relationship.about_study:
                self._authorless.append(Place(record.place.origin, tie.row))
            key = (author, relationship.pk, tie.organisation, name, type_)
            if tie.span and tie.span[1] > len(article.statement):
                message = f"the statement of article {quoted(article.identifier)} ends before {tie.span[1]}."
                self._problems.add(Place(record.place.origin, tie.row), "span_end", message)
            ties.setdefault((*key, *tie.fields.items()), PlannedTie(*key, tie.fields, tie.span, row=tie.row))
        return list(ties.values())

    def _coder_ids(self) -> dict[str, int]:
        users = User.objects.order_by("-id").values_list("username", "id")
        return {caseless(username): user for username, user in users}

    def _new_coders(self) -> dict[str, str]:
        new: dict[str, str] = {}
        spelt = {fold(key): key for key in self.coder_ids}
        for record in self.batch.codings:
            if (key := record.coder_key) not in self.coder_ids and key not in new:
                new[key] = record.coder
                # A slip would make a second coder, and so close an article that should stay blind.
                if (other := spelt.setdefault(fold(key) or key, key)) != key:
                    message = f"{quoted(record.coder)} differs from {quoted(other)} only in spaces or punctuation."
                    self._problems.add(record.place, "coder", f"{message} Spell one person alike, and two apart.")
        return new

    def _compare(self, given: dict[tuple[PlannedArticle, str], PlannedCoding]) -> None:
        # This reads past the blinding, so nothing that depends on an open article's codings may reach `outcomes`.
        stored: dict[int | None, dict[int | None, list[StoredCoding]]] = defaultdict(dict)
        rows = Coding.objects.filter(article_id__among=[a.id for a in self.articles if a.id], is_consensus=False)
        for row in rows.values_list("article_id", "coder_id", "id", "digest", "current"):
            stored[row[0]].setdefault(row[1], []).append(StoredCoding(*row[2:]))
        outcomes: dict[PlannedArticle, list[str]] = defaultdict(list)
        corrections: dict[int, PlannedCoding] = {}
        for (article, key), coding in given.items():
            versions = stored[article.id].get(self.coder_ids.get(key), [])
            current = next((version for version in versions if version.current), None)
            if current and current.digest == coding.digest:
                outcomes[article].append(UNCHANGED)
            elif any(each.digest in (coding.digest, coding.as_fields) for each in versions if not each.current):
                outcomes[article].append(OUTDATED)
            elif current:
                corrections[current.id] = coding
            elif coding.only_answers:
                message = f"{quoted(coding.record.coder)} has no coding of article {quoted(article.identifier)} to add "
                self._problems.add(coding.record.place, "coder", f"{message}answers to. Load that coding too.")
            else:
                outcomes[article].append(NEW)
                self.codings.append(coding)
        for coding, differs in build_on_stored(corrections, self.questions.by_key):
            outcomes[coding.article].append(CORRECTED if differs else UNCHANGED)
            self.codings += [coding] * differs
        for article in self.articles:
            blind = False
            if article.status == Article.Status.OPEN:
                held = sum(version.current for versions in stored[article.id].values() for version in versions)
                blind = not self._closes(article, held, outcomes[article].count(NEW)) or held > 0
            self.outcomes.update([BLIND] * len(outcomes[article]) if blind else outcomes[article])

    def _closes(self, article: PlannedArticle, held: int, new: int) -> bool:
        if article.practice:
            return False
        if self.require not in (None, article.required_codings):
            article.required_codings, article.changed = self.require, True
        closes = held + new >= article.required_codings if article.required_codings else new > 0
        if closes:
            self.closing.append(article)
        elif article.required_codings:
            self.waiting += 1
        return closes

    def _add_notes(self) -> None:
        self.notes += [f"{quoted(spelling)} becomes an alias of {code.label}." for spelling, code in self.types.aliases]
        if self._authorless:
            self.notes.append(
                f"An author's relationship type has no author in {counted(len(self._authorless), 'row')}, first at "
                f"{self._authorless[0]}. A blank author means the study itself."
            )
        self.notes += self._statement_notes()
        if merged := self.unheld["merged"]:
            self.notes.append(f"Merged {counted(merged, 'record')} with another of the same article.")
        if doubles := [" and ".join(pair) for pair in self._roster.doubles]:
            self.notes.append(
                f"The study has these as two articles, but a file shows them to be one: {_some(doubles)}."
            )
        if self.require and (closed := sum(article.status != Article.Status.OPEN for article in self.articles)):
            self.notes.append(f"The number of codings required does not apply to {counted(closed, 'closed article')}.")

    def _statement_notes(self) -> Iterator[str]:
        lacking = self.unheld + Counter(lack_of(article) for article in self.articles if article.id is None)
        if count := lacking["no statement"]:
            yield (
                f"No statement was found for {counted(count, 'new article')}. That is not “nothing declared”: "
                "until a statement is loaded, such an article goes to no coder and counts only if it has ties."
            )
        if count := lacking["funding only"]:
            yield f"Only a funding statement was found for {counted(count, 'new article')}."
        if replaced := [article.identifier for article in self.articles if article.replaced_statement]:
            yield f"The statement of {counted(len(replaced), 'uncoded article')} is replaced: {_some(replaced)}."
        if kept := self._roster.kept_statements:
            yield (
                f"The files give a different statement for {counted(len(kept), 'article')} whose own was coded or came "
                f"from a table: {_some(kept)}. It is not replaced, and the article's page shows both."
            )


def _some(names: list[str]) -> str:
    return ", ".join(names[:10]) + (f" and {len(names) - 10:,} more" if len(names) > 10 else "")
