"""The model in use, and the edits of its gallery."""
# ruff: noqa: PLC0415 - the slow imports wait until the window is up

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.wording import counted
from tdcs_gui.data.collection import Collection
from tdcs_gui.data.images.decoding import VIDEO_SUFFIXES
from tdcs_gui.experiment.networks import detector_setting
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.gui.jobs import Job, Jobs, Refused
from tdcs_gui.gui.state.model_copy import ModelCopy
from tdcs_gui.gui.state.preferences import detector_model, network_problem, with_network
from tdcs_gui.gui.state.recovery import Recovery, origin_of
from tdcs_gui.gui.state.session import Session
from tdcs_gui.gui.state.viewing import Viewing, Wanted
from tdcs_gui.system.file_guard import Stamp, stamp_of

if TYPE_CHECKING:
    from tdcs_gui.recognition.model import Model

#: The lane that trains or opens the next model.
_NEXT = "model"
#: Enrolments and saves take turns in this lane, so that each sees the result of the one before.
_CHANGES = "model changes"
_NO_MODEL = "To recognise a photo or a video, first train or open a model."
#: By whether the test images were left out.
_SEEN = {
    True: "",
    False: "The model was trained on it: leave out the test images for a fair try.",
    None: "The model may have been trained on it.",
}

Work = Callable[[Job], "Model"]


class Recognition(QObject):
    #: The user asked for something, so messages about earlier requests are out of date.
    requested = Signal()
    changed = Signal()
    announced = Signal(str)

    def __init__(self, jobs: Jobs, session: Session) -> None:
        super().__init__(jobs)
        self._jobs, self._session = jobs, session
        session.opened.connect(self._forget_split)
        self.model: Model | None = None
        #: It answers beside the first, and takes the same edits, but is never saved.
        self.second: Model | None = None
        self.viewing = Viewing(jobs)
        #: Whether the model was trained, or its people were changed, since it was last saved.
        self.unsaved = False
        #: The file that the model came from, or was last saved to.
        self.path: Path | None = None
        self.copy = ModelCopy(jobs)
        #: Each file as this window last read or wrote it, with the state of this model then.
        self._seen: dict[Path, tuple[Stamp, Model | None]] = {}
        #: Whether the open dataset's test images were left out of the training; None if unknown.
        self._held_out: bool | None = None
        self._when_quiet: Callable[[], object] | None = None

    @property
    def at_risk(self) -> bool:
        """Whether closing now would lose a model, an enrolment or a save."""
        return self.unsaved or self._jobs.busy(_CHANGES) or self._jobs.awaited(_NEXT)

    def when_quiet(self, then: Callable[[], object]) -> None:
        """Call `then` once no enrolment or save is under way, unless a later call replaces it."""

        def attempt() -> None:
            if self._when_quiet is not then:
                return
            if self._jobs.awaited(_NEXT):
                self._jobs.after(_NEXT, attempt)
            elif self._jobs.busy(_CHANGES):
                self._jobs.after(_CHANGES, attempt)
            else:
                self._when_quiet = None
                then()

        self._when_quiet = then
        attempt()

    def when_edited(self, then: Callable[[], object]) -> None:
        """Call `then` after the edits that are under way."""
        # A model that is on its way gets the edit, which would else go with the one it replaces.
        self._jobs.after(_NEXT, partial(self._jobs.after, _CHANGES, then))

    def train(self, method: str, *, hold_out_test: bool) -> None:
        def start() -> None:
            if work := self._training(method, hold_out=hold_out_test):
                self._replace(work, partial(self._use_trained, hold_out_test), "Training the model")

        self._session.once_framed(start)

    def train_on_recording(self, folder: Path, method: str) -> None:
        """The open dataset stays as it is."""
        # Only YuNet finds the eyes well enough to align on.
        crop = "align" if detector_model() else "detect"
        if work := self._work_for(Experiment(str(folder), [method], crops=[crop]), None):
            self._replace(work, partial(self._use_trained, None), "Training the model")

    def train_second(self, method: str) -> None:
        """Train it on the open dataset, with the test images left out unless the first had them."""

        def start() -> None:
            if work := self._training(method, hold_out=self._held_out is not False):
                self._replace_second(work, "Training the second model")

        self._session.once_framed(start)

    def load_second(self, path: Path) -> None:
        self._replace_second(partial(_load, path), f"Opening {path.name}")

    def drop_second(self) -> None:
        self._use_second(None)

    def load(self, path: Path) -> None:
        """Open a model's file, or a recovery copy."""
        stamp = stamp_of(path)

        def use(model: "Model") -> None:
            recovered = Recovery.holds(path)
            self.path = origin_of(path) if recovered else path.resolve()
            if self.path:
                # Nothing is known of what happened to the original since the crash.
                self._seen[self.path] = None if recovered else stamp, model
            if recovered:
                self.copy.adopt(path)
            self._held_out = None
            self._hold(model, unsaved=recovered)

        self._replace(partial(_load, path), use, f"Opening {path.name}")

    def save(
        self, path: Path, then: Callable[[], object], refused: Refused, *, overwrite: bool = False
    ) -> None:
        """Save, keeping whoever was enrolled in the file elsewhere since this window saw it.

        If the file has become another model, `refused` gets `ChangedElsewhere`.
        """
        file = path.resolve()

        def start() -> None:
            assert self.model is not None
            model = self.model
            is_known = file in self._seen and not overwrite
            seen = self._seen[file] if is_known else (stamp_of(file), None)

            def work(job: Job) -> tuple["Model", Stamp]:
                from tdcs_gui.recognition.storage import save_merging

                return save_merging(model, path, *seen)

            def done(result: tuple["Model", Stamp]) -> None:
                saved, stamp = result
                self.path, self._seen[file] = file, (stamp, saved)
                self._hold(saved, unsaved=False)
                gained = len(saved.labels) - len(model.labels)
                merged = f", with {counted(gained, 'photo')} enrolled elsewhere" if gained else ""
                self.announced.emit(f"Saved {path}{merged}")
                self._jobs.after(_CHANGES, then)

            self._jobs.replace(_CHANGES, work, done, refused)

        self.requested.emit()
        self._jobs.after(_CHANGES, start)

    def look_at(self, files: Sequence[Path]) -> None:
        """Show one photo, verify two, or play a video."""
        if not self._may_look():
            return
        if len(files) == 1 and files[0].suffix.lower() in VIDEO_SUFFIXES:
            self.viewing.play(files[0])
        else:
            self.viewing.show([Wanted.file(file) for file in files])

    def play(self, camera: int) -> None:
        self.requested.emit()
        self.viewing.play(camera)

    def try_test_image(self) -> None:
        """Show one of the open dataset's test images, at random."""

        def start() -> None:
            collection, overview = self._session.collection, self._session.overview
            sides = overview.sides if overview else {}
            if not (tests := [s for s in collection.samples if sides.get(s.key) == "test"]):
                self._jobs.refused.emit("The split on the Experiment page leaves no test image.")
                return
            sample = random.choice(tests)
            is_own_test = (sample.pin or sample.side) == "test" and self._held_out is not None
            remark = f"A test image of {sample.person}. {_SEEN[is_own_test or self._held_out]}"
            wanted = Wanted(sample.path, partial(collection.source.picture, sample.path))
            self.viewing.show([wanted], remark.strip())

        if self._may_look():
            self._session.once_framed(start)

    def change(
        self,
        edit: Callable[["Model", Job], "Model"],
        title: str,
        news: Callable[[int], str],
        refused: Refused,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Edit the gallery, and the second model's too. `news` gets the number of images added."""

        def start() -> None:
            model, second = self.model, self.second
            if model is None:
                self._jobs.refused.emit(_NO_MODEL)
                return

            def work(job: Job) -> tuple["Model", "Model | None", str]:
                edited = edit(model, job)
                try:
                    return edited, second and edit(second, job), ""
                except InputError as error:
                    return edited, second, f", but not in the second model: {error}"

            def done(result: tuple["Model", "Model | None", str]) -> None:
                edited, other, exception = result
                self.second = other if self.second is second else self.second
                self._hold(edited, unsaved=True)
                self.announced.emit(news(len(edited.labels) - len(model.labels)) + exception)
                then()

            self._jobs.replace(_CHANGES, work, done, refused, title)

        self.requested.emit()
        self.when_edited(start)

    def close(self) -> None:
        """Call once all jobs have ended and the user has settled an unsaved model."""
        self.copy.discard()

    def _hold(self, model: "Model", *, unsaved: bool) -> None:
        self.model, self.unsaved = model, unsaved
        if unsaved:
            self.copy.keep(model, self.path)
        else:
            self.copy.discard()
        self._models_changed()

    def _forget_split(self) -> None:
        self._held_out = None

    def _models_changed(self) -> None:
        self.viewing.configure(models=tuple(filter(None, (self.model, self.second))))
        self.changed.emit()

    def _may_look(self) -> bool:
        self.requested.emit()
        if self.model is None:
            self._jobs.refused.emit(_NO_MODEL)
        return self.model is not None

    def _training(self, method: str, *, hold_out: bool) -> Work | None:
        session = self._session
        spec = replace(
            session.settings, methods=(method,), crops=(session.crop_set_name,),
            split=session.settings.split if hold_out else "auto",
        )  # fmt: skip
        return self._work_for(spec, session.collection, hold_out=hold_out)

    def _work_for(
        self, spec: Experiment, collection: Collection | None, *, hold_out: bool = False
    ) -> Work | None:
        """None, after saying so, if the method lacks its network."""
        spec = with_network(replace(spec, detector_model=detector_setting(detector_model())))
        if problem := network_problem(spec):
            self._jobs.refused.emit(problem)
            return None

        def work(job: Job) -> "Model":
            from tdcs_gui.api.models import train_model

            return train_model(
                spec, callback=job.callback, collection=collection, hold_out=hold_out
            )

        return work

    def _use_trained(self, held_out: bool | None, model: "Model") -> None:
        self.path, self._held_out = None, held_out
        self._hold(model, unsaved=True)

    def _use_second(self, model: "Model | None") -> None:
        self.second = model
        self._models_changed()

    def _replace_second(self, work: Work, title: str) -> None:
        self.requested.emit()
        self._jobs.replace("second model", partial(_ready, work), self._use_second, title=title)

    def _replace(self, work: Work, use: Callable[["Model"], None], title: str) -> None:
        def switch(model: "Model") -> None:
            # A camera goes on, so that a model of its own recording can be tried at once.
            if self.viewing.playback.source is None:
                self.viewing.clear()
            self._seen = {file: (stamp, None) for file, (stamp, _) in self._seen.items()}
            use(model)

        def done(model: "Model") -> None:
            self._jobs.after(_CHANGES, partial(switch, model))

        self.requested.emit()
        self._jobs.replace(_NEXT, partial(_ready, work), done, title=title)


def _load(path: Path, job: Job) -> "Model":
    from tdcs_gui.recognition.storage import load_model

    return load_model(path)


def _ready(work: Work, job: Job) -> "Model":
    """The model, with all loaded and learned that would else hold up the first frame."""
    from tdcs_gui.recognition.live_colors import colors_of

    import_module("tdcs_gui.recognition.watching")
    model = work(job)
    colors_of([model])
    model.identify(model.face_of(model.crops[0]))
    return model
