"""Find the entities that a name may mean (Wang, 3.1): look up aliases, acronyms and similar names, then screen them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from zlib import crc32

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne
from scipy.sparse import csr_array, csr_matrix
from sparse_dot_topn import sp_matmul_topn

from linking.names.countries import MARK
from linking.names.normalise import split_words
from linking.names.words import word_statistics
from linking.registry.knowledge import KnowledgeBase
from linking.registry.wording import Words, bare_name, letters_of, parts_of, repaired, stem, words_of

MOST_CANDIDATES = 12
LEAST_SIMILARITY = 0.12
COLUMNS = 1 << 21
_MOST_POPULAR_NAMESAKES = 8
_NEAREST_ALIASES = 40
# A term of more aliases than this finds little and costs most of the time. It still counts in a name's length.
_COMMON_TERM = 1500
_LARGE_REGISTRY = 10_000
_PROMINENT = 1.5
_LONGEST_SPAN = 14
_SHORTEST_MENDED = 5


def hashed(rows: Iterable[Iterable[str]]) -> csr_array:
    """How often each row holds each term. Hashing spares a stored index its vocabulary."""
    columns: list[int] = []
    starts = [0]
    for row in rows:
        columns += [crc32(term.encode(errors="replace")) % COLUMNS for term in row]
        starts.append(len(columns))
    parts = np.ones(len(columns), np.float32), np.array(columns, np.int32), np.array(starts, np.int32)
    matrix = csr_array(parts, shape=(len(starts) - 1, COLUMNS))
    matrix.sum_duplicates()
    return matrix


def _terms(words: Words) -> list[str]:
    stems = [stem(word) for word in words]
    pairs = [f"{a} {b}" if a < b else f"{b} {a}" for a, b in pairwise(stems)]
    return [*words, *[f"{each}-" for each in stems], *pairs]


@dataclass
class Query:
    """A name, prepared. `parts` are what its punctuation divides it into, and `acronyms` its words that may be one."""

    letters: str
    words: Words
    parts: list[Words]
    acronyms: dict[str, str]
    mended: int


@dataclass(slots=True)
class Match:
    """How one entity was found. `span` is where the name holds `alias` word for word."""

    entity: int
    alias: Words = ()
    similarity: float = 0
    span: tuple[int, int] | None = None
    acronym: str = ""
    namesakes: int = 0
    rank: float = 0


class AliasIndex:
    def __init__(self, knowledge: KnowledgeBase, aliases: list[str], owners: list[int], terms: csr_array) -> None:
        """`aliases` holds each alias's words, `owners` its entity and `terms` its row of hashed terms."""
        self.knowledge, self.aliases, self.owners, self.terms = knowledge, aliases, owners, terms
        self.fame = [math.log1p(entity.popularity) for entity in knowledge.entities]
        self._exact: dict[str, list[int]] = defaultdict(list)
        self.aliases_of: dict[int, list[str]] = defaultdict(list)
        for alias, owner in zip(aliases, owners, strict=True):
            self._exact[alias].append(owner)
            self.aliases_of[owner].append(alias)
        # A record's standing in its own registry, whatever popularity is counted in. A short list was chosen for its
        # purpose, so all on it stand high.
        fame = np.array(self.fame or [0.0])
        trust = min(1, len(fame) / _LARGE_REGISTRY) * (fame.std() > 1e-6)
        self.standing = trust * np.clip((fame - fame.mean()) / (fame.std() + 1e-9), -2, 4) + (1 - trust) * _PROMINENT
        self.counts = Counter(" ".join(aliases).split())
        holders = np.bincount(terms.indices, minlength=COLUMNS)
        self._idf = np.log((len(aliases) + 1000) / (holders + 1)).astype(np.float32)
        weighted = self._unit_rows(terms)
        weighted.data[holders[weighted.indices] > _COMMON_TERM] = 0
        weighted.eliminate_zeros()
        self._postings = csr_matrix(weighted.T)

    @classmethod
    def build(cls, knowledge: KnowledgeBase) -> "AliasIndex":
        found: dict[tuple[int, Words], None] = {}
        for entity in knowledge.entities:
            if current := knowledge.current(entity.id, or_cited=True):
                owner = knowledge.position[current.id]
                for name in entity.names:
                    bare = bare_name(entity, name)
                    found |= {(owner, words): None for form in dict.fromkeys([bare, name]) if (words := words_of(form))}
        terms = hashed(_terms(words) for _, words in found)
        return cls(knowledge, [" ".join(words) for _, words in found], [owner for owner, _ in found], terms)

    @cached_property
    def _by_acronym(self) -> dict[str, list[int]]:
        owners: dict[str, dict[int, None]] = defaultdict(dict)
        for entity in self.knowledge:
            if entity.acronyms and (current := self.knowledge.current(entity.id, or_cited=True)):
                for acronym in entity.acronyms:
                    owners[letters_of(acronym)][self.knowledge.position[current.id]] = None
        return {key: list(each) for key, each in owners.items()}

    @cached_property
    def _spellings(self) -> dict[tuple[str, int], list[str]]:
        """Words by first letter and length, the commonest first."""
        groups = defaultdict(list)
        for word, _ in self.counts.most_common():
            for length in range(len(word) - 1, len(word) + 2):
                groups[word[0], length].append(word)
        return groups

    def rarity(self, word: str) -> float:
        """From 1 for a word of no alias towards 0. A small registry is judged as if it were part of a large one."""
        count = self.counts.get(word, 0)
        if len(self.knowledge) < _LARGE_REGISTRY:
            count += word_statistics().counts.get(word, 0)
        return 1 - math.log1p(count) / math.log(max(len(self.aliases), 100_000))

    def _unit_rows(self, terms: csr_array) -> csr_array:
        weighted = csr_array((self._idf[terms.indices], terms.indices.copy(), terms.indptr.copy()), shape=terms.shape)
        weighted.data /= np.repeat(np.sqrt(weighted.power(2).sum(axis=1)), np.diff(terms.indptr))
        return weighted

    def _mend(self, word: str) -> str:
        if (
            word in self.counts
            or word in word_statistics().counts
            or len(word) < _SHORTEST_MENDED
            or word.startswith(MARK)
        ):
            return word
        near = extractOne(word, self._spellings.get((word[0], len(word)), ()), scorer=OSA.distance, score_cutoff=1)
        return near[0] if near else word

    def prepare(self, name: str) -> Query:
        name = repaired(name)
        typed = words_of(name)
        mended = {word: self._mend(word) for word in typed}
        words = tuple(mended[word] for word in typed)
        texts = parts_of(name)
        parts = [tuple(mended.get(w, w) for w in words_of(text)) for text in texts] if len(texts) > 1 else [words]
        tokens = split_words(name)
        shouted = name.isupper() and len(tokens) > 3
        acronyms = {token.upper(): token for token in tokens if not shouted and sum(map(str.isupper, token)) > 1}
        acronyms |= {key: text.strip() for text in [*texts, name] if 1 < len(key := letters_of(text)) <= 12}
        return Query(letters_of(name), words, parts, acronyms, sum(word != mended[word] for word in typed))

    def look_up(self, queries: Sequence[Query]) -> list[list[Match]]:
        """Every entity found for each name, unscreened."""
        if not queries or not self.aliases:
            return [[] for _ in queries]
        wanted = csr_matrix(self._unit_rows(hashed(_terms(query.words) for query in queries)))
        nearest = sp_matmul_topn(wanted, self._postings, top_n=_NEAREST_ALIASES, sort=True)
        rows, similarities = nearest.indices.tolist(), nearest.data.tolist()
        return [
            self._matches(query, zip(rows[start:end], similarities[start:end], strict=True))
            for query, (start, end) in zip(queries, pairwise(nearest.indptr.tolist()), strict=True)
        ]

    def find(self, queries: Sequence[Query]) -> list[list[Match]]:
        return [self.screen(matches) for matches in self.look_up(queries)]

    def _matches(self, query: Query, nearest: Iterable[tuple[int, float]]) -> list[Match]:
        matches: dict[int, Match] = {}
        for row, similarity in nearest:
            if (owner := self.owners[row]) not in matches:
                matches[owner] = Match(owner, tuple(self.aliases[row].split()), similarity, rank=similarity)
        words = query.words
        for length in sorted({*range(1, min(len(words), _LONGEST_SPAN) + 1), len(words)}, reverse=True):
            for start in range(len(words) - length + 1):
                alias = words[start : start + length]
                owners = self._exact.get(" ".join(alias), ())
                for owner in self._most_popular(owners, words):
                    match = matches.setdefault(owner, Match(owner))
                    if match.span is None:
                        match.alias, match.span, match.namesakes = alias, (start, start + length), len(owners)
                        match.rank = max(match.rank, length / len(words)) + 0.2
        for key, text in query.acronyms.items():
            owners = self._by_acronym.get(key, ())
            for owner in self._most_popular(owners, words):
                match = matches.setdefault(owner, Match(owner))
                if not match.acronym:
                    match.acronym, match.namesakes = text, match.namesakes or len(owners)
                    match.rank += 1.2 if key == query.letters else 0.2 + 0.3 / len(owners)
        return list(matches.values())

    def _most_popular(self, owners: Sequence[int], words: Words) -> Sequence[int]:
        """Screen by popularity, but keep the namesake from a country that the name gives."""
        if len(owners) <= _MOST_POPULAR_NAMESAKES:
            return owners
        entities = self.knowledge.entities
        ranked = sorted(owners, key=lambda owner: (MARK + entities[owner].country not in words, -self.fame[owner]))
        return ranked[:_MOST_POPULAR_NAMESAKES]

    def screen(self, matches: Iterable[Match]) -> list[Match]:
        """Screen by similarity and by count. Popularity decides between the nearly equal."""
        similar = [match for match in matches if match.rank >= LEAST_SIMILARITY]
        similar.sort(key=lambda match: (-match.rank - 0.04 * self.fame[match.entity], match.entity))
        return similar[:MOST_CANDIDATES]
