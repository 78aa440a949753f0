"""Opening and changing score files, with the questions that they raise."""
# ruff: noqa: PLC0415 - the slow imports wait until the window is up

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from tdcs_gui.core.errors import InputError
from tdcs_gui.data.scores.comparisons import ScoreFile
from tdcs_gui.gui.actions import Command, Entry
from tdcs_gui.gui.dialogs import prompts
from tdcs_gui.gui.jobs import Job
from tdcs_gui.gui.state.workspace import Workspace

if TYPE_CHECKING:
    from tdcs_gui.experiment.scores.result import FileResult

_HIGH, _LOW = "High means alike", "Low means alike"
_GENUINE, _IMPOSTOR = "Genuine scores", "Impostor scores"


class ScoreCommands:
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        self._parent, self._jobs, self._files = parent, workspace.jobs, workspace.score_files

    def choose(self) -> None:
        self.open(prompts.ask_files(self._parent, "Open score files, or two lists of scores"))

    def open(self, paths: Sequence[Path]) -> None:
        self._add([ScoreFile(path.expanduser().absolute()) for path in paths])

    def open_if_scores(self, paths: Sequence[Path], otherwise: Callable[[], object]) -> None:
        """Scores and datasets come in the same kinds of file, so their content decides."""

        def look(job: Job) -> bool:
            from tdcs_gui.data.scores.opening import holds_scores

            return any(map(holds_scores, paths))

        def proceed(are_scores: bool) -> None:
            if are_scores:
                self.open(paths)
            else:
                otherwise()

        self._jobs.enqueue("look for scores", look, proceed)

    def menu_entries(self) -> list[Entry]:
        results = self._files.results
        return [
            Command("Add score files…", self.choose),
            None,
            *((result.label.replace("&", "&&"), self._entries_of(result)) for result in results),
            None,
            Command("Remove all", partial(self._files.remove, *results)),
        ]

    def _entries_of(self, result: "FileResult") -> list[Entry]:
        is_high = result.summary.is_high_alike
        flipped = replace(result.file, alike="low" if is_high else "high")
        lines = "\n".join([*result.summary.paths, "", *result.summary.reading, *result.notes])
        return [
            Command("Rename…", partial(self._rename, result)),
            Command(f"Flip: {(_LOW if is_high else _HIGH).lower()}", partial(self._add, [flipped])),
            Command("How it was read…", partial(prompts.inform, self._parent, result.label, lines)),
            Command("Remove", partial(self._files.remove, result)),
        ]

    def _rename(self, result: "FileResult") -> None:
        if name := prompts.ask_text(self._parent, "Rename scores", "New name:", result.label):
            self._files.rename(result, name)

    def _add(self, files: Sequence[ScoreFile]) -> None:
        self._files.add(files, self._refused)

    def _refused(self, file: ScoreFile, error: InputError, rest: Sequence[ScoreFile]) -> None:
        from tdcs_gui.data.scores.opening import LoneList
        from tdcs_gui.experiment.scores.direction import UnknownDirection

        settled = None
        if isinstance(error, UnknownDirection):
            file = error.file
            if answer := prompts.choose(self._parent, "Scores", error.cause, [_HIGH, _LOW]):
                settled = replace(file, alike="high" if answer == _HIGH else "low")
        elif isinstance(error, LoneList):
            settled = self._ask_other_half(Path(file.path), error.cause, rest)
        else:
            self._jobs.refused.emit(str(error))
        others = [other for other in rest if other.path not in (settled or file).paths]
        self._add([settled, *others] if settled else others)

    def _ask_other_half(
        self, path: Path, cause: str, rest: Sequence[ScoreFile]
    ) -> ScoreFile | None:
        question = f"{cause} If it is one of two lists, which scores does it hold?"
        if not (answer := prompts.choose(self._parent, "Scores", question, [_GENUINE, _IMPOSTOR])):
            return None
        title = f"Choose the {(_IMPOSTOR if answer == _GENUINE else _GENUINE).lower()}"
        other = rest[0].path if len(rest) == 1 else prompts.ask_file(self._parent, title)
        if other is None:
            return None
        return ScoreFile(path, other) if answer == _GENUINE else ScoreFile(other, path)
