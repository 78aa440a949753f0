"""The curve of open-set identification."""

from collections.abc import Sequence

import numpy as np

from tdcs_gui.experiment.method_result import MethodResult
from tdcs_gui.reports.axis import Axis
from tdcs_gui.reports.blocks import Chart, Series


def open_set_chart(results: Sequence[MethodResult], *, log: bool = True) -> Chart:
    """A curve for each result that tested people who are not enrolled."""
    series = []
    for result in results:
        if result.open_sets:
            fpir, curves = result.open_set_curves()
            # DIR holds until one more false positive is allowed.
            x, y = np.repeat(fpir, 2)[1:], np.repeat(curves.mean(axis=0), 2)[:-1]
            series.append(Series(result.label, x, y, result.variant.color, result.variant.dashes))
    lowest = min([0.1, *(float(own.x[1]) for own in series)]) if log else 0
    return Chart(
        "Open set",
        Axis(
            "False positive identification rate (FPIR)",
            "log" if log else "linear",
            (lowest, 1),
            rate=True,
        ),
        Axis("DIR (1 − FNIR)", limits=(0, 1), rate=True),
        series,
        "A search returns the nearest person if it is within the threshold. DIR is the detection "
        "and identification rate."
        + " Curves are means over the splits."
        * any(len(own.open_sets) > 1 for own in results),
    )
