"""What the linker sees in a pair of names. `COLUMNS` fixes the model's columns."""

from collections.abc import Callable

import numpy as np
from rapidfuzz.distance import OSA, JaroWinkler

from linking.names.bags import Values, row_max
from linking.names.pairs import Pairs
from linking.names.traits import NAME_TRAITS, WORD_TRAITS, traits

Feature = Callable[[Pairs], np.ndarray]


# Spelling.


def same_core(pairs: Pairs) -> np.ndarray:
    return pairs.pool.core_letters[pairs.short] == pairs.pool.core_letters[pairs.long]


def same_words(pairs: Pairs) -> np.ndarray:
    return pairs.contained & (np.diff(pairs.only_long.indptr) == 0)


def one_slip(pairs: Pairs) -> np.ndarray:
    return pairs.one_slip


def one_slip_in_long_name(pairs: Pairs) -> np.ndarray:
    return pairs.one_slip * np.clip((pairs.pool.lengths[pairs.short] - 3) / 6, 0, 1)


def one_letter_replaced(pairs: Pairs) -> np.ndarray:
    return pairs.one_slip & pairs.letter_replaced & (pairs.pool.lengths[pairs.short] < 10)


def slip_in_first_letter(pairs: Pairs) -> np.ndarray:
    return pairs.one_slip & pairs.holds(pairs.pool.letters, lambda a, b: a[:1] != b[:1])


def slip_between_real_words(pairs: Pairs) -> np.ndarray:
    return (pairs.slips == 1) * pairs.each_has_own(pairs.pool.words.is_attested)


def core_similarity(pairs: Pairs) -> np.ndarray:
    return pairs.compare(pairs.pool.core_letters, OSA.normalized_similarity)


def nearly_same_core(pairs: Pairs) -> np.ndarray:
    return np.maximum(core_similarity(pairs) - 0.8, 0) * 5


def opening_similarity(pairs: Pairs) -> np.ndarray:
    return pairs.compare(pairs.pool.core_letters, JaroWinkler.similarity)


def letter_overlap(pairs: Pairs) -> np.ndarray:
    return pairs.pool.trigrams.jaccard(pairs.short, pairs.long)


def core_inside(pairs: Pairs) -> np.ndarray:
    return pairs.holds(pairs.pool.core_letters, lambda a, b: a in b)


def core_opens_other(pairs: Pairs) -> np.ndarray:
    return pairs.holds(pairs.pool.core_letters, lambda a, b: b.startswith(a))


def core_ends_other(pairs: Pairs) -> np.ndarray:
    return pairs.holds(pairs.pool.core_letters, lambda a, b: b.endswith(a))


# Words, weighed by rarity.


def short_name_covered(pairs: Pairs) -> np.ndarray:
    return pairs.shared @ pairs.pool.words.weight / np.maximum(pairs.pool.name_weight[pairs.short], 1e-9)


def long_name_covered(pairs: Pairs) -> np.ndarray:
    return pairs.shared @ pairs.pool.words.weight / np.maximum(pairs.pool.name_weight[pairs.long], 1e-9)


def shared_weight(pairs: Pairs) -> np.ndarray:
    return np.log1p(pairs.shared @ pairs.pool.words.weight)


def same_rare_first_word(pairs: Pairs) -> np.ndarray:
    first_words = pairs.pool.first_words
    return first_words[pairs.short].multiply(first_words[pairs.long]) @ pairs.pool.words.brand


def rare_first_word_missing(pairs: Pairs) -> np.ndarray:
    first_words = pairs.pool.first_words
    missing = pairs.only_short.multiply(first_words[pairs.short]) + pairs.only_long.multiply(first_words[pairs.long])
    return missing @ pairs.pool.words.weight


def contained(pairs: Pairs) -> np.ndarray:
    return pairs.contained


def different_rare_words(pairs: Pairs) -> np.ndarray:
    return pairs.each_has_own(pairs.pool.words.pool_rarity)


def different_short_words(pairs: Pairs) -> np.ndarray:
    return pairs.each_has_own(pairs.pool.words.is_short * pairs.pool.words.weight)


def different_numbers(pairs: Pairs) -> np.ndarray:
    return pairs.each_has_own(pairs.pool.words.is_number)


def word_pair_overlap(pairs: Pairs) -> np.ndarray:
    return pairs.pool.word_pairs.jaccard(pairs.short, pairs.long)


def substring(pairs: Pairs) -> np.ndarray:
    return pairs.holds(pairs.pool.texts, lambda a, b: f" {a} " in f" {b} " or f" {b} " in f" {a} ")


def shared_segment(pairs: Pairs) -> np.ndarray:
    return np.log1p(row_max(pairs.shared_segments, pairs.pool.parts.segment_words @ pairs.pool.words.weight))


def short_name_is_segment(pairs: Pairs) -> np.ndarray:
    sizes = pairs.pool.parts.segment_words.sum(axis=1)
    return row_max(pairs.shared_segments, sizes) >= pairs.pool.words.sizes[pairs.short]


def short_name_unmatched(pairs: Pairs) -> np.ndarray:
    return pairs.own_short @ pairs.pool.words.weight / np.maximum(pairs.pool.name_weight[pairs.short], 1e-9)


def long_name_unmatched(pairs: Pairs) -> np.ndarray:
    return pairs.own_long @ pairs.pool.words.weight / np.maximum(pairs.pool.name_weight[pairs.long], 1e-9)


def shared_words(pairs: Pairs) -> np.ndarray:
    return np.log1p(np.diff(pairs.shared.indptr))


def words_only_in_short(pairs: Pairs) -> np.ndarray:
    return np.log1p(np.diff(pairs.own_short.indptr))


def words_only_in_long(pairs: Pairs) -> np.ndarray:
    return np.log1p(np.diff(pairs.own_long.indptr))


# Places and kinds of body.


def same_country(pairs: Pairs) -> np.ndarray:
    return pairs.shared_countries > 0


def different_countries(pairs: Pairs) -> np.ndarray:
    named = pairs.pool.countries.sizes > 0
    return named[pairs.short] & named[pairs.long] & (pairs.shared_countries == 0)


def one_country(pairs: Pairs) -> np.ndarray:
    named = pairs.pool.countries.sizes > 0
    return named[pairs.short] != named[pairs.long]


def name_goes_on(pairs: Pairs) -> np.ndarray:
    """The "Sleep Council for Children" is seldom the "Sleep Council", unlike the "Sleep Council, Harwick"."""
    parts = pairs.pool.parts
    shared_head = pairs.shared.multiply(parts.continued[pairs.long] - parts.continued[pairs.short]).maximum(0)
    return (shared_head.sum(axis=1) > 0) & (pairs.own_long.multiply(parts.continuations[pairs.long]).sum(axis=1) > 0)


def either_is_public(pairs: Pairs) -> np.ndarray:
    return pairs.pool.public[pairs.short] | pairs.pool.public[pairs.long]


def different_places(pairs: Pairs) -> np.ndarray:
    return pairs.each_has_own(pairs.pool.words.is_place)


def common_name_located_once(pairs: Pairs) -> np.ndarray:
    """A place is all that tells one ministry of health from another, while a brand is the same everywhere."""
    return pairs.either_has_own(pairs.pool.words.is_location) * (1 - pairs.brand)


def usual_country(pairs: Pairs) -> np.ndarray:
    return one_country(pairs) * pairs.usual_country


def unusual_country_for_public_body(pairs: Pairs) -> np.ndarray:
    named_or_not = one_country(pairs) | different_countries(pairs)
    return named_or_not * (1 - pairs.usual_country) * np.maximum(either_is_public(pairs), pairs.brand < 0.4)


def same_kind(pairs: Pairs) -> np.ndarray:
    return pairs.pool.kinds.count_shared(pairs.short, pairs.long) > 0


def different_kinds(pairs: Pairs) -> np.ndarray:
    known = pairs.pool.kinds.sizes > 0
    return known[pairs.short] & known[pairs.long] & ~same_kind(pairs)


def different_universities(pairs: Pairs) -> np.ndarray:
    """Tells the University of Leeds from Leeds Beckett University, but not from Leeds University."""
    universities = pairs.pool.universities
    both = np.minimum(universities.sizes[pairs.short], universities.sizes[pairs.long]) > 0
    return both & (universities.count_shared(pairs.short, pairs.long) == 0)


# Other names of the pool that these two contain.


def shared_anchor(pairs: Pairs) -> np.ndarray:
    return row_max(pairs.shared_anchors, np.minimum(pairs.pool.anchors.words @ pairs.pool.words.weight, 1))


def shared_frequent_anchor(pairs: Pairs) -> np.ndarray:
    return row_max(pairs.shared_anchors, pairs.pool.anchors.prominence)


def shared_anchor_with_acronym(pairs: Pairs) -> np.ndarray:
    return row_max(pairs.shared_anchors, pairs.pool.anchors.is_defined)


def shared_organisation(pairs: Pairs) -> np.ndarray:
    return row_max(pairs.shared_named, pairs.pool.anchors.prominence)


def organisation_only_in_short(pairs: Pairs) -> np.ndarray:
    return row_max(pairs.pool.anchors.named[pairs.short] - pairs.shared_named, pairs.pool.anchors.prominence)


def organisation_only_in_long(pairs: Pairs) -> np.ndarray:
    return row_max(pairs.pool.anchors.named[pairs.long] - pairs.shared_named, pairs.pool.anchors.prominence)


def unrelated_organisation(pairs: Pairs) -> np.ndarray:
    return row_max(pairs.foreign(pairs.pool.anchors.named), pairs.pool.anchors.prominence)


# Acronyms.


def acronym(pairs: Pairs) -> np.ndarray:
    acronyms = pairs.pool.acronyms
    return pairs.either_way(acronyms.written.matrix, acronyms.spelt_out.matrix).sum(axis=1) > 0


def shared_alias(pairs: Pairs) -> np.ndarray:
    return pairs.pool.aliases.count_shared(pairs.short, pairs.long) > 0


def different_aliases(pairs: Pairs) -> np.ndarray:
    return (np.minimum(*pairs.pool.aliases.sizes[[pairs.short, pairs.long]]) > 0) & ~shared_alias(pairs)


def acronym_of_whole_name(pairs: Pairs) -> np.ndarray:
    acronyms = pairs.pool.acronyms
    found = pairs.either_way(acronyms.whole_written.matrix, acronyms.whole_spelt_out.matrix)
    return row_max(found, acronyms.surprise * acronyms.clarity)


def acronym_with_one_meaning(pairs: Pairs) -> np.ndarray:
    acronyms = pairs.pool.acronyms
    found = pairs.either_way(acronyms.written.matrix, acronyms.whole_spelt_out.matrix)
    return row_max(found, acronyms.clarity * acronyms.surprise)


def shared_acronym(pairs: Pairs) -> np.ndarray:
    acronyms = pairs.pool.acronyms
    return row_max(acronyms.written.shared(pairs.short, pairs.long), acronyms.surprise)


FEATURES: tuple[Feature, ...] = (
    same_core,
    same_words,
    one_slip,
    one_slip_in_long_name,
    one_letter_replaced,
    slip_in_first_letter,
    slip_between_real_words,
    core_similarity,
    nearly_same_core,
    opening_similarity,
    letter_overlap,
    core_inside,
    core_opens_other,
    core_ends_other,
    short_name_covered,
    long_name_covered,
    shared_weight,
    same_rare_first_word,
    rare_first_word_missing,
    contained,
    different_rare_words,
    different_short_words,
    different_numbers,
    word_pair_overlap,
    substring,
    shared_segment,
    short_name_is_segment,
    short_name_unmatched,
    long_name_unmatched,
    shared_words,
    words_only_in_short,
    words_only_in_long,
    same_country,
    different_countries,
    one_country,
    name_goes_on,
    different_places,
    common_name_located_once,
    usual_country,
    unusual_country_for_public_body,
    same_kind,
    different_kinds,
    different_universities,
    shared_anchor,
    shared_frequent_anchor,
    shared_anchor_with_acronym,
    shared_organisation,
    organisation_only_in_short,
    organisation_only_in_long,
    unrelated_organisation,
    acronym,
    shared_alias,
    different_aliases,
    acronym_of_whole_name,
    acronym_with_one_meaning,
    shared_acronym,
)
COLUMNS = (
    *(feature.__name__ for feature in FEATURES),
    *(f"{words}_{trait.__name__}" for words in ("shared", "short_only", "long_only") for trait in WORD_TRAITS),
    *(f"{name}_{trait.__name__}" for name in ("short", "long") for trait in NAME_TRAITS),
)


def feature_matrix(pairs: Pairs) -> Values:
    """A row for each pair, and a column for each of `COLUMNS`."""
    words, names = traits(pairs.pool)
    own = np.array([feature(pairs) for feature in FEATURES], dtype=np.float32).T
    strongest = [row_max(chosen, words) for chosen in (pairs.shared, pairs.own_short, pairs.own_long)]
    return np.hstack([own, *strongest, names[pairs.short], names[pairs.long]])
