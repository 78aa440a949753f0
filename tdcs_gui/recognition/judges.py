"""The models that look at a face side by side, and what is done to the face first."""

from dataclasses import dataclass
from functools import cached_property

from tdcs_gui.data.faces.degradations import Condition
from tdcs_gui.recognition.answers import Identification
from tdcs_gui.recognition.cutting import Cut
from tdcs_gui.recognition.live_colors import Colors, colors_of
from tdcs_gui.recognition.model import USUAL_FAR, Model


@dataclass(frozen=True, eq=False)
class Judges:
    #: The first one's detector finds the faces.
    models: tuple[Model, ...]
    far: float = USUAL_FAR
    top: int = 7
    condition: Condition = ()

    @cached_property
    def colors(self) -> Colors | None:
        """The learned components to show. Finding them may take a moment."""
        return colors_of(self.models)

    @cached_property
    def names(self) -> list[str]:
        """What to call each model on screen."""
        names = [model.title.partition(" on ")[0].partition(" (")[0] for model in self.models]
        is_clear = len(set(names)) == len(names)
        return names if is_clear else [f"{name} {n}" for n, name in enumerate(names, 1)]

    def identify(self, model: Model, cut: Cut) -> Identification:
        return model.identify(model.judge(cut, self.condition), self.far, self.top)
