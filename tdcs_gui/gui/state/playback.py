"""A video or a camera that is playing. Frames stay in memory, and only until the next one."""
# ruff: noqa: PLC0415 - the slow imports wait until the window is up

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from threading import Lock
from time import monotonic
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from tdcs_gui.core.errors import InputError
from tdcs_gui.gui.jobs import Job, Jobs

if TYPE_CHECKING:
    from tdcs_gui.data.images.video import Frame, Video
    from tdcs_gui.recognition.scene import Scene, Seen
    from tdcs_gui.recognition.takes import Shot, Take
    from tdcs_gui.recognition.watching import Watcher

_PLAYING, _NAMING = "playing", "naming"
#: A video that has fallen so many seconds behind goes on from where it is.
_MOST_LAG = 0.5
#: In seconds: between the frames of a paused video, and between two checks for work to do.
_PAUSED_STEP, _IDLE_STEP = 0.06, 0.01


@dataclass(eq=False)
class _Run:
    """What the window's thread shares with the two that play and name."""

    source: Path | int
    watcher: "Watcher"
    paused: bool = False
    #: The newest frame, until the window takes it. A newer one takes its place.
    newest: "tuple[Frame, Scene] | None" = None
    lock: Lock = field(default_factory=Lock)
    take: "tuple[Take, Callable[[list[Shot]], object]] | None" = None


class Playback(QObject):
    #: It started, paused or stopped, or a take did.
    changed = Signal()
    #: There is a new `scene`.
    advanced = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self._run: _Run | None = None
        self.frame: Frame | None = None
        self.scene: Scene | None = None

    @property
    def source(self) -> Path | int | None:
        """The file, or the camera's number; None while nothing plays."""
        return self._run.source if self._run else None

    @property
    def watcher(self) -> "Watcher | None":
        return self._run.watcher if self._run else None

    @property
    def chosen(self) -> "Seen | None":
        """The chosen face in `scene`, even if it was clicked on after that was made."""
        if not (self._run and self.scene):
            return None
        number = self._run.watcher.chosen
        return next((face for face in self.scene.faces if face.number == number), None)

    @property
    def is_paused(self) -> bool:
        return bool(self._run and self._run.paused)

    @property
    def take(self) -> "Take | None":
        taking = self._run and self._run.take
        return taking[0] if taking else None

    def start(self, source: Path | int, watcher: "Watcher") -> None:
        def refused(error: InputError) -> None:
            self.stop()
            self._jobs.refused.emit(str(error))

        def ended() -> None:
            if self._run is run:
                self.stop()

        def begin() -> None:
            if self._run is run:
                for lane, work in ((_PLAYING, self._play), (_NAMING, _name)):
                    self._jobs.replace(lane, partial(work, run), refused=refused)
                    # Even after an unexpected error, the camera must not seem to be on, or stay so.
                    self._jobs.after(lane, ended)

        self.stop()
        run = self._run = _Run(source, watcher)
        # A camera opens only once it has been released.
        self._jobs.after(_PLAYING, partial(self._jobs.after, _NAMING, begin))
        self.changed.emit()

    def stop(self) -> None:
        if self._run:
            self._run = self.frame = self.scene = None
            self._jobs.cancel(_PLAYING, _NAMING)
            self.changed.emit()

    def toggle_pause(self) -> None:
        if self._run:
            self._run.paused = not self._run.paused
            self.changed.emit()

    def start_take(self, then: "Callable[[list[Shot]], object]") -> None:
        """Gather a few seconds of the chosen face, and call `then` with the shots."""
        from tdcs_gui.recognition.takes import Take

        if self._run and (face := self.chosen):
            self._run.take, self._run.paused = (Take(face), then), False
            self.changed.emit()

    def cancel_take(self) -> None:
        if self._run:
            self._run.take = None
            self.changed.emit()

    def _play(self, run: _Run, job: Job) -> None:
        from tdcs_gui.data.images.video import open_video
        from tdcs_gui.recognition.photos import naming

        with naming(run.source.name) if isinstance(run.source, Path) else nullcontext():
            # A file plays again and again, until it is stopped.
            while True:
                with open_video(run.source) as video:
                    self._play_once(run, video, job)

    def _play_once(self, run: _Run, video: "Video", job: Job) -> None:
        start = monotonic()
        while frame := video.read(not_before=monotonic() - start):
            early = 0 if video.is_camera else start + frame.seconds - monotonic()
            job.cancelled.wait(max(0, early))
            self._show(run, frame, job)
            while run.paused:
                job.cancelled.wait(_PAUSED_STEP)
                self._show(run, frame, job)
                start = monotonic() - frame.seconds
            if early < -_MOST_LAG:
                start = monotonic() - frame.seconds
        job.cancelled.wait(1 / video.rate)
        job.check()

    def _show(self, run: _Run, frame: "Frame", job: Job) -> None:
        job.check()
        scene = run.watcher.scene(frame)
        if (taking := run.take) and not taking[0].is_done:
            taking[0].add(frame, scene.faces)
            if taking[0].is_done:
                job.post(self._taken, run, taking[0])
        with run.lock:
            waiting, run.newest = run.newest, (frame, scene)
        if waiting is None:
            job.post(self._advance, run)

    def _advance(self, run: _Run) -> None:
        with run.lock:
            newest, run.newest = run.newest, None
        assert newest is not None
        self.frame, self.scene = newest
        self.advanced.emit()

    def _taken(self, run: _Run, take: "Take") -> None:
        if run.take and run.take[0] is take:
            then = run.take[1]
            self.cancel_take()
            then(take.shots)


def _name(run: _Run, job: Job) -> None:
    while True:
        job.check()
        start = monotonic()
        run.watcher.work(start)
        # Resting for a share of the time worked leaves a slow machine's cores to the picture.
        job.cancelled.wait(max(_IDLE_STEP, (monotonic() - start) / 5))
