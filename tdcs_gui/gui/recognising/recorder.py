"""The strip that records a small dataset from the camera, one person at a time."""
# ruff: noqa: PLC0415 - the slow imports wait until they are needed

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFrame, QSizePolicy

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.wording import counted
from tdcs_gui.gui.dialogs import prompts
from tdcs_gui.gui.jobs import Job
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.widgets.basics import button, elided, row
from tdcs_gui.recognition.calibration import FEWEST_PEOPLE
from tdcs_gui.recognition.consent import checked_name, resembled

if TYPE_CHECKING:
    from tdcs_gui.recognition.takes import Shot

_RECORDED_FRAMES = 12


class Recorder(QFrame):
    """Hidden until a folder is chosen. `train` gets that folder."""

    def __init__(self, workspace: Workspace, train: Callable[[Path], object]) -> None:
        super().__init__()
        self.setProperty("role", "info")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._jobs, self._playback = workspace.jobs, workspace.recognition.viewing.playback
        self._folder = Path()
        self._people: list[str] = []
        self.state = elided()
        self.record = button(
            "Record this face",
            lambda: self._playback.start_take(self._taken),
            "Saves sharp and varied photos from the next few seconds.",
        )
        self._train = button("Train on the recording", lambda: train(self._folder))
        self.done = button("Close", self.hide)
        layout = row((self.state, 1), self.record, self._train, self.done)
        layout.setContentsMargins(10, 4, 6, 4)
        self.setLayout(layout)
        self.hide()

    def begin(self) -> bool:
        """Ask where the photos go. False if the user cancels, or the folder is in use."""
        from tdcs_gui.recognition.recording import recorded_people

        title = "Choose an empty folder for the photos, or an earlier recording"
        if not (folder := prompts.ask_folder(self.window(), title)):
            return False
        try:
            people = recorded_people(folder)
        except InputError as error:
            self._jobs.refused.emit(str(error))
            return False
        self._folder = folder
        self._list(people)
        self.show()
        return True

    def _list(self, people: list[str]) -> None:
        self._people, missing = people, FEWEST_PEOPLE - len(people)
        need = f"Training needs {missing} more." if missing > 0 else "More make a better model."
        self.state.setText(
            f"{counted(len(people), 'person', 'people')} recorded in {self._folder.name}. {need} "
            "Record only those who agree."
        )
        self._train.setEnabled(missing <= 0)

    def _taken(self, shots: "list[Shot]") -> None:
        from tdcs_gui.recognition import takes
        from tdcs_gui.recognition.recording import record, recorded_people

        def work(job: Job) -> list[str]:
            record(folder, checked_name(person, ()), takes.best_of(shots, _RECORDED_FRAMES))
            return recorded_people(folder)

        if len(shots) < takes.FEWEST:
            self._jobs.refused.emit(takes.LOST)
            return
        folder, person = self._folder, self._ask_name()
        if person:
            self._jobs.enqueue("recording", work, self._list)

    def _ask_name(self) -> str:
        name = (prompts.ask_text(self.window(), "Record", "Who is this?") or "").strip()
        if name in self._people or not (name and (known := resembled(name, self._people))):
            return name
        # Some systems would take the two for one folder, so another person needs another name.
        answers = same, _ = f"Add to {known}", "Use another name"
        question = f"“{name}” is much like “{known}”, who is recorded."
        answer = prompts.choose(self.window(), "Record", question, answers)
        return known if answer == same else self._ask_name() if answer else ""
