"""Make a `Model` from a dataset."""

from dataclasses import replace

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Watch, unwatched
from tdcs_gui.data.collection import Collection
from tdcs_gui.data.decoding import to_bytes
from tdcs_gui.data.preprocessing import preprocess
from tdcs_gui.data.splits import make_plan
from tdcs_gui.experiment.loading import load_data
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.recognition.calibration import calibrate, score_unit
from tdcs_gui.experiment.recognition.framing import learn_framing
from tdcs_gui.experiment.recognition.model import Model
from tdcs_gui.experiment.search import Search
from tdcs_gui.experiment.spec import Experiment

DEFAULT_METHOD = "tdcs-local"


def train_model(
    spec: Experiment, *, watch: Watch = unwatched, collection: Collection | None = None
) -> Model:
    """Train the one method of `spec` on every image, or on the training side of its split."""
    if len(spec.methods) > 1 or len(spec.crops) > 1:
        raise InputError("A model has one method and one crop set. Name them with -m and --crop.")
    method = MethodSpec.parse(spec.methods[0] if spec.methods else DEFAULT_METHOD)
    data = load_data(replace(spec, preprocess="none"), collection, watch)
    dataset = data.first
    if spec.split != "auto":
        rows = make_plan([dataset], spec.split, seed=spec.seed).trials[0][0].fit
        dataset = dataset.subset(rows.tolist(), dataset.skipped)
    crops = to_bytes(dataset.images)
    dataset = replace(dataset, images=preprocess(dataset.images, spec.preprocess))
    images, people = dataset.images, dataset.codes
    method.check(images.shape[1:])

    def check_cancel(*_: object) -> None:
        watch(0, 0, "Training the model")

    everyone = np.arange(len(images))
    search = Search.of(method, dataset, everyone, spec.metric).started(check_cancel)
    setting = search.best_by_validation(everyone, spec.seed)
    calibration = calibrate(lambda: search.method(**setting), images, people, spec.metric, watch)
    fitted = search.method(**setting).fit(images, people, progress=check_cancel)
    features, source = fitted.transform(images).astype(np.float32), data.collection.source
    return Model(
        f"{method.label} on {source.name}",
        fitted,
        (images.shape[1], images.shape[2]),
        spec.preprocess,
        spec.metric,
        learn_framing(
            source, dataset, next(iter(data.crop_sets.values())), spec.detector_model, watch
        ),
        calibration,
        score_unit(features, spec.metric),
        dataset.labels.tolist(),
        features,
        crops,
        len(images),
    )
