"""Save a dataset's crops as a folder of PNG files, an `.npz` file or a `.mat` file."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

import numpy as np
from PIL import Image

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.data.collection import Collection
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.data.images.decoding import to_bytes
from tdcs_gui.system.atomic import atomic_folder
from tdcs_gui.system.matrix_files import MATRIX_SUFFIXES, variable_names, write_matrix_file

#: The variables of an export, apart from `split`.
_OWN_VARIABLES = (
    {"images", "labels", "paths"},
    {"embeddings", "labels", "paths"},
    {"fea", "gnd", "paths", "people", "image_shape"},
)
#: The side of an image that the user's split leaves out.
_NEITHER = "validation"


def export_crops(
    collection: Collection, dataset: Dataset, target: Path, callback: Callback = no_callback
) -> None:
    """Write `dataset` in a form that opens again as a dataset. A folder must be new or empty."""
    suffix = target.suffix.lower()
    protect_source(collection, target)
    paths, sides = np.array(dataset.paths), _sides(dataset)
    shared = {"paths": paths} | ({"split": np.array(sides)} if any(sides) else {})
    if dataset.is_features:
        if suffix not in MATRIX_SUFFIXES:
            collection.source.require_images("A folder of crops")
        write_matrix_file(
            target, {"embeddings": dataset.images, "labels": dataset.labels, **shared}
        )
    elif suffix == ".npz":
        write_matrix_file(target, {"images": dataset.images, "labels": dataset.labels, **shared})
    elif suffix == ".mat":
        column_major = dataset.images.T.reshape(-1, len(paths)).T
        arrays = {"fea": column_major, "gnd": dataset.codes + 1.0, **shared}
        shape = np.array(dataset.images.shape[1:])
        write_matrix_file(target, {**arrays, "people": dataset.people, "image_shape": shape})
    else:
        _write_folder(dataset, sides, target, callback)


def protect_source(collection: Collection, target: Path) -> None:
    is_file = target.suffix.lower() in MATRIX_SUFFIXES
    collection.protect(target if is_file else target / "crop.png")


def is_crop_export(path: Path) -> bool:
    """Whether the file holds what `export_crops` writes and nothing more."""
    return variable_names(path) - {"split"} in _OWN_VARIABLES


def _sides(dataset: Dataset) -> list[str]:
    """The user's own split, with the images that they moved by hand; empty texts if none."""
    if not any(sample.side for sample in dataset.samples):
        return [""] * len(dataset.samples)
    return [sample.pin or sample.side or _NEITHER for sample in dataset.samples]


def _write_folder(dataset: Dataset, sides: list[str], target: Path, callback: Callback) -> None:
    if dataset.images.min() < 0 or dataset.images.max() > 1:
        raise InputError("These preprocessed values do not fit in PNG files. Use .npz or .mat.")
    folders = list(file_names(dataset.people))
    with atomic_folder(target) as partial:
        for code, folder in enumerate(folders):
            callback(code, len(folders), "Exporting crops")
            rows = np.flatnonzero(dataset.codes == code)
            stems = (PurePosixPath(dataset.samples[row].path).stem for row in rows)
            for row, stem in zip(rows, file_names(stems), strict=True):
                file = partial / sides[row] / folder / f"{stem}.png"
                file.parent.mkdir(parents=True, exist_ok=True)
                Image.fromarray(to_bytes(dataset.images[row])).save(file)


def file_names(texts: Iterable[str]) -> Iterator[str]:
    """Distinct names that are legal and visible on every system, and stay inside their folder."""
    taken = set()
    for text in texts:
        stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]|^\.|[. ]$', "_", text[:60]) or "_"
        # Windows keeps these names for devices, with any suffix.
        stem = re.sub(r"(?i)^(con|prn|aux|nul|com[1-9]|lpt[1-9])(?= *(\.|$))", r"\1_", stem)
        name, copy = stem, 1
        while name.casefold() in taken:
            copy += 1
            name = f"{stem}-{copy}"
        taken.add(name.casefold())
        yield name
