"""The distinct names of a study, prepared once. Everything else addresses a name by its index here."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from sys import intern

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from linking.names import suspects
from linking.names.acronyms import Acronyms, agreed, definitions, spell_out
from linking.names.bags import Bag, Indices, Values, incidence
from linking.names.countries import MARK
from linking.names.normalise import expand, split_words
from linking.names.placeholders import is_placeholder
from linking.names.spelling import Speller, near_words
from linking.names.words import (
    INSTITUTION_WORDS,
    KINDS,
    UNIT_WORDS,
    core_words,
    is_number,
    runs,
    singular,
    without_legal_forms,
    word_statistics,
)

_LONGEST_ANCHOR = 7
_ANCHOR_RARITY = 0.7
_PARTNER_WEIGHT = 0.45
_JOINERS = re.compile(r"/| \+ ")
_BODY_JOINERS = re.compile(r"/| and | & ")
_BODY_WORDS = INSTITUTION_WORDS - {"national", "federal", "school", "faculty"}
_UNIT_HEADS = UNIT_WORDS | {"clinic", "college", "hospital", "institute", "service"}
_GOING_ON = re.compile(r"\b(\w+) (?:of|for) (?!the )(?=(\w+(?: \w+)?))")
_SEPARATORS = re.compile(r"[-/,;()+–:]| and | & | at | from | of the | through ")


def _strings(texts: Sequence[str]) -> NDArray[np.object_]:
    return np.array(texts, dtype=object)


class Pool:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self._holders: dict[frozenset[str], NDArray[np.bool_]] = {}
        self.typed_words = [split_words(name) for name in self.names]
        self.tokens = [[expand(word) for word in words] for words in self.typed_words]
        self._speller = Speller(self.tokens)
        self._translate = word_statistics().translator.translate
        self.definitions, self._glosses = definitions(self.names, self.typed_words, self._mend)
        self._meanings = agreed(self.definitions)
        # Three letters that one name spells out may well mean something else inside another name.
        self._weak = {key for key, meanings in self.definitions.items() if len(key) == 3 and meanings.total() == 1}
        self.cores = [self._core(*words) for words in zip(self.typed_words, self.tokens, strict=True)]
        self._part_cores: dict[str, tuple[str, ...]] = {}
        self.texts = _strings([" ".join(words) for words in self.tokens])
        self.core_texts = _strings([" ".join(core) for core in self.cores])
        self.letters = _strings(
            [" ".join(words).casefold().removeprefix("the ").replace(" ", "") for words in self.typed_words]
        )
        self.lengths = np.fromiter(map(len, self.letters), dtype=np.intp)
        self.core_letters = _strings(["".join(core) for core in self.cores])
        # Ties are always broken by text, so that the order of the names changes nothing.
        self.order: Indices = np.argsort(_strings(self.names), kind="stable")
        self.rank: Indices = np.argsort(self.order)

    def __len__(self) -> int:
        return len(self.names)

    def core_of(self, text: str) -> tuple[str, ...]:
        """The core of a part of a name."""
        if text not in self._part_cores:
            self._part_cores[text] = self._core(words := split_words(text), [expand(word) for word in words])
        return self._part_cores[text]

    def _mend(self, tokens: Sequence[str]) -> list[str]:
        return self._translate(self._speller.mend(tokens))

    def _core(self, typed: Sequence[str], tokens: Sequence[str]) -> tuple[str, ...]:
        core = core_words(self._mend(tokens))
        return spell_out(core, typed, self._meanings, self._weak)

    @cached_property
    def placeholders(self) -> NDArray[np.bool_]:
        return np.fromiter(map(is_placeholder, self.names), dtype=bool)

    @cached_property
    def likely_joint(self) -> NDArray[np.bool_]:
        """Whether each name seems to list two organisations: "Acme/Zenith"."""
        return suspects.joint(self)

    @cached_property
    def likely_ambiguous(self) -> NDArray[np.bool_]:
        """Whether each name is an acronym with two expansions, or a public body's that several countries use."""
        return suspects.ambiguous(self)

    @cached_property
    def aliases(self) -> Bag:
        """The acronyms that each name writes, or of which it holds a meaning that some name of the pool gives."""
        by_meaning = defaultdict(list)
        for acronym, meaning in self._every_meaning:
            by_meaning[meaning[:2]].append((acronym, meaning))
        written = {acronym for acronym, _ in self._every_meaning}
        return Bag(
            [
                [word for word in core if word in written]
                + [
                    acronym
                    for start in range(len(core))
                    for acronym, meaning in by_meaning.get(core[start : start + 2], ())
                    if core[start : start + len(meaning)] == meaning
                ]
                for core in self.cores
            ]
        )

    @cached_property
    def _every_meaning(self) -> list[tuple[str, tuple[str, ...]]]:
        both = [*self.definitions.items(), *self._glosses.items()]
        return [(acronym, meaning) for acronym, meanings in both for meaning in meanings]

    @cached_property
    def alias_words(self) -> csr_array:
        words = defaultdict[str, list[str]](list)
        for acronym, meaning in self._every_meaning:
            words[acronym] += [acronym, *meaning]
        return incidence([words[acronym] for acronym in self.aliases.items], self.words.items)

    @cached_property
    def named(self) -> csr_array:
        """The anchors of each name that are well-known organisations, and no part of a longer one that it holds."""
        sizes, kind = self.anchor_words.sum(axis=1), self.anchor_words @ self.is_kind > 0
        first = incidence([anchor.split()[:1] for anchor in self.anchors.items], self.words.items)
        spellings = Counter(self.core_texts)
        repeated = self.anchors.per_item(spellings.__getitem__) > 1
        rare = first @ (self.brand * (1 - self.is_number))
        proper = (rare > 0.5) | ((rare > 0.35) & repeated) | (self.anchor_is_defined > 0)
        proper |= kind & (sizes + (self.anchor_words @ np.maximum(self.is_place, self.is_country) > 0) >= 3)
        known = {
            item for item, yes in zip(self.anchors.items, proper & (self.anchors.frequencies >= 3), strict=True) if yes
        }
        items, held = self.anchors.items, self.anchors.matrix
        rows = []
        for start, end in pairwise(held.indptr.tolist()):
            own = [items[column] for column in held.indices[start:end] if items[column] in known]
            rows.append([a for a in own if not any(a != b and f" {a} " in f" {b} " for b in own)])
        return incidence(rows, items)

    @cached_property
    def _goings_on(self) -> list[list[tuple[str, ...]]]:
        """The cores before and after each "of" or "for" that follows a word, as in "Council for Children"."""
        return [
            [
                (*self.core_of(found[1])[-1:], word)
                for found in _GOING_ON.finditer(name)
                for word in self.core_of(found[2])[:1]
                if not word.startswith(MARK) and singular(expand(found[1])) not in _UNIT_HEADS
            ]
            for name in self.names
        ]

    @cached_property
    def continued(self) -> csr_array:
        return incidence([[pair[0] for pair in row] for row in self._goings_on], self.words.items)

    @cached_property
    def continuations(self) -> csr_array:
        return incidence([[pair[-1] for pair in row] for row in self._goings_on], self.words.items)

    @cached_property
    def listed_bodies(self) -> dict[int, list[frozenset[str]]]:
        """The core words of each institution in a name that joins several by a slash or an "and"."""
        found = {}
        for position in np.flatnonzero(self.institutional).tolist():
            if len(parts := _BODY_JOINERS.split(self.names[position])) > 1:
                cores = [frozenset(self.core_of(part)) for part in parts]
                if len(bodies := [core for core in cores if len(core) > 1 and core & _BODY_WORDS]) > 1:
                    found[position] = bodies
        return found

    @cached_property
    def word_pairs(self) -> Bag:
        return Bag([runs(core, 2) for core in self.cores])

    @cached_property
    def akin(self) -> csr_array:
        """The words that each name has, nearly has, or has the initials or the halves of."""
        items = self.words.items
        near = self.words.matrix @ incidence(near_words(items), items)
        joined = incidence([[a + b for a, b in pairwise(core)] for core in self.cores], items)
        spelt_out = self.acronyms.spelt_out.matrix @ incidence([[item] for item in self.acronyms.written.items], items)
        aliased = self.aliases.matrix @ self.alias_words
        return csr_array(self.words.matrix + near + joined + spelt_out + aliased > 0, dtype=np.float32)

    @cached_property
    def parts(self) -> list[list[tuple[str, ...]]]:
        """The cores of the stretches of each name that punctuation, "and", "at" or "from" sets apart."""
        rows = []
        for name, whole in zip(self.names, self.cores, strict=True):
            texts = _SEPARATORS.split(name)
            cores = [self.core_of(text.strip()) for text in texts] if len(texts) > 1 else [whole]
            # The halves of "North-Star" are no list where the pool reads them as the one word "NorthStar".
            rows.append([part for part in cores if not set(part).isdisjoint(whole)] or [whole])
        return rows

    @cached_property
    def segments(self) -> Bag:
        return Bag(
            [[" ".join(core) for core in [*parts, whole]] for parts, whole in zip(self.parts, self.cores, strict=True)]
        )

    @cached_property
    def segment_words(self) -> csr_array:
        return incidence([segment.split() for segment in self.segments.items], self.words.items)

    @cached_property
    def words(self) -> Bag:
        return Bag(self.cores)

    @cached_property
    def trigrams(self) -> Bag:
        padded = [f" {letters} " for letters in self.core_letters]
        return Bag([[intern(text[start : start + 3]) for start in range(len(text) - 2)] for text in padded])

    @cached_property
    def acronyms(self) -> Acronyms:
        return Acronyms(self.names, self.typed_words, self.cores)

    @cached_property
    def countries(self) -> Bag:
        return Bag([[word for word in core if word.startswith(MARK)] for core in self.cores])

    @cached_property
    def universities(self) -> Bag:
        """The words on either side of "university"."""
        return Bag(
            [
                [word for pair in pairwise(core) if "university" in pair for word in pair if word != "university"]
                for core in self.cores
            ]
        )

    @cached_property
    def kinds(self) -> Bag:
        """The kinds of body that each name's words point to."""
        rows = [{kind for kind, words in KINDS.items() if not words.isdisjoint(core)} for core in self.cores]
        for kinds, words in zip(rows, self.tokens, strict=True):
            if len(without_legal_forms(words)) < len(words):
                kinds.add("company")
        return Bag(rows, KINDS)

    @cached_property
    def public(self) -> NDArray[np.bool_]:
        """Whether each name has a word such as "ministry" or "society", whose bearers have no national branches."""
        return self.kinds.matrix @ self.kinds.per_item(lambda kind: kind != "company") > 0

    def holds_any(self, words: frozenset[str]) -> NDArray[np.bool_]:
        if words not in self._holders:
            self._holders[words] = np.fromiter((not words.isdisjoint(core) for core in self.cores), dtype=bool)
        return self._holders[words]

    @cached_property
    def institutional(self) -> NDArray[np.bool_]:
        """`public`, or with a weaker sign such as "national" and none of being a company."""
        company = self.kinds.matrix @ self.kinds.per_item("company".__eq__) > 0
        return self.public | (self.holds_any(INSTITUTION_WORDS) & ~company)

    @cached_property
    def translated(self) -> NDArray[np.object_]:
        """The words of each name that its core has in English."""
        return _strings([" ".join(w for w in words if self._translate([w]) != [w]) for words in self.tokens])

    @cached_property
    def common_institution(self) -> NDArray[np.bool_]:
        """Whether each name is an institution's with no rare word and no place, which any country might use."""
        telling = (self.brand > 0.4) + self.is_place + self.is_country
        return self.institutional & (self.words.matrix @ telling == 0)

    @cached_property
    def abbreviates_institution(self) -> NDArray[np.bool_]:
        """Whether each name is a country and an acronym that fits an institution of that country: "NSC Kenya"."""
        spelt_out = self.acronyms.spelt_out.matrix[self.institutional]
        homes = spelt_out.T @ self.countries.matrix[self.institutional]
        at_home = (self.acronyms.written.matrix @ homes).multiply(self.countries.matrix).sum(axis=1) > 0
        return at_home & (self.words.sizes == 2)

    @cached_property
    def is_country(self) -> Values:
        return self.words.per_item(lambda word: word.startswith(MARK))

    @cached_property
    def is_place(self) -> Values:
        return self.words.per_item(word_statistics().places.__contains__)

    @cached_property
    def is_number(self) -> Values:
        return self.words.per_item(is_number)

    @cached_property
    def is_kind(self) -> Values:
        return self.words.per_item(frozenset().union(*KINDS.values()).__contains__)

    @cached_property
    def is_short(self) -> Values:
        return self.words.per_item(lambda word: len(word) <= 4) * (1 - self.is_country)

    @cached_property
    def _registry_counts(self) -> Values:
        counts = word_statistics().counts
        return self.words.per_item(lambda word: counts.get(word, 1))

    @cached_property
    def rarity(self) -> Values:
        """From 0 for a word in every organisation's name to 1 for a word in only one."""
        return 1 - np.log(self._registry_counts) / np.log(word_statistics().organisations)

    @cached_property
    def pool_rarity(self) -> Values:
        """Rarity that also counts this pool, which knows its own field's everyday words."""
        counts = self._registry_counts + self.words.frequencies
        return 1 - np.log(counts) / np.log(word_statistics().organisations + len(self))

    @cached_property
    def weight(self) -> Values:
        """How much each word says about which organisation is meant."""
        return self.rarity**2

    @cached_property
    def brand(self) -> Values:
        """The weight of each word that is not a place: many organisations share a city."""
        return self.weight * (1 - np.maximum(self.is_place, self.is_country))

    @cached_property
    def first_words(self) -> csr_array:
        return incidence([core[:1] for core in self.cores], self.words.items)

    @cached_property
    def slashed(self) -> NDArray[np.bool_]:
        return np.array(["/" in name.replace("A/S", "") for name in self.names], dtype=bool)

    @cached_property
    def partners(self) -> dict[int, list[frozenset[str]]]:
        """For each name with a slash or a plus, the core words of the parts that could name an organisation alone."""
        brand = dict(zip(self.words.items, self.brand * (1 - self.is_number), strict=True))
        found = {}
        for position, name in enumerate(self.names):
            if len(parts := _JOINERS.split(name.replace("A/S", "AS"))) > 1:
                cores = [frozenset(self.core_of(part)) for part in parts]
                named = [core for core in cores if sum(brand.get(word, 0) for word in sorted(core)) >= _PARTNER_WEIGHT]
                if len(named) > 1:
                    found[position] = named
        return found

    @cached_property
    def name_weight(self) -> Values:
        return self.words.matrix @ self.weight

    @cached_property
    def anchors(self) -> Bag:
        """The distinctive names of the pool that each name contains, itself included: "Acme" in "Acme Canada"."""
        unlocated = self.words.matrix @ (1 - np.maximum(self.is_place, self.is_country)) > 0
        distinctive = set(self.core_texts[unlocated & (self.words.matrix @ self.rarity >= _ANCHOR_RARITY)])
        distinctive |= self._defined
        rows = []
        for core in self.cores:
            sizes = range(1, min(len(core), _LONGEST_ANCHOR) + 1)
            found = distinctive.intersection(run for size in sizes for run in runs(core, size))
            # The "medical research council" inside a longer proper name is no mention of that council.
            proper = found & self._defined
            rows.append(
                [run for run in found if " " not in run or not any(run != name and run in name for name in proper)]
            )
        return Bag(rows)

    @cached_property
    def _defined(self) -> set[str]:
        """Names that have an acronym, and so are proper names however common their words."""
        return {" ".join(meaning) for meaning in self._meanings.values()}

    @cached_property
    def anchor_is_defined(self) -> Values:
        return self.anchors.per_item(self._defined.__contains__)

    @cached_property
    def anchor_prominence(self) -> Values:
        """From 0 for an anchor in one name to 1 for one in twenty or more."""
        return np.minimum(np.log(np.maximum(self.anchors.frequencies, 1)) / np.log(20), 1)

    @cached_property
    def anchor_companions(self) -> csr_array:
        """Each anchor's own words, and those that mostly come with it, as the halves of a merged company's name do."""
        together = self.anchors.matrix.T @ self.words.matrix
        # The 3 keeps a few joint names from passing as a habit.
        usual = diags_array(1 / (self.anchors.frequencies + 3)) @ together > 0.55
        return csr_array(usual + self.anchor_words)

    @cached_property
    def anchor_countries(self) -> csr_array:
        """Of the names that hold an anchor and a country, the share for each country."""
        counts = self.anchors.matrix.T @ self.countries.matrix
        return csr_array(diags_array(1 / np.maximum(counts.sum(axis=1), 1)) @ counts)

    @cached_property
    def listed_anchors(self) -> csr_array:
        """The anchors that punctuation or "and" sets apart in each name, as in "Acme/Zenith"."""
        rows = [[" ".join(core) for core in parts] if len(parts) > 1 else [] for parts in self.parts]
        return incidence(rows, self.anchors.items)

    @cached_property
    def is_attested(self) -> Values:
        """Whether each word is in the registry or in several names, which a typing slip seldom is."""
        return np.maximum(self.words.per_item(word_statistics().counts.__contains__), self.words.frequencies >= 3)

    @cached_property
    def anchor_words(self) -> csr_array:
        return incidence([anchor.split() for anchor in self.anchors.items], self.words.items)
