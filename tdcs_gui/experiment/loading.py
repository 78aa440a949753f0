"""From an experiment's data fields to datasets, one per crop set."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.core.wording import shape_text
from tdcs_gui.data.changes import require_same_pictures
from tdcs_gui.data.collection import ALIGNED_CROP_SET, DEFAULT_CROP_SET, Collection
from tdcs_gui.data.dataset import Dataset, decode_collection
from tdcs_gui.data.faces.alignment import AS_IT_IS, Placement
from tdcs_gui.data.faces.autocrop import detect_faces, with_found_crops
from tdcs_gui.data.faces.embeddings import describe_placements, embed_samples, place_faces
from tdcs_gui.data.faces.framing import choose_framing, describe_crops
from tdcs_gui.data.images.crops import CropSet
from tdcs_gui.data.images.preprocessing import preprocess
from tdcs_gui.data.protocols.plan import Plan, make_plan
from tdcs_gui.data.protocols.registry import Sampling, lists_images
from tdcs_gui.data.summary import DatasetSummary
from tdcs_gui.experiment.inputs import Input, inputs_of, network_inputs
from tdcs_gui.experiment.networks import detector_file, network_file, open_network
from tdcs_gui.experiment.spec import AUTO, Experiment

if TYPE_CHECKING:
    from tdcs_gui.data.faces.network import Network

#: Words for a crop that cannot name a crop set, and the set that each stands for in results.
CROP_MODES = {AUTO: AUTO, "none": "whole", "detect": DEFAULT_CROP_SET, "align": ALIGNED_CROP_SET}
_AS_THEY_ARE = "The features are used as they are, with no working size."


@dataclass(frozen=True, kw_only=True)
class ExperimentData:
    """The same samples under each input of an experiment, by the names that results give them."""

    collection: Collection
    names: dict[Input, str]
    crop_sets: dict[str, CropSet]
    datasets: dict[str, Dataset]
    #: What was done to the images, and why, as sentences.
    framing: list[str]
    network: "Network | None" = None
    #: Where the network's crops lie, for each dataset that has embeddings.
    placements: dict[str, list[Placement]] = field(default_factory=dict)
    #: By the experiment's field, the downloaded files that were used without being named.
    downloads: dict[str, Any] = field(default_factory=dict)

    @property
    def notes(self) -> list[str]:
        """Which network gave the embeddings."""
        origin = "Downloaded network" if "network" in self.downloads else "Network"
        return [f"{origin}: {self.network}."] if self.network else []

    @property
    def first(self) -> Dataset:
        return next(iter(self.datasets.values()))

    @property
    def summary(self) -> DatasetSummary:
        return DatasetSummary.of(self.collection.source, self.first)

    def plan(self, sampling: Sampling) -> Plan:
        """The splits that all these datasets share."""
        return make_plan(list(self.datasets.values()), sampling)


def listed_by(spec: Experiment, collection: Collection) -> Collection:
    """The samples that the experiment's protocol needs."""
    protocol = Sampling.parse(spec.split).split if lists_images(spec.split) else None
    return protocol.select(collection) if protocol else collection


def narrowed(dataset: Dataset, listed: Collection) -> Dataset:
    """The rows of a whole dataset that a protocol lists, with the people that it gives them."""
    samples = tuple(sample for sample in listed.samples if sample.key in dataset.row_of)
    own = dataset.subset([dataset.row_of[sample.key] for sample in samples], dataset.skipped)
    return replace(own, samples=samples, labels=np.array([sample.person for sample in samples]))


def load_data(
    spec: Experiment,
    collection: Collection,
    callback: Callback = no_callback,
    *,
    use_cache: bool = True,
    embed: bool = True,
) -> ExperimentData:
    """Decode the experiment's inputs, keeping the samples that are usable in all of them.

    With `embed`, the inputs of methods that need a network get its embeddings too.
    """
    inputs, framing, decoded = inputs_of(spec), [], []
    whole, collection = collection, listed_by(spec, collection)
    embedded = network_inputs(spec) if embed else set()
    if collection.source.features:
        _refuse_image_settings(collection, inputs, embeds=bool(embedded))
    # A wrong file should show before the images are read.
    network, detector = open_network(spec) if embedded else None, detector_file(spec)
    names: dict[Input, str] = {}
    crop_sets: dict[str, CropSet] = {}
    for own in inputs:
        name, crop_set, why = _crop_set(
            collection, own.crop, detector, callback, use_cache=use_cache
        )
        if own.size != spec.size:
            name = f"{name} {shape_text(own.size)}"
        elif name in crop_sets or name in spec.crops:
            name = own.crop
        names[own], crop_sets[name] = name, crop_set
        heading = f"{name}: " if len(inputs) > 1 else ""
        done = _AS_THEY_ARE if collection.source.features else describe_crops(crop_set)
        framing.append(f"{heading}{done} {why}".strip())
        dataset = decode_collection(collection, crop_set, own.size, callback, use_cache=use_cache)
        require_same_pictures(collection, dataset)
        decoded.append(replace(dataset, images=preprocess(dataset.images, own.preprocess)))
    datasets, source = dict(zip(names.values(), _common(decoded), strict=True)), collection.source
    placements: dict[str, list[Placement]] = {}
    for own, name in names.items():
        if network and own in embedded:
            samples = datasets[name].samples
            placements[name] = placed = (
                [AS_IT_IS] * len(samples)
                if own.crop == "none"
                else place_faces(
                    source, samples, crop_sets[name], detector, callback, use_cache=use_cache
                )
            )
            values = embed_samples(source, samples, placed, network, callback, use_cache=use_cache)
            datasets[name] = replace(datasets[name], embeddings=values)
            framing.append(f"{name}: " * (len(inputs) > 1) + describe_placements(placed))
    downloads = {"network": network_file(spec)} if network and not spec.network else {}
    if detector and not spec.detector_model and _detects(collection, inputs, placements):
        downloads["detector_model"] = detector
        framing.append("Faces are looked for with the downloaded YuNet.")
    reading = (*collection.origin.reading.lines, *framing)
    return ExperimentData(
        collection=whole,
        names=names,
        crop_sets=crop_sets,
        datasets={name: replace(dataset, reading=reading) for name, dataset in datasets.items()},
        framing=framing,
        network=network,
        placements=placements,
        downloads=downloads,
    )


def _refuse_image_settings(
    collection: Collection, inputs: Sequence[Input], *, embeds: bool
) -> None:
    require_images = collection.source.require_images
    if embeds:
        require_images("A network")
    for own in inputs:
        if own.crop in ("detect", "align") or collection.crop_sets.get(own.crop, CropSet()).crops:
            require_images("Cropping")
        if own.preprocess != "none":
            require_images("Preprocessing")


def _crop_set(
    collection: Collection, word: str, model: str, callback: Callback, *, use_cache: bool
) -> tuple[str, CropSet, str]:
    """The crop set that a word stands for, with its name and any reason for it."""
    name = CROP_MODES.get(word, word)
    if word == "none":
        return name, CropSet(), ""
    if word == AUTO and word not in collection.crop_sets:
        framing = choose_framing(collection, model, callback, use_cache=use_cache)
        return framing.name, framing.crop_set, framing.why
    if word == name:
        return name, collection.crop_set(name), ""
    crop_set = replace(collection.crop_sets.get(name, CropSet()), aligned=word == "align")
    found = detect_faces(collection, crop_set, model, callback, use_cache=use_cache)
    return name, with_found_crops(crop_set, found), ""


def _detects(
    collection: Collection, inputs: Sequence[Input], placements: dict[str, list[Placement]]
) -> bool:
    """Whether the detector may have had a say in any crop."""
    words = {own.crop for own in inputs}
    bases = {placement.basis for placed in placements.values() for placement in placed}
    return bool(
        words & {"detect", "align"}
        or (AUTO in words and collection.source.encoded)
        or bases - {"as it is", "given eyes"}
    )


def _common(datasets: Sequence[Dataset]) -> Sequence[Dataset]:
    if len(datasets) == 1:
        return datasets
    keys = [key for key in datasets[0].row_of if all(key in other.row_of for other in datasets)]
    if not keys:
        raise InputError("No image is usable in all the chosen crop sets.")
    skipped = {entry.path: entry for dataset in datasets for entry in dataset.skipped}
    return [d.subset([d.row_of[key] for key in keys], list(skipped.values())) for d in datasets]
