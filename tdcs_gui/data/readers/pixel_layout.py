"""How an array holds its images, from the pixels alone.

Real images are smooth: a pixel is most like its neighbours. That gives the length of a line, the
channels, and which axis counts the images. Faces are also alike on their left and right, which
tells rows from columns.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.wording import shape_text
from tdcs_gui.data.images.crops import Region, Size
from tdcs_gui.data.images.decoding import ArrayPicture
from tdcs_gui.data.images.value_ranges import ValueRange
from tdcs_gui.data.reading import Answers, Notebook, PixelOrder
from tdcs_gui.data.sampling import spread

_SAMPLED_IMAGES, _SAMPLED_VALUES = 200, 1 << 21
_LONGEST_ASPECT, _SHORTEST_SIDE = 4, 4
#: Neighbours must differ by less than this share of what unrelated pixels do.
_SMOOTH = 0.8
#: The mean must differ from its mirror image by less than the first, as 1 − correlation, and
#: by the second factor more when it is mirrored the other way.
_SYMMETRIC, _CLEARLY = 0.35, 2
#: The least correlation between the edges of two channels.
_SHARED_EDGES = 0.5
#: The edges of two channels differ by less than this share of what those of two pixels do.
_SAME_PIXEL = 0.6
_DETECTED_IMAGES, _DETECTED_SIDE = 8, 96


@dataclass(frozen=True)
class Layout:
    """Each image as `lines` runs of `length` pixels."""

    lines: int
    length: int
    channels: int = 1
    #: Whether each channel is a whole image of its own, as MATLAB and PyTorch store them.
    planar: bool = False
    by_columns: bool = False

    @property
    def shape(self) -> Size:
        return (self.length, self.lines) if self.by_columns else (self.lines, self.length)

    def arrange(self, values: Array) -> Array:
        """View `(N, …)` values as `(N, H, W[, 3])` images."""
        if self.planar:
            images = np.moveaxis(values.reshape(-1, 3, self.lines, self.length), 1, 3)
        else:
            images = values.reshape(-1, self.lines, self.length, self.channels)
        images = images.swapaxes(1, 2) if self.by_columns else images
        return images[..., 0] if self.channels == 1 else images


def sample_of(values: Array) -> Array:
    """Some of the `(N, …)` values, as finite floats of a moderate size."""
    count = int(np.clip(_SAMPLED_VALUES // max(values[0].size, 1), 16, _SAMPLED_IMAGES))
    sample = values[spread(range(len(values)), count)].astype(np.float64)
    sample = np.nan_to_num(sample, nan=0, posinf=0, neginf=0)
    return np.asarray(sample / (np.abs(sample).max() or 1), np.float32)


def image_axis(values: Array, axes: Sequence[int]) -> int:
    """Of these axes, the one that counts the images."""
    if len(axes) == 1:
        return axes[0]
    samples = {axis: sample_of(np.moveaxis(values, axis, 0)) for axis in axes}
    if values.ndim == 2:
        scores = {axis: _smoothest(sample)[1] for axis, sample in samples.items()}
    else:
        scores = {
            axis: float(
                np.mean(
                    [_step(sample, a) for a in range(1, sample.ndim) if sample.shape[a] > 4] or 1
                )
            )
            for axis, sample in samples.items()
        }
    best = min(axes, key=scores.__getitem__)
    return best if scores[best] < 0.9 * scores[axes[0]] else axes[0]


def find_layout(
    name: str,
    values: Array,
    stored_shape: Size | None,
    notebook: Notebook,
    *,
    flat_by_columns: bool,
) -> Layout:
    """The layout of `(N, …)` values. `flat_by_columns` is the custom for this variable's name."""
    notebook.allow("pixel_order")
    sample, is_flat = sample_of(values), values.ndim == 2
    shape, smooth = None, False
    if is_flat:
        notebook.allow("image_shape")
        shape = notebook.answers.image_shape or stored_shape
        layout, smooth = _flat_layout(name, sample, shape, notebook)
    else:
        layout = _stack_layout(name, values.shape[1:])
    # Where the shape is known and not square, the length of a line already tells the order.
    known = shape is not None and shape[0] != shape[1] and smooth
    evident = layout.shape != shape if known else _lies_by_columns(layout.arrange(sample))
    by_columns, why = _order(
        evident, notebook.answers.pixel_order, usual=flat_by_columns and is_flat
    )
    layout = replace(layout, by_columns=by_columns)
    if shape:
        layout = replace(layout, lines=shape[by_columns], length=shape[not by_columns])
    if is_flat and not smooth:
        layout = replace(layout, planar=by_columns and layout.channels > 1)

    kind = "colour" if layout.channels > 1 else "gray"
    sentence = f"“{name}” holds {shape_text(layout.shape)} {kind} images"
    if is_flat and not shape:
        sentence += " (the shape in which they are smooth)" if smooth else " (no shape is smooth)"
    if is_flat or by_columns or evident:
        sentence += f", {'column by column' if by_columns else 'row by row'}: {why}"
    notebook.decide(f"{sentence}.")
    return layout


def _order(evident: bool | None, given: PixelOrder, *, usual: bool) -> tuple[bool, str]:
    """Whether the images are stored column by column, and why that is held."""
    if given != "auto":
        by_columns = usual if given == "usual" else given == "columns"
        contrary = evident is not None and evident != by_columns
        return (
            by_columns,
            "as was set, though they are upright the other way" if contrary else "as was set",
        )
    if evident is None:
        return usual, "as is usual for the name, since nothing in them tells"
    return evident, "they are upright that way"


def _stack_layout(name: str, shape: tuple[int, ...]) -> Layout:
    sides = [side for side in shape if side != 1]
    if len(sides) == 2:
        return Layout(sides[0], sides[1])
    if len(sides) == 3 and 3 in (sides[0], sides[2]):
        planar = sides[2] != 3
        return Layout(sides[planar], sides[planar + 1], 3, planar)
    raise InputError(
        f"The images of “{name}” must have one or three channels, not {shape_text(shape)}."
    )


def _flat_layout(
    name: str, rows: Array, shape: Size | None, notebook: Notebook
) -> tuple[Layout, bool]:
    """The layout before rows are told from columns, and whether the images are smooth in it."""
    total = rows.shape[1]
    if shape and total not in (math.prod(shape), 3 * math.prod(shape)):
        cause = (
            f"Each image of “{name}” has {total:,} values, which is no {shape_text(shape)} image."
        )
        raise notebook.question(cause, _shapes_to_try(total))
    layout, roughness = _smoothest(rows, shape)
    if layout and roughness < _SMOOTH:
        return layout, True
    if layout := Layout(*shape, total // math.prod(shape)) if shape else square_layout(total):
        return layout, False
    cause = (
        f"Each image of “{name}” has {total:,} values, and no shape makes them a smooth picture."
    )
    raise notebook.question(cause, [*_shapes_to_try(total), Answers.of_roles({name: "features"})])


def is_smooth(rows: Array) -> bool:
    """Whether some shape makes pictures of this sample of flat rows."""
    return _smoothest(rows)[1] < _SMOOTH


def square_layout(total: int) -> Layout | None:
    for channels in (1, 3):
        if (side := math.isqrt(total // channels)) ** 2 * channels == total:
            return Layout(side, side, channels)
    return None


def _shapes_to_try(total: int) -> list[Answers]:
    lengths = [n for n in _line_lengths(total) if n * n <= total][::-1]
    return [Answers(image_shape=(total // n, n)) for n in lengths[:2] or [1]]


def _line_lengths(pixels: int) -> list[int]:
    middle = math.isqrt(pixels)
    spread_of_sides = math.sqrt(_LONGEST_ASPECT)
    lengths = range(
        max(_SHORTEST_SIDE, int(middle / spread_of_sides)), int(middle * spread_of_sides) + 2
    )
    return [n for n in lengths if pixels % n == 0 and pixels // n >= _SHORTEST_SIDE]


def _smoothest(rows: Array, shape: Size | None = None) -> tuple[Layout | None, float]:
    """The layout in which lines are most like the next, and how rough that still is, up to 1."""
    channels, planar = _channels(rows)
    if shape and rows.shape[1] != channels * math.prod(shape):
        channels, planar = rows.shape[1] // math.prod(shape), planar
    pixels = rows.shape[1] // channels
    plane = rows[:, :pixels] if planar else rows[:, ::channels]
    lengths = [n for n in shape or _line_lengths(pixels) if 2 <= n < pixels / 1.5]
    if not lengths:
        return None, 1.0
    length = min(lengths, key=lambda n: _difference(plane, n))
    # Half a line further on, pixels are unrelated in a picture, but not in a mere smooth curve.
    unrelated = max(_difference(plane, lag) for lag in {length // 2, length + length // 2})
    roughness = _difference(plane, length) / unrelated if unrelated else 1.0
    return Layout(pixels // length, length, channels, planar), roughness


def _channels(rows: Array) -> tuple[int, bool]:
    """The three channels of a colour image share their edges."""
    if rows.shape[1] % 3 or rows.shape[1] < 3 * _SHORTEST_SIDE**2:
        return 1, False
    edges = np.diff(rows.reshape(len(rows), -1, 3), axis=1)
    # R and B of one pixel against B and the next G: equally far apart, but only if it is gray.
    # Roots keep the jump at the end of each line from deciding.
    within, between = (
        np.sqrt(np.abs(edges[:, :-1, 2] - other)).mean()
        for other in (edges[:, :-1, 0], edges[:, 1:, 1])
    )
    if within < _SAME_PIXEL * between or _difference(rows, 3) < _SMOOTH * _difference(rows, 1):
        return 3, False
    red, green, blue = np.diff(rows.reshape(len(rows), 3, -1), axis=2).swapaxes(0, 1)
    shared = min(_correlation(np.sign(green), np.sign(other)) for other in (red, blue))
    return (3, True) if shared > _SHARED_EDGES else (1, False)


def _lies_by_columns(images: Array) -> bool | None:
    """Whether the faces are upright once rows and columns are swapped; None if that is unclear."""
    gray = images.mean(axis=3) if images.ndim == 4 else images
    if min(gray.shape[1:]) < 2 * _SHORTEST_SIDE or max(_steps(gray)) > _SMOOTH:
        return None
    # Edges are used, since light from one side spoils the symmetry of the brightness itself.
    mean = np.hypot(*np.gradient(gray, axis=(1, 2))).mean(axis=0)
    upright, sideways = (1 - _correlation(mean, np.flip(mean, axis)) for axis in (1, 0))
    if min(upright, sideways) < _SYMMETRIC and max(upright, sideways) > _CLEARLY * min(
        upright, sideways
    ):
        return upright > sideways
    # Faces that are not aligned have no symmetric mean, but the detector finds them only upright.
    upright, sideways = (_faces_found(stack) for stack in (gray, gray.swapaxes(1, 2)))
    return sideways > upright if abs(sideways - upright) > 1 else None


def _faces_found(images: Array) -> int:
    from tdcs_gui.data.faces.detection import make_detector  # noqa: PLC0415 - slow to import

    detector, found = make_detector(), 0
    for image in (images[row] for row in spread(range(len(images)), _DETECTED_IMAGES)):
        picture = ArrayPicture(ValueRange.of(image).to_unit(image))
        if min(image.shape) < _DETECTED_SIDE:
            rows, columns = (side * _DETECTED_SIDE // min(image.shape) for side in image.shape)
            picture = ArrayPicture(
                picture.render(Region.of_box((0, 0, *picture.size), *picture.size), (rows, columns))
            )
        found += not detector.detect(picture, with_eyes=False).doubt
    return found


def _steps(images: Array) -> Iterator[float]:
    return (_step(images, axis) for axis in (1, 2))


def _step(images: Array, axis: int) -> float:
    """How much neighbours along an axis differ, as a share of how much far pixels do."""
    far = np.abs(images - np.roll(images, images.shape[axis] // 3, axis)).mean()
    return float(np.abs(np.diff(images, axis=axis)).mean() / far) if far else 1.0


def _difference(rows: Array, lag: int) -> float:
    return float(np.abs(rows[:, lag:] - rows[:, :-lag]).mean())


def _correlation(first: Array, second: Array) -> float:
    first, second = first - first.mean(), second - second.mean()
    scale = float(np.linalg.norm(first)) * float(np.linalg.norm(second))
    return float(np.vdot(first, second)) / scale if scale else 0.0
