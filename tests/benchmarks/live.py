"""Play a video of two moving faces in the real window. Run it on a display, or under xvfb-run.

python -m tests.benchmarks.live [MINUTES]

The models learn from Georgia Tech and FEI together. The video is made from photos that they never
saw. With MINUTES, only the hardest case plays, for that long, and its memory is followed.
"""

import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from time import perf_counter
from unittest.mock import patch

import cv2
import psutil

from tdcs_gui import Experiment, train_model
from tdcs_gui.api.models import identify_files
from tdcs_gui.data.faces.boxes import centre_of
from tdcs_gui.gui.app import create_application
from tdcs_gui.gui.main_window import MainWindow
from tdcs_gui.recognition.storage import load_model
from tests.benchmarks.timing import DATA, duration
from tests.benchmarks.window import Probe
from tests.videos import RATE, SIZE, FakeCameras, actor, frames, write_video

PEOPLE, SECONDS_EACH = 20, 5
#: The people in the video, by their numbers in both databases.
CAST = (2, 5, 8, 11, 14, 17)
#: Each model's method, and whether YuNet or the offline cascades find its faces.
MODELS = {
    "TDCS-Local, cascades": ("tdcs-local", False),
    "TDCS-Local, YuNet": ("tdcs-local", True),
    "network, YuNet": ("deep", True),
}


def photos_of(number):
    """For both people with this number: the name, the photos to train on, and those held back."""
    georgia = sorted((DATA / f"georgia_tech/gt_db/s{number:02}").glob("*.jpg"))
    fei = sorted((DATA / "fei").glob(f"{number}-*.jpg"))
    held = [path for path in fei if path.stem.endswith(("-05", "-12"))]
    return (
        (f"Georgia {number}", georgia[:10], georgia[11:13]),
        (f"FEI {number}", [path for path in fei if path not in held], held),
    )


def prepare(folder):
    """Write the models and the video. Returns the names in each of its scenes, left to right."""
    for name, training, _ in (own for n in range(1, PEOPLE + 1) for own in photos_of(n)):
        (folder / "people" / name).mkdir(parents=True)
        for path in training:
            shutil.copy(path, folder / "people" / name)
    for title, (method, has_yunet) in MODELS.items():
        spec = Experiment(
            folder / "people",
            [method],
            crops=["align" if has_yunet else "detect"],
            detector_model=DATA / "models/face_detection_yunet_2023mar.onnx" if has_yunet else "",
            network=DATA / "models/dlib_resnet_112.onnx" if method == "deep" else "",
        )
        train_model(spec).save(folder / f"{title}.tdcsmodel")
    casts = [[actor(name, held) for name, _, held in photos_of(n)] for n in CAST]
    casts = [cast[:: -1 if at % 2 else 1] for at, cast in enumerate(casts)]
    write_video(folder / "video.mp4", frames(casts, SECONDS_EACH))
    return [[one.name for one in cast] for cast in casts]


class Tally:
    """Counts the frames that the window takes, and what it says of each of their two faces."""

    def __init__(self, playback, names, camera):
        self._playback, self._names, self._camera = playback, names, camera
        self.frames, self.said = 0, [Counter(), Counter()]

    def __call__(self):
        self.frames += 1
        seconds = self._playback.frame.seconds
        if self._camera.opened:
            seconds = (self._camera.opened[-1].taken - 1) / RATE
        cast = self._names[int(seconds / SECONDS_EACH + 1e-6) % len(self._names)]
        faces = self._playback.scene.faces
        seats = {int(centre_of(face.box).real > SIZE[0] / 2): face for face in faces}
        for model in range(len(self._playback.watcher.judges.models)):
            for seat, name in enumerate(cast):
                verdicts = seats[seat].verdicts if seat in seats else ()
                person = verdicts[model].steady.person if verdicts else None
                self.said[model]["right" if person == name else "wrong" if person else "none"] += 1

    def __str__(self):
        return "; ".join(
            ", ".join(
                f"{said[kind] / said.total():.1%} {kind}" for kind in ("right", "wrong", "none")
            )
            for said in self.said
            if said
        )


def play(window, folder, names, titles, seconds, *, as_camera=False):
    probe, recognition = Probe(window), window.workspace.recognition
    playback, idle = recognition.viewing.playback, lambda _: window.workspace.idle
    first, *second = (folder / f"{title}.tdcsmodel" for title in titles)
    probe.until(lambda: recognition.load(first), idle)
    probe.until(lambda: recognition.load_second(*second) if second else None, idle)
    cameras = FakeCameras(folder / "video.mp4")
    tally, memory, process = Tally(playback, names, cameras), [], psutil.Process()

    def start():
        recognition.play(0) if as_camera else recognition.look_at([folder / "video.mp4"])

    playback.advanced.connect(tally)
    with patch.object(cv2, "VideoCapture", cameras):
        elapsed = stall = 0
        while elapsed < seconds:
            # In parts, since the probe's own list of times would look like a leak.
            part = min(30, seconds - elapsed)
            took, gap = probe.until(
                start if not elapsed else int, lambda now, part=part: now > part
            )
            elapsed, stall = elapsed + took, max(stall, gap)
            memory.append(process.memory_info().rss >> 20)
        probe.until(playback.stop, idle)
    playback.advanced.disconnect(tally)
    recognition.drop_second()
    rate = tally.frames / elapsed
    print(
        f"  {' beside '.join(titles)}{', as a camera' * as_camera}: {rate:.1f} of {RATE} frames a "
        f"second ({'met' if rate >= 20 else 'MISSED'}); longest stall {duration(stall)} "
        f"({'met' if stall <= 0.05 else 'MISSED'}); names: {tally}",
        flush=True,
    )
    if len(memory) > 1:
        print("  MB in use, every 30 s:", *memory)


def without_the_window(folder, names):
    model, video = folder / f"{next(iter(MODELS))}.tdcsmodel", folder / "video.mp4"
    start = perf_counter()
    (answer,) = identify_files(load_model(model), video)
    middle = perf_counter()
    command = [sys.executable, "-m", "tdcs_gui.cli", "identify", model, video, "--json"]
    subprocess.run(command, check=True, capture_output=True)
    found, wanted = {face.person for face in answer.faces} - {None}, set().union(*names)
    print(
        f"  {len(names) * SECONDS_EACH} s of video: {duration(middle - start)} in the API, "
        f"{duration(perf_counter() - middle)} by the command; {len(found & wanted)} of "
        f"{len(wanted)} people named, and {len(found - wanted)} who are not there"
    )


def main(minutes=0):
    _application = create_application()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        names = prepare(folder)
        window = MainWindow()
        window.showNormal()
        window.resize(1366, 740)
        Probe(window).until(window.warm_up, lambda elapsed: elapsed > 8)
        cascades, local, network = MODELS
        if minutes:
            play(window, folder, names, [local, network], 60 * float(minutes), as_camera=True)
        else:
            whole = len(names) * SECONDS_EACH
            for titles in ([cascades], [local], [local, network]):
                play(window, folder, names, titles, whole)
            play(window, folder, names, [cascades], whole, as_camera=True)
            without_the_window(folder, names)
        window.workspace.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
