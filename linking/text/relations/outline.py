"""A statement in outline: a list of organisations, or of authors, is one item.

The thirtieth company of a list is then as near to "consults for" as the first.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from linking.text.author_names import TITLES, fold
from linking.text.relations.cues import CUES_OF_UNNAMED, cue_of
from linking.text.relations.known import Known
from linking.text.relations.reading import Group, Reading
from linking.text.relations.spans import SURE, Span, apart

ORGANISATIONS, AUTHORS = "<organisations>", "<authors>"
LIST_WORDS = frozenset({",", "and", "the", ";", "&", "/", "-", ".", "or", "inc", "ltd", "(", ")"})
NEGATIONS = frozenset({"no", "not", "never", "neither", "nor", "none", "denies", "deny", "denied", "without"})
# After one of these, a negation no longer holds.
TURNS = frozenset({"but", "except", "than", "besides", "although", "apart", "aside", "however", "beyond", "exception"})
_CLAUSE_STARTS = TURNS | {";", ":", "(", ")", "and", "only", "additional", "longer", "without", "limited"}
REACH = 40
_SENTENCES_BACK = 4
_MOST_GROUPS = 7


class Link(NamedTuple):
    """A possible tie between a span and some authors, or the study where `authors` is None."""

    # Empty for an unnamed organisation: it then marks the word that declares the tie.
    span: Span
    authors: tuple[int, ...] | None
    # The span's item in the outline, and the authors'.
    item: int
    subject: int | None


class Outline:
    def __init__(self, reading: Reading, spans: list[Span], known: Known) -> None:
        self.reading, self.spans, self.known = reading, spans, known
        size = len(reading.tokens)
        sure = sorted(apart([span for span in spans if span.score > SURE], size))
        covered = [False] * size
        for span in sure:
            covered[span.start : span.end] = [True] * (span.end - span.start)
        self.repeats = Counter(self.key(span) for span in sure)
        self.items: list[str] = []
        self.sentence: list[int] = []
        self.lists: dict[int, list[Span]] = {}
        self.groups: dict[int, Group] = {}
        self._item_of = [0] * size
        self._token_of: list[int] = []
        self._collapse(sure, {group.start: group for group in reading.groups(covered)})
        self.group_items, self._list_items = list(self.groups), list(self.lists)
        self._headings = [at for at, item in enumerate(self.items) if item == ":"]

    def key(self, span: Span) -> str:
        return "".join(map(fold, self.reading.tokens[span.start : span.end]))

    def _collapse(self, sure: list[Span], groups: dict[int, Group]) -> None:
        reading, at = self.reading, 0
        lists: dict[int, list[Span]] = {}
        current: list[Span] = []
        for span in sure:
            if current and self._same_list(current[-1], span):
                current.append(span)
            else:
                current = lists[span.start] = [span]
        while at < len(reading.tokens):
            item, end = reading.words[at], at + 1
            if at in lists:
                item, end = ORGANISATIONS, lists[at][-1].end
                self.lists[len(self.items)] = lists[at]
            elif at in groups:
                item, end = AUTHORS, groups[at].end
                self.groups[len(self.items)] = groups[at]
            self._item_of[at:end] = [len(self.items)] * (end - at)
            if item not in TITLES and not (item == "." and reading.words[at - 1] in TITLES):
                self.items.append(item)
                self.sentence.append(reading.sentence[at])
                self._token_of.append(at)
            at = end
        self.items.append(".")
        self.sentence.append(len(reading.sentence_starts))

    def _same_list(self, left: Span, right: Span) -> bool:
        reading = self.reading
        if right.start - left.end > 24 or reading.sentence[left.end - 1] != reading.sentence[right.start]:
            return False
        depth = 0
        for at in range(left.end, right.start):
            word = reading.words[at]
            depth += (word == "(") - (word == ")")
            plain = word in LIST_WORDS or word == "of" or not (reading.tokens[at].islower() or cue_of(word))
            if reading.named[at] or word == ":" or not (plain or depth > 0):
                return False
        return True

    def before(self, item: int, reach: int = REACH) -> list[str]:
        """The sentence's earlier items, nearest first."""
        return self.items[max(item - reach, bisect_left(self.sentence, self.sentence[item])) : item][::-1]

    def after(self, item: int, reach: int = REACH) -> list[str]:
        return self.items[item + 1 : min(item + 1 + reach, bisect_left(self.sentence, self.sentence[item] + 1))]

    def heading(self, item: int) -> list[str]:
        at = bisect_left(self._headings, item)
        return self.before(self._headings[at - 1], 5) if at else []

    def named_before(self, token: int) -> tuple[int, ...]:
        """The authors last named in this token's sentence."""
        item = self._item_of[token]
        subject = self.group_items[: bisect_left(self.group_items, item)][-1:]
        return self.groups[subject[0]].authors if subject and self.sentence[subject[0]] == self.sentence[item] else ()

    def links(self) -> Iterator[Link]:
        for span in self.spans:
            item = self._item_of[span.start]
            if self._is_denied(item):
                continue
            yield Link(span, None, item, None)
            for subject in self._subjects(item):
                if authors := self._authors(span, item, subject):
                    yield Link(span, authors, item, subject)
        yield from self._unnamed_links()

    def _unnamed_links(self) -> Iterator[Link]:
        """As in "holds a patent" or "has consulted for several manufacturers"."""
        for item, word in enumerate(self.items):
            if cue_of(word) not in CUES_OF_UNNAMED or ORGANISATIONS in self.after(item, 4) or self._is_denied(item):
                continue
            span = Span(self._token_of[item], self._token_of[item], 0)
            for subject in self._subjects(item):
                if 0 <= self.sentence[item] - self.sentence[subject] <= 1 and (
                    authors := self._authors(span, item, subject)
                ):
                    yield Link(span, authors, item, subject)
                break

    def _is_denied(self, item: int) -> bool:
        """As in "has received no fees from". A grant's "No." is followed by a number."""
        before = self.before(item, 12)
        for at, word in enumerate(before):
            if word in _CLAUSE_STARTS or word in (ORGANISATIONS, ","):
                return False
            if word in NEGATIONS and (not at or before[at - 1].isalpha() or before[at - 1] == AUTHORS):
                return True
        return False

    def _subjects(self, item: int) -> Iterator[int]:
        """The nearest groups on each side, and further ones up to the next list: "R01 (AB) and K23 (CD) from X"."""
        at = bisect_left(self.group_items, item)
        behind, ahead = self.group_items[max(0, at - _MOST_GROUPS) : at][::-1], self.group_items[at : at + _MOST_GROUPS]
        for subjects, sentences in ((behind, (_SENTENCES_BACK, 1, 0)), (ahead, (1, 0))):
            for rank, subject in enumerate(subjects):
                apart_by = abs(self.sentence[item] - self.sentence[subject])
                if rank < len(sentences):
                    if apart_by <= sentences[rank] and subject != item:
                        yield subject
                elif not apart_by and self._lists_between(item, subject) == 0:
                    yield subject

    def _lists_between(self, *items: int) -> int:
        return bisect_left(self._list_items, max(items)) - bisect_left(self._list_items, min(items) + 1)

    def _authors(self, span: Span, item: int, subject: int) -> tuple[int, ...]:
        group, listed = self.groups[subject], self.lists.get(item, [])
        if len(group.named) == len(listed) > 1 and "respectively" in self.after(item, 3) + self.before(item, 6):
            author = group.named[max(0, bisect_left(listed, (span.start + 1,)) - 1)]
            return () if author is None else (author,)
        return group.authors
