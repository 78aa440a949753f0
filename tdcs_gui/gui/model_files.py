"""Opening and saving models, with the questions that they raise."""
# ruff: noqa: PLC0415 - the slow imports wait until the window is up

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from tdcs_gui.core.errors import InputError
from tdcs_gui.experiment.spec import MODEL_SUFFIX
from tdcs_gui.gui.dialogs import prompts
from tdcs_gui.gui.dialogs.prompts import Button
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.system.file_guard import ChangedElsewhere

_ELSEWHERE, _REPLACE = "Save as another file…", "Replace it"


class ModelFiles:
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        self._parent, self._workspace = parent, workspace

    def open(self, path: Path) -> None:
        self.settle_unsaved(partial(self._workspace.recognition.load, path))

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        from tdcs_gui.recognition.model import HOLDS_FACE_DATA

        if (
            prompts.ask(self._parent, "Save model", HOLDS_FACE_DATA, Button.Save | Button.Cancel)
            == Button.Save
        ):
            self._choose_file(then)

    def settle_unsaved(self, then: Callable[[], object]) -> None:
        """Call `then` once an unsaved model is saved or given up; never, if the user cancels."""
        recognition = self._workspace.recognition

        def save(then: Callable[[], object]) -> None:
            # Someone may have been enrolled while the file was being written.
            self.save(partial(self.settle_unsaved, then))

        def ask() -> None:
            if not (recognition.unsaved and recognition.model):
                then()
                return
            what = "with your changes" if recognition.path else "you trained"
            prompts.ask_to_save(self._parent, f"Save the model {what} first?", save, then)

        recognition.when_quiet(ask)

    def _choose_file(self, then: Callable[[], object]) -> None:
        stem = str(self._workspace.recognition.path or "faces")
        if path := prompts.ask_save_path(self._parent, "Save model", stem, [MODEL_SUFFIX]):
            self.write(path, then)

    def write(
        self, path: Path, then: Callable[[], object] = lambda: None, *, overwrite: bool = False
    ) -> None:
        def refused(error: InputError) -> None:
            if not isinstance(error, ChangedElsewhere):
                self._workspace.jobs.refused.emit(str(error))
                return
            question = f"{error} It was retrained or lost people, so the two cannot be merged."
            answer = prompts.choose(self._parent, "Save model", question, (_ELSEWHERE, _REPLACE))
            if answer == _ELSEWHERE:
                self._choose_file(then)
            elif answer == _REPLACE:
                self.write(path, then, overwrite=True)

        self._workspace.recognition.save(path, then, refused, overwrite=overwrite)
