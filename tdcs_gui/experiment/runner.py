"""Train and evaluate every method of an experiment on shared splits."""

import sys
from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter, thread_time

import numpy as np

from tdcs_gui.core.color import ColorScatter
from tdcs_gui.core.distances import Metric
from tdcs_gui.core.evaluation import Comparison, evaluate
from tdcs_gui.core.methods.base import SubspaceMethod
from tdcs_gui.core.progress import Step, Watch, unwatched
from tdcs_gui.core.tensor import Array
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.data.splits import Plan, Split, Trial, make_plan
from tdcs_gui.data.summary import DatasetSummary
from tdcs_gui.experiment.lines import lines_of, with_methods
from tdcs_gui.experiment.loading import ExperimentData, load_data
from tdcs_gui.experiment.method_spec import MethodSpec, describe
from tdcs_gui.experiment.results import (
    Line,
    MethodResult,
    RunResult,
    TrialResult,
    baseline_index,
    software_versions,
)
from tdcs_gui.experiment.search import Search, Setting, features_of
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.experiment.tasks import Control, Jobs, TaskGroup

#: Processor time, which fits on other threads do not inflate. Windows counts it too coarsely.
_fit_clock = perf_counter if sys.platform == "win32" else thread_time

#: Receives every step of each method's fit on the first split, from a worker thread.
StepListener = Callable[[Line, Step], object]


def run_experiment(
    spec: Experiment,
    *,
    watch: Watch = unwatched,
    on_step: StepListener | None = None,
    jobs: Jobs = None,
    data: ExperimentData | None = None,
) -> RunResult:
    """Run `spec`, on `jobs` cores (default: all), or on the Dask scheduler at that address.

    `watch(done, total, text)` follows the run, and cancels it by raising `Cancelled`. Pass `data`
    to reuse images that are already loaded.
    """
    # Faults in the settings should show before the images are read.
    for method in spec.methods:
        MethodSpec.parse(method)
    data = data or load_data(spec, watch=watch)
    plan = make_plan(list(data.datasets.values()), spec.split, spec.repeats, spec.seed)
    spec = replace(with_methods(spec, data), split=plan.protocol)
    lines = lines_of(spec.methods, list(data.datasets))
    baseline_index(spec.baseline, lines)
    for line in lines:
        MethodSpec.parse(line.method).check(data.datasets[line.crop_set].images.shape[1:])

    results = _train_all(
        spec, data, plan, lines, partial(TaskGroup, watch=watch, jobs=jobs), on_step
    )
    first = plan.trials[0][0]
    codes = data.first.codes
    return RunResult(
        spec,
        DatasetSummary.of(data.collection.source, data.first),
        results,
        list(plan.notes),
        first,
        [np.concatenate([codes[split.probes] for split in trial]) for trial in plan.trials],
        plan.test_to_train,
        {
            name: ColorScatter.of(dataset.images[first.fit], codes[first.fit])
            for name, dataset in data.datasets.items()
            if dataset.is_color
        },
        software_versions(),
    )


@dataclass(frozen=True)
class _Fitted:
    result: TrialResult
    notes: list[str]
    #: Kept only for the first split.
    model: SubspaceMethod | None


def _train_all(
    spec: Experiment,
    data: ExperimentData,
    plan: Plan,
    lines: list[Line],
    group_of: Callable[[str, int], TaskGroup],
    on_step: StepListener | None,
) -> list[MethodResult]:
    on_test = _best_on_test(spec, data, plan, lines, group_of) if spec.select == "test" else {}
    tasks = [
        _TrialTask(
            spec,
            data.datasets[line.crop_set],
            MethodSpec.parse(line.method),
            trial,
            on_test.get(line),
            is_first=number == 0,
            on_step=partial(on_step, line) if on_step and number == 0 else None,
        )
        for number, trial in enumerate(plan.trials)
        for line in lines
    ]
    group = group_of("Training", len(lines) * sum(map(len, plan.trials)))
    fitted = group.run(tasks, here=len(lines) if on_step else 0)
    results = []
    for index, line in enumerate(lines):
        own = fitted[index :: len(lines)]
        notes = list(dict.fromkeys(note for fit in own for note in fit.notes))
        assert own[0].model is not None
        results.append(
            MethodResult(line, [fit.result for fit in own], own[0].model, notes, line in on_test)
        )
    return results


def _search(method: MethodSpec, dataset: Dataset, split: Split, metric: Metric) -> Search:
    settings = method.settings(dataset.images.shape[1:], dataset.codes[split.fit])
    return Search(method.entry.estimator, settings, dataset, metric)


def _score_settings(search: Search, trial: Trial, control: Control) -> tuple[Array, dict[int, str]]:
    search = replace(search, check_cancel=control.check, faults={})
    rates = search.rank1(trial)
    control.advance()
    return rates, search.faults


def _best_on_test(
    spec: Experiment,
    data: ExperimentData,
    plan: Plan,
    lines: list[Line],
    group_of: Callable[[str, int], TaskGroup],
) -> dict[Line, Setting]:
    """The papers' protocol: the setting whose mean rank-1 on the test images is highest."""
    searches = {
        line: _search(
            MethodSpec.parse(line.method),
            data.datasets[line.crop_set],
            plan.trials[0][0],
            spec.metric,
        )
        for line in lines
    }
    searches = {line: search for line, search in searches.items() if len(search.settings) > 1}
    tasks = [
        partial(_score_settings, search, trial)
        for trial in plan.trials
        for search in searches.values()
    ]
    scored = group_of("Searching settings", len(tasks)).run(tasks, here=len(searches))
    best = {}
    for index, (line, search) in enumerate(searches.items()):
        rates, faults = zip(*scored[index :: len(searches)], strict=True)
        best[line] = replace(search, faults=dict(ChainMap(*faults))).best(np.mean(rates, axis=0))
    return best


@dataclass(frozen=True)
class _TrialTask:
    """One method on one trial. It holds only what a worker needs."""

    spec: Experiment
    dataset: Dataset
    method: MethodSpec
    trial: Trial
    #: The setting that was best on the test images, where that protocol is used.
    fixed: Setting | None
    is_first: bool
    on_step: Callable[[Step], object] | None

    def __call__(self, control: Control) -> _Fitted:
        images, codes = self.dataset.images, self.dataset.codes
        comparisons: list[Comparison] = []
        seconds, notes, first_model, chosen = [], [], None, []

        def progress(step: Step) -> None:
            control.check()
            if self.on_step and not comparisons and step.value is not None:
                self.on_step(step)

        for split in self.trial:
            search = _search(self.method, self.dataset, split, self.spec.metric)
            search.check_cancel = control.check
            setting = search.settings[0]
            if len(search.settings) > 1:
                setting = self.fixed or search.best_by_validation(split.fit, self.spec.seed)
                chosen.append(describe({name: setting[name] for name in search.varied}))
                notes += [f"Skipped in the search: {fault}" for fault in search.faults.values()][:1]
            training = images[split.fit]
            started = _fit_clock()
            model = search.method(**setting).fit(training, codes[split.fit], progress=progress)
            seconds.append(_fit_clock() - started)
            del training
            gallery, probes = (
                features_of(model, images, rows, control.check)
                for rows in (split.gallery, split.probes)
            )
            comparison = Comparison(
                probes, codes[split.probes], gallery, codes[split.gallery], self.spec.metric
            )
            comparisons.append(comparison.hold_scores() if len(self.trial) > 1 else comparison)
            notes += model.notes_
            first_model = first_model or model
            control.advance()
        commonest = max(chosen, key=chosen.count, default="")
        result = TrialResult(
            evaluate(comparisons, control.check),
            float(np.mean(seconds)),
            gallery.shape[1],
            commonest,
        )
        return _Fitted(result, notes, first_model if self.is_first else None)
