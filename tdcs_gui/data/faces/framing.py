"""`--crop auto`: raw photos are aligned, and whatever is already cropped stays as it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.core.wording import counted
from tdcs_gui.data.collection import ALIGNED_CROP_SET, Collection, Sample
from tdcs_gui.data.faces.autocrop import detect_faces, face_shares
from tdcs_gui.data.images.crops import Crop, CropSet
from tdcs_gui.data.sampling import spread
from tdcs_gui.data.sources.base import Source

_PROBES = 12
#: The share of a picture's area below which its face leaves room to recognise the surroundings.
_SMALL_FACE = 0.36
#: The share of the faces seen that must be that small.
_RAW_SHARE = 0.25


@dataclass(frozen=True)
class Framing:
    name: str
    crop_set: CropSet
    why: str = ""


def stored_framing(collection: Collection) -> Framing:
    """The first crop set that has any crop; else the whole pictures."""
    sets = collection.crop_sets
    for name, crop_set in sets.items():
        if _usable(crop_set):
            return Framing(name, crop_set)
    name = next((name for name, crop_set in sets.items() if not crop_set.aligned), "whole")
    return Framing(name, sets.get(name, CropSet()))


def choose_framing(
    collection: Collection,
    detector_model: str | Path | None = None,
    callback: Callback = no_callback,
    *,
    use_cache: bool = True,
) -> Framing:
    """Stored crops are kept. The other images are looked at, and cropped if they need it."""
    stored = stored_framing(collection)
    name, crop_set, crops = stored.name, stored.crop_set, _usable(stored.crop_set)
    others = tuple(s for s in collection.samples if s.key not in crop_set.crops and not s.excluded)
    by_hand = any(crop.origin != "imported" for crop in crops)
    source = collection.source
    parts = _photos_by_origin(source, others)
    if not parts or by_hand:
        return stored
    why = ""
    if not crop_set.aligned:
        # One source of two may be raw photos, however few images it has.
        verdicts = []
        for part in parts:
            probes = spread(part, _PROBES)
            shares = face_shares(source, probes, detector_model, callback, use_cache=use_cache)
            verdicts.append(_verdict(shares, len(probes)))
        is_raw, why = max(verdicts)
        if not is_raw:
            return replace(stored, why="" if crops else why)
    # The rows of a matrix are too small to align, so photos beside them get boxes.
    if not crops and source.encoded:
        template = collection.crop_sets.get(ALIGNED_CROP_SET, CropSet()).template
        name, crop_set = ALIGNED_CROP_SET, CropSet(aligned=True, template=template)
    rest = replace(collection, samples=tuple(chain(*parts)))
    found = detect_faces(rest, crop_set, detector_model, callback, use_cache=use_cache)
    return Framing(name, crop_set.updated(found), why)


def _photos_by_origin(source: Source, samples: Sequence[Sample]) -> list[list[Sample]]:
    """The samples that are image files, apart for a training and a test source."""
    parts: dict[Source, list[Sample]] = {}
    for sample in samples:
        own = source.part_with(sample.path)
        parts.setdefault(own, []).append(sample)
    return [part for own, part in parts.items() if own.encoded]


def _verdict(shares: Sequence[float], probes: int) -> tuple[bool, str]:
    """Whether pictures whose faces cover these shares are raw photos, and why."""
    small, tried = sum(s < _SMALL_FACE for s in shares), f"{counted(probes, 'image')} tried"
    if small >= _RAW_SHARE * probes:
        return True, f"They are raw photos: in {small} of {tried}, the face is a small part."
    if 2 * len(shares) < probes:
        return False, f"No face was found in {probes - len(shares)} of {tried}."
    return False, "They are ready-made crops: the face fills them."


def _usable(crop_set: CropSet) -> list[Crop]:
    return [
        crop for crop in crop_set.crops.values() if (crop.eyes if crop_set.aligned else crop.box)
    ]


def describe_crops(crop_set: CropSet) -> str:
    """What is done to the images, as a sentence."""
    crops = _usable(crop_set)
    if not crops:
        return "The images are used whole."
    sources = {"detected": "detected", "imported": "stored", "manual": "hand-placed"}
    kinds = " and ".join(dict.fromkeys(sources[crop.origin] for crop in crops))
    action = "aligned by their {} eye points" if crop_set.aligned else "cropped to their {} boxes"
    verb = "is" if len(crops) == 1 else "are"
    return f"{counted(len(crops), 'image')} {verb} {action.format(kinds)}."
