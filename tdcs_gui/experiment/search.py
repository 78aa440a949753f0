"""Score many settings of one method, reusing all work that they share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.methods.cuts import Cut, cuts_in
from tdcs_gui.core.methods.faces import Faces
from tdcs_gui.core.methods.families import VectorMethod
from tdcs_gui.core.methods.method import Method
from tdcs_gui.core.metrics.distances import Metric
from tdcs_gui.core.metrics.evaluation import evaluate
from tdcs_gui.core.metrics.scores import Scores
from tdcs_gui.core.progress import Memo
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.data.protocols.base import Split, Trial
from tdcs_gui.data.protocols.cross_validation import fold_numbers
from tdcs_gui.experiment.method_spec import MethodSpec, describe
from tdcs_gui.experiment.scorers import Scorer, SubspaceScorer, Training, scorer_of
from tdcs_gui.experiment.spec import Measure
from tdcs_gui.experiment.tasks import Load

Setting = dict[str, Any]
#: The indices of a setting and of a condition of the test images.
Point = tuple[int, int]

_VALIDATION_FOLDS = 5
#: Further folds are skipped once this many training images have been held out and scored.
_ENOUGH_VALIDATION_IMAGES = 400


def _carry_on(*_: object) -> None:
    """The `check_cancel` of a search that is not running yet."""


@dataclass
class Search:
    """Settings of one method on one dataset. A setting that cannot be fitted scores NaN."""

    method: type[Method]
    settings: Sequence[Setting]
    dataset: Dataset
    metric: Metric
    check_cancel: Callable[..., object] = _carry_on
    #: Why settings could not be fitted.
    faults: dict[int, str] = field(default_factory=dict)
    #: The settings that ran with a lower value than they state.
    cuts: dict[int, Cut] = field(default_factory=dict)

    @classmethod
    def of(cls, method: MethodSpec, dataset: Dataset, training: Array, metric: Metric) -> "Search":
        """Every setting that `method` lists, for these training rows."""
        settings = method.settings(dataset.images.shape[1:], dataset.codes[training])
        return cls(method.estimator, settings, dataset, metric)

    def started(self, check_cancel: Callable[..., object]) -> "Search":
        """A copy for one task, so that tasks on several threads keep their faults apart."""
        return replace(self, check_cancel=check_cancel, faults={}, cuts={})

    @property
    def varied(self) -> list[str]:
        """The options in which the settings differ."""
        first = self.settings[0]
        return [
            option.name
            for option in self.method.options
            if any(other.get(option.name) != first.get(option.name) for other in self.settings)
        ]

    @property
    def notes(self) -> list[str]:
        """The first setting that could not be fitted, and the highest limit of each option."""
        highest = {cut.option: cut for cut in sorted(self.cuts.values(), key=lambda c: c.used)}
        skipped = [f"Skipped in the search: {fault}" for fault in self.faults.values()][:1]
        return [*skipped, *(cut.note for cut in highest.values())]

    @property
    def fits(self) -> int:
        """How many fits it takes to score every setting on one split."""
        return len(self._nested_groups())

    def scorer(self, setting: Setting) -> Scorer:
        return scorer_of(self.method(**setting), self.metric)

    def choice(self, setting: Setting, scorer: Scorer) -> str:
        """The varied options of `setting`, with the values that `scorer` was really fitted with."""
        used = setting | {cut.option: cut.used for cut in cuts_in(scorer.notes)}
        return describe({name: used[name] for name in self.varied if name in setting})

    def scores(
        self, trial: Trial, measure: Measure, conditions: Sequence[Faces]
    ) -> Iterator[tuple[Point, float]]:
        """Yield each point's score, as soon as it is known. One fit serves all conditions.

        Each condition is all the dataset's faces, as they are when tested.
        """
        if measure == "rank1" and trial[0].pairs is not None:
            raise InputError("Given pairs have no rank-1. Measure the TAR or the EER.")
        points = product(range(len(self.settings)), range(len(conditions)))
        parts: dict[Point, list[Any]] = {point: [] for point in points}
        datasets = [replace(self.dataset, degraded=faces) for faces in conditions]
        score = self._hits if measure == "rank1" else self._scores
        found = (
            ((index, condition), part)
            for split in trial
            for scorer, sizes in self._fitted(split)
            for condition, dataset in enumerate(datasets)
            for index, part in zip(
                sizes, score(scorer, dataset, split, [*sizes.values()]), strict=True
            )
        )
        for point, part in found:
            parts[point].append(part.held() if isinstance(part, Scores) and trial[1:] else part)
            if len(parts[point]) == len(trial):
                yield point, self._pooled(parts.pop(point), measure)
        for point in parts:
            yield point, np.nan

    def rank1(self, trial: Trial, faces: Faces) -> Array:
        """Each setting's rate, with the probes taken from `faces`."""
        scores = dict(self.scores(trial, "rank1", [faces]))
        return np.array([scores[index, 0] for index in range(len(self.settings))])

    def best(self, rank1: Array) -> Setting:
        """The setting with the highest rate. Among equals, the middle one is the safest."""
        if np.isnan(rank1).all():
            raise InputError(next(iter(self.faults.values())))
        tied = np.flatnonzero(rank1 >= np.nanmax(rank1) - 1e-12)
        return self.settings[int(tied[len(tied) // 2])]

    def best_by_validation(self, training_rows: Array, seed: int) -> Setting:
        """Choose by rank-1 on held-out folds of the training images; no other image is read."""
        if len(self.settings) == 1:
            return self.settings[0]
        codes, pictures = self.dataset.codes, self.dataset.picture_groups
        folds = fold_numbers(codes[training_rows], _VALIDATION_FOLDS, np.random.default_rng(seed))
        splits: list[Split] = []
        for fold in range(_VALIDATION_FOLDS):
            kept, held = training_rows[folds != fold], training_rows[folds == fold]
            held = held[
                np.isin(codes[held], codes[kept]) & ~np.isin(pictures[held], pictures[kept])
            ]
            if len(held) and sum(len(s.probes) for s in splits) < _ENOUGH_VALIDATION_IMAGES:
                splits.append(Split(fit=kept, gallery=kept, probes=held))
        if not splits:
            raise InputError(
                "Choosing a setting by validation needs at least two training images per person."
            )
        return self.best(self.rank1(splits, self.dataset.faces))

    def _pooled(self, parts: list[Any], measure: Measure) -> float:
        if measure == "rank1":
            return float(np.concatenate(parts).mean())
        roc = evaluate(parts, self.check_cancel).roc
        rate = roc.eer() if measure == "eer" else roc.tar_at(0.001)
        if rate is None:
            self.faults[-1] = "There are too few impostor pairs to resolve 0.1% FAR."
        return np.nan if rate is None else rate

    def _hits(
        self, scorer: Scorer, dataset: Dataset, split: Split, sizes: Sequence[int | None]
    ) -> Iterable[Array]:
        if isinstance(scorer, SubspaceScorer) and not scorer.model.has_own_distance:
            nearest = scorer.nearest_by_prefix(dataset, split, sizes, self.check_cancel)
        else:
            blocks = scorer.scores(dataset, split, self.check_cancel).blocks()
            nearest = [np.concatenate([block.nearest().ids[:, 1] for block in blocks])]
        codes = self.dataset.codes
        return list((codes[nearest] == codes[split.probes])[:, split.is_mated(codes)])

    def _scores(
        self, scorer: Scorer, dataset: Dataset, split: Split, sizes: Sequence[int | None]
    ) -> Iterable[Scores]:
        if isinstance(scorer, SubspaceScorer) and not scorer.model.has_own_distance:
            return scorer.scores_by_prefix(dataset, split, sizes, self.check_cancel)
        return [scorer.scores(dataset, split, self.check_cancel)]

    def _fitted(self, split: Split) -> Iterator[tuple[Scorer, dict[int, int | None]]]:
        """Each fit, with the feature count of every setting that it serves; None for all."""
        training = None
        for indices in self._nested_groups():
            scorer = self.scorer(self.settings[indices[-1]])
            try:
                training = training or Training.of(scorer, self.dataset, split, Memo())
                scorer.fit(training, self.check_cancel)
            except InputError as error:
                self.faults |= dict.fromkeys(indices, str(error))
                continue
            for cut in cuts_in(scorer.notes):
                for index in indices:
                    if cut.option not in self.settings[index]:
                        # It belongs to the method that this one comes after.
                        self.cuts[index] = cut
                    elif cut.option != "dims" or self._prefix(index) > cut.used:
                        asked = str(self.settings[index][cut.option])
                        self.cuts[index] = cut._replace(asked=asked)
            yield scorer, {index: self._prefix(index) or None for index in indices}

    def _prefix(self, index: int) -> int:
        dims = self.settings[index].get("dims")
        return dims if issubclass(self.method, VectorMethod) and isinstance(dims, int) else 0

    def _nested_groups(self) -> list[list[int]]:
        """Settings whose features are prefixes of one another's, smallest first."""
        groups: dict[object, list[int]] = {}
        for index, setting in enumerate(self.settings):
            key = describe({**setting, "dims": ""}) if self._prefix(index) else index
            groups.setdefault(key, []).append(index)
        return [sorted(group, key=self._prefix) for group in groups.values()]


def load_of(searches: Sequence[Search], trials: Sequence[Trial]) -> Load:
    """The work of scoring these searches on every split."""
    fits = sum(search.fits for search in searches) * sum(map(len, trials))
    return Load(fits, len(trials[0][0].fit) * searches[0].dataset.images[0].size)
