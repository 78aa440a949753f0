"""The exports of what Curves shows, where that includes score files."""
# ruff: noqa: PLC0415 - the slow imports wait until the window is up

from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from tdcs_gui.gui.dialogs import prompts
from tdcs_gui.gui.exports import Exports

if TYPE_CHECKING:
    from tdcs_gui.experiment.views.overlay import Overlay
    from tdcs_gui.reports.blocks import Table


class ScoreExports(Exports):
    def overlay(self) -> "Overlay":
        from tdcs_gui.experiment.results import RunResult
        from tdcs_gui.experiment.views.overlay import Overlay

        runs = self._workspace.runs.overlaid
        return Overlay.of(
            [run.outcome for run in runs if isinstance(run.outcome, RunResult)],
            [run.short_title for run in runs],
            self._workspace.score_files.results,
        )

    def report(self) -> None:
        from tdcs_gui.experiment.views.score_report import score_report
        from tdcs_gui.project.export import REPORT_SUFFIXES, save_report

        overlay = self.overlay()
        self._write(
            self._ask("Save report", "report", REPORT_SUFFIXES),
            lambda job, path: save_report(score_report(overlay), path, job.callback),
        )

    def everything(self) -> None:
        from tdcs_gui.experiment.views.score_report import score_report
        from tdcs_gui.project.export import export_all

        overlay = self.overlay()
        self._write(
            prompts.ask_folder(self._parent, "Choose an empty folder for the export"),
            lambda job, path: export_all(score_report(overlay), (), path, job.callback),
        )

    def copy(self, *, python: bool) -> None:
        from tdcs_gui.experiment.scores.results import ScoreResults

        scores = ScoreResults(self._workspace.score_files.results)
        QGuiApplication.clipboard().setText(scores.as_python() if python else scores.as_command())
        self._workspace.announced.emit(
            f"Copied the {'script' if python else 'command'} that rates these files"
        )

    def _with_database(self, table: "Table") -> "Table":
        """A file's scores may be of any database."""
        return table
