"""The project's databases, the one on show, its edits, and the settings."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from tdcs_gui.core.errors import InputError
from tdcs_gui.data.collection import DEFAULT_CROP_SET, Collection, Sample
from tdcs_gui.data.images.crops import CropSet
from tdcs_gui.experiment.inputs import Input
from tdcs_gui.experiment.networks import detector_setting
from tdcs_gui.experiment.spec import AUTO, Experiment
from tdcs_gui.gui.jobs import Job, Jobs
from tdcs_gui.gui.state.overview import Overview, overview
from tdcs_gui.gui.state.preferences import detector_model, with_network
from tdcs_gui.project.database import Database, is_own_split, names_of, with_own_settings

if TYPE_CHECKING:
    from tdcs_gui.data.faces.framing import Framing

#: The lane of the job that decides how a new dataset's photos are cropped.
FRAMING = "framing"
#: Edits in quick succession are decoded once.
_SETTLE_MILLISECONDS = 120


class _Edit(QUndoCommand):
    def __init__(self, session: "Session", text: str, after: Collection, crop_set: str) -> None:
        super().__init__(text)
        self._session = session
        self._states = (session.collection, session.crop_set_name), (after, crop_set)

    def undo(self) -> None:
        self._show(*self._states[0])

    def redo(self) -> None:
        self._show(*self._states[1])

    def _show(self, collection: Collection, crop_set: str) -> None:
        """An edit of another database is undone in sight."""
        self._session.switch(collection)
        self._session.show(collection, crop_set)


class _Removal(QUndoCommand):
    def __init__(self, session: "Session", index: int) -> None:
        super().__init__(f"Remove {session.names[index]}")
        self._session, self._index, self._database = session, index, session.databases[index]

    def undo(self) -> None:
        databases = self._session.databases
        databases.insert(self._index, self._database)
        self._session.set_databases(databases)

    def redo(self) -> None:
        session, removed = self._session, self._database
        self._database = next(own for own in session.databases if own.holds(removed.collection))
        session.set_databases([own for own in session.databases if own != self._database])


class Session(QObject):
    #: Another dataset or project was opened, or another of its databases is on show.
    opened = Signal()
    #: A database was added, removed, renamed or found, or another is on show.
    databases_changed = Signal()
    #: The samples, the crops or the chosen crop set changed.
    edited = Signal()
    settings_changed = Signal()
    #: `overview` or `overview_problem` changed.
    overview_changed = Signal()
    selection_changed = Signal()
    #: The photos of a new dataset were cropped, which is no edit. It gives the collection before.
    framed = Signal(object)
    #: Something is put off until the photos are cropped.
    waiting = Signal(str)

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self._collection: Collection | None = None
        #: The entry of the one on show is only brought up to date by `databases`.
        self._listed: list[Database] = []
        self._samples: dict[str, Sample] = {}
        self.undo_stack = QUndoStack(self)
        self.settings = Experiment("")
        self.crop_set_name = DEFAULT_CROP_SET
        self.compare_crop_sets = False
        #: The decoded images and their split. They trail an edit by a moment.
        self.overview: Overview | None = None
        self.overview_problem = ""
        #: Keys of the selected samples, the one on show first.
        self.selection: list[str] = []
        #: A crop set that was chosen for the user, and why.
        self._chosen_framing: tuple[CropSet | None, str] = None, ""
        #: What waits for that decision; None once it is made.
        self._once_framed: list[Callable[[], object]] | None = None
        jobs.changed.connect(self._notice_cancelled_framing)
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MILLISECONDS)
        self._settle.timeout.connect(self._start_overview)

    @property
    def is_open(self) -> bool:
        return self._collection is not None

    @property
    def collection(self) -> Collection:
        assert self._collection is not None
        return self._collection

    @property
    def databases(self) -> list[Database]:
        """Of the project, in order. One whose framing is undecided has the crop set "auto"."""

        def shown(own: Database) -> Database:
            color = self.overview.summary.color if self.overview else own.color
            settings = replace(self.settings, crops=self._crops)
            return replace(own.as_set(self.collection, settings), color=color)

        return [shown(own) if own.holds(self.collection) else own for own in self._listed]

    @property
    def names(self) -> list[str]:
        return names_of(self._listed)

    @property
    def name(self) -> str:
        """Of the database on show."""
        shown = (own.holds(self.collection) for own in self._listed)
        return next(compress(self.names, shown))

    def database_of(self, collection: Collection) -> Database | None:
        return next((own for own in self.databases if own.holds(collection)), None)

    @property
    def crop_set(self) -> CropSet:
        return self.collection.crop_sets[self.crop_set_name]

    @property
    def sample(self) -> Sample:
        """The sample on show."""
        return self._samples[self.selection[0]]

    @property
    def settled(self) -> bool:
        return not (self._settle.isActive() or self._jobs.active("overview") or self.is_framing)

    @property
    def is_framing(self) -> bool:
        return self._once_framed is not None

    @property
    def framing_note(self) -> str:
        """Why the crop set on show was chosen, as long as the user has not changed it."""
        crop_set, why = self._chosen_framing
        return why if crop_set is self.crop_set else ""

    @property
    def experiment(self) -> Experiment:
        """The settings, with the crop sets to train on and the methods that suit the images."""
        spec = self.experiment_on(Database(self.collection, self._crops))
        if self.is_framing or self.overview is None:
            return spec
        from tdcs_gui.experiment.variants import suited  # noqa: PLC0415 - slow to import

        return suited(spec, color=self.overview.summary.color)

    def experiment_on(self, database: Database) -> Experiment:
        """The settings on any of the databases, with all the methods."""
        spec = with_own_settings(with_network(self.settings), database)
        if database.crops == (AUTO,):
            spec = replace(spec, detector_model=detector_setting(detector_model()))
        return spec if database.holds(self.collection) else _on(spec, database.collection)

    @property
    def _crops(self) -> tuple[str, ...]:
        if self.is_framing:
            return (AUTO,)
        others = [name for name in self.collection.crop_sets if name != self.crop_set_name]
        return (self.crop_set_name, *others * self.compare_crop_sets)

    def find(self, key: str) -> Sample | None:
        return self._samples.get(key)

    def open(
        self,
        collection: Collection,
        settings: Experiment,
        databases: Sequence[Database] = (),
        *,
        keep_methods: bool,
    ) -> None:
        """Show `collection`, which is one of the `databases` if there are any."""
        self._jobs.cancel("train")
        self.undo_stack.clear()
        methods = self.settings.methods if keep_methods else settings.methods
        self.settings = replace(settings, crops=(), over=(), methods=methods, database="")
        self._listed = list(databases or [Database(collection)])
        self._take_up(collection, settings.crops)

    def add(self, collection: Collection) -> None:
        """Add a database to the project, and show it."""
        from tdcs_gui.experiment.variants import default_methods  # noqa: PLC0415 - slow to import

        colors = (own.color and not own.collection.source.features for own in self.databases)
        if not self.settings.methods and any(colors):
            # Otherwise a study would lose the colour methods whenever a gray database is on show.
            self.configure(methods=default_methods(color=True))
        usual = (own.split for own in self.databases if not is_own_split(own.split))
        self._listed = [*self.databases, Database(collection, split=next(usual, "auto"))]
        self.switch(collection)

    def switch(self, collection: Collection) -> None:
        """Show the database that this is a revision of. A run that is under way goes on."""
        if collection.lineage is not self.collection.lineage:
            self._listed = self.databases
            database = next(own for own in self._listed if own.holds(collection))
            settings = with_own_settings(self.settings, database)
            self.settings = replace(_on(settings, database.collection), crops=())
            self._take_up(database.collection, database.crops)
            self.databases_changed.emit()

    def remove(self, index: int) -> None:
        """It can be undone."""
        self.undo_stack.push(_Removal(self, index))

    def set_databases(self, databases: Sequence[Database]) -> None:
        """If the one on show is not among them, the first whose images are there is shown."""
        if not any(own.holds(self.collection) for own in databases):
            self.switch(next(own for own in databases if not own.missing).collection)
        self._listed = list(databases)
        if self.overview:
            # Its name may have changed.
            self._overview_ready(self.overview)
        self.databases_changed.emit()

    def _take_up(self, collection: Collection, crops: Sequence[str]) -> None:
        self._once_framed = None
        self._jobs.cancel(FRAMING, "overview", "find boxes", "find eyes", "edit", "reread")
        self.compare_crop_sets = len(crops) > 1
        self.overview, self.overview_problem, self.selection = None, "", []
        self._adopt(collection, next(iter(crops), ""))
        if set(crops) <= {AUTO} - collection.crop_sets.keys():
            self._start_framing()
        self._start_overview()
        self.opened.emit()

    def once_framed(self, action: Callable[[], object]) -> None:
        """Call `action` now, or when the photos are cropped; never, if that is cancelled."""
        if self._once_framed is None:
            action()
        else:
            self._once_framed.append(action)
            self.waiting.emit("This starts as soon as the faces are found")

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
            if _what_the_overview_shows(settings) != _what_the_overview_shows(self.settings):
                self._settle.start()
            if settings.split != self.settings.split and not is_own_split(settings.split):
                shared = partial(replace, split=settings.split)
                self._listed = [d if is_own_split(d.split) else shared(d) for d in self._listed]
            self.settings = settings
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

    def _start_framing(self) -> None:
        collection, model = self.collection, detector_model()

        def work(job: Job) -> "Framing":
            from tdcs_gui.data.faces.framing import choose_framing  # noqa: PLC0415 - slow to import

            return choose_framing(collection, model, job.callback)

        if collection.source.encoded:
            done = partial(self._use_framing, str(model or ""))
            self._jobs.replace(FRAMING, work, done, title="Finding faces")
            self._once_framed = []

    def _use_framing(self, model: str, framing: "Framing") -> None:
        actions, self._once_framed = self._once_framed or [], None
        before = after = self.collection
        if framing.crop_set != before.origin.crop_sets.get(framing.name):
            from tdcs_gui.data.faces.autocrop import with_found_crops  # noqa: PLC0415 - slow to import

            word = AUTO if framing.name in before.origin.crop_sets else "align"
            crop_set = replace(framing.crop_set, options={"crop": word, "detector_model": model})
            meanwhile = before.crop_sets.get(framing.name)
            if meanwhile and meanwhile is not before.origin.crop_sets.get(framing.name):
                crop_set = with_found_crops(meanwhile, crop_set.crops)
            # The first set is the one that a script gets.
            others = {name: s for name, s in before.crop_sets.items() if name != framing.name}
            after = before.edited(crop_sets={framing.name: crop_set, **others})
        if self.undo_stack.count() and after is not before:
            self.edit("Auto-align", after, framing.name)
        else:
            self.show(after, framing.name)
            self.framed.emit(before)
        self._chosen_framing = self.crop_set, framing.why
        self._start_overview()
        for action in actions:
            action()

    def _notice_cancelled_framing(self) -> None:
        if self.is_framing and not self._jobs.active(FRAMING):
            self._once_framed = None
            self._chosen_framing = (
                self.crop_set,
                "The search for faces was stopped; Auto-align starts it again.",
            )
            self._start_overview()

    def _start_overview(self) -> None:
        self._settle.stop()
        if self.is_framing:
            return
        collection, earlier = self.collection, self.overview
        spec = replace(self.settings, crops=(self.crop_set_name,), methods=())

        def work(job: Job) -> Overview:
            return overview(collection, spec, earlier, job.callback)

        self._jobs.replace(
            "overview", work, self._overview_ready, self._overview_refused, "Reading images"
        )

    def _overview_ready(self, result: Overview) -> None:
        named = replace(result, summary=replace(result.summary, name=self.name))
        self.overview, self.overview_problem = named, result.split_problem
        self.overview_changed.emit()

    def _overview_refused(self, error: InputError) -> None:
        self.overview, self.overview_problem = None, str(error)
        self.overview_changed.emit()


def _on(settings: Experiment, collection: Collection) -> Experiment:
    return settings.on_images(collection.source.locations).with_answers(collection.origin.answers)


def _what_the_overview_shows(settings: Experiment) -> object:
    from tdcs_gui.data.protocols.registry import Sampling  # noqa: PLC0415 - slow to import

    try:
        sampling: object = Sampling.parse(settings.split, settings.repeats, settings.seed)
    except InputError as error:
        sampling = str(error)
    return Input.offered_by(settings), sampling
