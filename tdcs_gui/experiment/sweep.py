"""Score methods over a grid of one or two settings."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.methods.faces import Faces
from tdcs_gui.core.methods.families import TensorMethod
from tdcs_gui.core.methods.options import Option
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.data.faces.degradations import DEGRADATIONS, Condition, condition_of
from tdcs_gui.data.protocols.base import Trial
from tdcs_gui.data.protocols.hold_out import FirstK
from tdcs_gui.data.protocols.plan import Plan
from tdcs_gui.experiment.design import Design
from tdcs_gui.experiment.labels import swept_label
from tdcs_gui.experiment.loading import ExperimentData, load_data
from tdcs_gui.experiment.method_spec import (
    MAX_CANDIDATES,
    MethodSpec,
    parse_values,
    value_text,
)
from tdcs_gui.experiment.provenance import software_versions
from tdcs_gui.experiment.robustness import (
    AFTER_ALIGNING,
    degradation_notes,
    faces_under,
    level_strip,
)
from tdcs_gui.experiment.search import Point, Search, Setting, load_of
from tdcs_gui.experiment.spec import Experiment, Measure
from tdcs_gui.experiment.sweep_result import SweepAxis, SweepResult
from tdcs_gui.experiment.tasks import Jobs, Monitor, TaskGroup
from tdcs_gui.experiment.training_sizes import why_not_training_size
from tdcs_gui.experiment.variants import resolved, variants_of
from tdcs_gui.reports.blocks import Pictures

#: Axes that are not simply a method's option.
_GENERAL_AXES = {
    "dims": Option("dims", "Dimension (k or k×k)", "int", ""),
    "rows": Option("rows", "Rows kept, L₁", "int", ""),
    "cols": Option("cols", "Columns kept, L₂", "int", ""),
    "train": Option("train", "Training images per person", "int", ""),
    "size": Option("size", "Image side (pixels)", "int", "", minimum=2),
}
#: These change the images or the splits, so no work is shared along them.
_DATA_AXES = ("train", "size")

Cell = tuple[int, ...]


@dataclass(frozen=True)
class _Axis:
    option: Option
    values: tuple[Any, ...]

    @property
    def shown(self) -> SweepAxis:
        return SweepAxis(self.option.name, self.option.label, list(map(_level_text, self.values)))


def _level_text(value: object) -> str:
    return f"{value:.12g}" if isinstance(value, float) else value_text(value)


def sweepable(methods: Sequence[MethodSpec]) -> dict[str, Option]:
    """The axes that these methods can be swept over."""
    own = {option.name: option for method in methods for option in method.estimator.options}
    degradations = {name: kind.option for name, kind in DEGRADATIONS.items()}
    return _GENERAL_AXES | degradations | {n: option for n, option in own.items() if n != "dims"}


def _parse_axes(over: Sequence[str], methods: Sequence[MethodSpec]) -> list[_Axis]:
    options = sweepable(methods)
    axes = []
    for text in over:
        name, _, values = (part.strip() for part in text.partition("="))
        if name not in options:
            raise InputError(
                f"These methods cannot be swept over “{name}”. Use {', '.join(options)}."
            )
        axes.append(_Axis(options[name], parse_values(options[name], values)))
    if not 1 <= len({axis.option.name for axis in axes}) == len(axes) <= 2:
        raise InputError("A sweep takes one or two different axes, such as dims=2..20.")
    if {axis.option.name for axis in axes} in ({"dims", "rows"}, {"dims", "cols"}):
        raise InputError("dims sets both rows and cols. Sweep over dims, or over rows and cols.")
    if math.prod(len(axis.values) for axis in axes) > MAX_CANDIDATES:
        raise InputError(f"A sweep has at most {MAX_CANDIDATES:,} cells.")
    for method in methods:
        if method.is_search:
            raise InputError(f"In a sweep each option takes one value, but {method} lists several.")
    return axes


def _setting(method: MethodSpec, point: dict[str, Any], *, color: bool) -> Setting:
    """The method's parameters at one cell. Raises `InputError` if it would ignore an axis."""
    estimator = method.first_estimator()
    setting: Setting = estimator.get_params(deep=False)
    setting |= {name: value for name, value in point.items() if name in setting}
    if isinstance(estimator, TensorMethod):
        rows, columns, *rest = estimator.dims
        rows, columns = point.get("dims", rows), point.get("dims", columns)
        setting["dims"] = (point.get("rows", rows), point.get("cols", columns), *rest)
    idle = method.estimator(**setting).idle_options(color=color)
    sides = ("rows", "cols") if isinstance(estimator, TensorMethod) else ()
    for name in point:
        if name not in (*setting, *sides, *_DATA_AXES) or (name == "size" and estimator.input_size):
            raise InputError(f"it has no {name} to vary.")
        if name in idle:
            raise InputError(idle[name])
    return setting


def _condition(spec: Experiment, levels: dict[str, Any]) -> Condition:
    """What is done to the test images at one cell. An axis replaces a fixed level of its kind."""
    swept = (DEGRADATIONS[name](level) for name, level in levels.items())
    return condition_of([*Design.of(spec).condition, *swept])


def _strip(
    spec: Experiment, data: ExperimentData, plan: Plan, axes: Sequence[_Axis]
) -> Pictures | None:
    """Sample faces along the first axis that degrades them."""
    if not (axis := next((axis for axis in axes if axis.shown.degrades), None)):
        return None
    levels = [DEGRADATIONS[axis.option.name](level) for level in axis.values]
    return level_strip(data, spec, plan.trials[0][0].probes, levels)


def sweep_settings(
    spec: Experiment,
    data: ExperimentData,
    *,
    callback: Callback = no_callback,
    on_start: Callable[[SweepResult], object] | None = None,
    jobs: Jobs = None,
) -> SweepResult:
    spec, plan = resolved(spec, data)
    notes: list[str] = []
    if spec.measure == "rank1" and plan.trials[0][0].pairs is not None:
        spec = replace(spec, measure="eer")
        notes.append("Given pairs have no rank-1, so the EER is measured.")
    design, protocol = Design.of(spec), plan.protocol
    axes = _parse_axes(spec.over, design.scoring.methods)
    if any(axis.option.name == "train" for axis in axes) and not isinstance(protocol, FirstK):
        raise InputError("A sweep over the training size needs the split first:K or random:K.")
    if any(axis.option.name == "size" for axis in axes):
        data.collection.source.require_images("A sweep over the size")
    label_of = partial(swept_label, axes=[a.option.name for a in axes], color=data.first.is_color)
    variants = [variant for variant, _ in variants_of(spec, data, label_of)]
    shape = [len(axis.values) for axis in axes]
    result = SweepResult(
        spec=spec,
        dataset=data.summary,
        variants=variants,
        axes=[axis.shown for axis in axes],
        scores=np.full((len(variants), *shape, len(plan.trials)), np.nan),
        notes=[],
        samples=_strip(spec, data, plan, axes),
        versions=software_versions(),
    )
    fixed = tuple(d for d in design.condition if all(d.option != a.option for a in axes))
    notes += degradation_notes(fixed, plan) or [AFTER_ALIGNING] * bool(result.samples)
    if on_start:
        on_start(result)

    stages: dict[tuple[Any, ...], dict[Cell, dict[str, Any]]] = {}
    for cell in product(*map(range, shape)):
        point = {axis.option.name: axis.values[at] for axis, at in zip(axes, cell, strict=True)}
        stages.setdefault(tuple(point.get(name) for name in _DATA_AXES), {})[cell] = point
    group = TaskGroup("Sweeping", result.scores.size, callback, jobs)
    for (train, side), points in stages.items():
        staged = (
            load_data(replace(spec, size=(side, side)), data.collection, callback) if side else data
        )
        if train and (reason := why_not_training_size(train, staged.first)):
            notes.append(f"Cells left empty: {reason}")
            continue
        sized = (
            replace(protocol, count=train) if train and isinstance(protocol, FirstK) else protocol
        )
        plan = staged.plan(replace(design.sampling, split=sized))
        notes += [*plan.notes, *_fill(result, points, staged, plan, group, callback)]
    # A mean over only the splits that allowed a setting would not compare with its neighbours.
    result.scores[np.isnan(result.scores).any(axis=-1)] = np.nan
    result.notes.extend(dict.fromkeys(notes))
    if np.isnan(result.scores).all():
        raise InputError(" ".join(["No cell of the sweep could be scored.", *result.notes]))
    result.notes[:0] = data.notes
    return result


def _fill(
    result: SweepResult,
    points: dict[Cell, dict[str, Any]],
    data: ExperimentData,
    plan: Plan,
    group: TaskGroup,
    callback: Callback,
) -> list[str]:
    """Score the cells that share images and splits. Returns why any stayed empty."""
    degrading = [axis.name for axis in result.axes if axis.degrades]
    condition_at = {
        cell: _condition(result.spec, {name: point[name] for name in degrading})
        for cell, point in points.items()
    }
    points = {
        cell: {name: value for name, value in point.items() if name not in degrading}
        for cell, point in points.items()
    }
    conditions = list(dict.fromkeys(condition_at.values()))

    @cache
    def faces_of(name: str) -> list[Faces]:
        return faces_under(conditions, data, name, plan.probes, result.spec.seed, callback)

    searches, faces, cells_of = [], [], []
    reasons: list[list[str]] = [[] for _ in result.variants]
    for variant, own_reasons in zip(result.variants, reasons, strict=True):
        method = MethodSpec.parse(variant.method)
        # A method with a size of its own has no dataset here when the size is swept.
        name = variant.crop_set if variant.crop_set in data.datasets else next(iter(data.datasets))
        alike: dict[str, tuple[int, Setting]] = {}
        cells: dict[Point, list[Cell]] = {}
        for cell, point in points.items():
            try:
                setting = _setting(method, point, color=data.first.is_color)
            except InputError as error:
                own_reasons.append(str(error))
                continue
            index, _ = alike.setdefault(repr(setting), (len(alike), setting))
            cells.setdefault((index, conditions.index(condition_at[cell])), []).append(cell)
        settings = [setting for _, setting in alike.values()]
        searches.append(Search(method.estimator, settings, data.datasets[name], result.spec.metric))
        faces.append(faces_of(name))
        cells_of.append(cells)
    places = list(
        product(range(min(len(plan.trials), result.scores.shape[-1])), range(len(searches)))
    )

    def store(task: int, point: Point, value: float) -> None:
        number, variant = places[task]
        for cell in cells_of[variant][point]:
            result.scores[variant, *cell, number] = value

    def store_all(task: int, scored: tuple[dict[Point, float], list[str]]) -> None:
        for point, value in scored[0].items():
            store(task, point, value)

    # The first split runs in this process, so its cells can appear one by one.
    tasks = [
        partial(
            _score,
            searches[variant],
            plan.trials[number],
            result.spec.measure,
            faces[variant],
            {point: len(cells) for point, cells in cells_of[variant].items()},
            None if number else partial(store, task),
        )
        for task, (number, variant) in enumerate(places)
    ]
    for (_, at), (_, faults) in zip(
        places,
        group.run(tasks, len(searches), store_all, load_of(searches, plan.trials)),
        strict=True,
    ):
        reasons[at] += faults
    return [
        f"Cells of {variant.label} left empty: {reason}"
        for variant, own_reasons in zip(result.variants, reasons, strict=True)
        for reason in _one_of_each_kind(own_reasons)
    ]


def _one_of_each_kind(reasons: Iterable[str]) -> Iterable[str]:
    """The first of all reasons that differ only in their numbers."""
    kinds: dict[str, str] = {}
    for reason in reasons:
        kinds.setdefault(re.sub(r"\d+", "", reason), reason)
    return kinds.values()


def _score(
    search: Search,
    trial: Trial,
    measure: Measure,
    conditions: Sequence[Faces],
    cell_counts: dict[Point, int],
    on_score: Callable[[Point, float], None] | None,
    monitor: Monitor,
) -> tuple[dict[Point, float], list[str]]:
    search, scores = search.started(monitor.check), {}
    for point, value in search.scores(trial, measure, conditions):
        scores[point] = np.nan if point[0] in search.cuts else value
        if on_score:
            on_score(point, scores[point])
        monitor.advance(cell_counts[point])
    cuts = [
        f"{cut.option}={cut.asked} is more than the {cut.used} that the data can give."
        for cut in search.cuts.values()
    ]
    faults = (fault.removeprefix(f"{search.method.title}: ") for fault in search.faults.values())
    return scores, [*faults, *cuts]
