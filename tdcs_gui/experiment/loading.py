"""From an experiment's data fields to datasets, one per crop set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Watch, unwatched
from tdcs_gui.data.autocrop import detect_faces, with_found_crops
from tdcs_gui.data.box_files import read_box_files
from tdcs_gui.data.collection import ALIGNED_CROP_SET, DEFAULT_CROP_SET, Collection
from tdcs_gui.data.crops import CropSet, Size
from tdcs_gui.data.dataset import Dataset, decode_collection
from tdcs_gui.data.opening import open_collection
from tdcs_gui.data.preprocessing import preprocess
from tdcs_gui.data.splits import Plan, make_plan
from tdcs_gui.data.summary import DatasetSummary
from tdcs_gui.experiment.spec import Experiment

#: Words of `--crop` that cannot name a crop set, and the set that each stands for in results.
CROP_MODES = {"none": "whole", "detect": DEFAULT_CROP_SET, "align": ALIGNED_CROP_SET}


@dataclass(frozen=True)
class ExperimentData:
    """The same samples under each crop set that an experiment compares."""

    collection: Collection
    crop_sets: dict[str, CropSet]
    datasets: dict[str, Dataset]

    @property
    def first(self) -> Dataset:
        return next(iter(self.datasets.values()))

    @property
    def summary(self) -> DatasetSummary:
        return DatasetSummary.of(self.collection.source, self.first)

    def plan(self, spec: Experiment) -> Plan:
        """The splits that all these datasets share."""
        return make_plan(list(self.datasets.values()), spec.split, spec.repeats, spec.seed)


def load_dataset(
    path: str | PathLike[str],
    size: Size = (32, 32),
    *,
    crop: str | None = None,
    cache: bool = True,
    **options: Any,
) -> Dataset:
    """Read a folder, a ZIP, CSV, MAT or NPZ file, or a project, at `size` (rows, columns).

    `crop` is "none", "detect", "align" or the name of a project's crop set. `options` are data
    fields of `Experiment`, such as `person_rule`, `preprocess`, `boxes` or `detector_model`.
    """
    spec = Experiment(str(path), size=size, crops=(crop,) if crop else (), **options)
    return load_data(spec, use_cache=cache).first


def collection_of(spec: Experiment, watch: Watch = unwatched) -> Collection:
    """Open the experiment's samples and crops, without decoding any image."""
    if spec.from_project:
        from tdcs_gui.experiment.project import load_project  # noqa: PLC0415 - it loads every method

        project = load_project(Path(spec.dataset), [spec.relink] if spec.relink else None)
        collection = project.collection_at(spec.revision)
        if spec.test or spec.person_rule != "auto":
            raise InputError(
                "A project fixes its own images and people; drop --test and --person-rule."
            )
    elif spec.revision:
        raise InputError(
            "This run used edited crops or labels. Save them as a project, and give that in place "
            "of the dataset."
        )
    else:
        locations = [spec.dataset, spec.test] if spec.test else [spec.dataset]
        collection = open_collection(locations, spec.person_rule, spec.image_shape, watch)
    if spec.boxes:
        boxes = read_box_files(Path(spec.boxes), collection)
        crop_set = with_found_crops(collection.crop_sets.get(DEFAULT_CROP_SET, CropSet()), boxes)
        collection = collection.with_crop_set(DEFAULT_CROP_SET, crop_set)
    return collection


def load_data(
    spec: Experiment,
    collection: Collection | None = None,
    watch: Watch = unwatched,
    *,
    use_cache: bool = True,
) -> ExperimentData:
    """Decode the experiment's crop sets, keeping the samples that are usable in all of them."""
    collection = collection or collection_of(spec, watch)
    crop_sets = {}
    for name in spec.crops or [next(iter(collection.crop_sets))]:
        label = CROP_MODES.get(name, name)
        label = name if label in crop_sets or label in spec.crops else label
        crop_sets[label] = _crop_set(collection, name, spec, watch, use_cache=use_cache)
    decoded = (
        decode_collection(collection, s, spec.size, watch, use_cache=use_cache)
        for s in crop_sets.values()
    )
    datasets = _common([replace(d, images=preprocess(d.images, spec.preprocess)) for d in decoded])
    return ExperimentData(collection, crop_sets, dict(zip(crop_sets, datasets, strict=True)))


def _crop_set(
    collection: Collection, name: str, spec: Experiment, watch: Watch, *, use_cache: bool
) -> CropSet:
    if name == "none":
        return CropSet()
    if name not in CROP_MODES:
        return collection.crop_set(name)
    aligned = name == "align"
    crop_set = replace(collection.crop_sets.get(CROP_MODES[name], CropSet()), aligned=aligned)
    found = detect_faces(collection, crop_set, spec.detector_model, watch, use_cache=use_cache)
    return with_found_crops(crop_set, found)


def _common(datasets: Sequence[Dataset]) -> Sequence[Dataset]:
    if len(datasets) == 1:
        return datasets
    keys = [key for key in datasets[0].row_of if all(key in other.row_of for other in datasets)]
    if not keys:
        raise InputError("No image is usable in all the chosen crop sets.")
    skipped = {entry.path: entry for dataset in datasets for entry in dataset.skipped}
    return [d.subset([d.row_of[key] for key in keys], list(skipped.values())) for d in datasets]
