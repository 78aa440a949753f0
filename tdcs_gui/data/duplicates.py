"""Find images that are the same picture, even when saved in different formats."""

from collections.abc import Hashable, Iterable

import numpy as np
import xxhash

from tdcs_gui.core.slicing import slices
from tdcs_gui.core.tensor import Array

#: Two images are one picture if their RMS difference is within both of these.
_GRAY_LEVEL = 1 / 255
_SHARE_OF_CONTRAST = 0.02
_SIGNATURE_LENGTH = 8
_CANDIDATES = 4


def identical_groups(images: Array, origins: Iterable[Iterable[Hashable]]) -> Array:
    """Number the pictures. Nearly equal images share one, as do those equal in any origin."""
    from scipy.sparse import csr_array  # noqa: PLC0415 - slow to import
    from scipy.sparse.csgraph import connected_components  # noqa: PLC0415

    rows = images.reshape(len(images), -1)
    blocks = (rows[block] for block in slices(len(rows)))
    same_pixels = _first_with_same(xxhash.xxh3_128_digest(row.data) for b in blocks for row in b)
    distinct = np.unique(same_pixels)
    everyone = np.arange(len(rows))
    pairs = [
        *(np.c_[everyone, _first_with_same(origin)] for origin in origins),
        np.c_[everyone, same_pixels],
        _near_pairs(rows, distinct),
    ]
    starts, ends = np.concatenate(pairs).T
    links = csr_array((np.ones(len(starts)), (starts, ends)), shape=(len(rows), len(rows)))
    return np.asarray(connected_components(links, directed=False)[1])


def _first_with_same(keys: Iterable[Hashable]) -> Array:
    first: dict[Hashable, int] = {}
    return np.array([first.setdefault(key, index) for index, key in enumerate(keys)])


def _near_pairs(rows: Array, among: Array) -> Array:
    from scipy.spatial import KDTree  # noqa: PLC0415 - slow to import

    # Means over bands of the image differ by no more than the RMS difference, so a small tree
    # finds every candidate without comparing all pairs.
    bands = np.array_split(rows, min(_SIGNATURE_LENGTH, rows.shape[1]), axis=1)
    signatures = np.column_stack([band.mean(axis=1) for band in bands])[among]
    reach = _GRAY_LEVEL * np.sqrt(len(bands))
    distances, nearest = KDTree(signatures).query(
        signatures, _CANDIDATES, distance_upper_bound=reach
    )
    found, column = np.nonzero(np.isfinite(distances))
    candidates = np.c_[among[found], among[np.asarray(nearest)[found, column]]]
    pairs = [
        pair for pair in candidates[candidates[:, 0] != candidates[:, 1]] if _alike(*rows[pair])
    ]
    return np.array(pairs, np.intp).reshape(-1, 2)


def _alike(first: Array, second: Array) -> bool:
    difference = np.linalg.norm(first - second) / len(first) ** 0.5
    return bool(difference <= _GRAY_LEVEL and difference <= _SHARE_OF_CONTRAST * first.std())
