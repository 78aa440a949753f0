"""Read a text file of scores in pieces, keeping only numbers."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

import msgspec
import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.progress import Callback
from tdcs_gui.core.wording import counted, some_of
from tdcs_gui.data.readers.text_tables import TextFile, visible
from tdcs_gui.data.scores.columns import COMMENTS, Columns, data_rows, list_columns, table_columns
from tdcs_gui.data.scores.comparisons import Comparisons, Probes, require_room
from tdcs_gui.data.scores.streams import pieces_of
from tdcs_gui.data.scores.words import MISSING, truth_of

MAX_NAMES = 5_000_000
#: A lone row with more numbers than this is a list, as MATLAB saves a row vector.
_WIDEST_ROW = 5
_CHECKED_EVERY = 1_000_000
_LINE_END = "\0"
_TOTAL = re.compile(r"(?i)\W*(total|sum|mean|average)\b")

#: Makes an array of one column's cells. Raises `ValueError` for a cell that does not suit.
Converter = Callable[[Sequence[str]], Array]


class _Codes(dict[str, int]):
    """Numbers the names in the order in which they first come."""

    def __init__(self) -> None:
        self.names: list[str] = []

    def __missing__(self, cell: str) -> int:
        if (name := cell.strip()) != cell:
            self[cell] = self[name]
        elif not name:
            raise ValueError("a name is missing")
        elif len(self.names) == MAX_NAMES:
            raise InputError(f"The file has more than the limit of {MAX_NAMES:,} names.")
        else:
            self[cell] = len(self.names)
            self.names.append(name)
        return self[cell]

    def of(self, cells: Sequence[str]) -> Array:
        return np.fromiter(map(self.__getitem__, cells), np.int32, len(cells))


def head_of(path: Path, pieces: Iterator[str]) -> TextFile:
    return TextFile(path.name, visible(next(pieces, "")), "")


def read_list(path: Path, callback: Callback) -> tuple[Array, str, list[str]]:
    """The scores, their heading, and sentences on how they were read."""
    head = head_of(path, pieces := pieces_of(path, callback))
    columns = list_columns(head)
    if len(columns.rows) == 1 and columns.width > _WIDEST_ROW:
        with suppress(ValueError):
            return _numbers(list(filter(None, columns.rows[0].cells))), "", []
    (scores,) = _read(head, pieces, columns, [(columns.score, _numbers)])
    where = [f"They are in its column {columns.title(columns.score)}."] * (columns.width > 1)
    return scores, columns.quantity, [*where, *_passed_over(head, columns)]


def read_table(path: Path, callback: Callback) -> Comparisons:
    head = head_of(path, pieces := pieces_of(path, callback))
    columns, people, labels = table_columns(head), _Codes(), _Codes()
    roles = (
        (columns.score, _numbers),
        (columns.truth, _truths),
        (columns.claimed, people.of),
        (columns.real, people.of),
        (columns.probe, labels.of),
    )
    scores, *others = _read(head, pieces, columns, [(at, f) for at, f in roles if at is not None])
    reading, quantity = [str(columns), *_passed_over(head, columns)], columns.quantity
    if columns.truth is not None:
        return Comparisons(scores=scores, is_genuine=others[0], reading=reading, quantity=quantity)
    claimed, real, *probe = others
    # One label for all, such as x, names nothing.
    is_named = len(labels.names) > 1
    return Comparisons(
        scores=scores,
        is_genuine=claimed == real,
        reading=reading,
        people=real,
        probes=_probes(probe[0], labels.names, real, people.names, claimed) if is_named else None,
        quantity=quantity,
    )


def _passed_over(head: TextFile, columns: Columns) -> list[str]:
    """A sentence on the lines before the scores that are neither comments nor the header."""
    lines = []
    for row in data_rows(head, columns.separator):
        if row.line == columns.rows[0].line:
            break
        lines += [row.line] * (row.cells != columns.header)
    return [f"Not read, as a title: line {some_of(lines)}."] if lines else []


def _probes(
    codes: Array, labels: list[str], real: Array, people: list[str], claimed: Array
) -> Probes:
    owners, own_labels = np.zeros(len(labels), np.int32), np.arange(len(labels))
    owners[codes] = real
    if (owners[codes] != real).any():
        # Each person has their own probes 1, 2, 3.
        pairs, codes = np.unique(real.astype(np.int64) * len(labels) + codes, return_inverse=True)
        owners, own_labels = np.divmod(pairs, len(labels))
    named = zip(owners.tolist(), own_labels.tolist(), strict=True)
    return Probes(
        codes=codes, names=[f"{people[p]} {labels[at]}" for p, at in named], claimed=claimed
    )


def _read(
    head: TextFile, pieces: Iterator[str], columns: Columns, wanted: Sequence[tuple[int, Converter]]
) -> list[Array]:
    parts: list[list[Array]] = [[] for _ in wanted]
    line, count = columns.rows[0].line - 1, 0
    for piece in chain([head.text.split("\n", line)[-1]], pieces):
        try:
            cells = _plain_cells(piece, columns)
            arrays = [convert(cells[at :: columns.width + 1]) for at, convert in wanted]
        except ValueError:
            arrays = _row_by_row(TextFile(head.name, visible(piece), ""), line, columns, wanted)
        for own, values in zip(parts, arrays, strict=True):
            own.append(values)
        line, count = line + piece.count("\n"), count + len(arrays[0])
        if count % _CHECKED_EVERY < len(arrays[0]):
            require_room(count, head.name)
    if columns.claimed is None and (total := _TOTAL.match(piece.rstrip().rpartition("\n")[2])):
        raise InputError(f"The last row of {head.name}, “{total[1]}”, is no comparison. Delete it.")
    # One column at a time, so that the whole file is never held twice.
    return [np.concatenate(parts.pop(0)) for _ in wanted]


def _plain_cells(piece: str, columns: Columns) -> list[str]:
    """All cells, with a mark after each row. This is many times faster than reading rows.

    Raises `ValueError` for quotes, comments, and rows that are short, long or without a score.
    """
    if "\n\n" in piece:
        piece = re.sub("\n\n+", "\n", piece)
    piece, separator, step = piece.lstrip("\n"), columns.separator, columns.width + 1
    if any(mark in piece for mark in ('"', "\ufeff", _LINE_END)) or any(
        mark[0] in piece and re.search(rf"(?m)^\s*{mark}", piece) for mark in COMMENTS
    ):
        raise ValueError
    marked = piece.replace("\n", f"{separator}{_LINE_END}{separator}")
    cells = marked.split() if separator == " " else marked.split(separator)[:-1]
    rows = piece.count("\n")
    if len(cells) != rows * step or cells[columns.width :: step].count(_LINE_END) != rows:
        raise ValueError
    if separator != " " and "" in cells[columns.score :: step]:
        raise ValueError
    return cells


def _row_by_row(
    piece: TextFile, first_line: int, columns: Columns, wanted: Sequence[tuple[int, Converter]]
) -> list[Array]:
    rows = [row for row in data_rows(piece, columns.separator) if row.cells != columns.header]

    def converted(table: Sequence[list[str]]) -> list[Array]:
        for cells in table:
            if len(cells) <= max(at for at, _ in wanted) or any(cells[columns.width :]):
                raise ValueError(f"it has {counted(len(cells), 'cell')}, not {columns.width}")
        return [convert([cells[at] for cells in table]) for at, convert in wanted]

    with suppress(ValueError):
        return converted([row.cells for row in rows])
    for row in rows:
        try:
            converted([row.cells])
        except ValueError as error:
            cause = str(error).removesuffix(".")
            raise InputError(f"{piece.name}, line {first_line + row.line}: {cause}.") from error
    raise AssertionError("one of the rows must have been at fault")


def _numbers(cells: Sequence[str]) -> Array:
    # msgspec reads numbers four times as fast as `float`, and as exactly, but in fewer forms.
    with suppress(msgspec.ValidationError):
        return np.fromiter(msgspec.convert(cells, list[float], strict=False), float, len(cells))
    return np.fromiter(map(_number, cells), np.float64, len(cells))


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        if cell.strip().lower() in MISSING:
            return np.nan
        raise ValueError(f"the score “{cell[:40]}” is no number") from None


def _truths(cells: Sequence[str]) -> Array:
    truths = {cell: truth_of(cell) for cell in set(cells)}
    for cell, truth in truths.items():
        if truth is None:
            raise ValueError(f"the label “{cell[:40]}” says neither genuine nor impostor")
    return np.fromiter(map(truths.__getitem__, cells), bool, len(cells))
