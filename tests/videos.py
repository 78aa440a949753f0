"""Videos of moving faces, made from photos, and a camera that plays one."""

import math
import time
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from tdcs_gui import Experiment, train_model
from tdcs_gui.cli.main import main
from tdcs_gui.data.faces.detection import make_detector
from tdcs_gui.recognition.photos import picture_of

SIZE, RATE = (640, 480), 25
LEFT, RIGHT = "synthetic-13", "synthetic-07"
_FADE_SECONDS = 0.3


@dataclass(frozen=True)
class Actor:
    """A person's photos, each with the box of its face. They follow one another, with a fade."""

    name: str
    photos: list

    def draw(self, frame, share, seconds, centre, width, tilt):
        """Add this actor's head to the frame, `share` of the way through `seconds`."""
        at, rest = divmod(share * len(self.photos), 1)
        fade = max(0, 1 - (1 - rest) * seconds / len(self.photos) / _FADE_SECONDS)
        now, then = (
            _placed(*self.photos[min(int(at) + step, len(self.photos) - 1)], centre, width, tilt)
            for step in (0, 1)
        )
        across = (width - np.abs(np.arange(SIZE[0]) - centre[0])) / 6
        down = (1.35 * width - np.abs(np.arange(SIZE[1]) - centre[1])) / 6
        mask = np.outer(*(np.float32(edge.clip(0, 1)) for edge in (down, across)))
        return cv2.blendLinear(cv2.addWeighted(now, 1 - fade, then, fade, 0), frame, mask, 1 - mask)


def _placed(photo, box, centre, width, tilt):
    middle, side = ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2), box[2] - box[0]
    matrix = cv2.getRotationMatrix2D(middle, tilt, width / side)
    matrix[:, 2] += np.subtract(centre, middle)
    return cv2.warpAffine(photo, matrix, SIZE, borderMode=cv2.BORDER_REPLICATE)


def pose(seat, seconds):
    """The centre, width and tilt of the face in the left (0) or right (1) seat."""
    wave = [math.sin(seconds * speed + 2 * seat) for speed in (1.3, 2.1, 0.9, 1.7)]
    centre = 165 + 310 * seat + 40 * wave[0], 235 + 55 * wave[1]
    return centre, 128 + 14 * wave[2], 7 * wave[3]


def frames(casts, seconds):
    """Each cast of one or two actors has `seconds` on screen."""
    wall = np.linspace((170, 178, 188), (96, 104, 118), SIZE[1], dtype=np.uint8)
    wall = wall[:, None].repeat(SIZE[0], axis=1)
    count = round(seconds * RATE)
    for number in range(len(casts) * count):
        frame = wall
        for seat, actor in enumerate(casts[number // count]):
            frame = actor.draw(frame, number % count / count, seconds, *pose(seat, number / RATE))
        yield frame


def write_video(path, pictures):
    # Motion JPEG is the one encoder that every build of OpenCV has.
    codec = cv2.VideoWriter.fourcc(*("MJPG" if path.suffix == ".avi" else "mp4v"))
    writer = cv2.VideoWriter(str(path), codec, RATE, SIZE)
    for picture in pictures:
        writer.write(np.ascontiguousarray(picture[..., ::-1]))
    writer.release()
    return path


def actor(name, paths):
    boxes = (make_detector().detect(picture_of(path), with_eyes=False).box for path in paths)
    photos = (np.asarray(Image.open(path).convert("RGB")) for path in paths)
    return Actor(name, list(zip(photos, boxes, strict=True)))


@dataclass(frozen=True)
class Show:
    """A model of drawn people, and pictures of its `LEFT` and `RIGHT` person that it never saw."""

    faces: Path
    model: Path
    #: Both together.
    photo: Path
    video: Path

    def portrait(self, person, shot=12):
        return self.faces / person / f"{person}_{shot:02}.png"


@cache
def make_show(scratch):
    (folder := scratch / "show").mkdir()
    show = Show(*(folder / name for name in ("faces", "m.tdcsmodel", "two.png", "two.avi")))
    with redirect_stdout(None):
        main(["crop", ":demo", str(show.faces), "--size", "96"])
    spec = Experiment(show.faces, ["tdcs-local:design=plain"], (16, 16), "first:8", crops=["none"])
    train_model(spec).save(show.model)
    pictures = list(frames([[actor(name, [show.portrait(name)]) for name in (LEFT, RIGHT)]], 1.6))
    Image.fromarray(pictures[0]).save(show.photo)
    write_video(show.video, pictures)
    return show


class FakeCameras:
    """Stands in for `cv2.VideoCapture`. Camera 0 plays a file in real time, again and again.

    `frames` is how many it gives before it fails. With no file, there is no camera.
    """

    def __init__(self, path=None, frames=math.inf):
        self._capture_class, self._path, self._frames = cv2.VideoCapture, path, frames
        self.opened = []

    @property
    def is_on(self):
        return any(camera.isOpened() for camera in self.opened)

    def __call__(self, source, *options):
        if not isinstance(source, int):
            return self._capture_class(source, *options)
        capture = self._capture_class(*[str(self._path)] * bool(self._path and source == 0))
        self.opened.append(_Camera(capture, self._frames))
        return self.opened[-1]


class _Camera:
    def __init__(self, capture, frames):
        self._capture, self._frames = capture, frames
        self.taken, self._due = 0, time.monotonic()

    def __getattr__(self, name):
        return getattr(self._capture, name)

    def grab(self):
        if self.taken >= self._frames:
            return False
        self._due = max(self._due + 1 / RATE, time.monotonic())
        time.sleep(max(0, self._due - time.monotonic()))
        self.taken += 1
        return self._capture.grab() or (
            self._capture.set(cv2.CAP_PROP_POS_FRAMES, 0) and self._capture.grab()
        )
