"""A text table with one image or one vector of features in each row, as named arrays."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.memory import require_memory
from tdcs_gui.core.progress import Callback
from tdcs_gui.data.readers.feature_evidence import names_features, why_features
from tdcs_gui.data.readers.text_tables import Row, TextFile, column_names, is_number
from tdcs_gui.data.readers.variables import Variables
from tdcs_gui.data.reading import Notebook

_FEWEST_PIXELS = 16
#: Beside file names: more than the 40 attributes of ±1 that CelebA lists.
_FEWEST_FEATURES = 64
#: Columns of labels and row numbers that may come before the pixels.
_MOST_EXTRA = 4


def read_pixel_table(file: TextFile, notebook: Notebook, callback: Callback) -> Variables | None:
    """The pixels as one variable, and each other column as another; None if it has no pixels."""
    if (found := _find_pixels(file)) is None:
        return None
    separator, head, columns = found
    has_header, width = _is_header(head[0], columns), len(head[0].cells)
    names = column_names(head[0].cells if has_header else [], width)
    if has_header and len(columns) > 1:
        columns = _longest_run(
            [re.sub(r"\d+", "", n) if at in columns else at for at, n in enumerate(names)]
        )
    require_memory(2 * len(file.text), f"Reading {file.name}", "Store fewer or smaller images.")
    pixels: list[Array] = []
    other_lines = []
    others: dict[int, list[str]] = {at: [] for at in range(width) if at not in columns}
    for row in file.rows(separator):
        callback(0, 0, f"Reading {file.name}")
        if has_header and row.cells == head[0].cells:
            continue
        if row.line < head[0].line or not row.cells[1:]:
            other_lines.append(row.line)
            continue
        pixels.append(_pixels(file.name, row, columns, width, pixels[0].size if pixels else None))
        for at, cells in others.items():
            cells.append(row.cells[at])
    if not pixels:
        return None
    notebook.leave("line", other_lines, "no pixels")
    values, name = np.array(pixels), re.sub(r"[\W_]*\d+$", "", names[columns[0]])
    if not names_features(name):
        name = "values" if why_features("", values) else "pixels"
    return {name: values, **{names[at]: np.array(own) for at, own in others.items()}}


def holds_features(file: TextFile) -> bool:
    """Whether its rows hold many fractions, so that a column of file names is only a remark."""
    if (found := _find_pixels(file)) is None:
        return False
    _, head, columns = found
    if _is_header(head[0], columns) and names_features(head[0].cells[columns[len(columns) // 2]]):
        return True
    texts = [text for at in columns for text in _unpacked(head[-1].cells[at])]
    # Landmarks are many fractions too, but they are never about zero.
    return len(texts) >= _FEWEST_FEATURES and 5 * sum(t[0] == "-" for t in texts) > len(texts)


def _find_pixels(file: TextFile) -> tuple[str, list[Row], range] | None:
    """The separator, the first rows of the usual width, and their columns of pixels."""
    for separator in "\t;, ":
        head = file.head(separator)
        width = Counter(len(row.cells) for row in head).most_common(1)[0][0] if head else 0
        # A spreadsheet pads a title with empty cells.
        head = [row for row in head if len(row.cells) == width and any(row.cells[1:])]
        if width > 1 and (columns := _pixel_columns(head)):
            return separator, head, columns
    return None


def _pixel_columns(head: Sequence[Row]) -> range:
    """Many columns of numbers side by side, or one column whose cells each hold many."""
    cells = head[-1].cells
    for at, cell in enumerate(cells):
        if len(numbers := _unpacked(cell)) >= _FEWEST_PIXELS and all(map(is_number, numbers)):
            return range(at, at + 1)
    run = _longest_run([is_number(cell) or at for at, cell in enumerate(cells, 2)])
    return run if len(run) >= _FEWEST_PIXELS else range(0)


def _longest_run(keys: Sequence[object]) -> range:
    runs = ([at for at, _ in run] for _, run in groupby(enumerate(keys), lambda pair: pair[1]))
    longest = max(runs, key=len)
    return range(longest[0], longest[-1] + 1)


def _is_header(row: Row, columns: range) -> bool:
    """Words, or the column numbers that pandas writes."""
    cells = [row.cells[at] for at in columns]
    if not all(is_number(number) for cell in cells for number in _unpacked(cell)):
        return True
    middle = cells[1:-1]
    counting = ([str(n) for n in range(first, first + len(middle))] for first in range(_MOST_EXTRA))
    return bool(middle) and middle in counting


def _unpacked(cell: str) -> list[str]:
    return cell.strip("[]").replace(", ", " ").split()


def _pixels(name: str, row: Row, columns: range, width: int, count: int | None) -> Array:
    cells = row.cells[columns.start : columns.stop]
    texts = _unpacked(cells[0]) if len(cells) == 1 else [cell.replace(",", ".") for cell in cells]
    if len(row.cells) != width or count not in (None, len(texts)):
        raise InputError(f"{name}, line {row.line}: it has not as many values as the other rows.")
    try:
        return np.array(texts, np.float32)
    except ValueError as error:
        raise InputError(f"{name}, line {row.line}: a value is no number ({error}).") from error
