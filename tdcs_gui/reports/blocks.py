"""The pieces of a report. The window, the terminal and every export draw these same records."""

import re
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.wording import text_width
from tdcs_gui.reports.axis import Axis


class _Block(Struct, frozen=True, tag=True):
    """The tag tells the kinds apart in a project file."""


class Text(_Block, frozen=True):
    text: str
    style: Literal["heading", "paragraph", "warning", "code"] = "paragraph"


class Number(Struct, frozen=True):
    """A table cell. Its `value` is already in the column's unit, such as percent."""

    value: float
    digits: int = 1
    spread: float | None = None
    #: Shown after the number, in brackets.
    remark: str = ""

    def __str__(self) -> str:
        spread = "" if self.spread is None else f" ± {self.spread:.{self.digits}f}"
        return f"{self.value:.{self.digits}f}{spread}" + (
            f" ({self.remark})" if self.remark else ""
        )


def percent(rates: Array, remark: str = "") -> Number:
    """The mean of per-split rates, with their standard deviation if there are several."""
    spread = 100 * float(rates.std(ddof=1)) if len(rates) > 1 else None
    return Number(100 * float(rates.mean()), 1, spread, remark)


class Table(_Block, frozen=True):
    title: str
    columns: list[str]
    rows: list[list[str | Number]]
    caption: str = ""
    #: For the columns that have a winner, by name: 1 if higher is better, and -1 if lower is.
    better: dict[str, int] = {}

    def is_best(self, row: int, column: int) -> bool:
        """Whether this cell equals the best of its column as printed, and some other does not."""
        if not (sign := self.better.get(self.columns[column], 0)):
            return False
        cells = (own[column] for own in self.rows)
        values = [sign * round(c.value, c.digits) if isinstance(c, Number) else None for c in cells]
        known = {value for value in values if value is not None}
        return len(known) > 1 and values[row] == max(known)

    def with_columns(self, names: Sequence[str]) -> "Table":
        return self.with_columns_at([self.columns.index(name) for name in names])

    def with_columns_at(self, kept: Sequence[int]) -> "Table":
        rows = [[row[at] for at in kept] for row in self.rows]
        return replace(self, columns=[self.columns[at] for at in kept], rows=rows)

    def names_database(self, name: str) -> bool:
        """Whether the caption gives this name as a clause of its own, and not by chance."""
        return bool(re.search(rf"(^|[:.] ){re.escape(name)}[,.:]", self.caption))

    def of_database(self, name: str) -> "Table":
        """The table with a caption that names the database."""
        if self.names_database(name):
            return self
        return replace(self, caption=f"Database: {name}. {self.caption}".strip())

    def to_json(self) -> dict[str, Any]:
        def cell(value: str | Number) -> object:
            if isinstance(value, str):
                return value
            return {"value": value.value, "std": value.spread, "remark": value.remark}

        rows = [list(map(cell, row)) for row in self.rows]
        return {"title": self.title, "columns": self.columns, "rows": rows}

    def is_numeric(self, column: int) -> bool:
        """A column of rates is so even if each cell only says why it has none."""
        name = self.columns[column]
        is_rate = name in self.better or name.endswith("(%)")
        return is_rate or any(isinstance(row[column], Number) for row in self.rows)

    def __str__(self) -> str:
        texts = [self.columns, *([str(cell) for cell in row] for row in self.rows)]
        aligned = []
        for index, column in enumerate(zip(*texts, strict=True)):
            pad = str.rjust if self.is_numeric(index) else str.ljust
            width = max(map(text_width, column))
            aligned.append([pad(text, width + len(text) - text_width(text)) for text in column])
        return "\n".join("  ".join(row).rstrip() for row in zip(*aligned, strict=True))


class Claim(_Block, frozen=True):
    """A statement of a paper, and whether the measurement bears it out; None if untested."""

    statement: str
    holds: bool | None
    evidence: str

    @property
    def verdict(self) -> str:
        return {True: "Holds", False: "Does not hold", None: "Not tested"}[self.holds]


class Series(Struct, frozen=True):
    label: str
    x: Array
    y: Array
    color: str
    dashes: tuple[float, ...] = ()
    #: Lower and upper edge of a shaded band, and the x values that they belong to.
    band: tuple[Array, Array, Array] | None = None
    #: Indices of the points that get a marker.
    marks: Array | None = None
    #: On a ROC or DET curve, the greatest distance that each point accepts (a mean over splits).
    thresholds: Array | None = None


class Chart(_Block, frozen=True):
    title: str
    x: Axis
    y: Axis
    series: list[Series]
    caption: str = ""
    #: Labelled horizontal lines.
    levels: list[tuple[float, str]] = []
    #: Labelled vertical lines.
    stops: list[tuple[float, str]] = []


class HeatMap(_Block, frozen=True):
    title: str
    x: Axis
    y: Axis
    #: Rates of shape (y, x).
    values: Array
    value_axis: Axis
    caption: str = ""

    def value_range(self) -> tuple[float, float]:
        known = self.values[~np.isnan(self.values)]
        low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)
        return low, max(high, low + 1e-3)


class Pictures(_Block, frozen=True):
    """Rows of labelled images. 8-bit ones are shown as they are; others are stretched."""

    title: str
    rows: list[list[tuple[str, Array]]]
    caption: str = ""


class Scatter(_Block, frozen=True):
    """Points of shape `(N, 2)`, drawn as triangles where `tested` and else as circles."""

    title: str
    x: Axis
    y: Axis
    points: Array
    labels: list[str]
    colors: list[str]
    tested: Array
    #: Pairs of indices into `points`.
    edges: Array
    caption: str = ""


Figure = Chart | HeatMap | Pictures | Scatter
Block = Text | Table | Claim | Figure


class Report(Struct, frozen=True):
    title: str
    blocks: list[Block]


def slug(title: str) -> str:
    """A file name for a block with this title."""
    return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")[:60] or "untitled"
