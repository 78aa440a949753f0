"""A trained method with all that recognising a new photo takes."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.methods.base import SubspaceMethod
from tdcs_gui.core.methods.deep import sees_only_embeddings
from tdcs_gui.core.methods.faces import Faces
from tdcs_gui.core.metrics.distances import Metric
from tdcs_gui.core.wording import counted, headcount, some_of
from tdcs_gui.data.faces.alignment import AS_IT_IS
from tdcs_gui.data.faces.degradations import Condition
from tdcs_gui.data.images.crops import NO_FACE, Size
from tdcs_gui.data.images.decoding import ArrayPicture, to_bytes
from tdcs_gui.experiment.single_crop import as_tensor
from tdcs_gui.experiment.spec import MODEL_SUFFIX
from tdcs_gui.recognition.answers import (
    Face,
    Identification,
    Match,
    Verification,
    doubts_of,
    reasons_of,
)
from tdcs_gui.recognition.calibration import MARGIN, Calibration
from tdcs_gui.recognition.consent import NeedsConsent, checked_name
from tdcs_gui.recognition.cutting import Cut, Cutter
from tdcs_gui.recognition.familiarity import (
    CROWDED,
    GRAY,
    Familiarity,
    Standing,
    gains,
)
from tdcs_gui.recognition.framing import Framing, Presence
from tdcs_gui.recognition.gallery import Person, Relabelling, require_known
from tdcs_gui.recognition.network import HeldNetwork
from tdcs_gui.recognition.photos import File, Photo, listed, name_of, naming, picture_of
from tdcs_gui.recognition.records import store_model
from tdcs_gui.storage.formats import MODEL
from tdcs_gui.system.file_guard import locked

VERSION = MODEL.version
USUAL_FAR = 0.01
HOLDS_FACE_DATA = (
    "A model holds face data: a small image, the features and the name of everyone in its "
    "gallery. Share it only as you would their photos."
)
_TRAINING_SETTINGS = ("title", "size", "preprocess", "metric", "trained")


@dataclass(frozen=True, eq=False)
class Model:
    """Made by `train_model` or `load_model`. It never changes: each edit returns a new one."""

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
    familiarity: Familiarity
    #: How each enrolled image compares with the training images.
    enrolled: list[Standing]
    #: How the data was read and, last, which of its images the model was trained on.
    training_notes: list[str]
    network: HeldNetwork | None = None

    @property
    def people(self) -> list[str]:
        return list(dict.fromkeys(self.labels))

    @property
    def caution(self) -> str:
        """What the user must know of enrolled photos that the model cannot judge, or empty."""
        pairs = zip(self.labels[self.trained :], self.enrolled, strict=True)
        unused = Counter(person for person, standing in pairs if standing.reason)
        if not unused:
            return ""
        photos = Counter(self.labels)
        whose = some_of(
            f"{person} ({count} of {counted(photos[person], 'photo')})"
            for person, count in unused.items()
        )
        return (
            f"Enrolled, but never matched: {whose}. These photos are unlike the training images, "
            "so strangers would match them too. Enrol photos taken as those were, or train a "
            "model on photos from this camera."
        )

    @property
    def score_range(self) -> tuple[float, float]:
        """The scores that a gauge should span: from a sure match to a usual stranger."""
        strangers = self.calibration.to_new_image
        threshold = strangers.threshold(USUAL_FAR) or 1.0
        spread = min(strangers.spread, threshold / 6)
        return threshold - 6 * spread, threshold + 4 * spread

    def __str__(self) -> str:
        return f"{self.title}, {headcount(len(self.labels), len(self.people))}"

    @property
    def cutter(self) -> Cutter:
        return Cutter(self.framing, self.size, self.network, sees_only_embeddings(self.method))

    def look_at(self, photo: Photo) -> Face:
        """Crop, preprocess and project a photo's main face as the training images were."""
        return self._faces_in(photo, every=False)[0]

    def faces_in(self, photo: Photo) -> list[Face]:
        """Every face in a photo, from left to right. Each can be verified or enrolled."""
        return [face for face in self._faces_in(photo, every=True) if face.reason != NO_FACE]

    def face_of(self, pixels: Array) -> Face:
        """Project and judge a crop of the working size, which a network too takes as it is."""
        return self._judged(pixels, self.embedding_of(pixels), "present")

    def embedding_of(self, pixels: Array) -> Array | None:
        """What the model's network, if it has one, gives for a whole crop."""
        if self.network is None:
            return None
        picture, size = ArrayPicture(as_tensor(pixels, "none", color=True)), self.network.size
        return self.network.embed(picture.render(AS_IT_IS.region(picture, size), size))

    def judge(self, cut: Cut, condition: Condition = ()) -> Face:
        """Project a face that `cutter` found, made worse first by any `condition`."""
        embedding = None
        if self.network and cut.network_region:
            crop = cut.render(cut.network_region, self.network.size, condition)
            embedding = self.network.embed(crop)
        pixels = cut.render(cut.view.region, self.size, condition)
        face = self._judged(pixels, embedding, cut.view.face)
        return replace(face, doubt=cut.view.doubt, box=cut.box)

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

    def identify(self, photo: Photo | Face, far: float = USUAL_FAR, top: int = 5) -> Identification:
        """The people nearest to a photo's main face.

        `far` bounds the chance that a stranger is taken for anyone. A photo is a path, a Pillow
        image, or an RGB or gray array of uint8 or of floats in 0–1.
        """
        check_far(far)
        face = self._face(photo)
        scores = self._to_trained(face.features)[0]
        if self.enrolled:
            scores = np.r_[scores, self._scores(face.features, self.features[self.trained :])[0]]
        per_person, per_enrolled = self._shares()
        for_trained = self.calibration.to_person.threshold(far * per_person)
        for_enrolled = self.calibration.to_new_image.threshold(far * per_enrolled)
        usual = np.where(np.arange(len(scores)) < self.trained, for_trained, for_enrolled)
        limits = np.r_[
            np.full(self.trained, 0 if face.reason else for_trained),
            [self._tightened(for_enrolled, face.standing, other) for other in self.enrolled],
        ]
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
        person = best.person if best.accepted else None
        reason = face.reason or (CROWDED if person is None and (scores < usual).any() else "")
        return Identification(person, list(matches.values()), far, face, reason)

    def verify(
        self, first: Photo | Face, second: Photo | Face, far: float = USUAL_FAR
    ) -> Verification:
        """Whether two photos show one person, who need not be in the gallery."""
        check_far(far)
        faces = self._face(first), self._face(second)
        score = float(self._scores(faces[0].features, faces[1].features)[0, 0])
        kinds = self.calibration.to_new_image, self.calibration.to_trained_image
        usual = min(kind.threshold(far) for kind in kinds)
        threshold = self._tightened(usual, faces[0].standing, faces[1].standing)
        if threshold <= score < usual and self._near_one_person(faces, far):
            threshold = usual
        reason = reasons_of(faces) or (CROWDED if threshold <= score < usual else "")
        far = max(far, self.lowest_far(verifying=True))
        return Verification(score < threshold, score, threshold, far, faces, reason)

    def enrol(
        self,
        person: str,
        photos: Photo | Face | Iterable[Photo | Face],
        *,
        accept_doubts: bool = False,
        new_person: bool = False,
    ) -> "Model":
        """Add one or several photos of a person to the gallery, without retraining.

        A photo with no face, or a gray one for a colour model, is refused. So is a doubtful crop,
        unless `accept_doubts`, and a name such as "ANN" beside "ann", unless `new_person`. A photo
        that is unlike the training images is kept but never matched, which `caution` then says.
        """
        faces = [self._face(photo) for photo in listed(photos)]
        if not person.strip() or not faces:
            raise InputError("Enrolling takes a name and at least one photo.")
        if refused := [face for face in faces if face.reason in (NO_FACE, GRAY)]:
            raise InputError(f"{reasons_of(refused)}.")
        person = checked_name(person, self.people, new_person=new_person)
        if not accept_doubts and (doubts := doubts_of(faces)):
            raise NeedsConsent(f"The crop is doubtful ({doubts}).", "accept_doubts")
        return self._with_faces([person] * len(faces), faces)

    def gallery(self) -> list[Person]:
        """Each person, with the numbers of their trained and enrolled images."""
        trained, enrolled = (
            Counter(self.labels[: self.trained]),
            Counter(self.labels[self.trained :]),
        )
        return [Person(name, trained[name], enrolled[name]) for name in self.people]

    def rename(self, person: str, name: str, *, new_person: bool = False) -> "Model":
        """Give a person a name that nobody else has. `new_person` is as for `enrol`."""
        others = [other for other in self.people if other != person]
        if name.strip() in others:
            raise InputError(
                f"“{name.strip()}” is here already. If they are one person, merge them."
            )
        return self._relabelled(person, checked_name(name, others, new_person=new_person))

    def merge(self, person: str, into: str) -> "Model":
        """Give all the images of `person` to `into`."""
        require_known(into, self.people)
        return self._relabelled(person, into)

    def remove(self, person: str) -> "Model":
        """Delete a person's images, features and name. `trace_of` says what is left of them."""
        return self._relabelled(person, None)

    def trace_of(self, person: str) -> str:
        """What of this person would stay in the model after `remove`, or empty if nothing."""
        if person not in self.labels[: self.trained]:
            return ""
        what = "thresholds" if sees_only_embeddings(self.method) else "learned basis and thresholds"
        return (
            f"The {what} still come in part from the images of {person}. Only training again "
            "without them undoes that."
        )

    def same_training(self, other: "Model") -> bool:
        """Whether the two differ in nothing but the people enrolled."""
        count = self.trained
        return (
            all(getattr(self, name) == getattr(other, name) for name in _TRAINING_SETTINGS)
            and self.labels[:count] == other.labels[:count]
            and np.array_equal(self.features[:count], other.features[:count])
        )

    def with_enrolments_of(self, other: "Model", *, since: "Model | None" = None) -> "Model":
        """Add the photos that only `other`, of the same training, has enrolled.

        Those that the earlier model `since` had are not new, even if this one has dropped them.
        """
        old = self.enrolled_photos() | (since.enrolled_photos() if since else set())
        new = [(n, face) for n, face in other._enrolments() if (n, face.crop.tobytes()) not in old]
        return self._with_faces(*zip(*new, strict=True)) if new else self

    def enrolled_photos(self) -> set[tuple[str, bytes]]:
        return {(label, face.crop.tobytes()) for label, face in self._enrolments()}

    def save(self, path: File) -> None:
        """Write the model atomically, in place of any file there. The file holds face data."""
        with locked(model_path(path)):
            self.write(Path(path))

    def write(self, path: Path) -> None:
        """As `save`, for a caller that already keeps other programs from the file."""
        MODEL.write(path, store_model(self, self.method))

    def _faces_in(self, photo: Photo, *, every: bool) -> list[Face]:
        cutter, name = self.cutter, name_of(photo)
        with naming(name):
            upright = cutter.upright(picture_of(photo))
            picture = upright.picture
            cuts = cutter.every_face(picture) if every else [cutter.main_face(picture)]
            return [
                replace(
                    self.judge(cut), name=name, box=upright.in_photo(cut.box), turn=upright.turn
                )
                for cut in cuts
            ]

    def _judged(self, pixels: Array, embedding: Array | None, face: Presence) -> Face:
        color = self.crops.ndim == 4
        crop = to_bytes(as_tensor(pixels, "none", color=color))
        seen = Faces(as_tensor(pixels, self.preprocess, color=color)[None], embedding)
        by_pixels = not sees_only_embeddings(self.method)
        gain = float(gains(self.method, seen, self.metric)[0]) if by_pixels else 1.0
        standing = self.familiarity.standing(crop, gain, face_unsure=face == "unsure")
        if face == "absent" or (face == "faint" and standing.strangeness > 0):
            standing = replace(standing, reason=NO_FACE)
        if not by_pixels:
            # A network's thresholds hold on other cameras, so looks only tell if there is a face.
            standing = Standing(NO_FACE if standing.reason == NO_FACE else "", 0.0, 1.0, -1)
        return Face(crop, self.method.describe(seen).astype(np.float32), "", standing)

    def _relabelled(self, person: str, name: str | None) -> "Model":
        """With the images of `person` under `name`, or with none of them."""
        require_known(person, self.people)
        change = Relabelling.of(self.labels, self.trained, person, name)
        old, kept = self.enrolled, change.rows[change.trained :] - self.trained
        return replace(
            self,
            labels=change.labels,
            features=self.features[change.rows],
            crops=self.crops[change.rows],
            trained=change.trained,
            familiarity=self.familiarity.renumbered(change.numbers),
            enrolled=[old[row].renumbered(change.numbers) for row in kept],
            training_notes=change.notes(self.training_notes),
        )

    def _tightened(self, threshold: float, first: Standing, second: Standing) -> float:
        spread = self.calibration.to_new_image.spread
        return self.familiarity.tightened(threshold, first.tolerance(second), spread)

    def _near_one_person(self, faces: Sequence[Face], far: float) -> bool:
        """Whether both come so near one trained person that two strangers would not, at `far`."""
        if any(face.reason for face in faces):
            return False
        features = np.vstack([face.features for face in faces])
        scores = self._to_trained(features)
        first, second = (self.labels[row] for row in scores.argmin(axis=1))
        # Dark or flat photos all come near whoever was photographed so.
        nearest = scores.min(axis=1) / np.clip([face.standing.gain for face in faces], 1e-6, 1)
        chance = math.prod(map(self.calibration.to_person.rate_at, nearest))
        people = len(set(self.labels[: self.trained]))
        return first == second and people * chance < MARGIN * far

    def _to_trained(self, features: Array) -> Array:
        people = np.unique(self.labels[: self.trained], return_inverse=True)[1]
        # Codes in order of appearance, as a gallery's must be.
        in_order = np.r_[0, np.cumsum(np.diff(people) != 0)]
        return self._scores(features, self.features[: self.trained], in_order)

    def _scores(self, probes: Array, gallery: Array, people: Array | None = None) -> Array:
        return self.method.compare(probes, gallery, self.metric, people).between() / self.unit

    def _enrolments(self) -> list[tuple[str, Face]]:
        return [
            (self.labels[row], Face(self.crops[row], self.features[row : row + 1], "", standing))
            for row, standing in enumerate(self.enrolled, self.trained)
        ]

    def _with_faces(self, labels: Sequence[str], faces: Sequence[Face]) -> "Model":
        return replace(
            self,
            labels=[*self.labels, *labels],
            features=np.vstack([self.features, *(face.features for face in faces)]),
            crops=np.concatenate([self.crops, [face.crop for face in faces]]),
            enrolled=[*self.enrolled, *(face.standing for face in faces)],
        )

    def _face(self, photo: Photo | Face) -> Face:
        return photo if isinstance(photo, Face) else self.look_at(photo)

    def _shares(self) -> tuple[float, float]:
        """The share of the promised rate for each trained person, and for each enrolled image.

        Every one of them is a chance for a false accept, so the shares add up to 1.
        """
        enrolled = len(self.labels) - self.trained
        kinds = 2 if enrolled else 1
        return 1 / (kinds * len(set(self.labels[: self.trained]))), 1 / (kinds * max(enrolled, 1))


def check_far(far: float) -> None:
    if not 0 < far < 1:
        raise InputError(f"The false accept rate must be a fraction such as 0.01, not {far:g}.")


def model_path(path: File) -> Path:
    """Refuse another suffix, so that a slip in the arguments cannot overwrite a photo."""
    if Path(path).suffix.lower() != MODEL_SUFFIX:
        raise InputError(f"A model's file name must end in {MODEL_SUFFIX}, unlike {path}.")
    return Path(path)
