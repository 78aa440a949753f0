"""Scores that another system gave, already told apart into genuine and impostor ones."""

from collections.abc import Iterator

import numpy as np

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.metrics.scores import ScoreBlock, Scores, rows_of
from tdcs_gui.core.slicing import slices

_BLOCK = 1 << 21
#: More people are pooled into this many units. Those are as independent as the people are.
_MOST_UNITS = 4096
#: The share of each kind of score that the histogram's outer bins may swallow, at each end.
_TAIL = 0.0005
_SAMPLED = 100_000


def sample_of(scores: Array) -> Array:
    """At most about 100,000 of them, in order."""
    drawn = np.random.default_rng(0).integers(len(scores), size=_SAMPLED)
    return np.sort(scores[drawn] if len(scores) > _SAMPLED else scores)


class ListedScores(Scores):
    """Lower is more alike, but a score may be negative, and keeps its precision.

    `owners` numbers the person of each genuine score, where that is known.
    """

    def __init__(self, genuine: Array, impostor: Array, owners: Array | None) -> None:
        self._genuine, self._impostor, self._owners = genuine, impostor, owners
        self.people = np.arange(2)
        ends: list[float] = []
        for sample in map(sample_of, (genuine, impostor)):
            # Some systems give a failure the worst score that there is.
            usual = sample[np.abs(sample) < 1e30]
            ends += np.quantile(usual, (_TAIL, 1 - _TAIL)).tolist() if len(usual) else [0.0]
        self.span = (min(ends), max(ends)) if min(ends) < max(ends) else (ends[0] - 1, ends[0] + 1)

    def blocks(self) -> Iterator[ScoreBlock]:
        for some in slices(len(self._impostor), _BLOCK):
            values = self._impostor[None, some].copy()
            others = np.broadcast_to(1, values.shape[1])
            yield ScoreBlock(probes=np.zeros(1, int), gallery=others, values=values)

    def genuine(self) -> dict[int, Array]:
        if self._owners is None:
            return {0: self._genuine}
        return {unit: self._genuine[rows] for unit, rows in rows_of(self._owners % _MOST_UNITS)}

    def impostors(self, block: ScoreBlock) -> Array:
        block.values.sort()
        return np.asarray(block.values[0])
