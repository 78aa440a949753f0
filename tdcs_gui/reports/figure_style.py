"""How a figure is set for print: its size, type and legend, and the words on it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tdcs_gui.reports.blocks import Chart, Figure, HeatMap, Pictures

Typeface = Literal["serif", "sans"]
LegendPlace = Literal["above", "below", "right", "none"]


class FigureSize(NamedTuple):
    #: In millimetres. The width is exact; the height grows if a legend or title needs it.
    width: float
    height: float
    #: The least height that a plot keeps, and the most that rows of pictures take.
    least: float
    tallest: float
    #: The usual size of type, and the least and most that suit.
    points: int
    point_range: tuple[int, int]


FIGURE_SIZES = {
    "column": FigureSize(88, 70, 58, 200, 8, (5, 12)),
    "spread": FigureSize(183, 100, 75, 200, 9, (5, 16)),
    "slide": FigureSize(1016 / 3, 190.5, 105, 170, 20, (10, 32)),
}
_REPORT_SIZE = FigureSize(152.4, 101.6, 70, 100, 9, (9, 9))


class FigureStyle(Struct, frozen=True, kw_only=True):
    """The defaults are those of reports."""

    size: FigureSize = _REPORT_SIZE
    typeface: Typeface = "sans"
    points: float = _REPORT_SIZE.points
    legend: LegendPlace = "above"
    bands: bool = True
    #: Drawn above the figure. A paper has a caption instead.
    title: str = ""


REPORT_STYLE = FigureStyle()
#: For charts that stand side by side in a report.
HALF_STYLE = FigureStyle(size=FigureSize(88, 56, 46, 60, 7, (7, 7)), points=7)


def axis_labels(figure: Figure) -> list[str]:
    """Those of x, y and any colour bar."""
    if isinstance(figure, Pictures):
        return []
    bar = [figure.value_axis.label] if isinstance(figure, HeatMap) else []
    return [figure.x.label, figure.y.label, *bar]


def item_names(figure: Figure) -> list[str]:
    """Those of the curves or pictures."""
    if isinstance(figure, Pictures):
        return [name for row in figure.rows for name, _ in row]
    return [series.label for series in figure.series] if isinstance(figure, Chart) else []


def relabelled(figure: Figure, labels: Sequence[str], names: Sequence[str]) -> Figure:
    """The figure with other `axis_labels` and `item_names`."""
    if isinstance(figure, Pictures):
        remaining = iter(names)
        rows = [[(next(remaining), image) for _, image in row] for row in figure.rows]
        return replace(figure, rows=rows)
    x, y = replace(figure.x, label=labels[0]), replace(figure.y, label=labels[1])
    if isinstance(figure, HeatMap):
        return replace(figure, x=x, y=y, value_axis=replace(figure.value_axis, label=labels[2]))
    if isinstance(figure, Chart):
        series = [replace(one, label=name) for one, name in zip(figure.series, names, strict=True)]
        return replace(figure, x=x, y=y, series=series)
    return replace(figure, x=x, y=y)
