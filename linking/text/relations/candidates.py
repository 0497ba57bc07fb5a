"""Every relation worth a second look, with the evidence for it from the whole statement."""

from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linking.text.relations.features import Features
from linking.text.relations.network import Floats, Network, Rows
from linking.text.relations.outline import Link, Outline
from linking.text.relations.spans import Span

_LEAST_LINK = 0.04
_LEAST_CHANCE = 0.03


class Candidate(NamedTuple):
    author: int | None
    # The organisation's key, and the type's place among the model's.
    key: str
    kind: int
    span: Span
    # That there is a tie of any type.
    tied: float
    # How many ties its clause holds.
    company: int


def candidates(
    outline: Outline, linker: Network, typer: Network, about_study: NDArray[np.bool_]
) -> tuple[list[Candidate], Floats]:
    """With a line of evidence for each, of which the first figure is the networks' own probability."""
    features, every = Features(outline), list(outline.links())
    scores = linker.predict(Rows.of(list(map(features.of_link, every))))[:, 0]
    links = [link for link, score in zip(every, scores, strict=True) if score >= _LEAST_LINK]
    if not links:
        return [], np.zeros((0, 1), np.float32)
    chances = scores[scores >= _LEAST_LINK]
    types = typer.predict(Rows.of(list(map(features.of_type, links))))
    types *= about_study == np.array([[link.authors is None] for link in links])

    clauses: dict[tuple[int, int | None], list[int]] = defaultdict(list)
    mentions: dict[tuple[int | None, str], list[int]] = defaultdict(list)
    for row, link in enumerate(links):
        clauses[link.item, link.subject].append(row)
        key = outline.key(link.span)
        for author in link.authors or [None]:
            mentions[author, key].append(row)
    of_clause = {key: np.average(types[rows], axis=0, weights=chances[rows]) for key, rows in clauses.items()}
    of_link = _link_evidence(outline, links, chances.tolist(), clauses)
    joint = chances[:, None] * types
    # Each type's share of the statement: one that is already common here is a habit of its coder or its form.
    totals = joint.sum(axis=0)
    by_author: dict[int | None, float] = defaultdict(float)
    by_name: dict[str, float] = defaultdict(float)
    tied = {tie: 1 - float(np.prod(1 - chances[rows])) for tie, rows in mentions.items()}
    for (author, key), chance in tied.items():
        by_author[author] += chance
        by_name[key] += chance

    found, evidence = [], []
    for (author, key), rows in mentions.items():
        table = joint[rows]
        together = 1 - (1 - table).prod(axis=0)
        best, most, total = table.argmax(axis=0), float(together.max()), float(together.sum())
        own = tied[author, key]
        shared = own, len(rows), by_author[author] - own, by_name[key] - own, tied.get((None, key), 0), total
        for kind in np.flatnonzero(together >= _LEAST_CHANCE).tolist():
            row = rows[best[kind]]
            link = links[row]
            company = len(clauses[link.item, link.subject]) * len(link.authors or [None])
            found.append(Candidate(author, key, kind, link.span, own, company))
            of_type = types[row, kind], of_clause[link.item, link.subject][kind], types[row].sum(), totals[kind]
            # The type itself is no evidence, so the same trees serve a study's own types.
            evidence.append((together[kind], most - together[kind], *of_type, *shared, *of_link[row]))
    return found, np.array(evidence, np.float32)


def _link_evidence(
    outline: Outline, links: list[Link], chances: list[float], clauses: dict[tuple[int, int | None], list[int]]
) -> list[tuple[float, ...]]:
    covering: dict[tuple[int | None, int], list[int]] = defaultdict(list)
    subjects: dict[Span, list[int]] = defaultdict(list)
    for row, link in enumerate(links):
        subjects[link.span].append(row)
        for token in range(link.span.start, link.span.end):
            covering[link.subject, token].append(row)
    of_clause = {key: [chances[row] for row in rows] for key, rows in clauses.items()}
    summary = {key: (fmean(each), max(each), sum(each)) for key, each in of_clause.items()}
    evidence: list[tuple[float, ...]] = []
    for row, (span, authors, item, subject) in enumerate(links):
        overlapping = {other for token in range(span.start, span.end) for other in covering[subject, token]} - {row}
        rival = max(sorted(overlapping), key=chances.__getitem__, default=None)
        others = [chances[other] for other in subjects[span] if other != row and links[other].authors]
        evidence.append(
            (
                chances[row],
                *summary[item, subject],
                0 if rival is None else chances[rival],
                0 if rival is None else (span.end - span.start) - (links[rival].span.end - links[rival].span.start),
                max(others, default=0),
                span.score,
                span.end - span.start,
                outline.known.get(span[:2], 0),
                len(outline.lists.get(item, [])),
                len(authors or ()),
                0 if subject is None else item - subject,
                -9 if subject is None else outline.sentence[item] - outline.sentence[subject],
                len(outline.items),
            )
        )
    return evidence
