"""A project: sources, crops, settings and every run, in one versioned file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import TypeVar

from msgspec import structs

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.data.changes import Changes
from tdcs_gui.data.collection import Collection
from tdcs_gui.data.dataset import check_size
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.scores.result import FileResult
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.experiment.studies.result import StudyResult
from tdcs_gui.experiment.studies.settings import with_methods
from tdcs_gui.experiment.sweep_result import SweepResult
from tdcs_gui.experiment.variants import suited
from tdcs_gui.project.database import Database, chosen_database, with_own_settings
from tdcs_gui.project.format import RECORDS
from tdcs_gui.project.history import Outcome, Run
from tdcs_gui.project.missing import MissingImages
from tdcs_gui.project.score_files import restore_score_file, store_score_file
from tdcs_gui.project.stored_databases import open_database, store_database, stored_names
from tdcs_gui.project.unopened import (
    Unopened,
    UnopenedRun,
    plug_ins,
    run_note,
    settings_notes,
    why_missing,
    without_missing,
)
from tdcs_gui.storage.conversion import require_whole
from tdcs_gui.storage.formats import PROJECT
from tdcs_gui.storage.schemas import project as schema
from tdcs_gui.storage.schemas.database import Database as StoredDatabase
from tdcs_gui.system.file_guard import Stamp

Stored = TypeVar("Stored", schema.SettingsOnly, schema.Outline, schema.Project)


@dataclass(frozen=True)
class Project:
    #: Of the database on show.
    collection: Collection
    settings: Experiment
    runs: Sequence[Run] = ()
    #: All its databases in order. For the one on show, the two fields above count.
    listed: Sequence[Database] = ()
    based_on: Stamp = None
    unopened: Unopened = field(default_factory=Unopened)
    score_files: Sequence[FileResult] = ()

    @property
    def databases(self) -> list[Database]:
        return [
            own.as_set(self.collection, self.settings) if own.holds(self.collection) else own
            for own in self.listed or [Database(self.collection)]
        ]

    @property
    def revisions(self) -> list[Collection]:
        """The current samples and crops, then the others that runs were made from."""
        runs: list[Run | UnopenedRun] = [*self.runs, *self.unopened.runs]
        used = (collection for run in runs for collection in run.collections)
        return list(dict.fromkeys([*(own.collection for own in self.databases), *used]))

    def index_of(self, collection: Collection) -> int:
        """Of the database that this is a revision of."""
        held = [own.holds(collection) for own in self.listed]
        return held.index(True) if len(held) > 1 else 0

    def with_collection(self, collection: Collection) -> "Project":
        """With this as the current revision of its database."""
        listed = [
            replace(d, collection=collection) if d.holds(collection) else d for d in self.databases
        ]
        return replace(
            self, collection=listed[self.index_of(self.collection)].collection, listed=listed
        )


def save_project(project: Project, path: Path, callback: Callback = no_callback) -> None:
    databases = project.databases
    revisions: list[list[Collection]] = [[] for _ in databases]
    for collection in project.revisions:
        revisions[project.index_of(collection)].append(collection)
    for database in databases:
        database.collection.protect(path)

    def used(collection: Collection) -> schema.RevisionUsed:
        at = project.index_of(collection)
        return schema.RevisionUsed(database=at, revision=revisions[at].index(collection))

    stored = schema.Project(
        databases=[
            store_database(database, own, path, callback)
            for database, own in zip(databases, revisions, strict=True)
        ],
        settings=RECORDS.store(project.unopened.put_back(project.settings)),
        runs=_store_runs(project, used),
        based_on=project.based_on,
        score_files=tuple(map(store_score_file, project.score_files)),
        shown=project.index_of(project.collection),
    )
    PROJECT.write(path, stored)


def project_databases(path: Path) -> tuple[list[str], int]:
    """The names of its databases, and the index of the one that the window showed."""
    stored = _read(path, schema.SettingsOnly)
    return stored_names(stored.databases), stored.shown


def project_settings(path: Path, database: str = "", *, suit: bool = True) -> Experiment:
    """The settings that were last in use, as an experiment on one database of this project.

    With `suit`, the methods that need colour are left out if its images are gray.
    """
    stored = _read(path, schema.SettingsOnly)
    own = stored.databases[chosen_database(path, stored_names(stored.databases), database)]
    settings: Experiment = RECORDS.restore(stored.settings)
    settings = replace(with_own_settings(settings, own), database=database)
    usable = without_missing(settings)
    if suit and not own.color:
        usable = with_methods(usable, suited(usable, color=False).methods)
    # With none of its methods left, running it must fail and not turn to the default methods.
    return (usable if usable.methods else settings).on_project(path)


def project_collection(
    path: Path,
    revision: str = "",
    relink: Sequence[str] | None = None,
    callback: Callback = no_callback,
    database: str = "",
) -> Collection:
    """The samples and crops as they are now, or as an earlier run saw them. No result is read.

    They are refused if they no longer belong to the images.
    """
    stored = _read(path, schema.Outline)
    if revision:
        at, index = _find_revision(stored.databases, revision)
    else:
        at, index = chosen_database(path, stored_names(stored.databases), database), 0
    opened, revisions = open_database(path, stored.databases[at], relink, callback)
    if opened.missing:
        raise opened.missing
    opened = replace(opened, collection=revisions[index])
    notes = [run_note(run, cause) for run in stored.runs if (cause := why_missing(run.methods))]
    notes += settings_notes(RECORDS.restore(stored.settings))
    return _sound(opened.collection, opened.changes(callback), notes)


def load_project(
    path: Path,
    relink: Sequence[str] | None = None,
    callback: Callback = no_callback,
    database: str = "",
) -> Project:
    """Open a project, as long as the images of one of its databases are found.

    `relink` gives new places for the images of `database`, one per source location.
    """
    stored = _read(path, schema.Project)
    moved = chosen_database(path, stored_names(stored.databases), database) if relink else None
    opened = [
        open_database(path, own, relink if at == moved else None, callback)
        for at, own in enumerate(stored.databases)
    ]
    databases = [own for own, _ in opened]
    shown = next((d for d in (databases[stored.shown], *databases) if not d.missing), None)
    if shown is None:
        raise MissingImages(databases[stored.shown].collection.source.locations)
    runs, kept, notes = [], [], []
    with PROJECT.reporting_damage(path):
        for record in stored.runs:
            collections = [opened[used.database][1][used.revision] for used in record.revisions]
            run = _run_or_cause(record, collections)
            if isinstance(run, str):
                kept.append(UnopenedRun(record, collections))
                notes.append(run_note(record, run))
            else:
                runs.append(run)
        settings: Experiment = RECORDS.restore(stored.settings)
        files = list(map(restore_score_file, stored.score_files))
    settings = settings.on_images(shown.collection.source.locations)
    usable = without_missing(with_own_settings(settings, shown))
    check_size(usable.size)
    for method in usable.methods:
        MethodSpec.parse(method)
    unopened = Unopened(kept, settings, notes + settings_notes(settings))
    return Project(shown.collection, usable, runs, databases, stored.based_on, unopened, files)


def _read(path: Path, part: type[Stored]) -> Stored:
    stored = PROJECT.read(path, part)
    with PROJECT.reporting_damage(path):
        if stored.shown >= len(stored.databases):
            raise ValueError("it lacks a database")
        for database in stored.databases:
            require_whole(database)
    return stored


def _store_runs(
    project: Project, used: Callable[[Collection], schema.RevisionUsed]
) -> list[schema.Run]:
    kept = [
        structs.replace(run.record, revisions=list(map(used, run.collections)))
        for run in project.unopened.runs
    ]
    taken = {record.number for record in kept}
    free = count(max([0, *taken, *(run.number for run in project.runs)]) + 1)
    opened = [
        RECORDS.store_as(
            schema.Run,
            run,
            number=next(free) if run.number in taken else run.number,
            revisions=list(map(used, run.collections)),
            methods=_methods_of(run.outcome),
        )
        for run in project.runs
    ]
    return sorted(opened + kept, key=lambda record: record.number)


def _methods_of(outcome: Outcome | StudyResult) -> list[str]:
    if isinstance(outcome, StudyResult):
        return list(outcome.spec.methods)
    variants = outcome.variants if isinstance(outcome, SweepResult) else []
    if isinstance(outcome, RunResult):
        variants = [result.variant for result in outcome.results]
    return list(dict.fromkeys(variant.method for variant in variants))


def _run_or_cause(record: schema.Run, collections: Sequence[Collection]) -> Run | str:
    if cause := why_missing(record.methods):
        return cause
    try:
        outcome = RECORDS.restore(record.outcome)
    except Exception as error:  # Another version of a plug-in may raise anything.
        if names := plug_ins(record.methods):
            return f"it does not suit the installed “{'” and “'.join(names)}” ({error})"
        raise ValueError(f"run {record.number}: {error}") from error
    run = Run(record.number, record.finished, collections[0], outcome, record.name)
    return run.on_collections(collections)


def _find_revision(databases: Sequence[StoredDatabase], name: str) -> tuple[int, int]:
    """The index of its database, and its own among that one's revisions."""
    for at, database in enumerate(databases):
        for index, revision in enumerate(database.revisions):
            if revision.name == name:
                return at, index
    raise InputError(f"The project has no revision {name}. Save it, then try again.")


def _sound(collection: Collection, changes: Changes, notes: Sequence[str]) -> Collection:
    """With these notes, and one on harmless changes, added to how it was read."""
    if changes:
        cause = f"The project's images are no longer as they were: {changes}."
        if changes.mislead:
            raise InputError(
                f"{cause} Its labels or crops would be put on the wrong images. "
                "Bring it up to date with: tdcs update PROJECT"
            )
        notes = [*notes, f"{cause} tdcs update takes that in."]
    if not notes:
        return collection
    origin = collection.origin
    reading = replace(origin.reading, decisions=(*origin.reading.decisions, *notes))
    return replace(collection, origin=replace(origin, reading=reading))
