"""A few seconds of one face, of which the sharp and varied frames are kept."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.data.faces.boxes import centre_of, square, within
from tdcs_gui.data.images.crops import NO_FACE, Box
from tdcs_gui.data.images.decoding import ImagePicture
from tdcs_gui.data.images.video import Frame
from tdcs_gui.recognition.answers import Face
from tdcs_gui.recognition.model import Model
from tdcs_gui.recognition.scene import Seen

SECONDS = 4.0
#: A take with fewer frames than this is no use.
FEWEST = 3
LOST = "The face was lost too soon, so nothing was kept. Face the camera, and move slowly."
_CANDIDATES = 40
#: A shot is so many widths of the face across, which leaves room for any crop.
_WIDTHS = 2.2
#: A frame with less than this share of the take's better sharpness is blurred.
_SHARP = 0.7
#: Frames whose small, standardised faces differ by less than this are the same picture.
_ALIKE = 0.1


@dataclass(frozen=True, eq=False)
class Shot:
    """A face with its surroundings, and without the rest of the frame."""

    image: Image.Image
    box: Box
    sharpness: float
    #: Of unit length, for telling how far two shots differ.
    looks: Array

    @classmethod
    def of(cls, frame: Frame, box: Box) -> "Shot":
        size = frame.picture.size
        left, top, right, bottom = within(box, *size)
        face = cv2.resize(frame.gray[top:bottom, left:right], (96, 96), None, 0, 0, cv2.INTER_AREA)
        sharpness = cv2.Laplacian(face, cv2.CV_32F).var() / (face.var() + 1)
        small = cv2.resize(face, (16, 16), interpolation=cv2.INTER_AREA).ravel().astype(float)
        small -= small.mean()
        left, top, right, bottom = within(
            square(centre_of(box), _WIDTHS * (box[2] - box[0])), *size
        )
        return cls(
            Image.fromarray(frame.pixels[top:bottom, left:right]),
            square(centre_of(box) - complex(left, top), box[2] - box[0]),
            float(sharpness),
            small / (np.linalg.norm(small) or 1),
        )


class Take:
    """Gathers shots of one tracked face, in memory."""

    def __init__(self, face: Seen) -> None:
        self.number, self._breaks = face.number, face.breaks
        self.shots: list[Shot] = []
        #: From 0 to 1.
        self.progress = 0.0
        self._last = math.inf

    @property
    def is_done(self) -> bool:
        return self.progress >= 1

    def add(self, frame: Frame, faces: Sequence[Seen]) -> None:
        face = next((face for face in faces if face.number == self.number), None)
        if face is None or face.breaks != self._breaks:
            # From here on it might be somebody else.
            self.progress = 1.0
            return
        # Only steps forward count, since a video may start again meanwhile.
        self.progress += max(0, frame.seconds - self._last) / SECONDS
        self._last = frame.seconds
        if len(self.shots) <= self.progress * _CANDIDATES:
            self.shots.append(Shot.of(frame, face.box))


def best_of(shots: Sequence[Shot], most: int) -> list[Shot]:
    """The sharpest shot, and then in turn the sharp one that differs most from those before."""
    ranked = sorted(shots, key=lambda shot: -shot.sharpness)
    least = _SHARP * ranked[len(ranked) // 4].sharpness
    sharp = [shot for at, shot in enumerate(ranked) if shot.sharpness >= least or at < FEWEST]
    looks, kept = np.array([shot.looks for shot in sharp]), [0]
    while len(kept) < min(most, len(sharp)):
        gaps = np.linalg.norm(looks[:, None] - looks[kept], axis=2).min(axis=1)
        gaps[kept] = -1
        if gaps.max() < _ALIKE and len(kept) >= FEWEST:
            break
        kept.append(int(gaps.argmax()))
    return [sharp[at] for at in kept]


def faces_of(model: Model, shots: Sequence[Shot]) -> list[Face]:
    """The shots as a model sees them, without the doubtful ones if enough others are left."""
    faces = [model.judge(model.cutter.face_at(ImagePicture(s.image), s.box)) for s in shots]
    found = [face for face in faces if face.reason != NO_FACE]
    clear = [face for face in found if not face.doubt]
    return clear if len(clear) >= FEWEST else found or faces
