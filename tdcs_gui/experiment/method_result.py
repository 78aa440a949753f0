"""What one method gave in a comparison."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.methods.base import SubspaceMethod
from tdcs_gui.core.methods.classifiers import AFTER, Classifier, subspace_of
from tdcs_gui.core.methods.cuts import cuts_in
from tdcs_gui.core.methods.method import Method
from tdcs_gui.core.metrics.evaluation import Evaluation
from tdcs_gui.core.metrics.groups import GroupCounts
from tdcs_gui.core.metrics.open_set import OpenSet
from tdcs_gui.core.progress import Step
from tdcs_gui.experiment.method_spec import MethodSpec, describe

REPORTED_FARS = (0.001, 0.01)
REPORTED_FPIRS = (0.01, 0.1)


@dataclass(frozen=True, kw_only=True)
class Variant:
    """One method on one crop set, with the look that it has in every plot."""

    method: str
    crop_set: str
    label: str
    color: str
    dashes: tuple[float, ...]
    #: Whether its crop set is the default one, still without any crop.
    is_uncropped: bool = False

    @property
    def framing(self) -> str:
        return "whole" if self.is_uncropped else self.crop_set

    def labelled(self, method_label: str, crop_sets: Collection[str]) -> "Variant":
        """With this label, followed by its crop set where several are compared."""
        label = f"{method_label} · {self.framing}" if len(crop_sets) > 1 else method_label
        return self if label == self.label else replace(self, label=label)


@dataclass(frozen=True, kw_only=True)
class TrialResult:
    """One method on one split."""

    evaluation: Evaluation
    fit_seconds: float
    #: 0 for a method that has none.
    features: int
    #: The options that a search chose, such as "dims=12x12".
    chosen: str = ""
    #: Of given pairs, at a threshold that was set on other pairs.
    accuracy: float | None = None
    groups: GroupCounts | None = None


@dataclass(frozen=True, kw_only=True)
class MethodResult:
    variant: Variant
    trials: list[TrialResult]
    #: Fitted on the first split; None for a method that has no subspace, or whose is not stored.
    model: SubspaceMethod | None
    #: Whether it was given colour images.
    color: bool
    notes: list[str]
    #: Whether its setting was chosen on the test images.
    optimistic: bool = False

    @property
    def label(self) -> str:
        return self.variant.label + (", optimistic" if self.optimistic else "")

    @property
    def method(self) -> Method:
        """The method as it was set for the first split."""
        spec = MethodSpec.parse(self.variant.method)
        return self.model or spec.with_choice(self.trials[0].chosen).first_estimator()

    @property
    def space(self) -> str:
        """The colour space in which the method saw the first split's images."""
        return subspace_of(self.method).space if self.color else "gray"

    @property
    def steps(self) -> list[Step]:
        return self.model.steps_ if self.model else []

    @property
    def is_ranked(self) -> bool:
        return all(trial.evaluation.ranks is not None for trial in self.trials)

    @property
    def open_sets(self) -> list[OpenSet]:
        """One for each split, if all tested people who are not enrolled."""
        found = [own for trial in self.trials if (own := trial.evaluation.open_set)]
        return found if len(found) == len(self.trials) else []

    @property
    def scores_people(self) -> bool:
        """Whether a score is a whole person's, so that its TAR and EER are not of pairs."""
        spec = MethodSpec.parse(self.variant.method)
        return any(issubclass(own.estimator, Classifier) for own in (spec, *spec.members))

    @property
    def used_params(self) -> dict[str, Any]:
        """The first split's parameters that had an effect, with the values that really ran."""
        if members := MethodSpec.parse(self.variant.method).members:
            return {"methods": "+".join(map(str, members))}
        method, cuts = self.method, cuts_in(self.model.notes_ if self.model else [])
        idle = method.idle_options(color=self.color)
        used = method.get_params(deep=False)
        if isinstance(method, Classifier):
            used[AFTER.name] = method.subspace
        used |= {cut.option: cut.used for cut in cuts}
        return {name: value for name, value in used.items() if name not in idle}

    def per_split(self, rate: str | float) -> Array:
        """Each split's "rank1", "accuracy", "eer" or "auc", or its TAR at this FAR; NaN if none."""

        def read(trial: TrialResult) -> float | None:
            evaluation = trial.evaluation
            if rate == "accuracy":
                return trial.accuracy
            if not isinstance(rate, str):
                return evaluation.roc.tar_at(rate)
            return evaluation.rank1 if rate == "rank1" else float(getattr(evaluation.roc, rate)())

        if rate not in self._rates:
            self._rates[rate] = np.array([read(trial) for trial in self.trials], float)
        return self._rates[rate].copy()

    @cached_property
    def _rates(self) -> dict[str | float, Array]:
        """Tables, findings and tests ask for the same few again and again."""
        return {}

    @property
    def rank1(self) -> float:
        return float(self.per_split("rank1").mean())

    @property
    def eer(self) -> float:
        return float(self.per_split("eer").mean())

    def tar_at(self, far: float) -> float | None:
        """The mean TAR, or None where there are too few impostor pairs to resolve `far`."""
        return _mean(self.per_split(far))

    @property
    def accuracy(self) -> float | None:
        """The mean over the folds of given pairs; None for any other protocol."""
        return _mean(self.per_split("accuracy"))

    def dir_per_split(self, fpir: float) -> Array:
        return np.array([own.dir_at(fpir) for own in self.open_sets] or [None], float)

    def dir_at(self, fpir: float) -> float | None:
        """The mean detection and identification rate, or None where `fpir` is not resolved."""
        return _mean(self.dir_per_split(fpir))

    def open_set_curves(self) -> tuple[Array, Array]:
        """FPIRs that every split resolves, and each split's DIR at them."""
        fpir = min(self.open_sets, key=lambda own: len(own.non_mated)).steps()
        return fpir, np.array([own.dir_curve(fpir) for own in self.open_sets])

    @property
    def fit_seconds(self) -> float:
        return float(np.mean([trial.fit_seconds for trial in self.trials]))

    @property
    def features(self) -> int:
        return round(float(np.mean([trial.features for trial in self.trials])))

    def to_json(self) -> dict[str, Any]:
        matrix = self.model.color_matrix_ if self.model else None
        names = "rank1", "eer", *["accuracy"] * (self.accuracy is not None)
        rates = {name: self.per_split(name) for name in names}
        if not self.is_ranked:
            rates["rank1"] = np.empty(0)
        return {
            "method": self.variant.method,
            "crop": self.variant.crop_set,
            "label": self.label,
            "space": self.space,
            "parameters": describe(self.used_params),
            "rank1": self.rank1 if self.is_ranked else None,
            "accuracy": self.accuracy,
            "open_set": self._open_set_json() if self.open_sets else None,
            "eer": self.eer,
            "auc": float(self.per_split("auc").mean()),
            "tar_at_far": {str(far): self.tar_at(far) for far in REPORTED_FARS},
            "std": {n: float(v.std(ddof=1)) if len(v) > 1 else None for n, v in rates.items()},
            "per_split": {name: values.tolist() for name, values in rates.items()},
            "features": self.features,
            "fit_seconds": self.fit_seconds,
            "criterion": self.model.criterion_.tolist() if self.model else [],
            "color_matrix": None if matrix is None else matrix.tolist(),
            "chosen": [trial.chosen for trial in self.trials if trial.chosen],
            "optimistic": self.optimistic,
            "notes": self.notes,
        }

    def _open_set_json(self) -> dict[str, Any]:
        (fpir, curves), first = self.open_set_curves(), self.open_sets[0]
        rates = {str(fpir): self.dir_at(fpir) for fpir in REPORTED_FPIRS}
        return {
            "dir_at_fpir": rates,
            "fnir_at_fpir": {at: None if rate is None else 1 - rate for at, rate in rates.items()},
            "fpir": fpir.tolist(),
            "dir": curves.mean(axis=0).tolist(),
            "mated_probes": first.mated,
            "non_mated_probes": len(first.non_mated),
        }


def are_alike_in_kind(results: Iterable[MethodResult]) -> bool:
    """Whether their verification rates can be set against one another."""
    return len({result.scores_people for result in results}) == 1


def _mean(rates: Array) -> float | None:
    return None if np.isnan(rates).any() else float(rates.mean())
