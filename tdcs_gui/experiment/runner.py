"""Train and evaluate every method of an experiment on shared splits."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter, thread_time

import numpy as np

from tdcs_gui.core.color import ColorScatter
from tdcs_gui.core.evaluation import Comparison, evaluate
from tdcs_gui.core.methods.base import SubspaceMethod
from tdcs_gui.core.progress import Step, Watch, unwatched
from tdcs_gui.core.tensor import Array
from tdcs_gui.data.splits import Plan, Split, make_plan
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
from tdcs_gui.experiment.search import Search, Setting
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.experiment.tasks import TaskGroup

#: Processor time, which fits on other threads do not inflate. Windows counts it too coarsely.
_fit_clock = perf_counter if sys.platform == "win32" else thread_time

#: Receives every step of each method's fit on the first split, from a worker thread.
StepListener = Callable[[Line, Step], object]


def run_experiment(
    spec: Experiment,
    *,
    watch: Watch = unwatched,
    on_step: StepListener | None = None,
    jobs: int | None = None,
    data: ExperimentData | None = None,
) -> RunResult:
    """Run `spec`, on `jobs` cores (default: all).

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

    results = _Run(spec, data, plan, on_step).run(lines, watch, jobs)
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


@dataclass
class _Run:
    spec: Experiment
    data: ExperimentData
    plan: Plan
    on_step: StepListener | None

    def run(self, lines: list[Line], watch: Watch, jobs: int | None) -> list[MethodResult]:
        trials = self.plan.trials
        on_test = self._best_on_test(lines, watch, jobs) if self.spec.select == "test" else {}
        group = TaskGroup("Training", len(lines) * sum(map(len, trials)), watch, jobs)
        fitted = group.run(
            [
                partial(self._trial, line, number, on_test.get(line), group)
                for number in range(len(trials))
                for line in lines
            ]
        )
        results = []
        for index, line in enumerate(lines):
            own = fitted[index :: len(lines)]
            notes = list(dict.fromkeys(note for fit in own for note in fit.notes))
            assert own[0].model is not None
            trial_results = [fit.result for fit in own]
            results.append(MethodResult(line, trial_results, own[0].model, notes, line in on_test))
        return results

    def _search(self, line: Line, split: Split, group: TaskGroup) -> Search:
        method, dataset = MethodSpec.parse(line.method), self.data.datasets[line.crop_set]
        settings = method.settings(dataset.images.shape[1:], dataset.codes[split.fit])
        return Search(method.entry.estimator, settings, dataset, self.spec.metric, group.check)

    def _best_on_test(
        self, lines: list[Line], watch: Watch, jobs: int | None
    ) -> dict[Line, Setting]:
        """The papers' protocol: the setting whose mean rank-1 on the test images is highest."""
        trials = self.plan.trials
        group = TaskGroup("Searching settings", len(lines) * len(trials), watch, jobs)
        searches = {line: self._search(line, trials[0][0], group) for line in lines}
        searches = {line: search for line, search in searches.items() if len(search.settings) > 1}

        def score(search: Search, number: int) -> Array:
            rates = search.rank1(trials[number])
            group.advance()
            return rates

        rates = group.run(
            [partial(score, s, n) for s in searches.values() for n in range(len(trials))]
        )
        return {
            line: search.best(
                np.mean(rates[index * len(trials) : (index + 1) * len(trials)], axis=0)
            )
            for index, (line, search) in enumerate(searches.items())
        }

    def _trial(self, line: Line, number: int, fixed: Setting | None, group: TaskGroup) -> _Fitted:
        dataset, trial = self.data.datasets[line.crop_set], self.plan.trials[number]
        images, codes = dataset.images, dataset.codes
        comparisons: list[Comparison] = []
        seconds, notes, first_model, chosen = [], [], None, []

        def progress(step: Step) -> None:
            group.check()
            if self.on_step and number == 0 and not comparisons and step.value is not None:
                self.on_step(line, step)

        for split in trial:
            search = self._search(line, split, group)
            setting = fixed or search.settings[0]
            if len(search.settings) > 1:
                setting = fixed or search.best_by_validation(split.fit, self.spec.seed)
                varied = (
                    name
                    for name in setting
                    if any(s[name] != setting[name] for s in search.settings)
                )
                chosen.append(describe({name: setting[name] for name in varied}))
                notes += [f"Skipped in the search: {fault}" for fault in search.faults.values()][:1]
            training = images[split.fit]
            started = _fit_clock()
            model = search.method(**setting).fit(training, codes[split.fit], progress=progress)
            seconds.append(_fit_clock() - started)
            gallery = model.transform(images[split.gallery])
            probes = model.transform(images[split.probes])
            comparison = Comparison(
                probes, codes[split.probes], gallery, codes[split.gallery], self.spec.metric
            )
            comparisons.append(comparison.hold_scores() if len(trial) > 1 else comparison)
            notes += model.notes_
            first_model = first_model or model
            group.advance()
        commonest = max(chosen, key=chosen.count, default="")
        result = TrialResult(
            evaluate(comparisons, group.check), float(np.mean(seconds)), gallery.shape[1], commonest
        )
        return _Fitted(result, notes, first_model if number == 0 else None)
