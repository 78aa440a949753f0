"""Open-set identification, in the terms of ISO/IEC 19795-1.

A probe is *mated* if its person is enrolled. A search returns the nearest person if the score is
within the threshold. FPIR is the share of non-mated searches that return anyone, and the
detection and identification rate (DIR, or 1 − FNIR) the share of mated ones that return their own.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tdcs_gui.core.linalg.tensor import Array


@dataclass(frozen=True, kw_only=True)
class OpenSet:
    #: The ascending best scores of the mated probes whose own person ranks first.
    identified: Array
    mated: int
    #: The ascending best scores of the non-mated probes.
    non_mated: Array

    @classmethod
    def of(cls, ranks: Array, best: Array) -> Self:
        """From each probe's rank, which is 0 if it is not mated, and its best score."""
        return cls(
            identified=np.sort(best[ranks == 1]),
            mated=int(np.count_nonzero(ranks)),
            non_mated=np.sort(best[ranks == 0]),
        )

    def rates_at(self, threshold: float) -> tuple[float, float]:
        """FPIR and DIR, where a score at or below the threshold is accepted."""
        false, true = (
            np.searchsorted(s, threshold, "right") for s in (self.non_mated, self.identified)
        )
        return float(false / len(self.non_mated)), float(true / self.mated)

    def dir_curve(self, fpir: Array | float) -> Array:
        """DIR at the loosest threshold whose FPIR does not exceed `fpir`."""
        allowed = np.floor(np.asarray(fpir) * len(self.non_mated) + 1e-9).astype(int)
        first_refused = np.r_[self.non_mated, np.inf][allowed]
        return np.asarray(np.searchsorted(self.identified, first_refused) / self.mated)

    def dir_at(self, fpir: float) -> float | None:
        """As `dir_curve`, or None where there are too few non-mated probes to resolve `fpir`."""
        return float(self.dir_curve(fpir)) if fpir * len(self.non_mated) >= 1 - 1e-9 else None

    def steps(self, most: int = 1000) -> Array:
        """The FPIRs at which the curve may rise, from 0 to 1. Past `most`, they are thinned."""
        count = len(self.non_mated)
        if count <= most:
            return np.arange(count + 1) / count
        spread = np.r_[np.linspace(0, count, most // 2), np.geomspace(1, count, most // 2)]
        return np.asarray(np.unique(spread.round()) / count)
