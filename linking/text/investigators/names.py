"""The people in a text, apart from their sites, degrees and roles.

Each candidate is scored by its words, then by the marks around it, then by the list that it stands in. Scores are
rough log odds, set by hand, and a positive one is a person.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, pairwise

from linking.text.investigators import vocabulary as known
from linking.text.investigators.candidates import Candidate, candidates_in
from linking.text.investigators.words import counts, fold, shipped

_SURE = 2.5
_BRACKET = re.compile(r"[(\[)\]]")
_NEXT_ITEM = re.compile(r"[\d*†‡]*,? ([^,;:()\[\]\n]{1,30}?)\.?(?:[,;:()\n\d]|\. |$)")
_PLACE_BEFORE = re.compile(r"(\b(the|at|in|de|du|of|St|Saint|San|Santa)\.?|\d) $")
_OPENING = re.compile(r"(^|\n|[;:] (and )?)$")
_PLACE_AFTER = re.compile(r" (et al|(19|20)\d\d|\d{4,})|['’]s\b")
_LIST_GAP = re.compile(
    r"[\d*†‡§,.; \n]*(?:[a-z]\b)?(?:\([^()]{0,80}\))?[\d*,; \n]*(?:and |& )?(?:(?:Dr|Prof|Mr|Mr?s)\w*\.? )?"
)


def names_in(text: str) -> list[str]:
    """In order, each once, and with given names or initials first."""
    return distinct(each.name for each in people_in(text))


def distinct(names: Iterable[str]) -> list[str]:
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(fold(name), name)
    return list(first.values())


def people_in(text: str) -> list[Candidate]:
    """Each mention, with its place in the text."""
    candidates, sites = candidates_in(text)
    if not candidates:
        return []
    for each in candidates:
        each.score = _by_words(each) + _by_marks(text, each)
    _weigh_list(text, candidates, sites)
    return [each for each in candidates if each.score > 0]


def _by_words(candidate: Candidate) -> float:
    odds = [counts(word).personal for word in candidate.words]
    shouting = sum(word.isupper() and not counts(word).last for word in candidate.words)
    if candidate.style == "full" or not candidate.initials:
        given = counts(candidate.words[-1 if candidate.style == "inverted" else 0])
        score = (
            0.6 * sum(odds) * (2 / len(odds)) ** 0.5 + (0.8 if given.first else -0.3) + 1.5 * bool(candidate.initials)
        )
        # Places that bear a person's name drag that name's odds down.
        score += 0.8 * (
            given.first > 9 and counts(candidate.words[0 if candidate.style == "inverted" else -1]).last > 0
        )
        return score - 0.7 * shouting - 4 * (fold(candidate.name) in shipped().places)
    letters = "".join(candidate.initials)
    if "." in letters[:-1] or (candidate.style == "initials" and "." in letters):
        score = 2.5
    else:
        acronym = counts(letters).affiliation > 40 and len(letters.rstrip(".")) > 1
        score = (1.2, 1.2, 0.8, -0.5, -1.5)[min(4, sum(map(str.isalpha, letters)))] - 0.7 * acronym
    common = any(counts(word).prose and not counts(word).last for word in candidate.words)
    return score + 0.7 * sum(odds) / len(odds) ** 0.5 - 1.5 * shouting - 0.7 * common


def _by_marks(text: str, candidate: Candidate) -> float:
    if candidate.before == "H":
        # "Sir Charles Gairdner Hospital"
        patron = text.endswith(("Sir ", "Dame "), 0, candidate.start)
        return 6.0 if candidate.after not in ("E", "S") else -8.0 if patron else -3.0
    score = 0.0
    following = _NEXT_ITEM.match(text, candidate.end)
    item = fold(following[1]) if following else ""
    if candidate.after == "D" or item.replace(" ", "") in known.DEGREES:
        score += 5
    elif item in known.SHORT_DEGREES:
        score += 0.5 if item in known.STATES and item != "md" else 2.5
    elif item in known.STATES or item in shipped().countries:
        score -= 1.5
    if candidate.after in ("E", "S"):
        score -= 2.5 if candidate.style == "initials" else 8
    elif candidate.after == "R":
        score -= 1.5
    if candidate.before == "S":
        score -= 3 if candidate.initials else 6
    elif candidate.before == "E":
        score -= 0.5 if candidate.initials else 3
    if _PLACE_BEFORE.search(text, max(0, candidate.start - 8), candidate.start):
        score -= 1 if candidate.initials else 2
    elif not candidate.before and _OPENING.search(text, max(0, candidate.start - 6), candidate.start):
        score += 0.8
    if text.startswith(":", candidate.end) or _PLACE_AFTER.match(text, candidate.end):
        score -= 2
    return score


def _weigh_list(text: str, candidates: list[Candidate], sites: list[int]) -> None:
    """A list keeps to one style and one depth of brackets, and an address runs on from its site."""
    brackets = list(_BRACKET.finditer(text))
    places = [each.start() for each in brackets]
    steps = (1 if each[0] in "([" else -1 for each in brackets)
    depths = list(accumulate(steps, lambda depth, step: max(0, depth + step), initial=0))
    inside = [depths[bisect_right(places, each.start)] > 0 for each in candidates]
    sure = [each.score >= _SURE for each in candidates]
    total = sum(sure)
    styles = Counter(each.style for each, is_sure in zip(candidates, sure, strict=True) if is_sure)
    bracketed = sum(a and b for a, b in zip(inside, sure, strict=True))
    titled = sum(each.before == "H" for each in candidates)
    likely = [each.score >= 1 for each in candidates]
    for place, each in enumerate(candidates):
        share = (styles[each.style] - sure[place]) / max(1, total - sure[place])
        # "CH Sainte-Anne" among full names is a site's acronym.
        if (
            share < 0.1
            and total > sure[place]
            and each.style == "initials"
            and re.fullmatch(r"\w{2,}", each.initials[0])
        ):
            each.score -= 3
        elif total > 3 and share < 0.1:
            each.score -= 1 if each.initials else 2
        if total > 3:
            each.score += 1.0 * (share > 0.6)
            each.score -= 1.5 * (titled > 0.8 * total and each.before != "H")
        if inside[place] and total - bracketed > 3 * (bracketed - sure[place]):
            each.score -= 1 if each.initials and each.style == "full" else 2.5
        site = bisect_right(sites, each.start) - 1
        if (
            site >= 0
            and not each.initials
            and _runs_on(text, sites[site], each, candidates[place - 1] if place else None)
        ):
            each.score -= 1.5
    for place, (left, right) in enumerate(pairwise(candidates)):
        if (
            left.style == right.style
            and inside[place] == inside[place + 1]
            and _LIST_GAP.fullmatch(text, left.end, right.start)
        ):
            left.score += 1.5 * likely[place + 1]
            right.score += 1.2 * likely[place]


def _runs_on(text: str, site_end: int, candidate: Candidate, previous: Candidate | None) -> bool:
    if candidate.start - site_end > 60 or (previous and previous.start > site_end and previous.score > 0):
        return False
    return not re.search(r"[;:.()\n—]| and ", text[site_end : candidate.start])
