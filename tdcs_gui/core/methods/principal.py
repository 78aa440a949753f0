"""Unsupervised baselines: raw pixels, PCA, two-sided 2DPCA and MPCA."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from tdcs_gui.core.color.spaces import is_fixed
from tdcs_gui.core.linalg.alternating import ModeProblem, alternate, solve_mode
from tdcs_gui.core.linalg.classes import Classes
from tdcs_gui.core.linalg.eigen import fix_signs
from tdcs_gui.core.linalg.tensor import Array, centred_stack, mode_scatter
from tdcs_gui.core.methods.base import SubspaceMethod
from tdcs_gui.core.methods.families import TensorMethod, VectorMethod
from tdcs_gui.core.methods.options import MAX_ITER, SHAPE_DIMS, SPACE, TOLERANCE, VECTOR_DIMS
from tdcs_gui.core.methods.reduction import principal_components
from tdcs_gui.core.progress import FitContext


class RawPixels(SubspaceMethod):
    """The pixels themselves: the floor that every learned method should beat.

    Parameters
    ----------
    space : str, default="rgb"
        The colour space in which the method sees colour images; see `ColorSpace`.

    Attributes
    ----------
    space_matrix_ : ndarray of shape (3, components), or None
        The weights of a linear colour space. Nothing else is learned.

    See Also
    --------
    SubspaceMethod : The attributes that every method has.

    Examples
    --------
    >>> import numpy as np
    >>> from tdcs_gui import RawPixels
    >>> images = np.random.default_rng(0).random((20, 12, 12, 3))
    >>> RawPixels(space="gray").fit_transform(images).shape
    (20, 144)
    """

    title = "Raw pixels"
    summary = "No learning: images are compared pixel by pixel."
    options = (SPACE,)
    supervised = False

    def __init__(self, space: str = "rgb") -> None:
        self.space = space

    @property
    def learns(self) -> bool:
        return not is_fixed(self.space)

    def _fit(self, images: Array, classes: Classes, context: FitContext) -> None:
        """There is nothing to learn."""

    def _transform(self, images: Array) -> Array:
        return images.copy()


class PCA(VectorMethod):
    """Eigenfaces: the directions in which the flattened images vary most.

    Parameters
    ----------
    dims : int or "auto", default="auto"
        The number of features. "auto" is every component that is not rounding error.
    space : str, default="rgb"
        The colour space in which the method sees colour images; see `ColorSpace`.

    Attributes
    ----------
    mean_ : ndarray of shape (values,)
        The mean training image, flattened.
    components_ : ndarray of shape (features, values)
        The orthonormal principal axes, largest variance first.

    See Also
    --------
    SubspaceMethod : The attributes that every method has.

    References
    ----------
    Turk and Pentland, "Eigenfaces for Recognition", 1991.

    Examples
    --------
    >>> import numpy as np
    >>> from tdcs_gui import PCA
    >>> images = np.random.default_rng(0).random((20, 12, 12, 3))
    >>> PCA(dims=5).fit_transform(images).shape
    (20, 5)
    """

    title = "PCA"
    summary = "Eigenfaces: the directions in which the images vary most."
    options = (VECTOR_DIMS, SPACE)
    supervised = False

    def __init__(self, dims: int | str = "auto", space: str = "rgb") -> None:
        self.dims = dims
        self.space = space

    def _fit(self, images: Array, classes: Classes, context: FitContext) -> None:
        pca = principal_components(
            images, None if isinstance(self.dims, str) else self.dims, context
        )
        self.mean_ = pca.mean
        self.components_ = fix_signs(pca.axes(self._feature_count(pca.rank, context))).T


def _variance_problem(images: Array) -> ModeProblem:
    """Scaled so that the criterion is the share of the variance that the projection keeps."""
    stack = centred_stack(images, images.mean(axis=0))
    total = float(np.square(stack).sum(dtype=np.float64))
    return ModeProblem(
        "variance",
        [stack],
        lambda stacks, mode: (mode_scatter(stacks[0], stacks[0], mode) / total, None),
    )


def _mode_wise_pca(
    images: Array, dims: Sequence[int], context: FitContext
) -> tuple[ModeProblem, list[Array]]:
    """Each mode's leading eigenvectors, with the other modes unprojected."""
    problem = context.once("variance stack", lambda: _variance_problem(images))
    solutions = (
        context.once(("mode pca", mode), partial(solve_mode, problem, problem.stacks, mode))
        for mode in range(len(dims))
    )
    return problem, [s.vectors[:, :size] for s, size in zip(solutions, dims, strict=True)]


class PCA2D(TensorMethod):
    """Two-sided 2DPCA: the leading eigenvectors of the row and of the column scatter.

    Parameters
    ----------
    dims : tuple of int, default=(10, 10)
        Rows and columns of the projected image. Colour channels are kept as they are.
    space : str, default="gray"
        The colour space in which the method sees colour images; see `ColorSpace`.

    Attributes
    ----------
    projections_ : list of ndarray
        U₁ `(H, L1)` and U₂ `(W, L2)`, with columns of unit length.

    See Also
    --------
    SubspaceMethod : The attributes that every method has.

    References
    ----------
    Yang, Zhang, Frangi and Yang, "Two-Dimensional PCA: A New Approach to Appearance-Based Face
    Representation and Recognition", 2004. It projects one side only.

    Examples
    --------
    >>> import numpy as np
    >>> from tdcs_gui import PCA2D
    >>> images = np.random.default_rng(0).random((20, 12, 12, 3))
    >>> PCA2D(dims=(4, 3)).fit_transform(images).shape
    (20, 12)
    """

    title = "2DPCA"
    summary = "Row and column bases along which gray images vary most."
    options = (SHAPE_DIMS, SPACE)
    supervised = False
    projects_color = False

    def __init__(self, dims: Sequence[int] = (10, 10), space: str = "gray") -> None:
        self.dims = dims
        self.space = space

    def _solve(
        self, images: Array, dims: Sequence[int], classes: Classes, context: FitContext
    ) -> list[Array]:
        return _mode_wise_pca(images, dims, context)[1]


class MPCA(TensorMethod):
    """Multilinear PCA: row, column and colour bases that together keep the most variance.

    Parameters
    ----------
    dims : tuple of int, default=(10, 10)
        Rows, columns and colour components of the projected image. Without a third size, there are
        as many components as channels.
    tol : float, default=1e-5
        Training stops when an iteration changes the criterion J by less than this.
    max_iter : int, default=20
        Training stops after this many iterations.
    space : str, default="rgb"
        The colour space in which the method sees colour images; see `ColorSpace`.

    Attributes
    ----------
    projections_ : list of ndarray
        U₁ `(H, L1)`, U₂ `(W, L2)` and, on colour images, U₃ `(3, L3)`, with columns of unit length.
    criterion_ : ndarray
        J at the start and after every iteration: the share of the variance that is kept.
    color_matrix_ : ndarray of shape (3, components), or None
        U₃ as R, G and B weights.

    See Also
    --------
    SubspaceMethod : The attributes that every method has.

    References
    ----------
    Lu, Plataniotis and Venetsanopoulos, "MPCA: Multilinear Principal Component Analysis of Tensor
    Objects", 2008.

    Examples
    --------
    >>> import numpy as np
    >>> from tdcs_gui import MPCA
    >>> images = np.random.default_rng(0).random((20, 12, 12, 3))
    >>> MPCA(dims=(4, 4, 2)).fit_transform(images).shape
    (20, 32)
    """

    title = "MPCA"
    summary = "Row, column and colour bases that together keep the most variance."
    options = (SHAPE_DIMS, TOLERANCE, MAX_ITER, SPACE)
    supervised = False

    def __init__(
        self,
        dims: Sequence[int] = (10, 10),
        tol: float = 1e-5,
        max_iter: int = 20,
        space: str = "rgb",
    ) -> None:
        self.dims = dims
        self.tol = tol
        self.max_iter = max_iter
        self.space = space

    def _solve(
        self, images: Array, dims: Sequence[int], classes: Classes, context: FitContext
    ) -> list[Array]:
        problem, start = _mode_wise_pca(images, dims, context)
        order = range(len(dims))
        return alternate(
            problem, dims, context, tol=self.tol, max_iter=self.max_iter, order=order, start=start
        )
