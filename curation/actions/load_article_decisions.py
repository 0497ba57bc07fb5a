"""Another study's decisions about an article's terms and investigators, and about makers."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from curation.actions.investigators import checked_people, store_answer
from curation.actions.list_investigators import adopt_exported
from curation.actions.load_terms import FIELDS, row_of
from curation.errors import Refused
from curation.formats.articles.record import listed
from curation.formats.batch import DecisionRecord
from curation.formats.headers import caseless
from curation.models import Article, Decision, FocusAnswer, InvestigatorSource, Name, Term
from curation.queries import focus, investigators
from curation.queries.terms import Wording

Kind = Decision.Kind
OF_ONE_ARTICLE = (Kind.FOCUS, Kind.INVESTIGATORS)
# What a decision is about, and what it says of that.
_Said = tuple[tuple[object, ...], object]


class _Terms:
    """Two studies may number their terms differently, so a term is known by its name."""

    def __init__(self, records: Sequence[DecisionRecord]) -> None:
        wanted = {caseless(name) for record in records for _, name, _ in record.terms}
        self._bearers: dict[str, list[tuple[bool, str, bool, int]]] = defaultdict(list)
        rows = Term.objects.values_list("id", "identifier", "names", "removed").iterator() if wanted else ()
        for term, identifier, names, removed in rows:
            for name in wanted.intersection(map(caseless, names)):
                self._bearers[name].append((removed, identifier, name != caseless(names[0]), term))

    def find(self, identifier: str, name: str) -> int | None:
        bearers = self._bearers[caseless(name)]
        ranked = ((removed, own != identifier, is_synonym, term) for removed, own, is_synonym, term in bearers)
        return min(ranked)[-1] if bearers else None

    def keep(self, identifier: str, name: str) -> int:
        """One that the study lacks is stored as removed, so a list that names it brings it back with its answers."""
        if (term := self.find(identifier, name)) is None:
            row = row_of(Wording(identifier, [name], "", [], removed=True))
            term = Term.objects.create(**dict(zip(FIELDS, row, strict=True))).pk
            self._bearers[caseless(name)].append((True, identifier, False, term))
        return term


def fault_in(record: DecisionRecord) -> tuple[str, str] | None:
    """The column at fault and why."""
    needed: dict[str, dict[str, object]] = {
        Kind.FOCUS.value: {"article_id": record.article, "terms": record.terms},
        Kind.INVESTIGATORS.value: {"article_id": record.article, "proposal": record.proposal},
        Kind.MAKER.value: {"value": record.value},
    }
    if column := next((column for column, given in needed.get(record.kind, {}).items() if not given), None):
        return column, "this is blank, and a decision of this kind needs it."
    if len(record.proposal) > InvestigatorSource.PROPOSAL_CHARACTERS:
        return "proposal", "this is not as the export writes it."
    try:
        checked_people(record.investigators)
    except Refused as refusal:
        return "investigators", str(refusal)
    return None


def overriding_answers(records: Sequence[DecisionRecord], theirs: Collection[int]) -> Iterator[int]:
    """The positions of those that differ from an answer in force, unless that is one of `theirs`."""
    terms, own = _Terms(records), {about: (said, decision) for (about, said), decision in _in_force()}
    for index, record in enumerate(records):
        for about, said in _says(record, terms):
            if about in own and own[about][0] != said and own[about][1] not in theirs:
                yield index


def _says(record: DecisionRecord, terms: _Terms) -> list[_Said]:
    if record.kind == Kind.MAKER:
        return [((Kind.MAKER, record.value), set(record.credits))]
    if record.kind == Kind.INVESTIGATORS:
        return [((Kind.INVESTIGATORS, record.article), set(record.investigators))]
    return [((Kind.FOCUS, record.article, terms.find(*term)), studied) for *term, studied in record.terms]


def _in_force() -> Iterator[tuple[_Said, int]]:
    """Each with its decision, the latest last."""
    for each in Decision.objects.standing().filter(kind=Kind.MAKER).order_by("id"):
        texts = set(Name.objects.filter(id__among=each.credits).values_list("text", flat=True))
        yield ((Kind.MAKER, each.value), texts), each.pk
    lists = investigators.standing_answers().order_by("id")
    for article, names, decision in lists.values_list("decision__article__identifier", "names", "decision"):
        yield ((Kind.INVESTIGATORS, article), set(names)), decision
    answers = focus.standing_answers().order_by("id")
    for article, term, studied, decision in answers.values_list("article__identifier", "term", "focus", "decision"):
        yield ((Kind.FOCUS, article, term), studied), decision


def store_answers(records: Sequence[DecisionRecord], decisions: Sequence[Decision]) -> None:
    terms, answers = _Terms(records), list[FocusAnswer]()
    for record, decision in zip(records, decisions, strict=True):
        if record.kind == Kind.FOCUS:
            answers += (
                FocusAnswer(decision=decision, article_id=decision.article_id, term_id=terms.keep(*term), focus=studied)
                for *term, studied in record.terms
            )
        elif record.kind == Kind.INVESTIGATORS:
            # The other study's full text is not here. This stands for it, and lets the answer be corrected.
            article = Article.objects.defer("statement").get(identifier=record.article)
            alone = not InvestigatorSource.objects.filter(article=article, current=True).exists()
            source = InvestigatorSource.objects.create(article=article, current=alone, proposal=record.proposal)
            people = checked_people(record.investigators)
            adopt_exported(article, people)
            store_answer(decision, source, [], listed(people).splitlines())
    FocusAnswer.objects.bulk_create(answers, batch_size=500)
