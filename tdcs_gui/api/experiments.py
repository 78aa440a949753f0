"""Run a comparison, a sweep or a paper's experiment, or ask a question."""

from collections.abc import Callable

from tdcs_gui.api.datasets import collection_of, open_data
from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.data.collection import Collection
from tdcs_gui.experiment.design import Design
from tdcs_gui.experiment.loading import ExperimentData
from tdcs_gui.experiment.presets.catalogue import find_preset, run_preset
from tdcs_gui.experiment.presets.reproduction import Reproduction
from tdcs_gui.experiment.questions.color import does_color_help
from tdcs_gui.experiment.questions.face import is_it_the_face
from tdcs_gui.experiment.questions.inquiry import Inquiry, as_asked
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.runner import StepListener, compare_methods
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.experiment.sweep import sweep_settings
from tdcs_gui.experiment.sweep_result import SweepResult
from tdcs_gui.experiment.tasks import Jobs

_INQUIRIES = {"colour": does_color_help, "color": does_color_help, "face": is_it_the_face}


def run_experiment(
    spec: Experiment,
    *,
    callback: Callback = no_callback,
    on_step: StepListener | None = None,
    jobs: Jobs = None,
    data: ExperimentData | None = None,
) -> RunResult:
    """Train and test every method of an experiment on the same splits.

    Parameters
    ----------
    spec : Experiment
    callback : callable, optional
        Called as `callback(done, total, text)`. It cancels the run by raising `Cancelled`.
    on_step : callable, optional
        Receives each step of each fit on the first split, from a worker thread.
    jobs : int or str, optional
        How many cores to use (by default all), or the address of a Dask scheduler.
    data : ExperimentData, optional
        Images that are already loaded.

    Returns
    -------
    RunResult
        Its `results` follow the order of the methods. Printing it gives the table.

    Examples
    --------
    >>> run = run_experiment(Experiment(":demo", ["tdcs", "lda"], split="first:6"))
    >>> [result.label for result in run.results], run.results[0].rank1 > 0.5
    (['TDCS', 'LDA (gray)'], True)
    """
    # Faults in the settings should show before the images are read.
    Design.of(spec)
    data = data or open_data(spec, callback)
    return compare_methods(spec, data, callback=callback, on_step=on_step, jobs=jobs)


def run_sweep(
    spec: Experiment,
    *,
    callback: Callback = no_callback,
    on_start: Callable[[SweepResult], object] | None = None,
    jobs: Jobs = None,
    data: ExperimentData | None = None,
) -> SweepResult:
    """Score the methods on the test images at every cell of one or two axes.

    Parameters
    ----------
    spec : Experiment
        Its `over` gives the axes, and its `measure` the score.
    callback, jobs, data
        As for `run_experiment`.
    on_start : callable, optional
        Receives the result at once. Its `scores` then fill in as cells finish.

    Returns
    -------
    SweepResult

    Examples
    --------
    >>> run_sweep(Experiment(":demo", ["2dlda"], over=["dims=4..12..4"])).means().shape
    (1, 3)
    """
    Design.of(spec)
    data = data or open_data(spec, callback)
    return sweep_settings(spec, data, callback=callback, on_start=on_start, jobs=jobs)


def reproduce(
    name: str,
    spec: Experiment,
    *,
    callback: Callback = no_callback,
    jobs: Jobs = None,
    collection: Collection | None = None,
) -> Reproduction:
    """Rerun a paper's experiment, and set the result beside the published one.

    Parameters
    ----------
    name : str
        A preset, such as "tdcs-fig9". It sets the methods, the size and the split.
    spec : Experiment
        Gives the data, the repeats and the seed.
    callback, jobs
        As for `run_experiment`.
    collection : Collection, optional
        Samples and crops that are already open.

    Returns
    -------
    Reproduction
        With `tables`, and `claims` that each say whether they hold.

    Examples
    --------
    >>> len(reproduce("tdcs-fig8", Experiment(":demo")).claims) > 0
    True
    """
    find_preset(name)
    collection = collection or collection_of(spec, callback)
    return run_preset(name, spec, collection, callback=callback, jobs=jobs)


def ask(
    question: str,
    spec: Experiment,
    *,
    callback: Callback = no_callback,
    jobs: Jobs = None,
    collection: Collection | None = None,
) -> Inquiry:
    """Answer a question about a dataset, by an experiment made for it.

    Parameters
    ----------
    question : {"colour", "face"}
        "colour" runs one method (by default TDCS-Local) on gray, RGB and T1–T3 while the test
        faces shrink and are tinted, beside the network if there is one. "face" runs the methods
        again with the face blanked in every image.
    spec : Experiment
        Gives the data, the methods and the split.
    callback, jobs, collection
        As for `reproduce`.

    Returns
    -------
    Inquiry
        With a short `verdict`, the `answer` in full, and `tables`.

    Examples
    --------
    >>> ask("colour", Experiment(":demo", ["2dlda"])).verdict.startswith("Colour helps")
    True
    """
    inquire = _INQUIRIES.get(question.lower())
    if inquire is None:
        raise InputError(f"There is no question “{question}”. Ask “colour” or “face”.")
    spec = as_asked(spec)
    Design.of(spec)
    collection = collection or collection_of(spec, callback)
    collection.source.require_images("This question")
    return inquire(spec, collection, callback, jobs)
