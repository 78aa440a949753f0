"""Ranks and open-set rates, from each probe's best score for each person in the gallery."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import xxhash

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.metrics.scores import MatrixScores
from tdcs_gui.core.slicing import slices
from tdcs_gui.core.wording import counted
from tdcs_gui.data.scores.comparisons import Comparisons

#: A file with scores for less than this share of all probes and people lists pairs, not searches.
_LEAST_FILLED = 0.25
_SCORES_PER_BLOCK = 1 << 19


@dataclass(frozen=True, kw_only=True)
class Searches:
    scores: MatrixScores
    #: Equal for files that search for the same probes, which then come in the same order.
    digest: str
    notes: list[str]


def searches_of(
    found: Comparisons, as_distances: Callable[[Array], Array], check_cancel: Callable[[], object]
) -> Searches | None:
    """None unless the probes are named, and each meets several people.

    As in bob, a probe that is never compared with its own person is not enrolled.
    """
    if (probes := found.probes) is None:
        return None
    is_enrolled = np.zeros(int(probes.claimed.max()) + 1, bool)
    is_enrolled[probes.claimed] = True
    column_of, people, count = np.cumsum(is_enrolled) - 1, int(is_enrolled.sum()), len(probes.names)
    if found.scores.size < _LEAST_FILLED * count * people:
        return None
    best, own = np.full((count, people), np.nan, found.scores.dtype), np.full(count, -1)
    arrays = np.broadcast_arrays(found.scores, found.is_genuine, probes.codes, probes.claimed)
    for block in slices(len(found.scores), max(_SCORES_PER_BLOCK // found.scores[0].size, 1)):
        check_cancel()
        scores, is_genuine, rows, claimed = (values[block].ravel() for values in arrays)
        columns = column_of[claimed]
        np.fmin.at(best.ravel(), rows.astype(np.intp) * people + columns, as_distances(scores))
        own[rows[is_genuine]] = columns[is_genuine]

    met = people - np.count_nonzero(np.isnan(best), axis=1)
    has_failed = np.where(own < 0, met == 0, np.isnan(best[np.arange(count), own]))
    kept = np.array(sorted(np.flatnonzero(~has_failed).tolist(), key=probes.names.__getitem__), int)
    if not (own[kept] >= 0).any() or met[kept].min() < 2:
        return None
    best, own, notes = best[kept], own[kept], []
    if failed := count - len(kept):
        notes.append(f"Ranks leave out {counted(failed, 'probe')} whose scores are missing.")
    if (fewest := int(met[kept].min())) < people and found.counted is None:
        notes.append(
            f"Some probes meet only {fewest:,} of the {people:,} people, and rank among those."
        )
    best[np.isnan(best)] = np.finfo(best.dtype).max / 2
    if not probes.first_wins_ties and (tied := _lose_ties(best, own)):
        notes.append(f"{counted(tied, 'tie')} for first place: each counts against its probe.")
    # The gallery's people are the first ids, and the probes the others.
    everyone = np.r_[np.arange(people), np.where(own < 0, people, own)]
    matrix = MatrixScores(
        people + np.arange(len(kept)),
        np.arange(people),
        everyone,
        lambda rows, some: best[rows][:, some].copy(),
    )
    names = "\n".join(probes.names[row] for row in kept.tolist())
    digest = xxhash.xxh3_64_hexdigest(names.encode(errors="replace"))
    return Searches(scores=matrix, digest=digest, notes=notes)


def _lose_ties(best: Array, own: Array) -> int:
    """Put each probe's own person just behind its equals. Returns how many lose first place."""
    is_mated = own >= 0
    scores = np.where(is_mated, best[np.arange(len(own)), own], np.nan)
    tied = np.flatnonzero(np.count_nonzero(best == scores[:, None], axis=1) > 1)
    lost = np.count_nonzero(best[tied].min(axis=1) == scores[tied])
    best[tied, own[tied]] = np.nextafter(scores[tied], best.dtype.type(np.inf))
    return int(lost)
