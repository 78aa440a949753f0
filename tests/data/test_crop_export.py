import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tdcs_gui import Cancelled, Experiment, load_dataset
from tdcs_gui.api.datasets import open_data
from tdcs_gui.data.crop_export import export_crops, file_names
from tests.support import side_counts, write_faces


@pytest.mark.parametrize("target", ["out", "out.npz", "out.mat"])
def test_exported_crops_open_again(faces, tmp_path, tdcs, target):
    tdcs("crop", faces, tmp_path / target, "--size", "20x16")
    before, after = (load_dataset(path, (20, 16)) for path in (faces, tmp_path / target))
    assert_allclose(after.images, before.images, atol=1e-6)
    assert_array_equal(after.codes, before.codes)


def test_an_export_into_the_dataset_is_refused(faces, tdcs):
    assert "change the dataset" in tdcs.error("crop", faces, faces / "crops")


def test_an_export_into_a_folder_in_use_is_refused(faces, tmp_path, tdcs):
    assert "not empty" in tdcs.error("crop", faces, tmp_path)


def test_an_export_over_its_own_matrix_file_is_refused(faces, tmp_path, tdcs):
    tdcs("crop", faces, tmp_path / "a.npz")
    assert "change the dataset" in tdcs.error("crop", tmp_path / "a.npz", tmp_path / "a.npz")


def test_people_named_like_paths_stay_inside_the_export(faces, tmp_path, tdcs):
    (faces / "list.csv").write_text("path,person\np1/1.png,../../up\np2/1.png,.hidden")
    tdcs("crop", faces / "list.csv", tmp_path / "safe")
    assert len(load_dataset(tmp_path / "safe").people) == 2


@pytest.mark.parametrize("target", ["out", "out.npz", "out.mat"])
def test_exported_crops_keep_names_and_sides(tmp_path, tdcs, target):
    sides = ["train"] * 5 + ["val"] + ["test"] * 2
    write_faces(
        tmp_path / "set", lambda person, shot: f"{sides[shot - 1]}/p{person + 3}/{shot}.png"
    )
    tdcs("crop", tmp_path / "set", tmp_path / target)
    dataset = load_dataset(tmp_path / target)
    assert (dataset.people[0], side_counts(dataset)) == ("p4", (30, 12))


@pytest.mark.parametrize("target", ["out.npz", "out.mat"])
def test_an_earlier_export_is_replaced(faces, tmp_path, tdcs, target):
    tdcs("crop", faces, tmp_path / target, "--size", 8)
    tdcs("crop", faces, tmp_path / target, "--size", 16)
    assert "16×16" in tdcs("info", tmp_path / target).out


def test_an_unrelated_file_is_replaced_only_on_request(faces, tmp_path, tdcs):
    np.savez(tmp_path / "mine.npz", images=np.ones(3), notes=np.ones(3))
    before = (tmp_path / "mine.npz").read_bytes()
    assert "--replace" in tdcs.error("crop", faces, tmp_path / "mine.npz")
    assert (tmp_path / "mine.npz").read_bytes() == before
    tdcs("crop", faces, tmp_path / "mine.npz", "--replace")
    assert len(load_dataset(tmp_path / "mine.npz").images) == 48


@pytest.mark.parametrize("exists", [False, True])
def test_a_cancelled_export_leaves_nothing(faces, tmp_path, exists):
    def cancel_midway(done, total, text):
        if done == 3:
            raise Cancelled

    data, target = open_data(Experiment(faces)), tmp_path / "exports" / "out"
    (target if exists else target.parent).mkdir(parents=True)
    with pytest.raises(Cancelled):
        export_crops(data.collection, data.first, target, cancel_midway)
    assert list(target.parent.rglob("*")) == [target] * exists


def test_names_that_windows_keeps_for_devices_are_changed():
    names = file_names(["Con", "nul.x", "LPT1", "Connor"])
    assert list(names) == ["Con_", "nul_.x", "LPT1_", "Connor"]
