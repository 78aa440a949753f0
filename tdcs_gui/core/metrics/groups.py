"""Error rates of groups of images, at one threshold that all of them share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy import special

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.metrics.scores import Scores

#: The false accept rate, over all groups, at which the shared threshold is set.
SHARED_FAR = 0.01

GroupRate = Literal["rank1", "frr", "far"]
#: The columns of `GroupCounts.counts`: the probes, then each rate's events and cases.
_PROBES, _COLUMNS = 0, 7
_EVENTS_AND_CASES: dict[GroupRate, list[int]] = {"rank1": [1, 2], "frr": [3, 4], "far": [5, 6]}


@dataclass(frozen=True, kw_only=True)
class Grouping:
    """The values of one attribute."""

    name: str
    values: list[str]
    #: Each image's index into `values`.
    codes: Array
    #: Whether a person has one value only. Impostors then come from the probe's own group.
    is_of_people: bool


class Estimate(NamedTuple):
    """A rate, with its 95% interval."""

    events: int
    cases: int
    low: float
    high: float

    @property
    def rate(self) -> float:
        return self.events / self.cases


@dataclass(frozen=True, kw_only=True)
class GroupCounts:
    """What happened to the probes of each person in each group."""

    #: `(K, 2)` distinct pairs of a group and a person.
    cells: Array
    counts: Array

    @classmethod
    def summed(cls, cells: Array, counts: Array) -> "GroupCounts":
        distinct, at = np.unique(cells, axis=0, return_inverse=True)
        totals = np.zeros((len(distinct), _COLUMNS), np.int64)
        np.add.at(totals, at.ravel(), counts)
        return cls(cells=distinct, counts=totals)

    @classmethod
    def joined(cls, parts: Sequence["GroupCounts"]) -> "GroupCounts":
        return cls.summed(np.vstack([p.cells for p in parts]), np.vstack([p.counts for p in parts]))

    def headcount(self, group: int) -> tuple[int, int]:
        """The group's tests, and its tested people."""
        own = self.counts[self.cells[:, 0] == group]
        return int(own[:, _PROBES].sum()), len(own)

    def estimate(self, group: int, rate: GroupRate, repeats: int = 1) -> Estimate | None:
        """Wilson's interval, for as many independent cases as the spread between people implies.

        One person's cases are not independent, and `repeats` of a split test the same images
        again. A group with no spread goes by that of all groups, or else counts each image once.
        """
        events, cases = self.counts[:, _EVENTS_AND_CASES[rate]].T
        own = (self.cells[:, 0] == group) & (cases > 0)
        if not (people := int(own.sum())):
            return None
        independent = self.counts[own, _PROBES].sum() / repeats
        worth = _worth(events[own], cases[own]) or _worth(events[cases > 0], cases[cases > 0])
        events, cases = events[own], cases[own]
        if worth:
            independent = cases.sum() * min(worth, 1 / repeats)
        share = events.sum() / cases.sum()
        z = special.stdtrit(people - 1, 0.975) if people > 1 else special.ndtri(0.975)
        pull = z**2 / independent
        centre = (share + pull / 2) / (1 + pull)
        half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
        low, high = np.clip([min(centre - half, share), max(centre + half, share)], 0, 1).tolist()
        return Estimate(int(events.sum()), int(cases.sum()), low, high)


def _worth(events: Array, cases: Array) -> float:
    """How many independent cases one case is worth, given each person's; 0 if none differ."""
    share, people = events.sum() / cases.sum(), len(cases)
    squares = ((events - share * cases) ** 2).sum()
    if squares < 1e-9:
        return 0.0
    return float(share * (1 - share) * cases.sum() * (people - 1) / (people * squares))


def count_groups(
    pooled: Sequence[Scores], grouping: Grouping, impostors: int, check_cancel: Callable[[], object]
) -> GroupCounts:
    """`impostors` is how many impostor pairs the scores hold."""
    limit, groups = _first_refused(pooled, impostors, check_cancel), grouping.codes
    cells, counts = [], []
    for scores in pooled:
        for block in scores.blocks():
            check_cancel()
            genuine, accepted = block.is_genuine(scores.people), block.values < limit
            rivals = ~genuine
            if grouping.is_of_people:
                rivals &= groups[block.probes, None] == groups[block.gallery]
            ranks = scores.ranks(block) if scores.ranked_people else 0 * block.probes
            pairs = genuine & ~accepted, genuine, rivals & accepted, rivals
            columns = (
                np.ones(len(ranks), int),
                ranks == 1,
                ranks > 0,
                *(p.sum(axis=1) for p in pairs),
            )
            counts.append(np.column_stack(columns))
            cells.append(np.c_[groups[block.probes], scores.people[block.probes]])
    return GroupCounts.summed(np.vstack(cells), np.vstack(counts))


def _first_refused(
    pooled: Sequence[Scores], impostors: int, check_cancel: Callable[[], object]
) -> float:
    """The lowest impostor score that `SHARED_FAR` does not allow."""
    allowed, lowest = int(SHARED_FAR * impostors + 1e-9), [np.empty(0)]
    for scores in pooled:
        for block in scores.blocks():
            check_cancel()
            lowest.append(scores.impostors(block)[: allowed + 1].copy())
            if sum(map(len, lowest)) > 4 * (allowed + 1):
                lowest = [np.partition(np.concatenate(lowest), allowed)[: allowed + 1]]
    return float(np.partition(np.concatenate(lowest), allowed)[allowed])
