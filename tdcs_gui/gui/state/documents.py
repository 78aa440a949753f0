"""Open datasets and projects, save them, and keep a recovery copy of unsaved work."""
# ruff: noqa: PLC0415 - the slow imports wait until the window is up

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from threading import RLock
from time import monotonic
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSettings, QTimer, Signal

from tdcs_gui.core.errors import InputError
from tdcs_gui.data.collection import Collection
from tdcs_gui.data.reading import Answers
from tdcs_gui.gui.jobs import Job, Jobs, Refused
from tdcs_gui.gui.state.opening import Opened, Request
from tdcs_gui.gui.state.preferences import detector_model
from tdcs_gui.gui.state.recovery import Recovery
from tdcs_gui.gui.state.runs import Runs
from tdcs_gui.gui.state.score_files import ScoreFiles
from tdcs_gui.gui.state.session import Session
from tdcs_gui.project.database import Database
from tdcs_gui.system.file_guard import Stamp, locked, require_unchanged, stamp_of

if TYPE_CHECKING:
    from tdcs_gui.project.history import Run
    from tdcs_gui.project.project import Project
    from tdcs_gui.project.unopened import Unopened

AUTOSAVE_MILLISECONDS = 3000
_MOST_RECENT = 8

#: Calls its argument once the user has saved or given up their work.
Confirm = Callable[[Callable[[], object]], object]


class Documents(QObject):
    #: The project's path, or whether it has unsaved changes, may have changed.
    changed = Signal()
    #: A short message for the status bar.
    saved = Signal(str)

    def __init__(self, jobs: Jobs, session: Session, runs: Runs, scores: ScoreFiles) -> None:
        super().__init__(jobs)
        self._jobs, self._session, self._runs, self._scores = jobs, session, runs, scores
        self.path: Path | None = None
        self.recovery = Recovery()
        self._saved: Project | None = None
        #: What the open project holds for plug-ins that are missing. Every save keeps it.
        self._unopened: Unopened | None = None
        #: Saves never overlap, so an older one cannot land after a newer.
        self._writing = RLock()
        #: Each project file as this window last read or wrote it.
        self._stamps: dict[Path, Stamp] = {}
        self._autosave = QTimer(self, singleShot=True, interval=AUTOSAVE_MILLISECONDS)
        self._autosave.timeout.connect(self._write_recovery)
        for signal in (
            session.edited,
            session.settings_changed,
            session.databases_changed,
            runs.changed,
            scores.changed,
        ):
            signal.connect(self._touched)
        session.framed.connect(self._framed)
        session.waiting.connect(self.saved)

    @property
    def unsaved(self) -> bool:
        """Settings alone count only once there is a project file to keep them in."""
        if not self._session.is_open:
            return False
        saved, has_file = self._saved, self.path is not None
        return saved is None or _content(saved, has_file) != _content(self._project(), has_file)

    def file_holding(self, run: "Run") -> Path | None:
        """The project file, if it has the samples and crops that `run` used."""
        held = self._saved and set(run.collections) <= set(self._saved.revisions)
        return self.path if held else None

    @staticmethod
    def recent() -> list[str]:
        stored = QSettings().value("recent", [], list)
        return [str(path) for path in stored] if isinstance(stored, list) else []

    def open(self, request: Request, refused: Refused, confirm: Confirm) -> None:
        """Open a dataset or project, or add a database. If that fails, open work stays as it is.

        `confirm` is asked before work that was done meanwhile is given up.
        """
        asked_about = self._work()

        def finish(opened: Opened) -> None:
            if request.adds:
                self._add(opened.project.collection)
            elif request.lost:
                self._found(request.lost, opened.project.collection)
            elif self.unsaved and self._work() != asked_about:
                confirm(partial(self._show, request, opened))
            else:
                self._show(request, opened)

        title = f"Opening {Path(request.spec.dataset).name}"
        model = detector_model()
        start = self._jobs.enqueue if request.adds else self._jobs.replace
        start("open", lambda job: request.open(model, job.callback), finish, refused, title)

    def save(
        self,
        path: Path,
        then: Callable[[], object] = lambda: None,
        refused: Refused | None = None,
        *,
        overwrite: bool = False,
    ) -> None:
        """`refused` gets `ChangedElsewhere`, unless another program's save is to be overwritten."""
        project = self._project()

        def write(job: Job) -> None:
            with self._writing, locked(path):
                if not overwrite and path.resolve() in self._stamps:
                    require_unchanged(path, self._stamps[path.resolve()])
                self._write(job, project, path)
                self._stamps[path.resolve()] = stamp_of(path)

        def finish(_: None) -> None:
            if any(self._session.database_of(own.collection) for own in project.databases):
                self.path, self._saved = path, project
                self._touched()
            self._remember(str(path))
            self.saved.emit(f"Saved {path}")
            then()

        self._jobs.enqueue(f"save {path}", write, finish, refused)

    def close(self) -> None:
        """Call once all jobs have ended and the user has settled any unsaved work."""
        self._autosave.stop()
        self.recovery.discard()

    def _work(self) -> object:
        return self._session.is_open and (
            [database.collection for database in self._session.databases],
            self._runs.own,
            self._session.settings,
        )

    def _add(self, collection: Collection) -> None:
        session = self._session
        places = [database.collection.source.locations for database in session.databases]
        if collection.source.locations in places:
            name = session.names[places.index(collection.source.locations)]
            self._jobs.refused.emit(f"The project has these images already, as {name}.")
        else:
            session.add(collection)

    def _found(self, lost: Database, collection: Collection) -> None:
        """Every revision of the database gets the images, so that its runs have them too."""
        session = self._session
        if session.database_of(lost.collection) is None:
            return

        @cache
        def moved(old: Collection) -> Collection:
            if old is lost.collection and old.revision == collection.revision:
                return collection
            return replace(old, source=collection.source) if lost.holds(old) else old

        assert self._unopened is not None
        kept = [replace(r, collections=[*map(moved, r.collections)]) for r in self._unopened.runs]
        self._unopened = replace(self._unopened, runs=kept)
        self._runs.move(moved)
        found = partial(replace, collection=collection)
        session.set_databases([found(d) if d.holds(collection) else d for d in session.databases])
        session.switch(collection)

    def _show(self, request: Request, opened: Opened) -> None:
        spec, project = request.spec, opened.project
        file = Path(spec.dataset).absolute() if spec.from_project else None
        recovered = file is not None and self.recovery.holds(file)
        self.recovery.discard()
        files_of_last = self._saved.score_files if self.path and self._saved else ()
        self.path = self.recovery.adopt(file) if file and recovered else file
        if self.path:
            self._stamps[self.path.resolve()] = project.based_on if recovered else opened.stamp
        self._unopened = project.unopened
        self._session.open(
            project.collection, project.settings, project.listed, keep_methods=file is None
        )
        self._runs.restart(project.runs, project.unopened.last_number)
        self._saved = None if recovered or request.relink or request.update else self._project()
        self._scores.restart(project.score_files, files_of_last)
        if self._saved:
            # Score files that were open already are not yet in a project's file.
            kept = project.score_files if file else self._scores.results
            self._saved = replace(self._saved, score_files=kept)
        if not (recovered or spec.test or (project.collection.source.synthetic and not file)):
            self._remember(str(file or project.settings.dataset))
        self._touched()
        if project.unopened.notes:
            self._jobs.refused.emit(" ".join(project.unopened.notes))

    def _framed(self, before: Collection) -> None:
        if self._saved and self._saved.collection is before and self.path is None:
            self._saved = self._saved.with_collection(self._session.collection)
            self._touched()

    def _project(self) -> "Project":
        from tdcs_gui.project.project import Project

        assert self._unopened is not None
        session, databases = self._session, self._session.databases
        settings = session.experiment
        if len(databases) > 1:
            # The methods that need colour stay, for the other databases.
            settings = session.experiment_on(Database(session.collection, tuple(settings.crops)))
        return Project(
            session.collection,
            settings,
            self._runs.own,
            databases,
            unopened=self._unopened,
            score_files=self._scores.results,
        )

    def _write(self, job: Job, project: "Project", path: Path) -> None:
        from tdcs_gui.project.project import save_project

        with self._writing:
            job.callback(0, 0, "Saving")
            save_project(project, path, job.callback)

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
            origin = self.path
            stamp = self._stamps.get(origin.resolve()) if origin else None
            project = replace(self._project(), based_on=stamp)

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

            self._jobs.replace(
                "autosave", lambda job: self._write(job, project, file), pace, refused
            )

    def _remember(self, path: str) -> None:
        others = [other for other in self.recent() if other != path]
        QSettings().setValue("recent", [path, *others][:_MOST_RECENT])


def _content(project: "Project", with_settings: bool) -> object:
    """What a save would keep. Which database is on show is no part of that."""
    databases = project.databases
    work = [(own.collection, own.name) for own in databases], [*project.runs, *project.score_files]
    shared = project.settings.on_images([""]).with_answers(Answers())
    return (databases, replace(shared, crops=(), split="", by=""), work) if with_settings else work
