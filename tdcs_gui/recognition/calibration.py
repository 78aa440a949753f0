"""Thresholds, from the scores of people whom the method never saw.

A method separates the people it was trained on far better than strangers, so scores within the
training set would promise too much. Each fifth of the people is therefore held out in turn.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.methods.base import SubspaceMethod
from tdcs_gui.core.methods.faces import Faces
from tdcs_gui.core.metrics.distances import Metric
from tdcs_gui.core.progress import Callback
from tdcs_gui.experiment.tasks import Monitor, TaskGroup

FEWEST_PEOPLE = 4
_FOLDS = 5
_MOST_KEPT = 20_000
#: Thresholds aim at this share of the promised rate: a few look-alikes make any sample noisy.
MARGIN = 0.5
#: Fewer scores than this say too little of their tail.
_FEWEST_FOR_SPREAD = 200


@dataclass(frozen=True)
class Impostors:
    """The lowest of `count` impostor scores, in order, from `people_pairs` pairs of people."""

    lowest: Array
    count: int
    people_pairs: int

    def with_scores(self, scores: Array) -> "Impostors":
        lowest = np.sort(np.r_[self.lowest, scores.ravel()])[:_MOST_KEPT]
        return Impostors(lowest, self.count + scores.size, self.people_pairs)

    def __add__(self, other: "Impostors") -> "Impostors":
        lowest = self.with_scores(other.lowest).lowest
        return Impostors(lowest, self.count + other.count, self.people_pairs + other.people_pairs)

    def lowest_rate(self, people: int = 1, images: int = 1) -> float:
        """The lowest false accept rate that these scores vouch for, over so many comparisons.

        Look-alikes match in all their photos, so many scores from few people prove little.
        """
        return max(images / (MARGIN * self.count), people / (self.people_pairs + 1))

    def rate_at(self, score: float) -> float:
        """The chance that a new impostor scores this low; 1 beyond the scores that are kept."""
        rank = int(np.searchsorted(self.lowest, score))
        return 1.0 if rank == len(self.lowest) else (rank + 1) / (self.count + 1)

    @property
    def spread(self) -> float:
        """The standard deviation of a normal law with this lower tail; infinite if unknown."""
        if self.count < _FEWEST_FOR_SPREAD:
            return math.inf
        high = min(self.count // 10, len(self.lowest))
        low = max(1, high // 10)
        width = float(self.lowest[high - 1] - self.lowest[low - 1])
        upper, lower = (NormalDist().inv_cdf(rank / (self.count + 1)) for rank in (high, low))
        return width / (upper - lower) if width > 0 else math.inf

    def threshold(self, rate: float) -> float:
        """A new score falls below the k-th lowest of n with probability k / (n + 1)."""
        rank = math.floor(MARGIN * rate * self.count + 1e-9)
        return float(self.lowest[min(max(rank, 1), len(self.lowest)) - 1])


@dataclass(frozen=True)
class Calibration:
    #: A stranger's photo against the nearest image of one trained person.
    to_person: Impostors
    #: A stranger's photo against one training image.
    to_trained_image: Impostors
    #: A stranger's photo against another stranger's, as an enrolled person is to the method.
    to_new_image: Impostors


def score_unit(method: SubspaceMethod, features: Array, metric: Metric) -> float:
    """The typical distance between training images. Scores in this unit compare across fits."""
    some = features[:: 1 + len(features) // 1000]
    return float(method.compare(some, some, metric).between().mean()) or 1.0


def people_folds(people: Array) -> list[Array]:
    """The people who are held out in turn."""
    everyone = np.unique(people)
    if len(everyone) < FEWEST_PEOPLE:
        raise InputError(
            f"A model needs at least {FEWEST_PEOPLE} people, so that some can be held out "
            "to set its thresholds."
        )
    return np.array_split(
        np.random.default_rng(0).permutation(everyone), min(_FOLDS, len(everyone) // 2)
    )


def calibrate(
    make_method: Callable[[], SubspaceMethod],
    faces: Faces,
    people: Array,
    metric: Metric,
    callback: Callback,
) -> Calibration:
    """`people` are codes in ascending order."""
    folds = people_folds(people)
    group = TaskGroup("Setting thresholds", len(folds), callback)

    def hold_out(strangers: Array, monitor: Monitor) -> list[Impostors]:
        held = np.isin(people, strangers)
        method = make_method().learn(faces[~held], people[~held], monitor.check)
        gallery, probes = method.describe(faces[~held]), method.describe(faces[held])
        unit = score_unit(method, gallery, metric)
        starts = np.unique(people[~held], return_index=True)[1]
        known, new = method.compare(probes, gallery, metric), method.compare(probes, probes, metric)
        pooled = method.pools_people and method.compare(probes, gallery, metric, people[~held])
        across, among = len(strangers) * len(starts), math.comb(len(strangers), 2)
        totals = [Impostors(np.empty(0), 0, pairs) for pairs in (across, across, among)]
        for rows in known.row_blocks():
            monitor.check()
            scores = known.between(rows) / unit
            others = new.between(rows)[people[held][rows, None] < people[held]] / unit
            to_people = pooled.between(rows) / unit if pooled else scores
            kinds = np.minimum.reduceat(to_people, starts, axis=1), scores, others
            totals = [total.with_scores(kind) for total, kind in zip(totals, kinds, strict=True)]
        monitor.advance()
        return totals

    per_fold = group.run([partial(hold_out, strangers) for strangers in folds], local=len(folds))
    return Calibration(*(sum(kind[1:], kind[0]) for kind in zip(*per_fold, strict=True)))
