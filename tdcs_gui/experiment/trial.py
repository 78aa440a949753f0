"""Fit one method on one trial, and score it."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter, thread_time

import numpy as np

from tdcs_gui.core.methods.base import SubspaceMethod
from tdcs_gui.core.methods.faces import Faces
from tdcs_gui.core.metrics.accuracy import accuracy_at, best_threshold
from tdcs_gui.core.metrics.distances import Metric
from tdcs_gui.core.metrics.evaluation import evaluate
from tdcs_gui.core.metrics.groups import Grouping, count_groups
from tdcs_gui.core.metrics.scores import Scores
from tdcs_gui.core.progress import Step
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.data.protocols.base import Split, Trial
from tdcs_gui.experiment.method_result import TrialResult
from tdcs_gui.experiment.method_spec import SEARCH, MethodSpec
from tdcs_gui.experiment.scorers import Scorer, Training
from tdcs_gui.experiment.search import Search, Setting
from tdcs_gui.experiment.shown_steps import ShownStep, kept_step, shown_step
from tdcs_gui.experiment.tasks import Monitor

#: Processor time, which fits on other threads do not inflate. Windows counts it too coarsely.
_fit_clock = perf_counter if sys.platform == "win32" else thread_time


def search_notes(method: MethodSpec, search: Search) -> list[str]:
    """The candidates of `dims=search` are ours, so that some were cut is no news to the user."""
    return (replace(search, cuts={}) if method.options.get("dims") == SEARCH else search).notes


@dataclass(frozen=True, kw_only=True)
class Fitted:
    #: One for each condition.
    results: list[TrialResult]
    notes: list[str]
    #: Kept only for the first split.
    model: SubspaceMethod | None


@dataclass(frozen=True, kw_only=True)
class TrialTask:
    """One method on one trial. It holds only what a worker needs."""

    dataset: Dataset
    method: MethodSpec
    metric: Metric
    seed: int
    trial: Trial
    #: The setting that was best on the test images, where that protocol is used.
    fixed: Setting | None
    #: The dataset's faces under each condition in which they are tested.
    conditions: Sequence[Faces]
    grouping: Grouping | None
    is_first: bool
    on_step: Callable[[ShownStep], object] | None

    def search(self, split: Split) -> Search:
        return Search.of(self.method, self.dataset, split.fit, self.metric)

    def __call__(self, monitor: Monitor) -> Fitted:
        scored: list[list[Scores]] = []
        seconds, first_model, chosen, thresholds = [], None, [], []
        datasets = [replace(self.dataset, degraded=faces) for faces in self.conditions]
        notes = list(self.method.idle_options(color=self.dataset.is_color).values())

        def progress(model: SubspaceMethod | None, step: Step) -> None:
            monitor.check()
            if self.on_step and model and not scored and step.value is not None:
                self.on_step(shown_step(model, step))

        for split in self.trial:
            search = self.search(split).started(monitor.check)
            setting = self.fixed
            if setting is None:
                setting = search.best_by_validation(split.fit, self.seed)
            scorer = search.scorer(setting)
            training = Training.of(scorer, self.dataset, split)
            # Gathering the images is no part of the fit.
            training.images  # noqa: B018
            started = _fit_clock()
            scorer.fit(training, partial(progress, scorer.model))
            seconds.append(_fit_clock() - started)
            del training
            if self.on_step and not scored and scorer.model and scorer.model.steps_:
                self.on_step(kept_step(scorer.model))
            if len(search.settings) > 1:
                chosen.append(search.choice(setting, scorer))
            elif scorer.model and (own := scorer.model.choice(self.metric)):
                chosen.append(own)
            thresholds.append(self._threshold(scorer, split, monitor))
            each = (scorer.scores(dataset, split, monitor.check) for dataset in datasets)
            scored.append([scores.held() if len(self.trial) > 1 else scores for scores in each])
            notes += [*search_notes(self.method, search), *scorer.notes]
            first_model = first_model or scorer.model
            monitor.advance()

        def result(pooled: Sequence[Scores]) -> TrialResult:
            evaluation, grouping = evaluate(pooled, monitor.check), self.grouping
            impostors = evaluation.roc.impostors
            judged = zip(pooled, thresholds, strict=True)
            accuracies = [accuracy_at(scores, at) for scores, at in judged if at is not None]
            return TrialResult(
                evaluation=evaluation,
                accuracy=float(np.mean(accuracies)) if accuracies else None,
                groups=count_groups(pooled, grouping, impostors, monitor.check)
                if grouping
                else None,
                fit_seconds=float(np.mean(seconds)),
                features=scorer.features,
                chosen=max(chosen, key=chosen.count, default=""),
            )

        results = list(map(result, zip(*scored, strict=True)))
        return Fitted(results=results, notes=notes, model=first_model if self.is_first else None)

    def _threshold(self, scorer: Scorer, split: Split, monitor: Monitor) -> float | None:
        """From unchanged pairs that the scorer has not learned from, since those score too well."""
        if (pairs := split.calibration_pairs) is None:
            return None
        if not scorer.learns and split.training_pairs is not None:
            pairs = np.vstack([pairs, split.training_pairs])
        return best_threshold(
            scorer.scores(self.dataset, Split.of_pairs(split.fit, pairs), monitor.check)
        )
