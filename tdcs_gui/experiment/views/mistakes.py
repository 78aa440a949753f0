"""Which images a method gets wrong, on the first split of a run."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.metrics.roc import Roc
from tdcs_gui.core.metrics.scores import Pairs
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.experiment.first_split import first_scores
from tdcs_gui.experiment.method_result import MethodResult
from tdcs_gui.experiment.results import RunResult

MOST_PAIRS = 10_000


@dataclass(frozen=True)
class OperatingPoint:
    threshold: float
    far: float
    tar: float
    false_accept_count: int
    false_reject_count: int
    #: The worst `MOST_PAIRS` of each kind, the worst first.
    false_accepts: Pairs
    false_rejects: Pairs


@dataclass(frozen=True)
class Mistakes:
    dataset: Dataset
    roc: Roc
    closest_impostors: Pairs
    farthest_genuine: Pairs
    #: Every mated test image with its nearest training image, and the nearest of its own person.
    #: Empty where there are no ranks.
    nearest: Pairs
    nearest_own: Pairs

    @property
    def wrong(self) -> Array:
        """Which test images are misidentified."""
        tested, nearest = self.dataset.codes[self.nearest.ids].T
        return np.asarray(tested != nearest)

    def at(self, far: float) -> OperatingPoint:
        """The errors at the lowest threshold that reaches the best TAR within `far`."""
        roc, passed = self.roc, int(self.roc.thresholds_passed(far))
        threshold, accepted, impostors = (
            np.r_[floor, values][passed]
            for floor, values in (
                (-1, roc.thresholds),
                (0, roc.genuine_accepted),
                (0, roc.impostors_accepted),
            )
        )
        return OperatingPoint(
            max(float(threshold), 0),
            float(impostors / roc.impostors),
            float(accepted / roc.genuine),
            int(impostors),
            int(roc.genuine - accepted),
            self.closest_impostors.where(self.closest_impostors.scores <= threshold),
            self.farthest_genuine.where(self.farthest_genuine.scores > threshold),
        )


def find_mistakes(
    run: RunResult, result: MethodResult, dataset: Dataset, check_cancel: Callable[[], object]
) -> Mistakes:
    scores = first_scores(run, result, dataset, check_cancel)
    impostors = genuine = none = Pairs(np.empty((0, 2), int), np.empty(0, np.float32))
    nearest, nearest_own = [none], [none]
    for block in scores.blocks():
        check_cancel()
        same = block.is_genuine(scores.people)
        bar = impostors.scores[-1] if len(impostors.scores) == MOST_PAIRS else np.inf
        impostors = _worst([impostors, block.pairs(*np.nonzero(~same & (block.values < bar)))], 1)
        genuine = _worst([genuine, block.pairs(*np.nonzero(same))], -1)
        if scores.ranked_people:
            is_mated = np.asarray(same.any(axis=1))
            nearest.append(block.nearest().where(is_mated))
            nearest_own.append(block.nearest(among=same).where(is_mated))
    return Mistakes(
        dataset=dataset,
        roc=result.trials[0].evaluation.roc,
        closest_impostors=impostors,
        farthest_genuine=genuine,
        nearest=Pairs.joined(nearest),
        nearest_own=Pairs.joined(nearest_own),
    )


def _worst(parts: list[Pairs], sign: int) -> Pairs:
    pairs = Pairs.joined(parts)
    return pairs.where(np.argsort(sign * pairs.scores)[:MOST_PAIRS])
