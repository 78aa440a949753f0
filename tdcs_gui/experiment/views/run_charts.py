"""The charts of a comparison."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np
from msgspec import structs

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.methods.classifiers import subspace_of
from tdcs_gui.core.metrics.evaluation import FAR_GRID
from tdcs_gui.core.metrics.significance import half_width
from tdcs_gui.core.progress import Step
from tdcs_gui.experiment.method_result import MethodResult, Variant
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.scores.result import FileResult
from tdcs_gui.reports.axis import Axis
from tdcs_gui.reports.blocks import Chart, Series

_FAR_LABEL = "False accept rate (FAR)"
_TAR_AXIS = Axis("True accept rate (TAR)", limits=(0, 1), rate=True)
#: No plot could show more apart.
MOST_THRESHOLDS = 2000
_MOST_RANKS = 50


class Compared(Protocol):
    """A run, or score files."""

    @property
    def results(self) -> Sequence[MethodResult]: ...
    @property
    def test_to_train(self) -> float: ...


def in_own_units(result: MethodResult, distances: Array) -> Array:
    """A file's similarities were negated, to be rated as distances."""
    is_negated = isinstance(result, FileResult) and result.summary.is_high_alike
    return np.asarray(0 - distances) if is_negated else distances


def _has_band(result: MethodResult) -> bool:
    """Pairs are not independent, so a band needs to know whose they are."""
    return not isinstance(result, FileResult) or result.summary.people > 1


def _roc_series(run: Compared, result: MethodResult, *, bands: bool, detail: int) -> Series:
    evaluations = [trial.evaluation for trial in result.trials]
    resolved = 1 / min(evaluation.roc.impostors for evaluation in evaluations) <= FAR_GRID
    grid = FAR_GRID[resolved]
    curves = np.array([evaluation.roc.tar_curve(grid) for evaluation in evaluations])
    mean = curves.mean(axis=0)
    if len(evaluations) == 1:
        far, tar, thresholds = evaluations[0].roc.points_with_thresholds(detail)
        margin = 1.96 * evaluations[0].tar_error[resolved]
    else:
        far, tar, margin = grid, mean, half_width(curves, run.test_to_train)
        thresholds = np.mean([one.roc.threshold_curve(grid) for one in evaluations], axis=0)
    edges = np.clip(mean - margin, 0, 1), np.clip(mean + margin, 0, 1), grid
    band = edges if bands and _has_band(result) else None
    look = result.variant.color, result.variant.dashes
    return Series(result.label, far, tar, *look, band, thresholds=in_own_units(result, thresholds))


def _lowest_far(run: Compared) -> float:
    most = max(min(trial.evaluation.roc.impostors for trial in r.trials) for r in run.results)
    return min(0.1, 1 / most)


def _band_caption(run: Compared, *, bands: bool) -> str:
    if not bands or not any(map(_has_band, run.results)):
        return ""
    if len(run.results[0].trials) > 1:
        return "Bands: 95% confidence in the mean over splits, corrected for their overlap."
    return "Bands: 95% confidence over the tested people, at fixed thresholds."


def roc_chart(
    run: Compared, *, log: bool = True, bands: bool = True, detail: int = MOST_THRESHOLDS
) -> Chart:
    """`detail` is about how many thresholds each curve keeps."""
    return Chart(
        "ROC",
        Axis(
            _FAR_LABEL, "log" if log else "linear", (_lowest_far(run) if log else 0, 1), rate=True
        ),
        _TAR_AXIS,
        [_roc_series(run, result, bands=bands, detail=detail) for result in run.results],
        _band_caption(run, bands=bands),
    )


def empty_roc_chart() -> Chart:
    """The axes on which a run's curves will appear."""
    return Chart("ROC", Axis(_FAR_LABEL, "log", (1e-4, 1), rate=True), _TAR_AXIS, [])


def first_split_roc(run: RunResult, result: MethodResult) -> Chart:
    alone = replace(run, results=[replace(result, trials=result.trials[:1])])
    chart = roc_chart(alone, bands=False)
    return structs.replace(chart, series=[structs.replace(chart.series[0], label=result.label)])


def det_chart(run: Compared, roc: Chart) -> Chart:
    """The same curves as `roc`, as false rejects on normal-deviate axes."""
    series = [
        structs.replace(s, y=1 - s.y, band=s.band and (1 - s.band[1], 1 - s.band[0], s.band[2]))
        for s in roc.series
    ]
    return Chart(
        "DET",
        Axis(_FAR_LABEL, "probit", (max(_lowest_far(run), 1e-4), 0.8), rate=True),
        Axis("False reject rate", "probit", (0.001, 0.95), rate=True),
        series,
        roc.caption,
    )


def _cmc_series(result: MethodResult) -> Series:
    ranks = min(_MOST_RANKS, *(trial.evaluation.people for trial in result.trials))
    rates = np.mean([trial.evaluation.cmc()[:ranks] for trial in result.trials], axis=0)
    look = result.variant.color, result.variant.dashes
    return Series(result.label, np.arange(1, ranks + 1), rates, *look)


def cmc_chart(run: Compared) -> Chart:
    series = [_cmc_series(result) for result in run.results if result.is_ranked]
    lowest = max(0.0, min((float(curve.y[0]) for curve in series), default=0) - 0.02)
    y = Axis("Identified within this rank", limits=(lowest, 1), rate=True)
    return Chart("CMC", Axis("Rank (people)", whole=True), y, series)


def histogram_chart(run: RunResult, result: MethodResult) -> Chart:
    caption = "From the first split. The last bin also holds all larger distances."
    return _histograms(result, f"{run.spec.metric.capitalize()} distance", caption)


def file_histogram_chart(result: FileResult) -> Chart:
    caption = "In the file's own units. The outer bins also hold all scores beyond them."
    return _histograms(result, f"Score ({result.file.alike} means alike)", caption)


def _histograms(result: MethodResult, quantity: str, caption: str) -> Chart:
    first = result.trials[0].evaluation
    x = np.repeat(in_own_units(result, first.edges), 2)[1:-1]
    order = slice(None, None, 1 if x[0] <= x[-1] else -1)
    x = x[order]

    def outline(label: str, counts: Array, color: str, dashes: tuple[float, ...]) -> Series:
        y = np.repeat(counts / counts.sum(), 2)[order]
        return Series(f"{label} ({counts.sum():,} pairs)", x, y, color, dashes, (0 * y, y, x))

    return Chart(
        f"Scores of {result.label}",
        Axis(quantity),
        Axis("Share of pairs", rate=True),
        [
            outline(f"{result.label}: genuine", first.genuine_counts, "#1F86C8", ()),
            outline("impostor", first.impostor_counts, "#D55E00", (4, 2)),
        ],
        caption,
    )


def steps_of(run: RunResult) -> dict[Variant, list[Step]]:
    return {result.variant: result.steps for result in run.results}


def convergence_charts(steps: Mapping[Variant, Sequence[Step]]) -> tuple[Chart, Chart]:
    """J after every update, and |ΔJ| after every iteration against ε."""
    values, changes, tolerances = [], [], set()
    for variant, own in steps.items():
        for index, curve in enumerate(dict.fromkeys(step.curve for step in own)):
            points = [step for step in own if step.curve == curve]
            label = f"{variant.label}: {curve}" if curve else variant.label
            dashes = (1, 1.5) if index else variant.dashes
            x, y, change = np.array([(s.sweep, s.value, s.change) for s in points], float).T
            ends = np.flatnonzero(~np.isnan(change))
            values.append(Series(label, x, y, variant.color, dashes, marks=ends))
            shown = np.maximum(change[ends], 1e-9)
            changes.append(
                Series(label, x[ends], shown, variant.color, dashes, marks=np.arange(len(ends)))
            )
            method = MethodSpec.parse(variant.method).first_estimator()
            tolerances.add(getattr(subspace_of(method), "tol", 0))
    iterations = Axis("Iteration", whole=True)
    levels = [(tol, f"ε = {tol:g}") for tol in sorted(tolerances) if tol]
    caption = "First split. Every update is a point, and markers end an iteration."
    return (
        Chart(
            "Convergence",
            iterations,
            Axis("Criterion J", "log" if len(steps) > 1 else "linear"),
            values,
            caption,
        ),
        Chart("Change per iteration", iterations, Axis("|ΔJ|", "log"), changes, levels=levels),
    )
