"""Whether a model's thresholds apply to a photo.

They were measured on photos like the training images. Strangers from another camera come closer
to one another than that, for two reasons, and each is measured for every photo:

- *Novelty*: its distance from the nearest training images. What all photos of another camera
  share looks to the method like one identity.
- *Gain*: how far its features move when it is shifted a little. Where photos are dark, flat or
  blurred, or a colour cast dominates their features, all distances shrink by about this factor.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from sklearn.base import clone

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.methods.base import SubspaceMethod
from tdcs_gui.core.methods.classifiers import subspace_of
from tdcs_gui.core.methods.deep import sees_only_embeddings
from tdcs_gui.core.methods.faces import Faces
from tdcs_gui.core.metrics.distances import Metric
from tdcs_gui.core.progress import Progress
from tdcs_gui.core.slicing import slices
from tdcs_gui.data.images.crops import NO_FACE
from tdcs_gui.recognition.appearance import Appearance, colorfulness, thumbnails
from tdcs_gui.recognition.calibration import people_folds, score_unit
from tdcs_gui.system.foreground import giving_way

GRAY = "it is gray, and this model compares colour"
UNLIKE = (
    "it is unlike the photos that this model was trained on (another camera, light or framing, "
    "or no face)"
)
CROWDED = (
    "the score would pass for photos like the training images, but in photos like these "
    "strangers come as close"
)

_MOST_REFERENCES = 2000
_MOST_GAINS = 200
#: The share of strangers' photos from the training camera that are within the novelty limit.
_KEPT = 0.975
#: The least ratio of that limit to the usual novelty. Few or uniform images understate the spread.
_LEAST_ROOM = 1.15
#: How much tolerance is lost between the usual novelty and the limit.
_TIGHTENING = 0.2
#: A threshold falls by so many spreads of the impostor scores, times the lost tolerance squared.
#: Photos from the model's own camera lose a little by chance, and that must cost little.
_SPREADS = 48
#: Training images come from many cameras if fewer than this share look most like their own person.
_ONE_CAMERA = 0.5
#: Shifts that measure the gain, as a share of the crop's side.
_SHIFT = 1 / 16
#: In gray levels. Rounding to 8 bits leaves up to 0.41 of colour in a tinted gray photo.
_LEAST_COLOR, _LEAST_CONTRAST = 0.5, 1.0
#: Gray photos are a colour model's own kind once this share of its images are.
_GRAY_SHARE = 0.05


@dataclass(frozen=True)
class Standing:
    """How one photo compares with a model's training images."""

    #: Why the model cannot judge it at all, or empty.
    reason: str
    #: 0 up to the usual novelty of a stranger from the training camera, and 1 at the limit.
    strangeness: float
    #: 1 is that of such a stranger.
    gain: float
    #: The trained person, by number, whose images it looks like; -1 for none.
    resembles: int

    def renumbered(self, numbers: Array) -> "Standing":
        """`numbers` holds each trained person's new number, or -1 for one who was removed."""
        known = 0 <= self.resembles < len(numbers)
        return replace(self, resembles=int(numbers[self.resembles]) if known else -1)

    def tolerance(self, other: "Standing") -> float:
        """1 if a threshold holds in full for these two photos, and 0 if none does."""
        if self.reason or other.reason:
            return 0.0
        # Strangers rarely resemble the same person by a measure that owes nothing to the method.
        if self.resembles == other.resembles >= 0:
            return 1.0
        gain, strangeness = (self.gain + other.gain) / 2, (self.strangeness + other.strangeness) / 2
        return min(1.0, gain) * (1 - _TIGHTENING * strangeness)


@dataclass(frozen=True, eq=False)
class Familiarity:
    """What a model's own kind of photo is like. Enrolling never changes it."""

    #: Thumbnails of training images, in colour only if the method uses it, and their people.
    references: Array
    people: Array
    #: The median novelty of strangers from the training camera, and the highest that is judged.
    usual_novelty: float
    novelty_limit: float
    #: The median gain of such strangers, in the units of the features.
    usual_gain: float

    @cached_property
    def _appearance(self) -> Appearance:
        return Appearance(self.references)

    @cached_property
    def _needs_color(self) -> bool:
        return self.references.shape[3] == 3 and bool(
            np.mean(colorfulness(self.references) < _LEAST_COLOR) < _GRAY_SHARE
        )

    @cached_property
    def _has_many_cameras(self) -> bool:
        return self._appearance.nearest_is_own(self.people) < _ONE_CAMERA

    def tightened(self, threshold: float, tolerance: float, spread: float) -> float:
        """The threshold for two photos of this tolerance, where impostor scores have this spread.

        It falls in units of the spread, which the scores' scale and offset do not affect, but no
        further than if every distance had shrunk by the tolerance.
        """
        shrunk = threshold * tolerance
        # Among many cameras another one is not novel, yet its strangers do come closer.
        if tolerance in (0, 1) or self._has_many_cameras:
            return shrunk
        return max(shrunk, threshold - _SPREADS * spread * (1 - tolerance) ** 2)

    def standing(self, crop: Array, gain: float, *, face_unsure: bool = False) -> Standing:
        """Judge an 8-bit crop. Where the detector is unsure, one unlike the model's is no face."""
        small = thumbnails(crop[None], color=self.references.shape[3] == 3)
        (novelty,), (nearest,) = self._appearance.novelty(small)
        familiar, unlike = novelty <= self.usual_novelty, not novelty <= self.novelty_limit
        reason = ""
        if small.std(axis=(1, 2)).max() < _LEAST_CONTRAST:
            reason = NO_FACE
        elif self._needs_color and colorfulness(small)[0] < _LEAST_COLOR:
            reason = GRAY
        elif unlike:
            reason = NO_FACE if face_unsure else UNLIKE
        return Standing(
            reason,
            float(np.interp(novelty, (self.usual_novelty, self.novelty_limit), (0, 1))),
            gain / self.usual_gain,
            int(self.people[nearest]) if familiar else -1,
        )

    def renumbered(self, numbers: Array) -> "Familiarity":
        """As for `Standing`, and without the thumbnails of anyone who was removed."""
        people = numbers[self.people]
        if not (kept := people >= 0).any():
            raise InputError(
                "A model cannot do without its last trained person. Delete its file instead."
            )
        return replace(self, references=self.references[kept], people=people[kept])

    def is_whole(self, people: int) -> bool:
        """Whether the parts of a stored one fit together, and fit so many trained people."""
        return (
            self.references.dtype == np.uint8
            and self.references.shape[1:] in ((32, 32, 1), (32, 32, 3))
            and self.people.shape == self.references.shape[:1] != (0,)
            and self.people.dtype.kind == "i"
            and 0 <= self.people.min() <= self.people.max() < people
            and 0 <= self.usual_novelty <= self.novelty_limit < np.inf
            and 0 < self.usual_gain < np.inf
        )


def gains(method: SubspaceMethod, faces: Faces, metric: Metric) -> Array:
    """How far apart the features of each image lie when it is shifted one way and the other."""

    def shifted(images: Array, axis: int, sign: int) -> Array:
        side = images.shape[axis]
        places = np.arange(side) + sign * max(1, round(_SHIFT * side))
        return images.take(places, axis, mode="clip")

    def moves(block: Faces) -> Array:
        # All four shifts at once, since one photo's time goes on the call and not on its pixels.
        images = [shifted(block.images, axis, sign) for sign in (1, -1) for axis in (1, 2)]
        repeated = block[np.tile(np.arange(len(block)), len(images))]
        features = method.describe(replace(repeated, images=np.concatenate(images)))
        one_way, other_way = np.split(features, 2)
        return method.compare(one_way, other_way, metric).between().diagonal().reshape(2, -1)

    down, across = np.hstack([moves(faces[rows]) for rows in giving_way(slices(len(faces), 16))])
    # A cosine distance is already a square: half that of the distance between unit vectors.
    return np.asarray(down + across if metric == "cosine" else np.hypot(down, across))


def learn_familiarity(
    method: SubspaceMethod,
    crops: Array,
    faces: Faces,
    people: Array,
    metric: Metric,
    progress: Progress | None = None,
) -> Familiarity:
    """`method` was fitted to `faces`, whose images are the 8-bit `crops` after preprocessing."""
    rows = _spread(np.arange(len(crops)), _MOST_REFERENCES)
    color = crops.ndim == 4 and subspace_of(method).space != "gray"
    references = thumbnails(crops[rows], color=color)
    novelty = Appearance(references).novelty_of_strangers(people[rows])
    usual, limit = np.quantile(novelty, (0.5, _KEPT)).tolist()
    looks = Familiarity(references, people[rows], usual, max(limit, _LEAST_ROOM * usual), 1.0)
    if sees_only_embeddings(method):
        return looks

    def relative_gains(fitted: SubspaceMethod, among: Array, tried: Array) -> Array:
        unit = score_unit(fitted, fitted.describe(faces[_spread(among, 1000)]), metric)
        return np.asarray(gains(fitted, faces[tried], metric) / unit)

    # A method may be calmer on the images that it was fitted to, so one fold is tried as strangers.
    held = np.isin(people, people_folds(people)[0])
    without = clone(method).learn(faces[~held], people[~held], progress)
    tried = _spread(np.flatnonzero(held), _MOST_GAINS)
    unseen = relative_gains(without, np.flatnonzero(~held), tried)
    seen = relative_gains(method, rows, tried)
    rise = max(1.0, float(np.median(unseen / seen.clip(1e-30))))
    gain = float(np.median(gains(method, faces[_spread(rows, 2 * _MOST_GAINS)], metric)))
    return replace(looks, usual_gain=rise * gain or 1.0)


def _spread(rows: Array, most: int) -> Array:
    """At most so many of the rows, evenly spaced."""
    return rows.take(np.linspace(0, len(rows) - 1, min(most, len(rows))).round().astype(int))
