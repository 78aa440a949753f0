"""From scores to rank-1, ROC, CMC and score histograms, without holding the score matrix."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.metrics.open_set import OpenSet
from tdcs_gui.core.metrics.roc import Roc
from tdcs_gui.core.metrics.scores import Scores

#: The false accept rates at which curves from different splits are averaged.
FAR_GRID = np.unique(np.r_[np.logspace(-7, 0, 281), np.linspace(0.01, 1, 100)].round(12))
_HISTOGRAM_BINS = 60


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """How well one set of probes was recognised."""

    roc: Roc
    #: For each mated probe, the place of its own person among the gallery's people; 1 is correct.
    #: None where there is no gallery.
    ranks: Array | None
    #: Standard error of TAR over the tested people, at each rate of `FAR_GRID`.
    tar_error: Array
    people: int
    #: Bin edges of the two histograms. The last bin also takes all larger distances.
    edges: Array
    genuine_counts: Array
    impostor_counts: Array
    #: Where some probes are of people who are not enrolled.
    open_set: OpenSet | None = None

    @property
    def hits(self) -> Array | None:
        """Which probes are identified."""
        return None if self.ranks is None else np.asarray(self.ranks == 1)

    @property
    def rank1(self) -> float | None:
        return None if (hits := self.hits) is None else float(hits.mean())

    def cmc(self) -> Array:
        """The share of probes identified within each rank, from 1 to the number of people."""
        if self.ranks is None:
            return np.empty(0)
        counts = np.bincount(self.ranks, minlength=self.people + 1)[1:]
        return np.asarray(np.cumsum(counts) / len(self.ranks))


def evaluate(
    pooled: Sequence[Scores], check_cancel: Callable[[], object] = lambda: None
) -> Evaluation:
    """Pool the pairs of one or more splits into one evaluation."""
    by_person: dict[int, list[Array]] = {}
    for scores in pooled:
        for person, own in scores.genuine().items():
            by_person.setdefault(person, []).append(own)
    if not by_person:
        raise InputError("No two images of one person are compared, so there is no ROC curve.")
    genuine_of = [np.sort(np.concatenate(parts)) for parts in by_person.values()]
    genuine = np.sort(np.concatenate(genuine_of))
    thresholds, multiplicity = np.unique(genuine, return_counts=True)

    accepted, below = np.zeros((2, len(thresholds)), np.int64)
    under_edge = np.zeros(_HISTOGRAM_BINS - 1, np.int64)
    impostors, ranks, best, edges = 0, [], [], np.empty(0, np.float32)
    are_ranked = all(scores.ranked_people for scores in pooled)
    for scores in pooled:
        for block in scores.blocks():
            check_cancel()
            if are_ranked:
                ranks.append(scores.ranks(block))
                best.append(block.values.min(axis=1))
            ordered = scores.impostors(block)
            if not len(ordered):
                continue
            if not edges.size:
                top = max(genuine[-1], ordered[int(0.999 * len(ordered))]) or 1.0
                low, high = scores.span or (0, top)
                edges = np.linspace(low, high, _HISTOGRAM_BINS + 1, dtype=genuine.dtype)
            accepted += np.searchsorted(ordered, thresholds, side="right")
            below += np.searchsorted(ordered, thresholds, side="left")
            under_edge += np.searchsorted(ordered, edges[1:-1])
            impostors += len(ordered)
    if not impostors:
        raise InputError("No two people are compared, so there is no ROC curve.")

    roc = Roc(thresholds, np.cumsum(multiplicity), accepted, below, impostors)
    places = np.concatenate(ranks).astype(np.int32) if are_ranked else np.empty(0, np.int32)
    return Evaluation(
        roc=roc,
        ranks=places[places > 0] if are_ranked else None,
        open_set=None if places.all() else OpenSet.of(places, np.concatenate(best)),
        tar_error=_tar_error(roc, genuine_of),
        people=max(scores.ranked_people for scores in pooled),
        edges=edges,
        genuine_counts=np.diff(np.r_[0, np.searchsorted(genuine, edges[1:-1]), len(genuine)]),
        impostor_counts=np.diff(np.r_[0, under_edge, impostors]),
    )


def _tar_error(roc: Roc, genuine_of: Sequence[Array]) -> Array:
    """One person's pairs are not independent, so people are the units that are counted."""
    limits = np.insert(roc.thresholds, 0, -np.inf)[roc.thresholds_passed(FAR_GRID)]
    accepted = np.array([np.searchsorted(scores, limits, side="right") for scores in genuine_of])
    expected = np.outer([len(scores) for scores in genuine_of], roc.tar_curve(FAR_GRID))
    correction = len(genuine_of) / max(len(genuine_of) - 1, 1)
    return np.asarray(np.sqrt(correction * ((accepted - expected) ** 2).sum(axis=0)) / roc.genuine)
