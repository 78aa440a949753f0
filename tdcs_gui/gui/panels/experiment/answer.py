"""What the last run found, in brief: a sentence, the main rates and the ROC curves."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.results_table import EER, RANK1
from tdcs_gui.experiment.views.run_charts import empty_roc_chart, roc_chart
from tdcs_gui.gui.widgets.basics import column, row
from tdcs_gui.gui.widgets.chart_view import ChartView
from tdcs_gui.gui.widgets.table_view import TableView
from tdcs_gui.reports.blocks import Figure, Table

_COLUMNS = ["Method", RANK1, EER]
#: Enough for a small plot, and quick to paint.
_DETAIL = 250


class Answer(QWidget):
    def __init__(self, save: Callable[[Figure], None], save_table: Callable[[Table], None]) -> None:
        super().__init__()
        self._shown: RunResult | None = None
        self.roc = ChartView("ROC", legend=False)
        self.roc.save_requested.connect(save)
        self.table = TableView("Main rates", None)
        self.table.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.table.save_requested.connect(save_table)
        self.table.rows.toggled.connect(self._link)
        self.table.selectionModel().selectionChanged.connect(self._link)
        self.roc.picked.connect(self.table.selectRow)
        self.setLayout(row((self.roc, 5), (column(self.table), 4)))

    def clear(self) -> None:
        """The parts keep their places during a run, so that nothing jumps when it ends."""
        if self._shown or self.roc.chart is None:
            self._shown = None
            self.table.show_table(Table("Results", _COLUMNS, []))
            self.roc.show_chart(empty_roc_chart())

    def show_run(self, run: RunResult) -> None:
        if run is not self._shown:
            self._shown, self.table.rows.hidden = run, set()
            table = run.table()
            table = table.with_columns([*table.columns[:2], EER])
            self.table.show_table(table, [result.variant for result in run.results])
            self.roc.show_chart(roc_chart(run, bands=False, detail=_DETAIL))
            self._link()

    def _link(self) -> None:
        selected = self.table.selectionModel().selectedRows()
        self.roc.restyle(self.table.rows.hidden, selected[0].row() if selected else -1)
