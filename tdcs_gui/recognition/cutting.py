"""Find the faces in a photo, and where a model's crops of each one lie."""

from dataclasses import dataclass, replace

import numpy as np

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.data.faces.alignment import AS_IT_IS, place
from tdcs_gui.data.faces.boxes import scaled, turned_back, within
from tdcs_gui.data.faces.degradations import Condition
from tdcs_gui.data.faces.degrading import degraded_crops
from tdcs_gui.data.images.crops import LOW_CONFIDENCE, Box, Crop, Region, Size, typical_eyes
from tdcs_gui.data.images.decoding import ImagePicture, Picture
from tdcs_gui.recognition.framing import Framing, View
from tdcs_gui.recognition.network import HeldNetwork

#: A photo that must be turned is decoded with at most this many pixels along a side.
_LONGEST_TURNED = 4096


@dataclass(frozen=True, eq=False)
class Cut:
    """Where a model's crops of one face lie."""

    picture: Picture
    view: View
    network_region: Region | None

    @property
    def box(self) -> Box:
        """The face, or the whole picture if none was detected."""
        found = self.view.found
        return found.box if found and found.box else (0, 0, *self.picture.size)

    def render(self, region: Region, size: Size, condition: Condition) -> Array:
        if not condition:
            return self.picture.render(region, size)
        return np.asarray(
            degraded_crops(self.picture, self.view.region, region, size, [condition])[0]
        )


@dataclass(frozen=True, eq=False)
class Upright:
    """A photo, turned if it lay on its side."""

    picture: Picture
    #: In degrees anticlockwise.
    turn: int = 0
    #: The photo's own pixels for each of the picture's.
    scale: float = 1.0

    def in_photo(self, box: Box) -> Box:
        inside = within(box, *self.picture.size)
        return scaled(turned_back(inside, self.turn, *self.picture.size), self.scale)


@dataclass(frozen=True, eq=False)
class Cutter:
    framing: Framing
    size: Size
    network: HeldNetwork | None
    #: Whether the method sees nothing but the network's embeddings.
    only_network: bool

    def upright(self, picture: Picture) -> Upright:
        if self.framing.is_blind or not (turn := self.framing.detector.turn_of(picture)):
            return Upright(picture)
        image = picture.preview(_LONGEST_TURNED)
        turned = ImagePicture(image.rotate(turn, expand=True))
        return Upright(turned, turn, picture.size[0] / image.width)

    def main_face(self, picture: Picture) -> Cut:
        """The face that a photo is meant to show. With none, the photo is used whole."""
        return self._cut(picture, self.framing.view(picture, self.size), alone=True)

    def every_face(self, picture: Picture) -> list[Cut]:
        """From left to right. With fewer than two faces, it is `main_face` alone."""
        found = self.framing.detector.detect_all(picture)
        if len(found) < 2:
            return [self.main_face(picture)]
        return [self._cut_found(picture, crop) for crop in found]

    def face_at(self, picture: Picture, box: Box) -> Cut:
        """The face about in `box`, placed anew, since crops lie around this detector's own box."""
        guess = Crop(box, typical_eyes(box), "detected", LOW_CONFIDENCE)
        return self._cut_found(picture, self.framing.detector.detect_near(picture, box) or guess)

    def _cut_found(self, picture: Picture, found: Crop) -> Cut:
        if self.framing.kind == "aligned":
            found = self.framing.detector.with_eyes(picture, found)
        return self._cut(picture, self.framing.view_of(found, picture, self.size), alone=False)

    def _cut(self, picture: Picture, view: View, *, alone: bool) -> Cut:
        if self.network is None:
            return Cut(picture, view, None)
        chosen = view.found
        if chosen and self.framing.kind != "aligned":
            chosen = None if alone else Crop(chosen.box)
        placed = place(picture, chosen, self.framing.detector) if self.network.aligns else AS_IT_IS
        region = placed.region(picture, self.network.size) if placed.points else view.region
        if self.framing.is_blind and not placed.points and self.only_network:
            # A network takes all that is no face for one person, and nothing else would notice.
            view = replace(view, face="unsure")
        return Cut(picture, view, region)
