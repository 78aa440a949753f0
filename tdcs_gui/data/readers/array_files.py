"""Read a matrix file, a table of pixels, or `.npy` files that belong together."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.memory import require_memory
from tdcs_gui.core.progress import Callback
from tdcs_gui.core.wording import some_of
from tdcs_gui.data.images.value_ranges import ValueRange
from tdcs_gui.data.readers.image_variables import is_images
from tdcs_gui.data.readers.matrices import LabelledImages, NoLabels, read_matrices
from tdcs_gui.data.readers.pixel_tables import read_pixel_table
from tdcs_gui.data.readers.text_tables import TextFile
from tdcs_gui.data.readers.variables import PICKLED, Variables, read_npy, read_variables
from tdcs_gui.data.readers.vocabulary import partition_within, person_hint, words_of
from tdcs_gui.data.reading import Notebook
from tdcs_gui.data.sources.files import FolderSource

_MOST_SIBLINGS = 50
#: Two files whose values differ by this factor were stored in different units, such as 1 and 255.
_OTHER_UNITS = 16


def read_matrix_file(path: Path, notebook: Notebook) -> LabelledImages:
    variables, pickled = read_variables(path)
    return _read(variables, pickled, notebook, is_matlab=path.suffix.lower() == ".mat")


def read_npy_files(path: Path, notebook: Notebook) -> LabelledImages:
    """A folder of `.npy` files, or one such file with those beside it that go with it."""
    folder = path if path.is_dir() else path.parent
    files = sorted(file for file in folder.iterdir() if file.suffix.lower() == ".npy")
    variables: Variables = {}
    pickled = []
    for file in dict.fromkeys([*([path] if path.is_file() else []), *files[:_MOST_SIBLINGS]]):
        try:
            values = read_npy(file)
        except InputError:
            if file == path:
                raise
            notebook.leave("file", [file.name], "damaged")
            continue
        if values is None:
            pickled.append(file.name)
        else:
            variables[file.stem] = values
    if path.is_file():
        if path.stem not in variables:
            raise InputError(f"{path.name} holds {PICKLED}. Save numbers or strings.")
        kept = _going_with(path.stem, variables)
        notebook.leave("file", [f"{name}.npy" for name in variables if name not in kept])
        variables = {name: variables[name] for name in kept}
    return _read(variables, pickled, notebook)


def _going_with(chosen: str, variables: Variables) -> list[str]:
    """The chosen array, and those of the other kind whose names are most like its own."""
    wants_images = not is_images(variables[chosen])
    others = [
        name
        for name, values in variables.items()
        if name != chosen
        and is_images(values) == wants_images
        and partition_within(name) in (partition_within(chosen), None)
    ]
    shared = {name: len(set(words_of(name)) & set(words_of(chosen))) for name in others}
    return [chosen, *(name for name in others if shared[name] == max(shared.values()))]


def read_pixel_file(
    file: TextFile, path: Path, notebook: Notebook, callback: Callback
) -> LabelledImages:
    variables = read_pixel_table(file, notebook, callback)
    if variables is None:
        raise InputError(f"{path.name} has no rows that name image files or hold pixels.")
    with suppress(NoLabels):
        labelled = read_matrices(variables, attempt := notebook.draft(), is_matlab=False)
        notebook.adopt(attempt)
        return labelled
    return read_matrices(variables | _label_files(path), notebook, is_matlab=False)


def _label_files(path: Path) -> Variables:
    """Files beside `path` that are named as labels are, with one on each line."""
    source, found = FolderSource(path.parent), {}
    for name in source.files_in([""]):
        stem = Path(name).stem
        if (
            name != path.name
            and name.lower().endswith((path.suffix.lower(), ".txt"))
            and any(person_hint(word, is_variable=True) for word in words_of(stem))
            and partition_within(stem) in (partition_within(path.stem), None)
        ):
            lines = [row.cells[-1] for row in TextFile.read(source, name).rows(",")]
            has_header = bool(lines and person_hint(lines[0], is_variable=True))
            found[stem] = np.array(lines[has_header:])
    return dict(found)


def _read(
    variables: Variables, pickled: Sequence[str], notebook: Notebook, *, is_matlab: bool = False
) -> LabelledImages:
    notebook.leave("variable", pickled, PICKLED)
    try:
        return read_matrices(variables, notebook, is_matlab=is_matlab)
    except InputError as error:
        if type(error) in (InputError, NoLabels) and pickled:
            cause = f"{some_of(pickled)} holds {PICKLED}. Save numbers or strings."
            raise InputError(cause) from error
        raise


def in_unit_range(files: Sequence[LabelledImages], notebook: Notebook) -> list[Array | list[Array]]:
    """Each file's images at 0–1. One offset and scale serve them all, and so change no result.

    Features stay as they are.
    """
    if any(file.is_features for file in files):
        return [file.images for file in files]
    stacks = [file.images if isinstance(file.images, list) else [file.images] for file in files]
    values = sum(part.size for stack in stacks for part in stack)
    require_memory(8 * values, "Reading the images", "Store fewer or smaller images.")
    ranges = [ValueRange.around(map(ValueRange.of, stack)) for stack in stacks]
    if len(files) > 1:
        levels = [float(np.nanmean(np.abs(stack[0][:100]))) for stack in stacks]
        peaks = [max(map(abs, found)) for found in ranges]
        if all(max(sizes) > _OTHER_UNITS * min(sizes) for sizes in (levels, peaks)):
            notebook.decide(
                f"The files' units differ ({some_of(ranges)}), so each has its own scale."
            )
        else:
            ranges = [ValueRange.around(ranges)] * len(files)
    scaled = [[r.of_matrix().to_unit(p) for p in s] for s, r in zip(stacks, ranges, strict=True)]
    return [s if isinstance(f.images, list) else s[0] for s, f in zip(scaled, files, strict=True)]
