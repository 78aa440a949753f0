"""Other systems' scores, which lie over the curves of whichever runs are on show."""
# ruff: noqa: PLC0415 - the slow imports wait until the window is up

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from tdcs_gui.core.errors import InputError
from tdcs_gui.data.scores.comparisons import ScoreFile
from tdcs_gui.gui.jobs import Job, Jobs

if TYPE_CHECKING:
    from tdcs_gui.experiment.scores.result import FileResult

#: Gets the refused file, the error and the files that are still to be read.
Refused = Callable[[ScoreFile, InputError, Sequence[ScoreFile]], object]


class ScoreFiles(QObject):
    changed = Signal()
    #: A file was read, and its curves want showing.
    added = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self.results: tuple[FileResult, ...] = ()

    def add(self, files: Sequence[ScoreFile], refused: Refused) -> None:
        """Read them one by one. A file that is already here is replaced, and keeps its name."""
        if not files:
            return

        def work(job: Job) -> "FileResult":
            from tdcs_gui.experiment.scores.rating import rate_file

            return rate_file(files[0], job.callback, files)

        def done(new: "FileResult") -> None:
            paths = new.summary.paths
            old = next((own for own in self.results if own.summary.paths == paths), None)
            self._swap(old, new.named(old.label) if old else new)
            self.added.emit()
            self.add([file for file in files[1:] if not new.includes(file)], refused)

        def refuse(error: InputError) -> None:
            refused(files[0], error, files[1:])

        self._jobs.enqueue("scores", work, done, refuse, f"Reading {files[0].title}")

    def rename(self, result: "FileResult", name: str) -> None:
        self._swap(result, result.named(name))

    def remove(self, *results: "FileResult") -> None:
        self._show([own for own in self.results if own not in results])

    def restart(self, saved: Sequence["FileResult"], of_last: Sequence["FileResult"]) -> None:
        """Show a project's files in place of the last project's. Those of no project stay."""
        gone = [result.summary.paths for result in (*saved, *of_last)]
        self._show([*saved, *(own for own in self.results if own.summary.paths not in gone)])

    def _swap(self, old: "FileResult | None", new: "FileResult") -> None:
        self._show([new if own is old else own for own in self.results] + [new] * (old is None))

    def _show(self, results: Sequence["FileResult"]) -> None:
        from tdcs_gui.experiment.scores.result import told_apart

        self.results = tuple(told_apart(results))
        self.changed.emit()
