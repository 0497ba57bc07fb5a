"""Names that may not be one organisation: joint ones and ambiguous ones. A person decides."""

import re
from collections import Counter, defaultdict
from itertools import combinations, pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from linking.names.acronyms import alike
from linking.names.countries import MARK

if TYPE_CHECKING:
    from linking.names.pool import Pool

_BRACKETS = re.compile(r"\([^()]*\)")
_JOINER = re.compile(r"[-/+–]| and | & ")
_MOST_JOINERS = 8


def _listed(pool: "Pool", name: int) -> set[tuple[int, int]]:
    """The pairs of well-known organisations that stand on either side of a slash, a dash or an "and"."""
    own = pool.anchors.named.indices[pool.anchors.named.indptr[name] : pool.anchors.named.indptr[name + 1]].tolist()
    text, found = _BRACKETS.sub(" ", pool.names[name]), set()
    for joiner in list(_JOINER.finditer(text))[:_MOST_JOINERS]:
        before, after = (f" {' '.join(pool.core_of(side))} " for side in (text[: joiner.start()], text[joiner.end() :]))
        first = [anchor for anchor in own if f" {pool.anchors.items[anchor]} " in before]
        second = [anchor for anchor in own if f" {pool.anchors.items[anchor]} " in after]
        # An "and" or a dash that is far from both belongs to some other phrase.
        touching = any(before.endswith(f" {pool.anchors.items[anchor]} ") for anchor in first)
        if joiner[0] in "/+" or touching:
            found |= {(min(a, b), max(a, b)) for a in first for b in second if a != b}
    return found


def joint(pool: "Pool") -> NDArray[np.bool_]:
    named, found = pool.anchors.named, np.zeros(len(pool), dtype=bool)
    listed = {name: _listed(pool, name) for name in np.flatnonzero(np.diff(named.indptr) > 1).tolist()}
    # A parent and its unit are also written together without a joiner: "Dream Institute of the Sleep Council".
    kin = Counter(
        pair
        for name, pairs in listed.items()
        for pair in combinations(named.indices[named.indptr[name] : named.indptr[name + 1]].tolist(), 2)
        if pair not in pairs
    )
    listings = Counter(pair for pairs in listed.values() for pair in pairs)
    for name, pairs in listed.items():
        found[name] = any(2 * kin[pair] < listings[pair] + 2 and not _companions(pool, *pair) for pair in pairs)
    for name, parts in pool.parts.partners.items():
        plain = not pool.institutional[name] and all(len(part) <= 3 for part in parts)
        famous = named.indptr[name + 1] - named.indptr[name] == 1
        found[name] |= plain and famous and all(a.isdisjoint(b) for a, b in pairwise(parts))
    return found & ~pool.placeholders


def _companions(pool: "Pool", a: int, b: int) -> bool:
    usual, words = pool.anchors.companions, pool.anchors.words
    return any(
        set(usual.indices[usual.indptr[x] : usual.indptr[x + 1]])
        >= set(words.indices[words.indptr[y] : words.indptr[y + 1]])
        for x, y in ((a, b), (b, a))
    )


def ambiguous(pool: "Pool") -> NDArray[np.bool_]:
    torn = {
        acronym
        for acronym, meanings in pool.definitions.items()
        if any(
            not alike(a, b) and 2 * len(set(a) & set(b)) < min(len(a), len(b)) for a, b in pairwise(sorted(meanings))
        )
    }
    homes = defaultdict[frozenset[str], set[str]](set)
    for core in pool.cores:
        if len(countries := {word for word in core if word.startswith(MARK)}) == 1:
            homes[frozenset(core) - countries] |= countries
    bare = np.array([len(words) == 1 and words[0].lower() in torn for words in pool.typed_words], dtype=bool)
    homeless = np.array([len(homes.get(frozenset(core), ())) > 1 for core in pool.cores], dtype=bool)
    one_word = np.array([len(words) == 1 for words in pool.tokens], dtype=bool)
    shared = np.isin(pool.bearers, -pool.bearers[pool.bearers < 0]) & one_word
    return (bare | shared | (homeless & pool.institutional)) & ~pool.placeholders
