"""Other systems' scores and embeddings in the window."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from pytest import approx

from tdcs_gui.gui.widgets.item_models import Role
from tests.gui.driver import LEFT, pixels_of
from tests.scores import literal
from tests.scores.literal import written

ROWS = literal.drawn_rows()


@pytest.fixture
def theirs(tmp_path):
    return written(tmp_path / "theirs.txt", ROWS)


@pytest.fixture
def lists(tmp_path):
    sides = zip("ab", literal.sides(ROWS), strict=True)
    return [written(tmp_path / f"{name}.txt", zip(scores), "{}") for name, scores in sides]


def column_of(curves, name):
    table = curves.table.rows.table
    return [getattr(cell := row[table.columns.index(name)], "value", cell) for row in table.rows]


def test_a_dropped_file_is_drawn_and_exported_with_no_dataset_open(app, theirs, tmp_path):
    app.drop(theirs)
    curves = app.window.pages.panel("Curves")
    assert pixels_of(curves.graph, curves.graph.chart.series[0].color) > 300
    assert "High means alike" in curves.directions.text()
    app.pick(tmp_path / "report.html")
    app.menu("Export report")
    assert "theirs" in (tmp_path / "report.html").read_text("utf-8")


def test_a_file_can_be_renamed_flipped_and_removed(app, theirs):
    app.pick(theirs)
    app.click("Open score files…")
    curves = app.window.pages.panel("Curves")
    app.answer(lambda dialog: (dialog.setTextValue("ArcFace"), dialog.accept()))
    app.menu("Rename…")
    app.menu("Flip")
    assert column_of(curves, "Method") == ["ArcFace"]
    assert column_of(curves, "AUC") == [approx(1 - literal.auc(ROWS))]
    app.menu("Remove all")
    assert not curves.isVisible()


def test_two_lists_with_no_telling_names_raise_a_question(app, lists):
    app.answer("Impostor scores")
    app.drop(*reversed(lists))
    assert column_of(app.window.pages.panel("Curves"), "AUC") == [approx(literal.auc(ROWS))]


def test_scores_at_chance_raise_a_question(app, tmp_path):
    app.answer("Low means alike")
    app.drop(written(tmp_path / "flat.txt", [(*row[:3], 0.5) for row in ROWS]))
    assert "Low means alike" in app.window.pages.panel("Curves").directions.text()


def test_a_file_lies_over_a_run_with_no_p_value_and_is_saved_with_it(
    launch, faces, theirs, tmp_path
):
    app = launch()
    app.open(faces)
    app.use_methods("PCA", "LDA")
    app.train()
    app.drop(theirs)
    assert column_of(app.go("Curves"), "p (rank-1)")[::2] == ["baseline", "–"]
    app.pick(tmp_path / "work.tdcs")
    app.menu("Save project")
    theirs.unlink()
    again = launch()
    again.open(tmp_path / "work.tdcs")
    assert column_of(again.go("Curves"), "AUC")[2] == approx(literal.auc(ROWS))
    assert not again.workspace.documents.unsaved
    again.menu("Remove all")
    assert again.workspace.documents.unsaved


def test_unticking_a_row_hides_its_own_curve_where_others_have_none(app, theirs, lists):
    app.answer("Genuine scores")
    app.drop(*lists)
    app.drop(theirs)
    curves = app.window.pages.panel("Curves")
    curves.plot_bar.setCurrentIndex(2)
    curves.table.rows.setData(curves.table.rows.index(1, 0), None, Role.CheckStateRole)
    assert ([s.label for s in curves.graph.chart.series], curves.graph.hidden) == (["theirs"], {0})


def test_the_open_set_plot_is_offered_for_a_file_with_strangers(app, theirs, tmp_path):
    app.drop(theirs)
    curves = app.window.pages.panel("Curves")
    assert not curves.plot_bar.isTabVisible(3)
    app.drop(written(tmp_path / "open.txt", literal.drawn_rows(strangers=3)))
    QTest.mouseClick(curves.plot_bar, LEFT, pos=curves.plot_bar.tabRect(3).center())
    assert [series.label for series in curves.graph.chart.series] == ["open"]
    assert "FPIR" in curves.graph.chart.x.label


def test_a_run_of_given_pairs_offers_no_plot_of_ranks(app, faces, tmp_path):
    rows = (
        (p, s, p - step or 6, 1 - step) for p in range(1, 7) for s in range(1, 8) for step in (0, 1)
    )
    pairs = written(tmp_path / "pairs.csv", rows, "p{0}/{1}.png,p{2}/8.png,{3}", "a,b,same\n")
    app.open(faces)
    app.session.configure(methods=("raw",), split=f"pairs:{pairs}")
    app.train()
    bar = (curves := app.go("Curves")).plot_bar
    assert [bar.tabText(n) for n in range(5) if bar.isTabVisible(n)] == ["ROC", "DET", "Scores"]
    assert len(column_of(curves, "Accuracy (%)")) == 1


def test_embeddings_open_and_train_with_no_question(app, tmp_path):
    labels = np.arange(40) // 8
    np.savez(tmp_path / "e.npz", X=np.random.default_rng(0).normal(size=(40, 256)), y=labels)
    data = app.open(tmp_path / "e.npz")
    assert (data.editor.state.text(), data.crop_sets.isVisible()) == ("256 features", False)
    app.train()
    assert column_of(app.go("Curves"), "Method") == ["Raw features", "PCA", "LDA"]
    assert app.go("Mistakes").content.isVisible()
    assert not app.go("Components").isVisible()
