"""A score file as the user names it, and the comparisons that it holds."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.memory import require_memory

#: Which scores mean that two faces are alike.
Alike = Literal["auto", "high", "low"]

MAX_SCORES = 500_000_000
_BYTES_PER_SCORE = 24


@dataclass(frozen=True)
class ScoreFile:
    """One system's scores.

    Parameters
    ----------
    path : str or path
        A table of comparisons or a score matrix; with `impostor`, the list of genuine scores.
    impostor : str or path, optional
        The list of impostor scores.
    name : str, optional
        For legends and tables. By default it is made from the file's name.
    alike : {"auto", "high", "low"}
        Which scores mean alike. "auto" takes the side on which the genuine scores lie.

    Examples
    --------
    >>> ScoreFile("true.txt", impostor="false.txt", alike="high").paths
    ['true.txt', 'false.txt']
    """

    path: str | os.PathLike[str]
    impostor: str | os.PathLike[str] = ""
    name: str = ""
    alike: Alike = "auto"

    def __post_init__(self) -> None:
        for field in ("path", "impostor"):
            object.__setattr__(self, field, os.fspath(getattr(self, field)))
        if self.alike not in get_args(Alike):
            raise InputError(f"alike must be {' or '.join(get_args(Alike))}.")

    @property
    def paths(self) -> list[str]:
        return [os.fspath(path) for path in (self.path, self.impostor) if path]

    @property
    def title(self) -> str:
        return " and ".join(Path(path).name for path in self.paths)


class OneKindOnly(InputError):  # noqa: N818
    """The file does not tell genuine scores from impostor ones, so it may be one of two lists."""


@dataclass(frozen=True, kw_only=True)
class Probes:
    """Which probe each score is of, and with whom it was compared."""

    #: An index into `names`.
    codes: Array
    #: Each with its person. They tell whether two files have the same probes.
    names: list[str]
    #: The person in the gallery, by the same numbers as `Comparisons.people`.
    claimed: Array
    #: Whether a tie goes to the earlier person, as in a run. If not, it counts against the probe.
    first_wins_ties: bool = False


@dataclass(frozen=True, kw_only=True)
class Comparisons:
    """Every array here, and in `probes`, can be broadcast to the shape of `scores`."""

    #: In the file's own units; NaN where one is missing.
    scores: Array
    is_genuine: Array
    #: How the file was read, as sentences.
    reading: list[str]
    #: The probe's person, as a number from 0.
    people: Array | None = None
    probes: Probes | None = None
    #: The scores that the ROC counts, where a matrix holds each pair twice.
    counted: Array | None = None
    #: What the file calls its scores.
    quantity: str = ""
    #: Where the kind of file settles it.
    alike: Alike = "auto"


def require_room(scores: int, name: str) -> None:
    if scores > MAX_SCORES:
        raise InputError(f"{name} holds more than the limit of {MAX_SCORES:,} scores.")
    require_memory(_BYTES_PER_SCORE * scores, f"Reading {name}", "Use fewer impostor scores.")
