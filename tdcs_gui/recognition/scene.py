"""A photo or a frame as it is shown: its faces, their answers, and the chosen one's components."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from PIL import Image

from tdcs_gui.core.color.components import components
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.data.faces.boxes import centre_of, square, within
from tdcs_gui.data.faces.degradations import Cast, Condition, degrade
from tdcs_gui.data.images.crops import Box, Region
from tdcs_gui.recognition.live_colors import Colors
from tdcs_gui.recognition.steadiness import Verdict

#: Component images have at most this many pixels across, and show so many widths of the box.
_TILE_SIDE, _TILE_WIDTHS = 144, 1.25
#: A component is black and white at so many standard deviations from its mean.
_CONTRAST = 2.4


@dataclass(frozen=True, eq=False)
class Seen:
    number: int
    box: Box
    #: One for each model; none until the face has been looked at.
    verdicts: tuple[Verdict, ...]
    #: In a video, counts the moments at which another face may have taken its place.
    breaks: int = 0


@dataclass(frozen=True, eq=False)
class Scene:
    #: 8-bit RGB, with the faces as the models get them.
    pixels: Array
    faces: Sequence[Seen]
    chosen: Seen | None
    #: The chosen face's R, G and B, and then any learned components, as 8-bit images.
    planes: Sequence[Array]
    colors: Colors | None

    @classmethod
    def of(
        cls,
        pixels: Array,
        faces: Sequence[Seen],
        chosen: int | None,
        condition: Condition,
        colors: Colors | None,
    ) -> Self:
        shown = pixels
        if condition:
            # A tint covers the picture, but resolution is counted across each face.
            tint = tuple(own for own in condition if isinstance(own, Cast))
            shown = np.array(degrade(Image.fromarray(pixels), tint))
            for face in faces:
                place, patch = _patch(pixels, face.box, face.box, condition)
                shown[place] = patch
        seen, planes = next((face for face in faces if face.number == chosen), None), []
        if seen:
            side = _TILE_WIDTHS * max(seen.box[2] - seen.box[0], seen.box[3] - seen.box[1])
            _, patch = _patch(pixels, square(centre_of(seen.box), side), seen.box, condition)
            planes = _planes(patch, colors)
        return cls(shown, faces, seen, planes, colors)


def largest(faces: Sequence[Seen]) -> int | None:
    """The number of the face to show until the user picks one."""
    return max(faces, key=lambda face: face.box[2] - face.box[0]).number if faces else None


def _patch(
    pixels: Array, box: Box, face: Box, condition: Condition
) -> tuple[tuple[slice, slice], Array]:
    """Where `box` lies in the pixels, and that part under the condition."""
    left, top, right, bottom = within(box, *pixels.shape[1::-1])
    place = slice(top, bottom), slice(left, right)
    if not condition:
        return place, pixels[place]
    image, side = Image.fromarray(pixels[place]), face[2] - face[0]
    worse = degrade(image, condition, Region(0j, complex(side), side * 1j))
    return place, np.asarray(worse.resize(image.size, Image.Resampling.NEAREST))


def _planes(face: Array, colors: Colors | None) -> list[Array]:
    if (scale := _TILE_SIDE / max(face.shape[:2])) < 1:
        size = [max(1, round(scale * side)) for side in face.shape[1::-1]]
        face = cv2.resize(face, size, interpolation=cv2.INTER_AREA)
    planes = list(cv2.split(face))
    if colors is None:
        return planes
    mixed = components(face.astype(np.float32), colors.matrix.astype(np.float32))
    for plane in cv2.split(mixed):
        # Not the extremes, which differ from frame to frame and would make the image flicker.
        mean, deviation = (value.item() for value in cv2.meanStdDev(plane))
        gain = 127.5 / (_CONTRAST * max(deviation, 0.5))
        planes.append(((plane - mean) * gain + 127.5).clip(0, 255).astype(np.uint8))
    return planes
