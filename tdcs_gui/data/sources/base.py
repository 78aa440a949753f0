"""Where images come from. Folders are in `file_sources`, and archives in `archives`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.data.images.crops import Size
from tdcs_gui.data.images.decoding import ArrayPicture, Picture
from tdcs_gui.data.sources.features import FeaturePicture


@dataclass(frozen=True)
class Skipped:
    """A file that gave no sample."""

    path: str
    reason: str


class Source:
    """Gives the picture stored under a path. Sources are only ever read."""

    #: What the user opened: one path, or a train and a test path.
    locations: tuple[str, ...]
    #: Whether decoding is slow enough for the disk cache to help.
    encoded = False
    synthetic = False
    is_manifest = False
    #: The length of each sample's vector, where the source holds features in place of images.
    features = 0

    @property
    def name(self) -> str:
        return " + ".join(Path(location).name for location in self.locations)

    def picture(self, path: str) -> Picture:
        raise NotImplementedError

    def part_with(self, path: str) -> "Source":
        """The source that holds this picture."""
        return self

    def require_images(self, purpose: str) -> None:
        """`purpose` starts the sentence, as in "Cropping"."""
        if self.features:
            raise InputError(f"{purpose} needs images, and {_holding(self)}.")

    def vector(self, path: str) -> Array:
        """The features of a sample, as they are stored."""
        raise NotImplementedError

    def stored(self, paths: Sequence[str], size: Size) -> Array | None:
        """These pictures as one array, if all are sound and already held at this size."""
        return None

    def owns(self, target: Path) -> bool:
        """Whether writing `target` would change the source."""
        return any(target.resolve() == Path(location).resolve() for location in self.locations)


class ArraySource(Source):
    """From matrix files: `(H, W[, 3])` float32 images in 0–1, or `(D,)` features.

    Paths are row numbers from 1, unless others are given.
    """

    def __init__(self, path: Path, images: Array | list[Array], paths: Sequence[str] = ()) -> None:
        self.locations = (str(path),)
        self._images = images
        self._rows = {
            own: row for row, own in enumerate(paths or map(str, range(1, len(images) + 1)))
        }
        self.features = len(images[0]) if images[0].ndim == 1 else 0

    def picture(self, path: str) -> Picture:
        return (FeaturePicture if self.features else ArrayPicture)(self._row(path))

    def vector(self, path: str) -> Array:
        return self._row(path)

    def _row(self, path: str) -> Array:
        if path not in self._rows:
            raise InputError("the file no longer has this row")
        values = self._images[self._rows[path]]
        if not abs(values.sum()) < float("inf"):
            raise InputError("it holds NaN or infinite values")
        return np.asarray(values)

    def stored(self, paths: Sequence[str], size: Size) -> Array | None:
        images, rows = self._images, np.array([self._rows.get(path, -1) for path in paths], np.intp)
        if isinstance(images, list) or images.shape[1:3] != size:
            return None
        if not len(rows) or rows.min() < 0:
            return None
        if not np.array_equal(rows, np.arange(len(images))):
            images = images[rows]
        return images if np.isfinite(np.vdot(images, images)) else None


class PairSource(Source):
    """Separate training and test sources, under the prefixes `train/` and `test/`."""

    def __init__(self, train: Source, test: Source) -> None:
        self._sides = {"train": train, "test": test}
        self.locations = (*train.locations, *test.locations)
        self.encoded = train.encoded and test.encoded
        self.synthetic = train.synthetic or test.synthetic
        if train.features != test.features:
            raise InputError(f"{_holding(train)}, but {_holding(test)}. They cannot be compared.")
        self.features = train.features

    def picture(self, path: str) -> Picture:
        side, _, rest = path.partition("/")
        return self._sides[side].picture(rest)

    def part_with(self, path: str) -> Source:
        return self._sides[path.partition("/")[0]]

    def vector(self, path: str) -> Array:
        side, _, rest = path.partition("/")
        return self._sides[side].vector(rest)

    def owns(self, target: Path) -> bool:
        return any(source.owns(target) for source in self._sides.values())


def _holding(source: Source) -> str:
    held = f"vectors of {source.features:,} features" if source.features else "images"
    return f"{source.name} holds {held}"
