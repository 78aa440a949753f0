"""From the paths that a user gives to the comparisons in them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.data.readers.file_finder import has_image_suffix
from tdcs_gui.data.scores.columns import list_columns, table_columns
from tdcs_gui.data.scores.comparisons import Comparisons, OneKindOnly, ScoreFile
from tdcs_gui.data.scores.matrices import (
    ARRAY_SUFFIXES,
    arrays_of,
    of_lists,
    read_arrays,
    read_vector,
)
from tdcs_gui.data.scores.streams import pieces_of
from tdcs_gui.data.scores.text import head_of, read_list, read_table
from tdcs_gui.data.scores.words import kind_named, names_scores, without_kind
from tdcs_gui.system.matrix_files import variable_names


class LoneList(InputError):  # noqa: N818
    """A list of scores, of which the user must say the kind and name the other half."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"{cause} If it is one of two lists, give both: --genuine FILE --impostor FILE, or "
            "in Python ScoreFile(genuine, impostor)."
        )
        self.cause = cause


def read_comparisons(
    file: ScoreFile, callback: Callback, others: Sequence[ScoreFile] = ()
) -> tuple[ScoreFile, Comparisons]:
    """A list of one kind is joined by its other half, from among `others` or from beside it."""
    path = Path(file.path).expanduser()
    if file.impostor:
        return file, _two_lists(path, Path(file.impostor).expanduser(), callback)
    try:
        is_arrays = path.suffix.lower() in ARRAY_SUFFIXES
        found = read_arrays(arrays_of(path), path.name) if is_arrays else read_table(path, callback)
        if found.is_genuine.all() or not found.is_genuine.any():
            kind = "genuine" if found.is_genuine.all() else "of an impostor"
            raise OneKindOnly(f"Every comparison in {path.name} is {kind}. {found.reading[0]}")
    except OneKindOnly as error:
        if (partner := _partner(path, [Path(one.path) for one in others])) is None:
            raise LoneList(str(error)) from error
        genuine, impostor = sorted((path, partner), key=lambda one: kind_named(one.name) or "")
        return read_comparisons(replace(file, path=genuine, impostor=impostor), callback)
    return file, found


def _partner(path: Path, given: Sequence[Path]) -> Path | None:
    """The file whose name differs only by saying the other kind, or the only such one given."""
    if (kind := kind_named(path.name)) is None:
        return None

    def opposite(files: Sequence[Path]) -> list[Path]:
        return [file for file in files if kind_named(file.name) not in (kind, None)]

    def alike(files: Sequence[Path]) -> list[Path]:
        return [file for file in files if without_kind(file.name) == without_kind(path.name)]

    given = opposite(given)
    beside = alike(opposite(list(path.parent.iterdir())))
    choices = [file for file in beside if file in given], alike(given), beside, given
    return next((files[0] for files in choices if len(files) == 1), None)


def _two_lists(genuine: Path, impostor: Path, callback: Callback) -> Comparisons:
    if genuine.resolve() == impostor.resolve():
        raise InputError(f"{genuine.name} cannot hold both the genuine and the impostor scores.")
    lists: list[Array] = []
    reading, quantity = [], ""
    for path, kind in ((genuine, "genuine"), (impostor, "impostor")):
        reading.append(f"{path.name} holds the {kind} scores.")
        if path.suffix.lower() in ARRAY_SUFFIXES:
            scores = read_vector(path)
        else:
            scores, quantity, details = read_list(path, callback)
            reading += details
        lists.append(scores)
    return of_lists(lists[0], lists[1], reading, quantity)


def holds_scores(path: Path) -> bool:
    """Whether a file is plainly one of scores, and not a dataset."""
    with suppress(InputError, OSError):
        if path.suffix.lower() in ARRAY_SUFFIXES:
            return _arrays_are_scores(path)
        return not has_image_suffix(path.name) and _text_is_scores(path)
    return False


def _arrays_are_scores(path: Path) -> bool:
    if path.suffix.lower() == ".npy":
        return _partner(path, []) is not None and read_vector(path).ndim == 1
    # With no names to go by, as in MATLAB v7.3, the file must be read.
    names = variable_names(path)
    if names and not any(names_scores(name) or kind_named(name) for name in names):
        return False
    arrays = arrays_of(path)
    tables = [name for name, values in arrays.items() if values.ndim > 1]
    if tables:
        return any(map(names_scores, tables)) or {"scores", "test_paths"} <= arrays.keys()
    return any(names_scores(name) or kind_named(name) for name in arrays)


def _text_is_scores(path: Path) -> bool:
    head = head_of(path, pieces_of(path, no_callback))
    try:
        columns = table_columns(head)
    except OneKindOnly:
        columns = list_columns(head)
        is_plain = columns.width == 1 and any("." in cell for cell in columns.cells(0))
        return is_plain or (_partner(path, []) is not None and columns.width < 6)
    has_one_image = sum(map(has_image_suffix, columns.rows[0].cells)) == 1
    if columns.truth is not None and has_one_image:
        return False
    if columns.header and not names_scores(columns.quantity):
        return False
    # A list of images with their people and boxes has as many columns, but names each image once.
    if columns.shows_a_match and len(set(columns.cells(0))) < len(columns.rows):
        return True
    people = (columns.cells(at)[0] for at in (columns.claimed, columns.real) if at is not None)
    are_whole = all(map(str.isdigit, columns.cells(columns.score)))
    return not (are_whole or any(map(has_image_suffix, people)))
