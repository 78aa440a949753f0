"""Pairs, groups, the open set, degradations and the questions, by clicks."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from tdcs_gui import Experiment, run_experiment
from tdcs_gui.gui.widgets.chart_view import ChartView
from tdcs_gui.gui.widgets.images import ImageTile
from tests.gui.driver import LEFT, pixels_of
from tests.support import rates, write_faces


@pytest.fixture
def posed(tmp_path):
    poses = "frontal", "left", "right"
    return write_faces(
        tmp_path / "posed", lambda person, shot: f"p{person}/{poses[shot % 3]}_{shot}.png", shots=9
    )


@pytest.fixture
def form(app, posed):
    app.open(posed)
    app.use_methods("PCA")
    return app.go("Experiment").protocol


def assert_same_as_the_api(app, posed, **settings):
    found = app.runs.selected.outcome
    wanted = run_experiment(Experiment(posed, found.spec.methods, **settings))
    assert [(r.eer, r.accuracy) for r in found.results] == [
        (r.eer, r.accuracy) for r in wanted.results
    ]


def tick(app, side, row):
    box = side.visualItemRect(side.item(row))
    QTest.mouseClick(side.viewport(), LEFT, pos=QPoint(box.left() + 10, box.center().y()))
    app.settle()


def test_groups_to_train_and_test_on_are_ticked(app, form, posed):
    app.choose(form.kind, "Some groups")
    assert app.session.settings.split == "groups:name1=frontal,left/right"
    tick(app, form.groups.test, 1)
    assert app.session.settings.split == "groups:name1=frontal/left,right"
    assert form.sides.text().startswith("18 images to learn from and 36 to test")
    app.click("Train")
    assert_same_as_the_api(app, posed, split="groups:name1=frontal/left,right")


def test_a_list_of_pairs_is_chosen_and_its_faults_show_beside_it(app, form, posed, tmp_path):
    rows = [
        f"p{person}/left_{shot}.png,p{other}/right_{shot + 1}.png,{person == other}"
        for person in range(1, 7)
        for other in (person, (person - 1 ^ 1) + 1)
        for shot in (1, 4, 7)
    ]
    app.choose(form.kind, "Given pairs")
    assert "Choose LFW's pairs.txt" in form.problem.text()
    for name, last in (("faulty.csv", ["p9/a.png,p1/left_1.png,0"]), ("pairs.csv", [])):
        (tmp_path / name).write_text("\n".join(rows + last))
        app.pick(tmp_path / name)
        app.click("Choose…", form)
        assert ("line 37: “p9/a.png” is not in posed" in form.problem.text()) == bool(last)
    app.click("Train")
    assert "% accuracy" in app.go("Curves").finding.text()
    assert_same_as_the_api(app, posed, split=f"pairs:{tmp_path / 'pairs.csv'}")
    for view in ("Mistakes", "Embedding", "Components"):
        assert app.go(view).pages.currentWidget().isVisible()


def test_an_open_set_run_tells_how_it_does_among_strangers(app, form):
    app.choose(form.kind, "Open set")
    app.type(form.count, "2")
    app.click("Train")
    assert "While 10% of strangers are given a name" in app.go("Curves").finding.text()
    mistakes = app.go("Mistakes")
    assert mistakes.pages.currentWidget() is mistakes.content


def test_test_faces_are_degraded_and_a_change_makes_the_run_stale(app, form, posed):
    app.choose(form.degrade.rows[0].kind, "Share of the face")
    app.type(form.degrade.rows[0].level, "60")
    assert "below 1" in form.degrade.problem.text()
    app.type(form.degrade.rows[0].level, "0.6")
    app.choose(form.degrade.rows[1].kind, "Colour cast")
    app.click("Train")
    assert_same_as_the_api(app, posed, degrade=["occlusion=0.6", "cast=0.2"])
    app.type(form.degrade.rows[1].level, "0.3")
    assert "test faces" in app.go("Curves").stale.text


def test_a_robustness_curve_has_sample_faces_below_it(app, form):
    sweep = app.go("Experiment").sweep
    app.click("Repeat the test while a setting changes")
    app.choose(sweep.first.axis, "Share of the face")
    app.click("Run the sweep")
    panel = app.go("Sweep")
    clean, *_, covered = panel.samples.findChildren(ImageTile)
    assert pixels_of(clean, "black") == 0 < pixels_of(covered, "black")
    assert panel.finding.text().startswith("Unchanged, PCA has")


def test_the_groups_view_trains_by_an_attribute_and_a_project_keeps_it(app, form, launch, tmp_path):
    panel = app.go("Groups")
    app.click("Train by these groups")
    panel = app.go("Groups")
    run = app.runs.selected.outcome
    assert [row[1] for row in panel.table.rows.table.rows] == ["left", "right"]
    assert pixels_of(panel.chart.view, run.results[0].variant.color) > 50
    app.pick(tmp_path / "work.tdcs")
    app.menu("Save project")
    (again := launch()).open(tmp_path / "work.tdcs")
    assert rates(again.runs.selected.outcome.to_json()["results"]) == rates(
        run.to_json()["results"]
    )


def test_one_click_answers_each_question_and_a_project_keeps_the_answers(
    app, form, launch, tmp_path
):
    panel = app.go("Questions")
    app.click("Is it the face?")
    assert "blanked, PCA has" in panel.answer.text()
    app.choose(panel.method, "Colour with Raw")
    app.click("Does colour help here?")
    assert len(panel.evidence.findChildren(ChartView)) == 2
    assert not panel.stale.isVisible()
    app.pick(tmp_path / "work.tdcs")
    app.menu("Save project")
    (again := launch()).open(tmp_path / "work.tdcs")
    assert again.go("Questions").answer.text() == panel.answer.text()
    assert again.runs.history[0].title == "Run 1: Is it the face?"
