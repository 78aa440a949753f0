"""Crop a whole collection automatically."""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from tdcs_gui.core.progress import Watch, unwatched
from tdcs_gui.data.batch import PictureJob, map_pictures
from tdcs_gui.data.collection import Collection
from tdcs_gui.data.crops import Crop, CropSet


def _is_settled(crop: Crop | None, *, aligned: bool) -> bool:
    """Whether a person or an imported file already gave what the set needs."""
    if crop is None or crop.origin == "detected":
        return False
    return (crop.eyes if aligned else crop.box) is not None


def detect_faces(
    collection: Collection,
    crop_set: CropSet,
    model: str | Path | None = None,
    watch: Watch = unwatched,
    *,
    use_cache: bool = True,
) -> dict[str, Crop]:
    """Detect the face in every image that has no manual or imported crop in `crop_set`."""
    from tdcs_gui.data.detection import make_detector, read_model  # noqa: PLC0415 - slow to import

    detector, aligned = make_detector(read_model(Path(model)) if model else None), crop_set.aligned
    samples = [
        sample
        for sample in collection.samples
        if not _is_settled(crop_set.crops.get(sample.key), aligned=aligned)
    ]
    job = PictureJob(
        "Finding faces",
        lambda _: f"{detector.identity} {aligned}",
        lambda _, picture: msgspec.json.encode(detector.detect(picture, with_eyes=aligned)),
    )
    outcomes = map_pictures(collection.source, samples, job, watch, use_cache=use_cache)
    return {
        sample.key: Crop(origin="detected", doubt=outcome.fault)
        if outcome.fault
        else msgspec.json.decode(outcome.value, type=Crop)
        for sample, outcome in zip(samples, outcomes, strict=True)
    }


def with_found_crops(crop_set: CropSet, found: Mapping[str, Crop]) -> CropSet:
    """Add detected or imported crops. Manual edits always stay, even those made meanwhile."""

    def replaceable(key: str, new: Crop) -> bool:
        old = crop_set.crops.get(key)
        if old is None or not _is_settled(old, aligned=crop_set.aligned):
            return True
        return old.origin == new.origin == "imported"

    return crop_set.updated({key: crop for key, crop in found.items() if replaceable(key, crop)})
