"""A statement as tokens, sentences and the groups of authors that it names."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from linking.text.author_names import TITLES, fold
from linking.text.authors import Mention, find_mentions

_TOKEN = re.compile(r"(?:[A-Z]\.){2,}|\w+(?:['’]\w+)?|\n|\S")
_ABBREVIATIONS = TITLES | {"st", "no", "nos", "vs", "jr", "mt"}
_LEGAL_FORMS = frozenset({"inc", "ltd", "co", "corp"})
_JOINERS = TITLES | {",", "and", "&", ".", "/", "md", "phd", "both", "jr"}
# Whether each means one person.
_PRONOUNS = {"he": True, "she": True, "his": True, "her": True, "they": False, "their": False}
_EVERYONE = re.compile(
    r"\b(?:(?P<others>(?:all )?(?:of )?(?:the )?(?:other|remaining) (?:co-?)?authors)"
    r"|(?P<all>(?:all|both|each)(?: of)?(?: the)?(?: \w+)? (?:co-?)?authors?)|(?P<we>the authors?))\b",
    re.IGNORECASE,
)
# Further than this, a mention belongs to another section, such as the authors' contributions.
_OTHERS_REACH = 12


class Group(NamedTuple):
    """Authors named together, by token. Those who cannot be told apart hold their place as None."""

    start: int
    end: int
    named: tuple[int | None, ...]
    kind: str
    authors: tuple[int, ...]

    @classmethod
    def of(cls, start: int, end: int, named: tuple[int | None, ...], kind: str) -> "Group":
        return cls(start, end, named, kind, tuple(author for author in dict.fromkeys(named) if author is not None))


@lru_cache(maxsize=1 << 16)
def shape(token: str) -> str:
    letters = re.sub(r"\d", "0", "".join("X" if c.isupper() else "x" if c.isalpha() else c for c in token))
    return re.sub(r"(.)\1\1+", r"\1\1", letters)[:6]


@lru_cache(maxsize=1 << 16)
def _word(token: str) -> str:
    return shape(token) if sum(map(str.isdigit, token)) > 1 else fold(token) or token


class Reading:
    def __init__(self, text: str, authors: Sequence[str]) -> None:
        self.text = text
        self.author_count = len(authors)
        found = list(_TOKEN.finditer(text))
        self.tokens = [token[0] for token in found]
        self.starts = [token.start() for token in found]
        self.ends = [token.end() for token in found]
        self.words = [_word(token) for token in self.tokens]
        self.mentions = [self._mention(mention) for mention in find_mentions(text, authors)]
        self.named = [False] * len(found)
        for mention in self.mentions:
            self.named[mention.start : mention.end] = [True] * (mention.end - mention.start)
        self.sentence_starts = [0, *(i + 1 for i in range(len(found) - 1) if self._ends_sentence(i)), len(found)]
        self.sentence = [n for n, (a, b) in enumerate(pairwise(self.sentence_starts)) for _ in range(a, b)]

    def _token_span(self, start: int, end: int) -> tuple[int, int]:
        return bisect_left(self.ends, start + 1), bisect_left(self.starts, end)

    def _mention(self, mention: Mention) -> Group:
        author = mention.authors[0] if len(mention.authors) == 1 else None
        kind = "initials" if self.text[mention.start : mention.end].isupper() else "name"
        return Group.of(*self._token_span(mention.start, mention.end), (author,), kind)

    def _ends_sentence(self, at: int) -> bool:
        token, following = self.tokens[at], self.tokens[at + 1]
        if token == "\n":
            return following[0].isupper() and self.tokens[at - 1] in ".\n"
        if token != "." or not following[0].isupper() or not at or self.named[at]:
            return False
        before = self.words[at - 1]
        if before in _LEGAL_FORMS:
            return self.words[at + 1] not in _LEGAL_FORMS
        return before not in _ABBREVIATIONS and not (len(before) == 1 and before.isalpha())

    def written(self, start: int, end: int) -> str:
        return self.text[self.starts[start] : self.ends[end - 1]]

    def groups(self, covered: Sequence[bool]) -> list[Group]:
        """In order, leaving out mentions that are `covered` by an organisation's name."""
        runs: list[list[Group]] = []
        for mention in self.mentions:
            if covered[mention.start] or self._opens_name(mention):
                continue
            if runs and self._joined(runs[-1][-1], mention):
                runs[-1].append(mention)
            else:
                runs.append([mention])
        groups = [Group.of(r[0].start, r[-1].end, tuple(m.named[0] for m in r), r[0].kind) for r in runs]
        groups = sorted([*groups, *self._everyone(groups)], key=lambda group: group.start)
        return sorted([*groups, *self._pronouns(groups)], key=lambda group: group.start)

    def _pronouns(self, groups: list[Group]) -> Iterator[Group]:
        """A sentence's opening "she" or "they" means the authors with whom a recent sentence opened."""
        opening = {self.sentence[group.start]: group for group in reversed(groups)}
        for at, word in enumerate(self.words):
            sentence = self.sentence[at]
            if (
                word not in _PRONOUNS
                or self.tokens[at].isupper()
                or (sentence in opening and opening[sentence].start < at)
            ):
                continue
            earlier = next((opening[n] for n in range(sentence - 1, sentence - 4, -1) if n in opening), None)
            if earlier and (len(earlier.named) == 1) == _PRONOUNS[word]:
                opening[sentence] = earlier._replace(start=at, end=at + 1, kind="pronoun")
                yield opening[sentence]

    def _opens_name(self, mention: Group) -> bool:
        """As in "MC Communications"."""
        at = mention.end
        if mention.kind != "initials" or at == len(self.tokens) or "." in self.written(mention.start, at):
            return False
        listed = mention.start > 0 and self.tokens[mention.start - 1] in (",", "from", "for", "the")
        return listed and self.tokens[at].istitle() and not self.named[at] and self.words[at] not in TITLES

    def _joined(self, left: Group, right: Group) -> bool:
        if right.start - left.end > 12 or self.sentence[left.end - 1] != self.sentence[right.start]:
            return False
        between = range(left.end, right.start)
        # Lists of authors also hold people whom the author list lacks.
        strangers = [i for i in between if self.words[i] not in _JOINERS]
        if left.kind == "initials":
            return all(
                (self.tokens[i][0].isupper() and len(self.words[i]) < 5) or self.words[i] == "-" for i in strangers
            )
        return all(self.tokens[i][0].isupper() or self.words[i] in ("-", "van", "de") for i in strangers)

    def _everyone(self, groups: list[Group]) -> Iterator[Group]:
        everyone = tuple(range(self.author_count))
        starts = [group.start for group in groups]
        for found in _EVERYONE.finditer(self.text):
            start, end = self._token_span(*found.span())
            at, apart = bisect_left(starts, start), list[Group]()
            if self.words[end : end + 1] in (["except"], ["but"], ["apart"], ["other"]):
                apart = [group for group in groups[at : at + 1] if group.start <= end + 4]
            elif found["others"]:
                apart = list(self._just_named(groups, at, start))
            left_out = {author for group in apart for author in group.authors}
            authors = tuple(author for author in everyone if author not in left_out) if apart else everyone
            yield Group(start, max([end, *(group.end for group in apart)]), (), found.lastgroup or "", authors)

    def _just_named(self, groups: list[Group], at: int, start: int) -> Iterator[Group]:
        """The groups since the last heading."""
        floor = self.sentence_starts[max(0, self.sentence[start] - _OTHERS_REACH)]
        floor = next((i for i in range(start, max(floor, start - 1000), -1) if self.words[i] == ":"), floor)
        while at and groups[at - 1].start >= floor:
            at -= 1
            yield groups[at]
