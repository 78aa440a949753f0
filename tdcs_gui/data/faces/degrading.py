"""Degrade the pictures themselves, so that every method cuts its own crop from the same damage."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import PIL
from PIL import Image

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.progress import Callback
from tdcs_gui.data.batch import PictureJob, map_pictures
from tdcs_gui.data.collection import Sample
from tdcs_gui.data.faces.degradations import FACE_WIDTH, Condition, Seed, degrade
from tdcs_gui.data.images.crops import CropSet, Region, Size
from tdcs_gui.data.images.decoding import Picture
from tdcs_gui.data.sources.base import Source

#: Source pixels kept for each pixel of a crop, so that the detour costs it no sharpness.
_OVERSAMPLING = 2


@dataclass(frozen=True, kw_only=True)
class Degrader:
    conditions: Sequence[Condition]
    #: Where each sample's face lies, which sets the scale of the damage.
    face_of: Callable[[Sample, Picture], Region]
    #: All that decides `face_of`, for the cache.
    face_recipe: Callable[[Sample], str]
    color: bool
    seed: int

    def recipe(self, sample: Sample) -> str:
        return f"degraded 1 {self.conditions!r} {self.color} {self.seed} {self.face_recipe(sample)}"

    def crops(self, sample: Sample, picture: Picture, region: Region, size: Size) -> Array:
        """The region under each condition, as 8-bit `(conditions, H, W[, 3])`."""
        face = self.face_of(sample, picture)
        # An image's noise depends on that image alone, whichever others are tested.
        seed = [self.seed, *picture.digest]
        return degraded_crops(picture, face, region, size, self.conditions, self.color, seed)


def degraded_crops(
    picture: Picture,
    face: Region,
    region: Region,
    size: Size,
    conditions: Sequence[Condition],
    color: bool = True,
    seed: Seed = 0,
) -> Array:
    """As `Degrader.crops`, for any picture. `face` sets the scale of the damage."""
    left, top, right, bottom = _bounds(region, picture)
    width, height = right - left, bottom - top
    scale = min(1, max(FACE_WIDTH / abs(face.across), _OVERSAMPLING * region.scale_to(size)))
    image = picture.load(min(1, _OVERSAMPLING * scale))
    x, y = image.width / picture.size[0], image.height / picture.size[1]
    window = image.resize(
        (max(1, round(width * scale)), max(1, round(height * scale))),
        Image.Resampling.BICUBIC,
        (left * x, top * y, min(right * x, image.width), min(bottom * y, image.height)),
    ).convert("RGB" if color else "L")
    face, region = (replace(r, corner=r.corner - complex(left, top)) for r in (face, region))
    face = face.scaled(window.width / width, window.height / height)
    degraded = (degrade(window, condition, face, seed) for condition in conditions)
    return np.array([region.resample(own, width, height, size) for own in degraded])


def _bounds(region: Region, picture: Picture) -> tuple[int, int, int, int]:
    """The whole pixels of the picture around the region; at least one."""
    corners, (width, height) = np.array(region.corners()), picture.size
    left = min(max(math.floor(corners.real.min()), 0), width - 1)
    top = min(max(math.floor(corners.imag.min()), 0), height - 1)
    right = max(min(math.ceil(corners.real.max()), width), left + 1)
    bottom = max(min(math.ceil(corners.imag.max()), height), top + 1)
    return left, top, right, bottom


def degraded_images(
    source: Source,
    samples: Sequence[Sample],
    crop_set: CropSet,
    size: Size,
    degrader: Degrader,
    callback: Callback,
) -> Array:
    """The samples' crops under each condition, as 8-bit `(conditions, N, H, W[, 3])`."""

    def render(sample: Sample, picture: Picture) -> bytes:
        region = crop_set.region(sample.key, *picture.size, size)
        return degrader.crops(sample, picture, region, size).tobytes()

    job = PictureJob(
        "Degrading the images",
        lambda s: f"{degrader.recipe(s)} {PIL.__version__} {size} {crop_set.recipe(s.key)}",
        render,
    )
    outcomes = list(map_pictures(source, samples, job, callback, use_cache=True))
    for sample, outcome in zip(samples, outcomes, strict=True):
        if outcome.fault:
            raise InputError(f"{sample.key} can no longer be read: {outcome.fault}.")
    pixels = np.frombuffer(b"".join(outcome.value for outcome in outcomes), np.uint8)
    shape = len(samples), len(degrader.conditions), *size, *[3] * degrader.color
    return pixels.reshape(shape).swapaxes(0, 1)
