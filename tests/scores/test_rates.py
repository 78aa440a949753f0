"""Direction, precision, missing scores, and what reaches the reports."""

import csv
import shlex

import numpy as np
import pytest
from pytest import approx

from tdcs_gui import evaluate_scores
from tdcs_gui.experiment.views.overlay import Overlay
from tests.scores import literal
from tests.scores.literal import written

ROWS = literal.drawn_rows()


def mapped(rows, change):
    return [(*row[:3], change(row[3])) for row in rows]


@pytest.mark.parametrize(
    ("change", "alike"),
    [
        (lambda s: 1e9 + s / 1000, "high"),
        (lambda s: -1e-12 * s - 1, "low"),
        (lambda s: s * 1e100, "high"),
    ],
)
def test_rates_do_not_depend_on_the_units(tmp_path, tdcs, change, alike):
    rows = literal.drawn_rows(digits=1)
    found = tdcs.json("scores", written(tmp_path / "s", mapped(rows, change)))
    assert found["results"][0]["auc"] == approx(literal.auc(rows), abs=1e-12)
    assert found["results"][0]["rank1"] == approx(literal.identified(rows))
    assert f"{alike.capitalize()} means alike" in found["reading"][0]


def test_infinite_scores_are_the_worst_and_not_missing(tmp_path):
    rows = mapped(ROWS, lambda score: -np.inf if score < -1 else score)
    result = evaluate_scores(written(tmp_path / "s", rows)).to_json()["results"][0]
    assert (result["auc"], result["failures_to_acquire"]["rate"]) == (approx(literal.auc(rows)), 0)


def test_scores_at_chance_ask_which_way_they_run(tmp_path, tdcs):
    shuffled = iter(np.random.default_rng(0).permutation([row[3] for row in ROWS]))
    path = written(tmp_path / "s", mapped(ROWS, lambda _: next(shuffled)))
    assert "--alike high or --alike low" in tdcs.error("scores", path)
    assert tdcs.json("scores", path, "--alike", "high")["results"][0]["auc"] == approx(
        0.5, abs=0.15
    )


def test_a_direction_set_against_the_evidence_is_used_with_a_warning(tmp_path, tdcs):
    found = tdcs.json("scores", written(tmp_path / "s", ROWS), "--alike", "low")
    assert found["results"][0]["auc"] == approx(1 - literal.auc(ROWS))
    assert "Low is taken to mean alike, but" in found["notes"][0]


def test_thresholds_and_histograms_are_in_the_files_units(tmp_path):
    rows = mapped(ROWS, lambda score: score - 100)
    overlay = Overlay([], [], evaluate_scores(written(tmp_path / "s", rows)).results)
    (curve,), (genuine, impostor) = overlay.roc(log=True).series, map(np.array, literal.sides(rows))
    for far, tar, threshold in zip(curve.x[1:], curve.y[1:], curve.thresholds[1:], strict=True):
        assert (far, tar) == approx(((impostor >= threshold).mean(), (genuine >= threshold).mean()))
    own = overlay.histogram(0).series[0]
    assert np.average(own.x, weights=own.y) == approx(genuine.mean(), abs=0.05)


@pytest.mark.parametrize("missing", ["nan", "None"])
def test_missing_scores_are_failures_to_acquire_beside_the_rates(tmp_path, missing):
    path = written(tmp_path / "s", mapped(ROWS[:5], lambda _: missing) + ROWS[5:])
    scores = evaluate_scores(path)
    result = scores.to_json()["results"][0]
    assert result["failures_to_acquire"]["rate"] == 0.05
    assert result["auc"] == approx(literal.auc(ROWS[5:]))
    assert result["rank1"] == approx(literal.identified(ROWS[5:]))
    assert "FTA (%)" in str(scores)


@pytest.mark.parametrize("digits", [0, 3])
def test_probes_of_people_not_enrolled_give_bobs_open_set_rates(tmp_path, digits):
    rows = literal.drawn_rows(strangers=5, digits=digits)
    (result,) = evaluate_scores(written(tmp_path / "s", rows)).results
    for threshold in sorted({row[3] for row in rows})[::-4]:
        expected = literal.false_alarms(rows, threshold), literal.identified(rows, 1, threshold)
        assert result.open_sets[0].rates_at(-threshold) == approx(expected)


def test_bobs_open_set_file_has_its_one_error(real, tdcs):
    path = real / "scores" / "bob" / "scores-cmc-4col-open-set-one-error.txt"
    found = tdcs.json("scores", path)["results"][0]["open_set"]
    assert (found["mated_probes"], found["non_mated_probes"]) == (7, 2)
    assert found["dir"] == approx([6 / 7] * 3)


def test_a_list_of_pairs_has_no_ranks_though_its_probes_are_named(tmp_path):
    rows = [(*row[:2], f"probe{n}", row[3]) for n, row in enumerate(ROWS)]
    assert not evaluate_scores(written(tmp_path / "s", rows)).results[0].is_ranked


def test_only_files_with_the_same_probes_are_tested_against_each_other(tmp_path):
    files = ROWS, literal.drawn_rows(seed=1)[::-1], ROWS[5:]
    scores = evaluate_scores(*(written(tmp_path / str(n), rows) for n, rows in enumerate(files)))
    assert [p is not None for p in scores.p_values()] == [False, True, False]
    reversed_rows = evaluate_scores(tmp_path / "0", written(tmp_path / "again", ROWS[::-1]))
    assert np.array_equal(*(result.evaluation.ranks for result in reversed_rows.results))


def test_files_of_one_name_are_told_apart_by_their_folders(tmp_path):
    for folder in ("arcface", "facenet"):
        (tmp_path / folder).mkdir()
        written(tmp_path / folder / "scores-dev.csv", ROWS)
    labels = [result.label for result in evaluate_scores(*sorted(tmp_path.glob("*/*"))).results]
    assert labels == ["arcface/scores-dev", "facenet/scores-dev"]


def test_the_json_has_every_key_of_a_run(tmp_path, tdcs):
    run = tdcs.json("run", ":demo", "-m", "raw", "--size", "8x8")
    scores = tdcs.json("scores", written(tmp_path / "s", ROWS))
    assert scores.keys() == run.keys()
    assert scores["dataset"].keys() == run["dataset"].keys()
    assert scores["results"][0].keys() >= run["results"][0].keys()


def test_the_reports_command_gives_the_same_rates(tmp_path, tdcs):
    scores = evaluate_scores(written(tmp_path / "-my scores", ROWS))
    assert (
        tdcs.json(*shlex.split(scores.as_command())[1:])["results"] == scores.to_json()["results"]
    )


def test_an_export_has_the_reports_tables_and_figures(tmp_path, tdcs):
    path, folder = written(tmp_path / "s", ROWS), tmp_path / "all"
    tdcs("scores", path, "--name", "<Theirs>", "--export", folder)
    assert "&lt;Theirs&gt;" in (folder / "report.html").read_text("utf-8")
    assert {"report.pdf", "figure-3-cmc.pdf"} <= {file.name for file in folder.iterdir()}
    with (folder / "table-1-results.csv").open(encoding="utf-8-sig") as file:
        assert float(next(csv.DictReader(file))["AUC"]) == approx(literal.auc(ROWS))
