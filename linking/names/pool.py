"""The distinct names of a study, prepared once. Everything else addresses a name by its index here."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from sys import intern

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from linking.names import namesakes, suspects
from linking.names.acronyms import Acronyms, agreed, definitions, spell_out
from linking.names.aliases import Aliases
from linking.names.anchors import Anchors
from linking.names.bags import Bag, Indices, Values, incidence
from linking.names.countries import MARK
from linking.names.normalise import expand, split_words
from linking.names.parts import Parts
from linking.names.placeholders import is_placeholder
from linking.names.spelling import Speller, near_words
from linking.names.vocabulary import Vocabulary
from linking.names.words import INSTITUTION_WORDS, KINDS, core_words, runs, without_legal_forms, word_statistics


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

    def by_precedence(self, uses: Sequence[int]) -> Indices:
        """The names, most used first."""
        return np.lexsort((self.rank, -np.asarray(uses, dtype=np.int64)))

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
        """Whether each name is an acronym with two expansions, or one that several countries or companies use."""
        return suspects.ambiguous(self)

    @cached_property
    def bearers(self) -> Indices:
        """Opposite numbers for the names of two companies that share a name, and 0 for most names."""
        return namesakes.bearers(self.tokens, self.cores)

    @cached_property
    def words(self) -> Vocabulary:
        return Vocabulary(self.cores)

    @cached_property
    def anchors(self) -> Anchors:
        defined = {" ".join(meaning) for meaning in self._meanings.values()}
        return Anchors(self.cores, self.words, self.countries, defined)

    @cached_property
    def aliases(self) -> Aliases:
        both = [*self.definitions.items(), *self._glosses.items()]
        return Aliases(self.cores, [(acronym, each) for acronym, found in both for each in found], self.words.items)

    @cached_property
    def parts(self) -> Parts:
        return Parts(self)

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
        aliased = self.aliases.matrix @ self.aliases.words
        return csr_array(self.words.matrix + near + joined + spelt_out + aliased > 0, dtype=np.float32)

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
        telling = (self.words.brand > 0.4) + self.words.is_location
        return self.institutional & (self.words.matrix @ telling == 0)

    @cached_property
    def abbreviates_institution(self) -> NDArray[np.bool_]:
        """Whether each name is a country and an acronym that fits an institution of that country: "NSC Kenya"."""
        spelt_out = self.acronyms.spelt_out.matrix[self.institutional]
        homes = spelt_out.T @ self.countries.matrix[self.institutional]
        at_home = (self.acronyms.written.matrix @ homes).multiply(self.countries.matrix).sum(axis=1) > 0
        return at_home & (self.words.sizes == 2)

    @cached_property
    def first_words(self) -> csr_array:
        return incidence([core[:1] for core in self.cores], self.words.items)

    @cached_property
    def name_weight(self) -> Values:
        return self.words.matrix @ self.words.weight
