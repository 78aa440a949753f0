"""Mode products and mode scatters, each as one batched BLAS call.

A *stack* holds its samples on the last axis, `(I1, I2[, I3], N)`. Every mode then has a long
contiguous tail, so no unfolding is ever copied.
"""

from collections.abc import Sequence
from math import prod
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

_TRANSPOSE_BLOCK = 32


def _fibres(tensor: Array, axis: int) -> Array:
    return tensor.reshape(prod(tensor.shape[:axis]), tensor.shape[axis], -1)


def mode_product(tensor: Array, basis: Array, axis: int) -> Array:
    """Return `tensor ×_axis basisᵀ` (Eq. 1) for a basis of shape `(I, L)`."""
    basis = basis.astype(tensor.dtype, copy=False)
    if axis == tensor.ndim - 1:
        product = tensor.reshape(-1, len(basis)) @ basis
    else:
        product = np.ascontiguousarray(basis.T) @ _fibres(tensor, axis)
    return product.reshape(*tensor.shape[:axis], basis.shape[1], *tensor.shape[axis + 1 :])


def mode_scatter(left: Array, right: Array, axis: int) -> Array:
    """Return `left₍ₙ₎ right₍ₙ₎ᵀ` for the unfoldings along `axis`, in float64."""
    partial = _fibres(left, axis) @ _fibres(right, axis).transpose(0, 2, 1)
    return np.asarray(partial.sum(axis=0, dtype=np.float64))


def project(images: Array, bases: Sequence[Array]) -> Array:
    """Project `(N, I1, I2[, I3])` images on one basis per leading mode (Eq. 20)."""
    for mode, basis in enumerate(bases):
        images = mode_product(images, basis, mode + 1)
    return images


def centred_stack(images: Array, centres: Array, centre_of: Array | None = None) -> Array:
    """Return the stack of `images[i] - centres[centre_of[i]]`, or of `images - centres`."""
    stack = np.empty((*images.shape[1:], len(images)), images.dtype)
    # Small blocks keep the transposition inside the cache and need no full-size temporary.
    for start in range(0, len(images), _TRANSPOSE_BLOCK):
        rows = slice(start, start + _TRANSPOSE_BLOCK)
        centre = centres if centre_of is None else centres[centre_of[rows]]
        stack[..., rows] = np.moveaxis(images[rows] - centre, 0, -1)
    return stack
