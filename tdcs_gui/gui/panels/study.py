"""A study's table of methods by databases, and one kind of curve on each database."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QMenu, QSizePolicy, QWidget

from tdcs_gui.experiment.studies.result import RATES, StudyResult
from tdcs_gui.experiment.views.study import RowChart, database_charts, study_finding
from tdcs_gui.gui.actions import Command, Commands
from tdcs_gui.gui.panel import ResultPanel
from tdcs_gui.gui.state.runs import Live
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.theme import GAP, ems
from tdcs_gui.gui.widgets.basics import (
    STRETCH,
    boxed,
    button,
    column,
    combo,
    elided,
    label,
    menu_button,
    row,
    scrolling,
    set_choices,
)
from tdcs_gui.gui.widgets.chart_view import ChartView
from tdcs_gui.gui.widgets.icons import icon_button
from tdcs_gui.gui.widgets.notice import Notice, Placeholder
from tdcs_gui.gui.widgets.table_view import TableView
from tdcs_gui.reports.blocks import Chart

_INVITATION = (
    "A study runs the same methods on every database of the project, and gives one table of them "
    "with mean ranks. The Data page adds databases."
)
_STOPPED = "This study was stopped. Run it again, and it resumes with what it had finished."
_RESUMED = "What an earlier start of this study had finished was not run again."
_CHARTS_ACROSS = 3


class _Tile(QWidget):
    """One database's chart."""

    def __init__(self) -> None:
        super().__init__()
        self.name = elided(role="heading")
        self.open = icon_button("open-in-new", "Open this database's comparison as a run")
        self.chart = ChartView("Curves on one database", legend=False)
        self.chart.setMinimumHeight(ems(15))
        self.chart.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout = column(row((self.name, 1), self.open), (self.chart, 1))
        layout.setSpacing(0)
        self.setLayout(layout)


class StudyPanel(ResultPanel):
    kind = "study"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            workspace,
            Placeholder(_INVITATION, ("Set up a study", self._set_up), icon="table-large"),
        )
        self._drawn: tuple[StudyResult | None, object, object] = None, None, None
        self.finding = label(role="lead", wrap=True)
        self.failures, self.notes = Notice("warning"), label(role="caption", wrap=True)
        self.rate = combo("Rate in the table")
        self.curve = combo("Curves shown")
        for choice in (self.rate, self.curve):
            choice.currentIndexChanged.connect(self.invalidate)
        self.table = TableView("Methods by databases")
        self.table.save_requested.connect(self.exports.table)
        self.table.rows.toggled.connect(self._link)
        self.table.selectionModel().selectionChanged.connect(self._link)
        self.tiles: list[_Tile] = []
        self._charts: list[dict[str, RowChart]] = []
        #: For each tile in use, its database and the table's row of each of its curves.
        self._shown: list[tuple[int, list[int]]] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(GAP)
        entries = [
            Command("This table…", self.table.save),
            Command("Report of this study…", self.exports.report),
            Command("Everything of this study…", self.exports.everything),
        ]
        self.export = menu_button("Export", Commands(self).fill(QMenu(self), entries))
        tools = row(
            "Table", self.rate, "Curves", self.curve, STRETCH,
            button("Change the study", self._set_up), self.export,
        )  # fmt: skip
        page = boxed(column(self.table, self.notes, (self._grid, 1)))
        self.content.setLayout(column(self.finding, self.failures, tools, (scrolling(page), 1)))
        self.setLayout(column(self.stale, (self.pages, 1)))
        self.runs.advanced.connect(self.invalidate)

    @property
    def _live(self) -> Live | None:
        return live if (live := self.runs.live) and live.kind == self.kind else None

    @property
    def study(self) -> StudyResult | None:
        if live := self._live:
            return live.study if live.study and live.study.rates else None
        return self.run.outcome if self.run and isinstance(self.run.outcome, StudyResult) else None

    def refresh(self) -> None:
        study, live = self.study, self._live
        self.show_state(has_content=study is not None, live=live is not None)
        states = {
            "running": "Running the study… Its progress is shown below.",
            "cancelled": _STOPPED,
        }
        progress = states.get(live.state, "") if live else ""
        self.placeholder.say(progress or _INVITATION, offering=not self.runs.busy)
        if study is None:
            return
        self.finding.setText(progress or study_finding(study))
        self.export.setEnabled(live is None)
        if study is not self._drawn[0]:
            self._charts = [database_charts(study, at) for at in range(len(study.databases))]
            set_choices(self.rate, ((f"{RATES[rate]} (%)", rate) for rate in study.rates))
            titles = dict.fromkeys(title for charts in self._charts for title in charts)
            set_choices(self.curve, ((title, title) for title in titles))
        if self._drawn[0] is study and self._drawn[1:] == (
            self.rate.currentData(),
            self.curve.currentData(),
        ):
            return
        self._drawn = study, self.rate.currentData(), self.curve.currentData()
        table = study.table(self.rate.currentData())
        self.table.show_table(table, study.rows)
        self.failures.say(" ".join(study.notes_on(failures=True)))
        resumed = [_RESUMED] * any(database.resumed for database in study.databases)
        self.notes.setText(" ".join([table.caption, *study.notes_on(failures=False), *resumed]))
        self._shown = []
        self._fill(study)

    def _fill(self, study: StudyResult) -> None:
        """Plots are slow to make, so a turn of the event loop adds at most one."""
        title = self.curve.currentData()
        wanted = [(at, charts[title]) for at, charts in enumerate(self._charts) if title in charts]
        for tile in self.tiles[len(wanted) :]:
            tile.hide()
        if study is not self._drawn[0] or len(self._shown) >= len(wanted):
            return
        place = len(self._shown)
        at, (chart, rows) = wanted[place]
        if place == len(self.tiles):
            self._make_tile()
        self._show_tile(self.tiles[place], study.databases[at].name, chart)
        self._shown.append((at, rows))
        self._link()
        QTimer.singleShot(5, self, partial(self._fill, study))

    def _make_tile(self) -> None:
        tile, place = _Tile(), len(self.tiles)
        tile.chart.save_requested.connect(self.exports.figure)
        tile.chart.picked.connect(lambda curve: self.table.selectRow(self._shown[place][1][curve]))
        tile.open.clicked.connect(lambda: self._open(self._shown[place][0]))
        self._grid.addWidget(tile, *divmod(place, _CHARTS_ACROSS))
        self.tiles.append(tile)

    def _show_tile(self, tile: _Tile, name: str, chart: Chart) -> None:
        tile.name.setText(name)
        tile.open.setEnabled(self._live is None)
        tile.chart.show_chart(chart)
        tile.show()

    def _link(self) -> None:
        """The table is the legend of all the charts."""
        selected = [index.row() for index in self.table.selectionModel().selectedRows()]
        for tile, (_, rows) in zip(self.tiles, self._shown, strict=False):
            hidden = [at for at, own in enumerate(rows) if own in self.table.rows.hidden]
            tile.chart.restyle(
                hidden, next((at for at, own in enumerate(rows) if own in selected), -1)
            )

    def _open(self, database: int) -> None:
        if self.run:
            self.runs.open_part(self.run, database)
            self.workspace.run_chosen.emit()

    def _set_up(self) -> None:
        self.runs.plan_study(self.study.spec if self.study else None)
        self.workspace.view_requested.emit("Experiment")
