"""From the path that a user gives to a collection of samples."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Watch, unwatched
from tdcs_gui.data.collection import (
    ALIGNED_CROP_SET,
    DEFAULT_CROP_SET,
    Collection,
    Sample,
    Side,
    in_natural_order,
)
from tdcs_gui.data.crops import Crop, CropSet, Size
from tdcs_gui.data.decoding import IMAGE_SUFFIXES, is_image
from tdcs_gui.data.demo import DEMO, DemoSource, demo_samples
from tdcs_gui.data.file_sources import FileSource, FolderSource, ZipSource
from tdcs_gui.data.layouts import group_by_person
from tdcs_gui.data.manifest import MANIFEST_SUFFIXES, read_manifest
from tdcs_gui.data.matrices import MATRIX_SUFFIXES, read_matrix_file
from tdcs_gui.data.sources import ArraySource, PairSource, Skipped, Source

_CAMERA_RAW = frozenset({".dng", ".cr2", ".cr3", ".nef", ".arw", ".orf", ".raf", ".rw2"})
_CLUTTER = re.compile(r"(_ambient\.pgm|\.(bad|bak|tmp|db|txt|log|xmp)|~)$", re.IGNORECASE)


def open_source(locations: Sequence[str], image_shape: Size | None = None) -> Source:
    """Open one location, or a training and a test location as a pair."""
    if len(locations) == 2:
        return PairSource(*(open_source([location], image_shape) for location in locations))
    if locations[0] == DEMO:
        return DemoSource()
    path = Path(locations[0]).expanduser().absolute()
    suffix = path.suffix.lower()
    if path.is_dir():
        return FolderSource(path)
    if not path.is_file():
        raise InputError(f"{path} does not exist.")
    if suffix in MATRIX_SUFFIXES:
        return read_matrix_file(path, image_shape)
    if suffix in MANIFEST_SUFFIXES:
        return FolderSource(path.parent, location=path)
    if suffix == ".zip":
        return ZipSource(path)
    raise InputError(
        f"{path} is not a dataset. Give a folder of faces, or a .zip, .csv, .mat or .npz file."
    )


def list_images(source: FileSource, watch: Watch = unwatched) -> tuple[list[str], list[Skipped]]:
    """The source's image files, without the clutter that lies among them."""
    skipped: list[Skipped] = []
    images = []
    for path in source.paths(skipped, watch):
        suffix = "." + path.rpartition(".")[2].lower()
        if _CLUTTER.search(path):
            continue
        if suffix in _CAMERA_RAW:
            skipped.append(Skipped(path, "camera raw files must be developed first"))
        elif suffix in IMAGE_SUFFIXES or _starts_as_image(source, path, watch):
            images.append(path)
    if not images:
        raise InputError(f"{source.locations[0]} holds no images.")
    return images, skipped


def _starts_as_image(source: FileSource, path: str, watch: Watch) -> bool:
    watch(0, 0, "Looking for images")
    try:
        with source.open(path) as file:
            return is_image(file)
    except InputError:
        return False


def open_collection(
    locations: Sequence[str],
    person_rule: str = "auto",
    image_shape: Size | None = None,
    watch: Watch = unwatched,
) -> Collection:
    """List the samples at one location, or at a training and a test one. Nothing is decoded."""
    if len(locations) == 2:
        train, test = (open_collection([at], person_rule, image_shape, watch) for at in locations)
        return _paired(train, test)
    source = open_source(locations, image_shape)
    skipped: list[Skipped] = []
    crops: dict[str, Crop] = {}
    if isinstance(source, ArraySource):
        samples = [Sample(str(row), label) for row, label in enumerate(source.labels, 1)]
    elif not isinstance(source, FileSource):
        samples = demo_samples()
    elif source.is_manifest:
        samples, crops = read_manifest(Path(source.locations[0]))
    else:
        images, skipped = list_images(source, watch)
        samples, unnamed = group_by_person(images, person_rule)
        skipped += unnamed
    if not samples:
        raise InputError(
            f"No person could be told in {source.locations[0]}. Use one folder per person, names "
            "like s01_01.jpg, or --person-rule."
        )
    return Collection(source, in_natural_order(samples), tuple(skipped), _crop_sets(crops))


def _crop_sets(crops: dict[str, Crop]) -> dict[str, CropSet]:
    sets = {DEFAULT_CROP_SET: CropSet(crops)}
    if any(crop.eyes for crop in crops.values()):
        sets[ALIGNED_CROP_SET] = CropSet(crops, aligned=True)
    return sets


def _paired(train: Collection, test: Collection) -> Collection:
    sides: dict[Side, Collection] = {"train": train, "test": test}
    samples, skipped = [], []
    crops: dict[str, Crop] = {}
    for side, part in sides.items():
        samples += [s.changed(path=f"{side}/{s.path}", side=side) for s in part.samples]
        skipped += [replace(s, path=f"{side}/{s.path}") for s in part.skipped]
        crops |= {f"{side}/{k}": c for k, c in part.crop_sets[DEFAULT_CROP_SET].crops.items()}
    source = PairSource(train.source, test.source)
    return Collection(source, in_natural_order(samples), tuple(skipped), _crop_sets(crops))
