"""What score files call things."""

import re
from typing import Literal

from tdcs_gui.data.readers.vocabulary import words_of
from tdcs_gui.data.scores.comparisons import Alike

Kind = Literal["genuine", "impostor"]

#: What stands in a cell for a comparison that failed. bob writes nan or None.
MISSING = frozenset(("", "nan", "-nan", "none", "null", "na", "n/a", "#n/a"))

_GENUINE = "genuine|gen|true|same|target|client|mated?|match|positive|pos|intra"
_IMPOSTOR = (
    "impost[oe]r|imp|false|different|diff|non(target|mated?|match)|mismatch|negative|neg|inter"
)
_SIMILARITY, _DISTANCE = "sim|similarit(y|ies)|llr", "dist(ance)?s?|dissimilarit(y|ies)|distmat"


def _words(name: str) -> list[str]:
    """With `non-target` as one word."""
    return " ".join(words_of(name)).replace("non ", "non").split()


def _has(name: str, pattern: str) -> bool:
    return any(re.fullmatch(f"(?:{pattern})", word) for word in _words(name))


def kind_named(name: str) -> Kind | None:
    """The kind of scores that a name such as `exp1_true.txt` or `impostorScores` promises."""
    genuine, impostor = (_has(name, f"({words})s?(scores?)?") for words in (_GENUINE, _IMPOSTOR))
    return None if genuine == impostor else "genuine" if genuine else "impostor"


def without_kind(name: str) -> str:
    """What the names of two lists share: `exp1` of `exp1_true`."""
    word = r"[-_. ]?(?:[Nn]on[-_ ]?)?(?:[A-Z]?[a-z]+|[A-Z]+(?![a-z]))"
    return re.sub(word, lambda match: "" if kind_named(match[0]) else match[0], name).strip("-_ ")


def truth_of(cell: str) -> bool | None:
    """Whether a label marks a genuine comparison; None if it is no such label."""
    word = re.sub(r"\.0*$|^\+|(?<=\w)[-_ ]", "", cell.strip().lower())
    if re.fullmatch(f"1|yes|{_GENUINE}", word):
        return True
    return False if re.fullmatch(f"0|-1|no|{_IMPOSTOR}", word) else None


def names_truth(name: str) -> bool:
    return _has(name, f"labels?|truth|gt|y|class|type|mask|(is)?({_GENUINE})")


def names_scores(name: str) -> bool:
    return _has(name, f"scores?|{_SIMILARITY}|{_DISTANCE}")


def alike_named(name: str) -> Alike:
    return "low" if _has(name, _DISTANCE) else "high" if _has(name, _SIMILARITY) else "auto"
