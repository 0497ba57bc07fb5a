"""Turn coded articles into lessons for the three networks. Names are looked up in the text, so no spans are needed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np

from linking.text.author_names import fold
from linking.text.relations.coded import Coded, Ties
from linking.text.relations.features import Features
from linking.text.relations.fitting import Lesson
from linking.text.relations.known import Known
from linking.text.relations.network import Network, Rows
from linking.text.relations.outline import Link, Outline
from linking.text.relations.reading import Reading
from linking.text.relations.spans import Span, apart, as_rows, token_features
from linking.text.relations.suggester import Relationship

# Of the tokens far from any capital, one in this many is learned from, at that many times the weight.
_THINNING = 5


def coded_spans(reading: Reading, names: Iterable[str]) -> list[Span]:
    """Every place where a folded name stands as whole tokens. Longer names come first."""
    folded = [fold(token) for token in reading.tokens]
    text, offsets = "".join(folded), [0, *accumulate(map(len, folded))]
    starts = {offsets[i]: i for i, token in enumerate(folded) if token}
    ends = {offsets[i + 1]: i + 1 for i, token in enumerate(folded) if token}
    spans = []
    for name in sorted(set(names) - {""}, key=lambda name: (-len(name), name)):
        at = text.find(name)
        while at >= 0:
            if at in starts and at + len(name) in ends:
                start, end = starts[at], ends[at + len(name)]
                inner = reading.tokens[start:end]
                unclosed = inner.count("(") > inner.count(")") and reading.tokens[end : end + 1] == [")"]
                spans.append(Span(start, end + unclosed, 1))
            at = text.find(name, at + 1)
    return apart(spans, len(folded))


def tagger_lesson(reading: Reading, known: Known, ties: Ties) -> Lesson:
    spans = coded_spans(reading, (name for _, name in ties))
    truth = np.zeros((len(reading.tokens), 3), np.float32)
    for start, end, _ in spans:
        truth[start, 0] = truth[start:end, 1] = truth[end - 1, 2] = 1
    capitals = np.array([False, *(token[0].isupper() for token in reading.tokens), False])
    near = capitals[:-2] | capitals[1:-1] | (truth[:, 1] > 0)
    # Most sentences code nothing, yet many name organisations. Learning from fewer of them leaves fewer names unfound.
    sentence = np.array(reading.sentence)
    wanted = np.isin(sentence, sentence[truth[:, 1] > 0]) | (sentence % 3 == len(truth) % 3)
    kept = wanted & (near | (np.arange(len(truth)) % _THINNING == 0))
    # A third of the short names are disguised, since the next study's companies are not this one's.
    strange = {start for start, end, _ in spans if end - start <= 2 and (start + len(truth)) % 3 == 0}
    known = {span: level for span, level in known.items() if span[0] not in strange}
    rows = as_rows(token_features(reading, known, sorted(strange))[kept])
    weights = np.where(near, 1, _THINNING)[kept].astype(np.float32)
    return Lesson(rows, np.arange(kept.sum()).repeat(2).reshape(-1, 2), truth[kept], weights)


def _bags(outline: Outline, links: Sequence[Link]) -> dict[tuple[int | None, str], list[int]]:
    bags = defaultdict(list)
    for row, link in enumerate(links):
        key = outline.key(link.span)
        for author in link.authors or [None]:
            bags[author, key].append(row)
    return bags


def _lesson(links: Sequence[Link], rows: list[list[int]], bags: Iterable[tuple[list[int], tuple[bool, ...]]]) -> Lesson:
    """A clause's weight grows slowly with its ties: a coder's one reading of it gave them all."""
    counts = Counter((tuple(members), truth) for members, truth in bags)
    clauses = [(links[members[0]].item, links[members[0]].subject, any(truth)) for members, truth in counts]
    sizes: Counter[tuple[int, int | None, bool]] = Counter()
    for clause, count in zip(clauses, counts.values(), strict=True):
        sizes[clause] += count
    weights = [count * sizes[clause] ** -0.5 for clause, count in zip(clauses, counts.values(), strict=True)]
    pairs = np.array([(bag, row) for bag, (members, _) in enumerate(counts) for row in members], np.intp)
    truths = np.array([truth for _, truth in counts], np.float32)
    return Lesson(Rows.of(rows), pairs.reshape(-1, 2), truths, np.array(weights, np.float32))


def linker_lesson(outline: Outline, ties: Ties) -> Lesson:
    links = list(outline.links())
    bags = ((rows, (tie in ties,)) for tie, rows in _bags(outline, links).items())
    return _lesson(links, list(map(Features(outline).of_link, links)), bags)


def typer_lesson(outline: Outline, ties: Ties, linker: Network, relationships: Sequence[Relationship]) -> Lesson:
    """From the mentions that most likely gave each coded tie."""
    features, names = Features(outline), {name for _, name in ties}
    links = [link for link in outline.links() if outline.key(link.span) in names]
    chances = linker.predict(Rows.of(list(map(features.of_link, links))))[:, 0]
    used: dict[int, int] = {}
    bags = []
    for tie, rows in _bags(outline, links).items():
        if tie in ties:
            least = max(0.03, chances[rows].max() / 2)
            if likely := [used.setdefault(row, len(used)) for row in rows if chances[row] >= least]:
                bags.append((likely, tuple(relationship.key in ties[tie] for relationship in relationships)))
    links = [links[row] for row in used]
    return _lesson(links, list(map(features.of_type, links)), bags)


def relationships_of(articles: Iterable[Coded], known: Sequence[Relationship] = ()) -> tuple[Relationship, ...]:
    found = {Relationship(key, author is None) for article in articles for author, key, _ in article.relations}
    return (*known, *sorted(found - set(known)))
