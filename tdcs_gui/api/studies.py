"""Run the same methods on several databases."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tdcs_gui.api.datasets import collection_of
from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.data.collection import Collection
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.experiment.studies.names import index_of
from tdcs_gui.experiment.studies.result import StudyResult
from tdcs_gui.experiment.studies.runner import StudyListener, attempted, study_databases
from tdcs_gui.experiment.studies.settings import checked
from tdcs_gui.experiment.tasks import Jobs
from tdcs_gui.project.kept_parts import KeptParts
from tdcs_gui.project.project import project_databases


def run_study(
    experiments: Iterable[Experiment] | Experiment,
    *,
    callback: Callback = no_callback,
    on_database: StudyListener | None = None,
    jobs: Jobs = None,
    collections: Sequence[Collection | Exception] | None = None,
) -> StudyResult:
    """Compare the same methods on each of several databases, and rank them.

    A failure on one database, or of one method, is recorded and costs no other result. Each
    finished comparison and curve is kept in the cache, so a study that was interrupted resumes.

    Parameters
    ----------
    experiments : iterable of Experiment
        One for each database; one on a project stands for all its databases. They share their
        `methods`, `over` and `measure`, and may differ in all else. Each axis of `over` is a
        curve of its own, and `database` names a column.
    callback, jobs
        As for `run_experiment`.
    on_database : callable, optional
        Receives the study so far, each time that a database is done.
    collections : sequence, optional
        For each database, its samples and crops if they are already open, or why they are not.

    Returns
    -------
    StudyResult
        With `table(rate)`, `means(rate)`, `mean_ranks(rate)` and `failures`. Each of its
        `databases` has a `name`, a `comparison`, `sweeps` and `gaps`.

    Raises
    ------
    InputError
        If the settings are at fault, or if nothing at all could be run.

    Examples
    --------
    >>> from tdcs_gui import Experiment
    >>> study = run_study(Experiment(data, ["tdcs", "raw"]) for data in (":demo", ":demo-0.1"))
    >>> study.means("rank1").shape, study.mean_ranks("rank1")[0].databases, study.failures
    ((2, 2), [0, 1], [])
    """
    given = [experiments] if isinstance(experiments, Experiment) else list(experiments)
    if not all(isinstance(spec, Experiment) for spec in given):
        raise InputError("A study takes one Experiment for each database.")
    specs = [own for spec in given for own in each_database(spec)]
    collections = collections or open_collections(specs, callback)
    opened = (own for own in collections if isinstance(own, Collection))
    specs = checked(specs, features=all(own.source.features for own in opened))
    return study_databases(
        specs, collections, KeptParts(), callback=callback, on_database=on_database, jobs=jobs
    )


def each_database(spec: Experiment) -> list[Experiment]:
    """The experiment, or one for each database if it is on a whole project."""
    if not spec.from_project or spec.revision:
        return [spec]
    # A project that cannot be read fails later, as any other database would.
    if isinstance(found := attempted(lambda: project_databases(Path(spec.dataset))), Exception):
        return [spec]
    names, _ = found
    if spec.database:
        index = index_of(spec.database, names)
        return [spec if index is None else replace(spec, database=names[index])]
    if spec.relink and len(names) > 1:
        raise InputError(f"{spec.dataset} holds several databases. Relink each by itself.")
    return [replace(spec, database=name) for name in names]


def open_collections(
    specs: Sequence[Experiment], callback: Callback
) -> list[Collection | Exception]:
    return [attempted(partial(collection_of, spec, callback)) for spec in specs]
