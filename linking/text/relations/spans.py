"""Where organisations are named. A network says of each token whether it begins, lies in or ends a name."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from linking.text.author_names import TITLES
from linking.text.relations.known import Known
from linking.text.relations.network import Floats, Hashes, Rows, hashed
from linking.text.relations.reading import Reading, shape

_MOST_TOKENS = 28
_LEAST_SCORE = 0.02
# A span above this counts as a name when the statement is outlined. One that only its list vouches for just does.
SURE, FILLED = 0.25, 0.26
_INSIDE_NAMES = frozenset({"of", "for", "&", "-", "/", "de"})
_SMALL_WORDS = frozenset({"and", "the", "of", "a", "an", "for", "from", "by", "to", "in", "on", "with", "or", "at"})
WORD, SHAPE, SUFFIX, PREFIX, CUE, EARLIER_CUE, NEXT_CUE, OPENING, STATE, KNOWN, BEGINS, ENDS = range(12)
# Each feature joins some of those columns, at offsets from the token.
_TEMPLATES = (
    *(((WORD, at),) for at in range(-3, 4)),
    *(((SHAPE, at),) for at in range(-2, 3)),
    *(((WORD, at), (WORD, at + 1)) for at in range(-2, 2)),
    *(((SHAPE, at), (SHAPE, at + 1), (SHAPE, at + 2)) for at in range(-3, 2)),
    ((WORD, -1), (WORD, 0), (WORD, 1)),
    ((WORD, 0), (WORD, 2)),
    ((WORD, -2), (WORD, 0)),
    ((WORD, -1), (SHAPE, 0)),
    ((SHAPE, 0), (WORD, 1)),
    *(((SUFFIX, at),) for at in range(-1, 2)),
    *(((column, 0),) for column in (PREFIX, CUE, EARLIER_CUE, NEXT_CUE, OPENING, STATE)),
    ((CUE, 0), (EARLIER_CUE, 0)),
    *(((column, at),) for column in (KNOWN, BEGINS, ENDS) for at in (-1, 0, 1)),
    ((KNOWN, -1), (KNOWN, 0), (KNOWN, 1)),
    ((ENDS, 0), (SHAPE, 1), (SHAPE, 2)),
    ((BEGINS, 0), (SHAPE, -1), (SHAPE, -2)),
    ((ENDS, -1), (WORD, 0), (BEGINS, 1)),
)
_MARGIN = 3
_PARTS = np.array([[*template, *[template[0]] * (3 - len(template))] for template in _TEMPLATES])
_MIXERS = np.array([0x9E3779B1, 0x85EBCA77, 0xC2B2AE3F], np.uint32)
_SALTS = np.array(hashed(map(str, _TEMPLATES)), np.uint32)


class Span(NamedTuple):
    start: int
    end: int
    score: float


@lru_cache(maxsize=1 << 16)
def _describe(token: str, word: str, named: bool) -> tuple[int, ...]:
    if named:
        return tuple(hashed(["<author>", f"<author>{shape(token)}", "<author>", "<author>"]))
    return tuple(hashed([word, word if word in _SMALL_WORDS else shape(token), word[-3:], word[:4]]))


def token_features(reading: Reading, known: Known, strange: Sequence[int] = ()) -> Hashes:
    """A line of features for each token. Training passes some tokens off as `strange` words, never seen before."""
    size = len(reading.tokens)
    table = np.zeros((size + 2 * _MARGIN, ENDS + 1), np.uint32)
    body = table[_MARGIN:-_MARGIN]
    body[:, :CUE] = list(map(_describe, reading.tokens, reading.words, reading.named))
    for column in (WORD, SUFFIX, PREFIX):
        body[list(strange), column] = hashed(f"{size} {reading.text[-40:]} {at}" for at in strange)
    places, sentence = np.arange(size), np.array(reading.sentence)
    first = np.array(reading.sentence_starts)[sentence]
    # Cues are the lower-case words around a list of names, however long it is.
    cues = np.flatnonzero([token.islower() and token not in ("and", "the", "of") for token in reading.tokens])
    padded = np.concatenate([[-1, -1], cues, [-1, -1]]).astype(int)
    for column, at in (
        (CUE, padded[np.searchsorted(cues, places) + 1]),
        (EARLIER_CUE, padded[np.searchsorted(cues, places)]),
        (NEXT_CUE, padded[np.searchsorted(cues, places, "right") + 2]),
    ):
        body[:, column] = np.where((at >= 0) & (sentence[at] == sentence), body[at, WORD], 0)
    body[:, OPENING] = body[first, WORD]
    named = np.cumsum([0, *reading.named])
    depth = np.cumsum([0, *((token == "(") - (token == ")") for token in reading.tokens)])
    glued = np.array(reading.starts) == np.array([-1, *reading.ends[:-1]])
    body[:, STATE] = (named[places] > named[first]) + 2 * (depth[places] > depth[first]) + 4 * glued
    for (start, end), level in sorted(known.items(), key=lambda item: item[0][1] - item[0][0]):
        body[start, BEGINS] = body[end - 1, ENDS] = level
        # The longest name is written last. Its tokens learn whether they open it, close it, or both.
        body[start:end, KNOWN] = 4 * level
        body[start, KNOWN] += 1
        body[end - 1, KNOWN] += 2
    parts = table[places[:, None, None] + _MARGIN + _PARTS[:, :, 1], _PARTS[:, :, 0]]
    return (parts * _MIXERS).sum(axis=2, dtype=np.uint32) + _SALTS


def as_rows(features: Hashes) -> Rows:
    return Rows(features.ravel(), np.arange(0, features.size, len(_TEMPLATES)))


def likely_spans(reading: Reading, tags: Floats) -> list[Span]:
    """Possible names, best first. They overlap where the bounds are in doubt."""
    begins, inside, ends = tags.T.tolist()
    spans = []
    for start in np.flatnonzero(tags[:, 0] > _LEAST_SCORE).tolist():
        if not reading.tokens[start][0].isalnum():
            continue
        running = begins[start]
        for last in range(start, min(len(ends), start + _MOST_TOKENS)):
            if last > start:
                running = min(running, inside[last]) * (1 - max(begins[last], ends[last - 1]))
            if running < _LEAST_SCORE:
                break
            score = running * ends[last] ** 0.5 * min(1, ends[last] / max(inside[last], 1e-6)) ** 0.5
            if score > _LEAST_SCORE and (reading.tokens[last][0].isalnum() or reading.tokens[last] == ")"):
                spans.append(Span(start, last + 1, score))
    spans = [part for span in spans for part in _respective_parts(reading, span)]
    spans.sort(key=lambda span: -span.score)
    filled = list(_list_members(reading, apart([span for span in spans if span.score > SURE], len(ends))))
    best = {span[:2]: span for span in sorted([*filled, *spans], key=lambda span: span.score)}
    return sorted(best.values(), key=lambda span: -span.score)


def _respective_parts(reading: Reading, span: Span) -> list[Span]:
    """What stands alone before "respectively" is two names, however much it looks like one."""
    words, (start, end, score) = reading.words, span
    alone = not {",", "and"} & set(words[max(0, start - 2) : start])
    if alone and "respectively" in words[end : end + 2] and words[start + 1 : end - 1].count("and") == 1:
        cut = words.index("and", start + 1)
        return [Span(start, cut, score), Span(cut + 1, end, score)]
    return [span]


def _list_members(reading: Reading, sure: list[Span]) -> Iterator[Span]:
    """Capitalised phrases that carry on a list of names, however strange they are to the network."""
    tokens, taken = [*reading.tokens, ".", ".", "."], [*reading.named, True, True, True]
    for span in sure:
        taken[span.start : span.end] = [True] * (span.end - span.start)
    for span in sure:
        at = span.end
        while tokens[at] in (",", "and"):
            start = at + 1 + (tokens[at + 1] == "and")
            start += tokens[start] == "the"
            at = start
            while not taken[at] and (tokens[at][0].isupper() or tokens[at] in _INSIDE_NAMES):
                at += 1
            while at > start and tokens[at - 1] in _INSIDE_NAMES:
                at -= 1
            if at == start or not tokens[start][0].isupper() or tokens[at] not in (",", "and", ";", ".", "(", ")"):
                break
            if reading.words[start] in TITLES or at - start > _MOST_TOKENS:
                break
            yield Span(start, at, FILLED)


def apart(spans: list[Span], size: int) -> list[Span]:
    """Each span that no earlier one overlaps."""
    taken, kept = bytearray(size), []
    for span in spans:
        if not any(taken[span.start : span.end]):
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
            kept.append(span)
    return kept
