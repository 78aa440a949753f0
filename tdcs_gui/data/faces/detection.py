"""Find faces and their eyes in a photo, with OpenCV's cascades or with YuNet."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import cv2
import numpy as np
import xxhash
from PIL import Image

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.data.faces.boxes import centre_of, same_face, square
from tdcs_gui.data.images.crops import (
    LOW_CONFIDENCE,
    NO_FACE,
    Box,
    Crop,
    Eyes,
    EyeTemplate,
    Region,
    Size,
    typical_eyes,
)
from tdcs_gui.data.images.decoding import ArrayPicture, Picture, to_bytes

MAX_MODEL_BYTES = 64 << 20
#: A second face counts as a rival if it is at least this wide, relative to the widest; or from the
#: second width on, if it covers the picture's centre.
_RIVAL_WIDTH, _CENTRAL_WIDTH = 0.6, 0.3
#: A box is searched for its face at this size, with this share of its side added all round.
_BOX_SIDE, _BOX_MARGIN = 240, 0.25
#: In a crop, a doubtful find that is narrower than this share of it is more likely part of a face.
_LEAST_DOUBTFUL_WIDTH = 0.4
#: A face that is known roughly is sought in a square of so many pixels, and so many of its widths.
_NEAR_SIDE, _NEAR_WIDTHS = 160, 1.8
#: Small faces are sought at this share of a photo's size, where they have 36 pixels or more.
_FINEST = 2 / 3


@dataclass(frozen=True)
class _Face:
    box: Box
    #: 1 and above is a confident detection.
    confidence: float
    #: The eyes, the nose and the corners of the mouth, where the detector gives them.
    points: tuple[complex, ...] = ()

    @property
    def eyes(self) -> Eyes | None:
        return _as_eyes(self.points) if self.points else None

    @property
    def crop(self) -> Crop:
        return Crop(self.box, self.eyes, "detected", LOW_CONFIDENCE if self.confidence < 1 else "")

    @property
    def width(self) -> float:
        return self.box[2] - self.box[0]

    @property
    def centre(self) -> complex:
        return centre_of(self.box)

    def covers(self, point: complex) -> bool:
        left, top, right, bottom = self.box
        return left < point.real < right and top < point.imag < bottom

    def placed(self, corner: complex, scale: float) -> "_Face":
        """The same face, in a picture of which the searched image was a reduced part."""
        return replace(
            self,
            box=square(corner + scale * self.centre, scale * self.width),
            points=tuple(corner + scale * point for point in self.points),
        )


class Detector:
    """Safe to call from several threads: each gets its own OpenCV objects."""

    #: Names the detector and its settings in cache keys.
    identity: str
    #: Longest sides at which to search, in turn. Large faces are found first, and fastest.
    _SIDES: tuple[int, ...]
    #: Whether finding a face gives rough eye points too.
    _GIVES_EYES = False
    #: The confidences that patterns in a room do not reach, that a turned photo must reach, and
    #: that faces on their side do not.
    _NO_PATTERN: float
    _WORTH_TURNING: float
    _UPRIGHT: float

    def __init__(self) -> None:
        self._local = threading.local()
        self._searched: WeakKeyDictionary[Picture, dict[int, tuple[list[_Face], Size]]]
        self._searched = WeakKeyDictionary()

    def detect(self, picture: Picture, *, with_eyes: bool) -> Crop:
        """The main face's box and eyes, or an empty crop, with any reason for doubt."""
        best: tuple[list[_Face], Size] | None = None
        for side in self._SIDES:
            faces, size = self._search(picture, side)
            if faces and (best is None or _surest(faces) > _surest(best[0])):
                best = faces, size
            if (faces and _surest(faces) >= 1) or side >= max(picture.size):
                break
        if best is None:
            return Crop(origin="detected", doubt=NO_FACE)
        faces, (height, width) = best
        likely = [face for face in faces if face.confidence >= min(1, _surest(faces))]
        widest = max(face.width for face in likely)
        middle = complex(width, height) / 2
        rivals = [
            face
            for face in likely
            if face.width >= (_CENTRAL_WIDTH if face.covers(middle) else _RIVAL_WIDTH) * widest
        ]
        # A photo is centred on whom it is meant to show.
        face = min(rivals, key=lambda face: abs(face.centre - middle))
        crop = face.crop.scaled(picture.size[0] / width, picture.size[1] / height)
        if len(rivals) > 1:
            crop = replace(crop, doubt=_joined("several faces", crop.doubt))
        return self.with_eyes(picture, crop) if with_eyes else crop

    def with_eyes(self, picture: Picture, crop: Crop) -> Crop:
        """A face that was found, with its precise eye points."""
        assert crop.box is not None
        if eyes := self._eyes(picture, crop.box, crop.eyes):
            return replace(crop, eyes=eyes)
        doubt = _joined(crop.doubt, "eye points guessed from the box")
        return replace(crop, eyes=typical_eyes(crop.box), doubt=doubt)

    def detect_all(self, picture: Picture, *, side: int = 0) -> list[Crop]:
        """Every sure face, from left to right. Given a `side`, only at that size, for speed."""
        finest = min(self._SIDES[-1], round(_FINEST * max(picture.size)))
        sides = [side] if side else sorted({self._SIDES[0], max(finest, self._SIDES[0])})
        kept: list[_Face] = []
        for faces, (_, width) in (self._search(picture, side) for side in sides):
            for small in sorted(faces, key=lambda face: -face.confidence):
                face = small.placed(0, picture.size[0] / width)
                if any(same_face(face.box, other.box) for other in kept):
                    continue
                if face.confidence < self._NO_PATTERN:
                    face = self._near(picture, face.box) or face
                if face.confidence >= self._NO_PATTERN:
                    kept.append(face)
        return [face.crop for face in sorted(kept, key=lambda face: face.box)]

    def detect_near(self, picture: Picture, box: Box) -> Crop | None:
        """The face that lies about in `box`, if there is one."""
        face = self._near(picture, box)
        return face.crop if face else None

    def turn_of(self, picture: Picture) -> int:
        """The degrees anticlockwise that set a photo upright; 0 unless its faces show otherwise."""
        for side in self._SIDES[:2]:
            upright = _surest(self._search(picture, side)[0])
            if upright >= self._UPRIGHT:
                break
            image = picture.preview(side)
            best, turn = max(
                (_surest(self._faces(image.rotate(turn, expand=True), tilted=False)), turn)
                for turn in (90, 180, 270)
            )
            if best >= self._WORTH_TURNING and best > upright:
                return turn
            if upright >= self._NO_PATTERN or side >= max(picture.size):
                break
        return 0

    def landmarks(self, picture: Picture, crop: Crop | None) -> Sequence[complex]:
        """The eyes, or all five points, of the face that `crop` selects; by default the main one.

        There are none where no face is found.
        """
        if crop and crop.eyes and crop.origin == "detected":
            eyes = _as_points(crop.eyes)
        elif crop and crop.box:
            eyes = self._eyes_in_box(picture, crop.box)
        else:
            eyes = self._main_eyes(picture)
        return self._completed(picture, eyes) if eyes and abs(eyes[1] - eyes[0]) >= 1 else ()

    def _search(self, picture: Picture, side: int) -> tuple[list[_Face], Size]:
        """The faces in a reduced picture, and its size. Several questions share one search."""
        searched = self._searched.setdefault(picture, {})
        if side not in searched:
            image = picture.preview(side)
            searched[side] = self._faces(image), (image.height, image.width)
        return searched[side]

    def _near(self, picture: Picture, box: Box) -> _Face | None:
        side = _NEAR_WIDTHS * (box[2] - box[0])
        corner = centre_of(box) - complex(side, side) / 2
        region = Region(corner, complex(side), side * 1j)
        pixels = to_bytes(picture.render(region, (_NEAR_SIDE, _NEAR_SIDE)))
        faces = (f.placed(corner, side / _NEAR_SIDE) for f in self._faces(Image.fromarray(pixels)))
        there = [f for f in faces if same_face(f.box, box) and f.width > (box[2] - box[0]) / 2]
        return max(there, key=lambda face: face.confidence, default=None)

    def _main_eyes(self, picture: Picture) -> Sequence[complex]:
        found = self.detect(picture, with_eyes=not self._GIVES_EYES)
        if found.box is None or found.eyes is None:
            return ()
        is_small = found.box[2] - found.box[0] < _LEAST_DOUBTFUL_WIDTH * min(picture.size)
        return () if is_small and LOW_CONFIDENCE in found.doubt else _as_points(found.eyes)

    def _eyes_in_box(self, picture: Picture, box: Box) -> Sequence[complex]:
        inner = Region.of_box(box, *picture.size)
        side = (1 + 2 * _BOX_MARGIN) * max(abs(inner.across), abs(inner.down))
        corner = inner.corner + (inner.across + inner.down - complex(side, side)) / 2
        region = Region(corner, complex(side), side * 1j)
        pixels = to_bytes(picture.render(region, (_BOX_SIDE, _BOX_SIDE)))
        found = self._main_eyes(ArrayPicture(pixels / np.float32(255)))
        eyes = [corner + side * eye / _BOX_SIDE for eye in found]
        inside = all(box[0] < eye.real < box[2] and box[1] < eye.imag < box[3] for eye in eyes)
        return eyes if inside else ()

    def _completed(self, picture: Picture, eyes: Sequence[complex]) -> Sequence[complex]:
        """All the points that this detector can give of the face with these eyes."""
        return eyes

    def _faces(self, image: Image.Image, *, tilted: bool = True) -> list[_Face]:
        """`tilted` asks for the extra work, if any, of finding a head that leans."""
        raise NotImplementedError

    def _eyes(self, picture: Picture, box: Box, rough: Eyes | None) -> Eyes | None:
        raise NotImplementedError


def _as_points(eyes: Eyes) -> Sequence[complex]:
    return complex(*eyes[:2]), complex(*eyes[2:])


def _as_eyes(points: Sequence[complex]) -> Eyes:
    return points[0].real, points[0].imag, points[1].real, points[1].imag


def _surest(faces: list[_Face]) -> float:
    return max((face.confidence for face in faces), default=0)


def _joined(*doubts: str) -> str:
    return ", ".join(filter(None, doubts))


class CascadeDetector(Detector):
    """Haar cascades that ship with OpenCV, so it needs no download."""

    identity = f"cascade 3 {cv2.__version__}"
    _SIDES = (240, 480, 960)
    _CONFIDENT_NEIGHBOURS = 6
    _NO_PATTERN, _WORTH_TURNING, _UPRIGHT = 1.5, 2.0, 4.0
    _TILTS = (0, 20, -20)
    _EYE_SEARCH_SIDE = 160

    def _cascade(self, name: str) -> Any:
        if not hasattr(self._local, name):
            # Read here, not by OpenCV, which cannot open non-ASCII paths on Windows.
            text = Path(cv2.data.haarcascades, f"haarcascade_{name}.xml").read_text("utf-8")  # type: ignore[attr-defined]
            storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
            cascade = cv2.CascadeClassifier()
            cascade.read(storage.getFirstTopLevelNode())
            setattr(self._local, name, cascade)
        return getattr(self._local, name)

    def _faces(self, image: Image.Image, *, tilted: bool = True) -> list[_Face]:
        gray = image.convert("L")
        # A margin lets the search window cover a face that fills the picture.
        margin = min(gray.size) // 8
        padded = Image.fromarray(np.pad(np.asarray(gray), margin, mode="edge"))
        middle = complex(*padded.size) / 2
        smallest = max(20, max(gray.size) // 12 if max(gray.size) <= self._SIDES[0] else 24)
        best: list[_Face] = []
        for tilt in self._TILTS if tilted else (0,):
            pixels = np.asarray(padded.rotate(tilt, Image.Resampling.BILINEAR))
            boxes, neighbours = self._cascade("frontalface_alt2").detectMultiScale2(
                pixels, 1.1, 2, minSize=(smallest, smallest)
            )
            faces = []
            for (x, y, side, _), count in zip(boxes, neighbours, strict=True):
                turned = (complex(x + side / 2, y + side / 2) - middle) * np.exp(
                    1j * np.radians(tilt)
                )
                centre = turned + middle - complex(margin, margin)
                faces.append(_Face(square(centre, side), count / self._CONFIDENT_NEIGHBOURS))
            if faces and (not best or _surest(faces) > _surest(best)):
                best = faces
            if best and _surest(best) >= 1:
                break
        return best

    def _eyes(self, picture: Picture, box: Box, rough: Eyes | None) -> Eyes | None:
        side = self._EYE_SEARCH_SIDE
        scale = (box[2] - box[0]) / side
        image = picture.load(1 / scale).convert("L")
        bounds = np.array(box) * image.width / picture.size[0]
        face = np.asarray(image.crop(tuple(bounds)).resize((side, side)))
        found = self._cascade("eye").detectMultiScale(
            face[: side * 5 // 8], 1.08, 2, minSize=(side // 8,) * 2, maxSize=(side // 3,) * 2
        )
        centres = np.array([(x + w / 2, y + h / 2) for x, y, w, h in found]).reshape(-1, 2)
        points: list[float] = []
        for expected in np.reshape(typical_eyes((0, 0, side, side)), (2, 2)):
            misses = np.linalg.norm(centres - expected, axis=1)
            if not len(misses) or misses.min() > 0.14 * side:
                return None
            points += [float(value) for value in centres[misses.argmin()] * scale + box[:2]]
        return points[0], points[1], points[2], points[3]


class YuNetDetector(Detector):
    """The YuNet network of Wu, Peng and Yu, which also gives precise eye points."""

    _SIDES = (320, 640, 1280)
    _GIVES_EYES = True
    #: YuNet's eye points hardly follow a tilt unless the eyes are about 70 pixels apart.
    _CLOSE_UP, _CLOSE_UP_SIDE, _CLOSE_UPS = EyeTemplate(distance=0.22, height=0.42), 320, 3
    _LEAST_SCORE, _CONFIDENT_SCORE = 0.5, 0.8
    _NO_PATTERN, _WORTH_TURNING, _UPRIGHT = 1.0, 1.135, 1.135

    def __init__(self, weights: Array) -> None:
        super().__init__()
        self._weights = weights
        self.identity = f"yunet 4 {cv2.__version__} {xxhash.xxh3_64_hexdigest(self._weights.data)}"
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        try:
            self._faces(Image.new("RGB", (64, 64)))
        except cv2.error as error:
            raise InputError(
                "The detector model is not a YuNet face detector in ONNX format."
            ) from error

    def _faces(self, image: Image.Image, *, tilted: bool = True) -> list[_Face]:
        if not hasattr(self._local, "network"):
            self._local.network = cv2.FaceDetectorYN.create(
                "onnx", self._weights, np.empty(0, np.uint8), image.size, self._LEAST_SCORE
            )
        self._local.network.setInputSize(image.size)
        bgr = np.ascontiguousarray(np.asarray(image.convert("RGB"))[..., ::-1])
        rows: Array | None = self._local.network.detect(bgr)[1]
        return [
            _Face(
                square(complex(x + width / 2, y + height / 2), (width + height) / 2),
                score / self._CONFIDENT_SCORE,
                tuple(map(complex, points[::2], points[1::2])),
            )
            for x, y, width, height, *points, score in ([] if rows is None else rows.tolist())
        ]

    def _eyes(self, picture: Picture, box: Box, rough: Eyes | None) -> Eyes | None:
        """YuNet underestimates a tilt, so it looks again at the face turned upright."""
        assert rough is not None
        eyes, image = rough, picture.load(self._CLOSE_UP_SIDE / (box[2] - box[0]))
        for _ in range(self._CLOSE_UPS):
            if not abs(complex(*eyes[2:]) - complex(*eyes[:2])) >= 1:
                return None
            if not (points := self._close_up(image, picture, eyes)):
                break
            eyes = _as_eyes(points)
        return eyes

    def _completed(self, picture: Picture, eyes: Sequence[complex]) -> Sequence[complex]:
        apart = abs(eyes[1] - eyes[0])
        image = picture.load(2 * self._CLOSE_UP_SIDE * self._CLOSE_UP.distance / apart)
        points = self._close_up(image, picture, _as_eyes(eyes))
        # A face above or below the one meant is central too.
        return points if points and abs(sum(points[:2]) - sum(eyes)) / 2 < apart else eyes

    def _close_up(self, image: Image.Image, picture: Picture, eyes: Eyes) -> Sequence[complex]:
        """The five points of the face at these eyes. `image` may be a reduced copy of `picture`."""
        side = self._CLOSE_UP_SIDE
        region = Region.of_eyes(eyes, self._CLOSE_UP, (side, side))
        faces = self._faces(region.resample(image, *picture.size, (side, side)))
        central = next((f.points for f in faces if f.box[0] < side / 2 < f.box[2]), ())
        return [region.corner + region.across * point / side for point in central]


def read_model(path: Path) -> Array:
    if not path.is_file() or path.stat().st_size > MAX_MODEL_BYTES:
        raise InputError(f"The detector model {path} is missing, or too large to be YuNet.")
    return np.frombuffer(path.read_bytes(), np.uint8)


def make_detector(weights: Array | None = None) -> Detector:
    return CascadeDetector() if weights is None else YuNetDetector(weights)
