"""The colour spaces in which a method can see images, and those among them that are fixed."""

import re
from collections.abc import Callable

import numpy as np

from tdcs_gui.core.color.components import GRAY_WEIGHTS
from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array

#: Every named space, with its title.
SPACES = {
    "gray": "Gray",
    "rgb": "RGB",
    "ycbcr": "YCbCr",
    "yiq": "YIQ",
    "hsv": "HSV",
    "lab": "L*a*b*",
    "riq": "RIQ",
    "ucs": "UCS (PCA)",
    "ics": "ICS (ICA)",
    "dcs": "DCS (LDA)",
    "cid": "CID",
    "tdcs": "TDCS",
    "t1": "T1 alone",
    "d1": "D1 alone",
}

_LUMA = GRAY_WEIGHTS[:, 0]
_RED, _, _BLUE = np.eye(3)
_I, _Q = (0.596, -0.274, -0.322), (0.211, -0.523, 0.312)
#: One column of R, G and B weights per component. Offsets are left out: they change no distance.
_MATRICES = {
    "gray": GRAY_WEIGHTS,
    "ycbcr": np.column_stack([_LUMA, (_BLUE - _LUMA) / 1.772, (_RED - _LUMA) / 1.402]),
    "yiq": np.column_stack([_LUMA, _I, _Q]),
    "riq": np.column_stack([_RED, _I, _Q]),
}
#: Linear sRGB to XYZ, one row per output.
_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def parse_matrix(text: str) -> Array | None:
    """Read "[r g b; r g b; r g b]", one to three components, as columns. None if it is not that."""
    inner = re.fullmatch(r"\[(.*)\]", text.strip())
    try:
        rows = np.array([part.split() for part in inner[1].split(";")] if inner else [], float)
    except ValueError:
        return None
    sound = rows.shape in ((1, 3), (2, 3), (3, 3)) and bool((np.abs(rows) < 1e6).all())
    return rows.T if sound and rows.any(axis=1).all() else None


def format_matrix(matrix: Array) -> str:
    return "[" + "; ".join(" ".join(f"{w:.4g}" for w in column) for column in matrix.T) + "]"


def fixed_matrix(space: str) -> Array | None:
    """The weights of a linear space that is not learned, named or typed."""
    return _MATRICES[space] if space in _MATRICES else parse_matrix(space)


def is_fixed(space: str) -> bool:
    """Whether nothing of it is learned from images."""
    return space in ("rgb", "hsv", "lab") or fixed_matrix(space) is not None


def channel_count(space: str) -> int:
    matrix = fixed_matrix(space)
    return 1 if space in ("t1", "d1") else 3 if matrix is None else matrix.shape[1]


def _unit_range(images: Array) -> Array:
    if images.min() < 0 or images.max() > 1:
        raise InputError("HSV and L*a*b* need R, G and B from 0 to 1. Turn preprocessing off.")
    return images


def to_hsv(images: Array) -> Array:
    """Hue, saturation and value, each from 0 to 1."""
    red, green, blue = np.moveaxis(_unit_range(images), -1, 0)
    value = np.maximum(np.maximum(red, green), blue)
    chroma = value - np.minimum(np.minimum(red, green), blue)
    step = np.where(chroma > 0, chroma, 1)
    sixths = np.select(
        [value == red, value == green],
        [(green - blue) / step, 2 + (blue - red) / step],
        4 + (red - green) / step,
    )
    return np.stack([sixths / 6 % 1, chroma / np.where(value > 0, value, 1), value], axis=-1)


def to_lab(images: Array) -> Array:
    """CIE L*a*b* of sRGB under D65, divided by 100."""
    linear = np.where(
        _unit_range(images) > 0.04045, ((images + 0.055) / 1.055) ** 2.4, images / 12.92
    )
    xyz = linear @ (_TO_XYZ.T / _TO_XYZ.sum(axis=1)).astype(images.dtype)
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116), -1, 0)
    return np.stack([1.16 * y - 0.16, 5 * (x - y), 2 * (y - z)], axis=-1)


NONLINEAR: dict[str, Callable[[Array], Array]] = {"hsv": to_hsv, "lab": to_lab}
