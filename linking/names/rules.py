"""The thesis's rules (section 3.1) that gold clusters hold too rarely to teach, and the reasons shown on screen."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import OSA

from linking.names import features
from linking.names.bags import Values, row_max
from linking.names.pairs import Pairs
from linking.names.pool import Pool
from linking.names.words import KINDS, UNIT_WORDS

_DOUBTFUL = 0.3  # Under every default threshold, yet high enough to be asked about.
_SURE = 0.9
_LONG_NAME = 12  # Two names this long are seldom one slip apart by chance.
_CLEAR_MAJORITY = 0.7  # With a bare majority, one more spelling would decide which country a name belongs to.
_LONGEST_PLAIN_NAME = 5
_IDENTIFYING = 0.1  # The weight of a word in about one registry name in thirty.


def _differ_only_in(pairs: Pairs, chosen: Values) -> np.ndarray:
    return (pairs.each_has_own(chosen) > 0) & ((pairs.only_short + pairs.only_long) @ (1 - chosen) == 0)


def _proper(pairs: Pairs) -> np.ndarray:
    return (features.shared_anchor_with_acronym(pairs) > 0) | (features.shared_anchor(pairs) >= 0.5)


def _country_in_doubt(pairs: Pairs) -> np.ndarray:
    """Only a brand has national branches. Any other name keeps to the country that the pool usually gives it."""
    at_home = (_proper(pairs) & (pairs.usual_country > _CLEAR_MAJORITY)) | (features.acronym(pairs) & ~pairs.contained)
    doubt = features.different_countries(pairs) | (features.one_country(pairs) & ~at_home)
    named_after = features.one_country(pairs) & (pairs.brand >= 0.5) & ~pairs.pool.likely_ambiguous[pairs.short]
    return doubt & ~named_after & ((pairs.brand < 0.4) | features.either_is_public(pairs))


def _only_common_words(pairs: Pairs) -> np.ndarray:
    """Every country and province has a "Ministry of Health", so sharing those words alone proves nothing."""
    located = features.same_country(pairs) | (pairs.shared @ pairs.pool.words.is_place > 0)
    return (
        (pairs.brand < 0.25)
        & ~(_proper(pairs) | located | features.same_words(pairs) | features.acronym(pairs))
        & features.either_is_public(pairs)
    )


def _second_organisation(pairs: Pairs) -> np.ndarray:
    """One name also holds a well-known proper name. Less fame will do when punctuation sets it apart."""
    anchors = pairs.pool.anchors
    fame = np.maximum(row_max(anchors.words, pairs.pool.words.brand) > 0.5, anchors.is_defined) * anchors.prominence
    return (row_max(pairs.listed_others, fame) >= 0.5) | (row_max(pairs.other_anchors, fame) >= 0.7)


def _joint_name(pairs: Pairs) -> np.ndarray:
    """One name lists a partner, however little known, of which the other has no word.

    Institutions are exempt, because they write their own units that way: "Sleep Council/Dream Institute".
    """
    pool = pairs.pool
    found = np.zeros(len(pairs), dtype=bool)
    for joint, other in ((pairs.short, pairs.long), (pairs.long, pairs.short)):
        for row in np.flatnonzero(np.isin(joint, list(pool.parts.partners)) & ~pool.institutional[other]):
            letters = pool.core_letters[other[row]]
            found[row] |= any(all(word not in letters for word in part) for part in pool.parts.partners[joint[row]])
    return found & ~features.acronym(pairs)


def different_subjects(pairs: Pairs) -> np.ndarray:
    """Two institutions each have an identifying word that the other lacks, and are not units of a parent they name."""
    pool = pairs.pool
    # Except in a society's, a long name's extra words are mostly a unit, an address or a translation.
    wordy = (pool.words.sizes > _LONGEST_PLAIN_NAME) & ~pool.holds_any(KINDS["society"])
    unit = pool.holds_any(UNIT_WORDS) | wordy
    identifying = pool.words.weight * (1 - np.maximum(pool.words.is_kind, pool.words.is_location))
    # "Northern Society" may be short for either society, while "Tolliver Trust" is the parent of its programmes.
    vague = pool.anchors.per_item(lambda anchor: anchor.rpartition(" ")[2] in KINDS["society"] or " " not in anchor)
    parent = row_max(pairs.shared_anchors, np.maximum(1 - vague, pool.anchors.is_defined)) > 0
    parent |= features.shared_frequent_anchor(pairs) >= 0.7
    found = (
        pool.institutional[pairs.short]
        & pool.institutional[pairs.long]
        & ~(unit[pairs.short] | unit[pairs.long] | parent | pairs.one_slip | features.acronym(pairs))
        & (pairs.each_has_own(identifying) >= _IDENTIFYING)
    )
    for row in np.flatnonzero(found):
        found[row] = not _respelt(pool.cores[pairs.short[row]], pool.cores[pairs.long[row]])
    return found


def _respelt(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether all of one name's own words are slips for, or pieces of, the other's."""
    own = [word for word in first if word not in second], [word for word in second if word not in first]
    return any(
        all(word in "".join(others) or any(OSA.distance(word, other) <= 1 for other in others) for word in words)
        for words, others in (own, own[::-1])
    )


def _listed_with_another(pairs: Pairs) -> np.ndarray:
    joint = pairs.pool.likely_joint
    unmatched = features.short_name_unmatched(pairs) + features.long_name_unmatched(pairs)
    return (joint[pairs.short] | joint[pairs.long]) & (unmatched > 0.1)


def _second_body(pairs: Pairs) -> np.ndarray:
    """One name lists a further institution, most of whose words the other lacks."""
    bodies, found = pairs.pool.parts.listed_bodies, np.zeros(len(pairs), dtype=bool)
    for joint, other in ((pairs.short, pairs.long), (pairs.long, pairs.short)):
        for row in np.flatnonzero(np.isin(joint, list(bodies))).tolist():
            core = pairs.pool.cores[other[row]]
            found[row] |= any(len(body.difference(core)) >= max(2, len(body) / 2) for body in bodies[joint[row]])
    return found


def _chance_word(pairs: Pairs) -> np.ndarray:
    """All that the names share is one little-known word, in the middle of a longer name."""
    set_apart = features.short_name_is_segment(pairs) | features.core_opens_other(pairs) | features.acronym(pairs)
    lone = (np.diff(pairs.shared.indptr) == 1) & (np.diff(pairs.own_long.indptr) >= 3)
    return lone & ~set_apart & (features.shared_frequent_anchor(pairs) < 0.5)


def _rare_word_each(pairs: Pairs) -> np.ndarray:
    """Each name has a rare word of its own, and they share no well-known name: "Ana Zorvex" and "Ana Quillon"."""
    own = np.minimum(row_max(pairs.own_short, pairs.pool.words.brand), row_max(pairs.own_long, pairs.pool.words.brand))
    return (own > 0.6) & (features.shared_frequent_anchor(pairs) < 0.5) & (features.core_similarity(pairs) < 0.8)


def _two_brands(pairs: Pairs) -> np.ndarray:
    """A short name adds a rare word that is a name by itself, and is no habitual half of this one: "Acme Zenith"."""
    pool = pairs.pool
    brands = (pool.anchors.words.sum(axis=1) == 1) * (pool.anchors.words @ pool.words.brand)
    return (row_max(pairs.other_anchors, brands) > 0.8) & (pool.words.sizes[pairs.long] <= 3) & pairs.contained


def different_regions(pairs: Pairs) -> np.ndarray:
    """Two institutions share only common words, and each names its own place: "Oslo Health Board", "Lima Health Board".

    A place after a comma is an address, of which one body may have several.
    """
    pool = pairs.pool
    plain = pool.institutional & (pool.parts.segments.sizes == 1)
    located = pool.words.is_location
    telling = np.maximum(located, pool.words.brand)  # A rare word may be a place that the registry lacks.
    each = np.minimum(row_max(pairs.own_short, telling), row_max(pairs.own_long, telling)) > 0.6
    apart = each & (pairs.either_has_own(pool.words.is_place) > 0) & (pairs.shared @ located == 0) & (pairs.brand < 0.4)
    return apart & plain[pairs.short] & plain[pairs.long]


def _partnership(pairs: Pairs) -> np.ndarray:
    listed = _joint_name(pairs) | _listed_with_another(pairs) | _second_body(pairs)
    return listed | _two_brands(pairs) | _second_organisation(pairs)


def _namesakes(pairs: Pairs) -> np.ndarray:
    first, second = pairs.pool.bearers[pairs.short], pairs.pool.bearers[pairs.long]
    return (first != 0) & (first == -second) & ~pairs.one_slip


def apply_rules(pairs: Pairs, probabilities: Values) -> Values:
    """Leave to a person the pairs that a rule separates, and join those that differ in nothing that identifies."""
    pool, result = pairs.pool, probabilities.copy()
    # Most candidates are plainly different, and need no rule to say so.
    likely = np.flatnonzero((probabilities > _DOUBTFUL) & ~pairs.one_slip)
    some = Pairs(pool, pairs.short[likely], pairs.long[likely])
    separated = (
        _only_common_words(some)
        | features.different_universities(some)
        | _country_in_doubt(some)
        | _partnership(some)
        | features.name_goes_on(some)
        | different_subjects(some)
        | different_regions(some)
        | _chance_word(some)
        | _rare_word_each(some)
        | _differ_only_in(some, pool.words.is_number)
        | (_differ_only_in(some, pool.words.is_kind) & features.different_kinds(some))
    )
    result[likely[separated]] = _DOUBTFUL
    mistyped = (
        pairs.one_slip & (pool.lengths[pairs.short] >= _LONG_NAME) & (features.slip_between_real_words(pairs) == 0)
    )
    sure = mistyped | (features.same_words(pairs) & pool.likely_joint[pairs.short] & pool.likely_joint[pairs.long])
    result[sure] = np.maximum(result[sure], _SURE)
    same_core = np.flatnonzero(features.same_core(pairs))
    result[same_core] = 0.99 + probabilities[same_core] / 100
    result[[row for row in same_core if _only_translated(pool, pairs.short[row], pairs.long[row])]] = _DOUBTFUL
    result[_namesakes(pairs) & (result > _DOUBTFUL)] = _DOUBTFUL
    result[(pairs.slips == 0) | (pool.texts[pairs.short] == pool.texts[pairs.long])] = 1
    return result


def _only_translated(pool: Pool, a: int, b: int) -> bool:
    """One country's "Ministry of Health" is not another's "Ministerio de Salud", though the words mean the same."""
    if pool.translated[a] == pool.translated[b] or not pool.common_institution[a]:
        return False
    return OSA.distance(pool.letters[a], pool.letters[b], score_cutoff=2) > 2


def reasons(pairs: Pairs) -> list[list[str]]:
    """Short phrases about each pair. Those that speak against it come last."""
    apart = (pairs.slips > 0) & ~pairs.one_slip
    same = features.same_core(pairs) | features.same_words(pairs)
    reworded = apart & ~same & ~pairs.contained
    found = {
        "same letters": pairs.slips == 0,
        "one letter apart": pairs.slips == 1,
        "acronym": features.acronym(pairs),
        "same acronym given": apart & ~same & ~features.acronym(pairs) & features.shared_alias(pairs),
        "translation": apart & same & (pairs.pool.translated[pairs.short] != pairs.pool.translated[pairs.long]),
        "same main words": apart & same,
        "one contains the other": apart & ~same & pairs.contained,
        "share a rare word": reworded & (pairs.brand >= 0.6),
        "similar spelling": reworded & (features.core_similarity(pairs) >= 0.8),
        "words in common": reworded & (pairs.brand < 0.6) & (features.short_name_covered(pairs) >= 0.4),
        "same country": apart & features.same_country(pairs),
        "different countries": features.different_countries(pairs),
        "only one names a country": apart & features.one_country(pairs),
        "different universities": apart & features.different_universities(pairs),
        "different places": features.different_places(pairs) > 0,
        "different numbers or letters": apart & (features.different_numbers(pairs) > 0),
        "different kinds of body": apart & features.different_kinds(pairs),
        "each has a word of its own": different_subjects(pairs) | (reworded & _rare_word_each(pairs)),
        "only one word in common": apart & _chance_word(pairs),
        "may name a second organisation": apart & _partnership(pairs),
        "two companies have this name": _namesakes(pairs),
        "one may be a body of its own": apart & features.name_goes_on(pairs),
    }
    phrases = np.array(list(found), dtype=object)
    return [phrases[row].tolist() for row in np.column_stack(list(found.values()))]
