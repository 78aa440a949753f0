"""Tracking, steady names, and the frames that a take keeps."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tdcs_gui import load_model
from tdcs_gui.data.faces.boxes import centre_of, square
from tdcs_gui.data.faces.detection import read_model
from tdcs_gui.data.images.video import Frame
from tdcs_gui.recognition.scene import Seen
from tdcs_gui.recognition.steadiness import Verdict
from tdcs_gui.recognition.takes import Shot, Take, best_of
from tdcs_gui.recognition.tracking import Tracker
from tests.videos import LEFT, RATE, actor, frames, make_show, pose


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    return make_show(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def moving(show):
    """A second of one face: each frame, with the true box."""
    pictures = frames([[actor(LEFT, [show.portrait(LEFT)])]], 1)
    poses = (pose(0, number / RATE) for number in range(RATE))
    return [
        (Frame(pixels, number / RATE), square(complex(*centre), width))
        for number, (pixels, (centre, width, _)) in enumerate(zip(pictures, poses, strict=True))
    ]


@pytest.fixture
def tracker(moving):
    tracker, (frame, box) = Tracker(), moving[0]
    tracker.correct(frame, {}, [box])
    return tracker


def test_a_face_is_followed_without_the_detector(tracker, moving):
    for frame, box in moving:
        tracker.follow(frame)
        (track,) = tracker.tracks
        assert abs(centre_of(track.shown) - centre_of(box)) < 5
    assert (track.number, track.breaks) == (1, 0)


def test_a_late_detection_does_not_pull_the_box_back(tracker, moving):
    (first, then), (_, now) = moving[0], moving[10]
    for frame, _ in moving[:11]:
        tracker.follow(frame)
    tracker.correct(first, {1: then}, [then])
    assert (
        abs(tracker.tracks[0].centre - centre_of(now)) < 5 < abs(centre_of(then) - centre_of(now))
    )


def test_a_face_that_is_gone_is_dropped(tracker, moving):
    tracker.follow(Frame(np.full_like(moving[0][0].pixels, 90), 1))
    assert not tracker.tracks


@pytest.mark.parametrize(
    ("looks", "shown"),
    [("AAAAA-A-BA-A", "AAAAAAAAAAAA"), ("AAAAABBBBB", "AAAAAAAABB"), ("-AAA", "--AA")],
)
def test_a_name_changes_only_when_most_looks_agree(show, looks, shown):
    found = load_model(show.model).identify(show.portrait(LEFT))
    first, *rest = (replace(found, person=name.strip("-") or None) for name in looks)
    verdicts = [Verdict.of(first)]
    for look in rest:
        verdicts.append(verdicts[-1].after(look))
    assert "".join(verdict.steady.person or "-" for verdict in verdicts) == shown


def test_a_take_keeps_sharp_and_varied_frames(moving):
    blurred = [Shot.of(Frame(cv2.blur(f.pixels, (9, 9)), 0), box) for f, box in moving[::3]]
    same = [Shot.of(*moving[0]) for _ in range(10)]
    frame, box = moving[0]
    others = [Shot.of(frame, square(centre_of(box) + step, 128)) for step in (9, -9, 9j)]
    kept = best_of([*blurred, *same, *others], 6)
    assert [sum(shot in kept for shot in kind) for kind in (blurred, same, others)] == [0, 1, 3]


def test_a_take_ends_when_another_face_may_have_come(moving):
    frame, box = moving[0]
    take = Take(Seen(1, box, ()))
    for breaks in (0, 1):
        take.add(frame, [Seen(1, box, (), breaks)])
    assert (take.is_done, len(take.shots)) == (True, 1)


def test_a_face_that_the_detector_no_longer_finds_is_still_cut_out(show, yunet):
    model = load_model(show.model)
    framing = replace(model.framing, kind="aligned", detector_weights=read_model(yunet))
    wall = Frame(np.full((240, 320, 3), 90, np.uint8), 0).picture
    cut = replace(model, framing=framing).cutter.face_at(wall, (100, 60, 200, 160))
    assert "low confidence" in cut.view.doubt
    assert model.judge(cut).reason == "no face was found"
