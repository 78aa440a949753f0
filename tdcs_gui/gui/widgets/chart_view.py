"""Draws any `Chart`, with a hover read-out and curves that toggle."""

from collections.abc import Iterable
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from msgspec.structs import replace
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPolygonF
from PySide6.QtWidgets import QGraphicsPolygonItem

from tdcs_gui.gui.theme import emphasised, line_pen
from tdcs_gui.gui.widgets.legend import Legend
from tdcs_gui.gui.widgets.plot_frame import PlotFrame
from tdcs_gui.reports.axis import Axis
from tdcs_gui.reports.blocks import Chart, Series

_PICK_PIXELS = 10
#: Among more curves than this, only the emphasised one has its band.
_MOST_BANDS = 4
_FADED = 0.25


class _Drawn:
    """The reusable items of one series: updating them is far cheaper than making new ones."""

    def __init__(self, box: Any) -> None:
        self._box = box
        self.band = QGraphicsPolygonItem()
        self.band.setPen(Qt.PenStyle.NoPen)
        self.band.setZValue(-1)
        self.curve = pg.PlotCurveItem()
        #: Made only for a series that has marks: even an empty one is slow to make and paint.
        self.marks: Any = None
        self.items = [self.band, self.curve]
        for item in self.items:
            box.addItem(item, ignoreBounds=True)

    def draw(self, series: Series, x: Axis, y: Axis, width: float) -> None:
        xs, ys = x.position(series.x), y.position(series.y)
        pen = line_pen(series.color, series.dashes, width)
        # NaN parts a series, such as one of error bars.
        self.curve.setData(xs, ys, pen=pen, connect="finite" if np.isnan(ys).any() else "all")
        if series.marks is not None and self.marks is None:
            self.marks = pg.ScatterPlotItem(pen=None)
            self.items.append(self.marks)
            self._box.addItem(self.marks, ignoreBounds=True)
        if self.marks is not None:
            at = np.empty(0, int) if series.marks is None else series.marks
            self.marks.setData(xs[at], ys[at], brush=QColor(series.color), size=emphasised(7))
        outline = QPolygonF()
        if series.band:
            low, high, at = series.band
            across, up = x.position(np.r_[at, at[::-1]]), y.position(np.r_[low, high[::-1]])
            outline = pg.functions.arrayToQPolygonF(across, up)
        self.band.setPolygon(outline)
        shade = QColor(series.color)
        shade.setAlphaF(0.15)
        self.band.setBrush(shade)


class ChartView(PlotFrame):
    #: The user hid or showed a curve by its name in the legend.
    toggled = Signal()
    #: The user clicked on the curve with this index.
    picked = Signal(int)
    #: The user clicked at this point of the plot.
    pressed = Signal(QPointF)

    def __init__(self, name: str, *, legend: bool = True) -> None:
        super().__init__(name)
        self.chart: Chart | None = None
        self.hidden: set[int] = set()
        self._emphasised = self._hovered = -1
        self._drawn: list[_Drawn] = []
        self._framed: list[Series] = []
        self._levels: list[Any] = []
        self._shown_levels: object = None
        self.legend = Legend()
        self.legend.clicked.connect(self._toggle)
        self.legend.hovered.connect(self._hover_entry)
        self.body.insertWidget(0, self.legend)
        self.legend.setVisible(legend)
        self.plot.showGrid(x=True, y=True, alpha=0.12)
        self._cursor = pg.InfiniteLine()
        self._cursor.hide()
        self.plot.addItem(self._cursor, ignoreBounds=True)

    def show_chart(self, chart: Chart, frame: Chart | None = None) -> None:
        """Draw `chart`, on axes that fit the series of `frame` if that is given."""
        self._framed = (frame or chart).series
        earlier = self.chart.series if self.chart else []
        if [s.label for s in chart.series] != [s.label for s in earlier]:
            self.hidden = set()
        self.chart = chart
        self.invalidate(refit=True)

    def restyle(self, hidden: Iterable[int], emphasised: int = -1) -> None:
        self.hidden, self._emphasised = set(hidden), emphasised
        self.invalidate()

    @property
    def is_crowded(self) -> bool:
        return len(self._visible()) > _MOST_BANDS

    def figure(self) -> Chart | None:
        return self.chart and replace(self.chart, series=[*map(self._as_drawn, self._visible())])

    def redraw(self) -> None:
        if (chart := self.chart) is None:
            return
        self.describe_axes(chart.x, chart.y)
        self.legend.show_entries(chart.series, self.hidden)
        self._cursor.setPen(line_pen(self.ink, (3, 3), 1))
        self._drawn += [_Drawn(self.plot.vb) for _ in chart.series[len(self._drawn) :]]
        visible = self._visible()
        chosen = next((at for at in (self._hovered, self._emphasised) if at in visible), None)
        for index, drawn in enumerate(self._drawn):
            for item in drawn.items:
                item.setVisible(index in visible)
                item.setOpacity(_FADED if self.is_crowded and chosen not in (None, index) else 1)
            if index in visible:
                drawn.draw(self._as_drawn(index), chart.x, chart.y, 3.5 if index == chosen else 2)
        if self._shown_levels != (wanted := (chart.levels, chart.stops, self.ink, self.font())):
            self._shown_levels = wanted
            self._draw_levels(chart)

    def _as_drawn(self, index: int) -> Series:
        visible = self._visible()
        has_band = not self.is_crowded or index in (self._emphasised, self._hovered)
        return visible[index] if has_band else replace(visible[index], band=None)

    def _hover_entry(self, index: int) -> None:
        if index != self._hovered:
            self._hovered = index
            self.invalidate()

    def reset_zoom(self) -> None:
        if (chart := self.chart) is None:
            return
        xs = [series.x for series in self._framed]
        ys = [series.y for series in self._framed] + [
            np.array([level for level, _ in chart.levels])
        ]
        ys += [edge for series in self._framed if series.band for edge in series.band[:2]]
        for axis, parts, set_range in (
            (chart.x, xs, self.plot.setXRange),
            (chart.y, ys, self.plot.setYRange),
        ):
            known = axis.position(axis.limits or np.concatenate([[], *parts]))
            low, high = (known.min(), known.max()) if known.size else (0, 1)
            margin = (0.01 if axis.limits else 0.06) * (high - low) or (1 if axis.whole else 0.05)
            set_range(low - margin, high + margin, padding=0)

    def point_at(self, at: QPointF | None) -> str:
        self._cursor.setVisible(at is not None)
        if at is None or (chart := self.chart) is None:
            return ""
        self._cursor.setValue(at.x())
        x = chart.x.value(at.x())
        lines = [f"{chart.x.label}: {chart.x.format(round(x) if chart.x.whole else x)}"]
        curves = [series for series in self._visible().values() if len(series.x)]
        for series in sorted(curves, key=lambda one: -self._value(one, x)):
            at_x = self._point(series, x)
            threshold = np.nan if series.thresholds is None else series.thresholds[at_x]
            detail = "" if np.isnan(threshold) else f", threshold {threshold:.4g}"
            lines.append(f"{series.label}: {chart.y.format(float(series.y[at_x]))}{detail}")
        return "\n".join(lines)

    def press_at(self, at: QPointF) -> None:
        self.pressed.emit(at)
        if (chart := self.chart) is not None:
            x, pixel = chart.x.value(at.x()), self.plot.vb.viewPixelSize()[1]
            misses = {
                index: abs(float(chart.y.position(self._value(series, x))) - at.y()) / pixel
                for index, series in self._visible().items()
                if len(series.x)
            }
            if misses and min(misses.values()) < _PICK_PIXELS:
                self.picked.emit(min(misses, key=lambda index: misses[index]))

    def _value(self, series: Series, x: float) -> float:
        return float(series.y[self._point(series, x)])

    def _point(self, series: Series, x: float) -> int:
        """The curve's nearest point to `x` if x counts, and else the last before it."""
        assert self.chart is not None
        if self.chart.x.names and series.marks is not None and len(series.marks):
            return int(series.marks[np.abs(series.x[series.marks] - round(x)).argmin()])
        if self.chart.x.whole or self.chart.x.names:
            return int(np.abs(series.x - round(x)).argmin())
        return max(0, int(np.searchsorted(series.x, x, side="right")) - 1)

    def _visible(self) -> dict[int, Series]:
        series = self.chart.series if self.chart else []
        return {index: one for index, one in enumerate(series) if index not in self.hidden}

    def _draw_levels(self, chart: Chart) -> None:
        for line in self._levels:
            self.plot.removeItem(line)
        self._levels = [
            pg.InfiniteLine(
                float(chart.y.position(level)),
                angle=0,
                pen=line_pen(self.ink, (), 1),
                label=escape(text),
                labelOpts={"color": self.ink, "position": 0.02, "anchors": [(0, 1), (0, 1)]},
            )
            for level, text in chart.levels
        ]
        self._levels += [
            pg.InfiniteLine(
                float(chart.x.position(at)),
                pen=line_pen(self.ink, (3, 3), 1),
                label=escape(text),
                labelOpts={"color": self.ink, "position": 0.0, "anchors": [(0, 1), (1, 1)]},
            )
            for at, text in chart.stops
        ]
        for line in self._levels:
            self.plot.addItem(line, ignoreBounds=True)

    def _toggle(self, index: int) -> None:
        self.restyle(self.hidden ^ {index}, self._emphasised)
        self.toggled.emit()
