"""Settled ties to the maker of a product that their own article studies."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from analysis.queries.evidence import TieRow, tie_rows
from analysis.queries.families import Counting, Families
from analysis.queries.selection import Selected, Selection
from curation.formats.output import Cell, Sheet
from curation.models import Term
from curation.queries.focus import Judged
from curation.queries.makers import matched_makers, products_in_focus

# What the organisation of a tie is to the maker.
MAKER, SUBSIDIARY, PARENT, FAMILY = "maker", "subsidiary", "parent", "same family"


class MakerTie(NamedTuple):
    # In the selection's ties.
    position: int
    maker: str
    route: str


class Product(NamedTuple):
    """A product in one article's focus, with the article's ties to its makers."""

    judged: Judged
    term: Term
    ties: list[MakerTie]


class ProductTies:
    def __init__(
        self, selection: Selection | None = None, counting: str = Counting.AT_PUBLICATION, status: str = ""
    ) -> None:
        in_focus = [(each, term) for each, term in products_in_focus() if status in ("", each.status)]
        self.makers = matched_makers({maker for _, term in in_focus for maker in term.makers})
        # As named, so that a row can say which member of the maker's family the tie is with.
        as_named = replace(selection or Selection(), roll_up=Counting.AS_NAMED)
        self.selected = Selected(as_named, {each.article for each, _ in in_focus})
        ties, self._heads = self.selected.ties, cache(Families.current(counting).heads)
        self._positions: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for position, (article, cluster) in enumerate(zip(ties.article.tolist(), ties.cluster.tolist(), strict=True)):
            self._positions[article][cluster].append(position)
        # Only closed articles that the study does not exclude.
        counted_in = [(each, term) for each, term in in_focus if each.article in ties.publications]
        self.studied = [Product(each, term, self._to_makers(each.article, term)) for each, term in counted_in]
        self.tied = [product for product in self.studied if product.ties]

    def _to_makers(self, article: int, term: Term) -> list[MakerTie]:
        ties = self.selected.ties
        heads = self._heads(ties.publications[article].year)
        found = [
            MakerTie(position, maker, route)
            for maker in term.makers
            for cluster, positions in self._positions[article].items()
            if (route := _route(cluster, self.makers[maker].clusters, heads))
            for position in positions
        ]
        # Two makers of one family must not list a tie twice. The study's own ties come first.
        nearest = {each.position: each for each in sorted(found, key=lambda each: each.route == MAKER)}
        return sorted(nearest.values(), key=lambda each: (ties.author[each.position], each.position))

    def rows(self, wanted: Iterable[MakerTie]) -> dict[int, TieRow]:
        """By position."""
        positions = sorted({each.position for each in wanted})
        rows = tie_rows(self.selected, self.selected.ties.where(np.array(positions, np.int64)))
        return dict(zip(positions, rows, strict=True))

    @property
    def unmatched(self) -> list[str]:
        """The makers that match no organisation, and that no curator has looked at."""
        return sorted(maker for maker, each in self.makers.items() if each.needs_a_look)

    def sheet(self, products: list[Product]) -> Sheet:
        def lines() -> Iterator[list[Cell]]:
            rows, codes = self.rows(tie for product in products for tie in product.ties), self.selected.codes
            for judged, term, ties in products:
                for position, maker, route in ties:
                    row = rows[position]
                    subject = ("", "") if row.subject.article else (row.subject.identifier, row.subject.name)
                    yield [
                        *(row.article.identifier, row.year, term.identifier, str(term), judged.status, judged.reason),
                        *(maker, self.makers[maker].how, route, *subject),
                        codes.relationship_keys[int(self.selected.ties.relationship[position])],
                        *(str(row.name), row.cluster, row.organisation and row.organisation.name),
                        "yes" * row.investigator,
                    ]

        header = "article_id year term_id term focus_status reason maker maker_match route author_id author_name"
        return Sheet(
            [*header.split(), "relationship", "organisation", "cluster", "canonical_name", "investigator"], lines()
        )


def _route(cluster: int, makers: list[int], heads: Mapping[int, int]) -> str:
    if cluster in makers:
        return MAKER
    head, theirs = heads.get(cluster, cluster), {heads.get(maker, maker) for maker in makers}
    if head not in theirs:
        return ""
    return SUBSIDIARY if head in makers else PARENT if head == cluster else FAMILY


def product_ties_sheet() -> Sheet:
    report = ProductTies()
    return report.sheet(report.tied)
