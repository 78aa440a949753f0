"""The crops that a face network sees, which are its own whatever other methods are given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.data.images.crops import Box, Crop, CropSet, Region, Size
from tdcs_gui.data.images.decoding import Picture, to_bytes

if TYPE_CHECKING:
    from tdcs_gui.data.faces.detection import Detector

#: What placed a crop. "faceless" is a box or a whole picture in which no face was found.
Basis = Literal["five points", "detected eyes", "given eyes", "faceless", "as it is"]

#: ArcFace's and SFace's eyes, nose and mouth corners. They count from the first pixel's centre.
_TEMPLATE = (0.5 + 0.5j) + np.array(
    [38.2946 + 51.6963j, 73.5318 + 51.5014j, 56.0252 + 71.7366j, 41.5493 + 92.3655j,
     70.7299 + 92.2041j]
)  # fmt: skip
_TEMPLATE_SIDE = 112


@dataclass(frozen=True)
class Placement:
    basis: Basis
    #: The landmarks as x and y; with none, `box` or else the whole picture is used.
    points: tuple[tuple[float, float], ...] = ()
    box: Box | None = None

    def region(self, picture: Picture, size: Size) -> Region:
        if self.points:
            return template_region([complex(*point) for point in self.points], size)
        return Region.of_box(self.box or (0, 0, *picture.size), *picture.size)


AS_IT_IS = Placement("as it is")


def template_region(points: Sequence[complex], size: Size) -> Region:
    """The crop in which the two eyes, or all five points, lie nearest to the template's.

    At another size the template fills the height, and stays centred.
    """
    rows, columns = size
    wanted = _TEMPLATE[: len(points)] * rows / _TEMPLATE_SIDE + (columns - rows) / 2
    found = np.array(points)
    spread = found - found.mean()
    # The least-squares similarity is one complex factor, which this inverts.
    step = np.vdot(spread, spread) / np.vdot(spread, wanted - wanted.mean())
    corner = found.mean() - step * wanted.mean()
    return Region(complex(corner), complex(step * columns), complex(1j * step * rows))


def selection(crop_set: CropSet, key: str) -> Crop | None:
    """What selects an image's face: its eye points, if they count, or else its box."""
    crop = crop_set.crops.get(key)
    if crop is None:
        return None
    # A box that was drawn anew may still carry the eye points of another face.
    counts = crop.eyes and (crop_set.aligned or crop.origin != "manual")
    if counts or crop.box:
        return Crop(crop.box, crop.eyes if counts else None, crop.origin)
    return None


def place(picture: Picture, crop: Crop | None, detector: "Detector") -> Placement:
    """Align on the face that `crop` selects, or with none on the picture's main face."""
    if crop and crop.eyes and crop.origin != "detected":
        left, right = sorted((crop.eyes[:2], crop.eyes[2:]))
        if abs(complex(*left) - complex(*right)) >= 1:
            return Placement("given eyes", (left, right))
    points = tuple((point.real, point.imag) for point in detector.landmarks(picture, crop))
    if not points:
        return Placement("faceless", box=crop.box if crop else None)
    return Placement("five points" if len(points) == len(_TEMPLATE) else "detected eyes", points)


def render_crop(picture: Picture, region: Region, size: Size) -> Array:
    """The region as 8-bit RGB, even from a gray picture."""
    return as_rgb(to_bytes(picture.render(region, size)))


def as_rgb(pixels: Array) -> Array:
    return np.broadcast_to(np.atleast_3d(pixels), (*pixels.shape[:2], 3))
