"""Train a model, and recognise new photos with it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tdcs_gui.api.datasets import collection_of
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.data.collection import Collection
from tdcs_gui.experiment.design import Design
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.recognition.model import USUAL_FAR, Model
from tdcs_gui.recognition.photos import File, listed
from tdcs_gui.recognition.training import fit_model

if TYPE_CHECKING:
    from tdcs_gui.recognition.batch import FileAnswer


def train_model(
    spec: Experiment,
    *,
    callback: Callback = no_callback,
    collection: Collection | None = None,
    hold_out: bool = False,
) -> Model:
    """Train one method, and set its thresholds on people who are held out in turn.

    Parameters
    ----------
    spec : Experiment
        With at most one method (by default TDCS-Local) and one crop set. Only the training side
        of its split is used. With no split, that is all but the dataset's own test images.
    callback : callable, optional
        As for `run_experiment`.
    collection : Collection, optional
        Samples and crops that are already open.
    hold_out : bool
        Whether, with no split, to take the one that a run would.

    Returns
    -------
    Model
        Its `training_notes` say how the data was read, and which images it learned from.

    Examples
    --------
    >>> print(train_model(Experiment(":demo", ["lda"], split="first:8")))
    LDA (gray) on Synthetic demo faces, 192 images of 24 people
    """
    Design.of(spec)
    collection = collection or collection_of(spec, callback)
    return fit_model(spec, collection, callback=callback, hold_out=hold_out)


def identify_files(
    model: Model,
    paths: File | Iterable[File],
    far: float = USUAL_FAR,
    top: int = 5,
    *,
    callback: Callback = no_callback,
) -> "list[FileAnswer]":
    """Name every face in photos and videos. A file that cannot be read spoils no other answer.

    Parameters
    ----------
    model : Model
        From `train_model` or `load_model`.
    paths : str or path, or several
        Photos, videos, folders of them at any depth, or wildcards.
    far : float
        The chance that one look takes a stranger for anyone in the gallery.
    top : int
        How many of the nearest people to list for each face.
    callback : callable, optional
        As for `run_experiment`.

    Returns
    -------
    list of FileAnswer
        Each with `path`, `error` and `faces`. A face has `person`, `score`, `reason`, `matches`,
        `face.box` and `face.doubt`, and in a video the `seconds` at which it came and went.

    Examples
    --------
    >>> model = train_model(Experiment(":demo", ["lda"]))
    >>> identify_files(model, "missing.jpg")[0].error
    'cannot be read (No such file or directory)'
    """
    from tdcs_gui.recognition.batch import answers_for  # noqa: PLC0415 - slow to import

    return list(answers_for(model, listed(paths), far, top, callback))
