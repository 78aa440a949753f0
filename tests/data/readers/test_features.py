"""Embeddings that were made elsewhere, as a dataset."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.io import loadmat, savemat
from scipy.spatial.distance import cdist

from tdcs_gui import LBP, load_dataset

LABELS = np.arange(48) // 8 + 1


def embeddings(length=128):
    dice = np.random.default_rng(length)
    return dice.normal(size=(6, length))[LABELS - 1] + 3 * dice.normal(size=(48, length))


@pytest.fixture
def stored(tmp_path):
    np.savez(tmp_path / "set.npz", X=embeddings(), y=LABELS)
    return tmp_path / "set.npz"


@pytest.mark.parametrize("length", [128, 192, 256, 512, 1024, 4096])
@pytest.mark.parametrize("activation", [lambda x: x, lambda x: np.maximum(x, 0).astype("f4")])
def test_features_of_any_length_keep_their_values(tmp_path, length, activation):
    values = activation(embeddings(length))
    savemat(tmp_path / "set.mat", {"fea": values, "gnd": LABELS})
    dataset = load_dataset(tmp_path / "set.mat")
    assert_array_equal(dataset.images, values, strict=True)
    assert f"holds {length:,} features" in " ".join(dataset.reading)


def test_a_npy_file_finds_its_labels_beside_it(tmp_path):
    np.save(tmp_path / "feats.npy", embeddings(256).T)
    np.save(tmp_path / "labels.npy", LABELS)
    assert_array_equal(load_dataset(tmp_path / "feats.npy").images, embeddings(256))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{label},{values}"),
        ("", "{values},{label}"),
        ("person,{names}\n", "P{label},{values}"),
        ("file,label,{names}\n", "{label}_{row}.jpg,{label},{values}"),
        ("name,embedding\n", 'P{label},"[{spaced}]"'),
    ],
)
def test_a_table_of_features_is_read(tmp_path, header, row):
    text = header.format(names=",".join(f"f{n}" for n in range(128)))
    for at, (label, vector) in enumerate(zip(LABELS, embeddings(), strict=True)):
        values = ",".join(map(str, vector))
        text += (
            row.format(label=label, row=at, values=values, spaced=values.replace(",", ", ")) + "\n"
        )
    (tmp_path / "set.csv").write_text(text)
    dataset = load_dataset(tmp_path / "set.csv")
    assert_array_equal(dataset.images, embeddings().astype(np.float32))
    assert_array_equal(dataset.codes, LABELS - 1)


def test_real_pixels_stay_images_even_when_standardised_and_called_features(real, tmp_path):
    orl = loadmat(real / "mat" / "ORL_32x32.mat")
    values = (orl["fea"] - orl["fea"].mean(axis=0)) / orl["fea"].std(axis=0)
    np.savez(tmp_path / "set.npz", features=values, labels=orl["gnd"])
    assert not load_dataset(tmp_path / "set.npz").is_features
    assert load_dataset(tmp_path / "set.npz", roles=["features=features"]).is_features


def test_histograms_of_real_faces_are_features(real, tmp_path):
    orl = load_dataset(real / "mat" / "ORL_32x32.mat")
    np.savez(tmp_path / "set.npz", X=LBP().fit_transform(orl.images), y=orl.labels)
    assert load_dataset(tmp_path / "set.npz").is_features


@pytest.mark.parametrize("options", [{"roles": ["X=images"]}, {"image_shape": (16, 16)}])
def test_the_user_can_have_them_read_as_images(tmp_path, options):
    np.savez(tmp_path / "set.npz", X=embeddings(256), y=LABELS)
    assert load_dataset(tmp_path / "set.npz", **options).images.shape == (48, 32, 32)


def test_a_vector_with_a_missing_value_is_skipped(tmp_path):
    values = embeddings()
    values[2, 5] = np.nan
    np.savez(tmp_path / "set.npz", X=values, y=LABELS)
    assert [skipped.path for skipped in load_dataset(tmp_path / "set.npz").skipped] == ["3"]


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_the_default_run_compares_the_vectors_as_given(stored, tdcs, metric):
    results = tdcs.json("run", stored, "--metric", metric)["results"]
    is_trained = np.arange(48) % 8 < 4
    nearest = cdist(embeddings()[~is_trained], embeddings()[is_trained], metric).argmin(axis=1)
    assert [result["label"] for result in results] == ["Raw features", "PCA", "LDA"]
    assert results[0]["rank1"] == np.mean(LABELS[is_trained][nearest] == LABELS[~is_trained])


@pytest.mark.parametrize(
    "options",
    [
        "run -m tdcs",
        "run -m 2dlda",
        "run -m lda+lbp",
        "run -m deep",
        "run --crop align",
        "run --preprocess equalize",
        "run --degrade blur=1",
        "sweep --over size=8/16",
        "sweep --over noise=0/5",
        "train model.tdcsmodel",
        "crop faces",
    ],
)
def test_whatever_needs_images_is_refused(stored, tdcs, monkeypatch, options):
    monkeypatch.chdir(stored.parent)
    command, *rest = options.split()
    assert "needs images" in tdcs.error(command, stored, *rest)


def test_a_list_of_pairs_finds_vectors_by_their_files(tmp_path, tdcs):
    files = [f"P{label}/P{label}_{row % 8 + 1:04}.jpg" for row, label in enumerate(LABELS)]
    np.savez(tmp_path / "set.npz", X=embeddings(), y=LABELS, files=files)
    rows = (
        f"{files[n]},{files[n ^ 1]},same\n{files[n]},{files[n - 8]},different"
        for n in range(0, 48, 2)
    )
    (tmp_path / "pairs.csv").write_text("\n".join(rows))
    found = tdcs.json(
        "run", tmp_path / "set.npz", "-m", "raw", "--split", f"pairs:{tmp_path}/pairs.csv"
    )
    assert found["dataset"]["images"] == 48
    assert found["results"][0]["accuracy"] is not None


def test_training_and_test_features_must_be_as_long(stored, tmp_path, tdcs):
    np.savez(tmp_path / "test.npz", X=embeddings(64), y=LABELS)
    assert "vectors of 64 features" in tdcs.error("run", stored, "--test", tmp_path / "test.npz")
