"""What a sweep found."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tdcs_gui.core.tensor import Array
from tdcs_gui.data.summary import DatasetSummary
from tdcs_gui.experiment.provenance import with_provenance
from tdcs_gui.experiment.results import Line
from tdcs_gui.experiment.spec import Experiment


@dataclass(frozen=True)
class SweepAxis:
    name: str
    label: str
    #: As shown to the user.
    values: list[str]


@dataclass(frozen=True)
class SweepResult:
    """Test scores over a grid of settings. Cells that are not yet or cannot be scored are NaN."""

    spec: Experiment
    dataset: DatasetSummary
    lines: list[Line]
    axes: list[SweepAxis]
    #: Of shape (lines, first axis[, second axis], splits).
    scores: Array
    notes: list[str]
    versions: dict[str, str]

    def means(self) -> Array:
        """The mean over the splits scored so far."""
        known = np.count_nonzero(~np.isnan(self.scores), axis=-1)
        return np.asarray(np.nansum(self.scores, axis=-1) / np.where(known, known, np.nan))

    def to_json(self) -> dict[str, Any]:
        means = np.ma.masked_invalid(self.means()).tolist()
        axes = [{"name": axis.name, "values": axis.values} for axis in self.axes]
        results = [
            {"method": line.method, "crop": line.crop_set, self.spec.measure: cells}
            for line, cells in zip(self.lines, means, strict=True)
        ]
        return with_provenance(self, axes=axes, results=results)

    def __str__(self) -> str:
        from tdcs_gui.experiment.reports.sweep_views import sweep_table  # noqa: PLC0415 - it imports this

        return str(sweep_table(self))
