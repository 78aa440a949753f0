"""Crop boxes, eye points, and the regions of an image that they select.

Coordinates are pixels of the upright, full-size image, measured from its top left corner.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from PIL import Image

from tdcs_gui.core.errors import InputError

#: Left, top, right, bottom.
Box = tuple[float, float, float, float]
#: x and y of the eye on the picture's left, then of the other.
Eyes = tuple[float, float, float, float]
#: Height and width, in the order of an array's axes.
Size = tuple[int, int]

LOW_CONFIDENCE = "low confidence"
NO_FACE = "no face was found"
_MOST_SUPERSAMPLES = 4096


@dataclass(frozen=True)
class Crop:
    """What is known of the face in one image. With no box and no eyes, nothing was found."""

    box: Box | None = None
    eyes: Eyes | None = None
    origin: Literal["manual", "imported", "detected"] = "manual"
    #: Why a person should look at this crop.
    doubt: str = ""

    def scaled(self, across: float, down: float) -> "Crop":
        """The same crop on an image that is larger by these factors."""

        def scale(points: Box | None) -> Box | None:
            if points is None:
                return None
            return points[0] * across, points[1] * down, points[2] * across, points[3] * down

        return replace(self, box=scale(self.box), eyes=scale(self.eyes))


def typical_eyes(box: Box) -> Eyes:
    """Where the eyes usually lie in a face box."""
    width, level = box[2] - box[0], box[1] + 0.39 * (box[3] - box[1])
    return box[0] + 0.31 * width, level, box[0] + 0.69 * width, level


@dataclass(frozen=True)
class EyeTemplate:
    """Where the eyes lie in an aligned crop, as shares of its width and height."""

    distance: float = 0.42
    height: float = 0.36


@dataclass(frozen=True)
class Region:
    """A rectangle that may be rotated: its top left corner and its two edges, as x + iy."""

    corner: complex
    across: complex
    down: complex

    @classmethod
    def of_box(cls, box: Box, width: int, height: int) -> "Region":
        left, top = max(box[0], 0), max(box[1], 0)
        right, bottom = min(box[2], width), min(box[3], height)
        if not (right - left >= 1 and bottom - top >= 1):
            raise InputError(f"its crop box lies outside the {width}×{height} image")
        return cls(complex(left, top), complex(right - left), complex(0, bottom - top))

    @classmethod
    def of_eyes(cls, eyes: Eyes, template: EyeTemplate, size: Size) -> "Region":
        left, right = sorted((complex(*eyes[:2]), complex(*eyes[2:])), key=lambda eye: eye.real)
        if not 1 <= abs(right - left) < 1e6:
            raise InputError("its two eye points coincide or lie outside the image")
        across = (right - left) / template.distance
        down = 1j * across * size[0] / size[1]
        return cls((left + right - across) / 2 - template.height * down, across, down)

    def corners(self) -> list[complex]:
        return [
            self.corner + offset for offset in (0, self.across, self.across + self.down, self.down)
        ]

    def scaled(self, x: float, y: float) -> "Region":
        """The same region on an image that is wider and higher by these factors."""
        points = self.corner, self.across, self.down
        return Region(*(complex(point.real * x, point.imag * y) for point in points))

    def scale_to(self, size: Size) -> float:
        """Output pixels per source pixel, along the axis that shrinks least."""
        return max(size[0] / abs(self.down), size[1] / abs(self.across))

    def natural_size(self, longest: int) -> Size:
        """The region's size in source pixels, reduced if a side exceeds `longest`."""
        scale = min(1.0, longest / max(abs(self.down), abs(self.across)))
        return max(1, round(abs(self.down) * scale)), max(1, round(abs(self.across) * scale))

    def resample(
        self, image: Image.Image, full_width: int, full_height: int, size: Size
    ) -> Image.Image:
        """Cut this region, antialiased, from `image`, which may be a reduced copy."""
        own = self.scaled(image.width / full_width, image.height / full_height)
        corner, across, down = own.corner, own.across, own.down
        end = corner + across + down
        inside = min(corner.real, corner.imag) >= 0 and (
            end.real <= image.width + 1e-6 and end.imag <= image.height + 1e-6
        )
        if across.imag == 0 and inside:
            box = corner.real, corner.imag, min(end.real, image.width), min(end.imag, image.height)
            return image.resize(size[::-1], Image.Resampling.BICUBIC, box)
        # Pillow's affine transform does not antialias, so it samples at the source's own density
        # and the reduction does the filtering.
        rows, columns = (
            max(side, min(math.ceil(abs(edge)), _MOST_SUPERSAMPLES))
            for side, edge in zip(size, (down, across), strict=True)
        )
        step, line = across / columns, down / rows
        matrix = step.real, line.real, corner.real, step.imag, line.imag, corner.imag
        dense = image.transform(
            (columns, rows), Image.Transform.AFFINE, matrix, Image.Resampling.BICUBIC
        )
        return dense.resize(size[::-1], Image.Resampling.BICUBIC)


@dataclass(frozen=True)
class CropSet:
    """One way of framing every image, by boxes or by eye points."""

    crops: Mapping[str, Crop] = field(default_factory=dict)
    aligned: bool = False
    template: EyeTemplate = EyeTemplate()
    #: The `Experiment` fields that make this set from the source alone; none once it is edited.
    options: Mapping[str, str] = field(default_factory=dict, compare=False)

    def region(self, key: str, width: int, height: int, size: Size) -> Region:
        """The part of image `key` to use. Raises `InputError` where it must be left out."""
        return self.region_of(self.crops.get(key), width, height, size)

    def region_of(self, crop: Crop | None, width: int, height: int, size: Size) -> Region:
        # An image with eye points but no box is used whole, unless a list left only its box out.
        boxless = crop is not None and crop.box is None
        if crop and boxless and (crop.eyes is None or (crop.doubt and not self.aligned)):
            raise InputError(crop.doubt or NO_FACE)
        if self.aligned:
            if crop is None or crop.eyes is None:
                raise InputError("it has no eye points")
            return Region.of_eyes(crop.eyes, self.template, size)
        box = crop.box if crop is not None and crop.box else (0, 0, width, height)
        return Region.of_box(box, width, height)

    def recipe(self, key: str) -> str:
        """Everything in this set that decides the pixels of image `key`."""
        crop = self.crops.get(key)
        points = crop and (crop.box, crop.eyes, not crop.box and crop.doubt)
        return repr((points, self.aligned and self.template))

    def updated(self, changes: Mapping[str, Crop | None]) -> "CropSet":
        """A copy with these crops set, or removed where they are None."""
        merged = {**self.crops, **changes}
        crops = {key: crop for key, crop in merged.items() if crop is not None}
        return CropSet(crops, self.aligned, self.template)
