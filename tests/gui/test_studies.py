"""Several databases in the window, and a study of them."""

import shlex

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tdcs_gui.project.project import load_project
from tests.gui.driver import LEFT, pixels_of
from tests.support import write_faces


def show(app, index):
    tabs = app.go("Data").databases.tabs
    QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(index).center())
    app.settle()


def excluded(app):
    return [sum(s.excluded for s in own.collection.samples) for own in app.session.databases]


def save(app, path):
    app.pick(path)
    app.keys("Ctrl+S")
    return path


def run_the_study(app):
    app.go("Experiment")
    app.click("Run on all 2 databases of the project")
    app.click("Run the study")
    return app.window.pages.panel("Study")


@pytest.fixture
def two(app, tmp_path):
    """A colour database with an image excluded, and a gray one on show."""
    app.open(write_faces(tmp_path / "one", shots=4))
    app.keys("X")
    app.pick(write_faces(tmp_path / "gray", shots=4, gray=True))
    app.menu("Add a folder")
    return app


def test_each_database_keeps_its_own_edits_and_runs(two):
    two.keys("Ctrl+R")
    show(two, 0)
    assert (excluded(two), two.runs.selected) == ([1, 0], None)
    show(two, 1)
    assert (two.runs.selected.database, two.go("Curves").stale.text) == ("gray", "")


def test_undoing_an_edit_shows_its_database(two):
    two.keys("Ctrl+Z")
    assert (two.session.name, excluded(two)) == ("one", [0, 0])


def test_switching_leaves_a_saved_project_saved(two, tmp_path):
    save(two, tmp_path / "work.tdcs")
    show(two, 0)
    assert not two.window.isWindowModified()


def test_a_split_is_shared_unless_it_names_one_database_s_files(two, tdcs, tmp_path):
    two.session.configure(split="random:3")
    two.session.configure(split="shots:1-2/4")
    show(two, 0)
    assert two.session.settings.split == "random:3"
    study = tdcs.json("study", save(two, tmp_path / "work.tdcs"), "-m", "raw")
    assert [own["settings"]["split"] for own in study["databases"]] == ["random:3", "shots:1-2/4"]


def test_a_renamed_database_keeps_its_name_in_the_project(two, tdcs, tmp_path):
    two.answer(lambda dialog: (dialog.setTextValue("ORL"), dialog.accept()))
    two.click("Rename this database…")
    assert two.window.pages.summary.text().startswith("ORL: 24 gray")
    run = tdcs.json("run", save(two, tmp_path / "work.tdcs"), "--database", "ORL")
    assert [result["method"] for result in run["results"]] == ["lda", "2dlda"]


def test_a_removed_database_comes_back_with_its_study_on_undo(two):
    run_the_study(two)
    two.go("Data")
    two.answer("Remove")
    two.click("Remove this database from the project…")
    assert (two.session.names, two.runs.own) == (["one"], [])
    two.keys("Ctrl+Z")
    assert (two.session.names, len(two.runs.own)) == (["one", "gray"], 1)


def test_a_study_shows_its_table_and_a_curve_on_each_database(two):
    two.go("Experiment")
    two.click("Run on all 2 databases of the project")
    two.click("Add a curve")
    two.click("Run the study")
    panel = two.window.pages.panel("Study")
    table = panel.table.rows.table
    assert (table.columns[1:3], table.rows[0][2]) == (["one", "gray"], "needs colour")
    two.qtbot.waitUntil(lambda: len(panel.tiles) == 2)
    two.settle()
    assert [pixels_of(tile.chart, "#D55E00") > 0 for tile in panel.tiles] == [True, False]
    two.click("Open this database's comparison as a run", panel.tiles[1])
    assert (two.window.pages.title, two.runs.selected.database) == ("Curves", "gray")


def test_the_copied_command_repeats_a_study_from_before_later_edits(two, tdcs, tmp_path):
    expected = run_the_study(two).study.to_json()["tables"]
    show(two, 0)
    two.keys("N", "X")
    assert "one: The crops or labels have changed" in two.go("Study").stale.text
    save(two, tmp_path / "work.tdcs")
    two.menu("Copy as command")
    assert tdcs.json(*shlex.split(QApplication.clipboard().text())[1:])["tables"] == expected


def test_a_project_opens_without_one_database_s_images_which_can_then_be_found(
    two, launch, tmp_path
):
    expected = run_the_study(two).study.to_json()["tables"]
    path = save(two, tmp_path / "work.tdcs")
    (tmp_path / "one").rename(tmp_path / "moved")
    app = launch()
    assert "images of one are not at" in app.open(path).databases.lost.text
    assert app.go("Study").study.to_json()["tables"] == expected
    app.go("Data")
    app.answer(lambda dialog: (app.pick(tmp_path / "moved"), app.press("Open", dialog)))
    app.click("Find them…")
    assert (app.session.name, excluded(app), app.go("Study").stale.text) == ("moved", [1, 0], "")
    app.keys("Ctrl+S")
    assert load_project(path).runs[0].collection.source.locations == (str(tmp_path / "moved"),)
