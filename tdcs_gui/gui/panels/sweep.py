"""A sweep's curve or heat map, which fills in as cells are scored."""

from PySide6.QtWidgets import QStackedWidget

from tdcs_gui.experiment.sweep_result import SweepResult
from tdcs_gui.experiment.views.finding import sweep_finding
from tdcs_gui.experiment.views.sweep import sweep_figures
from tdcs_gui.gui.panel import ResultPanel
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.widgets.basics import STRETCH, button, column, combo, label, row, set_choices
from tdcs_gui.gui.widgets.chart_view import ChartView
from tdcs_gui.gui.widgets.heat_map_view import HeatMapView
from tdcs_gui.gui.widgets.notice import Notice, Placeholder
from tdcs_gui.gui.widgets.pictures_view import PicturesView
from tdcs_gui.reports.blocks import HeatMap

_SAMPLE_SIDE = 76
_STOPPED = "This sweep was stopped, so it is incomplete and was not kept."
_INVITATION = (
    "A sweep repeats the test while a setting changes, or while the test faces get worse. One "
    "axis gives a curve, and two give a heat map."
)


class SweepPanel(ResultPanel):
    kind = "sweep"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            workspace, Placeholder(_INVITATION, ("Set up a sweep", self._set_up), icon="chart-line")
        )
        self.finding = label(role="lead", wrap=True)
        self.notes = Notice("info")
        self.chart, self.heat_map = ChartView("Sweep curve"), HeatMapView("Sweep heat map")
        self._views = QStackedWidget()
        for view in (self.chart, self.heat_map):
            self._views.addWidget(view)
            view.save_requested.connect(self.exports.figure)
        self.variant = combo("Method shown")
        self.variant.currentIndexChanged.connect(self.invalidate)
        self.samples = PicturesView(_SAMPLE_SIDE, centre=True)
        self.caption = label(role="caption", wrap=True)
        tools = row(
            self.variant,
            STRETCH,
            button("Change the sweep", self._set_up),
            button("Export figure…", self._save_figure),
            button("Export table…", self._save_table),
        )
        self.content.setLayout(
            column(self.finding, self.notes, tools, (self._views, 1), self.samples, self.caption)
        )
        self.setLayout(column(self.stale, (self.pages, 1)))
        workspace.jobs.changed.connect(self._tick)

    @property
    def sweep(self) -> SweepResult | None:
        live = self.runs.live
        if live and live.sweep:
            return live.sweep
        return self.run.outcome if self.run and isinstance(self.run.outcome, SweepResult) else None

    def refresh(self) -> None:
        sweep = self.sweep
        live = self.runs.live if self.runs.live and self.runs.live.sweep else None
        self.show_state(has_content=sweep is not None, live=live is not None)
        busy = self.runs.busy
        self.placeholder.say("A run is under way…" if busy else _INVITATION, offering=not busy)
        if sweep is None:
            return
        figures = sweep_figures(sweep)
        set_choices(
            self.variant, ((variant.label, at) for at, variant in enumerate(sweep.variants))
        )
        self.variant.setVisible(len(figures) > 1)
        figure = figures[self.variant.currentIndex() if len(figures) > 1 else 0]
        if isinstance(figure, HeatMap):
            self._views.setCurrentWidget(self.heat_map)
            self.heat_map.show_heat_map(figure)
        else:
            self._views.setCurrentWidget(self.chart)
            self.chart.show_chart(figure)
        self.samples.show_pictures(sweep.samples)
        self.samples.setVisible(sweep.samples is not None)
        self.caption.setText(figure.caption)
        stopped = live is not None and live.state != "running"
        self.finding.setText(
            sweep_finding(sweep) if live is None else _STOPPED if stopped else "Scoring…"
        )
        self.notes.say(" ".join(sweep.notes))

    def _tick(self) -> None:
        if self.runs.busy and self.runs.live and self.runs.live.sweep:
            self.invalidate()

    def _set_up(self) -> None:
        self.runs.plan_sweep(self.sweep.spec if self.sweep else None)
        self.workspace.view_requested.emit("Experiment")

    def _save_figure(self) -> None:
        (self.heat_map if self._views.currentWidget() is self.heat_map else self.chart).save()

    def _save_table(self) -> None:
        if self.sweep:
            self.exports.table(self.sweep.table())
