"""The window keeps a run whose plug-in is missing."""

import pytest

from tdcs_gui.project.project import load_project
from tests.plug_ins import Centred, installed  # noqa: F401 - a fixture


@pytest.fixture
def project(installed, launch, faces, tmp_path):  # noqa: F811
    app = launch()
    app.open(faces)
    app.add_method("Centred")
    app.train()
    app.pick(tmp_path / "work.tdcs")
    app.keys("Ctrl+S")
    # Its recovery timer must not outlive the plug-in.
    app.workspace.close()
    app.window.hide()
    installed.clear()
    return tmp_path / "work.tdcs"


def test_the_window_says_which_run_and_method(project, app):
    app.open(project)
    assert "Run 1" in app.window.pages.problem.text
    assert "“centred”" in app.window.pages.problem.text
    assert not app.window.isWindowModified()


def test_training_and_saving_keep_the_unopened_run(project, app, installed):  # noqa: F811
    app.open(project)
    app.keys("Ctrl+R")
    app.keys("Ctrl+S")
    installed["centred"] = Centred
    runs = load_project(project).runs
    assert [(run.number, "Centred" in run.title) for run in runs] == [(1, True), (2, False)]
