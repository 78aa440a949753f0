"""What every method shares: the scikit-learn contract, input checks and progress."""

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from tdcs_gui.core.color.components import gray_error, is_gray
from tdcs_gui.core.color.spaces import channel_count
from tdcs_gui.core.color.transformer import GRAY_SPACES, ColorSpace
from tdcs_gui.core.errors import InputError
from tdcs_gui.core.inputs import all_equal, as_trained_images, require_classes, training_set
from tdcs_gui.core.linalg.classes import Classes
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.methods.faces import Faces
from tdcs_gui.core.methods.method import Method
from tdcs_gui.core.metrics.distances import Distances, Metric, ScoreMatrix
from tdcs_gui.core.progress import FitContext, Memo, Progress
from tdcs_gui.core.transformer import ImageTransformerMixin


class SubspaceMethod(ImageTransformerMixin, Method):
    """A transformer from `(N, H, W[, C])` images to `(N, features)` rows.

    A subclass stores its parameters in `__init__`, describes them in `options`, and implements
    `_fit(images, classes, context)` and `_transform(images)`. Both receive checked images in the
    `ColorSpace` that `space` names. This class has no parameters of its own.

    Attributes
    ----------
    criterion_ : ndarray
        J at the start and after every iteration; empty for a method that does not iterate.
    steps_ : list of Step
        J after every single update.
    space_matrix_ : ndarray of shape (3, components), or None
        The `matrix_` of the colour space that the method sees.
    color_matrix_ : ndarray of shape (3, components), or None
        The learned colour components, as columns of R, G and B weights.
    notes_ : list of str
        Safe handling that the data called for, such as a ridge on a singular scatter.
    input_shape_ : tuple of int
        The shape of one training image.
    n_features_in_ : int
        The number of values in one image.

    Examples
    --------
    >>> import numpy as np
    >>> from tdcs_gui import Option, SubspaceMethod
    >>> class BusyPixels(SubspaceMethod):
    ...     title, summary = "Busy pixels", "Keeps the pixels that vary most."
    ...     options = (Option("count", "Pixels kept", "int", "How many pixels to keep."),)
    ...     supervised = False
    ...
    ...     def __init__(self, count=50):
    ...         self.count = count
    ...
    ...     def _fit(self, images, classes, context):
    ...         self.chosen_ = np.argsort(-images.var(axis=0).ravel())[: self.count]
    ...
    ...     def _transform(self, images):
    ...         return images.reshape(len(images), -1)[:, self.chosen_]
    >>> images = np.random.default_rng(0).random((20, 12, 12, 3))
    >>> BusyPixels(count=5).fit_transform(images).shape
    (20, 5)
    """

    #: Whether it works on rows and columns, and so cannot take flattened images.
    needs_grid: ClassVar[bool] = False
    #: Names the columns of `color_matrix_`, as in T1, T2, T3.
    component_letter: ClassVar[str] = "C"
    #: The values of `space` that are accepted on gray images, where they change nothing.
    gray_spaces: ClassVar[tuple[str, ...]] = GRAY_SPACES

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        *,
        progress: Progress | None = None,
        memo: Memo | None = None,
    ) -> Self:
        """Learn from images `X` of the people `y`.

        `progress` receives every `Step`, and cancels by raising `Cancelled`. Fits may share one
        `memo` dict, to reuse graphs and decompositions for as long as `X` and `y` stay the same.
        """
        self._forget()
        images, classes = training_set(X, y, memo)
        self.check(images.shape[1:])
        gray = is_gray(images) if self.needs_color or self.space not in GRAY_SPACES else False
        if self.needs_color and gray:
            raise gray_error(self.title)
        if self.supervised:
            require_classes(images, classes, self.title)
        space = self._space_for(gray=gray)
        context = FitContext(progress, memo, scope=space.space)
        context.report("preparing")
        self.space_matrix_ = context.once(
            "space", lambda: space.weights(images, classes.codes, context)
        )
        seen = context.once("seen", lambda: self._fitted_space().convert(images))
        if all_equal(seen, np.zeros(len(seen), int)):
            raise InputError("All training images are identical, so there is nothing to learn.")
        self.color_matrix_: Array | None = None
        self._fit(seen, classes, context)
        self.steps_ = context.steps
        self.criterion_ = np.array([step.value for step in self.steps_ if step.sweep % 1 == 0])
        self.notes_ = context.notes
        self.input_shape_ = images.shape[1:]
        return self

    def transform(self, X: ArrayLike) -> Array:
        """Return the features of images `X`, one row each."""
        return self.transform_array(X)

    def transform_array(self, X: ArrayLike) -> Array:
        """`transform`, as an array whatever `set_output` or scikit-learn's settings ask for."""
        self._require_fitted()
        images = as_trained_images(X, self.input_shape_, self.title)
        features = self._transform(self._fitted_space().convert(images))
        return np.asarray(features).reshape(len(images), -1)

    def learn(
        self,
        faces: Faces,
        people: Array,
        progress: Progress | None = None,
        memo: Memo | None = None,
    ) -> Self:
        """`fit`, as runs and models call it. A method that needs a network overrides this."""
        return self.fit(faces.images, people, progress=progress, memo=memo)

    def describe(self, faces: Faces) -> Array:
        """`transform`, as runs and models call it."""
        return self.transform_array(faces.images)

    def compare(
        self, probes: Array, gallery: Array, metric: Metric, people: Array | None = None
    ) -> ScoreMatrix:
        """The scores between two sets of features. Override it for a distance of your own.

        `people` are the gallery's, in order. Without them each pair is judged on its own.
        """
        return Distances(probes, gallery, metric)

    def choice(self, metric: Metric) -> str:
        """What the fit chose by itself on held-out training images, for the results' table."""
        return ""

    @property
    def needs_network(self) -> bool:
        """Whether `learn` and `describe` need the faces' embeddings."""
        return False

    @property
    def pools_people(self) -> bool:
        """Whether `compare` uses `people`, so that a score depends on the rest of the gallery."""
        return False

    @property
    def has_own_distance(self) -> bool:
        return type(self).compare is not SubspaceMethod.compare

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> Array:
        """Name the features after the class, as in tdcs0, tdcs1. `input_features` is ignored."""
        self._require_fitted()
        # Only `_transform` knows how many there are. It may not cope with a flat image.
        image = np.random.default_rng(0).random((1, *self.input_shape_), np.float32)
        count = self.transform_array(image).shape[1]
        return np.array([f"{type(self).__name__.lower()}{n}" for n in range(count)], object)

    def check(self, shape: Sequence[int]) -> None:
        super().check(shape)
        has_space = self.space not in self.gray_spaces
        if len(shape) < 2 and (self.needs_grid or self.needs_color or has_space):
            name = f"space={self.space}" if has_space else self.title
            raise InputError(f"{name} needs images, not flat rows of features. Try lda or pca.")
        if len(shape) < 3 and self.needs_color:
            raise gray_error(self.title)
        self._space_for(gray=len(shape) < 3).check(shape)
        if self.needs_color and channel_count(self.space) < 3:
            raise InputError(
                f"{self.title} needs three components, and space={self.space} has fewer."
            )

    @property
    def supervised(self) -> bool:
        """Whether the method learns from the labels."""
        return True

    def idle_options(self, *, color: bool) -> dict[str, str]:
        if not color and self.space != "gray" and self.space in self.gray_spaces:
            return {"space": "space has no effect on gray images."}
        return {}

    def in_rgb(self, mixing: Array | None) -> Array | None:
        """Weights over the channels that the method saw, as weights over R, G and B."""
        return None if mixing is None else self._fitted_space().in_rgb(mixing)

    def _fit(self, images: Array, classes: Classes, context: FitContext) -> None:
        raise NotImplementedError

    def _transform(self, images: Array) -> Array:
        raise NotImplementedError

    def _space_for(self, *, gray: bool) -> ColorSpace:
        """The space to learn. One that only this method accepts on gray images stands for gray."""
        idle = gray and self.space in self.gray_spaces and self.space not in GRAY_SPACES
        return ColorSpace("gray" if idle else self.space)

    def _fitted_space(self) -> ColorSpace:
        # Rebuilt at each use, since a stored model holds only `space` and `space_matrix_`.
        return ColorSpace.with_matrix(self.space, self.space_matrix_)
