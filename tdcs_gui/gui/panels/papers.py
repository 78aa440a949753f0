"""Rerun a published experiment, and read the verdict on each claim."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu

from tdcs_gui.experiment.presets.catalogue import PRESETS
from tdcs_gui.experiment.presets.reproduction import Reproduction
from tdcs_gui.gui.actions import Command, Commands
from tdcs_gui.gui.panel import ResultPanel
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.theme import ems, is_presenting
from tdcs_gui.gui.widgets.basics import (
    boxed,
    button,
    column,
    label,
    menu_button,
    row,
    tooltip,
)
from tdcs_gui.gui.widgets.blocks_view import BlocksView
from tdcs_gui.gui.widgets.notice import Notice, Placeholder
from tdcs_gui.gui.widgets.text_card import TextCard
from tdcs_gui.project.report import notes_of

_INVITATION = (
    "Choose an experiment and run it on the open dataset. Each published value is shown beside "
    "the measured one, with a verdict on each of the paper's claims."
)


class PapersPanel(ResultPanel):
    kind = "reproduction"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            workspace,
            Placeholder(
                _INVITATION,
                ("Run this experiment", self._start),
                icon="book-open-page-variant-outline",
            ),
        )
        self._drawn: object = None
        self.presets = QListWidget()
        self.presets.setItemDelegate(TextCard(self.presets, lines=2, muted=1))
        self.presets.setAccessibleName("Experiments")
        self.presets.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for preset in PRESETS.values():
            item = QListWidgetItem(
                f"{preset.experiment}\n{preset.paper} paper, on {preset.database}"
            )
            item.setToolTip(tooltip(item.text()))
            self.presets.addItem(item)
        self.presets.setCurrentRow(0)
        self.presets.itemActivated.connect(self._start)
        self.start = button("Run this experiment", self._start, role="primary")
        self._left = left = boxed(column((self.presets, 1), self.start))
        self.title = label(role="lead", wrap=True)
        self.notes = Notice("info")
        self.report = BlocksView()
        self.report.table_requested.connect(self.exports.table)
        self.report.figure_requested.connect(self.exports.figure)
        entries = [
            Command("Report of this run…", self.exports.report),
            Command("Everything of this run…", self.exports.everything),
        ]
        export = menu_button("Export", Commands(self).fill(QMenu(self), entries))
        self.content.setLayout(column(row((self.title, 1), export), self.notes, (self.report, 1)))
        self.setLayout(row(left, (column(self.stale, (self.pages, 1)), 1)))

    def refresh(self) -> None:
        outcome = (
            self.run.outcome if self.run and isinstance(self.run.outcome, Reproduction) else None
        )
        running = self.runs.busy and self.runs.live is not None and self.runs.live.kind == self.kind
        waiting = "Running the experiment… Its progress is shown below."
        self.placeholder.say(waiting if running else _INVITATION, offering=not self.runs.busy)
        self._left.setFixedWidth(ems(29))
        self._left.setVisible(not (is_presenting() and outcome))
        self.start.setEnabled(not self.runs.busy)
        self.show_state(has_content=outcome is not None and not running, live=running)
        if outcome is None or self._drawn is outcome:
            return
        self._drawn = outcome
        self.presets.setCurrentRow(list(PRESETS).index(outcome.preset))
        self.title.setText(f"{outcome.title}: {self.run and self.run.description[0]}.")
        self.notes.say(" ".join(notes_of(outcome)))
        self.report.show_blocks(outcome.blocks)

    def _start(self) -> None:
        if not self.runs.busy:
            self.runs.reproduce(list(PRESETS)[self.presets.currentRow()])
