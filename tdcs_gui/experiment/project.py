"""The project file: sources, crops, settings and every run, in one versioned file."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tdcs_gui.core.errors import InputError
from tdcs_gui.data.collection import Collection, Sample
from tdcs_gui.data.crops import CropSet
from tdcs_gui.data.dataset import check_size
from tdcs_gui.data.demo import DEMO
from tdcs_gui.data.opening import open_source
from tdcs_gui.data.sources import Skipped, Source
from tdcs_gui.experiment.archive import read_archive, write_archive
from tdcs_gui.experiment.history import Run
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.presets.reproduction import Reproduction
from tdcs_gui.experiment.reports.compose import build_report
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.experiment.sweep_result import SweepResult

FORMAT, VERSION = "TDCS Studio project", 1
_PROBED_SAMPLES = 10


class MissingImages(InputError):  # noqa: N818
    """The project is sound, but its images are not where it expects them."""

    def __init__(self, locations: Sequence[str]) -> None:
        super().__init__(
            f"The project's images are not at {' and '.join(locations)}. "
            "If they were moved, give their new place with --relink."
        )
        self.locations = locations


@dataclass(frozen=True)
class Project:
    collection: Collection
    settings: Experiment
    runs: Sequence[Run] = ()

    def collection_at(self, revision: str) -> Collection:
        """The samples and crops as they are now, or as an earlier run saw them."""
        for collection in (self.collection, *(run.collection for run in self.runs)):
            if revision in ("", collection.revision):
                return collection
        raise InputError(f"The project has no revision {revision}. Save it, then try again.")


@dataclass(frozen=True)
class _Location:
    absolute: str
    #: From the project's folder, so that the two can move together.
    relative: str


@dataclass(frozen=True)
class _Revision:
    name: str
    samples: tuple[Sample, ...]
    skipped: tuple[Skipped, ...]
    crop_sets: dict[str, CropSet]


@dataclass(frozen=True)
class _StoredRun:
    number: int
    finished: str
    #: An index into the revisions.
    revision: int
    comparison: RunResult | None = None
    sweep: SweepResult | None = None
    reproduction: Reproduction | None = None


@dataclass(frozen=True)
class _StoredProject:
    locations: list[_Location]
    settings: Experiment
    #: The first is the current one.
    revisions: list[_Revision]
    runs: list[_StoredRun]


def save_project(project: Project, path: Path) -> None:
    project.collection.protect(path)
    collections = list(dict.fromkeys([project.collection, *(r.collection for r in project.runs)]))
    stored = _StoredProject(
        [_location(at, path) for at in project.collection.source.locations],
        project.settings,
        [_Revision(c.revision, c.samples, c.skipped, dict(c.crop_sets)) for c in collections],
        [
            _StoredRun(
                run.number,
                run.finished,
                collections.index(run.collection),
                **{run.kind: run.outcome},  # type: ignore[arg-type]
            )
            for run in project.runs
        ],
    )
    write_archive(path, FORMAT, VERSION, stored)


def _location(absolute: str, project: Path) -> _Location:
    try:
        relative = os.path.relpath(os.path.realpath(absolute), project.resolve().parent)
    except ValueError:  # On Windows, paths on different drives have no relative form.
        relative = absolute
    return _Location(absolute, DEMO if absolute == DEMO else Path(relative).as_posix())


@dataclass(frozen=True)
class _StoredSettings:
    settings: Experiment


def project_settings(path: Path) -> Experiment:
    """The settings that were last in use, as an experiment on this project."""
    return read_archive(path, FORMAT, VERSION, _StoredSettings).settings.on_project(path)


def load_project(path: Path, relink: Sequence[str] | None = None) -> Project:
    """Open a project. `relink` gives new places for its images, one per source location."""
    stored = read_archive(path, FORMAT, VERSION, _StoredProject)
    whole = (
        len(stored.locations) in (1, 2)
        and stored.revisions
        and all(revision.samples and revision.crop_sets for revision in stored.revisions)
        and all(0 <= run.revision < len(stored.revisions) for run in stored.runs)
    )
    if not whole:
        raise InputError(f"{path} is damaged: it lacks its sources, samples or crops.")
    source = _find_source(stored, path, relink)
    collections = [
        Collection(source, r.samples, r.skipped, r.crop_sets, r.name) for r in stored.revisions
    ]

    runs = [
        Run(
            run.number,
            run.finished,
            collections[run.revision],
            replace(outcome, spec=outcome.spec.on_images(source.locations)),
        )
        for run in stored.runs
        if (outcome := run.comparison or run.sweep or run.reproduction)
    ]
    try:
        _exercise(runs, stored.settings)
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"{path} is damaged: its results do not fit together ({error})."
        ) from error
    return Project(collections[0], stored.settings.on_images(source.locations), runs)


def _exercise(runs: Sequence[Run], settings: Experiment) -> None:
    """Types alone do not show that arrays agree, so everything is read once, as views will."""
    check_size(settings.size)
    for method in settings.methods:
        MethodSpec.parse(method)
    for run in runs:
        build_report(run.outcome)
        run.outcome.to_json()


def _find_source(stored: _StoredProject, path: Path, relink: Sequence[str] | None) -> Source:
    beside = [
        at.relative
        if at.relative == DEMO
        else os.path.normpath(path.resolve().parent / at.relative)
        for at in stored.locations
    ]
    saved = [at.absolute for at in stored.locations]
    if relink and len(relink) != len(saved):
        raise InputError(
            "This project has separate train and test images. Relink it in the window."
        )
    samples = stored.revisions[0].samples
    probed = samples[:: max(1, len(samples) // _PROBED_SAMPLES)]
    for locations in [relink] if relink else [beside, saved]:
        try:
            source = open_source(locations, stored.settings.image_shape)
        except InputError:
            continue
        if 2 * sum(_has(source, sample) for sample in probed) > len(probed):
            return source
    raise MissingImages(relink or saved)


def _has(source: Source, sample: Sample) -> bool:
    try:
        source.picture(sample.path)
    except (ValueError, LookupError):
        return False
    return True
