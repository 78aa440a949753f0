"""Scores with the ids of both images. Every rate and list of mistakes comes from these alone.

A score is a distance: never negative, and lower for images that are more alike. An id is an index
into `people`, which gives each image's person as an integer code.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.slicing import slices

#: Gives the scores of some rows of a matrix, in some of its columns.
Between = Callable[[slice | Array, slice | Array], Array]

_PAIRS_PER_BLOCK = 1 << 20


def row_blocks(rows: int, columns: int) -> Iterator[slice]:
    """Cut a matrix into blocks that are quick to compute and small enough to sort."""
    return slices(rows, max(128, _PAIRS_PER_BLOCK // columns))


class Pairs(NamedTuple):
    """Some comparisons: `(K, 2)` ids, the probe's first, and their `(K,)` scores."""

    ids: Array
    scores: Array

    @classmethod
    def joined(cls, parts: "list[Pairs]") -> "Pairs":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, chosen: Array) -> "Pairs":
        return Pairs(self.ids[chosen], self.scores[chosen])


@dataclass(frozen=True, kw_only=True)
class ScoreBlock:
    """One row of `values` for each probe."""

    probes: Array
    #: Of shape (G,) if all probes meet the same images, or (P, 1) if each meets its own.
    gallery: Array
    values: Array

    def is_genuine(self, people: Array) -> Array:
        return np.asarray(people[self.probes, None] == people[self.gallery])

    def pairs(self, rows: Array, columns: Array) -> Pairs:
        others = np.broadcast_to(self.gallery, self.values.shape)[rows, columns]
        return Pairs(np.c_[self.probes[rows], others], self.values[rows, columns])

    def nearest(self, among: Array | None = None) -> Pairs:
        """Each probe with its nearest image, or nearest marked one. Ties go to the first."""
        values = self.values if among is None else np.where(among, self.values, np.inf)
        return self.pairs(np.arange(len(values)), values.argmin(axis=1))


class Scores:
    """The comparisons of one split."""

    people: Array
    #: How many people a probe is ranked among; 0 where there are no ranks.
    ranked_people = 0
    #: What the histograms cover, for scores from elsewhere, which may be float64 and negative.
    span: tuple[float, float] | None = None

    def blocks(self) -> Iterator[ScoreBlock]:
        """All the scores. Each block's values are the caller's to change."""
        raise NotImplementedError

    def genuine(self) -> dict[int, Array]:
        """The scores of genuine pairs, by person."""
        raise NotImplementedError

    def ranks(self, block: ScoreBlock) -> Array:
        """The place of each probe's own person among the gallery's people.

        1 is correct, and 0 stands for a person who is not enrolled.
        """
        raise NotImplementedError

    def impostors(self, block: ScoreBlock) -> Array:
        """The block's other scores, in order. This uses up the block."""
        return np.sort(block.values[~block.is_genuine(self.people)])

    def held(self) -> "Scores":
        """The same, free of whatever computed them. That pays when there are few probes."""
        return self


class PairScores(Scores):
    """Given pairs, which have no gallery and so no ranks."""

    def __init__(self, pairs: Pairs, people: Array) -> None:
        self._pairs, self.people = pairs, people

    def blocks(self) -> Iterator[ScoreBlock]:
        ids, scores = self._pairs
        yield ScoreBlock(probes=ids[:, 0], gallery=ids[:, 1:], values=scores[:, None].copy())

    def genuine(self) -> dict[int, Array]:
        first, second = self.people[self._pairs.ids].T
        same = np.flatnonzero(first == second)
        return {person: self._pairs.scores[same[own]] for person, own in rows_of(first[same])}


class MatrixScores(Scores):
    """Every probe against every gallery image, computed a block at a time and never held whole.

    The gallery must be in order of person.
    """

    def __init__(self, probes: Array, gallery: Array, people: Array, between: Between) -> None:
        self._probes, self._gallery, self.people, self._between = probes, gallery, people, between
        self._enrolled, self._starts = np.unique(people[gallery], return_index=True)
        if len(self._enrolled) < 2 or (np.diff(people[gallery]) < 0).any():
            raise InputError("The gallery needs at least two people, in order.")
        self.ranked_people = len(self._enrolled)

    def blocks(self) -> Iterator[ScoreBlock]:
        for rows in row_blocks(len(self._probes), len(self._gallery)):
            values = self._between(rows, slice(None))
            yield ScoreBlock(probes=self._probes[rows], gallery=self._gallery, values=values)

    def genuine(self) -> dict[int, Array]:
        return {
            person: self._between(rows, self._columns[person]).ravel()
            for person, rows in rows_of(self.people[self._probes])
            if person in self._columns
        }

    def ranks(self, block: ScoreBlock) -> Array:
        people = self.people[block.probes]
        own = np.searchsorted(self._enrolled, people).clip(max=self.ranked_people - 1)
        best = np.minimum.reduceat(block.values, self._starts, axis=1)
        own_best = best[np.arange(len(own)), own][:, None]
        # A tie goes to the earlier person, so rank 1 is the same as being `nearest`.
        earlier = np.arange(self.ranked_people) < own[:, None]
        ahead = np.count_nonzero((best < own_best) | (earlier & (best == own_best)), axis=1)
        return np.where(self._enrolled[own] == people, 1 + ahead, 0)

    def impostors(self, block: ScoreBlock) -> Array:
        # Sorting in place, with the few genuine scores sent to the end, saves a copy of the block.
        genuine = 0
        for row, person in zip(block.values, self.people[block.probes].tolist(), strict=True):
            own = row[self._columns.get(person, slice(0))]
            own.fill(np.inf)
            genuine += len(own)
        ordered = block.values.ravel()
        ordered.sort()
        return ordered[: ordered.size - genuine]

    def held(self) -> "MatrixScores":
        values = self._between(slice(None), slice(None))
        return MatrixScores(
            self._probes,
            self._gallery,
            self.people,
            lambda rows, some: values[rows][:, some].copy(),
        )

    @cached_property
    def _columns(self) -> dict[int, slice]:
        ends = [*self._starts[1:].tolist(), len(self._gallery)]
        return dict(
            zip(self._enrolled.tolist(), map(slice, self._starts.tolist(), ends), strict=True)
        )


def rows_of(codes: Array) -> Iterator[tuple[int, Array]]:
    order = np.argsort(codes, kind="stable")
    people, starts = np.unique(codes[order], return_index=True)
    return zip(people.tolist(), np.split(order, starts[1:]), strict=False)
