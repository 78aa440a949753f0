"""Colour components of images, and statistics that describe them."""

import numpy as np

from tdcs_gui.core.classes import Classes
from tdcs_gui.core.tensor import Array, mode_product

#: ITU-R BT.601 luma, as MATLAB's rgb2gray and Pillow use it.
GRAY_WEIGHTS = np.array([[0.299], [0.587], [0.114]])

WHY_NOT_ON_GRAY = (
    "These images are gray: they have one channel, so there are no R, G and B to combine "
    "into a colour space."
)


def components(images: Array, matrix: Array) -> Array:
    """Mix the last axis of `images` by the columns of `matrix`."""
    return mode_product(images, matrix, images.ndim - 1)


def is_gray(images: Array) -> bool:
    """Whether `(N, H, W[, C])` images have one channel, or only equal ones."""
    if images.ndim < 4:
        return True
    # The first image nearly always settles it.
    return all(bool((part == part[..., :1]).all()) for part in (images[:1], images))


class ColorScatter:
    """Between-class, within-class and pixel scatter over the channels of `(N, H, W, C)` images."""

    def __init__(self, images: Array, labels: Array) -> None:
        classes = Classes.of(labels)
        means = classes.means(images)
        self.between = _channel_scatter(means - means.mean(axis=0))
        self.within = _channel_scatter(images - means[classes.codes])
        self.pixels = _channel_scatter(images - images.mean(axis=(0, 1, 2), dtype=np.float64))

    def fisher_ratios(self, matrix: Array) -> Array:
        """Eq. 25 for each column's component image on its own, at the full working size."""
        between, within = (np.sum(matrix * (s @ matrix), 0) for s in (self.between, self.within))
        return _ratio(between, within)

    def correlations(self, matrix: Array) -> Array:
        """Pearson correlation between the components' pixel values."""
        covariance = matrix.T @ self.pixels @ matrix
        spread = np.sqrt(np.abs(np.diag(covariance)))
        return _ratio(covariance, np.outer(spread, spread))


def _channel_scatter(deviations: Array) -> Array:
    pixels = deviations.reshape(-1, deviations.shape[-1]).astype(np.float64, copy=False)
    return np.asarray(pixels.T @ pixels)


def _ratio(above: Array, below: Array) -> Array:
    return np.asarray(np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 0))
