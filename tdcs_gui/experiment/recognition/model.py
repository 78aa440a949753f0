"""A trained method with all that recognising a new photo takes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import numpy as np

from tdcs_gui.core.distances import Distances, Metric
from tdcs_gui.core.errors import InputError
from tdcs_gui.core.methods.base import SubspaceMethod
from tdcs_gui.core.tensor import Array
from tdcs_gui.core.wording import headcount
from tdcs_gui.data.crops import Size
from tdcs_gui.data.decoding import to_bytes
from tdcs_gui.data.file_sources import FolderSource
from tdcs_gui.experiment.archive import read_archive, write_archive
from tdcs_gui.experiment.recognition.answers import Face, Identification, Match, Verification
from tdcs_gui.experiment.recognition.calibration import Calibration
from tdcs_gui.experiment.recognition.framing import Framing
from tdcs_gui.experiment.single_crop import as_tensor
from tdcs_gui.experiment.spec import MODEL_SUFFIX

FORMAT, VERSION = "TDCS Studio model", 1
USUAL_FAR = 0.01
HOLDS_FACE_DATA = (
    "A model holds face data: a small image, the features and the name of everyone in its "
    "gallery. Share it only as you would their photos."
)

File = str | PathLike[str]


@dataclass(frozen=True, eq=False)
class Model:
    """Made by `train_model` or `load_model`. It never changes: `enrol` returns a new one."""

    title: str
    method: SubspaceMethod
    size: Size
    preprocess: str
    metric: Metric
    framing: Framing
    calibration: Calibration
    #: The distance that a score of 1 stands for.
    unit: float
    #: The gallery: each image's person, features and crop. Enrolled images come last.
    labels: list[str]
    features: Array
    crops: Array
    trained: int

    @property
    def people(self) -> list[str]:
        return list(dict.fromkeys(self.labels))

    def __str__(self) -> str:
        return f"{self.title}, {headcount(len(self.labels), len(self.people))}"

    def look_at(self, photo: File) -> Face:
        """Crop, preprocess and project a photo as the training images were."""
        path, color = Path(photo), self.crops.ndim == 4
        try:
            picture = FolderSource(path.parent).picture(path.name)
            region, doubt = self.framing.region(picture, self.size)
            pixels = picture.render(region, self.size)
            gray = pixels.ndim == 2 or (pixels == pixels[..., :1]).all()
            if color and gray and self.method.space != "gray":
                raise InputError("it is gray, and this model compares colour")
        except InputError as error:
            raise InputError(f"{path}: {error}.") from error
        features = self.method.transform(as_tensor(pixels, self.preprocess, color=color)[None])
        return Face(
            to_bytes(as_tensor(pixels, "none", color=color)), features.astype(np.float32), doubt
        )

    def lowest_far(self, *, verifying: bool = False) -> float:
        """The lowest false accept rate that the held-out scores can vouch for."""
        calibration, enrolled = self.calibration, self.labels[self.trained :]
        if verifying:
            return max(
                calibration.to_new_image.lowest_rate(), calibration.to_trained_image.lowest_rate()
            )
        trained = len(set(self.labels[: self.trained]))
        rates = (
            calibration.to_person.lowest_rate(trained, trained),
            calibration.to_new_image.lowest_rate(len(set(enrolled)), len(enrolled)),
        )
        return min(1.0, max(rates) * (2 if enrolled else 1))

    def identify(self, photo: File | Face, far: float = USUAL_FAR, top: int = 5) -> Identification:
        """The nearest people. `far` bounds the chance that a stranger is taken for anyone."""
        _check_far(far)
        face = self._face(photo)
        scores = Distances(face.features, self.features, self.metric).between()[0] / self.unit
        per_person, per_enrolled = self._shares()
        limits = np.where(
            np.arange(len(scores)) < self.trained,
            self.calibration.to_person.threshold(far * per_person),
            self.calibration.to_new_image.threshold(far * per_enrolled),
        )
        matches: dict[str, Match] = {}
        # Accepted images come first: trained and enrolled ones have different thresholds.
        for row in np.lexsort((scores, scores >= limits)):
            if self.labels[row] not in matches:
                matches[self.labels[row]] = Match(
                    self.labels[row], float(scores[row]), float(limits[row]), self.crops[row]
                )
            if len(matches) >= top:
                break
        best, far = next(iter(matches.values())), max(far, self.lowest_far())
        return Identification(
            best.person if best.accepted else None, list(matches.values()), far, face
        )

    def verify(
        self, first: File | Face, second: File | Face, far: float = USUAL_FAR
    ) -> Verification:
        """Whether two photos show one person, who need not be in the gallery."""
        _check_far(far)
        faces = self._face(first), self._face(second)
        score = float(
            Distances(faces[0].features, faces[1].features, self.metric).between()[0, 0] / self.unit
        )
        kinds = self.calibration.to_new_image, self.calibration.to_trained_image
        threshold = min(kind.threshold(far) for kind in kinds)
        far = max(far, self.lowest_far(verifying=True))
        return Verification(score < threshold, score, threshold, far, faces)

    def enrol(self, person: str, photos: Sequence[File | Face]) -> "Model":
        """Add photos of a person to the gallery, without retraining."""
        if not person.strip() or not photos:
            raise InputError("Enrolling takes a name and at least one photo.")
        faces = [self._face(photo) for photo in photos]
        return replace(
            self,
            labels=[*self.labels, *[person.strip()] * len(faces)],
            features=np.vstack([self.features, *(face.features for face in faces)]),
            crops=np.concatenate([self.crops, [face.crop for face in faces]]),
        )

    def save(self, path: File) -> None:
        """Write the model atomically. The file holds face data."""
        write_archive(model_path(path), FORMAT, VERSION, self)

    def _face(self, photo: File | Face) -> Face:
        return photo if isinstance(photo, Face) else self.look_at(photo)

    def _shares(self) -> tuple[float, float]:
        """The share of the promised rate for each trained person, and for each enrolled image.

        Every one of them is a chance for a false accept, so the shares add up to 1.
        """
        enrolled = len(self.labels) - self.trained
        kinds = 2 if enrolled else 1
        return 1 / (kinds * len(set(self.labels[: self.trained]))), 1 / (kinds * max(enrolled, 1))


def _check_far(far: float) -> None:
    if not 0 < far < 1:
        raise InputError(f"The false accept rate must be a fraction such as 0.01, not {far:g}.")


def model_path(path: File) -> Path:
    """Refuse another suffix, so that a slip in the arguments cannot overwrite a photo."""
    if Path(path).suffix.lower() != MODEL_SUFFIX:
        raise InputError(f"A model's file name must end in {MODEL_SUFFIX}, unlike {path}.")
    return Path(path)


def load_model(path: File) -> Model:
    model = read_archive(Path(path), FORMAT, VERSION, Model)
    calibration = vars(model.calibration).values()
    whole = (
        0 < model.trained <= len(model.labels)
        and model.features.shape[:1] == model.crops.shape[:1] == (len(model.labels),)
        and model.crops.shape[1:3] == model.size
        and model.unit > 0
        and all(0 < kind.lowest.size <= kind.count for kind in calibration)
    )
    try:
        whole = (
            whole
            and model.method.transform(model.crops[:1] / 255).shape[1:] == model.features.shape[1:]
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        whole = False
    if not whole:
        raise InputError(
            f"{path} is damaged: its method, gallery and thresholds do not fit together."
        )
    return model
