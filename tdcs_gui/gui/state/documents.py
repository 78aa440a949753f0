"""Open datasets and projects, save them, and keep a recovery copy of unsaved work."""
# ruff: noqa: PLC0415 - the slow imports wait until the window is up

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock
from time import monotonic
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSettings, QTimer, Signal

from tdcs_gui.core.errors import InputError
from tdcs_gui.data.collection import Collection
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.gui.jobs import Job, Jobs, Refused
from tdcs_gui.gui.state.recovery import Recovery
from tdcs_gui.gui.state.runs import Runs
from tdcs_gui.gui.state.session import Session

if TYPE_CHECKING:
    from tdcs_gui.experiment.history import Run
    from tdcs_gui.experiment.project import Project

AUTOSAVE_MILLISECONDS = 3000
_MOST_RECENT = 8


class Documents(QObject):
    #: The project's path, or whether it has unsaved changes, may have changed.
    changed = Signal()
    saved = Signal(str)

    def __init__(self, jobs: Jobs, session: Session, runs: Runs) -> None:
        super().__init__(jobs)
        self._jobs, self._session, self._runs = jobs, session, runs
        self.path: Path | None = None
        self.recovery = Recovery()
        self._saved: Project | None = None
        #: Saves never overlap, so an older one cannot land after a newer.
        self._writing = Lock()
        self._autosave = QTimer(self, singleShot=True, interval=AUTOSAVE_MILLISECONDS)
        self._autosave.timeout.connect(self._write_recovery)
        for signal in (session.edited, session.settings_changed, runs.changed):
            signal.connect(self._touched)

    @property
    def unsaved(self) -> bool:
        """Settings alone count only once there is a project file to keep them in."""
        if not self._session.is_open:
            return False
        saved = self._saved
        return (
            saved is None
            or saved.collection is not self._session.collection
            or list(saved.runs) != self._runs.own
            or (self.path is not None and saved.settings != self._session.experiment)
        )

    def file_holding(self, run: "Run") -> Path | None:
        """The project file, if it has the samples and crops that `run` used."""
        saved = self._saved
        held = (saved.collection, *(other.collection for other in saved.runs)) if saved else ()
        return self.path if run.collection in held else None

    @staticmethod
    def recent() -> list[str]:
        stored = QSettings().value("recent", [], list)
        return [str(path) for path in stored] if isinstance(stored, list) else []

    def open(
        self,
        spec: Experiment,
        refused: Refused,
        relink: Sequence[str] | None = None,
    ) -> None:
        """Open a dataset or project. If that fails, the work that is open stays as it is."""

        def work(job: Job) -> "Project":
            from tdcs_gui.experiment.loading import collection_of
            from tdcs_gui.experiment.project import Project, load_project

            if spec.from_project:
                return load_project(Path(spec.dataset), relink)
            collection = collection_of(spec, job.watch)
            _require_one_image(collection, job)
            return Project(collection, spec.on_images(collection.source.locations))

        def show(project: "Project") -> None:
            file = Path(spec.dataset).absolute() if spec.from_project else None
            recovered = file is not None and self.recovery.holds(file)
            self.recovery.discard()
            self.path = self.recovery.adopt(file) if file and recovered else file
            self._session.open(project.collection, project.settings)
            self._runs.restart(project.runs)
            self._saved = None if recovered or relink else self._project()
            if not (recovered or spec.test or (project.collection.source.synthetic and not file)):
                self._remember(str(file or project.settings.dataset))
            self._touched()

        self._jobs.start("open", work, show, refused, f"Opening {Path(spec.dataset).name}")

    def save(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        project = self._project()

        def finish(_: None) -> None:
            if project.collection.source is self._session.collection.source:
                self.path, self._saved = path, project
                self._touched()
            self._remember(str(path))
            self.saved.emit(f"Saved {path}")
            then()

        self._jobs.start(f"save {path}", lambda job: self._write(job, project, path), finish)

    def close(self) -> None:
        """Call once all jobs have ended and the user has settled any unsaved work."""
        self._autosave.stop()
        self.recovery.discard()

    def _project(self) -> "Project":
        from tdcs_gui.experiment.project import Project

        return Project(self._session.collection, self._session.experiment, self._runs.own)

    def _write(self, job: Job, project: "Project", path: Path) -> None:
        from tdcs_gui.experiment.project import save_project

        with self._writing:
            job.watch(0, 0, "Saving")
            save_project(project, path)

    def _touched(self) -> None:
        if not self._autosave.isActive():
            self._autosave.start()
        self.changed.emit()

    def _write_recovery(self) -> None:
        if self._jobs.active("autosave"):
            self._autosave.start()
        elif not self.unsaved:
            self.recovery.discard()
        else:
            project, origin = self._project(), self.path

            def refused(error: InputError) -> None:
                self._jobs.refused.emit(f"Autosave failed, so save your work elsewhere. {error}")

            try:
                file = self.recovery.claim(origin)
            except InputError as error:
                refused(error)
                return
            started = monotonic()

            def pace(_: None) -> None:
                # A long history takes long to write, and must not keep the disk busy.
                self._autosave.setInterval(
                    AUTOSAVE_MILLISECONDS + round(10_000 * (monotonic() - started))
                )

            self._jobs.start("autosave", lambda job: self._write(job, project, file), pace, refused)

    def _remember(self, path: str) -> None:
        others = [other for other in self.recent() if other != path]
        QSettings().setValue("recent", [path, *others][:_MOST_RECENT])


def _require_one_image(collection: Collection, job: Job) -> None:
    for sample in collection.samples[:-1]:
        job.watch(0, 0, "Looking for a readable image")
        with suppress(InputError):
            collection.source.picture(sample.path).preview(32)
            return
    last = collection.samples[-1].path
    try:
        collection.source.picture(last).preview(32)
    except InputError as error:
        raise InputError(
            f"No image in {collection.source.name} is usable ({last}: {error})."
        ) from error
