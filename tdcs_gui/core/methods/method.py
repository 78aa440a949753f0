"""What anything that `-m` can name declares about itself."""

from collections.abc import Sequence
from typing import Any, ClassVar

from sklearn.base import BaseEstimator

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.methods.options import Option


class Method(BaseEstimator):  # type: ignore[misc]
    """A subclass stores its parameters in `__init__`, and describes them in `options`.

    Its form in the window, its command-line options, searches and sweeps all follow from those.
    """

    title: ClassVar[str] = ""
    summary: ClassVar[str] = ""
    options: ClassVar[tuple[Option, ...]] = ()
    needs_color: ClassVar[bool] = False
    #: Marks a method of our own, so that nobody credits it to the papers.
    is_extension: ClassVar[bool] = False
    #: The framing and size that it needs, where the experiment's will not do.
    input_crop: ClassVar[str | None] = None
    input_size: ClassVar[tuple[int, int] | None] = None
    #: The colour space in which it sees colour images.
    space: str = "rgb"

    @property
    def learns(self) -> bool:
        """Whether its scores depend on the training images."""
        return True

    def check(self, shape: Sequence[int]) -> None:
        """Raise `InputError` if the parameters do not suit images of this `(H, W[, C])` shape."""
        for option in self.options:
            option.check(getattr(self, option.name))

    def dims_candidates(self, shape: Sequence[int], labels: Array) -> list[Any]:
        """The values that `dims=search` tries, for training images of this shape and labels."""
        raise InputError(f"{self.title} has no dimensions to search.")

    def idle_options(self, *, color: bool) -> dict[str, str]:
        """The options that have no effect as the others stand, each with the reason."""
        return {}
