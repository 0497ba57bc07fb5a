"""Stretches of text that are shaped like a person's name, in any of the styles in which lists are written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import Literal

from linking.text.investigators import vocabulary as known
from linking.text.investigators.runs import Run, Token, runs_in
from linking.text.investigators.words import counts, fold, shipped

# "Ann B. Lee", "A. B. Lee", "Lee AB" and "Lee, Ann".
Style = Literal["full", "initials", "surname", "inverted"]

_STRETCH = re.compile("[WIUPJ]+")
_LONGEST_NAME = 9
_NICKNAME = re.compile(r" [(“\"‘][A-Z][a-z]+[)”\"’] ")


@dataclass(slots=True)
class Candidate:
    # Given names first.
    name: str
    start: int
    end: int
    style: Style
    words: list[str]
    initials: list[str]
    # The letters of the tokens that touch it in its run, as `runs` spells them.
    before: str = ""
    after: str = ""
    score: float = 0.0


def candidates_in(text: str) -> tuple[list[Candidate], list[int]]:
    """Also where each site's name ends."""
    runs = _with_nicknames(text, list(runs_in(text)))
    found: list[Candidate] = []
    sites = [run.tokens[-1].end for run in runs if "S" in run.shape or "E" in run.shape]
    for run, following in zip_longest(runs, runs[1:]):
        if found and found[-1].end > run.tokens[0].start:
            continue
        if following and (inverted := _inverted(text, run, following)):
            found.append(inverted)
        elif len(run.shape) > 1:
            found += _in_run(text, run)
    return found, sites


def _with_nicknames(text: str, runs: list[Run]) -> list[Run]:
    """Joins the halves of "David (Jamie) Cooper"."""
    joined: list[Run] = []
    for run in runs:
        first = joined[-2] if len(joined) > 1 else None
        if (
            first
            and first.shape.lstrip("H") == "W"
            and _NICKNAME.fullmatch(text, first.tokens[-1].end, run.tokens[0].start)
        ):
            joined[-2:] = [Run(first.tokens + run.tokens, first.shape + run.shape)]
        else:
            joined.append(run)
    return joined


def _inverted(text: str, surname: Run, given: Run) -> Candidate | None:
    """Two runs, neither of which is a name alone: "Lee, A. B." or "Lee, Ann"."""
    gap = text[surname.tokens[-1].end : given.tokens[0].start]
    if gap not in (", ", ",") or not re.fullmatch("P*W{1,2}", surname.shape):
        return None
    fits = _initials_follow if re.fullmatch("[IU]+", given.shape) else _given_names_follow
    if not fits(text, surname, given):
        return None
    name = f"{_written(text, given.tokens)} {_written(text, surname.tokens)}"
    return _candidate(name, surname.tokens + given.tokens, surname.shape + given.shape, "inverted")


def _is_one_word(surname: Run) -> bool:
    return surname.shape.count("W") == 1 or fold(surname.tokens[0].text) in known.PARTICLES


def _initials_follow(text: str, surname: Run, given: Run) -> bool:
    """Not "Providence, RI" or "Ann Lee, M.D."."""
    letters = "".join(fold(each.text) for each in given.tokens)
    if len(letters) > (2 if given.shape == "U" else 4):
        return False
    if letters in known.STATES or letters in known.SHORT_DEGREES:
        return _is_one_word(surname) and (given.shape != "U" or counts(surname.tokens[-1].text).personal > 1)
    lead = counts(surname.tokens[0].text)
    return _is_one_word(surname) or len(letters) == 1 or lead.first <= lead.last


def _given_names_follow(text: str, surname: Run, given: Run) -> bool:
    """Not "Leeds, Ann Lee"."""
    if not re.fullmatch("WW?[IU]*", given.shape) or not (_is_one_word(surname) or given.shape == "W"):
        return False
    if not all(_is_given(each.text) for each in given.tokens[: given.shape.count("W")]):
        return False
    if not _is_one_word(surname) and _is_given(surname.tokens[0].text):
        return False
    closed = given.shape == "W" or text.startswith(";", given.tokens[-1].end)
    return _opens_item(text, surname) or (closed and counts(surname.tokens[-1].text).personal >= 1)


def _opens_item(text: str, run: Run) -> bool:
    start = run.tokens[0].start
    return start == 0 or text[max(0, start - 6) : start].endswith((";", "; ", ": ", "\n", " and ", "), ", ". "))


def _is_given(word: str) -> bool:
    return (count := counts(word)).first > 0 and 4 * count.first > count.last and count.personal > -0.5


def _in_run(text: str, run: Run) -> Iterator[Candidate]:
    for stretch in _STRETCH.finditer(run.shape):
        start, end = stretch.span()
        for first, last in _people(text, run, start, end):
            if candidate := _read(text, run.tokens[first:last], run.shape[first:last]):
                candidate.before = run.shape[start - 1 : start] if first == start else ""
                candidate.after = run.shape[end : end + 1] if last == end else ""
                if last < len(run.shape) and candidate.after in ("", "D") and run.shape[last] in "UD":
                    candidate.after = "D"
                yield candidate


def _people(text: str, run: Run, start: int, end: int) -> list[tuple[int, int]]:
    """Where the markup gave the only break between two people, or between a person and a place, they share a run."""
    tokens, shape = run
    while start < end and shape[start] == "J":
        start += 1
    while end > start and shape[end - 1] == "P":
        end -= 1
    if end - start > 2 and shape[end - 1] in "IU" and fold(tokens[end - 1].text) in known.SHORT_DEGREES:
        # "Ann Lee MD" has a degree, and "Ruiz Soto MD" has initials.
        head = counts(tokens[start].text)
        end -= shape[start] in "IU" or (shape.count("W", start, end) > 1 and head.first > head.last)
    part = shape[start:end]
    for one in ("[IU]+P*W+J?", "P*W+[IU]+"):
        if re.fullmatch(f"({one}){{2,}}", part):
            return [(start + each.start(), start + each.end()) for each in re.finditer(one, part)]
    if part.count("W") > 5:
        cuts = [start]
        for at in range(start + 2, end - 1):
            if shape[at - 1 : at + 1] == "WW" and at - cuts[-1] > 1 and _is_given(tokens[at].text):
                cuts.append(at)
        return list(pairwise([*cuts, end]))
    return [_without_place(text, run, start, end)]


def _without_place(text: str, run: Run, start: int, end: int) -> tuple[int, int]:
    tokens, part = run.tokens, run.shape[start:end]
    # "Lee A. Spain: Ruiz B"
    if (head := re.match("P*W+[IU]+(?=W)", part)) and text.startswith(":", tokens[end - 1].end):
        stop = start + head.end()
        if fold(_written(text, tokens[stop:end])) in shipped().places:
            return start, stop
    # "Hospital Leeds A Lee"
    if place := re.match("W{1,3}(?=[IU]+P*W)", part):
        most = 0.5 if run.shape[start - 1 : start] in ("E", "S") else -0.5
        lead = [counts(each.text) for each in tokens[start : start + place.end()]]
        if all(each.personal < most and not each.first for each in lead):
            return start + place.end(), end
    # "University of Leeds Ann Lee"
    if re.match("WW[IU]*W", part) and _is_given(tokens[start + 1].text):
        first = counts(tokens[start].text)
        if first.personal < -2.5 and not first.first and text.endswith(" of ", 0, tokens[start].start):
            return start + 1, end
    return start, end


def _read(text: str, tokens: list[Token], shape: str) -> Candidate | None:
    if not 1 < len(shape) <= _LONGEST_NAME:
        return None
    if surname := re.fullmatch("([PW]*WJ?)[IU]+(?:P+|J)?", shape):
        given, family = tokens[surname.end(1) :], tokens[: surname.end(1)]
        initials = _written(text, given)
        # The stop after "Lee AB." is the sentence's.
        name = f"{initials.rstrip('.') if shape.endswith('U') else initials} {_written(text, family)}"
        return _candidate(name, tokens, shape, "surname")
    # A particle before a whole name is a word of the sentence.
    while shape.startswith("P"):
        tokens, shape = tokens[1:], shape[1:]
    if re.fullmatch("[IU]+[PW]*WJ?", shape):
        return _candidate(_written(text, tokens), tokens, shape, "initials")
    if re.fullmatch("[IU]*W[WIUP]*WJ?", shape):
        return _candidate(_written(text, tokens), tokens, shape, "full")
    return None


def _candidate(name: str, tokens: list[Token], shape: str, style: Style) -> Candidate:
    words = [each.text for each, letter in zip(tokens, shape, strict=True) if letter == "W"]
    initials = [each.text for each, letter in zip(tokens, shape, strict=True) if letter in "IU"]
    return Candidate(name.replace("\u00ad", ""), tokens[0].start, tokens[-1].end, style, words, initials)


def _written(text: str, tokens: list[Token]) -> str:
    return _NICKNAME.sub(" ", text[tokens[0].start : tokens[-1].end]) if tokens else ""
