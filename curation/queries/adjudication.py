"""The Adjudicate queue, and one article's codings laid side by side."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.crypto import salted_hmac
from rapidfuzz import fuzz

from curation.alignment import Row, Tie, align, pair
from curation.models import Article, Author, Code, Dyad, Name, Study, User
from curation.queries.codings import Coded, Side, coded_articles
from curation.queries.recoding import waiting_recodings
from curation.queries.spans import Spans
from curation.queries.visible import visible_codings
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

    def entry(self, author: Author | None) -> dict[str, Any]:
        return {
            "author": author and author.pk,
            "relationship": self.relationship.pk,
            "organisation": self.name.text if self.name else "",
            "organisation_type": self.organisation_type and self.organisation_type.pk,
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

    @property
    def sides(self) -> list[tuple[str, Cell | None, Cell | None]]:
        """Each side's letter and cell, with the cell to mark its differences from."""
        rivals = [next((other for other in self.cells if other and other != cell), cell) for cell in self.cells]
        return list(zip(_letters(len(self.cells)), self.cells, rivals, strict=True))

    @property
    def is_one_sided(self) -> bool:
        return sum(map(bool, self.cells)) == 1

    @property
    def best(self) -> Cell:
        """The more used spelling, with an organisation type if any coder gave one."""
        return _best([cell for cell in self.cells if cell])

    @property
    def distinct(self) -> list[Cell]:
        """What keeping every side comes to. A tie that several coders gave is kept once, however they spelt it."""
        ties = defaultdict(list)
        for cell in filter(None, self.cells):
            ties[cell.relationship, cell.name if self.names_differ else None].append(cell)
        kept = []
        for cells in ties.values():
            types = list(dict.fromkeys(filter(None, (cell.organisation_type for cell in cells))))
            kept += [replace(_best(cells), organisation_type=each) for each in types] or [_best(cells)]
        return kept


def _is_placeholder(name: Name) -> bool:
    return name.mark == Name.Mark.PLACEHOLDER


def _best(cells: list[Cell]) -> Cell:
    usual = max(cells, key=lambda cell: (not _is_placeholder(cell.name), *cell.name.standing) if cell.name else ())
    return Cell(usual.relationship, usual.name, next(filter(None, (c.organisation_type for c in cells)), None))


@dataclass
class Comparison:
    version: str
    authors: list[Author]
    conflicts: list[Line]
    agreed: list[Line]


def compare(article: Article, study: Study) -> Comparison | None:
    coded = next(coded_articles([article.pk], study.grouping_id), None)
    if coded is None:
        return None
    sides = _shuffled(coded)
    authors = {author.pk: author for author in article.authors.defer("fields").order_by("investigator", "name", "id")}
    codes = Code.objects.in_bulk()
    wanted = {tie.name for side in sides for tie in side if tie.name}
    stored = Name.objects.filter(id__among=wanted).only("text", "folded", "uses", "verbatim", "mark")
    names = {name.pk: name for name in stored}
    doubtful = Dyad.objects.filter(article=article).values_list("run_id", "state", "name_a_id", "name_b_id")
    proposed = {(a, b) for run, state, a, b in doubtful if run == study.grouping_id and state == Dyad.State.DOUBTFUL}

    def likeness(a: int, b: int) -> float:
        return 100 if pair(a, b) in proposed else fuzz.ratio(names[a].folded, names[b].folded)

    def cell(tie: Tie) -> Cell:
        return Cell(codes[tie.relationship], names.get(tie.name or 0), codes.get(tie.organisation_type or 0))

    consensus = coded.consensus and coded.consensus.coding
    statement, spans, lines = Statement(article.statement), Spans(article), []
    for row in align(sides, coded.linked, likeness):
        author, cells = authors.get(row.ties[0].author or 0), [tie and cell(tie) for tie in row.cells]
        given = sorted({tie.name for tie in row.ties if tie.name})
        differing = (given[0], given[1]) if row.names_differ and len(given) == 2 else None
        may_be_same = not row.relationships_differ and len({_is_placeholder(names[name]) for name in given}) == 1
        texts = sorted((names[name] for name in given), key=lambda name: not spells(article.statement, name.text))
        passages = (statement.passage(name.text, author.name if author else "") for name in texts)
        marked = next(filter(None, (spans.of(tie.name, tie.author, tie.relationship) for tie in row.ties)), None)
        lines.append(
            Line(
                key=hashlib.blake2b(f"{consensus} {row.cells}".encode(), digest_size=6).hexdigest(),
                author=author,
                cells=cells,
                conflicts=_conflicts(row, bool(differing and likeness(*differing) >= SPELT_ALIKE)),
                names_differ=row.names_differ,
                names=differing if may_be_same else None,
                passage=statement.around(*marked) if marked else next(filter(None, passages), None),
            )
        )
    lines.sort(key=lambda line: (line.passage.name_start if line.passage else len(article.statement), str(line.author)))
    conflicts, agreed = [line for line in lines if line.conflicts], [line for line in lines if not line.conflicts]
    return Comparison(coded.version, list(authors.values()), conflicts, agreed)


def _shuffled(coded: Coded) -> list[list[Tie]]:
    """In an order that is stable for the article and says nothing of who coded which side."""

    def place(side: Side) -> bytes:
        # By coder, so that a corrected coding stays on its side.
        return salted_hmac("adjudication sides", f"{coded.article} {side.coder} {side is coded.consensus}").digest()

    return [side.ties for side in sorted(coded.sides, key=place)]


def _letters(count: int) -> list[str]:
    return [chr(ord("A") + index) if index < 26 else str(index + 1) for index in range(count)]


def _conflicts(row: Row, spelt_alike: bool) -> list[str]:
    letters = _letters(len(row.cells))
    having = [letter for letter, tie in zip(letters, row.cells, strict=True) if tie]
    found = {
        f"only {', '.join(having)}": len(having) < len(letters),
        "spelling" if spelt_alike else "organisation": row.names_differ,
        "relationship": row.relationships_differ,
        "organisation type": len(row.organisation_types) > 1,
    }
    return [conflict for conflict, present in found.items() if present]
