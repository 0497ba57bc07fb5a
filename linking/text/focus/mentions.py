"""Where an article mentions each term, by a listed name or by an abbreviation that the article itself defines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz import fuzz

from linking.text.focus.terms import Form, Match, TermList, key_of

_BRACKETED = re.compile(r"[(\[]([^\W_][\w-]{1,11})(?=[)\];,])")
_TOKEN = re.compile(r"\w[\w-]*")
# From the start of each word, if a capital follows soon: the word, and whatever hyphens join to it.
_CAPITALISED = re.compile(r"\b(?=[\w-]{0,11}[A-Z])(?=(\w[\w-]{0,13}))")
_WORD_END = re.compile(r"\w\b")
_SAME_WORDING = 70


class Mention(NamedTuple):
    # "title" or "abstract": the text that the offsets index.
    part: str
    start: int
    end: int


class _Definition(NamedTuple):
    short: str
    long: str
    start: int
    end: int


def _long_form_start(short: str, before: str) -> int | None:
    """Schwartz and Hearst's test: the abbreviation's characters stand in order, the first at the start of a word."""
    wanted, at = [each.lower() for each in short if each.isalnum()], len(before)
    for index in reversed(range(len(wanted))):
        at -= 1
        while at >= 0 and (before[at].lower() != wanted[index] or (index == 0 and before[at - 1 : at].isalnum())):
            at -= 1
        if at < 0:
            return None
    return at


def _bracketed(text: str) -> Iterator[tuple[str, int]]:
    """Each likely abbreviation, and where the words before it end."""
    for found in _BRACKETED.finditer(text):
        short = found[1]
        if short[1:] != short[1:].lower() or (short[0].isupper() and len(short) <= 4):
            yield short, found.start() - (text[found.start() - 1 : found.start()].isspace())


def _definition(text: str, short: str, end: int) -> _Definition | None:
    words = [word.start() for word in _TOKEN.finditer(text, max(0, end - 200), end)]
    earliest = words[-min(len(short) + 5, 2 * len(short)) :][0] if words else end
    at = _long_form_start(short, text[earliest:end])
    return None if at is None else _Definition(short, text[earliest + at : end], earliest + at, end)


def _means_something_else(definition: _Definition, names: list[str]) -> bool:
    """The list spells this abbreviation out, and the article spells it out differently."""
    spelt_out = [
        name
        for name in names
        if len(name) > len(definition.short) + 3 and _long_form_start(definition.short, name) is not None
    ]
    long = key_of(definition.long)
    return bool(spelt_out) and all(
        fuzz.partial_ratio(long, key_of(name)) < _SAME_WORDING for name in names if name in spelt_out
    )


def _local_meanings(text: str, matches: list[Match], terms: TermList) -> dict[str, tuple[str, ...]]:
    """The terms that each abbreviation stands for here; none, if it stands for something that is not listed."""
    by_end, meanings = {match.end: match for match in matches}, {}
    for short, end in _bracketed(text):
        definition, named = _definition(text, short, end), by_end.get(end)
        listed = by_end.get(text.index(short, end) + len(short))
        if (
            named
            and _abbreviates(short, text[named.start : end], definition, named)
            and not (listed and not definition)
        ):
            meanings[short] = named.ids
        elif listed and definition:
            meanings[short] = tuple(i for i in listed.ids if not _means_something_else(definition, terms.names[i]))
    return {
        short[:-1] if re.search("[A-Z]s$", short) and len(short) > 2 else short: ids for short, ids in meanings.items()
    }


def _abbreviates(short: str, name: str, definition: _Definition | None, named: Match) -> bool:
    if definition:
        return definition.start >= named.start
    # Letters out of order, as in "aspirin (ASA)".
    letters = {each for each in short.lower() if each.isalpha()}
    return len(letters) > 1 and name[0].lower() in letters and letters <= set(name.lower())


def _with_abbreviations(text: str, matches: list[Match], meanings: dict[str, tuple[str, ...]]) -> list[Match]:
    if not meanings:
        return matches
    local = []
    for word in _CAPITALISED.finditer(text):
        for end in _WORD_END.finditer(word[1]):
            written = word[1][: end.end()]
            if (short := written if written in meanings else written.removesuffix("s")) in meanings:
                local.append(Match(word.start(), word.start() + len(written), meanings[short], Form.LISTED))
    kept: list[Match] = []
    # The sort is stable, so of two equal spans the article's own meaning wins.
    for match in sorted(local + matches, key=lambda match: (match.start, -match.end)):
        if not kept or match.start >= kept[-1].end:
            kept.append(match)
    return kept


def find_mentions(title: str, abstract: str, terms: TermList) -> dict[str, list[Mention]]:
    """By term, in the order of first mention."""
    parts = {"title": title, "abstract": abstract}
    matches = {part: terms.matches(text) for part, text in parts.items()}
    meanings: dict[str, tuple[str, ...]] = {}
    for part, text in parts.items():
        meanings |= _local_meanings(text, matches[part], terms)
    matches = {part: _with_abbreviations(text, matches[part], meanings) for part, text in parts.items()}
    certain = {
        match.ids[0]
        for each in matches.values()
        for match in each
        if len(match.ids) == 1 and match.form is not Form.GENUS_INITIAL
    }
    mentions: dict[str, list[Mention]] = {}
    for part, text in parts.items():
        for match in matches[part]:
            for id_ in [each for each in match.ids if each in certain] or _likeliest(text, match, terms):
                mentions.setdefault(id_, []).append(Mention(part, match.start, match.end))
    return mentions


def _likeliest(text: str, match: Match, terms: TermList) -> tuple[str, ...]:
    """For a name that nothing else in the article settles."""
    if match.form is not Form.GENUS_INITIAL:
        return match.ids
    # Without its full stop, "T cells" would be taken for "Tumor cells".
    if text[match.start + 1] != ".":
        return ()
    # The better known a species, the more names a list gives it.
    return (max(match.ids, key=lambda id_: len(terms.names[id_])),)
