"""Describe how face crops look, whatever method a model uses, to compare them with its own."""

import numpy as np
from PIL import Image

from tdcs_gui.core.features.texture import (
    REFERENCE_SIDE,
    gabor_texture,
    local_histograms,
    mirrored_texture,
)
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.metrics.distances import Distances
from tdcs_gui.core.slicing import slices
from tdcs_gui.system.foreground import giving_way

#: Columns: intensity, red against green, and yellow against blue.
_OPPONENT = np.array([[1, 1, 0.5], [1, -1, 0.5], [1, 0, -1]], np.float32)
#: The spread given to texture, pixels and histograms.
_WEIGHTS = (1.0, 0.5, 0.8)
_BINS = 8
_BLOCK = 32
_NEIGHBOURS = 3
_MOST_TRIED = 200
_TINY = 1e-6


def thumbnails(crops: Array, *, color: bool) -> Array:
    """8-bit crops of any size, as `(N, 32, 32, 3 or 1)`."""
    mode, size = "RGB" if color else "L", (REFERENCE_SIDE, REFERENCE_SIDE)
    small = [np.asarray(Image.fromarray(crop).convert(mode).resize(size)) for crop in crops]
    return np.reshape(small, (len(crops), *size, -1))


def colorfulness(images: Array) -> Array:
    """In gray levels, how far each thumbnail's colours are from shades of one tone."""
    pixels = images.reshape(len(images), -1, 3).astype(np.float64)
    energies = np.linalg.eigvalsh(pixels.transpose(0, 2, 1) @ pixels / pixels.shape[1])
    return np.asarray(np.sqrt(energies[:, :2].sum(axis=1).clip(0)))


class Appearance:
    """Texture, pixels and local histograms, scaled to a set of reference thumbnails.

    Nothing is learned from labels: a discriminant drops the very directions in which another
    camera differs. Overall brightness and mirroring are ignored.
    """

    def __init__(self, references: Array) -> None:
        values = _channels(references[:: 1 + len(references) // 500])
        values = values.reshape(-1, values.shape[3])
        self._deviations = np.maximum(values.std(axis=0), _TINY)
        levels = (np.arange(_BINS) + 0.5) / _BINS
        self._centres = np.quantile(values / self._deviations, levels, axis=0).astype(np.float32)
        parts = self._parts(references)
        self._scales = [
            weight / max(float(np.sqrt(part.var(axis=0).sum())), _TINY)
            for part, weight in zip(parts, _WEIGHTS, strict=True)
        ]
        self._rows = self._joined(parts)
        self._lengths = np.einsum("ij,ij->i", self._rows, self._rows)

    def novelty(self, images: Array) -> tuple[Array, Array]:
        """Each thumbnail's mean distance to its nearest references, and the nearest one's row."""
        rows = self._joined(self._parts(images))
        # `Distances` would copy the references for every photo.
        squared = self._lengths - 2 * rows @ self._rows.T + np.square(rows).sum(axis=1)[:, None]
        return _mean_nearest(np.sqrt(squared.clip(0))), squared.argmin(axis=1)

    def novelty_of_strangers(self, people: Array) -> Array:
        """The novelty of each reference if its own person were not among them."""
        distances = Distances(self._rows, self._rows)
        return np.concatenate(
            [
                _mean_nearest(
                    np.where(people[rows, None] == people, np.inf, distances.between(rows))
                )
                for rows in distances.row_blocks()
            ]
        )

    def nearest_is_own(self, people: Array) -> float:
        """The share of the references whose nearest other one shows the same person."""
        rows = np.arange(len(people))[:: 1 + len(people) // _MOST_TRIED]
        squared = self._lengths - 2 * self._rows[rows] @ self._rows.T
        squared[np.arange(len(rows)), rows] = np.inf
        return float(np.mean(people[squared.argmin(axis=1)] == people[rows]))

    def _joined(self, parts: list[Array]) -> Array:
        return np.hstack([part * scale for part, scale in zip(parts, self._scales, strict=True)])

    def _parts(self, images: Array) -> list[Array]:
        blocks = [
            self._block_parts(images[rows]) for rows in giving_way(slices(len(images), _BLOCK))
        ]
        return [np.vstack(part) for part in zip(*blocks, strict=True)]

    def _block_parts(self, images: Array) -> list[Array]:
        planes = (_channels(images) / self._deviations).transpose(1, 2, 3, 0)
        planes = np.ascontiguousarray(planes).reshape(*images.shape[1:3], -1)
        texture = gabor_texture(planes)
        histograms = local_histograms(planes, np.repeat(self._centres, len(images), axis=1))
        symmetric = (
            texture + mirrored_texture(texture),
            planes + planes[:, ::-1],
            histograms + histograms[:, ::-1],
        )
        return [both[:, : both.shape[1] // 2].reshape(-1, len(images)).T for both in symmetric]


def _channels(images: Array) -> Array:
    values = images.astype(np.float32)
    values /= np.maximum(np.sqrt(np.square(values).mean(axis=(1, 2, 3), keepdims=True)), _TINY)
    return values @ _OPPONENT if values.shape[3] == 3 else values


def _mean_nearest(distances: Array) -> Array:
    nearest = np.sort(distances, axis=1)[:, :_NEIGHBOURS]
    return np.asarray(nearest.mean(axis=1, where=np.isfinite(nearest)))
