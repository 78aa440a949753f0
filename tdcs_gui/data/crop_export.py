"""Save a dataset's crops as a folder of PNG files, an `.npz` file or a `.mat` file."""

import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from uuid import uuid4

import numpy as np
from PIL import Image

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Watch, unwatched
from tdcs_gui.data.atomic import require_empty_folder
from tdcs_gui.data.collection import Collection
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.data.decoding import to_bytes
from tdcs_gui.data.matrices import MATRIX_SUFFIXES, write_matrix_file


def export_crops(
    collection: Collection, dataset: Dataset, target: Path, watch: Watch = unwatched
) -> None:
    """Write `dataset` in a form that opens again as a dataset. A folder must be new or empty."""
    suffix = target.suffix.lower()
    collection.protect(target if suffix in MATRIX_SUFFIXES else target / "crop.png")
    paths = np.array(dataset.paths)
    if suffix == ".npz":
        write_matrix_file(
            target, {"images": dataset.images, "labels": dataset.labels, "paths": paths}
        )
    elif suffix == ".mat":
        column_major = dataset.images.T.reshape(-1, len(paths)).T
        arrays = {"fea": column_major, "gnd": dataset.codes + 1.0, "paths": paths}
        shape = np.array(dataset.images.shape[1:])
        write_matrix_file(target, {**arrays, "people": dataset.people, "image_shape": shape})
    else:
        _write_folder(dataset, target.resolve(), watch)


def _write_folder(dataset: Dataset, target: Path, watch: Watch) -> None:
    require_empty_folder(target)
    if dataset.images.min() < 0 or dataset.images.max() > 1:
        raise InputError("These preprocessed values do not fit in PNG files. Use .npz or .mat.")
    partial = target.with_name(f".{uuid4().hex}.partial")
    folders = list(_file_names(dataset.people))
    try:
        for code, folder in enumerate(folders):
            watch(code, len(folders), "Exporting crops")
            rows = np.flatnonzero(dataset.codes == code)
            stems = (PurePosixPath(dataset.samples[row].path).stem for row in rows)
            for row, stem in zip(rows, _file_names(stems), strict=True):
                file = partial / dataset.samples[row].side / folder / f"{stem}.png"
                file.parent.mkdir(parents=True, exist_ok=True)
                Image.fromarray(to_bytes(dataset.images[row])).save(file)
        if target.exists():
            target.rmdir()
        partial.rename(target)
    except OSError as error:
        raise InputError(f"Could not write {target}: {error.strerror}.") from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _file_names(texts: Iterable[str]) -> Iterator[str]:
    """Distinct names that are legal and visible on every system, and stay inside their folder."""
    taken = set()
    for text in texts:
        stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]|^\.|[. ]$', "_", text[:60]) or "_"
        name, copy = stem, 1
        while name.casefold() in taken:
            copy += 1
            name = f"{stem}-{copy}"
        taken.add(name.casefold())
        yield name
