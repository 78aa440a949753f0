"""Image bytes to upright 8-bit sRGB or gray pixels, whatever the file format."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache
from io import BytesIO
from typing import IO

import numpy as np
import xxhash
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.tensor import Array
from tdcs_gui.data.crops import Region, Size

MAX_PIXELS = 150_000_000
#: A JPEG is decoded at a reduced scale only while this many source pixels remain per output pixel.
_OVERSAMPLING = 3
_FORMATS = ("JPEG", "PNG", "PPM", "BMP", "GIF", "TIFF", "WEBP", "HEIF", "AVIF", "JPEG2000")
IMAGE_SUFFIXES = frozenset({
    ".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pgm",
    ".ppm", ".pbm", ".pnm", ".heic", ".heif", ".avif", ".jp2",
})  # fmt: skip
_PROFILE_SPACES = {"RGB": "RGB", "L": "GRAY", "CMYK": "CMYK"}

# MAX_PIXELS is checked instead, and lies above the size at which Pillow starts to warn.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


class Picture:
    """One image from any source."""

    #: Set by `render`. Equal for files that hold the same pixels but differ in their metadata.
    pixels_digest = b""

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
        image = self.load(region.scale_to(size) * (1 if for_display else _OVERSAMPLING))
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


class EncodedPicture(Picture):
    """The bytes of an image file. Faults in them raise `InputError`."""

    def __init__(self, content: bytes) -> None:
        self._content = content

    @cached_property
    def digest(self) -> bytes:
        return xxhash.xxh3_128_digest(self._content)

    @cached_property
    def size(self) -> tuple[int, int]:
        with _decoder_faults():
            image = self._header
            # Pillow turns TIFF and HEIF images itself, and reports their size as turned.
            turned = image.format != "TIFF" and _orientation(image) in (5, 6, 7, 8)
            return (image.height, image.width) if turned else image.size

    def load(self, scale: float = 1.0) -> Image.Image:
        self.size  # noqa: B018 - must be read before a draft changes the header's size
        with _decoder_faults():
            image = self._header
            del self._header
            if scale < 1 and image.format != "HEIF":
                image.draft(None, (math.ceil(image.width * scale), math.ceil(image.height * scale)))
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
            return _to_srgb(image)

    @cached_property
    def _header(self) -> Image.Image:
        if not self._content:
            raise InputError("the file is empty")
        image = _open(BytesIO(self._content))
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        return image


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
    return int(image.getexif().get(ExifTags.Base.Orientation, 1))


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
    except ImageCms.PyCMSError as error:
        raise InputError(f"its colour profile is damaged ({error})") from error
    except Exception as error:  # Pillow's decoders raise many types on damaged data.
        raise InputError(f"damaged image ({error})") from error


def _to_srgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode == "F" or image.mode.startswith("I"):
        image = _to_eight_bits(image)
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


def _to_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips deep images to white."""
    pixels = np.asarray(image, np.float32)
    white = 1.0 if image.mode == "F" else 65535.0
    if not (pixels.min() >= 0 and pixels.max() <= white):
        raise InputError(f"its pixel values are NaN or lie outside 0–{white:g}")
    return Image.fromarray(to_bytes(pixels / white))


@lru_cache(maxsize=16)
def _profile_transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    embedded = ImageCms.getOpenProfile(BytesIO(profile))
    # Editors leave a colour profile behind when they turn an image gray; it no longer applies.
    if embedded.profile.xcolor_space.strip() != _PROFILE_SPACES[mode]:
        return None
    return ImageCms.buildTransform(embedded, ImageCms.createProfile("sRGB"), mode, "RGB")
