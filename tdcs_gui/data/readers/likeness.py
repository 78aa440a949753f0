"""Which of two groupings the pictures themselves bear out."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.data.images.crops import Region
from tdcs_gui.data.images.decoding import Picture
from tdcs_gui.data.images.preprocessing import tan_triggs
from tdcs_gui.data.sources.base import Source

_SIZE = 32, 32
_MOST_GROUPS, _MOST_RIVALS = 4, 8
#: How much higher the mean correlation must be to count.
_MARGIN = 0.1


def edges_of(picture: Picture) -> Array:
    """A flat gray thumbnail, with the lighting evened out."""
    whole = Region.of_box((0, 0, *picture.size), *picture.size)
    gray = np.atleast_3d(picture.render(whole, _SIZE)).mean(axis=2)
    return tan_triggs(gray[None]).ravel()


def rivals_are_more_alike(
    source: Source, paths: Sequence[str], groups: Sequence[str], rivals: Sequence[str]
) -> bool:
    """Whether pictures that share a value of `rivals` look more alike than those of one group.

    A small grid of them is compared, with the lighting evened out. This only tells a column of
    people from one of conditions, and never chooses anything that a method uses.
    """
    path_at = dict(zip(zip(groups, rivals, strict=True), paths, strict=True))
    rows = list(dict.fromkeys(groups))[:_MOST_GROUPS]
    shared = [r for r in dict.fromkeys(rivals) if all((row, r) in path_at for row in rows)]
    columns = shared[:: 1 + len(shared) // (_MOST_RIVALS + 1)]
    if len(rows) < 2 or len(columns) < 3:
        return False
    try:
        edges = np.array([edges_of(source.picture(path_at[at])) for at in product(rows, columns)])
    except InputError:
        return False
    edges -= edges.mean(axis=0)
    edges /= np.linalg.norm(edges, axis=1, keepdims=True) + 1e-9
    row, column = np.divmod(np.arange(len(edges)), len(columns))
    same_group, same_rival = row[:, None] == row, column[:, None] == column
    likeness = edges @ edges.T
    return bool(
        likeness[same_rival & ~same_group].mean()
        > likeness[same_group & ~same_rival].mean() + _MARGIN
    )
