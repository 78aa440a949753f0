"""A photo as a program may give it: a file, a Pillow image or an array."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.wording import shape_text
from tdcs_gui.data.images.decoding import ImagePicture, Picture, to_bytes
from tdcs_gui.data.sources.files import FolderSource

File = str | PathLike[str]
Photo = File | Image.Image | Array


def listed(photos: object) -> list[Any]:
    """One photo or several, as a list. An array is a stack of them if its shape allows no other."""
    if isinstance(photos, np.ndarray) and photos.dtype.kind in "fiu":
        is_stack = photos.ndim > 3 or (photos.ndim == 3 and photos.shape[2] > 4)
        return list(photos) if is_stack else [photos]
    is_one = isinstance(photos, str | bytes) or not isinstance(photos, Iterable)
    return [photos] if is_one else list(photos)  # type: ignore[call-overload]


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put a photo's name before the cause of its refusal."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {str(error).rstrip('.')}.") from error


def name_of(photo: object) -> str:
    """What messages call it."""
    if isinstance(photo, str | PathLike):
        return str(Path(photo))
    return "the array" if isinstance(photo, np.ndarray) else "the image"


def picture_of(photo: Photo) -> Picture:
    """An array is `(H, W)`, or `(H, W, C)` in RGB order; uint8, or floats in 0–1."""
    if isinstance(photo, str | PathLike):
        return FolderSource(Path(photo).parent).picture(Path(photo).name)
    if isinstance(photo, np.ndarray):
        photo = Image.fromarray(_eight_bits(photo))
    if not isinstance(photo, Image.Image):
        raise InputError(
            f"it must be a path, a Pillow image or an array, not {type(photo).__name__}"
        )
    if not photo.width * photo.height:
        raise InputError("it has no pixels")
    return ImagePicture.of(photo)


def _eight_bits(pixels: Array) -> Array:
    if pixels.ndim < 2 or pixels.shape[2:] not in ((), (1,), (3,), (4,)) or not pixels.size:
        raise InputError(
            f"its shape must be H×W, or H×W×3 in RGB order, not {shape_text(pixels.shape)}"
        )
    highest = {"f": 1, "i": 255, "u": 255}.get(pixels.dtype.kind)
    if highest is None or not 0 <= pixels.min() <= pixels.max() <= highest:
        raise InputError("its values must be whole numbers from 0 to 255, or floats from 0 to 1")
    pixels = to_bytes(pixels) if highest == 1 else pixels.astype(np.uint8, copy=False)
    return pixels[..., 0] if pixels.shape[2:] == (1,) else pixels
