"""Let a variant borrow the scores of the name that it varies, since plain averaging splits large organisations."""

import numpy as np
from scipy.sparse import csr_array, eye_array, triu

from linking.names.bags import Indices, Values
from linking.names.pairs import Pairs
from linking.names.pool import Pool

_SURE_SLIP = 0.9
_SURE_VARIANT = 0.7
_PER_WORD = 0.03  # A plainer name is preferred to a slightly likelier one, because more names are compared with it.
_MOST_BORROWERS = 200  # Borrowed scores grow with the square of this.

Scored = tuple[Indices, Indices, Values]


def _borrowed(scores: csr_array, lender: Indices, trust: Values) -> csr_array:
    size = len(lender)
    to_lender = csr_array((trust, (np.arange(size), lender)), shape=(size, size))
    shared = to_lender @ (scores + scores.T + eye_array(size)) @ to_lender.T
    return csr_array(triu(shared.maximum(shared.T), k=1))


def _listed(scores: csr_array) -> Scored:
    found = scores.tocoo()
    return found.row.astype(np.intp), found.col.astype(np.intp), found.data.round(6)


def share_with_slips(pool: Pool, scored: Scored) -> Scored:
    """Give a mistyped name the scores of the name meant: "Acem" resembles "Acme" but not "Acme Canada"."""
    left, right, probability = scored
    size = len(pool)
    sure = np.flatnonzero(probability >= _SURE_SLIP)
    if not len(sure):
        return scored
    sure = sure[Pairs(pool, left[sure], right[sure]).one_slip]
    # The name meant is the one that resembles more names.
    likely = probability >= 0.5
    standing = np.bincount(np.r_[left[likely], right[likely]], minlength=size) * size + pool.rank
    meant, trust = np.arange(size), np.ones(size)
    for a, b, score in zip(left[sure], right[sure], probability[sure], strict=True):
        slip, other = (a, b) if standing[a] < standing[b] else (b, a)
        if standing[other] > standing[meant[slip]]:
            meant[slip], trust[slip] = other, score
    scores = csr_array((probability, (left, right)), shape=(size, size))
    return _listed(scores.maximum(_borrowed(scores, meant, trust)))


def share_with_variants(pool: Pool, scored: Scored, compared: tuple[Indices, Indices]) -> Scored:
    """Give a wordy name the scores of its plainer form, for the pairs that were never `compared`."""
    left, right, probability = scored
    size, words = len(pool), pool.words.sizes
    sure = (probability >= _SURE_VARIANT) & (words[left] != words[right])
    if not sure.any():
        return scored
    wordy, plain = np.where(words[left] > words[right], [left, right], [right, left])[:, sure]
    order = np.lexsort((pool.rank[plain], _PER_WORD * words[plain] - probability[sure], wordy))
    best = order[np.unique(wordy[order], return_index=True)[1]]
    best = best[np.lexsort((pool.rank[wordy[best]], -probability[sure][best], plain[best]))]
    best = best[np.arange(len(best)) - np.searchsorted(plain[best], plain[best]) < _MOST_BORROWERS]
    lender, trust = np.arange(size), np.ones(size)
    lender[wordy[best]], trust[wordy[best]] = plain[best], probability[sure][best]
    scores = csr_array((probability, (left, right)), shape=(size, size))
    borrowed = _borrowed(scores, lender, trust)
    borrowed -= borrowed.multiply(csr_array((np.ones(len(compared[0])), compared), shape=(size, size)))
    return _listed(scores.maximum(borrowed))
