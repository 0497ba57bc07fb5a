"""What the linker sees in a pair of names. `FEATURES` fixes the model's columns."""

from collections.abc import Callable, Sequence

import numpy as np
from rapidfuzz.distance import OSA, JaroWinkler, Levenshtein

from linking.names.bags import Values, row_max
from linking.names.pairs import Pairs

Feature = Callable[[Pairs], np.ndarray]

# The thesis's five groups (section 3.3.2).


def levenshtein_distance(pairs: Pairs) -> np.ndarray:
    # In tens, to be on the scale of the other features.
    return pairs.compare(pairs.pool.texts, Levenshtein.distance) / 10


def unigram_overlap(pairs: Pairs) -> np.ndarray:
    return pairs.pool.word_ngrams[1].jaccard(pairs.short, pairs.long)


def bigram_overlap(pairs: Pairs) -> np.ndarray:
    return pairs.pool.word_ngrams[2].jaccard(pairs.short, pairs.long)


def trigram_overlap(pairs: Pairs) -> np.ndarray:
    return pairs.pool.word_ngrams[3].jaccard(pairs.short, pairs.long)


def acronym(pairs: Pairs) -> np.ndarray:
    acronyms = pairs.pool.acronyms
    return pairs.either_way(acronyms.written.matrix, acronyms.spelt_out.matrix).sum(axis=1) > 0


def substring(pairs: Pairs) -> np.ndarray:
    return pairs.holds(pairs.pool.texts, lambda a, b: f" {a} " in f" {b} " or f" {b} " in f" {a} ")


def same_country(pairs: Pairs) -> np.ndarray:
    return pairs.shared_countries > 0


def different_countries(pairs: Pairs) -> np.ndarray:
    named = pairs.pool.countries.sizes > 0
    return named[pairs.short] & named[pairs.long] & (pairs.shared_countries == 0)


def one_country(pairs: Pairs) -> np.ndarray:
    named = pairs.pool.countries.sizes > 0
    return named[pairs.short] != named[pairs.long]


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
    return (pairs.slips == 1) * pairs.each_has_own(pairs.pool.is_attested)


def core_similarity(pairs: Pairs) -> np.ndarray:
    return pairs.compare(pairs.pool.core_letters, OSA.normalized_similarity)


def nearly_same_core(pairs: Pairs) -> np.ndarray:
    return np.maximum(core_similarity(pairs) - 0.8, 0) * 5


def opening_similarity(pairs: Pairs) -> np.ndarray:
    return pairs.compare(pairs.pool.core_letters, JaroWinkler.similarity)


def letter_overlap(pairs: Pairs) -> np.ndarray:
    return pairs.pool.trigrams.jaccard(pairs.short, pairs.long)


# Words, weighed by rarity.


def short_name_covered(pairs: Pairs) -> np.ndarray:
    return pairs.shared @ pairs.pool.weight / np.maximum(pairs.pool.name_weight[pairs.short], 1e-9)


def long_name_covered(pairs: Pairs) -> np.ndarray:
    return pairs.shared @ pairs.pool.weight / np.maximum(pairs.pool.name_weight[pairs.long], 1e-9)


def shared_weight(pairs: Pairs) -> np.ndarray:
    return np.log1p(pairs.shared @ pairs.pool.weight)


def shared_rare_word(pairs: Pairs) -> np.ndarray:
    return pairs.brand


def shared_word_rare_in_pool(pairs: Pairs) -> np.ndarray:
    return row_max(pairs.shared, pairs.pool.pool_rarity)


def same_rare_first_word(pairs: Pairs) -> np.ndarray:
    first_words = pairs.pool.first_words
    return first_words[pairs.short].multiply(first_words[pairs.long]) @ pairs.pool.brand


def rare_first_word_missing(pairs: Pairs) -> np.ndarray:
    first_words = pairs.pool.first_words
    missing = pairs.only_short.multiply(first_words[pairs.short]) + pairs.only_long.multiply(first_words[pairs.long])
    return missing @ pairs.pool.weight


def contained(pairs: Pairs) -> np.ndarray:
    return pairs.contained


def distinctive_name_contained(pairs: Pairs) -> np.ndarray:
    return pairs.contained * np.minimum(pairs.pool.name_weight[pairs.short], 1)


def rare_word_only_in_short(pairs: Pairs) -> np.ndarray:
    return row_max(pairs.only_short, pairs.pool.weight)


def rare_word_only_in_long(pairs: Pairs) -> np.ndarray:
    return row_max(pairs.only_long, pairs.pool.weight)


def different_rare_words(pairs: Pairs) -> np.ndarray:
    return pairs.each_has_own(pairs.pool.pool_rarity)


def different_short_words(pairs: Pairs) -> np.ndarray:
    return pairs.each_has_own(pairs.pool.is_short * pairs.pool.weight)


def different_numbers(pairs: Pairs) -> np.ndarray:
    return pairs.each_has_own(pairs.pool.is_number)


# Places and kinds of body.


def either_is_public(pairs: Pairs) -> np.ndarray:
    return pairs.pool.public[pairs.short] | pairs.pool.public[pairs.long]


def shared_place(pairs: Pairs) -> np.ndarray:
    return row_max(pairs.shared, pairs.pool.is_place)


def different_places(pairs: Pairs) -> np.ndarray:
    return pairs.each_has_own(pairs.pool.is_place)


def one_place(pairs: Pairs) -> np.ndarray:
    return pairs.either_has_own(pairs.pool.is_place)


def public_bodies_of_different_countries(pairs: Pairs) -> np.ndarray:
    return different_countries(pairs) & either_is_public(pairs)


def common_name_located_once(pairs: Pairs) -> np.ndarray:
    """A place is all that tells one ministry of health from another, while a brand is the same everywhere."""
    return pairs.either_has_own(np.maximum(pairs.pool.is_place, pairs.pool.is_country)) * (1 - pairs.brand)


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


def one_public_body(pairs: Pairs) -> np.ndarray:
    return pairs.pool.public[pairs.short] != pairs.pool.public[pairs.long]


# Other names of the pool that these two contain.


def shared_anchor(pairs: Pairs) -> np.ndarray:
    return row_max(pairs.shared_anchors, np.minimum(pairs.pool.anchor_words @ pairs.pool.weight, 1))


def shared_frequent_anchor(pairs: Pairs) -> np.ndarray:
    return row_max(pairs.shared_anchors, pairs.pool.anchor_prominence)


def shared_anchor_with_acronym(pairs: Pairs) -> np.ndarray:
    return row_max(pairs.shared_anchors, pairs.pool.anchor_is_defined)


def part_of_longer_name(pairs: Pairs) -> np.ndarray:
    """Words are shared, but in one name they belong to another well-known name."""
    anchors = pairs.pool.anchors.matrix
    longer = anchors[pairs.short] + anchors[pairs.long] - 2 * pairs.shared_anchors
    longer = longer - longer.multiply(pairs.other_anchors)
    return row_max(longer, pairs.pool.anchor_prominence)


def names_another_organisation(pairs: Pairs) -> np.ndarray:
    return row_max(pairs.other_anchors, pairs.pool.anchor_prominence)


def lists_another_organisation(pairs: Pairs) -> np.ndarray:
    return row_max(pairs.listed_others, pairs.pool.anchor_prominence)


def joint_name(pairs: Pairs) -> np.ndarray:
    slashed = pairs.pool.slashed[pairs.short] | pairs.pool.slashed[pairs.long]
    return slashed & (np.diff(pairs.listed_others.indptr) > 0)


def joins_two_brands(pairs: Pairs) -> np.ndarray:
    pool = pairs.pool
    return pairs.brand * row_max(pairs.listed_others, row_max(pool.anchor_words, pool.brand) * pool.anchor_prominence)


def one_is_a_list(pairs: Pairs) -> np.ndarray:
    return pairs.pool.slashed[pairs.short] != pairs.pool.slashed[pairs.long]


# Acronyms.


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


THESIS_FEATURES: tuple[Feature, ...] = (
    levenshtein_distance,
    unigram_overlap,
    bigram_overlap,
    trigram_overlap,
    acronym,
    substring,
    same_country,
    different_countries,
    one_country,
)
FEATURES: tuple[Feature, ...] = (
    *THESIS_FEATURES,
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
    short_name_covered,
    long_name_covered,
    shared_weight,
    shared_rare_word,
    shared_word_rare_in_pool,
    same_rare_first_word,
    rare_first_word_missing,
    contained,
    distinctive_name_contained,
    rare_word_only_in_short,
    rare_word_only_in_long,
    different_rare_words,
    different_short_words,
    different_numbers,
    shared_place,
    different_places,
    one_place,
    public_bodies_of_different_countries,
    common_name_located_once,
    usual_country,
    unusual_country_for_public_body,
    same_kind,
    different_kinds,
    different_universities,
    one_public_body,
    shared_anchor,
    shared_frequent_anchor,
    shared_anchor_with_acronym,
    part_of_longer_name,
    names_another_organisation,
    lists_another_organisation,
    joint_name,
    joins_two_brands,
    one_is_a_list,
    acronym_of_whole_name,
    acronym_with_one_meaning,
    shared_acronym,
)


def feature_matrix(pairs: Pairs, features: Sequence[Feature] = FEATURES) -> Values:
    """A row for each pair: 1 for the intercept, then the features."""
    return np.column_stack([np.ones(len(pairs)), *(feature(pairs) for feature in features)])
