"""Images and labels stored as arrays: MATLAB `.mat` files and NumPy `.npz` files."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.memory import require_memory
from tdcs_gui.core.slicing import slices
from tdcs_gui.core.tensor import Array
from tdcs_gui.core.wording import by, some_of
from tdcs_gui.data.atomic import atomic_write
from tdcs_gui.data.crops import Size
from tdcs_gui.data.file_sources import open_archive
from tdcs_gui.data.sources import ArraySource

MATRIX_SUFFIXES = (".npz", ".mat")
_NAME_PAIRS = (("fea", "gnd"), ("images", "labels"), ("x", "y"), ("images", "target"))
_SHAPE_NAME = "image_shape"


class UnknownImageShape(InputError):  # noqa: N818
    """The file stores flat rows, and their length does not tell the rows and columns."""


def read_matrix_file(path: Path, image_shape: Size | None = None) -> ArraySource:
    """Read a file's images, scaled to 0–1, and their labels."""
    try:
        variables = _read_npz(path) if path.suffix.lower() == ".npz" else _read_mat(path)
        (name, values), (_, labels), *stored_shape = variables.items()
        shape = image_shape or next((tuple(map(int, v.ravel())) for _, v in stored_shape), None)
        names = _label_texts(labels)
        if values.dtype.kind not in "biuf":
            raise InputError(f"{name} must hold real numbers, not {values.dtype}.")
        images = _as_images(values, len(names), shape, column_major=name.lower() == "fea")
    except InputError as error:
        raise type(error)(f"{path.name}: {error}") from error
    except Exception as error:  # The three readers raise many types on damaged data.
        raise InputError(f"{path} is not a readable {path.suffix} file: {error}") from error
    return ArraySource(path, _in_unit_range(images), names)


def write_matrix_file(path: Path, arrays: Mapping[str, Any]) -> None:
    """Save arrays as `.npz` or `.mat`, by the suffix. Texts become cell arrays in MATLAB."""
    with atomic_write(path) as file:
        if path.suffix.lower() == ".npz":
            np.savez(file, allow_pickle=False, **arrays)
            return
        from scipy.io import savemat  # noqa: PLC0415 - slow to import

        converted = {name: np.asarray(values) for name, values in arrays.items()}
        cells = {name: v.astype(object) for name, v in converted.items() if v.dtype.kind == "U"}
        savemat(file, converted | cells, oned_as="column")


def _wanted(shapes: Mapping[str, Iterable[int]]) -> list[str]:
    """The names of the images, the labels and, if stored, the image shape."""
    actual = {name.lower(): name for name in shapes}
    for pair in _NAME_PAIRS:
        if set(pair) <= actual.keys():
            names = [actual[name] for name in (*pair, _SHAPE_NAME) if name in actual]
            values = sum(math.prod(shapes[name]) for name in names)
            require_memory(16 * values, "Reading it", "Store fewer or smaller images.")
            return names
    raise InputError(
        "expected the variables fea and gnd, images and labels, or X and y, "
        f"but found {some_of(shapes) or 'none'}."
    )


def _read_npz(path: Path) -> dict[str, Array]:
    with open_archive(path) as archive:
        sizes = {m.filename.removesuffix(".npy"): [m.file_size // 4] for m in archive.infolist()}
    with np.load(path, allow_pickle=False) as stored:
        try:
            return {name: stored[name] for name in _wanted(sizes)}
        except ValueError as error:
            if "allow_pickle" not in str(error):
                raise
            raise InputError(
                "it holds pickled objects, which are never loaded. Save numbers or strings."
            ) from error


def _read_mat(path: Path) -> dict[str, Array]:
    from scipy.io import loadmat, matlab, whosmat  # noqa: PLC0415 - slow to import

    if matlab.matfile_version(path)[0] == 2:
        return _read_hdf5_mat(path)
    names = _wanted({name: shape for name, shape, _ in whosmat(path)})
    stored: dict[str, Any] = dict(loadmat(path, variable_names=names))
    return {n: stored[n].toarray() if hasattr(stored[n], "toarray") else stored[n] for n in names}


def _read_hdf5_mat(path: Path) -> dict[str, Array]:
    import h5py  # noqa: PLC0415 - slow to import

    with h5py.File(path, "r") as file:
        own = (name for name in file if isinstance(file.get(name, getlink=True), h5py.HardLink))
        arrays = {name: file[name] for name in own if isinstance(file[name], h5py.Dataset)}

        def read(variable: Any) -> Array:
            if variable.external or variable.is_virtual:
                raise InputError("its data lies in other files.")
            # HDF5 lists MATLAB's axes in reverse, cells as references and text as code points.
            values = np.asarray(variable).T
            if variable.attrs.get("MATLAB_class") == b"char":
                return np.array(["".join(map(chr, row)) for row in values])
            if values.dtype == object:
                return np.array([read(file[cell]).item() for cell in values.ravel()])
            return values

        return {n: read(arrays[n]) for n in _wanted({n: a.shape for n, a in arrays.items()})}


def _label_texts(labels: Array) -> list[str]:
    if labels.squeeze().ndim > 1:
        raise InputError(f"the labels must be one per image, not a {by(labels.shape)} table.")

    def text(label: Any) -> str:
        value = np.asarray(label).item()
        if isinstance(value, float):
            if not math.isfinite(value):
                raise InputError("the labels hold NaN or infinite values.")
            return str(int(value) if value.is_integer() else value)
        return (value.decode() if isinstance(value, bytes) else str(value)).strip()

    return [text(label) for label in labels.ravel()]


def _as_images(
    values: Array, count: int, shape: tuple[int, ...] | None, *, column_major: bool
) -> Array:
    if values.ndim < 2 or count not in (values.shape[0], values.shape[-1]) or not values.size:
        raise InputError(
            f"there are {count:,} labels, but the images have shape {by(values.shape)}."
        )
    if len(values) != count:
        values = np.moveaxis(values, -1, 0)
    if values.ndim == 2:
        shape = _row_shape(values.shape[1], shape)
        if column_major:
            values = values.reshape(count, *shape[::-1]).transpose(0, *range(len(shape), 0, -1))
        else:
            values = values.reshape(count, *shape)
    if values.ndim == 4 and values.shape[3] not in (1, 3) and values.shape[1] in (1, 3):
        values = np.moveaxis(values, 1, 3)
    if values.shape[3:] not in ((), (1,), (3,)):
        raise InputError(
            f"images must have one or three channels, not shape {by(values.shape[1:])}."
        )
    return values[..., 0] if values.shape[3:] == (1,) else values


def _row_shape(length: int, given: tuple[int, ...] | None) -> tuple[int, ...]:
    for channels in (1, 3):
        rows, columns = given[:2] if given else (math.isqrt(length // channels),) * 2
        if rows * columns * channels == length:
            return (rows, columns) if channels == 1 else (rows, columns, 3)
    raise UnknownImageShape(
        f"each row has {length:,} values, which is no {by(given) if given else 'square'} image. "
        "Give the rows and columns with --image-shape, such as --image-shape 112x92."
    )


def _in_unit_range(images: Array) -> Array:
    """One offset and scale for the whole file, which changes no method's result."""
    finite = images if images.dtype.kind != "f" else images[np.isfinite(images)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    for white in (1.0, 255.0):
        if low >= 0 and white / 2 < high <= white:
            low, high = 0.0, white
    scaled = np.empty(images.shape, np.float32)
    for rows in slices(len(images)):
        scaled[rows] = (images[rows] - low) / ((high - low) or 1)
    return scaled
