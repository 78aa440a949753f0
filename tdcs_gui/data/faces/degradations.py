"""Ways to make a face worse. A new one is one class and one entry in `DEGRADATIONS`.

Levels are relative to the face, so that one level means the same in every database.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import ClassVar

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.methods.options import Option
from tdcs_gui.data.images.crops import Region

#: Blur, noise and JPEG are stated for a face this many pixels wide, as networks take it.
FACE_WIDTH = 112
_GAMMA = 2.2
_LEVELS = np.arange(256)

Seed = int | Sequence[int]


@dataclass(frozen=True)
class Degradation:
    #: Its name and its levels, for the command line, forms and sweeps.
    option: ClassVar[Option]
    #: How it reads in a sentence, with {} for its level.
    wording: ClassVar[str]
    #: The level that the window starts from, and the levels that it sweeps.
    usual: ClassVar[float]
    usual_levels: ClassVar[str]
    needs_color: ClassVar[bool] = False

    level: float

    @property
    def is_idle(self) -> bool:
        return self.level == 0

    @property
    def text(self) -> str:
        """As `--degrade` takes it."""
        return f"{self.option.name}={self.level:.12g}"

    def apply(self, image: Image.Image, face: Region, seed: Seed) -> Image.Image:
        """A changed copy of an RGB or gray image, with the same view but perhaps fewer pixels."""
        raise NotImplementedError

    def __str__(self) -> str:
        return self.wording.format(f"{self.level:g}")


def _reduced(image: Image.Image, face: Region, width: float) -> Image.Image:
    """The image with its face at most this wide."""
    scale = min(1.0, width / abs(face.across))
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return image.resize(size, Image.Resampling.BICUBIC)


def _with_gains(image: Image.Image, gains: Sequence[float]) -> Image.Image:
    return image.point(np.outer(gains, _LEVELS).round().clip(0, 255).astype(int).ravel().tolist())


class Occlusion(Degradation):
    option = Option(
        "occlusion",
        "Share of the face covered",
        "float",
        "Blacks out this share of the face from below, as a scarf would.",
        minimum=0,
        below=1,
    )
    usual, usual_levels = 0.4, "0/0.2/0.3/0.4/0.5"

    def __str__(self) -> str:
        return f"the lower {100 * self.level:g}% of the face covered"

    def apply(self, image: Image.Image, face: Region, seed: Seed) -> Image.Image:
        # It reaches past the crop, since a network's view is wider.
        corner = face.corner + (1 - self.level) * face.down - face.across
        scarf = Region(corner, 3 * face.across, 2 * face.down)
        return _painted(image, scarf.corners(), "black")


class Blanking(Degradation):
    """Paints out the oval that fits the face. It is no entry, since it acts on training too."""

    wording = "the face blanked"

    def apply(self, image: Image.Image, face: Region, seed: Seed) -> Image.Image:
        circle = (1 + 1j + np.exp(2j * np.pi * np.arange(64) / 64)) / 2
        return _painted(image, face.corner + circle.real * face.across + circle.imag * face.down)


def _painted(image: Image.Image, outline: Iterable[complex], fill: str = "gray") -> Image.Image:
    image = image.copy()
    ImageDraw.Draw(image).polygon([(round(p.real), round(p.imag)) for p in outline], fill)
    return image


class Cast(Degradation):
    option = Option(
        "cast",
        "Colour cast",
        "float",
        "Multiplies red by 1 + this, and blue by 1 − this. Above 0 is warm, and below is cool.",
        minimum=-1,
        below=1,
    )
    wording, usual, usual_levels = "a colour cast of {}", 0.2, "0/0.1/0.2/0.3/0.4"
    needs_color = True

    def apply(self, image: Image.Image, face: Region, seed: Seed) -> Image.Image:
        return _with_gains(image.convert("RGB"), (1 + self.level, 1, 1 - self.level))


class Exposure(Degradation):
    option = Option(
        "exposure",
        "Exposure (stops)",
        "float",
        "Each stop doubles the light, and each below 0 halves it. Highlights clip.",
        minimum=-16,
        below=16,
    )
    wording, usual, usual_levels = "an exposure of {} stops", -2, "-4/-2/-1/0/1/2"

    def apply(self, image: Image.Image, face: Region, seed: Seed) -> Image.Image:
        return _with_gains(image, [2 ** (self.level / _GAMMA)] * len(image.getbands()))


class Blur(Degradation):
    option = Option(
        "blur",
        "Blur σ (pixels)",
        "float",
        f"A Gaussian blur, in pixels of a face {FACE_WIDTH} wide.",
        minimum=0,
        below=100,
    )
    wording, usual, usual_levels = "a blur of σ = {}", 3, "0/2/4/6/8"

    def apply(self, image: Image.Image, face: Region, seed: Seed) -> Image.Image:
        return image.filter(ImageFilter.GaussianBlur(self.level * abs(face.across) / FACE_WIDTH))


class Resolution(Degradation):
    option = Option(
        "resolution",
        "Face width (pixels)",
        "int",
        "Shrinks the face to this many pixels across. A smaller face stays as it is.",
        minimum=2,
    )
    wording, usual, usual_levels = "the face {} pixels wide", 16, "8/12/16/24/32/64"

    def apply(self, image: Image.Image, face: Region, seed: Seed) -> Image.Image:
        return _reduced(image, face, self.level)


class Noise(Degradation):
    option = Option(
        "noise",
        "Noise σ (gray levels)",
        "float",
        f"Gaussian noise, out of 255, in each channel of a face at most {FACE_WIDTH} pixels wide.",
        minimum=0,
        below=256,
    )
    wording, usual, usual_levels = "noise of σ = {}", 20, "0/10/20/40/80"

    def apply(self, image: Image.Image, face: Region, seed: Seed) -> Image.Image:
        values = np.asarray(_reduced(image, face, FACE_WIDTH))
        noisy = values + self.level * np.random.default_rng(seed).standard_normal(
            values.shape, np.float32
        )
        return Image.fromarray(noisy.round().clip(0, 255).astype(np.uint8))


class Jpeg(Degradation):
    option = Option(
        "jpeg",
        "JPEG quality",
        "int",
        f"Compresses a face at most {FACE_WIDTH} pixels wide, with a quality from 1 to 100.",
        below=101,
    )
    wording, usual, usual_levels = "JPEG quality {}", 10, "2/5/10/20/50/90"

    def apply(self, image: Image.Image, face: Region, seed: Seed) -> Image.Image:
        file = BytesIO()
        _reduced(image, face, FACE_WIDTH).save(file, "JPEG", quality=int(self.level))
        return Image.open(file, formats=["JPEG"])


#: In the order in which they act, which is the light's way through a camera.
DEGRADATIONS: dict[str, type[Degradation]] = {
    kind.option.name: kind for kind in (Occlusion, Cast, Exposure, Blur, Resolution, Noise, Jpeg)
}

#: Degradations that act together. With none, a face stays as it is.
Condition = tuple[Degradation, ...]


def condition_of(degradations: Iterable[Degradation]) -> Condition:
    """These in their order, without any that change nothing. Of one kind, the last counts."""
    of_kind = {type(own): own for own in degradations}
    ordered = (of_kind[kind] for kind in DEGRADATIONS.values() if kind in of_kind)
    return tuple(own for own in ordered if not own.is_idle)


def parse_condition(texts: Iterable[str]) -> Condition:
    """Read texts such as "resolution=16", each of which may list several with commas."""
    found: dict[str, Degradation] = {}
    for text in (part for whole in texts for part in whole.split(",")):
        name, _, level = (part.strip().lower() for part in text.partition("="))
        if name not in DEGRADATIONS:
            raise InputError(
                f"There is no degradation “{name}”. Use {', '.join(DEGRADATIONS)}, "
                "with a level, as in resolution=16."
            )
        if name in found:
            raise InputError(f"The degradation {name} is given twice. Sweep it to compare levels.")
        found[name] = DEGRADATIONS[name](DEGRADATIONS[name].option.parse(level))
    return condition_of(found.values())


def condition_in_words(condition: Condition) -> str:
    return " and ".join(map(str, condition))


def degrade(
    image: Image.Image,
    condition: Condition,
    face: Region | None = None,
    seed: Seed = 0,
) -> Image.Image:
    """The image under this condition, perhaps with fewer pixels. By default it is all face."""
    face = face or Region.of_box((0, 0, *image.size), *image.size)
    width, height = image.size
    for degradation in condition:
        image = degradation.apply(
            image, face.scaled(image.width / width, image.height / height), seed
        )
    return image
