"""The share of given pairs that one threshold judges rightly."""

import numpy as np

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.metrics.scores import Scores


def best_threshold(scores: Scores) -> float:
    """The threshold that is right most often. It lies midway between two scores."""
    genuine, impostors = _sides(scores)
    distinct = np.unique(np.r_[genuine, impostors]).astype(float)
    thresholds = np.r_[-np.inf, (distinct[1:] + distinct[:-1]) / 2, np.inf]
    right = _right(genuine, impostors, thresholds)
    tied = np.flatnonzero(right == right.max())
    return float(thresholds[tied[len(tied) // 2]])


def accuracy_at(scores: Scores, threshold: float) -> float:
    genuine, impostors = _sides(scores)
    return float(
        _right(genuine, impostors, np.float64(threshold)) / (len(genuine) + len(impostors))
    )


def _sides(scores: Scores) -> tuple[Array, Array]:
    genuine = np.concatenate([[], *scores.genuine().values()])
    return np.sort(genuine), np.sort(np.concatenate([*map(scores.impostors, scores.blocks())]))


def _right(genuine: Array, impostors: Array, thresholds: Array | np.float64) -> Array:
    accepted, admitted = (np.searchsorted(s, thresholds, "right") for s in (genuine, impostors))
    return np.asarray(accepted + len(impostors) - admitted)
