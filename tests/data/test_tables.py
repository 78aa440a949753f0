"""Datasets that come as matrix files or manifests."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import savemat

from tdcs_gui import load_dataset
from tdcs_gui.data.sources import ArraySource
from tests.support import random_faces

IMAGES, LABELS = random_faces((4,) * 3, (8, 8), noise=0.5)
FEA = np.array([image.ravel(order="F") for image in IMAGES])


@pytest.mark.parametrize(
    "variables",
    [
        {"fea": FEA, "gnd": LABELS[:, None] + 1.0},
        {"fea": FEA * 255, "gnd": LABELS},
        {"fea": FEA * 0.07, "gnd": LABELS},
        {"Fea": FEA.T * 4000 - 2000, "GND": np.array(["al", "bob", "c"], object)[LABELS]},
        {"images": np.moveaxis(IMAGES, 0, -1), "labels": LABELS},
    ],
)
def test_mat_files_are_column_major_in_any_range(tmp_path, variables):
    savemat(tmp_path / "set.mat", variables)
    dataset = load_dataset(tmp_path / "set.mat", (8, 8))
    assert_allclose(dataset.images, IMAGES, atol=1e-6)
    assert_array_equal(dataset.codes, LABELS)


def test_the_real_v73_file_holds_the_same_faces(real):
    old, new = (
        load_dataset(real / "mat" / name) for name in ("ORL_32x32.mat", "ORL_32x32_v73.mat")
    )
    assert_array_equal(old.labels, new.labels)
    assert (
        min(
            np.corrcoef(a.ravel(), b.ravel())[0, 1]
            for a, b in zip(old.images, new.images, strict=True)
        )
        > 0.999
    )


def test_bad_matrix_files_name_their_cause(tmp_path, tdcs):
    path = tmp_path / "set.npz"
    for arrays, cause in [
        ({"a": FEA}, "found a"),
        ({"fea": FEA, "gnd": LABELS[:-1]}, "11 labels"),
        ({"fea": FEA[:, :56], "gnd": LABELS}, "--image-shape"),
        ({"fea": FEA, "gnd": LABELS.astype(object)}, "pickled"),
    ]:
        np.savez(path, **arrays)
        assert cause in tdcs.error("info", path)
    (tmp_path / "junk.mat").write_bytes(b"junk" * 100)
    assert "not a readable .mat" in tdcs.error("info", tmp_path / "junk.mat")
    np.savez(path, fea=FEA[:, :56], gnd=LABELS)
    assert_allclose(
        load_dataset(path, (8, 7), image_shape=(8, 7)).images, IMAGES[..., :7], atol=1e-6
    )
    np.savez(path, X=np.where(np.arange(12)[:, None, None] == 2, np.nan, IMAGES), y=LABELS)
    assert tdcs.json("info", path)["skipped"] == [
        {"path": "3", "reason": "it holds NaN or infinite values"}
    ]


@pytest.mark.parametrize("target", ["out", "out.npz", "out.mat"])
def test_exported_crops_open_again(faces, tmp_path, tdcs, target):
    tdcs("crop", faces, tmp_path / target, "--size", "20x16")
    before, after = (load_dataset(path, (20, 16)) for path in (faces, tmp_path / target))
    assert_allclose(after.images, before.images, atol=1e-6)
    assert_array_equal(after.codes, before.codes)


def test_exports_never_touch_the_source(faces, tmp_path, tdcs):
    assert "change the dataset" in tdcs.error("crop", faces, faces / "crops")
    assert "not empty" in tdcs.error("crop", faces, tmp_path)
    tdcs("crop", faces, tmp_path / "a.npz")
    assert "change the dataset" in tdcs.error("crop", tmp_path / "a.npz", tmp_path / "a.npz")
    (faces / "list.csv").write_text("path,person\np1/1.png,../../up\np2/1.png,.hidden")
    tdcs("crop", faces / "list.csv", tmp_path / "safe")
    assert len(load_dataset(tmp_path / "safe").people) == 2


CLEAN = (
    "path,person,x0,y0,x1,y1\np1/1.png,Ann,2.5,4,30,40\np1/2.png,Ann,,,,\np2/1.png,Bob,0,0,20,20\n"
)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace("2.5", "2,5"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Faces, spring study\n\n" + CLEAN.replace("\n", "\n,,,,,\n\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("path,person", "File Name,PERSON").replace("2.png,Ann", "2.png,ann"),
        CLEAN.replace("/", "\\"),
        CLEAN.replace("x0,y0,x1,y1", "x1,y1,x2,y2"),
        CLEAN.replace("x0,y0,x1,y1", "x,y,width,height").replace("30,40", "27.5,36"),
    ],
)
def test_a_manifest_as_users_save_it_gives_the_same_dataset(faces, text):
    (faces / "clean.csv").write_text(CLEAN)
    (faces / "saved.CSV").write_bytes(text.encode())
    clean, saved = load_dataset(faces / "clean.csv"), load_dataset(faces / "saved.CSV")
    assert saved.labels.tolist() == ["Ann", "Ann", "Bob"]
    assert_array_equal(saved.images, clean.images)
    assert not np.array_equal(
        clean.images[0], load_dataset(faces / "clean.csv", crop="none").images[0]
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a,b\n1,2", "no header row"),
        (CLEAN.replace("2.5", "left").encode(), "line 2: x0 must be a number"),
        (CLEAN.replace("Bob", "").encode(), "line 4: the person is missing"),
        (CLEAN.replace("Bob", "Lee, Bob").encode(), "line 4 has more cells"),
        (CLEAN.replace("20,20", "0,20").encode(), "no area"),
        (CLEAN.replace(",", ";").replace("30", "1,030").encode(), "decimals or thousands"),
        (CLEAN.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_faulty_manifest_names_the_cause(faces, tdcs, content, cause):
    (faces / "list.csv").write_bytes(content)
    assert cause in tdcs.error("info", faces / "list.csv")


@pytest.mark.parametrize("kind", ["gray", "gray in three channels", "colour"])
@pytest.mark.parametrize("in_order", [True, False])
def test_arrays_at_the_working_size_load_as_they_do_picture_by_picture(
    tmp_path, monkeypatch, kind, in_order
):
    images, labels = random_faces((4,) * 3, (8, 6) if kind == "gray" else (8, 6, 3))
    if kind == "gray in three channels":
        images[...] = images[..., :1]
    np.savez(tmp_path / "set.npz", images=images, labels=labels if in_order else labels[::-1])
    at_once = load_dataset(tmp_path / "set.npz", (8, 6))
    monkeypatch.setattr(ArraySource, "stored", lambda *_: None)
    one_by_one = load_dataset(tmp_path / "set.npz", (8, 6))
    assert at_once.is_color == (kind == "colour")
    for name in ("images", "labels", "paths", "source_sizes"):
        assert_array_equal(getattr(at_once, name), getattr(one_by_one, name), strict=True)
    assert at_once.digests == one_by_one.digests


def test_a_row_with_nan_is_skipped_at_the_working_size_too(tmp_path):
    images = IMAGES.copy()
    images[4, 0, 0] = np.nan
    np.savez(tmp_path / "set.npz", images=images, labels=LABELS)
    assert [entry.path for entry in load_dataset(tmp_path / "set.npz", (8, 8)).skipped] == ["5"]
