"""The oval that covers each face, from the hairline to the chin."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.progress import Callback
from tdcs_gui.data.collection import Collection
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.data.faces.autocrop import detect_faces, detector_of
from tdcs_gui.data.images.crops import LOW_CONFIDENCE, Box, CropSet, Region
from tdcs_gui.data.images.decoding import ArrayPicture
from tdcs_gui.data.images.resampling import resized

#: In sides of a detector's box, which unlike the eyes' distance holds when a head turns.
_WIDTH, _HEIGHT = 1.1, 1.4
#: The mean crop is searched at this side, within a margin of half as much.
_MEAN_SIDE = 120
_GRID = np.add.outer(np.linspace(0.05, 0.95, 10), 1j * np.linspace(0.05, 0.95, 10)).ravel()


class Ovals(NamedTuple):
    #: The rectangle around each oval, in its picture, by the sample's key.
    regions: dict[str, Region]
    #: How many only fill their crop, since no face was located.
    unplaced: int
    #: The mean share of a crop that lies outside its oval.
    outside: float


def find_ovals(
    collection: Collection, dataset: Dataset, crop_set: CropSet, detector: str, callback: Callback
) -> Ovals:
    """By the face in each crop, or else by the face in the mean of all crops."""
    size, known = dataset.images.shape[1:3], {}
    if collection.source.encoded:
        known = {key: own for key, own in crop_set.crops.items() if own.origin == "detected"}
        others = replace(
            collection, samples=tuple(s for s in dataset.samples if s.key not in known)
        )
        found = detect_faces(others, CropSet(), detector, callback)
        known |= {key: own for key, own in found.items() if LOW_CONFIDENCE not in own.doubt}
    usual, regions, unplaced, outside = _usual_oval(dataset, detector), {}, 0, []
    for key, (width, height) in zip(dataset.row_of, dataset.source_sizes.tolist(), strict=True):
        crop = crop_set.region(key, width, height, size)
        box = known[key].box if key in known else None
        if box and np.abs(_centred(crop, np.array([_centre(box)]))).max() < 1:
            regions[key] = _around(box, crop.across / abs(crop.across))
        else:
            regions[key] = _within(crop, usual) if usual else crop
            unplaced += usual is None
        points = crop.corner + _GRID.real * crop.across + _GRID.imag * crop.down
        outside.append(np.mean((_centred(regions[key], points) ** 2).sum(axis=0) > 1))
    return Ovals(regions, unplaced, float(np.mean(outside)))


def _usual_oval(dataset: Dataset, detector: str) -> Region | None:
    """In shares of a crop. The mean shows a face where single images are too small or too tight."""
    mean = np.atleast_3d(dataset.images.mean(axis=0)).mean(axis=2)
    large = resized((mean - mean.min()) / (np.ptp(mean) or 1), (_MEAN_SIDE, _MEAN_SIDE))
    picture = ArrayPicture(np.pad(large, _MEAN_SIDE // 2, "edge"))
    box = detector_of(detector).detect(picture, with_eyes=False).box
    if box is None:
        return None
    oval = _around(box, 1).scaled(1 / _MEAN_SIDE, 1 / _MEAN_SIDE)
    return replace(oval, corner=oval.corner - (0.5 + 0.5j))


def _centre(box: Box) -> complex:
    return complex(box[0] + box[2], box[1] + box[3]) / 2


def _around(box: Box, direction: complex) -> Region:
    side = (box[2] - box[0]) * direction
    across, down = _WIDTH * side, _HEIGHT * 1j * side
    return Region(_centre(box) - (across + down) / 2, across, down)


def _within(crop: Region, shares: Region) -> Region:
    corner = crop.corner + shares.corner.real * crop.across + shares.corner.imag * crop.down
    return Region(corner, abs(shares.across) * crop.across, abs(shares.down) * crop.down)


def _centred(region: Region, points: Array) -> Array:
    """The points' two coordinates in the region, from −1 at one edge to 1 at the other."""
    offsets = points - region.corner
    return np.array([2 * (offsets / edge).real - 1 for edge in (region.across, region.down)])
