"""Whether high or low scores mean alike."""

import math
from typing import Literal

from tdcs_gui.core.errors import NeedsSetting
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.metrics.listed_scores import sample_of
from tdcs_gui.data.scores.comparisons import Comparisons, ScoreFile
from tdcs_gui.data.scores.words import alike_named

Direction = Literal["high", "low"]

#: The scores settle it if the AUC is this far from a half, or this many standard errors.
_PLAIN, _ERRORS = 0.25, 4


class UnknownDirection(NeedsSetting):
    def __init__(self, file: ScoreFile, higher: float) -> None:
        cause = (
            f"The scores of {file.title} do not show whether high or low means alike: a genuine "
            f"score is above an impostor's {higher:.1%} of the time, which chance could give."
        )
        super().__init__(cause, [{"alike": "high"}, {"alike": "low"}])
        self.file = file


def direction_of(
    file: ScoreFile, found: Comparisons, genuine: Array, impostor: Array
) -> tuple[Direction, str, list[str]]:
    """The direction, the sentence that gives its reason, and any warning."""
    genuine, impostor = sample_of(genuine), sample_of(impostor)
    below = impostor.searchsorted(genuine, "left") + impostor.searchsorted(genuine, "right")
    higher = float(below.mean()) / (2 * len(impostor))
    # Of Mann and Whitney's U, if the two kinds were alike.
    error = math.sqrt((1 / len(genuine) + 1 / len(impostor)) / 12)
    is_evident = abs(higher - 0.5) >= min(_PLAIN, _ERRORS * error)
    seen: Direction = "high" if higher > 0.5 else "low"
    evidence = (
        f"a genuine score is {'above' if seen == 'high' else 'below'} an impostor's "
        f"{max(higher, 1 - higher):.1%} of the time"
    )
    named = alike_named(found.quantity)
    if file.alike != "auto":
        direction, why = file.alike, "that was set"
    elif found.alike != "auto":
        direction, why = found.alike, "these are the distances of a run"
    elif is_evident:
        direction, why = seen, evidence
    elif named != "auto":
        direction, why = named, f"they are named “{found.quantity}”"
    else:
        raise UnknownDirection(file, higher)
    warnings = []
    if is_evident and direction != seen:
        warnings.append(f"{direction.capitalize()} is taken to mean alike, but {evidence}.")
    elif file.alike == "auto" and named not in ("auto", direction):
        warnings.append(
            f"The name “{found.quantity}” suggests that {named} means alike, but {evidence}. "
            "Are genuine and impostor swapped?"
        )
    return direction, f"{direction.capitalize()} means alike: {why}.", warnings
