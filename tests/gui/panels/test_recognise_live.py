"""Photos with several faces, videos, the camera and the gallery, by clicks."""

import shutil
import time

import cv2
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from tdcs_gui import Experiment, load_model, train_model
from tdcs_gui.recognition import takes
from tdcs_gui.system.user_folders import data_folder
from tests.gui.clipping import clipped
from tests.gui.driver import LEFT as LEFT_BUTTON
from tests.gui.driver import pixels_of
from tests.support import contents
from tests.videos import LEFT, RIGHT, FakeCameras, make_show

RED, GREEN = "#D92D20", "#3DDC97"


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    return make_show(tmp_path_factory.getbasetemp())


@pytest.fixture
def file(show, tmp_path):
    return shutil.copyfile(show.model, tmp_path / "m.tdcsmodel")


@pytest.fixture
def panel(app, file):
    app.drop(file)
    return app.window.pages.panel("Recognise")


@pytest.fixture
def plug_in(monkeypatch):
    def plug_in(*video, **options):
        monkeypatch.setattr(cv2, "VideoCapture", cameras := FakeCameras(*video, **options))
        monkeypatch.setattr(takes, "SECONDS", 0.3)
        return cameras

    return plug_in


def until(app, condition):
    def check():
        view = app.window.pages.panel("Recognise").view
        said = app.window.pages.problem.text, view.detail.text(), view.stages[0].marks
        assert app.crashes or condition(), said

    app.qtbot.waitUntil(check, timeout=60_000)
    assert not app.crashes


def tags(panel):
    marks = sorted(panel.view.stages[0].marks, key=lambda mark: mark.box)
    return [tag.name for mark in marks for tag in mark.tags]


def click_face(panel, seat):
    stage = panel.view.stages[0]
    mark = sorted(stage.marks, key=lambda mark: mark.box)[seat]
    QTest.mouseClick(stage, LEFT_BUTTON, pos=stage.place_of(mark).center().toPoint())


def press_when_ready(app, text):
    buttons = app.window.findChildren(QAbstractButton)
    until(app, lambda: any(b.text() == text and b.isVisible() and b.isEnabled() for b in buttons))
    app.press(text)


def typing(name):
    return lambda dialog: (dialog.setTextValue(name), dialog.accept())


def film(app, panel):
    app.press("Start the camera")
    until(app, lambda: tags(panel) == [LEFT, RIGHT])


def test_every_face_is_named_and_a_click_chooses_one(app, panel, show):
    app.drop(show.photo)
    assert tags(panel) == [LEFT, RIGHT] and pixels_of(panel.view.stages[0], GREEN) > 500
    for seat, name in enumerate((LEFT, RIGHT)):
        click_face(panel, seat)
        app.settle()
        card = panel.view.cards[0]
        assert card.verdict.text() == card.nearest.portraits[1].name == name
        assert card.gauge.scores[0] < card.gauge.threshold
    QTest.keyClick(panel.view.stages[0], Qt.Key.Key_Left)
    app.settle()
    assert card.verdict.text() == LEFT
    assert not clipped(app.window)


def test_the_clicked_face_is_verified(app, panel, show):
    app.drop(show.photo)
    click_face(panel, 1)
    app.pick(show.portrait(RIGHT, 11))
    app.click("Verify…")
    assert panel.view.cards[0].verdict.text() == "Same person"
    click_face(panel, 0)
    app.settle()
    assert panel.view.cards[0].verdict.text() == "No match"


def test_the_clicked_face_is_enrolled_and_a_like_name_asks_first(app, panel, show):
    app.drop(show.photo)
    click_face(panel, 0)
    for answers in ([typing("ann")], [typing("ANN"), "Add to ann"], [typing("Ann"), "Cancel"]):
        app.answer(*answers)
        app.click("Enrol…")
    assert app.workspace.recognition.model.labels[192:] == ["ann", "ann"]
    assert tags(panel) == ["ann", RIGHT]


def test_a_doubtful_photo_is_enrolled_only_after_a_question(app, panel, show):
    def consent(dialog):
        assert "two.png: several faces" in dialog.text()
        app.press("Enrol anyway", dialog)

    app.pick(show.photo)
    app.answer(typing("Bo"), consent)
    app.menu("Enrol a person from photos")
    assert app.workspace.recognition.model.people[-1] == "Bo"


def test_two_models_answer_side_by_side_and_the_sliders_act_on_both(app, panel, show):
    app.drop(show.photo)
    app.pick(show.model)
    app.menu("Open a second model")
    assert tags(panel) == [LEFT, LEFT, RIGHT, RIGHT]
    before = [card.gauge.scores[0] for card in panel.view.cards]
    for slider in (panel.sliders.resolution, panel.sliders.tint):
        QTest.keyClick(slider, Qt.Key.Key_Home)
        app.settle()
        assert all(c.gauge.scores[0] > 2 * b for c, b in zip(panel.view.cards, before, strict=True))
        app.click("Reset")
    assert [card.gauge.scores[0] for card in panel.view.cards] == before


def test_removing_someone_says_what_stays_and_saves_the_file(app, panel, file):
    def confirm(dialog):
        assert "learned basis" in dialog.text()
        app.press("Remove", dialog)

    def edit(dialog):
        app.answer(confirm)
        app.press("Remove…", dialog)
        app.settle()
        app.answer(typing("Zoë"))
        app.press("Rename…", dialog)
        app.settle()
        app.answer(typing("synthetic-03"))
        app.press("Merge into…", dialog)
        app.settle()
        app.press("Close", dialog)

    app.answer(edit)
    app.click("People…")
    assert load_model(file).people[0] == "synthetic-02"
    assert app.workspace.recognition.model.labels[:17] == ["synthetic-03"] * 16 + ["synthetic-04"]


def test_a_video_is_named_while_its_components_move(app, panel, show):
    app.window.files.drop([show.video])
    until(app, lambda: tags(panel) == [LEFT, RIGHT])
    tiles = panel.view.tiles
    assert [name for name, _ in tiles.captions] == ["R", "G", "B", "T1", "T2", "T3"]
    first = tiles.images[3]
    until(app, lambda: tiles.images and tiles.images[3] != first)
    app.click("Stop")
    assert panel.view.stages[0].image.isNull()


def test_frames_that_the_window_misses_are_not_queued(app, panel, show, plug_in):
    cameras, shown = plug_in(show.video), []
    film(app, panel)
    app.workspace.recognition.viewing.playback.advanced.connect(lambda: shown.append(1))
    camera = cameras.opened[0]
    target = camera.taken + 10
    while camera.taken < target:
        time.sleep(0.01)
    QApplication.sendPostedEvents()
    assert 1 <= len(shown) <= 2


def test_the_camera_starts_on_a_click_shows_it_and_stores_nothing(app, panel, show, plug_in):
    cameras, before = plug_in(show.video), contents(data_folder().parent)
    app.go("Data")
    app.go("Recognise")
    assert not cameras.opened and not pixels_of(panel, RED)
    film(app, panel)
    assert cameras.is_on and pixels_of(panel.view.stages[0], RED) > 500
    app.go("Data")
    assert not cameras.is_on
    app.go("Recognise")
    assert len(cameras.opened) == 1 and panel.view.stages[0].image.isNull()
    assert contents(data_folder().parent) == before


@pytest.mark.parametrize(
    ("frames", "message"), [(None, "No camera"), (0, "Another program"), (3, "unplugged")]
)
def test_a_missing_busy_or_unplugged_camera_is_explained(
    app, panel, show, plug_in, frames, message
):
    cameras = plug_in() if frames is None else plug_in(show.video, frames=frames)
    app.click("Start the camera")
    assert message in app.window.pages.problem.text
    assert not cameras.is_on and not panel.view.stages[0].on_air


def test_a_face_is_enrolled_from_the_camera(app, panel, show, plug_in):
    state = app.workspace.recognition
    state.change(lambda model, _: model.remove(RIGHT), "", str, print)
    app.settle()
    plug_in(show.video)
    app.press("Start the camera")
    until(app, lambda: len(tags(panel)) == 2 and tags(panel)[0] == LEFT)
    click_face(panel, 1)
    app.answer(typing("Cy"))
    press_when_ready(app, "Enrol…")
    until(app, lambda: tags(panel) == [LEFT, "Cy"])
    assert 3 <= state.model.labels.count("Cy") <= 6


def test_a_model_that_cannot_judge_the_camera_offers_to_record(app, show, faces, plug_in, tmp_path):
    train_model(Experiment(faces, ["lda"])).save(tmp_path / "other.tdcsmodel")
    app.drop(tmp_path / "other.tdcsmodel")
    panel, _ = app.window.pages.panel("Recognise"), plug_in(show.video)
    app.press("Start the camera")
    until(app, lambda: "cannot judge this camera" in panel.other_camera.text)
    (tmp_path / "class").mkdir()
    app.pick(tmp_path / "class")
    app.press("Record a dataset…")
    assert panel.recorder.isVisible() and not panel.other_camera.text


def test_a_class_records_a_dataset_and_trains_on_it(app, show, plug_in, tmp_path):
    panel, folder = app.go("Recognise"), tmp_path / "class"
    plug_in(show.video)
    for person in ("synthetic-01", "synthetic-02"):
        (folder / person).mkdir(parents=True)
        for shot in range(1, 5):
            shutil.copy(show.portrait(person, shot), folder / person / f"frame-00{shot}.png")
    app.choose(panel.method, "PCA")
    app.pick(folder)
    app.press("Record with the camera…")
    for seat, name in enumerate(("Ann", "../Bo")):
        until(app, lambda: len(panel.view.stages[0].marks) == 2)
        click_face(panel, seat)
        app.answer(typing(name))
        press_when_ready(app, "Record this face")
        until(app, lambda seat=seat: panel.recorder.state.text().startswith(f"{3 + seat} people"))
    app.press("Train on the recording")
    until(app, lambda: tags(panel) == ["Ann", "_._Bo"])
    assert [path.name for path in tmp_path.iterdir()] == ["class"]
