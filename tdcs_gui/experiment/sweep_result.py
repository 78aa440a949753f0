"""What a sweep found."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.methods.classifiers import subspace_of
from tdcs_gui.data.faces.degradations import DEGRADATIONS
from tdcs_gui.data.summary import DatasetSummary
from tdcs_gui.experiment.labels import swept_label
from tdcs_gui.experiment.method_result import Variant
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.provenance import with_provenance
from tdcs_gui.experiment.spec import MEASURE_NAMES, Experiment
from tdcs_gui.reports.blocks import Number, Pictures, Table, percent

_OPTIMISM = "Scored on the test images, so the best cell is an optimistic estimate."
_ONE_FIT = "Methods learn from unchanged images, and one fit serves every level."


@dataclass(frozen=True)
class SweepAxis:
    name: str
    label: str
    #: As shown to the user.
    values: list[str]

    @property
    def degrades(self) -> bool:
        """A method's own option of the same name comes first, and has another label."""
        return self.name in DEGRADATIONS and DEGRADATIONS[self.name].option.label == self.label

    @property
    def noun(self) -> str:
        """Its label as it reads in a sentence."""
        word = self.label.partition(" (")[0]
        return word if word[1:2].isupper() else word[0].lower() + word[1:]


@dataclass(frozen=True, kw_only=True)
class SweepResult:
    """Test scores over a grid of settings. Cells that are not yet or cannot be scored are NaN."""

    spec: Experiment
    dataset: DatasetSummary
    variants: list[Variant]
    axes: list[SweepAxis]
    #: Of shape (lines, first axis[, second axis], splits).
    scores: Array
    notes: list[str]
    versions: dict[str, str]
    #: Test faces at the levels of an axis that degrades them.
    samples: Pictures | None = None

    @property
    def is_robustness(self) -> bool:
        """Whether only the test images change, so that no cell is a setting to choose."""
        return all(axis.degrades for axis in self.axes)

    @property
    def caveat(self) -> str:
        return _ONE_FIT if self.is_robustness else _OPTIMISM

    def __post_init__(self) -> None:
        """Labels follow from what ran, whatever was stored."""
        axes, crop_sets = (
            [axis.name for axis in self.axes],
            {variant.crop_set for variant in self.variants},
        )
        variants = [
            variant.labelled(
                swept_label(MethodSpec.parse(variant.method), axes, color=self.dataset.color),
                crop_sets,
            )
            for variant in self.variants
        ]
        object.__setattr__(self, "variants", variants)

    def space_of(self, variant: Variant) -> str | None:
        """The colour space in which this line saw the images, or None where that is an axis."""
        if any(axis.name == "space" for axis in self.axes):
            return None
        space = subspace_of(MethodSpec.parse(variant.method).first_estimator()).space
        return space if self.dataset.color else "gray"

    def means(self) -> Array:
        """The mean over the splits scored so far."""
        known = np.count_nonzero(~np.isnan(self.scores), axis=-1)
        return np.asarray(np.nansum(self.scores, axis=-1) / np.where(known, known, np.nan))

    def to_json(self) -> dict[str, Any]:
        means = np.ma.masked_invalid(self.means()).tolist()
        axes = [{"name": axis.name, "values": axis.values} for axis in self.axes]
        results = [
            {
                "method": variant.method,
                "crop": variant.crop_set,
                "label": variant.label,
                "space": self.space_of(variant),
                self.spec.measure: cells,
            }
            for variant, cells in zip(self.variants, means, strict=True)
        ]
        return with_provenance(self, axes=axes, results=results)

    def table(self) -> Table:
        rows: list[list[str | Number]] = []
        for cell in np.ndindex(self.scores.shape[1:-1]):
            scores = (self.scores[index][cell] for index in range(len(self.variants)))
            rows.append(
                [
                    *(axis.values[at] for axis, at in zip(self.axes, cell, strict=True)),
                    *("" if np.isnan(values).any() else percent(values) for values in scores),
                ]
            )
        columns = [
            *(axis.name for axis in self.axes),
            *(variant.label for variant in self.variants),
        ]
        caption = f"{MEASURE_NAMES[self.spec.measure]} in percent. {self.caveat}"
        return Table("Robustness" if self.is_robustness else "Sweep", columns, rows, caption)

    def __str__(self) -> str:
        return str(self.table())
