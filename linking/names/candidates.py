"""Choose the pairs worth scoring. Their number grows with the number of names, never with its square."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import csr_array, csr_matrix, diags_array
from sparse_dot_topn import sp_matmul_topn

from linking.arrays import distinct
from linking.names.bags import Bag, Indices
from linking.names.pool import Pool
from linking.names.spelling import deletions

_NEAREST = 10
_LEAST_COSINE = 0.35
_COMMONEST_ITEM = 600  # An n-gram or word in more names than this costs much time and finds little.
_PARTNERS_BY_ANCHOR = 40
_PARTNERS_BY_ALIAS = 20
_PARTNERS_BY_WORD = 5
_PARTNERS_BY_ACRONYM = 10
_SHORT_NAME = 10  # One slip can spoil most n-grams of a name this short.
_ROWS_AT_ONCE = 5000

Found = Iterator[tuple[Indices, Indices]]


def _nearest(bag: Bag, names: Indices) -> Found:
    """Each name with its nearest by TF-IDF cosine."""
    weights = np.log1p(len(names) / np.maximum(bag.frequencies, 1))
    matrix = bag.matrix[names]
    lengths = np.maximum(np.sqrt(matrix @ weights**2), 1e-9)
    matrix = diags_array(1 / lengths) @ matrix @ diags_array(weights * (bag.frequencies <= _COMMONEST_ITEM))
    vectors = csr_matrix(matrix, dtype=np.float32)
    vectors.eliminate_zeros()
    transposed = vectors.T.tocsr()
    for start in range(0, len(names), _ROWS_AT_ONCE):
        block = vectors[start : start + _ROWS_AT_ONCE]
        best = sp_matmul_topn(block, transposed, top_n=_NEAREST + 1, threshold=_LEAST_COSINE).tocoo()
        yield names[best.row + start], names[best.col]


def _by_key(holders: csr_array, partners: csr_array, names: Indices, limit: int) -> Found:
    """Each name that holds a key with the first `limit` partners under that key."""
    by_key = partners[names].T.tocsr()
    by_key.sort_indices()
    position = np.arange(by_key.nnz) - np.repeat(by_key.indptr[:-1], np.diff(by_key.indptr))
    by_key.data[position >= limit] = 0
    by_key.eliminate_zeros()
    found = (holders[names] @ by_key).tocoo()
    yield names[found.row], names[found.col]


def _search(pool: Pool) -> Found:
    # Plainest first, so that a crowded key pairs its names with "Acme" and not with "Acme Canada Medical Affairs".
    names = np.lexsort((pool.rank, pool.words.sizes))
    names = names[~pool.placeholders[names]]
    if len(names) < 2:
        return
    yield from _nearest(pool.trigrams, names)
    yield from _nearest(pool.words, names)
    cores = Bag([[letters] for letters in pool.core_letters]).matrix
    yield from _by_key(cores, cores, names, _PARTNERS_BY_ANCHOR)
    yield from _by_key(pool.anchors.matrix, pool.anchors.matrix, names, _PARTNERS_BY_ANCHOR)
    slips = Bag([deletions(text) if 3 < len(text) <= _SHORT_NAME else () for text in pool.core_letters]).matrix
    yield from _by_key(slips, slips, names, _PARTNERS_BY_WORD)
    rare_words = pool.words.matrix @ diags_array((pool.words.brand > 0.6).astype(float))
    yield from _by_key(rare_words, rare_words, names, _PARTNERS_BY_WORD)
    yield from _by_key(pool.aliases.matrix, pool.aliases.matrix, names, _PARTNERS_BY_ALIAS)
    acronyms = pool.acronyms
    yield from _by_key(acronyms.written.matrix, acronyms.whole_spelt_out.matrix, names, _PARTNERS_BY_ACRONYM)
    yield from _by_key(acronyms.whole_spelt_out.matrix, acronyms.written.matrix, names, _PARTNERS_BY_ACRONYM)


def candidate_pairs(pool: Pool, tick: Callable[[], None] = lambda: None) -> tuple[Indices, Indices]:
    """Distinct pairs with left < right, and no placeholders. `tick` is called after each step."""
    keys = [np.empty(0, dtype=np.intp)]
    for left, right in _search(pool):
        keys.append((np.minimum(left, right) * len(pool) + np.maximum(left, right))[left != right])
        tick()
    return np.divmod(distinct(np.concatenate(keys)), max(len(pool), 1))
