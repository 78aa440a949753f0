"""A photo that is on show, whose faces are found once and judged as often as settings change."""

from dataclasses import replace
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from tdcs_gui.core.methods.base import SubspaceMethod
from tdcs_gui.core.progress import Callback
from tdcs_gui.data.faces.boxes import centre_of, scaled
from tdcs_gui.data.faces.degradations import Condition
from tdcs_gui.data.images.crops import Box
from tdcs_gui.data.images.decoding import Picture
from tdcs_gui.recognition.answers import Face
from tdcs_gui.recognition.cutting import Cut
from tdcs_gui.recognition.judges import Judges
from tdcs_gui.recognition.model import Model
from tdcs_gui.recognition.scene import Scene, Seen
from tdcs_gui.recognition.steadiness import Verdict

_LONGEST_SHOWN = 1280


class Still:
    """`model` finds the faces. The one nearest to `near`, or else the largest, is chosen."""

    def __init__(self, name: str, picture: Picture, model: Model, near: Box | None = None) -> None:
        self.name, self._upright = name, model.cutter.upright(picture)
        picture = self._upright.picture
        cuts = model.cutter.every_face(picture)
        self._pixels = np.asarray(picture.preview(_LONGEST_SHOWN).convert("RGB"))
        self._boxes = [cut.box for cut in cuts]
        #: By the fitted method, which stays the same while people are enrolled.
        self._cuts: WeakKeyDictionary[SubspaceMethod, list[Cut]]
        self._cuts = WeakKeyDictionary({model.method: cuts})
        self._judged: tuple[Judges, list[Seen]] | None = None
        # A picture decodes as it is used, which two threads must not do at once.
        self._lock = Lock()
        ranks = [
            abs(centre_of(box) - centre_of(near)) if near else box[0] - box[2]
            for box in self._boxes
        ]
        self.chosen = int(np.argmin(ranks))

    def face(self, model: Model, number: int, condition: Condition = ()) -> Face:
        with self._lock:
            if model.method not in self._cuts:
                cutter, picture = model.cutter, self._upright.picture
                self._cuts[model.method] = [
                    cutter.face_at(picture, box) if self._boxes[1:] else cutter.main_face(picture)
                    for box in self._boxes
                ]
            face = model.judge(self._cuts[model.method][number], condition)
        return replace(face, name=self.name, turn=self._upright.turn)

    def scene(self, judges: Judges, callback: Callback) -> Scene:
        if self._judged is None or self._judged[0] is not judges:
            scale, faces = self._pixels.shape[1] / self._upright.picture.size[0], []
            for number, box in enumerate(self._boxes):
                callback(number, len(self._boxes), "Naming the faces")
                looks = (
                    model.identify(
                        self.face(model, number, judges.condition), judges.far, judges.top
                    )
                    for model in judges.models
                )
                faces.append(Seen(number, scaled(box, scale), tuple(map(Verdict.of, looks))))
            self._judged = judges, faces
        faces = self._judged[1]
        return Scene.of(self._pixels, faces, self.chosen, judges.condition, judges.colors)
