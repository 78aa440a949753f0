"""The network that a model carries, so that it needs no other file."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.data.faces.network_input import NetworkInput
from tdcs_gui.data.images.crops import Size
from tdcs_gui.data.images.decoding import to_bytes

if TYPE_CHECKING:
    from tdcs_gui.data.faces.network import Network


@dataclass(frozen=True, eq=False)
class HeldNetwork:
    name: str
    weights: Array
    pixels: NetworkInput
    #: False if the training images went in as they were, as new photos then must.
    aligns: bool

    @cached_property
    def _network(self) -> "Network":
        from tdcs_gui.data.faces.network import Network  # noqa: PLC0415 - slow to import

        return Network(self.name, self.weights, self.pixels)

    @property
    def size(self) -> Size:
        return self._network.size

    def embed(self, crop: Array) -> Array:
        """The `(1, D)` embedding of a crop of `size`."""
        return self._network.embed(
            np.broadcast_to(np.atleast_3d(to_bytes(crop)), (1, *self.size, 3))
        )
