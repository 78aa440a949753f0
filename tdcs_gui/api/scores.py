"""Rate the scores that another system gave."""

from os import PathLike

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.data.scores.comparisons import ScoreFile
from tdcs_gui.experiment.scores.rating import rate_files
from tdcs_gui.experiment.scores.result import told_apart, with_looks
from tdcs_gui.experiment.scores.results import ScoreResults

__all__ = ["ScoreFile", "evaluate_scores"]


def evaluate_scores(
    *files: ScoreFile | str | PathLike[str], callback: Callback = no_callback
) -> ScoreResults:
    """Read score files, and measure them as a run measures its methods.

    Parameters
    ----------
    *files : ScoreFile, str or path
        bob's 4-column, 5-column or CSV files, or `.mat` or `.npz` score matrices. A `ScoreFile`
        also gives a pair of lists, a name, or whether high means alike.
    callback : callable, optional
        As for `run_experiment`.

    Returns
    -------
    ScoreResults
        With one of its `results` for each system, the `reading` that was decided on, `table()`
        and `to_json()`. `save_report` takes it.

    Examples
    --------
    >>> import numpy as np
    >>> np.savetxt("same.txt", [0.9, 0.8, 0.7, 0.3])
    >>> np.savetxt("others.txt", [0.4, 0.2, 0.1, 0.0])
    >>> scores = evaluate_scores(ScoreFile("same.txt", impostor="others.txt"))
    >>> scores.results[0].eer, scores.results[0].file.alike
    (0.25, 'high')
    """
    if not files:
        raise InputError("Give a score file, or a genuine and an impostor list.")
    named = [file if isinstance(file, ScoreFile) else ScoreFile(file) for file in files]
    return ScoreResults(with_looks(told_apart(rate_files(named, callback))))
