import shutil

import pytest

from tests.support import write_faces


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    known = write_faces(tmp_path_factory.mktemp("people") / "known", people=12, noise=0.06)
    shutil.move(known / "p12", known.with_name("stranger"))
    return known


@pytest.fixture
def stranger(known):
    return known.with_name("stranger")


@pytest.fixture
def panel(app, known):
    """The tab, with a model trained on the training side."""
    app.drop(known)
    panel = app.go("Recognise")
    app.click("Leave out the test images")
    app.choose(panel.method, "MPCA")
    app.click("Train a model")
    return panel


def enrol(app, name, photo):
    app.pick(photo)
    app.answer(lambda dialog: (dialog.setTextValue(name), dialog.accept()))
    app.menu("Enrol a person from photos")


def test_a_photo_dropped_without_a_model_asks_for_one(app, stranger):
    app.drop(stranger / "1.png")
    assert "first train or open a model" in app.window.pages.problem.text


def test_a_dropped_photo_is_named(app, panel, known):
    app.drop(known / "p4/8.png")
    assert (panel.view.cards[0].verdict.text(), len(panel.view.cards[0].nearest.portraits)) == (
        "p4",
        8,
    )


def test_a_test_image_is_one_that_the_model_never_saw(app, panel):
    app.click("Try a test image")
    path, card = panel.view.stages[0].badge, panel.view.cards[0]
    assert app.session.overview.sides[path] == "test"
    assert card.nearest.portraits[1].name == path.split("/")[0]
    assert "trained on it" not in panel.view.detail.text()


def test_a_test_image_that_the_model_saw_is_called_so(app, known):
    app.drop(known)
    panel = app.go("Recognise")
    app.choose(panel.method, "PCA")
    app.click("Train a model")
    app.click("Try a test image")
    assert "was trained on it" in panel.view.detail.text()


def test_a_dropped_stranger_is_unknown(app, panel, stranger):
    app.drop(stranger / "1.png")
    assert panel.view.cards[0].verdict.text() == "Unknown"


def test_two_dropped_photos_are_verified(app, panel, stranger):
    app.drop(stranger / "1.png", stranger / "2.png")
    assert panel.view.cards[0].verdict.text() == "Same person"


def test_an_unsaved_enrolment_holds_the_window_open(app, panel, stranger):
    enrol(app, "<i>Zed", stranger / "1.png")
    app.answer("Cancel")
    assert not app.window.close()


def test_an_enrolled_person_is_named_by_the_saved_model(launch, app, panel, stranger, tmp_path):
    def accept_warning(dialog):
        assert "holds face data" in dialog.text()
        app.press("Save", dialog)

    enrol(app, "<i>Zed", stranger / "1.png")
    app.pick(tmp_path / "saved")
    app.answer(accept_warning)
    app.click("Save model…")
    assert app.window.close()

    app = launch()
    app.drop(tmp_path / "saved.tdcsmodel")
    app.drop(stranger / "2.png")
    assert app.window.pages.panel("Recognise").view.cards[0].verdict.text() == "<i>Zed"
