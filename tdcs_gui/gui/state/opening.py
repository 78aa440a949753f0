"""The slow part of opening a dataset or a project, away from the window's thread."""
# ruff: noqa: PLC0415 - the slow imports wait until the window is up

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Callback
from tdcs_gui.data.collection import Collection
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.project.database import Database, names_of
from tdcs_gui.system.file_guard import Stamp, stamp_of

if TYPE_CHECKING:
    from tdcs_gui.data.changes import Changes
    from tdcs_gui.project.project import Project


class SourcesChanged(InputError):  # noqa: N818
    def __init__(self, what: str, changes: "Changes") -> None:
        super().__init__(f"The project's images are no longer as they were: {what}.")
        #: Of the database that has changed for the worst.
        self.changes = changes


@dataclass(frozen=True)
class Opened:
    project: "Project"
    stamp: Stamp = None


@dataclass(frozen=True)
class Request:
    spec: Experiment
    relink: Sequence[str] | None = None
    #: Whether to take in changes of a project's images; None until the user has said.
    update: bool | None = None
    #: Whether the dataset joins the project that is open.
    adds: bool = False
    #: The database of the open project whose missing images are at `relink`.
    lost: Database | None = None

    def open(self, detector_model: Path | None, callback: Callback) -> Opened:
        from tdcs_gui.api.datasets import collection_of
        from tdcs_gui.project.project import Project, load_project, project_databases
        from tdcs_gui.project.sources import found_again

        if self.lost:
            database = found_again(self.lost, self.relink or (), callback)
            project = Project(database.collection, self.spec, listed=[database])
            return Opened(self._up_to_date(project, detector_model, callback))
        if not self.spec.from_project:
            collection = collection_of(self.spec, callback)
            _require_one_image(collection, callback)
            return Opened(Project(collection, self.spec.on_images(collection.source.locations)))
        stamp = stamp_of(path := Path(self.spec.dataset))
        moved = ""
        if self.relink:
            # With no images found at all, the user was asked for those that were last on show.
            names, shown = project_databases(path)
            moved = names[shown]
        project = load_project(path, self.relink, callback, moved)
        return Opened(self._up_to_date(project, detector_model, callback), stamp)

    def _up_to_date(self, project: "Project", model: Path | None, callback: Callback) -> "Project":
        from tdcs_gui.data.updating import read_anew

        if self.update is False:
            return project
        databases = project.databases
        named = zip(names_of(databases), databases, strict=True)
        changed = [(name, own, found) for name, own in named if (found := own.changes(callback))]
        if changed and not self.update:
            texts = (f"in {name}, " * (len(databases) > 1) + str(c) for name, _, c in changed)
            worst = max((changes for *_, changes in changed), key=lambda changes: changes.mislead)
            raise SourcesChanged("; ".join(texts), worst)
        for _, database, _ in changed:
            answers = database.collection.origin.answers.joined(self.spec.answers)
            collection, _ = read_anew(database.collection, answers, model, callback)
            project = project.with_collection(collection)
        return project


def _require_one_image(collection: Collection, callback: Callback) -> None:
    for sample in collection.samples[:-1]:
        callback(0, 0, "Looking for a readable image")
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
