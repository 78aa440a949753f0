"""A table with one row per image file: its header, its rows, and the column of files."""

import posixpath
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from tdcs_gui.core.errors import InputError
from tdcs_gui.data.readers.file_finder import FileFinder, has_image_suffix
from tdcs_gui.data.readers.pixel_tables import holds_features
from tdcs_gui.data.readers.text_tables import Row, TextFile, column_names, is_number
from tdcs_gui.data.readers.vocabulary import names_a_path, person_hint
from tdcs_gui.data.sources.files import MAX_FILES

MAX_LIST_CHARACTERS = 128 << 20
MAX_CELL = 4000
_LONGEST_ROW_OF_IDS = 400


@dataclass(frozen=True)
class FileTable:
    name: str
    columns: dict[str, list[str]]
    #: The line on which each row ends.
    lines: list[int]
    #: The columns that name files, those that name the most first.
    file_columns: list[str]
    has_header: bool
    #: Titles, comments and totals.
    other_lines: list[int]


@dataclass(frozen=True)
class TableHead:
    """How a text file is cut into such a table, as its first rows show."""

    file: TextFile
    separator: str
    header: Row | None
    names: list[str]
    file_columns: list[int]
    first_line: int
    names_a_file: Callable[[str], bool]

    def table(self) -> FileTable:
        name, width = self.file.name, len(self.names)
        if len(self.file.text) > MAX_LIST_CHARACTERS:
            raise InputError(f"{name} is larger than the limit of {MAX_LIST_CHARACTERS >> 20} MB.")
        rows, other_lines, at = [], [], self.file_columns[0]
        for row in islice(self.file.rows(self.separator), MAX_FILES + 1000):
            if self.header and row.cells == self.header.cells:
                continue
            cell = row.cells[at] if at < len(row.cells) else ""
            remark = row.cells[0].startswith("#") and not (at == 0 and self.names_a_file(cell))
            is_file = has_image_suffix(cell) or "/" in cell or self.names_a_file(cell)
            if row.line < self.first_line or remark or not (is_file or self._is_short(row, cell)):
                other_lines.append(row.line)
            elif len(cell) > MAX_CELL:
                raise InputError(
                    f"{name}, line {row.line}: the path is over {MAX_CELL:,} characters."
                )
            elif any(row.cells[width:]):
                raise InputError(
                    f"{name}: line {row.line} has more cells than the "
                    f"{'header' if self.header else 'others'}. Quote cells that hold the separator."
                )
            else:
                rows.append(Row(row.line, row.cells[:width] + [""] * (width - len(row.cells))))
        if len(rows) > MAX_FILES:
            raise InputError(f"{name} has more than {MAX_FILES:,} rows.")
        columns = {n: [row.cells[at] for row in rows] for at, n in enumerate(self.names)}
        return FileTable(
            name,
            columns,
            [row.line for row in rows],
            [self.names[at] for at in self.file_columns],
            self.header is not None,
            other_lines,
        )

    def _is_short(self, row: Row, cell: str) -> bool:
        """Whether the row gives a file by a bare id, like the others, though it is missing."""
        return is_number(cell) and sum(map(bool, row.cells)) > 1


def find_table(file: TextFile, finder: FileFinder) -> TableHead | None:
    """The first way of cutting the text that gives a column of files which exist."""
    if holds_features(file):
        return None
    heads = {separator: file.head(separator) for separator in file.separators()}
    is_narrow = all(len(line) < _LONGEST_ROW_OF_IDS for line in islice(file.lines(), 20))
    tests: list[Callable[[str], bool]] = [
        finder.is_as_written,
        lambda cell: has_image_suffix(cell) and bool(finder.elsewhere(cell)),
        # A bare id needs a search of the folders, which a table of pixels can do without.
        lambda cell: is_narrow and len(finder.elsewhere(cell)) == 1,
        has_image_suffix,
    ]
    for names_a_file in tests:
        for separator, rows in heads.items():
            if (head := _head(file, separator, rows, names_a_file)) is not None:
                return head
    return None


def _head(
    file: TextFile, separator: str, rows: Sequence[Row], names_a_file: Callable[[str], bool]
) -> TableHead | None:
    width = max((len(row.cells) for row in rows), default=0)
    files = [
        {cell for row in rows if (cell := _cell(row, at)) and names_a_file(cell)}
        for at in range(min(width, 300))
    ]
    most = max(map(len, files), default=0)
    columns = sorted(
        (at for at, found in enumerate(files) if 2 * len(found) > most),
        key=lambda a: -len(files[a]),
    )
    if not most:
        return None
    at = columns[0]
    suffixed = any(map(has_image_suffix, files[at]))
    # Labels or pixel values may be the names of a few files by chance.
    if not suffixed and 2 * most < len(rows) - 2:
        return None
    data = [
        row
        for row in rows
        if _cell(row, at) in files[at] or (suffixed and has_image_suffix(_cell(row, at)))
    ]
    header = _header([row for row in rows if row.line < data[0].line], at)
    widths = Counter(_filled_width(row) for row in data)
    cells = header.cells[: _filled_width(header)] if header else []
    if header and min(widths) > len(cells) and at == 0 and not names_a_path(cells[0]):
        # R and CelebA give the first column no header.
        cells = ["", *cells]
    width = (
        len(header.cells) if header and min(widths) <= len(cells) else widths.most_common()[0][0]
    )
    names = column_names(cells, max(width, len(cells), at + 1))
    first_line = data[0].line if suffixed or not header else header.line + 1
    return TableHead(file, separator, header, names, columns, first_line, names_a_file)


def _header(above: Sequence[Row], at: int) -> Row | None:
    """Of the rows above the first file, the last that names a role, or else that has only words."""
    named = [
        row
        for row in above
        if names_a_path(_cell(row, at)) or (row.cells[1:] and any(map(person_hint, row.cells)))
    ]
    worded = [
        row
        for row in above
        if _filled_width(row) > max(at, 1)
        and not any(map(is_number, row.cells))
        and not posixpath.splitext(_cell(row, at))[1]
    ]
    return (named or worded or [None])[-1]  # type: ignore[list-item]


def _cell(row: Row, at: int) -> str:
    return row.cells[at] if at < len(row.cells) else ""


def _filled_width(row: Row) -> int:
    return max(at for at, cell in enumerate(row.cells) if cell) + 1
