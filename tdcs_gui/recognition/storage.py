"""Read model files of every version, and change them without losing anyone's enrolment."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.methods.faces import Faces
from tdcs_gui.core.methods.registry import find_method
from tdcs_gui.core.wording import some_of
from tdcs_gui.data.images.preprocessing import preprocess
from tdcs_gui.recognition.familiarity import learn_familiarity
from tdcs_gui.recognition.model import Model, model_path
from tdcs_gui.recognition.photos import File
from tdcs_gui.recognition.records import RECORDS
from tdcs_gui.storage.formats import MODEL
from tdcs_gui.storage.schemas import model as schema
from tdcs_gui.system.file_guard import ChangedElsewhere, Stamp, locked, stamp_of


def load_model(path: File) -> Model:
    """Open a model that this release, or any earlier one, saved.

    Parameters
    ----------
    path : str or path
        A `.tdcsmodel` file.

    Returns
    -------
    Model
        With `identify`, `faces_in`, `verify`, `enrol`, `gallery`, `rename`, `merge`, `remove`
        and `save`.

    Examples
    --------
    >>> from tdcs_gui import Experiment, train_model
    >>> train_model(Experiment(":demo", ["lda"])).save("faces.tdcsmodel")
    >>> len(load_model("faces.tdcsmodel").people)
    24
    """
    stored = MODEL.read(Path(path), schema.Model)
    # A missing plug-in is no damage.
    find_method(stored.method.method)
    try:
        model = RECORDS.restore_as(Model, stored)
        first = model.crops[0] / np.float32(255)
        described = model.method.describe(Faces(first[None], model.embedding_of(first)))
        if described.shape[1:] == model.features.shape[1:]:
            model = _from_version_1(model) if stored.familiarity is None else model
            if model.familiarity.is_whole(len(set(model.labels[: model.trained]))):
                return model
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
        pass
    raise InputError(f"{path} is damaged: its method, gallery and thresholds do not fit together.")


def _from_version_1(model: Model) -> Model:
    """Learn what the model's own kind of photo is like, from the crops in its gallery."""
    crops, enrolled = np.split(model.crops, [model.trained])
    codes = {person: code for code, person in enumerate(model.people)}
    people = np.array([codes[label] for label in model.labels[: model.trained]])
    images = preprocess(crops / np.float32(255), model.preprocess)
    familiarity = learn_familiarity(model.method, crops, Faces(images), people, model.metric)
    model = replace(model, familiarity=familiarity)
    return replace(model, enrolled=[model.face_of(crop).standing for crop in enrolled])


def change_file(path: Path, change: Callable[[Model], Model]) -> Model:
    """Change a saved model. Programs that do so at the same time take turns."""
    with locked(model_path(path)):
        model = change(load_model(path))
        model.write(path)
    return model


def save_merging(model: Model, path: Path, seen: Stamp, held: Model | None) -> tuple[Model, Stamp]:
    """Save, with whoever was enrolled in the file since `seen`. Return the model and its stamp.

    `held` is the earlier state of `model` that was read or written then, if any. Raises
    `ChangedElsewhere` if the file has since become something else, or has lost someone whom saving
    would bring back.
    """
    with locked(model_path(path)):
        if stamp_of(path) not in (seen, None):
            try:
                other = load_model(path)
            except InputError as error:
                raise ChangedElsewhere(path) from error
            lost = seen and held and (held.enrolled_photos() - other.enrolled_photos())
            if lost or not (held or model).same_training(other):
                raise ChangedElsewhere(path)
            model = model.with_enrolments_of(other, since=held)
        model.write(path)
        return model, stamp_of(path)


def require_replaceable(path: Path, advice: str) -> None:
    """Refuse, with `advice`, a file that holds what training again would not bring back."""
    if not path.exists() or not path.stat().st_size:
        return
    try:
        stored = MODEL.read(path, schema.Gallery)
    except InputError as error:
        raise InputError(
            f"{path} exists, and is not a model that this release can open. {advice}"
        ) from error
    if people := dict.fromkeys(stored.labels[stored.trained :]):
        raise InputError(f"{path} holds enrolled people ({some_of(people)}). {advice}")
