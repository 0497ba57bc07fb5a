"""The core words of a pool's names, and what is known of each. Every array has a value for each of `items`."""

from functools import cached_property

import numpy as np

from linking.names.bags import Bag, Values
from linking.names.countries import MARK
from linking.names.words import KINDS, is_number, word_statistics


class Vocabulary(Bag):
    @cached_property
    def is_country(self) -> Values:
        return self.per_item(lambda word: word.startswith(MARK))

    @cached_property
    def is_place(self) -> Values:
        return self.per_item(word_statistics().places.__contains__)

    @cached_property
    def is_location(self) -> Values:
        return np.maximum(self.is_place, self.is_country)

    @cached_property
    def is_number(self) -> Values:
        return self.per_item(is_number)

    @cached_property
    def is_kind(self) -> Values:
        return self.per_item(frozenset().union(*KINDS.values()).__contains__)

    @cached_property
    def is_short(self) -> Values:
        return self.per_item(lambda word: len(word) <= 4) * (1 - self.is_country)

    @cached_property
    def is_attested(self) -> Values:
        """Whether each word is in the registry or in several names, which a typing slip seldom is."""
        return np.maximum(self.per_item(word_statistics().counts.__contains__), self.frequencies >= 3)

    @cached_property
    def _registry_counts(self) -> Values:
        counts = word_statistics().counts
        return self.per_item(lambda word: counts.get(word, 1))

    @cached_property
    def rarity(self) -> Values:
        """From 0 for a word in every organisation's name to 1 for a word in only one."""
        return 1 - np.log(self._registry_counts) / np.log(word_statistics().organisations)

    @cached_property
    def pool_rarity(self) -> Values:
        """Rarity that also counts this pool, which knows its own field's everyday words."""
        counts = self._registry_counts + self.frequencies
        return 1 - np.log(counts) / np.log(word_statistics().organisations + len(self.sizes))

    @cached_property
    def weight(self) -> Values:
        """How much each word says about which organisation is meant."""
        return self.rarity**2

    @cached_property
    def brand(self) -> Values:
        """The weight of each word that is not a place: many organisations share a city."""
        return self.weight * (1 - self.is_location)
