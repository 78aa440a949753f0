"""Every method by its command-line name, with the look it keeps in all plots."""

from dataclasses import dataclass

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.methods.base import SubspaceMethod
from tdcs_gui.core.methods.cid import CID
from tdcs_gui.core.methods.discriminant import LDA, RidgeLDA
from tdcs_gui.core.methods.isometric import IsoProjection, TIsoProjection
from tdcs_gui.core.methods.local import TDCSLocal
from tdcs_gui.core.methods.principal import MPCA, PCA, PCA2D, RawPixels
from tdcs_gui.core.methods.tensor_discriminant import LDA2D, TDCS


@dataclass(frozen=True)
class MethodEntry:
    estimator: type[SubspaceMethod]
    #: From the Okabe–Ito and Tol palettes, which are safe for colour-blind readers.
    color: str
    #: Dash and gap lengths in line widths; empty for a solid line.
    dashes: tuple[float, ...] = ()


METHODS: dict[str, MethodEntry] = {
    "tdcs": MethodEntry(TDCS, "#D55E00"),
    "cid": MethodEntry(CID, "#1F86C8", (5, 2)),
    "lda": MethodEntry(LDA, "#009E73", (1, 2)),
    "2dlda": MethodEntry(LDA2D, "#CC79A7", (5, 2, 1, 2)),
    "tdcs-local": MethodEntry(TDCSLocal, "#8F5BE8"),
    "tisop": MethodEntry(TIsoProjection, "#E69F00", (9, 2)),
    "isop": MethodEntry(IsoProjection, "#56B4E9", (3, 2)),
    "pca": MethodEntry(PCA, "#999933", (3, 2, 1, 2, 1, 2)),
    "2dpca": MethodEntry(PCA2D, "#AA4499", (7, 2, 3, 2)),
    "mpca": MethodEntry(MPCA, "#44AA99", (9, 2, 1, 2)),
    "rlda": MethodEntry(RidgeLDA, "#CC6677", (2, 4)),
    "raw": MethodEntry(RawPixels, "#8C8C8C", (1, 4)),
}


def find_method(name: str) -> MethodEntry:
    if name not in METHODS:
        raise InputError(f"There is no method “{name}”. Choose from {', '.join(METHODS)}.")
    return METHODS[name]
