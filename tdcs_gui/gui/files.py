"""Opening, saving and closing, with the questions that they raise."""
# ruff: noqa: PLC0415 - the slow imports wait until the window is up

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from tdcs_gui.core.errors import InputError
from tdcs_gui.data.images.decoding import IMAGE_SUFFIXES, VIDEO_SUFFIXES
from tdcs_gui.data.reading import Answers, Unsettled
from tdcs_gui.experiment.spec import MODEL_SUFFIX, PROJECT_SUFFIX, Experiment
from tdcs_gui.gui.dialogs import prompts
from tdcs_gui.gui.dialogs.prompts import Button
from tdcs_gui.gui.model_files import ModelFiles
from tdcs_gui.gui.score_files import ScoreCommands
from tdcs_gui.gui.state.opening import Request, SourcesChanged
from tdcs_gui.gui.state.preferences import remember_network, set_detector_model
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.system.file_guard import ChangedElsewhere

_FILE_KINDS = (
    "tdcs", "tdcsmodel", "zip", "tar", "tgz", "gz", "bz2", "xz", "csv", "tsv", "txt", "lst", "mat",
    "npz", "npy",
)  # fmt: skip
_DATASET_FILES = (
    f"Projects, models, datasets and scores (*.{' *.'.join(_FILE_KINDS)});;All files (*)"
)


class Files:
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        self._parent, self._workspace = parent, workspace
        self.models = ModelFiles(parent, workspace)
        self.scores = ScoreCommands(parent, workspace)

    def open(self, path: str | Path, test: str | Path = "") -> None:
        request = Request(Experiment(str(path), test=str(test)))
        as_dataset = partial(self.settle_unsaved, partial(self._open, request))
        if Path(path).suffix.lower() in VIDEO_SUFFIXES:
            self._workspace.recognition.look_at([Path(path)])
        elif Path(path).suffix.lower() == MODEL_SUFFIX:
            self.models.open(Path(path))
        elif Path(path).is_file() and not (test or request.spec.from_project):
            self.scores.open_if_scores([Path(path)], as_dataset)
        else:
            as_dataset()

    def drop(self, paths: Sequence[Path]) -> None:
        """One or two photos are recognised. Anything else is opened."""
        if len(paths) <= 2 and all(path.suffix.lower() in IMAGE_SUFFIXES for path in paths):
            self._workspace.recognition.look_at(paths)
        elif len(paths) == 1:
            self.open(paths[0])
        else:
            advice = "Drop one dataset, project, model or video, one or two photos, or score files."
            self.scores.open_if_scores(paths, partial(self._workspace.jobs.refused.emit, advice))

    def choose_folder(self) -> None:
        if folder := prompts.ask_folder(self._parent, "Open a folder of faces"):
            self.open(folder)

    def choose_file(self) -> None:
        if file := prompts.ask_file(
            self._parent, "Open a project, model or dataset", _DATASET_FILES
        ):
            self.open(file)

    def choose_pair(self) -> None:
        train = prompts.ask_folder(self._parent, "Choose the folder or database to learn from")
        if train and (
            test := prompts.ask_folder(self._parent, "Choose the folder or database to test on")
        ):
            self.open(train, test)

    def show_catalogue(self) -> None:
        from tdcs_gui.gui.dialogs.catalogue_dialog import CatalogueDialog

        dialog = CatalogueDialog(self._parent, self._workspace.jobs)
        entry = dialog.chosen if dialog.exec() else None
        dialog.deleteLater()
        if entry is None:
            return
        if entry.kind == "dataset":
            self.open(entry.path)
        elif entry.kind == "detector":
            set_detector_model(entry.path)
            self._workspace.announced.emit("Auto-crop now uses YuNet")
        elif entry.kind == "network":
            session, chosen = self._workspace.session, Experiment("", network=str(entry.path))
            remember_network(chosen)
            session.configure(**chosen.network_settings)
            self._workspace.announced.emit(f"The Deep network method now uses {entry.title}")
        elif self._workspace.session.is_open:
            self._workspace.editing.import_boxes(entry.path)
        else:
            self._workspace.jobs.refused.emit(
                "Open the Georgia Tech photos first, then apply their boxes."
            )

    def save(self, then: Callable[[], object] = lambda: None, *, rename: bool = False) -> None:
        path = None if rename else self._workspace.documents.path
        stem = Path(self._workspace.session.collection.source.name).stem
        path = path or prompts.ask_save_path(self._parent, "Save project", stem, [PROJECT_SUFFIX])
        if path:
            self._save(path, then, overwrite=rename or self._workspace.documents.path is None)

    def show_reading(self) -> None:
        """Show how the open dataset was read, and read it again if the user changes that."""
        collection = self._workspace.session.collection
        answers = self._ask_reading(collection.source.locations, collection.origin.answers)
        if answers is not None:
            self.update(answers)

    def update(self, answers: Answers | None = None) -> None:
        """Read the open dataset's files again, keeping the edits."""
        workspace = self._workspace

        def refused(error: InputError) -> None:
            if not isinstance(error, Unsettled):
                workspace.jobs.refused.emit(str(error))
            elif (settled := self._ask_reading(error.locations, error.answers, error)) is not None:
                self.update(settled)

        def done(changes: str) -> None:
            workspace.announced.emit(f"Updated: {changes}" if changes else "Nothing has changed")

        session = workspace.session
        session.once_framed(
            lambda: workspace.editing.read_anew(
                answers or session.collection.origin.answers, refused, done
            )
        )

    def settle_unsaved(self, then: Callable[[], object]) -> None:
        """Call `then` once unsaved work is saved or given up; never, if the user cancels."""
        if self._workspace.documents.unsaved:
            question = "Save your crops, labels and runs as a project first?"
            prompts.ask_to_save(self._parent, question, self.save, then)
        else:
            then()

    def _save(self, path: Path, then: Callable[[], object], *, overwrite: bool) -> None:
        def refused(error: InputError) -> None:
            if not isinstance(error, ChangedElsewhere):
                self._workspace.jobs.refused.emit(str(error))
                return
            answers = copy, _ = "Save under another name…", "Replace it"
            question = f"{error} Replacing it loses what was saved there."
            if (answer := prompts.choose(self._parent, "Save project", question, answers)) == copy:
                self.save(then, rename=True)
            elif answer:
                self._save(path, then, overwrite=True)

        self._workspace.documents.save(path, then, refused, overwrite=overwrite)

    def _open(self, request: Request) -> None:
        self._workspace.documents.open(
            request, partial(self._refused, request), self.settle_unsaved
        )

    def _refused(self, request: Request, error: InputError) -> None:
        from tdcs_gui.project.missing import MissingImages

        if isinstance(error, Unsettled):
            if (answers := self._ask_reading(error.locations, error.answers, error)) is not None:
                self._open(replace(request, spec=request.spec.with_answers(answers)))
        elif isinstance(error, MissingImages):
            self._ask_new_place(request, error.locations)
        elif isinstance(error, SourcesChanged):
            self._offer_update(request, error)
        else:
            self._workspace.jobs.refused.emit(str(error))

    def _ask_reading(
        self, locations: Sequence[str], answers: Answers, question: Unsettled | None = None
    ) -> Answers | None:
        from tdcs_gui.gui.dialogs.import_dialog import ImportDialog

        dialog = ImportDialog(self._parent, self._workspace.jobs, locations, answers, question)
        accepted = dialog.exec()
        dialog.deleteLater()
        return dialog.answers if accepted else None

    def _offer_update(self, request: Request, error: SourcesChanged) -> None:
        answers = ["Update"] if error.changes.mislead else ["Update", "Keep as it was"]
        question = f"{error}\n\nUpdating keeps your runs, and each edit with its own image."
        if answer := prompts.choose(self._parent, "The images have changed", question, answers):
            self._open(replace(request, update=answer == "Update"))

    def _ask_new_place(self, request: Request, missing: Sequence[str]) -> None:
        question = f"The project's images are not at {' and '.join(missing)}. Find them?"
        if (
            prompts.ask(self._parent, "Images not found", question, Button.Open | Button.Cancel)
            != Button.Open
        ):
            return
        places = []
        for old in map(Path, missing):
            is_file = old.suffix[1:].lower() in _FILE_KINDS
            place = (prompts.ask_file if is_file else prompts.ask_folder)(
                self._parent, f"Where is {old.name} now?"
            )
            if place is None:
                return
            places.append(str(place))
        self._open(replace(request, relink=places))
