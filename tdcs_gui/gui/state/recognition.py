"""The model in use, and its latest answer."""
# ruff: noqa: PLC0415 - the slow imports wait until the window is up

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from tdcs_gui.gui.jobs import Job, Jobs
from tdcs_gui.gui.state.preferences import detector_model
from tdcs_gui.gui.state.session import Session

if TYPE_CHECKING:
    from tdcs_gui.experiment.recognition.answers import Face
    from tdcs_gui.experiment.recognition.model import Model


class Recognition(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, session: Session) -> None:
        super().__init__(jobs)
        self._jobs, self._session = jobs, session
        self.model: Model | None = None
        #: One photo to identify or two to verify, by name.
        self.faces: list[tuple[str, Face]] = []
        #: Whether people were enrolled since the model was last saved.
        self.unsaved = False

    def train(self, method: str, *, hold_out_test: bool) -> None:
        session, collection = self._session, self._session.collection
        split = session.survey.protocol if hold_out_test and session.survey else "auto"
        spec = replace(
            session.settings, methods=(method,), crops=(session.crop_set_name,), split=split,
            detector_model=str(detector_model() or ""),
        )  # fmt: skip

        def work(job: Job) -> "Model":
            from tdcs_gui.experiment.recognition.training import train_model

            return train_model(spec, watch=job.watch, collection=collection)

        self._replace(work, "Training the model")

    def load(self, path: Path) -> None:
        def work(job: Job) -> "Model":
            from tdcs_gui.experiment.recognition.model import load_model

            return load_model(path)

        self._replace(work, f"Opening {path.name}")

    def save(self, path: Path, then: Callable[[], object]) -> None:
        def done(_: None) -> None:
            self.unsaved = self.unsaved and self.model is not model
            self.changed.emit()
            then()

        if model := self.model:
            self._jobs.start(f"save {path}", lambda _: model.save(path), done)

    def look_at(self, photos: Sequence[Path]) -> None:
        def show(faces: list["Face"]) -> None:
            self.faces = [(photo.name, face) for photo, face in zip(photos, faces, strict=True)]
            self.changed.emit()

        # The last answer must not stay on show as if it were about these photos.
        self.faces = []
        self.changed.emit()
        self._read("look", photos, show)

    def enrol(self, person: str, photos: Sequence[Path]) -> None:
        def add(faces: list["Face"]) -> None:
            assert self.model is not None
            self.model, self.unsaved = self.model.enrol(person, faces), True
            self.changed.emit()

        self._read("enrol", photos, add)

    def _read(
        self, lane: str, photos: Sequence[Path], done: Callable[[list["Face"]], None]
    ) -> None:
        model = self.model
        if model is None:
            self._jobs.refused.emit(
                "To recognise a photo, first train or open a model on the Recognise tab."
            )
            return

        def work(job: Job) -> list["Face"]:
            faces: list[Face] = []
            for photo in photos:
                job.watch(len(faces), len(photos), "Finding the face")
                faces.append(model.look_at(photo))
            return faces

        self._jobs.start(lane, work, done, title="Finding the face")

    def _replace(self, work: Callable[[Job], "Model"], title: str) -> None:
        def use(model: "Model") -> None:
            self._jobs.cancel("look", "enrol")
            self.model, self.faces, self.unsaved = model, [], False
            self.changed.emit()

        self._jobs.start("model", work, use, title=title)
