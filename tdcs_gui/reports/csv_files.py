"""Tables and curves as CSV. Users' text stays text."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO

import numpy as np

from tdcs_gui.reports.axis import Axis
from tdcs_gui.reports.blocks import Chart, HeatMap, Number, Scatter, Series, Table


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    def inert(cell: object) -> object:
        """A spreadsheet would run text that starts like a formula."""
        return (
            f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[=+\-@]|[\t\r]", cell) else cell
        )

    output = StringIO()
    csv.writer(output).writerows([inert(cell) for cell in row] for row in rows)
    # The byte order mark makes Excel read the file as UTF-8.
    return output.getvalue().encode("utf-8-sig", "replace")


def table_csv(table: Table) -> bytes:
    """Numbers at full precision, with spreads and remarks in columns of their own."""
    columns: list[list[object]] = []
    for index, name in enumerate(table.columns):
        cells = [row[index] for row in table.rows]
        columns.append([name, *(c.value if isinstance(c, Number) else c for c in cells)])
        for part, suffix in (("spread", "sd"), ("remark", "remark")):
            extra = [getattr(cell, part, None) for cell in cells]
            if any(value not in (None, "") for value in extra):
                columns.append([f"{name} {suffix}", *extra])
    return _csv(zip(*columns, strict=True))


def figure_csv(figure: Chart | HeatMap | Scatter) -> bytes:
    """The plotted points, one per row, with any thresholds. Rates are fractions."""
    if isinstance(figure, Scatter):
        sides = np.where(figure.tested, "test", "train").tolist()
        placed = zip(figure.labels, sides, *figure.points.T.tolist(), strict=True)
        return _csv([("Person", "Side", figure.x.label, figure.y.label), *placed])
    if isinstance(figure, HeatMap):
        rows, columns = figure.y.names or [], figure.x.names or []
        cells = [
            (rows[r], columns[c], float(v)) for (r, c), v in np.ndenumerate(figure.values) if v == v
        ]
        return _csv([(figure.y.label, figure.x.label, figure.value_axis.label), *cells])
    has_thresholds = any(series.thresholds is not None for series in figure.series)
    points = (point for series in figure.series for point in _points(series, figure.x))
    lines = [("Curve", figure.x.label, figure.y.label, "Threshold"), *points]
    return _csv(line if has_thresholds else line[:-1] for line in lines)


def _points(series: Series, axis: Axis) -> Iterator[tuple[object, ...]]:
    thresholds = np.full(len(series.x), np.nan) if series.thresholds is None else series.thresholds
    for x, y, at in zip(series.x.tolist(), series.y.tolist(), thresholds.tolist(), strict=True):
        # NaN only parts the line, as between two error bars.
        if not math.isnan(x):
            yield series.label, axis.format(x) if axis.names else x, y, at
