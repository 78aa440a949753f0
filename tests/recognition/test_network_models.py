"""Saved models that hold a network."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from tdcs_gui import Experiment, InputError, SubspaceMethod, load_model, train_model
from tdcs_gui.core.methods.registry import METHODS
from tdcs_gui.data.images.crops import NO_FACE
from tdcs_gui.recognition.familiarity import GRAY
from tests.commands import named


def test_a_model_needs_no_other_file_and_holds_the_weights_once(faces, network, tmp_path, tdcs):
    path, weights = tmp_path / "m.tdcsmodel", network.read_bytes()
    options = "--crop=none", "--network-preset=arcface", "--preprocess=standardize"
    tdcs("train", faces, path, "-mdeep", "--network", network, *options)
    network.unlink()
    tdcs("enrol", path, "Twin", faces / "p2/1.png")
    assert path.read_bytes().count(weights) == 1
    model = load_model(path)
    assert_allclose(model.look_at(faces / "p1/1.png").features, model.features[:1], atol=1e-6)
    assert named(tdcs.json("identify", path, faces / "p3/2.png")) == ["p3"]


class Both(SubspaceMethod):
    """The pixels and the embedding, side by side."""

    title, summary = "Both", "Needs the network as well as the usual crop."
    needs_network = True

    def _fit(self, images, classes, context):
        self.mean_ = images.mean(axis=0)

    def describe(self, faces):
        pixels = (faces.images - self.mean_).reshape(len(faces), -1)
        return np.hstack([pixels, faces.embeddings / 255])


def test_a_method_may_need_the_network_and_the_usual_crop(faces, network, tmp_path, monkeypatch):
    monkeypatch.setitem(METHODS, "both", Both)
    spec = Experiment(faces, ["both"], (12, 10), crops=["none"], network=network)
    train_model(spec).save(tmp_path / "m.tdcsmodel")
    model = load_model(tmp_path / "m.tdcsmodel")
    assert_allclose(model.look_at(faces / "p1/1.png").features, model.features[:1], atol=1e-5)
    Image.open(faces / "p1/1.png").convert("L").save(tmp_path / "gray.png")
    assert model.identify(tmp_path / "gray.png").reason == GRAY


@pytest.mark.parametrize("damage", ["no network", "cut short"])
def test_a_model_with_a_damaged_network_is_refused(faces, network, tmp_path, damage):
    model = train_model(Experiment(faces, ["deep"], crops=["none"], network=network))
    held = replace(model.network, weights=model.network.weights[:-30])
    replace(model, network=held if damage == "cut short" else None).save(tmp_path / "m.tdcsmodel")
    with pytest.raises(InputError, match="damaged"):
        load_model(tmp_path / "m.tdcsmodel")


@pytest.fixture(scope="module")
def model(real, yunet, resnet, tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    for file in real.glob("georgia_tech/gt_db/s0[1-8]/0[1-3].jpg"):
        (folder / file.parent.name).mkdir(exist_ok=True)
        shutil.copyfile(file, folder / file.parent.name / file.name)
    return train_model(Experiment(folder, ["deep"], network=resnet, detector_model=yunet))


def test_a_new_photo_is_aligned_as_in_training(model, real):
    face = model.look_at(real / "georgia_tech/gt_db/s01/01.jpg")
    assert_allclose(face.features, model.features[:1], atol=2e-3)
    assert model.identify(real / "georgia_tech/gt_db/s04/09.jpg").person == "s04"


def test_gray_photos_from_another_camera_are_judged(model, real, tmp_path):
    for name in ("1-11", "1-12", "2-11"):
        Image.open(real / f"fei/{name}.jpg").convert("L").save(tmp_path / f"{name}.png")
    enrolled = model.enrol("New", [tmp_path / "1-11.png"])
    answers = [enrolled.identify(tmp_path / f"{name}.png") for name in ("1-12", "2-11")]
    assert [(answer.person, answer.reason) for answer in answers] == [("New", ""), (None, "")]
    assert model.verify(tmp_path / "1-11.png", tmp_path / "1-12.png").same


def test_it_cannot_tell_where_there_is_no_face(model, tmp_path):
    Image.fromarray(np.tile(np.arange(200, dtype=np.uint8), (200, 1))).save(tmp_path / "wall.png")
    answer = model.verify(tmp_path / "wall.png", tmp_path / "wall.png")
    assert not answer.same
    assert NO_FACE in answer.reason
