"""What is known of single words and single names, from the registry and from how the pool uses them."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import diags_array

from linking.names.bags import Values, incidence, row_max
from linking.names.pool import Pool
from linking.names.words import AWARD_WORDS, KINDS, UNIT_WORDS, singular, word_statistics

Trait = Callable[[Pool], np.ndarray]


def _scaled(counts: np.ndarray) -> Values:
    """From 0 for none to 1 for fifty or more, so that a very large pool looks like a large one."""
    return np.minimum(np.log1p(counts) / np.log(51), 1)


def _among(pool: Pool, words: frozenset[str]) -> Values:
    return pool.words.per_item(words.__contains__)


def _share(pool: Pool, counts: np.ndarray) -> Values:
    return counts / (pool.words.frequencies + 1)


# Words. A pair's features hold each trait's greatest value among the words shared, and among each name's own.


def rarity(pool: Pool) -> np.ndarray:
    return pool.words.weight


def brand(pool: Pool) -> np.ndarray:
    return pool.words.brand


def rarity_in_pool(pool: Pool) -> np.ndarray:
    return pool.words.pool_rarity**2


def rare_but_repeated(pool: Pool) -> np.ndarray:
    return pool.words.brand * _scaled(pool.words.frequencies - 1)


def stands_alone(pool: Pool) -> np.ndarray:
    return _scaled(5 * pool.words.matrix[pool.words.sizes == 1].sum(axis=0)) * pool.words.brand


def opens_names(pool: Pool) -> np.ndarray:
    return _share(pool, pool.first_words.sum(axis=0)) * pool.words.brand


def leads_names(pool: Pool) -> np.ndarray:
    """How often no other word of a name is both rarer and well used."""
    standing = pool.words.brand * (1 + _scaled(pool.words.frequencies))
    held = pool.words.matrix.tocoo()
    leading = held.col[standing[held.col] >= row_max(pool.words.matrix, standing)[held.row]]
    return _share(pool, np.bincount(leading, minlength=len(standing)))


def cohesion(pool: Pool) -> np.ndarray:
    """How alike the names that hold a word are. A first name's or a trade's have little else in common."""
    words = pool.words
    vectors = diags_array(1 / np.sqrt(np.maximum(pool.name_weight, 1e-9))) @ words.matrix @ diags_array(words.rarity)
    sums, holders = words.matrix.T @ vectors, words.frequencies
    return np.maximum(sums.multiply(sums).sum(axis=1) - holders, 0) / np.maximum(holders * (holders - 1), 1)


def place(pool: Pool) -> np.ndarray:
    return pool.words.is_place


def number(pool: Pool) -> np.ndarray:
    return pool.words.is_number


def trade(pool: Pool) -> np.ndarray:
    return _among(pool, word_statistics().commercial | KINDS["company"])


def unit(pool: Pool) -> np.ndarray:
    return _among(pool, UNIT_WORDS)


def academic(pool: Pool) -> np.ndarray:
    return _among(pool, KINDS["university"])


def clinical(pool: Pool) -> np.ndarray:
    return _among(pool, KINDS["hospital"])


def charitable(pool: Pool) -> np.ndarray:
    return _among(pool, KINDS["charity"])


def official(pool: Pool) -> np.ndarray:
    return _among(pool, KINDS["government"] | KINDS["society"])


def subject(pool: Pool) -> np.ndarray:
    """An everyday word that is no kind of body, such as "heart"."""
    return (pool.words.rarity < 0.7) * pool.words.rarity * (1 - np.maximum(pool.words.is_kind, pool.words.is_location))


WORD_TRAITS: tuple[Trait, ...] = (
    rarity,
    brand,
    rarity_in_pool,
    rare_but_repeated,
    stands_alone,
    opens_names,
    leads_names,
    cohesion,
    place,
    number,
    trade,
    unit,
    academic,
    clinical,
    charitable,
    official,
    subject,
)

# Names.


def weight(pool: Pool) -> np.ndarray:
    return np.log1p(pool.name_weight)


def segments(pool: Pool) -> np.ndarray:
    return np.log(np.maximum(pool.parts.segments.sizes, 1)) / 2


def company(pool: Pool) -> np.ndarray:
    return pool.kinds.matrix @ pool.kinds.per_item("company".__eq__)


def institution(pool: Pool) -> np.ndarray:
    return pool.institutional


def award(pool: Pool) -> np.ndarray:
    return np.array([not AWARD_WORDS.isdisjoint(map(singular, words)) for words in pool.tokens])


def quoted(pool: Pool) -> np.ndarray:
    """How many other names contain this one."""
    return _scaled(incidence([[text] for text in pool.core_texts], pool.anchors.items) @ (pool.anchors.frequencies - 1))


def joint(pool: Pool) -> np.ndarray:
    return pool.likely_joint


def slashed(pool: Pool) -> np.ndarray:
    return pool.parts.slashed


NAME_TRAITS: tuple[Trait, ...] = (weight, segments, company, institution, award, quoted, joint, slashed)

_KNOWN = WeakKeyDictionary[Pool, tuple[np.ndarray, np.ndarray]]()


def traits(pool: Pool) -> tuple[Values, Values]:
    """A row for each word and a row for each name, worked out once for a pool."""
    if pool not in _KNOWN:
        words, names = (
            np.column_stack([trait(pool) for trait in chosen]).astype(np.float32)
            for chosen in (WORD_TRAITS, NAME_TRAITS)
        )
        _KNOWN[pool] = words, names
    return _KNOWN[pool]
