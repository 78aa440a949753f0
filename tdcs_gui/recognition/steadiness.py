"""One answer for a face that is looked at again and again."""

from collections import Counter
from dataclasses import dataclass

from tdcs_gui.recognition.answers import Identification

#: So many looks are remembered. Once there are that many, it takes `_TO_OVERTURN` to change a name.
REMEMBERED, _TO_OVERTURN = 5, 4


@dataclass(frozen=True, eq=False)
class Verdict:
    #: The answer to show, which one odd frame does not change.
    steady: Identification
    #: The last few answers, the newest last.
    looks: tuple[Identification, ...]

    @classmethod
    def of(cls, look: Identification) -> "Verdict":
        return cls(look, (look,))

    @property
    def is_settled(self) -> bool:
        return len(self.looks) == REMEMBERED

    def after(self, look: Identification) -> "Verdict":
        looks = (*self.looks, look)[-REMEMBERED:]
        leader, votes = Counter(map(_gist, looks)).most_common(1)[0]
        needed = _TO_OVERTURN if self.is_settled else len(looks) // 2 + 1
        gist = leader if votes >= needed else _gist(self.steady)
        # A name that no remembered look gives has nothing left to stand on.
        steady = next((one for one in reversed(looks) if _gist(one) == gist), look)
        return Verdict(steady, looks)


def _gist(look: Identification) -> tuple[str | None, bool]:
    return look.person, bool(look.reason)
