"""The table that sums up a comparison."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from msgspec.structs import replace

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.wording import counted
from tdcs_gui.data.faces.degradations import condition_in_words, parse_condition
from tdcs_gui.data.protocols.registry import split_in_words
from tdcs_gui.experiment.method_result import (
    REPORTED_FARS,
    REPORTED_FPIRS,
    MethodResult,
    are_alike_in_kind,
)
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.reports.blocks import Number, Table, percent

UNRESOLVED, NOT_APPLICABLE = "too few pairs", "–"
RANK1, STRICT_TAR, EER = "Rank-1 (%)", "TAR at 0.1% FAR (%)", "EER (%)"
_LOOSE_TAR = "TAR at 1% FAR (%)"
ACCURACY = "Accuracy (%)"
_DIRS = {f"DIR at {fpir:.0%} FPIR (%)": fpir for fpir in REPORTED_FPIRS}
_IDENTIFYING = dict.fromkeys([RANK1, *_DIRS], 1)
_BETTER = {**_IDENTIFYING, ACCURACY: 1, STRICT_TAR: 1, _LOOSE_TAR: 1, EER: -1, "AUC": 1}
_OPEN_SET = (
    " DIR is the detection and identification rate (1 − FNIR), and FPIR the false positive"
    " identification rate. Rank-1 is of the enrolled people's probes."
)


def rates_table(results: Sequence[MethodResult]) -> Table:
    columns = ["Method", RANK1, STRICT_TAR, _LOOSE_TAR, EER, "AUC", "Features", "Fit (ms)"]
    rows: list[list[str | Number]] = [
        [
            result.label,
            _rate(result.per_split("rank1")) if result.is_ranked else NOT_APPLICABLE,
            *(_rate(result.per_split(far)) for far in REPORTED_FARS),
            _rate(result.per_split("eer")),
            Number(float(result.per_split("auc").mean()), 4),
            Number(result.features, 0) if result.features else NOT_APPLICABLE,
            Number(1000 * result.fit_seconds, 1),
        ]
        for result in results
    ]
    added: dict[str, list[str | Number]] = {}
    if any(result.accuracy is not None for result in results):
        added[ACCURACY] = [_rate(r.per_split("accuracy"), NOT_APPLICABLE) for r in results]
    for name, fpir in _DIRS.items() if any(result.open_sets for result in results) else ():
        added[name] = [
            _rate(r.dir_per_split(fpir), "too few probes" if r.open_sets else NOT_APPLICABLE)
            for r in results
        ]
    # Where nothing has a rank, accuracy takes its place.
    start = 1 if ACCURACY in added and not any(result.is_ranked for result in results) else 2
    columns[start:2] = added
    for at, row in enumerate(rows):
        row[start:2] = [cells[at] for cells in added.values()]
    comparable = _BETTER if are_alike_in_kind(results) else _IDENTIFYING
    better = {name: sign for name, sign in comparable.items() if name in columns}
    return Table("Results", columns, rows, better=better)


def with_failures(table: Table, count: int, rate: float) -> Table:
    """With the failure-to-acquire rate after the other rates."""
    at = table.columns.index("AUC") + 1
    return replace(
        table,
        columns=[*table.columns[:at], "FTA (%)", *table.columns[at:]],
        rows=[[*row[:at], Number(100 * rate), *row[at:]] for row in table.rows],
        caption=f"{table.caption} FTA is failure to acquire, where no face is found."
        + f" That was so in {counted(count, 'image')}, which no other rate includes." * bool(count),
    )


def results_table(
    results: Sequence[MethodResult],
    spec: Experiment,
    database: str,
    baseline: int,
    p_values: Callable[[str], list[float | None]],
) -> Table:
    """The rates, with the tests against the `baseline` result and the settings that were chosen."""
    table, splits = rates_table(results), len(results[0].trials)
    columns, rows = table.columns, table.rows
    has_folds, condition = results[0].accuracy is not None, parse_condition(spec.degrade)
    caption = f"{database}, {split_in_words(spec.split)}"
    caption += f", tested with {condition_in_words(condition)}" * bool(condition)
    spread = f": mean ± standard deviation over {splits} {'folds' if has_folds else 'splits'}"
    caption += f"{spread * (splits > 1)}."
    caption += " Thresholds and models come from the other pairs." * has_folds
    caption += _OPEN_SET * bool(results[0].open_sets)
    tests = [("rank1", "rank-1")] * results[0].is_ranked
    if splits > 1:
        tests += [("accuracy", "accuracy")] * has_folds + [("eer", "EER")]
    if len(results) > 1 and tests:
        for rate, name in tests:
            columns.append(f"p ({name})")
            for row, p in zip(rows, p_values(rate), strict=True):
                row.append("baseline" if p is None else "< 0.001" if p < 0.001 else Number(p, 3))
        test = "the corrected resampled t-test" if splits > 1 else "McNemar's test"
        caption += f" p is from {test} against {results[baseline].label}, Holm-adjusted."
    if any(trial.chosen for result in results for trial in result.trials):
        columns.append("Chosen")
        for row, result in zip(rows, results, strict=True):
            row.append(commonest_choice(result))
        if spec.select == "test":
            caption += " Optimistic settings were chosen on the test images."
        else:
            caption += " Settings were chosen by validation on the training images."
            caption += " Chosen is the commonest."
    return replace(table, caption=caption)


def commonest_choice(result: MethodResult) -> str:
    return Counter(trial.chosen for trial in result.trials).most_common(1)[0][0]


def _rate(values: Array, missing: str = UNRESOLVED) -> str | Number:
    return missing if np.isnan(values).any() else percent(values)
