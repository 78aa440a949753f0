"""A pretrained face network, as a method."""

from typing import Self

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.classes import Classes
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.methods.base import SubspaceMethod
from tdcs_gui.core.methods.composite import Composite
from tdcs_gui.core.methods.faces import Faces
from tdcs_gui.core.progress import FitContext, Memo, Progress


class Deep(SubspaceMethod):
    """A face network's embeddings at unit length, so that both distances rank as the cosine does.

    It learns nothing. In a run or a model, `Experiment.network` names the network. Used alone, it
    takes the `(N, D)` embeddings that `embed_faces` gives, in place of images.

    Examples
    --------
    >>> Deep().fit_transform([[3.0, 4.0], [0.0, 2.0]]).tolist()
    [[0.6, 0.8], [0.0, 1.0]]
    """

    title = "Deep network"
    summary = "A pretrained face network from an ONNX file, on crops of its own. It learns nothing."
    supervised = False

    @property
    def learns(self) -> bool:
        return False

    @property
    def needs_network(self) -> bool:
        return True

    def learn(
        self,
        faces: Faces,
        people: Array,
        progress: Progress | None = None,
        memo: Memo | None = None,
    ) -> Self:
        # The memo belongs to the images, and other data would empty it.
        return self.fit(self._embeddings(faces), people, progress=progress)

    def describe(self, faces: Faces) -> Array:
        return self.transform_array(self._embeddings(faces))

    def _embeddings(self, faces: Faces) -> Array:
        if faces.embeddings is None:
            raise InputError(f"{self.title} needs embeddings, and these faces have none.")
        return faces.embeddings

    def _fit(self, images: Array, classes: Classes, context: FitContext) -> None:
        if images.ndim != 2:
            raise InputError(
                f"{self.title} takes (N, D) embeddings, not images. embed_faces gives them."
            )

    def _transform(self, images: Array) -> Array:
        lengths = np.linalg.norm(images, axis=1, keepdims=True)
        return np.asarray(images / np.where(lengths > 0, lengths, 1))


def sees_only_embeddings(fitted: SubspaceMethod) -> bool:
    if isinstance(fitted, Composite):
        return all(map(sees_only_embeddings, fitted.members_))
    return isinstance(fitted, Deep)
