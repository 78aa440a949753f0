"""Symmetric eigenproblems, with one order and one sign rule.

NumPy's LAPACK is used throughout: it releases the interpreter lock, and mixing it with SciPy's
would make two BLAS thread pools fight over the cores.
"""

from dataclasses import dataclass

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.memory import require_memory
from tdcs_gui.core.tensor import Array

#: Eigenvalues below this share of the largest are rounding error.
RANK_TOLERANCE = 1e-10


@dataclass(frozen=True)
class Spectrum:
    """Eigenvalues, largest first, with their vectors as columns."""

    values: Array
    vectors: Array
    #: Of the pencil's second matrix; infinite where it had to be regularised.
    condition: float = 1.0

    @property
    def singular(self) -> bool:
        return self.condition == np.inf


def fix_signs(vectors: Array) -> Array:
    """Make each column's largest entry positive, so that runs repeat and pictures do not flip."""
    largest = vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])]
    return np.asarray(vectors * np.where(largest < 0, -1, 1).astype(vectors.dtype))


def unit_columns(vectors: Array) -> Array:
    """Scale each column to unit length and fix its sign."""
    return fix_signs(vectors / np.linalg.norm(vectors, axis=0))


def symmetric_spectrum(matrix: Array) -> Spectrum:
    """Solve `matrix v = λ v`."""
    values, vectors = np.linalg.eigh(matrix)
    return Spectrum(values[::-1], vectors[:, ::-1])


def pencil_spectrum(numerator: Array, denominator: Array) -> Spectrum:
    """Solve `numerator v = λ denominator v`, scaled so that `Vᵀ denominator V = I`.

    A singular denominator has its null eigenvalues raised to a tiny floor. Directions in which
    nothing varies then come last, and those that vary only in the numerator come first.
    """
    scales, axes = np.linalg.eigh(denominator)
    floor = scales[-1] * RANK_TOLERANCE
    if not floor > 0:
        raise InputError("The scatter matrix is zero: the training images do not vary.")
    whitener = axes / np.sqrt(np.maximum(scales, floor))
    whitened = symmetric_spectrum(whitener.T @ numerator @ whitener)
    condition = scales[-1] / scales[0] if scales[0] > floor else np.inf
    return Spectrum(whitened.values, whitener @ whitened.vectors, float(condition))


def significant_spectrum(scatter: Array) -> Spectrum:
    """The part of a Gram or scatter matrix's spectrum that is not rounding error."""
    spectrum = symmetric_spectrum(scatter)
    rank = int(np.count_nonzero(spectrum.values > spectrum.values[0] * RANK_TOLERANCE))
    return Spectrum(spectrum.values[:rank], np.ascontiguousarray(spectrum.vectors[:, :rank]))


class PrincipalComponents:
    """PCA of `(N, D)` rows, through the N×N Gram matrix when D exceeds N."""

    def __init__(self, rows: Array) -> None:
        side = min(rows.shape)
        require_memory(
            8 * (rows.size + 5 * side * side),
            f"PCA of {len(rows):,} images with {rows.shape[1]:,} values each",
            "Use a smaller working size, or a tensor method.",
        )
        self.mean: Array = rows.mean(axis=0, dtype=np.float64)
        self._centred = centred = rows - self.mean
        self._dual = rows.shape[1] > len(rows)
        self._spectrum = significant_spectrum(
            centred @ centred.T if self._dual else centred.T @ centred
        )
        self.scatter_values = self._spectrum.values
        self.rank = len(self.scatter_values)

    def scores(self, size: int) -> Array:
        """The rows' coordinates on the first `size` axes, `(N, size)`."""
        vectors = self._spectrum.vectors[:, :size]
        if self._dual:
            return np.asarray(vectors * np.sqrt(self.scatter_values[:size]))
        return np.asarray(self._centred @ vectors)

    def axes(self, size: int, mixture: Array | None = None) -> Array:
        """The first `size` axes as `(D, size)` columns, or those axes times `mixture`."""
        vectors = self._spectrum.vectors[:, :size]
        if self._dual:
            vectors = vectors / np.sqrt(self.scatter_values[:size])
        if mixture is not None:
            vectors = vectors @ mixture
        return np.asarray(self._centred.T @ vectors if self._dual else vectors)
