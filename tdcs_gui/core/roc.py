"""The exact ROC curve of a score matrix, and the rates read from it."""

from dataclasses import dataclass

import numpy as np

from tdcs_gui.core.tensor import Array


@dataclass(frozen=True)
class Roc:
    """Pair counts at each distinct genuine distance. A pair is accepted at or below a threshold.

    The curve only rises at genuine distances, so these counts describe it exactly, however many
    impostor pairs there are.
    """

    thresholds: Array
    genuine_accepted: Array
    impostors_accepted: Array
    #: Impostors strictly below each threshold; fewer than accepted where scores tie.
    impostors_below: Array
    impostors: int

    @property
    def genuine(self) -> int:
        return int(self.genuine_accepted[-1])

    def points(self) -> tuple[Array, Array]:
        """FAR and TAR at the curve's corners, from (0, 0) to (1, 1)."""
        far = np.column_stack([self.impostors_below, self.impostors_accepted]).ravel()
        tar = np.repeat(np.r_[0, self.genuine_accepted], 2)
        return np.r_[0, far, self.impostors] / self.impostors, tar / self.genuine

    def thresholds_passed(self, far: Array | float) -> Array:
        """How many thresholds have a FAR that does not exceed `far`."""
        allowed = np.floor(np.asarray(far) * self.impostors + 1e-9)
        return np.asarray(np.searchsorted(self.impostors_accepted, allowed, side="right"))

    def tar_curve(self, far: Array | float) -> Array:
        """TAR at the loosest threshold whose FAR does not exceed `far`."""
        accepted = np.r_[0, self.genuine_accepted][self.thresholds_passed(far)]
        return np.asarray(accepted / self.genuine)

    def tar_at(self, far: float) -> float | None:
        """As `tar_curve`, or None where there are too few impostor pairs to resolve `far`."""
        return float(self.tar_curve(far)) if far * self.impostors >= 1 - 1e-9 else None

    def eer(self) -> float:
        """The rate at which the curve crosses FAR = 1 − TAR."""
        far, tar = self.points()
        return float(np.interp(1.0, far + tar, far))

    def auc(self) -> float:
        far, tar = self.points()
        return float(np.trapezoid(tar, far))
