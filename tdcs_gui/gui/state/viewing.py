"""What the models are looking at: one or two photos, a video or a camera."""
# ruff: noqa: PLC0415 - the slow imports wait until the window is up

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from tdcs_gui.data.images.crops import Box
from tdcs_gui.data.images.decoding import Picture
from tdcs_gui.gui.jobs import Job, Jobs
from tdcs_gui.gui.state.playback import Playback
from tdcs_gui.gui.state.preferences import detector_model

if TYPE_CHECKING:
    from tdcs_gui.recognition.answers import Verification
    from tdcs_gui.recognition.judges import Judges
    from tdcs_gui.recognition.model import Model
    from tdcs_gui.recognition.scene import Scene
    from tdcs_gui.recognition.stills import Still

_LANE = "look"


@dataclass(frozen=True)
class Wanted:
    """A photo that is still to be read."""

    name: str
    read: Callable[[], Picture]
    #: Where the face to choose lies.
    near: Box | None = None

    @classmethod
    def file(cls, path: Path) -> "Wanted":
        from tdcs_gui.recognition.photos import picture_of

        return cls(path.name, partial(picture_of, path))


class Viewing(QObject):
    #: The photos, or what is said of them, changed.
    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self.playback = Playback(jobs)
        #: One photo to identify or two to verify, and how each is shown.
        self.stills: list[Still] = []
        self.scenes: list[Scene] = []
        #: What each model says of two photos.
        self.verifications: list[Verification] = []
        #: What else there is to know of the photo.
        self.remark = ""
        self._judges: Judges | None = None
        self._is_due = False

    @property
    def judges(self) -> "Judges":
        from tdcs_gui.recognition.judges import Judges

        self._judges = self._judges or Judges(())
        return self._judges

    @property
    def is_busy(self) -> bool:
        return self._jobs.active(_LANE)

    def configure(self, **settings: Any) -> None:
        """Change fields of `judges`, and look again."""
        self._judges = replace(self.judges, **settings)
        if watcher := self.playback.watcher:
            watcher.judges = self._judges
        self._look_again()

    def show(self, photos: "Sequence[Wanted | Still]", remark: str = "") -> None:
        def read(job: Job) -> list["Still"]:
            return [_still(photo, model) for photo in photos]

        def done(stills: list["Still"]) -> None:
            self.stills, self.remark = stills, remark
            self._look_again()

        model = self.judges.models[0]
        self.clear()
        self._jobs.replace(_LANE, read, done, title="Finding the faces")
        self._jobs.after(_LANE, self.changed.emit)

    def play(self, source: Path | int) -> None:
        """Play a video file, or the camera with this number."""
        from tdcs_gui.recognition.watching import Watcher

        self.clear()
        self.playback.start(source, Watcher(self.judges, detector_model()))

    def clear(self) -> None:
        """The last answer must not stay on show as if it were about the next photo."""
        self.playback.stop()
        self._jobs.cancel(_LANE)
        self.stills, self.scenes, self.verifications, self.remark = [], [], [], ""
        self.changed.emit()

    def choose(self, photo: int, number: int) -> None:
        """Choose a face, in the first or the second photo or in the video."""
        if watcher := self.playback.watcher:
            watcher.chosen = number
        elif photo < len(self.stills):
            self.stills[photo].chosen = number
            self._look_again()

    def chosen_photo(self) -> "Wanted | Still | None":
        """The first photo, or the frame on show, with its chosen face."""
        frame, face = self.playback.frame, self.playback.chosen
        if frame and face:
            return Wanted("The frame", lambda: frame.picture, face.box)
        return self.stills[0] if self.stills else None

    def _look_again(self) -> None:
        def start() -> None:
            stills, judges, self._is_due = self.stills, self.judges, False

            def work(job: Job) -> tuple[list["Scene"], list["Verification"]]:
                scenes = [still.scene(judges, job.callback) for still in stills]
                return scenes, _verified(judges, scenes) if len(scenes) == 2 else []

            if stills:
                self._jobs.replace(
                    _LANE, work, done, title="" if self.scenes else "Naming the faces"
                )

        def done(result: tuple[list["Scene"], list["Verification"]]) -> None:
            self.scenes, self.verifications = result
            self.changed.emit()

        # A slider asks faster than answers come, and one waiting look serves all its steps.
        if not self._is_due:
            self._is_due = True
            self._jobs.after(_LANE, start)


def _verified(judges: "Judges", scenes: Sequence["Scene"]) -> list["Verification"]:
    first, second = (scene.chosen.verdicts if scene.chosen else () for scene in scenes)
    return [
        model.verify(one.steady.face, other.steady.face, judges.far)
        for model, one, other in zip(judges.models, first, second, strict=True)
    ]


def _still(photo: "Wanted | Still", model: "Model") -> "Still":
    from tdcs_gui.recognition.photos import naming
    from tdcs_gui.recognition.stills import Still

    if isinstance(photo, Still):
        return photo
    with naming(photo.name):
        return Still(photo.name, photo.read(), model, photo.near)
