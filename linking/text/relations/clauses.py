"""Who might be tied to each named organisation, and the words that say whether and how.

Features are read from an *outline* of the statement, in which a list of organisations or of authors is one item, so
that the thirtieth company of a list is as near to "consults for" as the first.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from linking.text.authors import TITLES, fold
from linking.text.relations.network import hashed
from linking.text.relations.reading import Group, Reading, shape
from linking.text.relations.spans import Span, apart

ORGANISATIONS, AUTHORS = "<organisations>", "<authors>"
_SURE = 0.25
_LIST_WORDS = frozenset({",", "and", "the", ";", "&", "/", "-", ".", "or", "inc", "ltd"})
_NEGATIONS = frozenset({"no", "not", "never", "neither", "nor", "none", "denies", "deny", "denied"})
# After one of these, a negation no longer holds.
_TURNS = frozenset({"but", "except", "than", "besides", "although", "apart", "aside", "however", "beyond", "exception"})
_CLAUSE_STARTS = _TURNS | {";", ":", ",", "(", ")", "and", "only", "additional", "longer", ORGANISATIONS}
_REACH = 40
_SENTENCES_BACK = 4


class Link(NamedTuple):
    """A possible tie between a span and some authors, or the study where `authors` is None."""

    span: Span
    authors: tuple[int, ...] | None
    features: list[int]
    # The span's item in the outline, and the authors'.
    item: int
    subject: int | None


def _size(count: float) -> int:
    return int(count) if count < 4 else min(int(count).bit_length() + 1, 8)


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    return word if word.startswith("<") else word[:7].removesuffix("s")


def _bag(label: str, words: list[str]) -> list[str]:
    return [f"{label} {word}" for word in dict.fromkeys(map(_stem, words))]


def _pairs(label: str, words: list[str]) -> list[str]:
    return [f"{label} {a} {b}" for a, b in dict.fromkeys(pairwise(map(_stem, words)))]


def _placed(label: str, words: list[str]) -> list[str]:
    return [f"{label}{at} {word}" for at, word in enumerate(words)]


class Outline:
    def __init__(self, reading: Reading, spans: list[Span]) -> None:
        self.reading, self.spans = reading, spans
        size = len(reading.tokens)
        self._sure = sorted(apart([span for span in spans if span.score > _SURE], size))
        covered = [False] * size
        for span in self._sure:
            covered[span.start : span.end] = [True] * (span.end - span.start)
        self._repeats = Counter(self.key(span) for span in self._sure)
        self.items: list[str] = []
        self._item_of = [0] * size
        self._sentence: list[int] = []
        self._lists: dict[int, list[Span]] = {}
        self._groups: dict[int, Group] = {}
        self._outline({group.start: group for group in reading.groups(covered)})
        self._group_items = list(self._groups)
        self._headings = [at for at, item in enumerate(self.items) if item == ":"]
        self._contexts: dict[int, list[int]] = {}
        self._paths: dict[tuple[int, int | None], list[int]] = {}
        self._cues: dict[tuple[int, int | None], list[int]] = {}

    def key(self, span: Span) -> str:
        return "".join(map(fold, self.reading.tokens[span.start : span.end]))

    def _outline(self, groups: dict[int, Group]) -> None:
        reading, at = self.reading, 0
        lists: dict[int, list[Span]] = {}
        current: list[Span] = []
        for span in self._sure:
            if current and self._same_list(current[-1], span):
                current.append(span)
            else:
                current = lists[span.start] = [span]
        while at < len(reading.tokens):
            item, end = reading.words[at], at + 1
            if at in lists:
                item, end = ORGANISATIONS, lists[at][-1].end
                self._lists[len(self.items)] = lists[at]
            elif at in groups:
                item, end = AUTHORS, groups[at].end
                self._groups[len(self.items)] = groups[at]
            self._item_of[at:end] = [len(self.items)] * (end - at)
            if item not in TITLES and not (item == "." and reading.words[at - 1] in TITLES):
                self.items.append(item)
                self._sentence.append(reading.sentence[at])
            at = end
        self.items.append(".")
        self._sentence.append(len(reading.sentence_starts))

    def _same_list(self, left: Span, right: Span) -> bool:
        reading = self.reading
        if right.start - left.end > 16 or reading.sentence[left.end - 1] != reading.sentence[right.start]:
            return False
        depth = 0
        for at in range(left.end, right.start):
            word = reading.words[at]
            depth += (word == "(") - (word == ")")
            plain = word in _LIST_WORDS or word in "()" or not reading.tokens[at].islower()
            if reading.named[at] or word == ":" or depth < 0 or not (plain or depth):
                return False
        return not depth

    def _before(self, item: int, reach: int = _REACH) -> list[str]:
        """The sentence's earlier items, nearest first."""
        return self.items[max(item - reach, bisect_left(self._sentence, self._sentence[item])) : item][::-1]

    def _after(self, item: int, reach: int = _REACH) -> list[str]:
        return self.items[item + 1 : min(item + 1 + reach, bisect_left(self._sentence, self._sentence[item] + 1))]

    def _heading(self, item: int) -> list[str]:
        at = bisect_left(self._headings, item)
        return self._before(self._headings[at - 1], 4) if at else []

    def _is_denied(self, item: int) -> bool:
        """As in "has received no fees from". A grant's "No." is followed by a number."""
        before = self._before(item, 12)
        for at, word in enumerate(before):
            if word in _CLAUSE_STARTS:
                return False
            if word in _NEGATIONS and (not at or before[at - 1].isalpha()):
                return True
        return False

    def links(self) -> Iterator[Link]:
        for span in self.spans:
            item = self._item_of[span.start]
            if self._is_denied(item):
                continue
            own = self._span_features(span, item) + self._context(item)
            yield Link(span, None, own + self._path(item, None), item, None)
            for subject in self._subjects(item):
                if authors := self._authors(span, item, subject):
                    yield Link(span, authors, own + self._path(item, subject), item, subject)

    def _subjects(self, item: int) -> Iterator[int]:
        at = bisect_left(self._group_items, item)
        for rank, subject in enumerate(reversed(self._group_items[max(0, at - 3) : at])):
            if self._sentence[item] - self._sentence[subject] <= (0 if rank else _SENTENCES_BACK):
                yield subject
        for rank, subject in enumerate(self._group_items[at : at + 2]):
            if subject != item and self._sentence[subject] - self._sentence[item] <= (0 if rank else 1):
                yield subject

    def _authors(self, span: Span, item: int, subject: int) -> tuple[int, ...]:
        authors, listed = self._groups[subject].authors, self._lists.get(item, [])
        if len(authors) == len(listed) and "respectively" in self._after(item, 3) + self._before(item, 6):
            place = max(0, bisect_left(listed, (span.start + 1,)) - 1)
            authors = authors[place : place + 1]
        if self._groups[subject].kind in ("name", "initials"):
            return tuple(author for author in dict.fromkeys(authors) if author is not None)
        return authors  # type: ignore[return-value]

    def _name_features(self, span: Span) -> list[str]:
        words = self.reading.words[span.start : span.end]
        return [f"name {self.key(span)}", f"first {words[0]}", f"last {words[-1]}", *_bag("in", words)]

    def _span_features(self, span: Span, item: int) -> list[int]:
        reading, listed = self.reading, self._lists.get(item, [])
        words, tokens = reading.words[span.start : span.end], reading.tokens[span.start : span.end]
        left, right = reading.words[max(0, span.start - 2) : span.start][::-1], reading.words[span.end : span.end + 2]
        place = bisect_left(listed, span)
        sure = listed[place : place + 1] == [span]
        return hashed(
            [
                *self._name_features(span),
                *_placed("left", left),
                *_placed("right", right),
                f"edges {left[:1]} {right[:1]}",
                f"score {int(span.score * 10)} {sure}",
                f"rough score {int(span.score**0.5 * 5)}",
                f"sure {sure}",
                f"length {_size(len(words))} {shape(tokens[0])} {shape(tokens[-1])}",
                f"brackets {words.count('(') - words.count(')')}",
                f"repeats {_size(self._repeats[self.key(span)])}",
                f"place {min(place, 2)} {min(len(listed) - place, 3)}",
            ]
        )

    def _context(self, item: int) -> list[int]:
        if item not in self._contexts:
            before, after = self._before(item), self._after(item)
            self._contexts[item] = hashed(
                [
                    *_placed("before", before[:4]),
                    *_placed("after", after[:3]),
                    *_bag("near", before[:10]),
                    *_bag("far", before[10:]),
                    *_bag("later", after[:12]),
                    *_bag("heading", self._heading(item)),
                    f"lead {before[:2]}",
                    f"opening {before[-2:]}",
                    f"list {_size(len(self._lists.get(item, [])))}",
                ]
            )
        return self._contexts[item]

    def _path(self, item: int, subject: int | None) -> list[int]:
        if (item, subject) not in self._paths:
            self._paths[item, subject] = hashed(self._path_features(item, subject))
        return self._paths[item, subject]

    def _path_features(self, item: int, subject: int | None) -> list[str]:
        before, after = self._before(item), self._after(item)
        around = f"{AUTHORS in before} {AUTHORS in after} {AUTHORS in after[:4]}"
        if subject is None:
            return ["study", f"study {around}", *_bag("study", before[:12]), *_placed("study after", after[:2])]
        group, side = self._groups[subject], "<" if subject < item else ">"
        low, high = sorted((item, subject))
        between = self.items[low + 1 : high] if high - low < 2 * _REACH else self.items[high - _REACH : high]
        rank = abs(bisect_left(self._group_items, item) - bisect_left(self._group_items, subject))
        sentences = abs(self._sentence[item] - self._sentence[subject])
        where = f"{side}{rank} {min(sentences, 2)}"
        marks = [word for word in between if word in (AUTHORS, ORGANISATIONS, "(", ")", ";", ":", ".")]
        left, right = self._before(subject, 3), self._after(subject, 4)
        return [
            "author",
            f"side {side}",
            f"where {where}",
            f"around {where} {around}",
            f"kind {group.kind} {side} {min(sentences, 1)}",
            f"group {_size(len(group.authors))}",
            f"distance {side} {_size(high - low)}",
            f"marks {side} {marks[:5]}",
            f"last marks {side} {marks[-3:]}",
            f"short {side} {between if len(between) < 5 else ''}",
            f"frame {where} {left[:1]} {right[:1]}",
            f"opens {side} {min(sentences, 1)} {before[-1:]}",
            f"follows {where} {after[:1]}",
            *_placed(f"{side}left", left),
            *_placed(f"{side}right", right),
            *_bag(f"{side}between", between[:6] + between[-8:]),
        ]

    def type_features(self, link: Link) -> list[int]:
        if (link.item, link.subject) not in self._cues:
            self._cues[link.item, link.subject] = hashed(self._cue_features(link.item, link.subject))
        words = self.reading.words
        edges = [*_placed("right", words[link.span.end : link.span.end + 3]), f"left {words[link.span.start - 1]}"]
        return self._cues[link.item, link.subject] + hashed(self._name_features(link.span) + edges)

    def _cue_features(self, item: int, subject: int | None) -> list[str]:
        before, after = self._before(item, 2 * _REACH), self._after(item, 20)
        # "Fees from A and from B": a clause with no words of its own shares those of the one before.
        clauses = _split(before)
        while len(clauses) > 1 and clauses[0][1] == ORGANISATIONS and _is_bare(clauses[0][0]):
            clauses.pop(0)
        (own, stop), (following, next_stop) = clauses[0], _split(after)[0]
        earlier = clauses[1][0] if len(clauses) > 1 else []
        # What follows belongs to the next list, if there is one.
        later = "next" if next_stop == ORGANISATIONS else "tail"
        features = [
            "study"
            if subject is None
            else f"author {subject < item} {self._sentence[subject] == self._sentence[item]}",
            f"stops {stop} {next_stop}",
            f"size {_size(len(own))}",
            *_placed("before", own[:4]),
            *_bag("own", own[:_REACH]),
            *_bag("near", own[:6]),
            *_pairs("own", own[:_REACH]),
            *_bag(f"earlier {stop}", earlier[:12]),
            *_bag(later, following[:12]),
            *_pairs(later, following[:6]),
            *_bag("heading", self._heading(item)),
        ]
        if subject is not None and (subject > item or self._sentence[subject] != self._sentence[item]):
            features += _bag("subject", self._after(subject, 8))
        if {"institution", "institutions", "employer", "university"} & set(before):
            features.append("institution earlier")
        return features


def _split(words: list[str]) -> list[tuple[list[str], str]]:
    """The runs of words between lists, each with the kind of list that ends it."""
    runs: list[tuple[list[str], str]] = []
    start = 0
    for at, word in enumerate(words):
        if word in (ORGANISATIONS, AUTHORS):
            runs.append((words[start:at], word))
            start = at + 1
    return [*runs, (words[start:], "")]


def _is_bare(words: list[str]) -> bool:
    small = _LIST_WORDS | {"from", "for", "by", "to", "of", "as", "well", "also", "with", "in", "(", ")"}
    return all(word in small or "0" in word for word in words)
