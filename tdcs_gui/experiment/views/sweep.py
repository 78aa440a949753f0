"""The figures of a sweep."""

import numpy as np

from tdcs_gui.experiment.spec import MEASURE_NAMES
from tdcs_gui.experiment.sweep_result import SweepAxis, SweepResult
from tdcs_gui.reports.axis import Axis
from tdcs_gui.reports.blocks import Chart, HeatMap, Series


def sweep_figures(sweep: SweepResult) -> list[Chart | HeatMap]:
    """One chart of all methods for one axis, or one heat map per method for two."""
    measure = Axis(MEASURE_NAMES[sweep.spec.measure], rate=True)
    means = sweep.means()
    if len(sweep.axes) == 2:
        y, x = (Axis(axis.label, names=axis.values) for axis in sweep.axes)
        return [
            HeatMap(f"Sweep of {variant.label}", x, y, values, measure, sweep.caveat)
            for variant, values in zip(sweep.variants, means, strict=True)
        ]
    x, positions = _continuous(sweep.axes[0])
    order = np.argsort(positions)
    series = []
    for variant, values, scores in zip(sweep.variants, means, sweep.scores, strict=True):
        known = order[~np.isnan(values[order])]
        band = None
        if scores.shape[1] > 1 and len(known):
            spread = np.zeros(len(known))
            complete = ~np.isnan(scores[known]).any(axis=1)
            spread[complete] = scores[known][complete].std(axis=1, ddof=1)
            band = values[known] - spread, values[known] + spread, positions[known]
        marks = np.arange(len(known))
        series.append(
            Series(
                variant.label,
                positions[known],
                values[known],
                variant.color,
                variant.dashes,
                band,
                marks,
            )
        )
    bands = " Bands are ± one standard deviation over splits." if sweep.scores.shape[-1] > 1 else ""
    title = f"Robustness to {sweep.axes[0].name}" if sweep.is_robustness else "Sweep curve"
    return [Chart(title, x, measure, series, sweep.caveat + bands)]


def _continuous(axis: SweepAxis) -> tuple[Axis, np.ndarray]:
    """Whole numbers lie on a number line; anything else is spaced evenly, by name."""
    if axis.degrades:
        # In even steps, each level stands above its sample faces.
        order = np.argsort(np.array(axis.values, float))
        names = [axis.values[at] for at in order]
        line = Axis(axis.label, limits=(-0.5, len(names) - 0.5), names=names)
        return line, np.argsort(order).astype(float)
    if all(value.isdigit() for value in axis.values) and len(axis.values) > 1:
        positions = np.array(axis.values, float)
        return Axis(axis.label, limits=(positions.min(), positions.max()), whole=True), positions
    limits = -0.5, len(axis.values) - 0.5
    positions = np.arange(len(axis.values), dtype=float)
    return Axis(axis.label, limits=limits, names=axis.values), positions
