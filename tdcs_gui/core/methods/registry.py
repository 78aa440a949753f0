"""Every method by its command-line name, with the look it keeps in all plots."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.methods.base import SubspaceMethod
from tdcs_gui.core.methods.cid import CID
from tdcs_gui.core.methods.discriminant import LDA, RidgeLDA
from tdcs_gui.core.methods.isometric import IsoProjection, TIsoProjection
from tdcs_gui.core.methods.local import TDCSLocal
from tdcs_gui.core.methods.principal import MPCA, PCA, PCA2D, RawPixels
from tdcs_gui.core.methods.tensor_discriminant import LDA2D, TDCS

ENTRY_POINT_GROUP = "tdcs_gui.methods"
_SPARE_LOOKS = ("#EE3377", (6, 3)), ("#33BBEE", (6, 2, 2, 2)), ("#AAAA00", (2, 1))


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


@cache
def _outside_methods() -> tuple[dict[str, MethodEntry], dict[str, str]]:
    found: dict[str, MethodEntry] = {}
    faults = {}
    for point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda point: point.name):
        try:
            estimator = point.load()
            _check_outside_method(point.name, estimator)
        except Exception as error:  # Another package's fault must not take ours down.
            faults[point.name] = (
                f"The method “{point.name}” could not be loaded from {point.value}: {error}"
            )
        else:
            found[point.name] = MethodEntry(
                estimator, *_SPARE_LOOKS[len(found) % len(_SPARE_LOOKS)]
            )
    return found, faults


def _check_outside_method(name: str, estimator: type) -> None:
    if name in METHODS or not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", name):
        raise InputError("its name must be new, and in lower case letters, digits and hyphens.")
    if not issubclass(estimator, SubspaceMethod):
        raise InputError("it must be a subclass of tdcs_gui.SubspaceMethod.")
    if not (estimator.title and estimator.summary):
        raise InputError("it needs a title and a summary.")
    if {option.name for option in estimator.options} != set(estimator().get_params()):
        raise InputError("its options must be exactly the parameters of its constructor.")


def all_methods() -> dict[str, MethodEntry]:
    """Ours, then those that other installed packages offer."""
    return METHODS | _outside_methods()[0]


def method_faults() -> list[str]:
    """Why offered methods are missing from `all_methods`."""
    return list(_outside_methods()[1].values())


def find_method(name: str) -> MethodEntry:
    if entry := METHODS.get(name) or all_methods().get(name):
        return entry
    raise InputError(
        _outside_methods()[1].get(name)
        or (
            f"There is no method “{name}”. Choose from {', '.join(all_methods())}, or install "
            "the package that has it."
        )
    )
