"""The window loses no model and no enrolment."""

import os
from threading import Event

import pytest
from PIL import Image
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog

from tdcs_gui import Experiment, load_model, train_model
from tdcs_gui.gui.state import session
from tdcs_gui.recognition import training
from tdcs_gui.recognition.model import Model
from tdcs_gui.system.user_folders import data_folder


@pytest.fixture
def model(faces, tmp_path):
    train_model(Experiment(faces, ["lda"])).save(tmp_path / "m.tdcsmodel")
    return tmp_path / "m.tdcsmodel"


@pytest.fixture
def hold(monkeypatch):
    """Makes a function wait until the event that this returns is set."""
    release = Event()

    def hold(owner, name):
        function = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, **k: release.wait(60) and function(*a, **k))
        return release

    yield hold
    release.set()


def start_enrolling(app, name, photo):
    app.pick(photo)
    app.answer(lambda dialog: (dialog.setTextValue(name), dialog.accept()))
    actions = app.window.findChildren(QAction)
    next(action for action in actions if action.text().startswith("Enrol a person")).trigger()


def enrol(app, name, photo):
    start_enrolling(app, name, photo)
    app.settle()


def save(app, path, *answers):
    app.pick(path)
    app.answer("Save", *answers)
    app.click("Save model…")


def train(app, faces):
    app.open(faces)
    panel = app.go("Recognise")
    app.click("Train a model")
    return panel


def kill(app):
    """Leave what a crash does: the copy, and a lock that no process holds."""
    app.workspace.jobs.shut_down()
    app.workspace.recognition.copy.recovery._lock.unlock()


def copies():
    return list((data_folder() / "recovery").glob("*.tdcsmodel"))


def test_a_wall_gets_cannot_tell(app, model, faces, tmp_path):
    Image.new("RGB", (64, 64), "tan").save(wall := tmp_path / "wall.png")
    app.drop(model)
    panel = app.go("Recognise")
    for photos in ([wall], [faces / "p1/1.png", wall]):
        app.drop(*photos)
        card = panel.view.cards[0]
        assert (card.verdict.text(), card.gauge.scores) == ("Cannot tell", ())
        assert panel.view.detail.text().endswith("no face was found.")
    assert "wall.png" in panel.view.detail.text()


def test_test_images_are_left_out_while_images_are_still_loading(app, faces, hold):
    app.open(faces)
    panel, release = app.go("Recognise"), hold(session, "overview")
    app.session.open(app.session.collection, app.session.settings, keep_methods=True)
    app.press("Leave out the test images")
    app.press("Train a model")
    assert app.session.overview is None
    release.set()
    app.settle()
    assert "Trained on 24 images of 6 people. Left out 24" in panel.trained_on.text()


def test_enrolments_queue(app, model, faces, hold):
    app.drop(model)
    release = hold(Model, "look_at")
    start_enrolling(app, "Ann", faces / "p1/1.png")
    start_enrolling(app, "Nobody", faces / "missing.png")
    start_enrolling(app, "Bo", faces / "p2/1.png")
    release.set()
    app.settle()
    assert app.workspace.recognition.model.people[6:] == ["Ann", "Bo"]
    assert "Nobody was not enrolled" in app.window.pages.problem.text


def test_someone_enrolled_during_training_joins_the_new_model(app, model, faces, hold):
    app.drop(model)
    app.open(faces)
    app.go("Recognise")
    release = hold(training, "calibrate")
    app.press("Train a model")
    start_enrolling(app, "Ann", faces / "p1/1.png")
    release.set()
    app.settle()
    assert str(app.workspace.recognition.model).startswith("TDCS-Local")
    assert app.workspace.recognition.model.people[6:] == ["Ann"]


def test_a_trained_model_is_not_dropped_without_asking(app, model, faces):
    train(app, faces)
    trained = app.workspace.recognition.model
    for attempt in (app.window.close, lambda: app.drop(model), lambda: app.click("Train a model")):
        app.answer("Cancel")
        attempt()
        app.settle()
        assert app.window.isVisible() and app.workspace.recognition.model is trained
    app.answer("Discard")
    app.window.close()
    app.qtbot.waitUntil(app.window.isHidden)
    assert not copies()


def test_quitting_waits_for_an_enrolment_and_offers_to_save_it(app, model, faces, hold):
    app.drop(model)
    release = hold(Model, "look_at")
    start_enrolling(app, "Ann", faces / "p1/1.png")
    assert not app.window.close()
    app.pick(model)
    app.answer("Save", "Save")
    release.set()
    app.qtbot.waitUntil(app.window.isHidden, timeout=60_000)
    assert load_model(model).people[6:] == ["Ann"]


def test_quitting_waits_for_a_save(app, model, tmp_path, hold):
    app.drop(model)
    release = hold(Model, "write")
    app.pick(tmp_path / "other.tdcsmodel")
    app.answer("Save")
    app.press("Save model…")
    assert not app.window.close()
    release.set()
    app.qtbot.waitUntil(app.window.isHidden, timeout=60_000)
    assert len(load_model(tmp_path / "other.tdcsmodel").people) == 6


def test_saving_keeps_people_enrolled_elsewhere(app, model, faces, tdcs):
    tdcs("enrol", model, "Ann", faces / "p1/1.png")
    app.drop(model)
    enrol(app, "Bo", faces / "p2/1.png")
    tdcs("enrol", model, "Cy", faces / "p3/1.png")
    save(app, model)
    assert load_model(model).labels[48:] == ["Ann", "Bo", "Cy"]
    assert app.workspace.recognition.model.people[6:] == ["Ann", "Bo", "Cy"]


def test_saving_over_a_model_retrained_elsewhere_asks(app, model, faces, tdcs, monkeypatch):
    app.drop(model)
    enrol(app, "Ann", faces / "p1/1.png")
    tdcs("train", faces, model, "-m", "pca")
    save(app, model, "Cancel")
    other = model.with_stem("other")

    def elsewhere(dialog):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *a: (str(other), ""))
        app.press("Save as another file…", dialog)

    save(app, model, elsewhere)
    assert load_model(model).title.startswith("PCA") and "Ann" in load_model(other).people
    save(app, model, "Replace it")
    assert "Ann" in load_model(model).people


def test_a_trained_model_is_recovered_after_a_crash(launch, faces):
    train(killed := launch(), faces)
    if os.name == "posix":
        assert [file.stat().st_mode & 0o077 for file in (*copies(), copies()[0].parent)] == [0, 0]
    assert not launch().window.recovery.text
    kill(killed)
    app = launch()
    assert "A model from" in app.window.recovery.text
    app.click("Recover")
    assert not app.window.recovery.text
    assert len(app.workspace.recognition.model.people) == 6
    app.answer("Cancel")
    assert not app.window.close()


def test_recovered_enrolments_join_those_made_since(launch, model, faces, tdcs):
    (killed := launch()).drop(model)
    enrol(killed, "Ann", faces / "p1/1.png")
    kill(killed)
    tdcs("enrol", model, "Bo", faces / "p2/1.png")
    (app := launch()).click("Recover")
    save(app, model)
    assert load_model(model).people[6:] == ["Ann", "Bo"]
    assert not copies()


def test_someone_removed_from_a_recovered_model_does_not_come_back(launch, model, faces, tdcs):
    tdcs("enrol", model, "Ann", faces / "p1/1.png")
    (killed := launch()).drop(model)
    enrol(killed, "Bo", faces / "p2/1.png")
    kill(killed)
    (app := launch()).click("Recover")
    app.workspace.recognition.change(lambda model, _: model.remove("Ann"), "", str, print)
    save(app, model)
    assert load_model(model).people[6:] == ["Bo"]
    assert not copies()
