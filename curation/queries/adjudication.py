"""The Adjudicate queue, and one article's codings laid side by side."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.crypto import salted_hmac
from rapidfuzz import fuzz

from curation.alignment import Row, Tie, align, pair, side_letters
from curation.answering import Pooled
from curation.models import Article, Author, Code, Dyad, Name, Study, User
from curation.models.questions import Answers
from curation.queries.answer_lines import AnswerLine, answer_lines
from curation.queries.codings import Coded, Side, coded_articles
from curation.queries.questions import as_tags, questions_by_key, with_outside_text
from curation.queries.recoding import waiting_recodings
from curation.queries.spans import Spans
from curation.queries.visible import visible_codings
from curation.settling import answering_sides, answers_in, article_answers
from linking.text.sentences import Passage, Statement, spells

# Below this, two leftover names are shown as different organisations and not as two spellings.
SPELT_ALIKE = 70


def disputed_articles() -> QuerySet[Article]:
    return Article.objects.filter(status=Article.Status.DISPUTED)


def next_article(user: User, own: list[int], taken: list[int], after: int) -> int | None:
    """The one already in hand, else the next that this person did not code, else the next at all."""
    # Settling an article before its recodings are in would be wasted, and would show a recoder the others' answers.
    ready = disputed_articles().exclude(id__in=waiting_recodings().values("article_id"))
    free = ready.exclude(id__among=taken).order_by("id").values_list("id", flat=True)
    coded_it = Exists(visible_codings().filter(article=OuterRef("pk"), coder=user, is_consensus=False))
    others = free.filter(~coded_it)
    choices = [
        free.filter(id__among=set(own) - {after}),
        others.filter(id__gt=after),
        others.filter(id__lt=after),
        free.filter(id__gt=after),
        free,
    ]
    return next(filter(None, (choice.first() for choice in choices)), None)


@dataclass(frozen=True)
class Cell:
    relationship: Code
    name: Name | None
    organisation_type: Code | None
    answers: Answers
    # The answers in words, each with whether the coders differ on it.
    tags: list[tuple[str, bool]] = field(compare=False)

    def entry(self, author: Author | None) -> dict[str, Any]:
        return {
            "author": author and author.pk,
            "relationship": self.relationship.pk,
            "organisation": self.name.text if self.name else "",
            "organisation_type": self.organisation_type and self.organisation_type.pk,
            "answers": self.answers,
        }


@dataclass
class Line:
    """A row of the alignment, ready to show."""

    # Lets the browser's draft find this row again, while its sides and the article's consensus are the same.
    key: str
    author: Author | None
    cells: list[Cell | None]
    conflicts: list[str]
    names_differ: bool
    # The two names that may be one organisation, where the row hangs on that question.
    names: tuple[int, int] | None
    passage: Passage | None
    # The more used spelling, with an organisation type if any coder gave one, and the answers that none contradicts.
    best: Cell
    # Each side's answers to the questions on which they differ, where they differ on nothing else.
    only_answers: dict[str, list[str]]

    @property
    def sides(self) -> list[tuple[str, Cell | None, Cell | None]]:
        """Each side's letter and cell, with the cell to mark its differences from."""
        rivals = [next((other for other in self.cells if other and other != cell), cell) for cell in self.cells]
        return list(zip(side_letters(len(self.cells)), self.cells, rivals, strict=True))

    @property
    def is_one_sided(self) -> bool:
        return sum(map(bool, self.cells)) == 1

    @property
    def distinct(self) -> list[Cell]:
        """What keeping every side comes to. A tie that several coders gave is kept once, however they spelt it."""
        ties = defaultdict(list)
        for cell in filter(None, self.cells):
            ties[cell.relationship, cell.name if self.names_differ else None, frozenset(cell.answers.items())].append(
                cell
            )
        kept = []
        for cells in ties.values():
            types = list(dict.fromkeys(filter(None, (cell.organisation_type for cell in cells))))
            kept += [replace(_best(cells), organisation_type=each) for each in types] or [_best(cells)]
        return kept


def _is_placeholder(name: Name) -> bool:
    return name.mark == Name.Mark.PLACEHOLDER


def _best(cells: list[Cell]) -> Cell:
    usual = max(cells, key=lambda cell: (not _is_placeholder(cell.name), *cell.name.standing) if cell.name else ())
    return replace(usual, organisation_type=next(filter(None, (c.organisation_type for c in cells)), None))


@dataclass
class Comparison:
    version: str
    authors: list[Author]
    conflicts: list[Line]
    agreed: list[Line]
    answers: list[AnswerLine]
    # The statement, and any outside text that a coder pasted.
    text: str


def compare(article: Article, study: Study) -> Comparison | None:
    coded = next(coded_articles([article.pk], study.grouping_id), None)
    if coded is None:
        return None
    sides, questions = _shuffled(coded, coded.sides), questions_by_key()
    text = with_outside_text(article.statement, article_answers(coded).agreed)
    authors = {author.pk: author for author in article.authors.defer("fields").order_by("investigator", "name", "id")}
    codes = Code.objects.in_bulk()
    wanted = {tie.name for side in sides for tie in side.ties if tie.name}
    stored = Name.objects.filter(id__among=wanted).only("text", "folded", "uses", "verbatim", "mark")
    names = {name.pk: name for name in stored}
    doubtful = Dyad.objects.filter(article=article).values_list("run_id", "state", "name_a_id", "name_b_id")
    proposed = {(a, b) for run, state, a, b in doubtful if run == study.grouping_id and state == Dyad.State.DOUBTFUL}

    def likeness(a: int, b: int) -> float:
        return 100 if pair(a, b) in proposed else fuzz.ratio(names[a].folded, names[b].folded)

    def cell(tie: Tie, answers: Answers, pooled: Pooled) -> Cell:
        tags = [
            (tag, key in pooled.disputed)
            for key in questions
            if key in answers
            for tag in as_tags(questions, {key: answers[key]})
        ]
        return Cell(
            codes[tie.relationship], names.get(tie.name or 0), codes.get(tie.organisation_type or 0), answers, tags
        )

    consensus = coded.consensus.coding if coded.consensus else None
    statement, spans, lines = Statement(text), Spans(article), []
    for row in align([side.ties for side in sides], coded.linked, likeness):
        author, own = authors.get(row.ties[0].author or 0), answers_in(row, sides)
        pooled = coded.pooling.pool(own)
        # Whichever side is taken keeps what only the other answered, unless they may mean different relations.
        common = {} if row.names_differ or row.relationships_differ else pooled.agreed
        cells = [tie and cell(tie, {**each, **common}, pooled) for tie, each in zip(row.cells, own, strict=True)]
        given = sorted({tie.name for tie in row.ties if tie.name})
        differing = (given[0], given[1]) if row.names_differ and len(given) == 2 else None
        may_be_same = (
            not (row.relationships_differ or pooled.disputed)
            and len({_is_placeholder(names[name]) for name in given}) == 1
        )
        texts = sorted((names[name] for name in given), key=lambda name: not spells(text, name.text))
        passages = (statement.passage(name.text, author.name if author else "") for name in texts)
        marked = next(filter(None, (spans.of(tie.name, tie.author, tie.relationship) for tie in row.ties)), None)
        lines.append(
            Line(
                key=hashlib.blake2b(
                    f"{consensus} {row.cells}{pooled if any(own) else ''}".encode(), digest_size=6
                ).hexdigest(),
                author=author,
                cells=cells,
                conflicts=_conflicts(row, bool(differing and likeness(*differing) >= SPELT_ALIKE))
                + [questions[key].label.lower() for key in pooled.disputed],
                names_differ=row.names_differ,
                names=differing if may_be_same else None,
                passage=statement.around(*marked) if marked else next(filter(None, passages), None),
                best=_best([cell(tie, pooled.agreed, pooled) for tie in row.ties]),
                only_answers=pooled.disputed if row.agreed else {},
            )
        )
    lines.sort(key=lambda line: (line.passage.name_start if line.passage else len(text), str(line.author)))
    conflicts, agreed = [line for line in lines if line.conflicts], [line for line in lines if not line.conflicts]
    answers = answer_lines(questions, _shuffled(coded, answering_sides(coded)), coded.pooling, consensus)
    return Comparison(coded.version, list(authors.values()), conflicts, agreed, answers, text)


def _shuffled(coded: Coded, sides: list[Side]) -> list[Side]:
    """In an order that is stable for the article and says nothing of who coded which side."""

    def place(side: Side) -> bytes:
        # By coder, so that a corrected coding stays on its side.
        return salted_hmac("adjudication sides", f"{coded.article} {side.coder} {side is coded.consensus}").digest()

    return sorted(sides, key=place)


def _conflicts(row: Row, spelt_alike: bool) -> list[str]:
    letters = side_letters(len(row.cells))
    having = [letter for letter, tie in zip(letters, row.cells, strict=True) if tie]
    found = {
        f"only {', '.join(having)}": len(having) < len(letters),
        "spelling" if spelt_alike else "organisation": row.names_differ,
        "relationship": row.relationships_differ,
        "organisation type": len(row.organisation_types) > 1,
    }
    return [conflict for conflict, present in found.items() if present]
