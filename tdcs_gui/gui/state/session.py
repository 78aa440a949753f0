"""The open dataset, its edits and the settings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from tdcs_gui.core.errors import InputError
from tdcs_gui.data.collection import DEFAULT_CROP_SET, Collection, Sample
from tdcs_gui.data.crops import CropSet
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.gui.jobs import Job, Jobs
from tdcs_gui.gui.state.survey import Survey, survey

#: Edits in quick succession are decoded once.
_SETTLE_MILLISECONDS = 120


class _Edit(QUndoCommand):
    def __init__(self, session: "Session", text: str, after: Collection, crop_set: str) -> None:
        super().__init__(text)
        self._session = session
        self._states = (session.collection, session.crop_set_name), (after, crop_set)

    def undo(self) -> None:
        self._session.show(*self._states[0])

    def redo(self) -> None:
        self._session.show(*self._states[1])


class Session(QObject):
    #: Another dataset or project was opened.
    opened = Signal()
    #: The samples, the crops or the chosen crop set changed.
    edited = Signal()
    settings_changed = Signal()
    #: `survey` or `survey_problem` changed.
    surveyed = Signal()
    selection_changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self._collection: Collection | None = None
        self._samples: dict[str, Sample] = {}
        self.undo_stack = QUndoStack(self)
        self.settings = Experiment("")
        self.crop_set_name = DEFAULT_CROP_SET
        self.compare_crop_sets = False
        #: The decoded images and their split. They trail an edit by a moment.
        self.survey: Survey | None = None
        self.survey_problem = ""
        #: Keys of the selected samples, the one on show first.
        self.selection: list[str] = []
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MILLISECONDS)
        self._settle.timeout.connect(self._start_survey)

    @property
    def is_open(self) -> bool:
        return self._collection is not None

    @property
    def collection(self) -> Collection:
        assert self._collection is not None
        return self._collection

    @property
    def crop_set(self) -> CropSet:
        return self.collection.crop_sets[self.crop_set_name]

    @property
    def sample(self) -> Sample:
        """The sample on show."""
        return self._samples[self.selection[0]]

    @property
    def settled(self) -> bool:
        return not self._settle.isActive() and not self._jobs.active("survey")

    @property
    def experiment(self) -> Experiment:
        """The settings, with the crop sets to train on."""
        others = [name for name in self.collection.crop_sets if name != self.crop_set_name]
        return replace(self.settings, crops=(self.crop_set_name, *others * self.compare_crop_sets))

    def find(self, key: str) -> Sample | None:
        return self._samples.get(key)

    def open(self, collection: Collection, settings: Experiment) -> None:
        self._jobs.cancel("survey", "find boxes", "find eyes", "edit", "train")
        self.undo_stack.clear()
        self.settings = replace(settings, crops=(), over=())
        self.compare_crop_sets = len(settings.crops) > 1
        self.survey, self.survey_problem, self.selection = None, "", []
        self._adopt(collection, next(iter(settings.crops), ""))
        self._start_survey()
        self.opened.emit()

    def edit(self, text: str, collection: Collection, crop_set: str | None = None) -> None:
        """Make an undoable change, optionally moving to another crop set."""
        self.undo_stack.push(_Edit(self, text, collection, crop_set or self.crop_set_name))

    def show(self, collection: Collection, crop_set: str) -> None:
        self._adopt(collection, crop_set)
        self._settle.start()
        self.edited.emit()

    def configure(self, **changes: Any) -> None:
        settings = replace(self.settings, **changes)
        if settings != self.settings:
            self.settings = settings
            if changes.keys() & {"size", "split", "seed", "preprocess", "repeats"}:
                self._settle.start()
            self.settings_changed.emit()

    def set_comparing_crop_sets(self, compare: bool) -> None:
        self.compare_crop_sets = compare
        self.settings_changed.emit()

    def select(self, keys: Sequence[str]) -> None:
        if keys and list(keys) != self.selection:
            self.selection = list(keys)
            self.selection_changed.emit()

    def _adopt(self, collection: Collection, crop_set: str) -> None:
        if self._collection is None or collection.samples is not self._collection.samples:
            self._samples = {sample.key: sample for sample in collection.samples}
        self._collection = collection
        self.crop_set_name = (
            crop_set if crop_set in collection.crop_sets else next(iter(collection.crop_sets))
        )
        kept = [key for key in self.selection if key in self._samples]
        self.selection = kept or [collection.samples[0].key]

    def _start_survey(self) -> None:
        self._settle.stop()
        collection, earlier = self.collection, self.survey
        spec = replace(self.settings, crops=(self.crop_set_name,))

        def work(job: Job) -> Survey:
            return survey(collection, spec, earlier, job.watch)

        self._jobs.start("survey", work, self._surveyed, self._survey_refused, "Reading images")

    def _surveyed(self, result: Survey) -> None:
        self.survey, self.survey_problem = result, result.split_problem
        self.surveyed.emit()

    def _survey_refused(self, error: InputError) -> None:
        self.survey, self.survey_problem = None, str(error)
        self.surveyed.emit()
