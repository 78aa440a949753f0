"""Train and evaluate every method of an experiment on shared splits."""

from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from tdcs_gui.core.color.components import ColorScatter
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.methods.cuts import Cut
from tdcs_gui.core.methods.faces import Faces
from tdcs_gui.core.metrics.distances import Metric
from tdcs_gui.core.metrics.groups import Grouping
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.data.faces.degradations import Condition
from tdcs_gui.data.groups import grouping_of
from tdcs_gui.data.protocols.base import Split, Trial
from tdcs_gui.data.protocols.plan import Plan
from tdcs_gui.experiment.design import Design
from tdcs_gui.experiment.labels import planned_label
from tdcs_gui.experiment.loading import ExperimentData
from tdcs_gui.experiment.method_result import MethodResult, Variant
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.provenance import software_versions
from tdcs_gui.experiment.results import RunResult, baseline_index
from tdcs_gui.experiment.robustness import degradation_notes, faces_under
from tdcs_gui.experiment.search import Search, Setting, load_of
from tdcs_gui.experiment.shown_steps import ShownStep
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.experiment.tasks import Jobs, Monitor, TaskGroup
from tdcs_gui.experiment.trial import TrialTask, search_notes
from tdcs_gui.experiment.variants import resolved, variants_of

#: Receives every step of each method's fit on the first split and then the kept one, from a
#: worker thread.
StepListener = Callable[[Variant, ShownStep], object]


def compare_methods(
    spec: Experiment,
    data: ExperimentData,
    *,
    callback: Callback = no_callback,
    on_step: StepListener | None = None,
    jobs: Jobs = None,
) -> RunResult:
    conditions = [Design.of(spec).condition]
    (run,) = compare_under(conditions, spec, data, callback=callback, on_step=on_step, jobs=jobs)
    return replace(run, spec=replace(run.spec, degrade=spec.degrade))


def compare_under(
    conditions: Sequence[Condition],
    spec: Experiment,
    data: ExperimentData,
    *,
    callback: Callback = no_callback,
    on_step: StepListener | None = None,
    jobs: Jobs = None,
) -> list[RunResult]:
    """A comparison for each condition of the test images, all from the same fits."""
    spec, plan = resolved(spec, data)
    variants = variants_of(spec, data, partial(planned_label, color=data.first.is_color))
    baseline_index(spec.baseline, [variant for variant, _ in variants])
    for variant, method in variants:
        method.check(data.datasets[variant.crop_set].images.shape[1:])

    grouping = grouping_of(data.first.samples, spec.by) if spec.by else None
    names = dict.fromkeys(variant.crop_set for variant, _ in variants)
    tested = {
        name: faces_under(conditions, data, name, plan.probes, spec.seed, callback)
        for name in names
    }
    group_of = partial(TaskGroup, callback=callback, jobs=jobs)
    first, codes = plan.trials[0][0], data.first.codes
    results = _train_all(Design.of(spec), data, tested, plan, variants, grouping, group_of, on_step)
    run = RunResult(
        spec=spec,
        dataset=data.summary,
        results=[],
        grouping=grouping,
        notes=[*data.notes, *plan.notes],
        first_split=first,
        tested_people=[
            np.concatenate([_tested(split, codes) for split in trial]) for trial in plan.trials
        ],
        test_to_train=plan.test_to_train,
        color_scatters={
            name: ColorScatter.of(dataset.images[first.fit], codes[first.fit])
            for name, dataset in data.datasets.items()
            if dataset.is_color and len(first.fit)
        },
        versions=software_versions(),
    )
    return [
        replace(
            run,
            spec=replace(spec, degrade=[own.text for own in condition]),
            results=found,
            notes=[*run.notes, *degradation_notes(condition, plan)],
        )
        for condition, found in zip(conditions, results, strict=True)
    ]


def _tested(split: Split, people: Array) -> Array:
    tested = people[split.probes]
    return np.asarray(tested[split.is_mated(people)] if split.pairs is None else tested)


def _train_all(
    design: Design,
    data: ExperimentData,
    tested: Mapping[str, Sequence[Faces]],
    plan: Plan,
    variants: list[tuple[Variant, MethodSpec]],
    grouping: Grouping | None,
    group_of: Callable[[str, int], TaskGroup],
    on_step: StepListener | None,
) -> list[list[MethodResult]]:
    """The results under each condition. `tested` has each dataset's faces under them."""
    scoring = design.scoring
    optimistic = variants if scoring.select == "test" else []
    on_test, searched = _best_on_test(scoring.metric, data, tested, plan, optimistic, group_of)
    tasks = [
        TrialTask(
            dataset=data.datasets[variant.crop_set],
            method=method,
            metric=scoring.metric,
            seed=design.sampling.seed,
            trial=trial,
            fixed=on_test.get(variant),
            conditions=tested[variant.crop_set],
            grouping=grouping,
            is_first=number == 0,
            on_step=partial(on_step, variant) if on_step and number == 0 else None,
        )
        for number, trial in enumerate(plan.trials)
        for variant, method in variants
    ]
    group = group_of("Training", len(variants) * sum(map(len, plan.trials)))
    searches = [task.search(plan.trials[0][0]) for task in tasks[: len(variants)]]
    fitted = group.run(tasks, len(variants) if on_step else 0, load=load_of(searches, plan.trials))
    results = []
    for index, (variant, _) in enumerate(variants):
        own = fitted[index :: len(variants)]
        notes = [*searched.get(variant, []), *(note for fit in own for note in fit.notes)]
        results.append(
            [
                MethodResult(
                    variant=variant,
                    trials=list(trials),
                    model=own[0].model,
                    color=data.datasets[variant.crop_set].is_color,
                    notes=list(dict.fromkeys(notes)),
                    optimistic=variant in on_test,
                )
                for trials in zip(*(fit.results for fit in own), strict=True)
            ]
        )
    return [list(own) for own in zip(*results, strict=True)]


def _score_settings(
    search: Search, trial: Trial, faces: Faces, monitor: Monitor
) -> tuple[Array, dict[int, str], dict[int, Cut]]:
    search = search.started(monitor.check)
    rates = search.rank1(trial, faces)
    monitor.advance()
    return rates, search.faults, search.cuts


def _best_on_test(
    metric: Metric,
    data: ExperimentData,
    tested: Mapping[str, Sequence[Faces]],
    plan: Plan,
    variants: list[tuple[Variant, MethodSpec]],
    group_of: Callable[[str, int], TaskGroup],
) -> tuple[dict[Variant, Setting], dict[Variant, list[str]]]:
    """The papers' protocol: the setting with the highest mean rank-1 on test, and any notes."""
    training, methods = plan.trials[0][0].fit, dict(variants)
    searches = {
        variant: Search.of(method, data.datasets[variant.crop_set], training, metric)
        for variant, method in variants
    }
    searches = {variant: search for variant, search in searches.items() if len(search.settings) > 1}
    if not searches:
        return {}, {}
    tasks = [
        partial(_score_settings, search, trial, tested[variant.crop_set][0])
        for trial in plan.trials
        for variant, search in searches.items()
    ]
    group = group_of("Searching settings", len(tasks))
    scored = group.run(tasks, local=len(searches), load=load_of([*searches.values()], plan.trials))
    best, notes = {}, {}
    for index, (variant, search) in enumerate(searches.items()):
        rates, faults, cuts = zip(*scored[index :: len(searches)], strict=True)
        search = replace(search, faults=dict(ChainMap(*faults)), cuts=dict(ChainMap(*cuts)))
        best[variant] = search.best(np.mean(rates, axis=0))
        notes[variant] = search_notes(methods[variant], search)
    return best, notes
