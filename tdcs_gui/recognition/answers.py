"""What a model says of a photo."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.data.images.crops import Box
from tdcs_gui.recognition.familiarity import Standing


@dataclass(frozen=True)
class Face:
    """A photo as the model sees it."""

    crop: Array
    features: Array
    doubt: str
    standing: Standing
    #: The photo's path, for messages.
    name: str = ""
    #: Where the face lies in the photo; None for a ready-made crop.
    box: Box | None = None
    #: The degrees anticlockwise by which the photo was turned to stand upright.
    turn: int = 0

    @property
    def remarks(self) -> str:
        """Any doubt, and any turn of the photo."""
        return ", ".join(filter(None, (self.doubt, "turned upright" if self.turn else "")))

    @property
    def reason(self) -> str:
        """Why the model cannot judge this photo, or empty."""
        return self.standing.reason


@dataclass(frozen=True)
class Match:
    person: str
    #: Lower is more alike. 1 is the typical distance between two training images.
    score: float
    #: Lower than usual where strangers come closer, and 0 where the model cannot judge.
    threshold: float
    #: The person's nearest gallery image.
    crop: Array = field(repr=False)

    @property
    def accepted(self) -> bool:
        return self.score < self.threshold


@dataclass(frozen=True)
class Identification:
    #: None for a stranger, and where the model cannot tell.
    person: str | None
    matches: list[Match]
    #: The rate asked for, or the lowest that the model can vouch for if that is higher.
    far: float
    face: Face = field(repr=False)
    #: Why the model cannot tell; empty if it can.
    reason: str
    #: In a video, when the face came and went.
    seconds: tuple[float, float] | None = None

    @property
    def score(self) -> float:
        """That of the best match."""
        return self.matches[0].score

    @property
    def verdict(self) -> str:
        return self.person or ("Cannot tell" if self.reason else "Unknown")

    def to_json(self) -> dict[str, Any]:
        matches = [
            {"person": m.person, "score": m.score, "threshold": m.threshold} for m in self.matches
        ]
        return {
            "person": self.person,
            "score": self.score,
            "box": _rounded(self.face.box),
            "doubt": self.face.doubt,
            "reason": self.reason,
            "far": self.far,
            "matches": matches,
            "turn": self.face.turn,
            "seconds": self.seconds and [round(time, 3) for time in self.seconds],
        }


@dataclass(frozen=True)
class Verification:
    same: bool
    score: float
    threshold: float
    far: float
    faces: tuple[Face, Face] = field(repr=False)
    #: Why the model cannot tell; empty if it can.
    reason: str

    def to_json(self) -> dict[str, Any]:
        numbers = {"score": self.score, "threshold": self.threshold, "far": self.far}
        doubts = [face.doubt for face in self.faces]
        faces = {"doubt": doubts, "boxes": [_rounded(face.box) for face in self.faces]}
        return {"same": self.same, "reason": self.reason, **numbers, **faces}


def reasons_of(faces: Sequence[Face]) -> str:
    """Why these photos cannot be judged, each with its name."""
    return _by_name((face.name, face.reason) for face in faces)


def doubts_of(faces: Sequence[Face]) -> str:
    """Why a person should look at these crops, each with its photo's name."""
    return _by_name((face.name, face.doubt) for face in faces)


def _by_name(remarks: Iterable[tuple[str, str]]) -> str:
    texts = (": ".join(filter(None, (name, remark))) for name, remark in remarks if remark)
    return "; ".join(dict.fromkeys(texts))


def _rounded(box: Box | None) -> list[int] | None:
    return [round(edge) for edge in box] if box else None


def caveat(asked: float, promised: float) -> str:
    """What to tell the user when the model cannot vouch for the rate that they asked for."""
    if promised <= asked:
        return ""
    return (
        f"The threshold aims at {100 * asked:.3g}% FAR, but this model's people are too few to "
        f"vouch for less than {100 * promised:.2g}%."
    )
