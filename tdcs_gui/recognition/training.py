"""Make a `Model` from a dataset."""

from dataclasses import replace

import numpy as np

from tdcs_gui.core.color.components import is_gray
from tdcs_gui.core.errors import InputError
from tdcs_gui.core.methods.base import SubspaceMethod
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.core.wording import counted, headcount
from tdcs_gui.data.collection import Collection
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.data.faces.alignment import AS_IT_IS
from tdcs_gui.data.images.decoding import to_bytes
from tdcs_gui.data.images.preprocessing import preprocess
from tdcs_gui.data.protocols.plan import make_plan
from tdcs_gui.data.protocols.registry import Sampling
from tdcs_gui.experiment.inputs import Input
from tdcs_gui.experiment.labels import fitted_label
from tdcs_gui.experiment.loading import ExperimentData, load_data
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.networks import detector_file
from tdcs_gui.experiment.search import Search
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.recognition.calibration import calibrate, score_unit
from tdcs_gui.recognition.familiarity import learn_familiarity
from tdcs_gui.recognition.framing import learn_framing
from tdcs_gui.recognition.model import Model
from tdcs_gui.recognition.network import HeldNetwork

DEFAULT_METHOD = "tdcs-local"


def fit_model(
    spec: Experiment,
    collection: Collection,
    *,
    callback: Callback = no_callback,
    hold_out: bool = False,
) -> Model:
    collection.source.require_images("A model of photos")
    if len(spec.methods) > 1 or len(spec.crops) > 1:
        raise InputError("A model has one method and one crop set, and several are named.")
    method = MethodSpec.parse(spec.methods[0] if spec.methods else DEFAULT_METHOD)
    estimator = method.estimator
    if not issubclass(estimator, SubspaceMethod):
        raise InputError(f"{estimator.title} has no features, so it cannot be a model's method.")
    own = Input.offered_by(spec)[0].for_method(method)
    plain = replace(spec, methods=[str(method)], crops=[own.crop], size=own.size, preprocess="none")
    data = load_data(plain, collection, callback)
    dataset, trained_on = _training_side(data.first, spec, hold_out=hold_out)
    crops = to_bytes(dataset.images)
    dataset = replace(dataset, images=preprocess(dataset.images, spec.preprocess))
    images, people = dataset.images, dataset.codes
    method.check(images.shape[1:])

    def check_cancel(*_: object) -> None:
        callback(0, 0, "Training the model")

    everyone = np.arange(len(images))
    search = Search.of(method, dataset, everyone, spec.metric).started(check_cancel)
    setting = search.best_by_validation(everyone, spec.seed)
    calibration = calibrate(
        lambda: estimator(**setting), dataset.faces, people, spec.metric, callback
    )
    fitted = estimator(**setting).learn(dataset.faces, people, check_cancel)
    features, source = fitted.describe(dataset.faces).astype(np.float32), data.collection.source
    label = fitted_label(method, fitted.notes_, [features.shape[1]], color=dataset.is_color)
    return Model(
        f"{label} on {source.name}",
        fitted,
        (images.shape[1], images.shape[2]),
        spec.preprocess,
        spec.metric,
        learn_framing(
            source, dataset, next(iter(data.crop_sets.values())), detector_file(spec), callback
        ),
        calibration,
        score_unit(fitted, features, spec.metric),
        dataset.labels.tolist(),
        features,
        crops,
        len(images),
        learn_familiarity(fitted, crops, dataset.faces, people, spec.metric, check_cancel),
        [],
        [*data.summary.notes, *data.notes, trained_on],
        _held_network(data),
    )


def _held_network(data: ExperimentData) -> HeldNetwork | None:
    if (network := data.network) is None:
        return None
    aligns = any(own != AS_IT_IS for placed in data.placements.values() for own in placed)
    return HeldNetwork(network.name, network.weights, network.pixels, aligns)


def _training_side(dataset: Dataset, spec: Experiment, *, hold_out: bool) -> tuple[Dataset, str]:
    """The images to learn from, and a sentence that says which they are."""
    samples = dataset.samples
    is_test = np.array([(sample.pin or sample.side) == "test" for sample in samples])
    rows, which = np.flatnonzero(~is_test), "the test images"
    if hold_out or spec.split != "auto":
        plan = make_plan([dataset], Sampling.parse(spec.split, seed=spec.seed))
        # A chosen split may deal a dataset's folders anew, but not what the user named as test.
        barred = is_test if spec.test else np.array([sample.pin == "test" for sample in samples])
        rows = plan.trials[0][0].fit
        rows, which = (
            rows[~barred[rows]],
            f"those outside the training side ({plan.protocol.in_words})",
        )
    if not len(rows):
        raise InputError("Every image is a test image, so there is none to train on.")
    side = dataset.subset(rows.tolist(), dataset.skipped)
    if side.is_color and is_gray(side.images):
        side = replace(side, images=np.ascontiguousarray(side.images[..., 0]))
    count, left_out = headcount(len(rows), len(side.people)), len(samples) - len(rows)
    if not left_out:
        return side, f"Trained on all {count}."
    return side, f"Trained on {count}. Left out {counted(left_out, 'image')}: {which}."
