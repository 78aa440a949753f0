"""The finding in a sentence, over ROC, DET, CMC and score histograms linked to one table."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QTabBar

from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.scores.result import FileResult
from tdcs_gui.experiment.scores.results import ScoreResults
from tdcs_gui.experiment.views.overlay import Overlay
from tdcs_gui.gui.actions import Command, Commands, Entry
from tdcs_gui.gui.panel import ResultPanel
from tdcs_gui.gui.score_exports import ScoreExports
from tdcs_gui.gui.score_files import ScoreCommands
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.theme import is_presenting
from tdcs_gui.gui.widgets.basics import (
    STRETCH,
    boxed,
    column,
    combo,
    elided,
    label,
    menu_button,
    row,
    set_choices,
    tooltip,
)
from tdcs_gui.gui.widgets.chart_view import ChartView
from tdcs_gui.gui.widgets.notice import Notice, Placeholder
from tdcs_gui.gui.widgets.table_view import TableView
from tdcs_gui.project.history import Run
from tdcs_gui.project.report import SYNTHETIC, notes_of
from tdcs_gui.reports.blocks import Chart, Table

_MOST_ROWS = 6
_PLOTS = {
    "ROC": "True accepts against false accepts. Higher is better.",
    "DET": "False rejects against false accepts. Lower is better.",
    "CMC": "How often the right person is among the nearest few. Higher is better.",
    "Open set": "Enrolled people found (DIR) against strangers let in (FPIR). Higher is better.",
    "Scores": "The scores of the row that is selected in the table.",
}


class CurvesPanel(ResultPanel):
    fills_after = 150

    def __init__(self, workspace: Workspace) -> None:
        empty = "Train some methods, and their ROC curves and error rates appear here side by side."
        set_up = "Set up the experiment", partial(workspace.view_requested.emit, "Experiment")
        add = "Open score files…", lambda: self._score_commands.choose()
        super().__init__(workspace, Placeholder(empty, set_up, add, icon="flask-empty-outline"))
        self._score_commands: ScoreCommands = ScoreCommands(self, workspace)
        self._score_exports = ScoreExports(self, workspace)
        self._drawn: list[Run] = []
        self._files: tuple[FileResult, ...] = ()
        self._overlay: Overlay | None = None
        #: The table's row for each curve of the plot. A result with no ranks has no CMC.
        self._rows: list[int] = []
        self.finding = label(role="lead", wrap=True)
        self.notes = Notice("info")
        self.plot_bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.plot_bar.setAccessibleName("Plots")
        for name, tip in _PLOTS.items():
            self.plot_bar.setTabToolTip(self.plot_bar.addTab(name), tip)
        self.graph = ChartView("Curves")
        self.log, self.bands = QCheckBox("Log axis"), QCheckBox("95% bands")
        self.log.setChecked(True)
        self.bands.setChecked(True)
        self.bands.setToolTip(tooltip("Among many curves, only the selected one has its band."))
        self.baseline = combo("Baseline", tip="The method that the table's p-values compare with.")
        self._against = boxed(row("Test against", self.baseline))
        self.table = TableView("Results", _MOST_ROWS)
        self.caption = label(role="caption", wrap=True)
        export = self._menu_button("Export", self._export_entries)
        tools = row(self.plot_bar, STRETCH, self.log, self.bands, self._against, export)
        self.directions = elided(role="caption")
        self.files_button = self._menu_button("Score files", self._score_commands.menu_entries)
        self._files_bar = boxed(row((self.directions, 1), self.files_button))
        tools.setSpacing(12)
        parts = self.finding, self.notes, tools, (self.graph, 1), self.table
        self.content.setLayout(column(*parts, self._files_bar, self.caption))
        self.setLayout(column(self.stale, (self.pages, 1)))

        for signal in (self.plot_bar.currentChanged, self.log.toggled, self.bands.toggled):
            signal.connect(self._draw)
        self.baseline.currentIndexChanged.connect(self._choose_baseline)
        self.table.rows.toggled.connect(self._link)
        self.table.selectionModel().selectionChanged.connect(self._link)
        self.table.save_requested.connect(self._export_table)
        self.graph.save_requested.connect(self.exports.figure)
        self.graph.toggled.connect(self._legend_toggled)
        self.graph.picked.connect(self._picked)
        workspace.score_files.changed.connect(self.invalidate)

    def _menu_button(self, text: str, entries: Callable[[], list[Entry]]) -> QPushButton:
        menu = QMenu(self)

        def fill() -> None:
            for submenu in menu.findChildren(QMenu):
                submenu.setParent(None)
                submenu.deleteLater()
            menu.clear()
            Commands(menu).fill(menu, entries())

        menu.aboutToShow.connect(fill)
        return menu_button(text, menu)

    def _export_entries(self) -> list[Entry]:
        entries: list[Entry] = [
            Command("This figure…", self.graph.save),
            Command("The table…", self.table.save),
        ]
        if self._overlay and not isinstance(
            self._overlay.results[max(self._selected, 0)], FileResult
        ):
            entries += [Command("The selected method's scores and features…", self._export_scores)]
        for what, exports, is_shown in (
            ("of this run", self.exports, self._drawn),
            ("with the score files", self._score_exports, self._files),
        ):
            if is_shown:
                report = Command(f"Report {what}…", exports.report)
                entries += [None, report, Command(f"Everything {what}…", exports.everything)]
        copy = (self.exports if self._drawn else self._score_exports).copy
        return [
            *entries,
            None,
            Command("Copy as command", partial(copy, python=False)),
            Command("Copy as Python", partial(copy, python=True)),
        ]

    @property
    def _kind(self) -> str:
        return self.plot_bar.tabText(self.plot_bar.currentIndex())

    @property
    def _selected(self) -> int:
        return next((index.row() for index in self.table.selectionModel().selectedRows()), -1)

    def refresh(self) -> None:
        runs, files = self.runs.overlaid, self.workspace.score_files.results
        self.show_state(has_content=bool(runs or files))
        self._files_bar.setVisible(bool(files) and not is_presenting())
        self._against.setVisible(len(runs) == 1 and not is_presenting())
        if (runs or files) and (self._drawn, self._files) != (runs, files):
            overlay = self._take()
            for run in overlay.runs[:1]:
                labels = ((result.label, at) for at, result in enumerate(run.results))
                set_choices(self.baseline, labels, run.baseline)
            self.directions.setText(ScoreResults(files).directions)
            self._offer_plots(overlay)
            self.finding.setText(overlay.finding())
            self.table.rows.hidden = set()
            self._fill_table()
            self._draw()
        self._explain()

    def _take(self) -> Overlay:
        self._drawn, self._files = self.runs.overlaid, self.workspace.score_files.results
        self._overlay = self._score_exports.overlay()
        return self._overlay

    def _offer_plots(self, overlay: Overlay) -> None:
        """Only those that have a curve."""
        with QSignalBlocker(self.plot_bar):
            shown = self._kind
            for at, name in enumerate(_PLOTS):
                self.plot_bar.setTabVisible(at, bool(_rows_in(name, overlay)))
            kept = shown if _rows_in(shown, overlay) else "ROC"
            self.plot_bar.setCurrentIndex(list(_PLOTS).index(kept))

    def _explain(self) -> None:
        notes = dict.fromkeys(note for run in self._drawn for note in notes_of(run.outcome))
        notes |= dict.fromkeys(ScoreResults(self._files).notes)
        self.notes.say("" if is_presenting() else " ".join(n for n in notes if n != SYNTHETIC))
        chart = self.graph.chart
        method: tuple[str, ...] = self.table.rows.table.caption, chart.caption if chart else ""
        if chart and chart.caption and self.graph.is_crowded:
            method = *method, "Select a method to see its band."
        parts = *(() if is_presenting() else method), SYNTHETIC * (SYNTHETIC in notes)
        self.caption.setText(" ".join(filter(None, parts)))

    def _choose_baseline(self) -> None:
        if self.run:
            self.runs.set_baseline(self.run, self.baseline.currentIndex())
            self._take()
            self._fill_table()
            self._explain()

    def _fill_table(self) -> None:
        if overlay := self._overlay:
            self.table.show_table(overlay.table(), [result.variant for result in overlay.results])

    def _draw(self) -> None:
        if (overlay := self._overlay) is None:
            return
        kind = self._kind
        self._rows = _rows_in(kind, overlay)
        self.log.setEnabled(kind in ("ROC", "Open set"))
        self.bands.setEnabled(kind in ("ROC", "DET"))
        if kind == "ROC":
            self.graph.show_chart(self._banded(overlay.roc(log=self.log.isChecked())))
        elif kind == "DET":
            self.graph.show_chart(self._banded(overlay.det()))
        elif kind == "CMC":
            self.graph.show_chart(overlay.cmc())
        elif kind == "Open set":
            self.graph.show_chart(overlay.open_set(log=self.log.isChecked()))
        self._link()

    def _banded(self, chart: Chart) -> Chart:
        if self.bands.isChecked():
            return chart
        return replace(chart, series=[replace(one, band=None) for one in chart.series], caption="")

    def _legend_toggled(self) -> None:
        if self._kind != "Scores":
            elsewhere = self.table.rows.hidden.difference(self._rows)
            self.table.rows.set_hidden(elsewhere | {self._rows[at] for at in self.graph.hidden})
            self._link()

    def _picked(self, index: int) -> None:
        if self._kind != "Scores":
            self.table.selectRow(self._rows[index])

    def _link(self) -> None:
        if (overlay := self._overlay) is None:
            return
        if self._kind == "Scores":
            self.graph.show_chart(overlay.histogram(max(self._selected, 0)))
            self.graph.restyle(())
        else:
            curves = {row: at for at, row in enumerate(self._rows)}
            hidden = {curves[row] for row in self.table.rows.hidden if row in curves}
            self.graph.restyle(hidden, curves.get(self._selected, -1))
        self._explain()

    def _export_table(self, table: Table) -> None:
        (self._score_exports if self._files else self.exports).table(table)

    def _export_scores(self) -> None:
        choices = [
            (run, run.outcome, result)
            for run in self._drawn
            if isinstance(run.outcome, RunResult)
            for result in run.outcome.results
        ]
        self.exports.scores(*choices[max(self._selected, 0)])


def _rows_in(plot: str, overlay: Overlay) -> list[int]:
    """The results that have a curve in this plot."""
    return [
        at
        for at, result in enumerate(overlay.results)
        if {"CMC": result.is_ranked, "Open set": result.open_sets}.get(plot, True)
    ]
