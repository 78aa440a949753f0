"""Open the dataset or project that an experiment names."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.data.collection import DEFAULT_CROP_SET, Collection
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.data.faces.autocrop import with_found_crops
from tdcs_gui.data.images.crops import CropSet, Size
from tdcs_gui.data.protocols.registry import lists_images
from tdcs_gui.data.readers.box_files import read_box_files
from tdcs_gui.data.readers.opening import open_collection
from tdcs_gui.data.reading import Unsettled
from tdcs_gui.experiment.loading import ExperimentData, load_data
from tdcs_gui.experiment.spec import Experiment


def load_dataset(
    path: str | PathLike[str],
    size: Size = (32, 32),
    *,
    crop: str | None = None,
    cache: bool = True,
    **options: Any,
) -> Dataset:
    """Read a dataset's faces into one array.

    Parameters
    ----------
    path : str or path
        A folder, an archive, a list, a matrix file, a project, or ":demo".
    size : (int, int)
        The rows and columns to which every crop is resized.
    crop : str, optional
        "auto" (the default), "none", "detect", "align", or the name of a project's crop set.
    cache : bool
        Whether to keep the crops on disk, for the next time.
    **options
        Other data fields of `Experiment`, such as `roles`, `preprocess` or `detector_model`.
        With `methods="deep"` and a `network`, the dataset has `embeddings` too.

    Returns
    -------
    Dataset
        With `images`, `labels`, `paths`, `skipped`, and the `reading` that was decided on.

    Examples
    --------
    >>> faces = load_dataset(":demo", size=(24, 20))
    >>> faces.images.shape, len(faces.people)
    ((288, 24, 20, 3), 24)
    """
    spec = Experiment(str(path), size=size, crops=(crop,) if crop else (), **options)
    return load_data(spec, collection_of(spec), use_cache=cache).first


def open_data(spec: Experiment, callback: Callback = no_callback) -> ExperimentData:
    return load_data(spec, collection_of(spec, callback), callback)


def collection_of(spec: Experiment, callback: Callback = no_callback) -> Collection:
    """Open the experiment's samples and crops, without decoding any image."""
    if spec.from_project:
        from tdcs_gui.project.project import project_collection  # noqa: PLC0415 - slow to import

        if spec.test or spec.person_rule != "auto" or spec.roles:
            raise InputError(
                "A project fixes its own images and people, so it takes no test set, person rule "
                "or roles."
            )
        relink = [spec.relink] if spec.relink else None
        collection = project_collection(
            Path(spec.dataset), spec.revision, relink, callback, spec.database
        )
    elif spec.revision:
        raise InputError(
            "This run used edited crops or labels. Save them as a project, and give that in place "
            "of the dataset."
        )
    else:
        collection = _read(spec, callback)
    if spec.boxes:
        boxes = read_box_files(Path(spec.boxes), collection)
        crop_set = with_found_crops(collection.crop_sets.get(DEFAULT_CROP_SET, CropSet()), boxes)
        collection = collection.with_crop_set(DEFAULT_CROP_SET, crop_set)
    return collection


def _read(spec: Experiment, callback: Callback) -> Collection:
    try:
        return open_collection(spec.locations, spec.answers, callback)
    except Unsettled as question:
        is_of_people = any(own.person_rule != "auto" for own in question.suggestions)
        if not (is_of_people and spec.person_rule == "auto" and lists_images(spec.split)):
            raise
    # The list of pairs tells who is who, so the files' names need not.
    answers = replace(spec.answers, person_rule="whole-name")
    return open_collection(spec.locations, answers, callback)
