"""A vector of features, drawn where the window would show a face."""

import math

import numpy as np
import xxhash

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.data.images.decoding import ArrayPicture

#: Enough pixels for each value to stay a sharp square in a thumbnail.
_SIDE = 128
#: The colours of the lowest value, of zero and of the highest.
_COLORS = np.array([(0.12, 0.53, 0.78), (0.96, 0.96, 0.96), (0.84, 0.37, 0.0)])
#: The colours run out at this many times the vector's root mean square.
_REACH = 2.5


class FeaturePicture(ArrayPicture):
    """The values row by row in a square: blue below zero and orange above. Only for display."""

    def __init__(self, vector: Array) -> None:
        self.digest = digest_of(vector)
        side = math.isqrt(len(vector) - 1) + 1
        shades = np.zeros(side * side)
        shades[: len(vector)] = vector / (np.abs(vector).max() or 1)
        shades /= _REACH * math.sqrt(shades @ shades / len(vector)) or 1
        colors = np.stack([np.interp(shades, (-1, 0, 1), own) for own in _COLORS.T], axis=1)
        cell = max(_SIDE // side, 1)
        tiles = colors.astype(np.float32).reshape(side, side, 3)
        super().__init__(tiles.repeat(cell, axis=0).repeat(cell, axis=1))


def digest_of(vector: Array) -> bytes:
    return xxhash.xxh3_128_digest(vector.tobytes())
