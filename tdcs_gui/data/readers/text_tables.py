"""Text files as rows of cells."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from tdcs_gui.core.errors import InputError
from tdcs_gui.data.images.decoding import IMAGE_SUFFIXES
from tdcs_gui.data.sources.files import FileSource
from tdcs_gui.system.foreground import give_way

LIST_SUFFIXES = (".csv", ".tsv", ".txt", ".lst")
#: Rows enough to pass any title, and to tell the columns apart.
HEAD_ROWS = 200

#: Unicode, and what Excel writes on Windows. Left free, the guess garbles Western names.
_ENCODINGS = [
    "utf_8", "utf_16", "utf_32", "cp1252", "cp1251", "gb18030", "cp932", "cp949",
]  # fmt: skip
_SPACES, _AFTER_FILE = " ", "space after the file name"
#: In order of preference: decimal commas are common, and so are spaces in names.
_SEPARATORS = ("\t", ";", "|", ",", _SPACES, _AFTER_FILE)
_FILE_THEN_REST = re.compile(
    rf"(.*?(?:{'|'.join(map(re.escape, IMAGE_SUFFIXES))}))\s+(.*)", re.IGNORECASE
)
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x1a\0"))


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class TextFile:
    name: str
    text: str
    encoding: str

    @classmethod
    def read(cls, source: FileSource, path: str) -> "TextFile":
        name = path.rpartition("/")[2]
        try:
            with source.open(path) as file:
                content = file.read()
        except InputError as error:
            raise InputError(f"{name}: {error}.") from error
        return cls.of(name, content)

    @classmethod
    def of(cls, name: str, content: bytes) -> "TextFile":
        from charset_normalizer import from_bytes  # noqa: PLC0415 - slow to import

        # Names look odd to its heuristics, but bytes that are valid UTF-8 are never anything else.
        matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf)
        match = min(matches, key=lambda m: "utf_8" not in m.could_be_from_charset, default=None)
        if match is None:
            raise InputError(f"{name} is not text that can be read. Save it as “CSV UTF-8”.")
        return cls(name, visible(str(match)), match.encoding)

    def lines(self) -> Iterator[str]:
        return (match[0] for match in re.finditer(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+", self.text))

    def separators(self) -> list[str]:
        """Those that cut many rows into equally many cells, the likeliest first, then the rest."""

        def regular_rows(separator: str) -> int:
            widths = Counter(len(row.cells) for row in self.head(separator) if row.cells[1:])
            return max(widths.values(), default=0)

        return sorted(_SEPARATORS, key=lambda separator: -regular_rows(separator))

    def head(self, separator: str) -> list[Row]:
        try:
            return list(islice(self.rows(separator), HEAD_ROWS))
        except InputError:
            return []

    def rows(self, separator: str) -> Iterator[Row]:
        """The rows that hold anything."""
        lines = self.lines()
        if separator == _AFTER_FILE:
            for number, line in enumerate(lines, 1):
                if line := line.strip():
                    match = _FILE_THEN_REST.fullmatch(line)
                    yield Row(number, list(match.groups()) if match else [line])
            return
        if separator == _SPACES:
            lines = (line.replace("\t", " ").strip() for line in lines)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        try:
            for cells in reader:
                give_way()
                if any(cells := [cell.strip() for cell in cells]):
                    yield Row(reader.line_num, cells)
        except csv.Error as error:
            raise InputError(f"{self.name}, line {reader.line_num}: {error}.") from error


def visible(text: str) -> str:
    return text.translate(_INVISIBLE)


def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?", text))


def column_names(header: Sequence[str], width: int) -> list[str]:
    """Distinct names for the columns: the header's, or `column3` where it has none."""
    names: dict[str, str] = {}
    for at in range(width):
        name = " ".join(header[at].lstrip("#% ").split()) if at < len(header) else ""
        if not name or name.casefold() in names:
            name = f"{name} column{at + 1}".strip()
        names[name.casefold()] = name
    return list(names.values())
