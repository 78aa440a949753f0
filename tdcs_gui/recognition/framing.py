"""Crop a new photo the way that the training images were cropped."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.progress import Callback
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.data.images.crops import LOW_CONFIDENCE, Box, Crop, CropSet, EyeTemplate, Region, Size
from tdcs_gui.data.images.decoding import Picture
from tdcs_gui.data.sources.base import Source

if TYPE_CHECKING:
    from tdcs_gui.data.faces.detection import Detector

_STUDIED_IMAGES = 24
#: A photo is cropped for a model of whole images once its face is this much smaller than theirs.
_SMALL_FACE = 0.6
#: Images are ready-made crops, not scenes, if the face takes up this share of their width.
_TIGHT = 0.6
_BLIND = "cut at the detector's box, which may not be how the training images were"

#: The middle two leave it to the crop's looks. "faint" is a detection of low confidence, and
#: "unsure" is none in a tight crop, where a detector misses many faces.
Presence = Literal["present", "faint", "unsure", "absent"]


@dataclass(frozen=True)
class View:
    """The part of a photo to use."""

    region: Region
    doubt: str = ""
    face: Presence = "present"
    #: The detected face, if there is one.
    found: Crop | None = None


@dataclass(frozen=True)
class Framing:
    kind: Literal["whole", "box", "aligned"]
    template: EyeTemplate
    #: The usual crop, as shares of the image's width and height.
    in_image: Box = (0, 0, 1, 1)
    #: The usual crop, in widths of the detected face and from its corner; None if none was found.
    around_face: Box | None = None
    #: The usual width of the detected face, as a share of the image's.
    face_share: float = 0.0
    #: YuNet's weights, or None for the built-in cascades.
    detector_weights: Array | None = None

    @cached_property
    def detector(self) -> "Detector":
        from tdcs_gui.data.faces.detection import make_detector  # noqa: PLC0415 - slow to import

        return make_detector(self.detector_weights)

    @property
    def is_blind(self) -> bool:
        """Whether the detector misses the faces in this model's own images."""
        return self.kind != "aligned" and self.around_face is None

    def view(self, picture: Picture, size: Size) -> View:
        """Where the crop lies. A photo with no face is viewed whole."""
        width, height = picture.size
        if self.is_blind:
            # The detector's silence would mean nothing.
            usual = Crop(self.in_image).scaled(width, height)
            return View(self._crop_set.region_of(usual, width, height, size))
        found = self.detector.detect(picture, with_eyes=self.kind == "aligned")
        sure = found.box is not None and LOW_CONFIDENCE not in found.doubt
        whole = Region.of_box((0, 0, width, height), width, height)
        if self.kind == "whole" and not sure:
            if self.face_share >= _TIGHT:
                return View(whole, face="present" if found.box else "unsure")
            # A room without its person looks much like the room with them.
            return View(whole, face="absent")
        if found.box is None:
            return View(whole, face="absent")
        side = found.box[2] - found.box[0]
        if self.kind == "whole" and side >= _SMALL_FACE * self.face_share * width:
            return View(whole, found=found)
        return self.view_of(found, picture, size)

    def view_of(self, found: Crop, picture: Picture, size: Size) -> View:
        """Where the crop of this detected face lies, which has eye points if crops are aligned."""
        assert found.box is not None
        crop, side = found, found.box[2] - found.box[0]
        if self.is_blind:
            crop = replace(found, doubt=_BLIND)
        elif self.kind != "aligned":
            box = _as_box(np.tile(found.box[:2], 2) + side * np.array(self.around_face))
            crop = replace(found, box=box, eyes=None)
        region = self._crop_set.region_of(crop, *picture.size, size)
        return View(
            region, crop.doubt, "faint" if LOW_CONFIDENCE in found.doubt else "present", found
        )

    @property
    def _crop_set(self) -> CropSet:
        return CropSet(aligned=self.kind == "aligned", template=self.template)


def _as_box(values: Array) -> Box:
    left, top, right, bottom = values.tolist()
    return left, top, right, bottom


def learn_framing(
    source: Source, dataset: Dataset, crop_set: CropSet, detector_model: str, callback: Callback
) -> Framing:
    """Find where the crops lie around the detector's box, however they were made."""
    from tdcs_gui.data.faces.detection import read_model  # noqa: PLC0415 - slow to import

    weights = read_model(Path(detector_model)) if detector_model else None
    if crop_set.aligned:
        return Framing("aligned", crop_set.template, detector_weights=weights)
    samples = dataset.samples[:: 1 + len(dataset.samples) // _STUDIED_IMAGES]
    framing = Framing("whole", crop_set.template, detector_weights=weights)
    in_image, around_face, shares = [], [], []
    for done, sample in enumerate(samples):
        callback(done, len(samples), "Studying the crops")
        try:
            picture = source.picture(sample.path)
            face = framing.detector.detect(picture, with_eyes=False).box
        except InputError:
            continue
        crop = crop_set.crops.get(sample.key)
        box = np.array(crop.box if crop and crop.box else (0, 0, *picture.size))
        in_image.append(box / np.tile(picture.size, 2))
        if face:
            around_face.append((box - np.tile(face[:2], 2)) / (face[2] - face[0]))
            shares.append((face[2] - face[0]) / picture.size[0])
    usual = _as_box(np.median(in_image, axis=0)) if in_image else framing.in_image
    framing = replace(framing, kind="whole" if usual == framing.in_image else "box", in_image=usual)
    if 2 * len(around_face) <= len(samples):
        return framing
    return replace(
        framing,
        around_face=_as_box(np.median(around_face, axis=0)),
        face_share=float(np.median(shares)),
    )
