"""Name the faces in a stream of frames.

`follow` is quick, and takes every frame. `work` is slow, and takes whichever frame is the newest,
so nothing queues. They may run in two threads.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from threading import Lock

from tdcs_gui.data.faces.boxes import same_face
from tdcs_gui.data.faces.detection import Detector, make_detector, read_model
from tdcs_gui.data.images.crops import LOW_CONFIDENCE, NO_FACE, Box
from tdcs_gui.data.images.video import Frame
from tdcs_gui.recognition.judges import Judges
from tdcs_gui.recognition.scene import Scene, Seen, largest
from tdcs_gui.recognition.steadiness import Verdict
from tdcs_gui.recognition.tracking import Track, Tracker

#: Seconds between searches for faces, and between looks at a new, the chosen and any other face.
_SEARCH, _NEW, _CHOSEN, _SETTLED = 0.4, 0.15, 0.2, 0.8
#: Frames are searched at half their size, but at no less than this many pixels along a side.
_LEAST_SEARCH_SIDE = 320


@dataclass(frozen=True)
class _Answer:
    verdicts: tuple[Verdict, ...]
    seconds: float
    #: What it was given under. Once either differs, its votes no longer count.
    judges: Judges
    breaks: int

    def holds_for(self, track: Track, judges: Judges) -> bool:
        return self.judges is judges and self.breaks == track.breaks


class Watcher:
    """With no model, faces are only followed, as found by the cascades or by `detector_model`."""

    def __init__(self, judges: Judges, detector_model: Path | None = None) -> None:
        self._detector_model = detector_model
        #: Both may be set at any time.
        self.judges = judges
        self.chosen: int | None = None
        self._tracker, self._lock = Tracker(), Lock()
        self._frame: Frame | None = None
        self._answers: dict[int, _Answer] = {}
        self._searched = -math.inf

    def follow(self, frame: Frame) -> None:
        """Take the next frame."""
        with self._lock:
            self._frame, before = frame, len(self._tracker.tracks)
            self._tracker.follow(frame)
            if len(self._tracker.tracks) < before:
                # Somebody else may be there now.
                self._searched -= _SEARCH

    def scene(self, frame: Frame) -> Scene:
        """Take the next frame, and return it as it is shown."""
        self.follow(frame)
        judges, faces = self.judges, self.faces()
        return Scene.of(frame.pixels, faces, self.chosen, judges.condition, judges.colors)

    def faces(self) -> list[Seen]:
        with self._lock:
            tracks, answers = self._tracker.tracks, self._answers
            self._answers = {t.number: answers[t.number] for t in tracks if t.number in answers}
            verdicts = {number: answer.verdicts for number, answer in answers.items()}
            faces = [Seen(t.number, t.shown, verdicts.get(t.number, ()), t.breaks) for t in tracks]
        if all(face.number != self.chosen for face in faces):
            self.chosen = largest(faces)
        return faces

    def work(self, now: float) -> bool:
        """Do the step that is most overdue at this time, in seconds. False if none is due."""
        with self._lock:
            frame, judges = self._frame, self.judges
            if frame is None:
                return False
            boxes = {track.number: track.box for track in self._tracker.tracks}
            steps = [(self._searched + _SEARCH, partial(self._search, frame, boxes, now))]
            for track in self._tracker.tracks if judges.models else ():
                look = partial(self._look, frame, judges, replace(track), now)
                steps.append((self._due(track, judges), look))
        due, step = min(steps, key=lambda pair: pair[0])
        if due <= now:
            step()
        return due <= now

    @cached_property
    def _own_detector(self) -> Detector:
        return make_detector(read_model(self._detector_model) if self._detector_model else None)

    def _due(self, track: Track, judges: Judges) -> float:
        if (last := self._answers.get(track.number)) is None:
            return -math.inf
        if not (last.holds_for(track, judges) and last.verdicts[0].is_settled):
            return last.seconds + _NEW
        return last.seconds + (_CHOSEN if track.number == self.chosen else _SETTLED)

    def _search(self, frame: Frame, boxes: dict[int, Box], now: float) -> None:
        self._searched = now
        models, picture = self.judges.models, frame.picture
        detector = models[0].framing.detector if models else self._own_detector
        side = max(_LEAST_SEARCH_SIDE, max(picture.size) // 2)
        found = [crop.box for crop in detector.detect_all(picture, side=side) if crop.box]
        for box in boxes.values():
            # A known face is sought harder, and needs less proof.
            if not any(same_face(box, other) for other in found):
                near = detector.detect_near(picture, box)
                found += [near.box] if near and near.box else []
        with self._lock:
            self._tracker.correct(frame, boxes, found)

    def _look(self, frame: Frame, judges: Judges, track: Track, now: float) -> None:
        cuts = [model.cutter.face_at(frame.picture, track.box) for model in judges.models]
        looks = list(map(judges.identify, judges.models, cuts))
        last = self._answers.get(track.number)
        is_blurred = LOW_CONFIDENCE in cuts[0].view.doubt or looks[0].reason == NO_FACE
        if not (last and last.holds_for(track, judges)):
            verdicts = tuple(map(Verdict.of, looks))
        elif is_blurred and last.verdicts[0].steady.person and not looks[0].person:
            # A face that is turned away or blurred is no evidence against its name.
            verdicts = last.verdicts
        else:
            verdicts = tuple(map(Verdict.after, last.verdicts, looks))
        with self._lock:
            self._answers[track.number] = _Answer(verdicts, now, judges, track.breaks)
