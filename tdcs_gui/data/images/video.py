"""Frames from a video file or a camera, through OpenCV. Nothing here writes to disk."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from time import monotonic

import cv2
from PIL import Image

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.data.images.decoding import ImagePicture

#: Larger frames are refused, and all are reduced to at most `_LONGEST` pixels along a side.
MAX_SIDE, _LONGEST = 8192, 960
_CAMERA_SIZE = 640, 480
_USUAL_RATE, _HIGHEST_RATE = 25.0, 1000.0
#: A camera that is warming up, or a damaged file, may skip so many frames in a row.
_MOST_MISSES = 5
#: A frame's time is not believed if it lies so many seconds after the one before.
_LONGEST_GAP = 10
#: How containers of video begin. FFmpeg would also follow a playlist, to other files and hosts.
_CONTAINER = re.compile(
    rb".{4}(ftyp|moov|mdat|wide|free|skip)|RIFF.{4}AVI |\x1aE\xdf\xa3|\0\0\x01[\xb3\xba]|OggS"
    rb"|0&\xb2u|G.{187}G|.{4}G.{191}G",
    re.DOTALL,
)
_NO_VIDEO = "not a video, or damaged, or in a format that OpenCV cannot decode"
_NO_CAMERA = (
    "No camera could be opened. Check that it is plugged in, that no other program is using it, "
    "and that the system allows this program to use it."
)
_BUSY = "The camera gives no picture. Another program may be using it."
_UNPLUGGED = "The camera stopped. It may have been unplugged."


@dataclass(frozen=True, eq=False)
class Frame:
    #: 8-bit RGB.
    pixels: Array
    seconds: float
    #: The source's own pixels for each of these.
    scale: float = 1.0

    @cached_property
    def gray(self) -> Array:
        return cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)

    @cached_property
    def picture(self) -> ImagePicture:
        return ImagePicture(Image.fromarray(self.pixels))


class Video:
    """An open file. Its frames come as fast as they are read."""

    is_camera = False

    def __init__(self, capture: cv2.VideoCapture) -> None:
        self._capture, self._count, self._last = capture, 0, 0.0
        rate = capture.get(cv2.CAP_PROP_FPS)
        self.rate = rate if 0 < rate <= _HIGHEST_RATE else _USUAL_RATE
        #: In seconds: how long the file claims to be, or 0; and how far it has been read.
        self.length = max(0.0, capture.get(cv2.CAP_PROP_FRAME_COUNT) / self.rate)
        self.position = 0.0

    def read(self, not_before: float = 0) -> Frame | None:
        """The next frame, or None at the end. Those before the time `not_before` are dropped."""
        while self._grab():
            # A phone's frames come at uneven times, and some files give none.
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            is_sound = self._count and self._last < stamp < self._last + _LONGEST_GAP
            self._last = stamp if is_sound else self.position
            self._count, self.position = self._count + 1, self._last + 1 / self.rate
            if self.position > not_before:
                return self._retrieve(self._last)
        if not self._count:
            raise InputError(_NO_VIDEO)
        return None

    @property
    def is_cut_short(self) -> bool:
        """Once `read` has given None, whether a tenth or more of the video was missing."""
        return self.position < 0.9 * self.length

    def _grab(self) -> bool:
        return any(self._capture.grab() for _ in range(_MOST_MISSES))

    def _retrieve(self, seconds: float) -> Frame | None:
        found, pixels = self._capture.retrieve()
        if not found:
            return None
        scale = max(1.0, max(pixels.shape[:2]) / _LONGEST)
        if scale > 1:
            pixels = cv2.resize(pixels, None, None, 1 / scale, 1 / scale, cv2.INTER_AREA)
        return Frame(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB), seconds, scale)


class Camera(Video):
    """Its frames come when they are taken, and it has no end."""

    is_camera = True

    def read(self, not_before: float = 0) -> Frame:
        if not (frame := self._retrieve(monotonic()) if self._grab() else None):
            raise InputError(_UNPLUGGED if self._count else _BUSY)
        self._count += 1
        return frame


@contextmanager
def open_video(source: Path | int) -> Iterator[Video]:
    """A local file, or the camera with this number from 0. It is released on leaving."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    with ExitStack() as stack:
        yield _camera(source, stack) if isinstance(source, int) else _file(source, stack)


def _camera(number: int, stack: ExitStack) -> Camera:
    capture = cv2.VideoCapture(number)
    stack.callback(capture.release)
    if not capture.isOpened():
        raise InputError(_NO_CAMERA)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, _CAMERA_SIZE[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _CAMERA_SIZE[1])
    # The driver must not queue frames either.
    capture.set(cv2.CAP_PROP_BUFFERSIZE, 1)
    return Camera(capture)


def _file(path: Path, stack: ExitStack) -> Video:
    try:
        # Opening a pipe or a device could block for ever.
        if path.exists() and not path.is_file():
            raise InputError("not a regular file")
        file = stack.enter_context(path.open("rb"))
        if not _CONTAINER.match(file.read(256)):
            raise InputError(_NO_VIDEO)
        file.seek(0)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})") from error
    # OpenCV gets the bytes and not the name, which it could take for an address or a pattern.
    capture = cv2.VideoCapture(file, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])  # type: ignore[call-overload]
    stack.callback(capture.release)
    if not capture.isOpened():
        raise InputError(_NO_VIDEO)
    sides = capture.get(cv2.CAP_PROP_FRAME_WIDTH), capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
    if max(sides) > MAX_SIDE:
        raise InputError(f"larger than the limit of {MAX_SIDE:,} pixels along a side")
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    return Video(capture)
