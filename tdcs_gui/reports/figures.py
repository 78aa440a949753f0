"""Draw figures for print, as PDF, SVG or PNG."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.reports.blocks import Chart, Figure, HeatMap, Pictures, Scatter
from tdcs_gui.reports.canvas import Canvas, Check, open_canvas
from tdcs_gui.reports.figure_layout import POINTS_PER_MILLIMETRE, arrange, fit_axes
from tdcs_gui.reports.figure_style import REPORT_STYLE, FigureStyle, item_names
from tdcs_gui.system.foreground import give_way

_PRINT_DPI = 300
_BATCH = 400


def render_figure(
    figure: Figure,
    file_format: str,
    style: FigureStyle = REPORT_STYLE,
    *,
    dpi: float = _PRINT_DPI,
    metadata: bool = True,
    check: Check = give_way,
) -> bytes:
    with open_canvas(style.typeface, style.points, check) as canvas:
        draw_figure(canvas, figure, style)
        return canvas.encoded(file_format, dpi, metadata=metadata)


def draw_figure(canvas: Canvas, figure: Figure, style: FigureStyle) -> None:
    if isinstance(figure, Pictures):
        _draw_pictures(canvas, figure, style)
        return
    axes = canvas.add_subplot()
    labelled = [(axes.xaxis, figure.x), (axes.yaxis, figure.y)]
    curves = []
    if isinstance(figure, HeatMap):
        labelled.append((_draw_heat_map(canvas, axes, figure).yaxis, figure.value_axis))
    elif isinstance(figure, Scatter):
        _draw_scatter(canvas, axes, figure)
    else:
        lines = _draw_chart(canvas, axes, figure, bands=style.bands)
        curves = list(zip(lines, item_names(figure), strict=True))
    fit_axes(canvas, arrange(canvas, style, curves), labelled)


def _draw_chart(canvas: Canvas, axes: Axes, chart: Chart, *, bands: bool) -> list[Line2D]:
    x, y = chart.x.position, chart.y.position
    lines = []
    for series in chart.series:
        canvas.check()
        if series.band and bands:
            low, high, at = series.band
            axes.fill_between(x(at), y(low), y(high), color=series.color, alpha=0.15, linewidth=0)
        lines += axes.plot(
            x(series.x),
            y(series.y),
            color=series.color,
            dashes=series.dashes,
            marker="" if series.marks is None else "o",
            markevery=None if series.marks is None else series.marks.tolist(),
        )
    thin = 0.8 * canvas.scale
    for level, label in chart.levels:
        axes.axhline(float(y(level)), color="0.3", linewidth=thin)
        axes.text(
            1, float(y(level)), label, transform=axes.get_yaxis_transform(), ha="right", va="bottom"
        )
    for stop, label in chart.stops:
        axes.axvline(float(x(stop)), color="0.3", linewidth=thin, dashes=(3, 3))
        # Above the plot, where it can cover no curve.
        axes.text(
            float(x(stop)),
            1.01,
            label,
            transform=axes.get_xaxis_transform(),
            ha="center",
            va="bottom",
        )
    for axis, set_limits in ((chart.x, axes.set_xlim), (chart.y, axes.set_ylim)):
        if axis.limits:
            low, high = axis.position(axis.limits)
            set_limits(low, high + 0.01 * (high - low))
    axes.grid(color="0.9")
    axes.set_axisbelow(True)
    return lines


def _draw_heat_map(canvas: Canvas, axes: Axes, heat_map: HeatMap) -> Axes:
    """Returns the colour bar."""
    low, high = heat_map.value_range()
    values = np.ma.masked_invalid(heat_map.values)
    rows, columns = (np.arange(size) for size in values.shape)
    mesh = axes.pcolormesh(columns, rows, values, vmin=low, vmax=high, edgecolors="face")
    return canvas.colorbar(mesh, use_gridspec=False).ax


def _draw_scatter(canvas: Canvas, axes: Axes, scatter: Scatter) -> None:
    for edges in _batches(canvas, scatter.edges):
        segments, width = list(scatter.points[edges]), 0.4 * canvas.scale
        axes.add_collection(LineCollection(segments, colors="0.8", linewidths=width, zorder=0))
    for marker, chosen in (("o", ~scatter.tested), ("^", scatter.tested)):
        for own in _batches(canvas, np.flatnonzero(chosen)):
            x, y = scatter.points[own].T
            colors = [scatter.colors[at] for at in own]
            axes.scatter(x, y, 12 * canvas.scale**2, colors, marker=marker, linewidths=0)
    axes.set_aspect("equal", adjustable="datalim")


def _batches(canvas: Canvas, items: Array) -> Iterator[Array]:
    """Matplotlib holds the interpreter lock while it draws a collection, so each is kept small."""
    for start in range(0, len(items), _BATCH):
        canvas.check()
        yield items[start : start + _BATCH]


def _draw_pictures(canvas: Canvas, pictures: Pictures, style: FigureStyle) -> None:
    grid = canvas.subplots(len(pictures.rows), max(map(len, pictures.rows)), squeeze=False)
    room = style.size.width * POINTS_PER_MILLIMETRE / grid.shape[1] - style.points
    for axes in grid.ravel():
        axes.set_axis_off()
    height = 0.0
    for row_axes, row in zip(grid, pictures.rows, strict=True):
        heights = []
        for axes, (label, image) in zip(row_axes, row, strict=False):
            low, high = (0, 255) if image.dtype == np.uint8 else (None, None)
            axes.imshow(image, cmap="gray", vmin=low, vmax=high, interpolation="nearest")
            title = axes.set_title(canvas.wrap(label, room))
            heights.append(room * image.shape[0] / image.shape[1] + canvas.extent(title)[1])
        height += max(heights) + 1.5 * style.points
    tallest = style.size.tallest * POINTS_PER_MILLIMETRE
    arrange(canvas, style, plot_height=min(height, tallest)).execute(canvas)
