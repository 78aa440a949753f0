"""The learned colour components that are shown beside a face."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from tdcs_gui.core.color.learned import learn_space, space_letter
from tdcs_gui.core.color.words import in_words
from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.methods.base import SubspaceMethod
from tdcs_gui.core.methods.spaces import learned_colors
from tdcs_gui.core.progress import FitContext
from tdcs_gui.recognition.appearance import thumbnails
from tdcs_gui.recognition.model import Model

_MOST_IMAGES = 400


@dataclass(frozen=True, eq=False)
class Colors:
    #: One column of R, G and B weights per component.
    matrix: Array
    letter: str

    @property
    def captions(self) -> list[tuple[str, str]]:
        """Each component's name, and its mix in words."""
        return [(f"{self.letter}{n}", in_words(mix)) for n, mix in enumerate(self.matrix.T, 1)]


#: By the fitted method, which stays the same while people are enrolled.
_LEARNED: WeakKeyDictionary[SubspaceMethod, Colors | None] = WeakKeyDictionary()


def colors_of(models: Sequence[Model]) -> Colors | None:
    """The first model's own three components, or else TDCS's for its gallery. None for gray."""
    for model in models:
        matrix, letter = learned_colors(model.method)
        if matrix is not None and matrix.shape == (3, 3):
            return Colors(matrix, letter)
    return next(filter(None, map(_of_gallery, models)), None)


def _of_gallery(model: Model) -> Colors | None:
    if model.method not in _LEARNED:
        rows = slice(min(model.trained, _MOST_IMAGES))
        images = thumbnails(model.crops[rows], color=True) / np.float32(255)
        people = np.unique(model.labels[rows], return_inverse=True)[1]
        try:
            matrix = learn_space("tdcs", images, people, FitContext(None))
        except InputError:
            _LEARNED[model.method] = None
        else:
            _LEARNED[model.method] = Colors(matrix, space_letter("tdcs"))
    return _LEARNED[model.method]
