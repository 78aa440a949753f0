"""Identify everyone in many photos and videos. One bad file spoils no other answer."""

import glob
import math
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from natsort import natsorted

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.data.faces.boxes import scaled, within
from tdcs_gui.data.images.crops import NO_FACE, Box
from tdcs_gui.data.images.decoding import IMAGE_SUFFIXES, VIDEO_SUFFIXES
from tdcs_gui.data.images.video import Video, open_video
from tdcs_gui.data.sources.files import FolderSource
from tdcs_gui.recognition.answers import Identification
from tdcs_gui.recognition.judges import Judges
from tdcs_gui.recognition.model import Model, check_far
from tdcs_gui.recognition.photos import File, name_of
from tdcs_gui.recognition.watching import Watcher

_MEDIA = IMAGE_SUFFIXES | VIDEO_SUFFIXES


@dataclass(frozen=True)
class FileAnswer:
    path: str
    #: Why the file, or the rest of a video, could not be read.
    error: str | None = None
    #: A photo's faces from left to right, or each stay of a face in a video, in order of time.
    faces: list[Identification] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return {"path": self.path, "error": self.error, "faces": [f.to_json() for f in self.faces]}


def files_of(text: File, suffixes: frozenset[str] = _MEDIA) -> list[str]:
    """The file of this name, or those with these suffixes below a folder or matching a wildcard."""
    if not isinstance(text, str | os.PathLike):
        raise InputError("it is no path. For pixels, use the model's faces_in")
    text = os.fspath(text)
    is_pattern = glob.escape(text) != text and not os.path.lexists(text)
    if not (is_pattern or os.path.isdir(text)):  # noqa: PTH112 - never raises
        return [text]
    found = []
    for match in glob.glob(text, recursive=True) if is_pattern else [text]:  # noqa: PTH207
        below = FolderSource(Path(match)).paths([], no_callback) if Path(match).is_dir() else [""]
        found += [Path(match, path) for path in below]
    if not (usable := {str(path) for path in found if path.suffix.lower() in suffixes}):
        raise InputError("no photo matches it" if is_pattern else "there is no photo in it")
    return list(natsorted(usable))


def answers_for(
    model: Model, texts: Iterable[File], far: float, top: int, callback: Callback
) -> Iterator[FileAnswer]:
    check_far(far)
    judges = Judges((model,), far, top)
    files: list[str | FileAnswer] = []
    for text in texts:
        try:
            files += files_of(text)
        except InputError as error:
            files.append(FileAnswer(name_of(text), str(error)))
    for done, file in enumerate(files):
        if len(files) > 1:
            callback(done, len(files), "Identifying")
        yield file if isinstance(file, FileAnswer) else _answer(judges, file, callback)


def _answer(judges: Judges, path: str, callback: Callback) -> FileAnswer:
    (model,) = judges.models
    try:
        if Path(path).suffix.lower() not in VIDEO_SUFFIXES:
            found = [model.identify(face, judges.far, judges.top) for face in model.faces_in(path)]
            return FileAnswer(path, None, found)
        with open_video(Path(path)) as video:
            stays = _stays(judges, video, f"Watching {Path(path).name}", callback)
            short = "the video ends early, so it may be cut short" if video.is_cut_short else None
            return FileAnswer(path, short, stays)
    except InputError as error:
        return FileAnswer(path, str(error).removeprefix(f"{Path(path)}: ").rstrip("."))


@dataclass
class _Stay:
    """The time for which a tracked face keeps one answer."""

    start: float
    #: Where the face was at the start.
    box: Box
    answer: Identification
    end: float = 0.0
    #: Until then, another answer corrects this one and does not follow it.
    is_settled: bool = False

    def as_answer(self) -> Identification:
        face = replace(self.answer.face, box=self.box)
        return replace(self.answer, face=face, seconds=(self.start, self.end))


def _stays(judges: Judges, video: Video, title: str, callback: Callback) -> list[Identification]:
    watcher, stays = Watcher(judges), []
    latest: dict[int, _Stay] = {}
    while frame := video.read():
        callback(int(min(frame.seconds, video.length)), math.ceil(video.length), title)
        watcher.follow(frame)
        while watcher.work(frame.seconds):
            pass
        for seen in watcher.faces():
            (verdict,), stay = seen.verdicts, latest.get(seen.number)
            if not stay or (stay.is_settled and stay.answer.verdict != verdict.steady.verdict):
                box = scaled(within(seen.box, *frame.picture.size), frame.scale)
                stay = latest[seen.number] = _Stay(frame.seconds, box, verdict.steady)
                stays.append(stay)
            stay.answer, stay.end = verdict.steady, video.position
            stay.is_settled |= verdict.is_settled
    stays.sort(key=lambda stay: (stay.start, stay.box))
    return [stay.as_answer() for stay in stays if stay.answer.reason != NO_FACE]
