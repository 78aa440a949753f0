"""Learned colour spaces that can stand in front of another method."""

from dataclasses import replace

from tdcs_gui.core.methods.cid import CID
from tdcs_gui.core.methods.tensor_discriminant import TDCS
from tdcs_gui.core.progress import FitContext, Step
from tdcs_gui.core.tensor import Array


def learn_first_component(space: str, images: Array, labels: Array, context: FitContext) -> Array:
    """The `(3, 1)` weights of T1 or D1, learned with the method's defaults."""

    def keep_cancellable(step: Step) -> None:
        if context.progress is not None:
            context.progress(replace(step, value=None))

    learner = TDCS() if space == "t1" else CID()
    matrix = learner.fit(images, labels, progress=keep_cancellable).color_matrix_
    assert matrix is not None
    return matrix[:, :1]
