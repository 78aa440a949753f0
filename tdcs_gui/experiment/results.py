"""What a comparison found. Every table, plot and export reads these records."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tdcs_gui.core.color.components import ColorScatter
from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.metrics.groups import Grouping
from tdcs_gui.core.metrics.significance import corrected_t_test, holm, mcnemar_test
from tdcs_gui.data.images.crops import NO_FACE
from tdcs_gui.data.protocols.base import Split
from tdcs_gui.data.summary import DatasetSummary
from tdcs_gui.experiment.design import Design
from tdcs_gui.experiment.group_rates import GroupRates, group_rates, groups_table
from tdcs_gui.experiment.labels import fitted_label
from tdcs_gui.experiment.method_result import MethodResult, Variant
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.provenance import with_provenance
from tdcs_gui.experiment.results_table import results_table, with_failures
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.reports.blocks import Table


@dataclass(frozen=True, kw_only=True)
class RunResult:
    """A comparison of methods on shared splits. `spec` repeats it exactly."""

    spec: Experiment
    dataset: DatasetSummary
    results: list[MethodResult]
    notes: list[str]
    first_split: Split
    #: For each split, the person of each mated test image, as an index into `dataset.people`.
    tested_people: list[Array]
    test_to_train: float
    #: Of the first split's training images, for each colour crop set.
    color_scatters: dict[str, ColorScatter]
    versions: dict[str, str]
    #: The attribute by which the rates are broken down.
    grouping: Grouping | None = None

    def __post_init__(self) -> None:
        """Labels follow from what ran, whatever was planned or stored."""
        crop_sets = {result.variant.crop_set for result in self.results}

        def labelled(result: MethodResult) -> MethodResult:
            label = fitted_label(
                MethodSpec.parse(result.variant.method),
                result.notes,
                [trial.features for trial in result.trials],
                color=result.color,
            )
            if self.dataset.is_features:
                label = label.replace("Raw pixels", "Raw features")
            variant = result.variant.labelled(label, crop_sets)
            return result if variant is result.variant else replace(result, variant=variant)

        object.__setattr__(self, "results", list(map(labelled, self.results)))

    @property
    def design(self) -> Design:
        return Design.of(self.spec)

    @property
    def baseline(self) -> int:
        return baseline_index(self.spec.baseline, [result.variant for result in self.results])

    @property
    def failures_to_acquire(self) -> int:
        """The images in which no face was found. They are in no other rate."""
        return sum(entry.reason == NO_FACE for entry in self.dataset.skipped)

    @property
    def failure_to_acquire_rate(self) -> float:
        return self.failures_to_acquire / (self.failures_to_acquire + self.dataset.images)

    def groups(self, result: MethodResult) -> list[GroupRates]:
        """This result's rates for each tested value of `spec.by`."""
        is_random = (protocol := self.design.sampling.split) and protocol.is_random
        repeats = self.spec.repeats if is_random else 1
        return group_rates(self.grouping, result, repeats) if self.grouping else []

    def against(self, index: int) -> "RunResult":
        """The same results with another baseline."""
        variant = self.results[index].variant
        has_sets = len({result.variant.crop_set for result in self.results}) > 1
        baseline = f"{variant.method}@{variant.crop_set}" if has_sets else variant.method
        return replace(self, spec=replace(self.spec, baseline=baseline))

    def p_values(self, rate: str = "rank1") -> list[float | None]:
        """Holm-adjusted p-values of each method's difference from the baseline.

        Several splits give the corrected resampled t-test; one gives McNemar's, of rank-1 only.
        """
        baseline = self.baseline
        others = [result for index, result in enumerate(self.results) if index != baseline]
        reference = self.results[baseline]
        if np.isnan(reference.per_split(rate)).any():
            return [None] * len(self.results)
        if len(reference.trials) > 1:
            differences = (other.per_split(rate) - reference.per_split(rate) for other in others)
            raw = [corrected_t_test(values, self.test_to_train) for values in differences]
        elif rate == "rank1":
            hits = [np.asarray(result.trials[0].evaluation.hits) for result in (reference, *others)]
            raw = [mcnemar_test(hits[0], other) for other in hits[1:]]
        else:
            return [None] * len(self.results)
        adjusted = holm(raw)
        return [*adjusted[:baseline], None, *adjusted[baseline:]]

    def to_json(self) -> dict[str, Any]:
        rates = "rank1", "eer", *["accuracy"] * (self.results[0].accuracy is not None)
        tests = {rate: self.p_values(rate) for rate in rates}
        results = [
            {
                **result.to_json(),
                "p_value": {rate: p[index] for rate, p in tests.items()},
                "groups": [group.to_json() for group in self.groups(result)],
            }
            for index, result in enumerate(self.results)
        ]
        failures = {"images": self.failures_to_acquire, "rate": self.failure_to_acquire_rate}
        return with_provenance(self, results=results, failures_to_acquire=failures)

    def table(self) -> Table:
        table = results_table(
            self.results, self.spec, self.dataset.name, self.baseline, self.p_values
        )
        if self.failures_to_acquire or self.results[0].open_sets:
            return with_failures(table, self.failures_to_acquire, self.failure_to_acquire_rate)
        return table

    def groups_table(self) -> Table | None:
        rates = [(result.label, self.groups(result)) for result in self.results]
        return groups_table(self.grouping, rates) if self.grouping else None

    def __str__(self) -> str:
        groups = self.groups_table()
        return f"{self.table()}\n\n{groups}\n{groups.caption}" if groups else str(self.table())


def baseline_index(baseline: str, variants: Sequence[Variant]) -> int:
    """Which variant `METHOD[@CROP_SET]` names, by the method's full text or else by its name."""
    if not baseline:
        return 0
    method, _, crop_set = baseline.rpartition("@")
    if not method or (" as " in method and crop_set not in {v.crop_set for v in variants}):
        method, crop_set = baseline, ""
    wanted = MethodSpec.parse(method)
    specs = {
        index: MethodSpec.parse(variant.method)
        for index, variant in enumerate(variants)
        if crop_set in ("", variant.crop_set)
    }
    matches = [index for index, spec in specs.items() if str(spec) == str(wanted)]
    matches += [index for index, spec in specs.items() if spec == wanted]
    matches += [index for index, spec in specs.items() if MethodSpec(spec.name, {}) == wanted]
    if not matches:
        raise InputError(f"The baseline {baseline} is not one of the methods being compared.")
    return matches[0]
