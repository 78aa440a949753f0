"""An experiment's faces under worse conditions than those that its methods learn from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.memory import require_memory
from tdcs_gui.core.methods.faces import Faces
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.core.wording import counted
from tdcs_gui.data.faces.degradations import (
    FACE_WIDTH,
    Condition,
    Degradation,
    condition_in_words,
    condition_of,
)
from tdcs_gui.data.faces.degrading import Degrader, degraded_images
from tdcs_gui.data.faces.embeddings import embed_samples
from tdcs_gui.data.images.preprocessing import preprocess
from tdcs_gui.data.protocols.plan import Plan
from tdcs_gui.data.sampling import spread
from tdcs_gui.experiment.design import Design
from tdcs_gui.experiment.loading import ExperimentData
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.reports.blocks import Pictures

_MOST_TILES = 8
AFTER_ALIGNING = "Crops were placed on the images before these were degraded."


def _require_degradable(data: ExperimentData, conditions: Sequence[Condition]) -> None:
    degradations = [own for condition in conditions for own in condition]
    if degradations:
        data.collection.source.require_images("Degrading")
    if not data.first.is_color and any(own.needs_color for own in degradations):
        raise InputError("These images are gray, so they cannot be given a colour cast.")


def degrader_of(
    data: ExperimentData, name: str, conditions: Sequence[Condition], seed: int
) -> Degrader:
    """For the dataset of this name, whose crop is taken as the face."""
    _require_degradable(data, conditions)
    crop_set, dataset = data.crop_sets[name], data.datasets[name]
    size = dataset.images.shape[1:3]
    return Degrader(
        conditions=conditions,
        face_of=lambda sample, picture: crop_set.region(sample.key, *picture.size, size),
        face_recipe=lambda sample: f"{crop_set.recipe(sample.key)} {size}",
        color=dataset.is_color,
        seed=seed,
    )


def degraded_faces(
    data: ExperimentData, name: str, rows: Array, degrader: Degrader, callback: Callback
) -> list[Faces]:
    """For each condition, all the faces of the dataset `name`, with these rows degraded."""
    dataset, source = data.datasets[name], data.collection.source
    active = [condition for condition in degrader.conditions if condition]
    if not active:
        return [dataset.faces] * len(degrader.conditions)
    require_memory(
        2 * len(active) * dataset.images.nbytes,
        f"Holding the images at {counted(len(active), 'level')}",
        "Use fewer levels, or a smaller working size.",
    )
    samples = [dataset.samples[row] for row in rows]
    own = next(own for own, known in data.names.items() if known == name)
    crops = degraded_images(
        source,
        samples,
        data.crop_sets[name],
        own.size,
        replace(degrader, conditions=active),
        callback,
    )
    found: dict[Condition, Faces] = {(): dataset.faces}
    for condition, pixels in zip(active, crops, strict=True):
        images, embeddings = dataset.images.copy(), None
        images[rows] = preprocess(pixels / np.float32(255), own.preprocess)
        if data.network and dataset.embeddings is not None:
            embeddings = dataset.embeddings.copy()
            embeddings[rows] = embed_samples(
                source,
                samples,
                [data.placements[name][row] for row in rows],
                data.network,
                callback,
                use_cache=True,
                degrader=replace(degrader, conditions=[condition]),
            )
        found[condition] = Faces(images, embeddings)
    return [found[condition] for condition in degrader.conditions]


def faces_under(
    conditions: Sequence[Condition],
    data: ExperimentData,
    name: str,
    probes: Array,
    seed: int,
    callback: Callback,
) -> list[Faces]:
    return degraded_faces(data, name, probes, degrader_of(data, name, conditions, seed), callback)


def with_degraded_probes(
    data: ExperimentData, spec: Experiment, probes: Array, callback: Callback = no_callback
) -> ExperimentData:
    """The data with these rows as `spec.degrade` makes them whenever they are tested."""
    if not (condition := Design.of(spec).condition):
        return data

    def degraded(name: str) -> Faces:
        return faces_under([condition], data, name, probes, spec.seed, callback)[0]

    datasets = {name: replace(own, degraded=degraded(name)) for name, own in data.datasets.items()}
    return replace(data, datasets=datasets)


def level_strip(
    data: ExperimentData, spec: Experiment, probes: Array, levels: Sequence[Degradation]
) -> Pictures:
    """Sample faces at these levels of one degradation, on top of the experiment's others."""
    name, levels = next(iter(data.datasets)), sorted(levels, key=lambda own: own.level)
    conditions = [condition_of([*Design.of(spec).condition, own]) for own in levels]
    degrader = degrader_of(data, name, conditions, spec.seed)
    strip = sample_strip(data, name, probes, degrader, [f"{own.level:g}" for own in levels])
    return structs.replace(strip, caption=f"{levels[0].option.label}. {strip.caption}")


def degradation_notes(condition: Condition, plan: Plan) -> list[str]:
    if not condition:
        return []
    tested = "Test images are" if plan.trials[0][0].pairs is None else "Each pair's first image is"
    return [f"{tested} seen with {condition_in_words(condition)}. {AFTER_ALIGNING}"]


def sample_strip(
    data: ExperimentData, name: str, rows: Array, degrader: Degrader, labels: Sequence[str]
) -> Pictures:
    """A few of these rows' crops under the conditions, before they shrink to the working size."""
    dataset = data.datasets[name]
    shown = np.unique(np.linspace(0, len(labels) - 1, _MOST_TILES).round().astype(int))
    chosen = spread(rows.tolist(), _MOST_TILES // len(shown))
    height, width = dataset.images.shape[1:3]
    scale = FACE_WIDTH / max(height, width)
    crops = degraded_images(
        data.collection.source,
        [dataset.samples[row] for row in chosen],
        data.crop_sets[name],
        (max(1, round(height * scale)), max(1, round(width * scale))),
        replace(degrader, conditions=[degrader.conditions[at] for at in shown]),
        no_callback,
    )
    strip = [
        (labels[at], crop)
        for face in crops.swapaxes(0, 1)
        for at, crop in zip(shown, face, strict=True)
    ]
    return Pictures("Sample test faces", [strip], "Shown before the resize to the working size.")
