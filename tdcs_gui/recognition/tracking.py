"""Follow faces from frame to frame, between the detections that take too long for every frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count

import cv2
import numpy as np

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.data.faces.boxes import centre_of, same_face, square
from tdcs_gui.data.images.crops import Box
from tdcs_gui.data.images.video import Frame

MAX_FACES = 24
#: A face is matched at this many pixels across, up to half its width from where it was.
_SIDE = 48
#: Correlations with its template: below the first it is gone, and below the second it is renewed.
_LOST, _CHANGED = 0.7, 0.92
#: A lower correlation than this is sudden, so another face may have taken its place.
_SUDDEN = 0.8
#: A face that the detector has missed so many times in a row is given up.
_MOST_MISSES = 3
#: How far a box moves to a detection, and how fast the drawn one follows: detections jitter.
_TRUST, _EASING = 0.6, 0.5


@dataclass(eq=False)
class Track:
    number: int
    centre: complex
    side: float
    template: Array
    #: The box to draw.
    shown: Box
    misses: int = 0
    #: Counts the moments at which another face may have taken its place.
    breaks: int = 0

    @property
    def box(self) -> Box:
        return square(self.centre, self.side)


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self._numbers = count(1)

    def follow(self, frame: Frame) -> None:
        """Move each track to its face in the next frame. Of two that meet, the better stays."""
        matched = [(_follow(track, frame), track) for track in self.tracks]
        kept: list[Track] = []
        for likeness, track in sorted(matched, key=lambda pair: -pair[0]):
            covering = [other for other in kept if same_face(track.box, other.box)]
            for other in covering:
                other.breaks += 1
            if likeness >= _LOST and not covering:
                kept.append(track)
        self.tracks = sorted(kept, key=lambda track: track.number)

    def correct(self, frame: Frame, then: Mapping[int, Box], found: Sequence[Box]) -> None:
        """Take in the faces `found` in an earlier frame, in which the tracks lay as in `then`."""
        new = list(found)
        for track in self.tracks:
            if (old := then.get(track.number)) is None:
                continue
            box = next((box for box in new if same_face(box, old)), None)
            track.misses = 0 if box else track.misses + 1
            if box:
                new.remove(box)
                shift = _TRUST * (centre_of(box) - centre_of(old))
                track.centre += shift
                track.side += _TRUST * (box[2] - box[0] - track.side)
                track.template = _patch(frame, centre_of(old) + shift, track.side, _SIDE)
        self.tracks = [track for track in self.tracks if track.misses < _MOST_MISSES]
        for box in sorted(new, key=lambda box: box[0] - box[2])[: MAX_FACES - len(self.tracks)]:
            centre, side = centre_of(box), box[2] - box[0]
            template = _patch(frame, centre, side, _SIDE)
            self.tracks.append(Track(next(self._numbers), centre, side, template, box))


def _follow(track: Track, frame: Frame) -> float:
    """Move a track, and return how well its template matches there."""
    window = _patch(frame, track.centre, 2 * track.side, 2 * _SIDE)
    scores = cv2.matchTemplate(window, track.template, cv2.TM_CCOEFF_NORMED)
    _, likeness, _, (x, y) = cv2.minMaxLoc(scores)
    step = complex(_peak(scores[y], x), _peak(scores[:, x], y)) - complex(_SIDE, _SIDE) / 2
    track.centre += step * track.side / _SIDE
    track.breaks += likeness < _SUDDEN
    if likeness < _CHANGED:
        track.template = _patch(frame, track.centre, track.side, _SIDE)
    centre, side = centre_of(track.shown), track.shown[2] - track.shown[0]
    # The face's own motion is shown at once, and only the corrections are eased.
    centre += step * track.side / _SIDE
    track.shown = square(
        centre + _EASING * (track.centre - centre), side + _EASING**2 * (track.side - side)
    )
    height, width = frame.gray.shape
    inside = 0 <= track.centre.real < width and 0 <= track.centre.imag < height
    return likeness if inside else 0.0


def _patch(frame: Frame, centre: complex, side: float, pixels: int) -> Array:
    """A square of the frame, at so many pixels across. Beyond the frame, its edge repeats."""
    step = side / (2 * pixels)
    corner = centre - complex(1, 1) * (side - step + 1) / 2
    matrix = np.array([[step, 0, corner.real], [0, step, corner.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    dense = cv2.warpAffine(frame.gray, matrix, (2 * pixels,) * 2, None, flags, cv2.BORDER_REPLICATE)
    return cv2.resize(dense, (pixels, pixels), interpolation=cv2.INTER_AREA)


def _peak(scores: Array, at: int) -> float:
    """The top of the parabola through a maximum and its neighbours."""
    if not 0 < at < len(scores) - 1:
        return at
    before, top, after = scores[at - 1 : at + 2].tolist()
    return float(at + (after - before) / (2 * (2 * top - before - after) or 1))
