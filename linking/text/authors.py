"""Find where a statement names its authors: by surname, by full name or by initials, also in a garbled author list."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz, process

from linking.text.author_names import PARTICLES, TITLES, fold, initials_forms, parse, surname_forms

# Letters joined by full stops, hyphens or apostrophes, short of a possessive: "J.-Y.R.", "O'Neil", "Diez-Perez".
_WORD = re.compile(r"(?<!\w)[^\W\d_]+(?:(?:\.?[-‐‑–]|(?<![a-z]{3})(?<!Dr)(?<!Drs)\.|['’](?!s\b))[^\W\d_]+)*(?!\w)")
_MOST_WORDS = 4
_LEAST_LIKENESS = 80


class Mention(NamedTuple):
    start: int
    end: int
    # Places in the author list. Several mean that the text fits each of them, and that a person must choose.
    authors: tuple[int, ...]


def _ranked(entries: Iterator[tuple[int, str, int]]) -> dict[str, tuple[int, ...]]:
    found: dict[str, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    for rank, key, author in entries:
        found[key][rank].add(author)
    return {key: tuple(sorted(ranks[min(ranks)])) for key, ranks in found.items()}


def _is_initials(written: str) -> bool:
    capitals = sum(map(str.isupper, written))
    return capitals >= 2 and not re.search(r"[a-z]{4}", written) and fold(written) not in ("phd", "msc", "bsc")


def _within(short: str, long: str) -> bool:
    letters = iter(long)
    return all(letter in letters for letter in short)


class AuthorList:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = [parse(name) for name in names]
        listed = list(enumerate(self._names))
        self._by_surname = _ranked((rank, key, i) for i, name in listed for rank, key in surname_forms(name) if key)
        self._by_initials = _ranked((rank, key, i) for i, name in listed for rank, key in initials_forms(name))
        self._by_ends: dict[str, list[int]] = defaultdict(list)
        for i, name in listed:
            if name.given and fold(name.surname):
                self._by_ends[name.given[0] + fold(name.surname)[0]].append(i)

    def search_keys(self) -> list[tuple[str, list[str]]]:
        """Each author's folded surname, and every way to write their initials."""
        return [(fold(name.surname), sorted({key for _, key in initials_forms(name)})) for name in self._names]

    def mentions(self, text: str) -> list[Mention]:
        """Every place that names an author, in order. A company that bears an author's surname is among them."""
        words = list(_WORD.finditer(text))
        found: list[Mention] = []
        unknown: list[int] = []
        at = 0
        while at < len(words):
            word = words[at][0]
            if word.islower() and word not in PARTICLES:
                at += 1
            elif match := self._longest(text, words, at, found[-1].end if found else 0):
                found.append(match[0])
                at = match[1]
            else:
                unknown.append(at)
                at += 1
        return sorted(found + list(self._near(text, words, unknown, found)))

    def _longest(self, text: str, words: list[re.Match[str]], at: int, floor: int) -> tuple[Mention, int] | None:
        last = at
        while last + 1 < min(len(words), at + _MOST_WORDS) and _adjoin(text, words[last], words[last + 1]):
            last += 1
        start = words[at].start()
        for stop in range(last, at - 1, -1):
            end = words[stop].end()
            written = text[start:end]
            if words[stop][0].islower():
                continue
            key = "".join(fold(word[0]) for word in words[at : stop + 1])
            if key in self._by_surname and not (written.isupper() and len(key) <= 3):
                mention = self._with_given_names(text, words, at, Mention(start, end, self._by_surname[key]), floor)
                return (mention, stop + 1) if mention else None
            if key in self._by_initials and _is_initials(written) and not self._leads_surname(text, words, stop):
                dotted = "." in written and text[end : end + 1] == "."
                return Mention(start, end + dotted, self._by_initials[key]), stop + 1
        return None

    def _leads_surname(self, text: str, words: list[re.Match[str]], at: int) -> bool:
        """In "A.B. Clark" the initials are Clark's, whoever else has them."""
        if at + 1 == len(words) or not _adjoin(text, words[at], words[at + 1]):
            return False
        following = self._by_surname.get(fold(words[at + 1][0]), ())
        return any(self._names[i].given[:1] == fold(words[at][0])[:1] for i in following)

    def _with_given_names(
        self, text: str, words: list[re.Match[str]], at: int, surname: Mention, floor: int
    ) -> Mention | None:
        """Widens a surname over the given names before it, which may tell namesakes apart or show a stranger."""
        first, given = at, ""
        while first > max(0, at - 3) and _adjoin(text, words[first - 1], words[first]):
            word = words[first - 1][0]
            if not word[0].isupper() or fold(word) in TITLES or words[first - 1].start() < floor:
                break
            first -= 1
            given = (fold(word) if word.isupper() else fold(word)[:1]) + given
        if not given:
            return surname
        known = {i: self._names[i].given for i in surname.authors}
        fitting = (
            [i for i, initials in known.items() if initials == given]
            or [i for i, initials in known.items() if initials[:1] == given[0]]
            or [i for i, initials in known.items() if not initials or set(initials) & set(given)]
        )
        if fitting:
            return Mention(words[first].start(), surname.end, tuple(fitting))
        # A lone capitalised word may be a heading or a nickname, but other initials are another person's.
        return None if words[at - 1][0].isupper() else surname

    def _near(
        self, text: str, words: list[re.Match[str]], unknown: list[int], found: list[Mention]
    ) -> Iterator[Mention]:
        """Misspelt surnames, and initials with letters that the author list lacks."""
        named = {author for mention in found if len(mention.authors) == 1 for author in mention.authors}
        taken = {place for mention in found for place in range(mention.start, mention.end)}
        spelt = {i for mention in found if not text[mention.start : mention.end].isupper() for i in mention.authors}
        missing = {i: fold(name.surname) for i, name in enumerate(self._names) if i not in spelt}
        garbled = {surname[:3] for i, surname in missing.items() if self._names[i].garbled}
        uses_initials = any(text[mention.start : mention.end].isupper() for mention in found)
        answers: dict[str, tuple[int, ...]] = {}
        # Titles reach down a list: "Drs Abel, Baker and Cole".
        titled_until = -1
        ends = {mention.end for mention in found}
        for at in unknown:
            word = words[at]
            if fold(word[0]) in TITLES:
                titled_until = at + (8 if word[0].endswith("s") else 2)
            if word.start() in taken or word.end() in ends or fold(word[0]) in TITLES:
                continue
            if _is_initials(word[0]):
                if not uses_initials and word[0].isupper():
                    continue
                if word[0] not in answers:
                    answers[word[0]] = self._by_longer_initials(word[0], named)
            elif len(word[0]) > 3 and (at <= titled_until or not word[0].isascii() or fold(word[0])[:3] in garbled):
                if word[0] not in answers:
                    answers[word[0]] = _alike(word[0], missing)
            else:
                continue
            if authors := answers[word[0]]:
                yield Mention(word.start(), word.end(), authors)

    def _by_longer_initials(self, written: str, named: set[int]) -> tuple[int, ...]:
        capitals = fold("".join(filter(str.isupper, written)))
        if len(capitals) < 2:
            return ()
        fitting = self._by_ends.get(capitals[0] + capitals[-1], [])
        # "JSm" and "JSt" tell Smith from Stone.
        if ending := re.search(r"[A-Z][a-z]+$", written):
            return tuple(i for i in fitting if fold(self._names[i].surname).startswith(fold(ending[0])))
        given = capitals[:-1]
        known = {i: self._names[i].given for i in fitting if i not in named}
        return tuple(i for i, letters in known.items() if len(given) <= len(letters) + 2 and _within(letters, given))


def _adjoin(text: str, left: re.Match[str], right: re.Match[str]) -> bool:
    gap = text[left.end() : right.start()]
    return gap in (" ", "\xa0") or (gap == ". " and (len(left[0]) == 1 or left[0][-2] in ".-"))


def _alike(word: str, surnames: dict[int, str]) -> tuple[int, ...]:
    # `parse` puts an "e" for each garbled letter.
    for spelling in (re.sub(r"[^\x00-\x7f]", "e", word), word):
        near = process.extract(fold(spelling), surnames, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS, limit=3)
        if near:
            return tuple(sorted(author for _, score, author in near if score == near[0][1]))
    return ()


def find_mentions(text: str, names: Sequence[str]) -> list[Mention]:
    return AuthorList(names).mentions(text)
