"""Scores in MATLAB and NumPy files."""

from dataclasses import replace
from itertools import product

import h5py
import numpy as np
import pytest
from pytest import approx
from scipy.io import savemat

from tdcs_gui import Experiment, InputError, evaluate_scores, run_experiment
from tdcs_gui.api.datasets import open_data
from tdcs_gui.data.scores.opening import holds_scores
from tdcs_gui.project.export import save_scores
from tests.scores import literal
from tests.scores.literal import written
from tests.support import write_faces

ROWS = literal.drawn_rows()
MATRIX = np.reshape([row[3] for row in ROWS], (20, 5))
PROBES, GALLERY = np.arange(20) // 4, np.arange(5)
_PAIR = "p{0}/{1}.png,p{2}/6.png,{3},{4}"


def rated(path, **arrays):
    (savemat(path, arrays) if path.suffix == ".mat" else np.savez(path, **arrays))
    return evaluate_scores(path).results[0].to_json()


@pytest.mark.parametrize("name", ["s.mat", "s.npz"])
@pytest.mark.parametrize(
    "arrays",
    [
        {"scores": MATRIX, "probe_labels": PROBES, "gallery_labels": GALLERY},
        {"S": MATRIX.T, "gallery": GALLERY.astype(str), "probe": PROBES.astype(str)},
        {"distmat": 9 - MATRIX, "q_pids": PROBES + 1.0, "g_pids": GALLERY + 1.0},
    ],
)
def test_a_matrix_with_labels_gives_rates_and_ranks(tmp_path, name, arrays):
    result = rated(tmp_path / name, **arrays)
    assert (result["auc"], result["rank1"]) == approx((literal.auc(ROWS), literal.identified(ROWS)))


@pytest.mark.parametrize(
    "arrays",
    [
        dict(zip(("genuineScores", "impostorScores"), literal.sides(ROWS), strict=True)),
        {"scores": MATRIX.ravel(), "labels": (PROBES[:, None] == GALLERY).ravel().astype(int)},
        {"similarity": MATRIX, "mask": PROBES[:, None] == GALLERY},
    ],
)
def test_two_vectors_or_a_mask_give_rates(tmp_path, arrays):
    assert rated(tmp_path / "s.mat", **arrays)["auc"] == approx(literal.auc(ROWS))
    assert holds_scores(tmp_path / "s.mat")


def test_a_version_7_3_file_is_read(tmp_path):
    with h5py.File(path := tmp_path / "s.mat", "w", userblock_size=512) as file:
        file.update(scores=MATRIX.T, probeIDs=PROBES[None], galleryIDs=GALLERY[None])
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    assert evaluate_scores(path).results[0].rank1 == approx(literal.identified(ROWS))
    assert holds_scores(path)


def test_a_square_matrix_with_its_probes_in_columns_is_turned(tmp_path):
    dice = np.random.default_rng(0)
    probes, gallery = dice.permutation(PROBES), PROBES
    scores = dice.random((20, 20)) + (probes[:, None] == gallery)
    result = rated(tmp_path / "s.npz", scores=scores.T, probe_ids=probes, gallery_ids=gallery)
    assert result["auc"] == 1


def test_all_against_all_counts_each_pair_once_and_no_image_against_itself(tmp_path):
    points = np.random.default_rng(0).normal(PROBES, 0.6)
    distances = np.abs(points[:, None] - points)
    result = rated(tmp_path / "s.npz", D=distances, labels=PROBES)
    assert result["comparisons"] == {"genuine": 30, "impostor": 160}
    assert result["rank1"] == np.mean(PROBES[distances.argsort(axis=1)[:, 1]] == PROBES)


def test_a_matrix_without_labels_says_what_it_needs(tmp_path):
    with pytest.raises(InputError, match="probe_labels and gallery_labels"):
        rated(tmp_path / "s.npz", scores=MATRIX)


@pytest.mark.parametrize("split", ["first:4", "open:6", "pairs:../pairs.csv"])
@pytest.mark.parametrize("suffix", [".mat", ".npz"])
def test_our_own_export_gives_the_runs_rates(tmp_path, monkeypatch, split, suffix):
    monkeypatch.chdir(write_faces(tmp_path / "faces", people=9, shots=6, noise=3))
    pairs = product(range(1, 10), (1, 2, 3), (0, 1))
    written(
        tmp_path / "pairs.csv",
        ((p, s, p - step or 9, 1 - step, s) for p, s, step in pairs),
        _PAIR,
        "a,b,same,fold\n",
    )
    spec = Experiment(".", ["pca:dims=3"], size=(8, 8), split=split)
    run = run_experiment(spec, data=(data := open_data(spec)))
    save_scores(run, run.results[0], data, path := tmp_path / f"scores{suffix}")
    ours = replace(run.results[0], trials=run.results[0].trials[:1]).to_json()
    again = evaluate_scores(path).results[0].to_json()
    for key in ("rank1", "eer", "auc", "tar_at_far", "open_set"):
        assert again[key] == ours[key]
    assert holds_scores(path)


def test_embeddings_with_a_score_for_each_face_are_a_dataset(tmp_path):
    np.savez(tmp_path / "e.npz", embeddings=MATRIX, labels=PROBES, det_scores=MATRIX[:, 0])
    assert not holds_scores(tmp_path / "e.npz")
