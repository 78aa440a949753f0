"""The Embedding tab: every image as a point, with its thumbnail under the pointer."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import QCheckBox

from tdcs_gui.core.errors import InputError
from tdcs_gui.experiment.reports.blocks import Scatter
from tdcs_gui.experiment.reports.embedding import Embedding, embed, embedding_figure
from tdcs_gui.experiment.reports.export import data_of
from tdcs_gui.gui.jobs import Job
from tdcs_gui.gui.panel import ResultPanel
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.widgets.basics import STRETCH, button, column, combo, label, row, set_choices
from tdcs_gui.gui.widgets.images import to_qimage
from tdcs_gui.gui.widgets.notice import Placeholder
from tdcs_gui.gui.widgets.plot_frame import PlotFrame

_HOVER_PIXELS = 12
_THUMBNAIL_SIDE = 112


class EmbeddingView(PlotFrame):
    def __init__(self) -> None:
        super().__init__("Embedding")
        self.embedding: Embedding | None = None
        self._scatter: Scatter | None = None
        self.edges = pg.PlotCurveItem(connect="pairs", antialias=False)
        self._points = pg.ScatterPlotItem(pen=None, size=8)
        self._same_person = pg.ScatterPlotItem(brush=None, size=15)
        for item in (self.edges, self._points, self._same_person):
            self.plot.addItem(item)
        self.plot.setAspectLocked()
        self.thumbnail = label(role="readout")
        self.thumbnail.setParent(self.view)
        self.thumbnail.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.thumbnail.hide()

    def show_embedding(self, embedding: Embedding | None, *, graph: bool = True) -> None:
        self.embedding = embedding
        self._scatter = embedding_figure(embedding, graph=graph) if embedding else None
        self.redraw()
        self.reset_zoom()

    def figure(self) -> Scatter | None:
        return self._scatter

    def redraw(self) -> None:
        if (scatter := self._scatter) is None:
            self._points.clear()
            self.edges.setData([], [])
            return
        self.describe_axes(scatter.x, scatter.y)
        brushes = {color: pg.mkBrush(color) for color in set(scatter.colors)}
        symbols = np.where(scatter.tested, "t1", "o")
        self._points.setData(
            pos=scatter.points, brush=[brushes[color] for color in scatter.colors], symbol=symbols
        )
        faint = QColor(self.ink)
        faint.setAlphaF(0.18)
        self.edges.setData(*scatter.points[scatter.edges.ravel()].T, pen=faint)

    def point_at(self, at: QPointF | None) -> str:
        self.thumbnail.hide()
        self._same_person.clear()
        if at is None or (embedding := self.embedding) is None:
            return ""
        misses = np.hypot(*((embedding.points - (at.x(), at.y())) / self.plot.vb.viewPixelSize()).T)
        nearest = int(misses.argmin())
        if misses[nearest] > _HOVER_PIXELS:
            return ""
        dataset, image = embedding.dataset, embedding.rows[nearest]
        own = dataset.codes[embedding.rows] == dataset.codes[image]
        self._same_person.setData(pos=embedding.points[own], pen=pg.mkPen(self.ink, width=1.5))
        pixmap = QPixmap.fromImage(to_qimage(dataset.images[image]))
        self.thumbnail.setPixmap(
            pixmap.scaled(_THUMBNAIL_SIDE, _THUMBNAIL_SIDE, Qt.AspectRatioMode.KeepAspectRatio)
        )
        self.thumbnail.adjustSize()
        pointer = self.view.mapFromScene(self.plot.vb.mapViewToScene(at))
        corner = pointer + QPoint(16, -self.thumbnail.height() + 12)
        self.thumbnail.move(
            min(corner.x(), self.view.width() - self.thumbnail.width()), max(corner.y(), 0)
        )
        self.thumbnail.show()
        sample = dataset.samples[image]
        return (
            f"{sample.person}, "
            f"{'train' if nearest < embedding.training_count else 'test'}\n{sample.path}"
        )


class EmbeddingPanel(ResultPanel):
    def __init__(self, workspace: Workspace) -> None:
        empty = (
            "Train a method to see where it puts each image. The isometric methods also show "
            "their neighbour graph."
        )
        super().__init__(workspace, Placeholder(empty, ("Train", workspace.runs.train)))
        self._wanted: object = None
        self.method = combo("Method")
        self.method.currentIndexChanged.connect(self.invalidate)
        self.graph = QCheckBox("Neighbour graph")
        self.graph.setChecked(True)
        self.graph.setToolTip("IsoProjection and TIsoProjection have one.")
        self.view = EmbeddingView()
        self.graph.toggled.connect(lambda: self._show(self.view.embedding))
        self.view.save_requested.connect(self.exports.figure)
        self.caption = label(role="muted", wrap=True)
        controls = row(
            "Method", self.method, self.graph, STRETCH, button("Export figure…", self.view.save)
        )
        self.content.setLayout(column(controls, (self.view, 1), self.caption))
        self.setLayout(column(self.stale, (self.pages, 1)))

    def refresh(self) -> None:
        run, outcome = self.run, self.comparison
        self.show_state(has_content=outcome is not None)
        if run is None or outcome is None:
            return
        set_choices(self.method, ((result.label, result.label) for result in outcome.results))
        result = outcome.results[self.method.currentIndex()]
        if self._wanted is result:
            return
        self._wanted = result
        self._show(None)

        def work(job: Job) -> Embedding:
            return embed(
                outcome,
                result,
                data_of(outcome, run.collection, job.watch).datasets[result.line.crop_set],
            )

        def refused(error: InputError) -> None:
            self.caption.setText(str(error))

        self.workspace.jobs.start("embedding", work, self._show, refused)

    def _show(self, embedding: Embedding | None) -> None:
        self.view.show_embedding(embedding, graph=self.graph.isChecked())
        self.graph.setEnabled(embedding is not None and len(embedding.edges) > 0)
        figure = self.view.figure()
        self.caption.setText(f"{figure.caption} Point at one to see it." if figure else "Working…")
