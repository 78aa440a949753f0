"""Ask where to save, then export in the background."""
# ruff: noqa: PLC0415 - the slow imports wait until the window is up

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from tdcs_gui.core.errors import InputError
from tdcs_gui.gui.dialogs import prompts
from tdcs_gui.gui.files import Files
from tdcs_gui.gui.jobs import Job
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.system.matrix_files import MATRIX_SUFFIXES

if TYPE_CHECKING:
    from tdcs_gui.experiment.method_result import MethodResult
    from tdcs_gui.experiment.results import RunResult
    from tdcs_gui.experiment.studies.result import StudyResult
    from tdcs_gui.project.history import Outcome, Run
    from tdcs_gui.reports.blocks import Figure, Table


class Exports:
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        self._parent, self._workspace = parent, workspace

    def figure(self, figure: "Figure") -> None:
        from tdcs_gui.gui.dialogs.figure_dialog import FigureDialog
        from tdcs_gui.project import export

        dialog = FigureDialog(self._parent, self._workspace.jobs, figure)
        if dialog.exec():
            edited, style = dialog.figure(), dialog.figure_style()
            self._write(dialog.path, lambda _, path: export.save_figure(edited, style, path))
        dialog.deleteLater()

    def table(self, table: "Table") -> None:
        from tdcs_gui.gui.dialogs.table_dialog import TableDialog
        from tdcs_gui.project import export

        dialog = TableDialog(self._parent, self._workspace.jobs, self._with_database(table))
        if dialog.exec() and dialog.path:
            chosen, style = dialog.table(dialog.path.suffix.lower()), dialog.table_style()
            self._write(dialog.path, lambda _, path: export.save_table(chosen, style, path))
        dialog.deleteLater()

    def scores(self, run: "Run", outcome: "RunResult", result: "MethodResult") -> None:
        from tdcs_gui.project import export
        from tdcs_gui.project.history import data_of
        from tdcs_gui.reports import blocks

        def write(job: Job, path: Path) -> None:
            export.save_scores(
                outcome, result, data_of(outcome, run.collection, job.callback), path
            )

        stem = blocks.slug(result.label)
        self._write(self._ask("Save scores and features", stem, MATRIX_SUFFIXES), write)

    def report(self) -> None:
        from tdcs_gui.project import export

        def save(_: "Run", outcome: "Outcome | StudyResult") -> None:
            path = self._ask("Save report", "report", export.REPORT_SUFFIXES)
            self._write(path, lambda job, path: export.save_report(outcome, path, job.callback))

        self._with_repeatable(save, "Export without it")

    def everything(self) -> None:
        from tdcs_gui.project import export

        def save(run: "Run", outcome: "Outcome | StudyResult") -> None:
            folder = prompts.ask_folder(self._parent, "Choose an empty folder for the export")
            self._write(
                folder,
                lambda job, path: export.export_all(outcome, run.collections, path, job.callback),
            )

        self._with_repeatable(save, "Export without it")

    def crops(self, *, as_folder: bool) -> None:
        from tdcs_gui.data.crop_export import export_crops
        from tdcs_gui.experiment.loading import load_data

        collection, spec = self._workspace.session.collection, self._workspace.session.experiment

        def write(job: Job, path: Path) -> None:
            export_crops(
                collection,
                load_data(spec, collection, job.callback, embed=False).first,
                path,
                job.callback,
            )

        if as_folder:
            self._write(
                prompts.ask_folder(self._parent, "Choose an empty folder for the crops"), write
            )
        else:
            self._write(self._ask("Save crops", "crops", MATRIX_SUFFIXES), write)

    def copy(self, *, python: bool) -> None:
        from tdcs_gui.project.report import command_of, script_of

        def copy(_: "Run", outcome: "Outcome | StudyResult") -> None:
            QGuiApplication.clipboard().setText(
                script_of(outcome) if python else command_of(outcome)
            )
            self._workspace.announced.emit(
                f"Copied the {'script' if python else 'command'} that repeats this run"
            )

        self._with_repeatable(copy)

    def _with_database(self, table: "Table") -> "Table":
        """A table that names no database is of the run that its panel shows."""
        runs = self._workspace.runs
        shown: Run | None = getattr(self._parent, "run", runs.selected)
        names = (run.database for run in runs.history if run.database)
        if not (shown and shown.database) or any(map(table.names_database, names)):
            return table
        return table.of_database(shown.database)

    def _with_repeatable(
        self, use: Callable[["Run", "Outcome | StudyResult"], None], *or_else: str
    ) -> None:
        """Give `use` the selected run, after saving the project if only that can repeat it."""
        from tdcs_gui.project.report import lacks_its_project

        workspace = self._workspace
        if (run := workspace.runs.selected) is None:
            return

        def outcome() -> "Outcome | StudyResult":
            return run.repeatable(workspace.documents.file_holding(run))

        if not lacks_its_project(outcome()):
            use(run, outcome())
            return
        question = (
            "This run used crops or labels edited by hand, so the command that repeats it needs a "
            "saved project."
        )
        save = ["Save the project…"] if run in workspace.runs.own else []
        if not (answers := [*save, *or_else]):
            workspace.jobs.refused.emit(question)
        elif (answer := prompts.choose(self._parent, "Repeat this run", question, answers)) in save:
            Files(self._parent, workspace).save(lambda: use(run, outcome()))
        elif answer:
            use(run, outcome())

    def _ask(self, title: str, stem: str, suffixes: Sequence[str]) -> Path | None:
        return prompts.ask_save_path(self._parent, title, stem, suffixes)

    def _write(self, path: Path | None, write: Callable[[Job, Path], None]) -> None:
        if path is None:
            return
        workspace = self._workspace
        try:
            for database in [] if path.is_dir() else workspace.session.databases:
                database.collection.protect(path)
        except InputError as error:
            workspace.jobs.refused.emit(str(error))
            return
        workspace.jobs.enqueue(
            f"export {path}",
            lambda job: write(job, path),
            lambda _: workspace.announced.emit(f"Saved {path}"),
            title=f"Saving {path.name}",
        )
