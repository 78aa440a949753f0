"""Whole journeys through the program, from launch to a result."""

import csv
import os
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tdcs_gui.reports.looks import look_of
from tests.gui.driver import LEFT, pixels_of, plot_point
from tests.support import rates


def test_georgia_tech_from_launch_to_exported_curves(app, georgia, tdcs, tmp_path):
    app.pick(georgia)
    app.click("Open a folder…")
    assert "750 colour images of 50 people" in app.window.pages.summary.text()
    assert 0 < len(app.workspace.thumbnails) < 150

    app.click("Set up the experiment")
    assert "400 images to learn from and 350 to test" in app.go("Experiment").protocol.sides.text()
    app.click("Train")
    run, first = app.runs.selected.outcome, app.go("Experiment").convergence.columns[0]
    assert list(first.graph.chart.series[0].y) == [
        step.value for step in run.results[0].model.steps_
    ]
    assert pixels_of(first.graph.view, look_of("tdcs").color) > 100
    app.choose(app.go("Experiment").aspect, "Change in J")
    assert first.graph.chart.levels == [(0.01, "ε = 0.01")]
    assert np.array_equal(first.matrix.values, run.results[0].model.color_matrix_)
    assert rates(run.to_json()["results"]) == rates(
        tdcs.json("run", georgia, "--split", "first:8")["results"]
    )

    color = app.go("Components")
    assert [row.cells[0].name.text() for row in color.rows] == ["R", "T1", "D1"]
    assert color.rows[1].cells[0].tile.image.height() == 241
    app.choose(color.resolution, "Working size")
    tile = color.rows[1].cells[0].tile
    QTest.mouseMove(tile, tile.rect().center() + QPoint(2, 2))
    t1 = (
        app.session.overview.data.first.images[0, 16, 16] @ run.results[0].model.color_matrix_[:, 0]
    )
    assert color.rows[1].cells[0].value.text() == f"{t1:.3f}".replace("-", "−")
    basis = color.details.bases[0].image
    assert (basis.height(), basis.width()) == (32, 10)
    app.click("Next person")
    assert "s02_01.jpg" in color.faces.name.text()

    compare = app.go("Curves")
    assert all(pixels_of(compare.graph.view, result.variant.color) > 60 for result in run.results)
    assert f"TDCS: {100 * run.results[0].tar_at(0.01):.0f}"[:7] in app.hover(compare.graph, -2, 0.5)
    QTest.mouseClick(
        compare.graph.view.viewport(),
        LEFT,
        pos=plot_point(compare.graph, -2, run.results[1].tar_at(0.01)),
    )
    compare.plot_bar.setCurrentIndex(compare.plot_bar.count() - 1)
    assert compare.graph.chart.title == "Scores of CID"
    compare.plot_bar.setCurrentIndex(0)
    app.settle()
    QTest.mouseClick(compare.graph.legend, LEFT, pos=compare.graph.legend.places[0].center())
    app.settle()
    assert pixels_of(compare.graph.view, look_of("tdcs").color) == 0
    compare.plot_bar.setCurrentIndex(1)
    assert (compare.graph.chart.title, compare.graph.hidden) == ("DET", {0})
    assert compare.table.rows.hidden == {0}
    compare.plot_bar.setCurrentIndex(0)
    compare.table.setCurrentIndex(compare.table.rows.index(0, 0))
    QTest.keyClick(compare.table, Qt.Key.Key_Space)
    assert not compare.graph.hidden
    app.click("Log axis")
    assert compare.graph.chart.x.scale == "linear"

    for name in ("roc.png", "roc.svg", "roc.csv"):
        app.pick(tmp_path / name)
        app.answer("Save…")
        app.menu("This figure")
    assert Image.open(tmp_path / "roc.png").width > 1000
    assert ElementTree.parse(tmp_path / "roc.svg").findall(".//{*}path")
    rows = list(csv.reader((tmp_path / "roc.csv").read_text("utf-8-sig").splitlines()))
    assert {row[0] for row in rows[1:]} == {"TDCS", "CID", "LDA (gray)", "2D-LDA (gray)"}


def test_three_clicks_from_the_empty_screen_to_curves(app):
    app.click("Try the demo set")
    app.click("Set up the experiment")
    app.click("Train")
    roc = app.window.pages.panel("Experiment").answer.roc
    assert roc.isVisible()
    assert [pixels_of(roc.view, series.color) > 30 for series in roc.chart.series] == [True] * 4
    assert "synthetic" in app.go("Curves").caption.text()


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="Xvfb is not installed")
def test_the_program_starts_on_a_real_x_display(faces, tmp_path):
    script = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from tdcs_gui.gui import app, main_window
def report(window):
    print(QApplication.platformName(), window.workspace.session.collection.source.name)
    QTimer.singleShot(0, window.close)
main_window.MainWindow._opened = report
sys.exit(app.main(sys.argv[1:]))
"""
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as server:
        try:
            display = {"DISPLAY": f":{server.stdout.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
            environment = os.environ | display | {"XDG_CONFIG_HOME": str(tmp_path)}
            done = subprocess.run(
                [sys.executable, "-c", script, faces],
                env=environment,
                capture_output=True,
                text=True,
                timeout=90,
            )
        finally:
            server.terminate()
    assert (done.returncode, done.stdout) == (0, "xcb faces\n"), done.stderr
