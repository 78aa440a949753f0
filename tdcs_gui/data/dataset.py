"""A collection decoded into one tensor that is ready to train on."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import PIL

from tdcs_gui.core.color.components import is_gray
from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.memory import require_memory
from tdcs_gui.core.methods.faces import Faces
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.core.slicing import slices
from tdcs_gui.core.wording import counted, shape_text, some_of
from tdcs_gui.data.batch import PictureJob, PictureResult, map_pictures
from tdcs_gui.data.collection import Collection, Sample
from tdcs_gui.data.copies.search import Copies, CopySearch, thumbnails_of
from tdcs_gui.data.images.crops import CropSet, Size
from tdcs_gui.data.images.decoding import ArrayPicture, Picture
from tdcs_gui.data.sources.base import Skipped, Source
from tdcs_gui.data.sources.features import digest_of
from tdcs_gui.system.foreground import give_way, giving_way

MAX_SIDE = 512
#: Raise this whenever a change to decoding or resampling alters pixels, to retire cached crops.
_PIXELS_VERSION = 3
#: The source's width and height, the bytes per value of the crop, the bytes of the thumbnails
#: that come before the crop, and the digest of the source's pixels.
_RECORD = struct.Struct("<IIII16s")
_TITLE = "Reading images"

#: Hashes of each source picture: of its file, and of its decoded pixels.
Digests = tuple[tuple[bytes, bytes], ...]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Images with their people, in natural order.

    Attributes
    ----------
    images : float32 ndarray of shape (N, H, W, 3), or (N, H, W) if all are gray
        Values run from 0 to 1, unless preprocessed. A dataset of features has its `(N, D)`
        vectors here, as they were stored.
    labels : str ndarray of shape (N,)
    skipped : tuple of Skipped
        Files that gave no image, each with its `path` and `reason`.
    reading : tuple of str
        How the files were read and framed, and what was left unread, as sentences.
    """

    images: Array
    labels: Array
    samples: tuple[Sample, ...]
    skipped: tuple[Skipped, ...]
    #: Width and height of each source picture.
    source_sizes: Array
    digests: Digests
    copies: Copies
    reading: tuple[str, ...] = ()
    #: A network's output for each face, where a method needs one.
    embeddings: Array | None = None
    #: The faces as they are when tested, where the experiment degrades them.
    degraded: Faces | None = None

    @property
    def faces(self) -> Faces:
        return Faces(self.images, self.embeddings)

    @property
    def as_tested(self) -> Faces:
        return self.faces if self.degraded is None else self.degraded

    @property
    def is_color(self) -> bool:
        return self.images.ndim == 4

    @property
    def is_features(self) -> bool:
        """Whether it holds vectors that were made elsewhere, in place of images."""
        return self.images.ndim == 2

    @property
    def paths(self) -> list[str]:
        return [sample.path for sample in self.samples]

    @cached_property
    def people(self) -> list[str]:
        return list(dict.fromkeys(sample.person for sample in self.samples))

    @cached_property
    def codes(self) -> Array:
        """Each image's index into `people`."""
        code_of = {person: code for code, person in enumerate(self.people)}
        return np.array([code_of[sample.person] for sample in self.samples])

    @cached_property
    def row_of(self) -> dict[str, int]:
        """Each sample key's index into `images`."""
        return {sample.key: row for row, sample in enumerate(self.samples)}

    @property
    def picture_groups(self) -> Array:
        """Equal numbers mark images that are the same picture."""
        return self.copies.groups()

    def subset(self, rows: Sequence[int], skipped: Sequence[Skipped]) -> "Dataset":
        return replace(
            self,
            images=self.images[rows],
            embeddings=None if self.embeddings is None else self.embeddings[rows],
            degraded=None if self.degraded is None else self.degraded[np.asarray(rows)],
            labels=self.labels[rows],
            samples=tuple(self.samples[row] for row in rows),
            skipped=tuple(skipped),
            source_sizes=self.source_sizes[rows],
            digests=tuple(self.digests[row] for row in rows),
            copies=self.copies.subset(rows),
        )


def check_size(size: Sequence[int]) -> Size:
    if len(size) != 2 or not all(
        isinstance(n, int | np.integer) and 2 <= n <= MAX_SIDE for n in size
    ):
        raise InputError(
            f"The working size must be rows × columns, each from 2 to {MAX_SIDE}, "
            f"not {shape_text(size)}."
        )
    return int(size[0]), int(size[1])


def decode_collection(
    collection: Collection,
    crop_set: CropSet,
    size: Size,
    callback: Callback = no_callback,
    *,
    use_cache: bool = True,
) -> Dataset:
    """Crop and resize every sample that is not excluded. Unusable ones are listed as skipped."""
    size = check_size(size)
    wanted = [sample for sample in collection.samples if not sample.excluded]
    if collection.source.features:
        return _features(collection, wanted, callback)
    require_memory(
        2 * 12 * len(wanted) * size[0] * size[1],
        f"Holding {counted(len(wanted), 'image')} at {shape_text(size)}",
        "Use a smaller working size.",
    )

    source, faults = collection.source, []
    uncropped = not crop_set.crops and not crop_set.aligned
    images = source.stored([sample.path for sample in wanted], size) if uncropped else None
    if images is not None:
        digests = tuple((digest, digest) for digest in _digests(images, callback))
        source_sizes = np.tile(size[::-1], (len(images), 1))
        thumbnails = [b""] * len(images)
        if images.ndim == 4 and is_gray(images):
            images = np.ascontiguousarray(images[..., 0])
    else:
        job = _rendering(crop_set, size)
        outcomes = list(map_pictures(source, wanted, job, callback, use_cache=use_cache))
        faults = [Skipped(s.key, o.fault) for s, o in zip(wanted, outcomes, strict=True) if o.fault]
        wanted = [s for s, o in zip(wanted, outcomes, strict=True) if not o.fault]
        if not wanted:
            raise _nothing_usable(source, faults)
        outcomes = [outcome for outcome in outcomes if not outcome.fault]
        images, source_sizes, digests, thumbnails = _unpack(outcomes, size)
    labels = np.array([sample.person for sample in wanted])
    skipped = (*collection.skipped, *faults)
    search = CopySearch(
        source, wanted, crop_set, size, source_sizes, digests, thumbnails, use_cache
    )
    copies = Copies(search.run)
    if callback is not no_callback:
        # Later, nobody could follow or cancel the search. Unwatched, it waits until it is needed.
        copies.groups(callback)
    return Dataset(images, labels, tuple(wanted), skipped, source_sizes, digests, copies)


def _nothing_usable(source: Source, faults: Sequence[Skipped]) -> InputError:
    causes = some_of((f"{fault.path}: {fault.reason}" for fault in faults), 3)
    return InputError(f"No image in {source.name} is usable ({causes or 'all are excluded'}).")


def _features(collection: Collection, wanted: Sequence[Sample], callback: Callback) -> Dataset:
    """The vectors as they are. Only equal ones are copies."""
    source, vectors, faults = collection.source, {}, []
    for done, sample in enumerate(wanted):
        callback(done, len(wanted), "Reading features")
        try:
            vectors[sample] = source.vector(sample.path)
        except InputError as error:
            faults.append(Skipped(sample.key, str(error)))
    if not vectors:
        raise _nothing_usable(source, faults)
    digests = list(map(digest_of, giving_way(vectors.values())))
    first: dict[bytes, int] = {}
    return Dataset(
        np.array(list(vectors.values())),
        np.array([sample.person for sample in vectors]),
        tuple(vectors),
        (*collection.skipped, *faults),
        np.tile(source.picture(next(iter(vectors)).path).size, (len(vectors), 1)),
        tuple(zip(digests, digests, strict=True)),
        Copies(np.array([first.setdefault(digest, row) for row, digest in enumerate(digests)])),
    )


def _digests(images: Array, callback: Callback) -> Iterator[bytes]:
    for rows in giving_way(slices(len(images))):
        callback(rows.start, len(images), _TITLE)
        yield from (ArrayPicture(image).digest for image in images[rows])


def _rendering(crop_set: CropSet, size: Size) -> PictureJob:
    def render(sample: Sample, picture: Picture) -> bytes:
        region = crop_set.region(sample.key, *picture.size, size)
        pixels = picture.render(region, size)
        thumbnails = thumbnails_of(picture, region)
        header = _RECORD.pack(
            *picture.size, pixels.itemsize, len(thumbnails), picture.pixels_digest
        )
        return header + thumbnails + pixels.tobytes()

    prefix = f"pixels {_PIXELS_VERSION} {PIL.__version__} {size} "
    return PictureJob(_TITLE, lambda sample: prefix + crop_set.recipe(sample.key), render)


def _unpack(
    outcomes: Sequence[PictureResult], size: Size
) -> tuple[Array, Array, Digests, list[bytes]]:
    """The images, and their sources' sizes, digests and thumbnails."""
    pictures, sizes, digests, thumbnails = [], np.empty((len(outcomes), 2), int), [], []
    for row, outcome in enumerate(outcomes):
        give_way()
        *sizes[row], depth, length, of_pixels = _RECORD.unpack_from(outcome.value)
        start = _RECORD.size + length
        thumbnails.append(outcome.value[_RECORD.size : start])
        kind = np.uint8 if depth == 1 else np.float32
        pictures.append(np.frombuffer(outcome.value, kind, offset=start).reshape(*size, -1))
        digests.append((outcome.digest, of_pixels))
    color = not all(is_gray(pixels[None]) for pixels in pictures if pixels.shape[2] > 1)
    images = np.empty((len(pictures), *size, 3 if color else 1), np.float32)
    for image, pixels in zip(images, pictures, strict=True):
        give_way()
        white = np.float32(255 if pixels.itemsize == 1 else 1)
        np.divide(pixels if color else pixels[..., :1], white, out=image)
    return images if color else images.reshape(-1, *size), sizes, tuple(digests), thumbnails
