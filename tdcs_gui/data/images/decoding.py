"""Image bytes to upright 8-bit sRGB or gray pixels, whatever the file format."""

import math
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache
from io import BytesIO
from typing import IO

import numpy as np
import xxhash
from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.data.images.crops import Region, Size
from tdcs_gui.data.images.value_ranges import ValueRange

MAX_PIXELS = 150_000_000
#: A JPEG is decoded at a reduced scale only while this many source pixels remain per output pixel.
_OVERSAMPLING = 3
_FORMATS = ("JPEG", "PNG", "PPM", "BMP", "GIF", "TIFF", "WEBP", "HEIF", "AVIF", "JPEG2000")
IMAGE_SUFFIXES = frozenset({
    ".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pgm",
    ".ppm", ".pbm", ".pnm", ".heic", ".heif", ".avif", ".jp2",
})  # fmt: skip
VIDEO_SUFFIXES = frozenset({
    ".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".wmv", ".ogv", ".3gp",
    ".mts", ".m2ts",
})  # fmt: skip
_PROFILE_SPACES = {"RGB": "RGB", "L": "GRAY", "CMYK": "CMYK"}
#: What turns an image upright, by its EXIF orientation.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_USUAL_RANGES = {"integer": ValueRange(0, 65535), "float": ValueRange(0, 1)}

# MAX_PIXELS is checked instead, and lies above the size at which Pillow starts to warn.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
# Damaged metadata says nothing about the pixels.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.(Tiff|Jpeg)ImagePlugin")


class Picture:
    """One image from any source."""

    #: Set by `render`. Equal for files that hold the same pixels but differ in their metadata.
    pixels_digest = b""
    #: What `render` last decoded, which serves again if it has enough pixels.
    _decoded: Image.Image | None = None

    @property
    def digest(self) -> bytes:
        """Identifies the content."""
        raise NotImplementedError

    @property
    def size(self) -> tuple[int, int]:
        """Width and height of the upright image."""
        raise NotImplementedError

    def load(self, scale: float = 1.0) -> Image.Image:
        """The image in mode RGB or L, at `scale` times its size or larger."""
        raise NotImplementedError

    def render(self, region: Region, size: Size, *, for_display: bool = False) -> Array:
        """The region as `(H, W[, 3])` pixels: uint8, or float32 in 0–1.

        `for_display` decodes no more than the eye needs, and leaves `pixels_digest` unset.
        """
        scale = min(1, region.scale_to(size) * (1 if for_display else _OVERSAMPLING))
        image = self._decoded
        if image is None or image.width + 1 < scale * self.size[0]:
            image = self._decoded = self.load(scale)
        if not for_display:
            self.pixels_digest = xxhash.xxh3_128_digest(image.tobytes())
        return np.asarray(region.resample(image, *self.size, size))

    def preview(self, longest: int) -> Image.Image:
        """The whole image, reduced so that no side exceeds `longest`."""
        image = self.load(longest / max(self.size))
        image.thumbnail((longest, longest))
        return image


class ArrayPicture(Picture):
    """Pixels that are already in memory, as float32 in 0–1."""

    def __init__(self, pixels: Array) -> None:
        self._pixels = pixels

    @cached_property
    def digest(self) -> bytes:
        return xxhash.xxh3_128_digest(np.ascontiguousarray(self._pixels).data)

    @property
    def size(self) -> tuple[int, int]:
        return self._pixels.shape[1], self._pixels.shape[0]

    def load(self, scale: float = 1.0) -> Image.Image:
        return Image.fromarray(to_bytes(self._pixels))

    def render(self, region: Region, size: Size, *, for_display: bool = False) -> Array:
        self.pixels_digest = self.digest
        if region == Region(0j, complex(size[1]), size[0] * 1j) and size == self._pixels.shape[:2]:
            return self._pixels
        planes = np.moveaxis(np.atleast_3d(self._pixels), 2, 0)
        cut = [region.resample(Image.fromarray(plane), *self.size, size) for plane in planes]
        return (
            np.dstack([np.asarray(plane) for plane in cut])
            .reshape(*size, *self._pixels.shape[2:])
            .clip(0, 1)
        )


class ImagePicture(Picture):
    """A decoded image in mode RGB or L, such as a frame of a video."""

    def __init__(self, image: Image.Image) -> None:
        self._image = image

    @classmethod
    def of(cls, image: Image.Image) -> "ImagePicture":
        """Any Pillow image, upright and in sRGB as its file would be read."""
        with _decoder_faults():
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            turn, profile = _TURNS.get(_orientation(image)), image.info.get("icc_profile")
            if deep := _deep_gray(image):
                image = _in_eight_bits(*deep, {})
            image.load()
            return cls(_to_srgb(image if turn is None else image.transpose(turn), profile))

    @cached_property
    def digest(self) -> bytes:
        return xxhash.xxh3_128_digest(self._image.tobytes())

    @property
    def size(self) -> tuple[int, int]:
        return self._image.size

    def load(self, scale: float = 1.0) -> Image.Image:
        return self._image.reduce(max(1, math.floor(1 / scale)))

    def render(self, region: Region, size: Size, *, for_display: bool = False) -> Array:
        return np.asarray(region.resample(self._image, *self.size, size))


class EncodedPicture(Picture):
    """The bytes of an image file. Faults in them raise `InputError`."""

    def __init__(self, content: bytes, deep_ranges: Mapping[str, ValueRange] | None = None) -> None:
        self._content = content
        self._deep_ranges = deep_ranges or {}
        self._has_deep_color = False

    @cached_property
    def digest(self) -> bytes:
        # The same bytes give other pixels in a dataset of another bit depth.
        unusual = [
            found.of_files()
            for kind, found in self._deep_ranges.items()
            if found.of_files() != _USUAL_RANGES[kind]
        ]
        return xxhash.xxh3_128_digest(
            self._content + repr(unusual).encode() if unusual else self._content
        )

    @cached_property
    def size(self) -> tuple[int, int]:
        with _decoder_faults():
            image = self._header
            return (image.height, image.width) if _orientation(image) > 4 else image.size

    def load(self, scale: float = 1.0) -> Image.Image:
        self.size  # noqa: B018 - must be read before a draft changes the header's size
        with _decoder_faults():
            image = self._header
            del self._header
            turn, profile = _TURNS.get(_orientation(image)), image.info.get("icc_profile")
            if deep := self._deep_values(image):
                image = _in_eight_bits(*deep, self._deep_ranges)
            elif scale < 1 and image.format != "HEIF":
                image = _reduced(image, scale)
            image.load()
            return _to_srgb(image if turn is None else image.transpose(turn), profile)

    def deep_range(self) -> tuple[str, ValueRange] | None:
        """The kind and the extremes of the values, if they have more than eight bits."""
        with _decoder_faults():
            deep = self._deep_values(self._header)
        return deep and (deep[0], ValueRange.of(deep[1]))

    def _deep_values(self, image: Image.Image) -> tuple[str, Array] | None:
        if deep := _deep_gray(image):
            return deep
        if self._has_deep_color:
            import cv2  # noqa: PLC0415 - slow to import

            # Pillow keeps only the high byte of a colour, which leaves 12 bits nearly black.
            values = cv2.imdecode(np.frombuffer(self._content, np.uint8), cv2.IMREAD_UNCHANGED)
            if values is not None and values.dtype == np.uint16:
                return "integer", values[..., 2::-1]
        return None

    @cached_property
    def _header(self) -> Image.Image:
        if not self._content:
            raise InputError("the file is empty")
        image = _open(BytesIO(self._content))
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        self._has_deep_color = any(
            "RGB;16" in str(tile.args) for tile in getattr(image, "tile", ())
        )
        return image


def _deep_gray(image: Image.Image) -> tuple[str, Array] | None:
    if image.mode == "F" or image.mode.startswith("I"):
        return "float" if image.mode == "F" else "integer", np.asarray(image)
    return None


def _in_eight_bits(kind: str, values: Array, ranges: Mapping[str, ValueRange]) -> Image.Image:
    """Pillow's own conversion clips deep images to white."""
    if not np.isfinite(values).all():
        raise InputError("it holds NaN or infinite values")
    own = ValueRange.of(values)
    shown = ValueRange.around([own, ranges.get(kind, own)]).of_files()
    return Image.fromarray(to_bytes(shown.to_unit(values)))


def to_bytes(pixels: Array) -> Array:
    """Pixels in 0–1, or already 8-bit, as uint8."""
    if pixels.dtype == np.uint8:
        return pixels
    return np.asarray(np.rint(pixels.clip(0, 1) * 255), np.uint8)


def is_image(file: IO[bytes]) -> bool:
    """Whether a file whose name does not tell starts as an image does."""
    try:
        _open(file)
    except Image.DecompressionBombError:
        return True
    except (OSError, ValueError):
        return False
    return True


def _open(file: IO[bytes]) -> Image.Image:
    return Image.open(file, formats=_readable_formats())


@cache
def _readable_formats() -> list[str]:
    import pi_heif  # noqa: PLC0415 - only needed once a file is opened

    pi_heif.register_heif_opener()
    Image.init()
    return [name for name in _FORMATS if name in Image.OPEN]


def _orientation(image: Image.Image) -> int:
    """The EXIF orientation that is still to apply; 1 where the tag is missing or damaged."""
    # Pillow turns TIFF and HEIF images itself, and reports their size as turned.
    if image.format == "TIFF":
        return 1
    try:
        tag = image.getexif().get(ExifTags.Base.Orientation)
    except Exception:  # Pillow raises many types on damaged tags.
        return 1
    return int(tag) if tag in _TURNS else 1


def _reduced(image: Image.Image, scale: float) -> Image.Image:
    """A JPEG decoded at `scale` or more. Other formats stay as they are."""
    drafted = image.draft(None, (math.ceil(image.width * scale), math.ceil(image.height * scale)))
    if drafted is None or drafted[1][2:] == image.size:
        return image
    # A side that the reduction does not divide is rounded up, so the last pixel overhangs.
    return image.resize(image.size, Image.Resampling.BICUBIC, drafted[1])


@contextmanager
def _decoder_faults() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(f"larger than the limit of {MAX_PIXELS // 10**6} megapixels") from error
    except UnidentifiedImageError as error:
        raise InputError("not an image, or its header is damaged") from error
    except Exception as error:  # Pillow's decoders raise many types on damaged data.
        raise InputError(f"damaged image ({error})") from error


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    alpha = None
    if image.has_transparency_data:
        image = image.convert("RGBA" if image.mode != "LA" else "LA")
        alpha = image.getchannel("A")
    if image.mode not in _PROFILE_SPACES:
        image = image.convert("L" if image.mode in ("1", "LA") else "RGB")
    transform = _profile_transform(profile, image.mode) if profile else None
    if transform is not None:
        image = transform.apply(image)
    elif image.mode == "CMYK":
        image = image.convert("RGB")
    if alpha is not None:
        image = Image.composite(image, Image.new(image.mode, image.size, "white"), alpha)
    return image


@lru_cache(maxsize=16)
def _profile_transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for a profile that does not apply, which viewers also pass over."""
    try:
        embedded = ImageCms.getOpenProfile(BytesIO(profile))
        # Editors leave a colour profile behind when they turn an image gray.
        if embedded.profile.xcolor_space.strip() != _PROFILE_SPACES[mode]:
            return None
        return ImageCms.buildTransform(embedded, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (ImageCms.PyCMSError, UnicodeError):
        return None
