"""The figure and the finding of a run that is broken down by an attribute."""

from itertools import permutations, product

import numpy as np

from tdcs_gui.core.metrics.groups import GroupRate
from tdcs_gui.experiment.group_rates import DIGITS, groups_caption
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.reports.axis import Axis
from tdcs_gui.reports.blocks import Chart, Series

RATE_TITLES: dict[GroupRate, str] = {
    "frr": "False reject rate",
    "far": "False accept rate",
    "rank1": "Rank-1",
}
#: The share of the room between two groups over which their methods are spread.
_SPREAD = 0.5


def groups_chart(run: RunResult, rate: GroupRate = "frr") -> Chart:
    """Each method's rate in each group as a point, on a line that spans its interval."""
    assert run.grouping is not None
    values = [group.value for group in run.groups(run.results[0])]
    series, count, top = [], len(run.results), 0.01
    for index, result in enumerate(run.results):
        shift = _SPREAD * (index - (count - 1) / 2) / count
        x: list[float] = []
        y: list[float] = []
        for at, group in enumerate(run.groups(result)):
            if own := group.estimates.get(rate):
                x += [at + shift] * 3 + [np.nan]
                y += [own.low, own.rate, own.high, np.nan]
                top = max(top, own.high)
        marks = np.arange(1, len(x), 4)
        series.append(
            Series(result.label, np.array(x), np.array(y), result.variant.color, marks=marks)
        )
    return Chart(
        f"{RATE_TITLES[rate]} by {run.grouping.name}",
        Axis(run.grouping.name, limits=(-0.5, len(values) - 0.5), names=values),
        Axis(RATE_TITLES[rate], limits=(0, min(1.0, 1.05 * top)), rate=True),
        series,
        groups_caption(run.grouping),
    )


def groups_finding(run: RunResult) -> tuple[str, GroupRate]:
    """The widest gap in errors between groups whose intervals lie apart, and its rate."""
    assert run.grouping is not None
    name = run.grouping.name
    if len(run.groups(run.results[0])) == 1:
        return f"All test images have the same “{name}”, so there is nothing to compare.", "frr"
    gaps = []
    errors: tuple[GroupRate, ...] = "frr", "far"
    for result, rate in product(run.results, errors):
        digits = DIGITS[rate]
        known = [(g.estimates[rate], g.value) for g in run.groups(result) if rate in g.estimates]
        for (better, first), (worse, second) in permutations(known, 2):
            if better.high < worse.low:
                sentence = (
                    f"Errors differ by “{name}”: {result.label} has a "
                    f"{RATE_TITLES[rate].lower()} of {worse.rate:.{digits}%} for “{second}”, "
                    f"against {better.rate:.{digits}%} for “{first}”."
                )
                gaps.append((worse.rate - better.rate, sentence, rate))
    overlap = f"No clear difference by “{name}”: for each method, the groups' intervals overlap."
    return max(gaps)[1:] if gaps else (overlap, "frr")
