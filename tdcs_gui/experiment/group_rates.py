"""A method's rates group by group, and their table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tdcs_gui.core.metrics.groups import SHARED_FAR, Estimate, GroupCounts, Grouping, GroupRate
from tdcs_gui.experiment.method_result import MethodResult
from tdcs_gui.experiment.results_table import NOT_APPLICABLE
from tdcs_gui.reports.blocks import Number, Table

GROUP_RATES: dict[GroupRate, str] = {"rank1": "Rank-1", "frr": "FRR", "far": "FAR"}
DIGITS: dict[GroupRate, int] = {"rank1": 1, "frr": 1, "far": 2}


@dataclass(frozen=True, kw_only=True)
class GroupRates:
    value: str
    #: Over all splits.
    tests: int
    people: int
    #: Without those for which the group has no case.
    estimates: dict[GroupRate, Estimate]

    def to_json(self) -> dict[str, Any]:
        rates = {name: {"rate": own.rate, **own._asdict()} for name, own in self.estimates.items()}
        counts = {"value": self.value, "tests": self.tests, "people": self.people}
        return counts | {name: rates.get(name) for name in GROUP_RATES}


def group_rates(grouping: Grouping, result: MethodResult, repeats: int) -> list[GroupRates]:
    counts = GroupCounts.joined([trial.groups for trial in result.trials if trial.groups])
    found = []
    for group, value in enumerate(grouping.values):
        tests, people = counts.headcount(group)
        known = {
            rate: own for rate in GROUP_RATES if (own := counts.estimate(group, rate, repeats))
        }
        if tests:
            found.append(GroupRates(value=value, tests=tests, people=people, estimates=known))
    return found


def groups_caption(grouping: Grouping) -> str:
    impostors = (
        "Impostors come from the same group."
        if grouping.is_of_people
        else "A pair belongs to the group of its test image."
    )
    return (
        f"Each method has one threshold for all groups, at {SHARED_FAR:.0%} FAR over all pairs. "
        f"{impostors} Intervals are 95%, and count people as the units."
    )


def groups_table(grouping: Grouping, rates: Sequence[tuple[str, list[GroupRates]]]) -> Table:
    """`rates` has each method's label and groups."""
    shown = [rate for rate in GROUP_RATES if any(rate in own.estimates for own in rates[0][1])]
    rows: list[list[str | Number]] = [
        [
            label,
            group.value,
            Number(group.people, 0),
            Number(group.tests, 0),
            *(_cell(group.estimates.get(rate), DIGITS[rate]) for rate in shown),
        ]
        for label, groups in rates
        for group in groups
    ]
    columns = [
        "Method",
        grouping.name,
        "People",
        "Tests",
        *(f"{GROUP_RATES[r]} (%)" for r in shown),
    ]
    return Table(f"Rates by {grouping.name}", columns, rows, groups_caption(grouping))


def _cell(estimate: Estimate | None, digits: int) -> str | Number:
    if estimate is None:
        return NOT_APPLICABLE
    interval = f"{100 * estimate.low:.{digits}f}–{100 * estimate.high:.{digits}f}"
    return Number(100 * estimate.rate, digits, remark=interval)
