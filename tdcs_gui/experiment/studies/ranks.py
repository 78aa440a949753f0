"""Mean ranks of methods over databases."""

from typing import NamedTuple

import numpy as np

from tdcs_gui.core.linalg.tensor import Array


class MeanRanks(NamedTuple):
    #: One for each method; NaN for those that were not ranked.
    means: Array
    #: The indices of the databases that they were taken over.
    databases: list[int]


def mean_ranks(scores: Array) -> list[MeanRanks]:
    """Rank `(methods, databases)` scores, of which the highest is first and NaN is missing.

    A rank among fewer rivals is an easier one, so only complete blocks are ranked: all methods on
    the databases where all have a score, and then the methods that have one on every database.
    """
    known = ~np.isnan(scores)
    methods, databases = known.any(axis=1), known.any(axis=0)
    blocks = [(methods, known[methods].all(axis=0))]
    if not known[np.ix_(methods, databases)].all():
        blocks.append((known[:, databases].all(axis=1), databases))
    found = []
    for rows, columns in blocks:
        if rows.sum() > 1 and columns.any():
            means = np.full(len(scores), np.nan)
            means[rows] = _ranks(scores[np.ix_(rows, columns)]).mean(axis=1)
            found.append(MeanRanks(means, np.flatnonzero(columns).tolist()))
    return found


def _ranks(scores: Array) -> Array:
    """Within each column, from 1. Ties share the mean of their ranks."""
    # Equal rates may differ in the last bit, having been summed in another order.
    own = scores.round(12)[:, None]
    rivals = own.swapaxes(0, 1)
    return np.asarray((rivals > own).sum(axis=1) + ((rivals == own).sum(axis=1) + 1) / 2)
