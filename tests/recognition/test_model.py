import shutil

import numpy as np
import pytest
from PIL import Image

from tdcs_gui import Experiment, load_model, train_model
from tdcs_gui.cli.main import main
from tdcs_gui.recognition.model import VERSION
from tests.benchmarks.promised_far import measure
from tests.commands import named
from tests.support import ROOT, write_faces


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    """Thirty people to train on. Two more, p31 and p32, lie beside their folder."""
    folder = write_faces(tmp_path_factory.mktemp("people") / "known", people=32, noise=0.06)
    for name in ("p31", "p32"):
        shutil.move(folder / name, folder.parent / name)
    return folder


@pytest.fixture
def stranger(people):
    return people.parent / "p31"


@pytest.fixture
def other_stranger(people):
    return people.parent / "p32"


@pytest.fixture(scope="module")
def trained(people):
    path = people.parent / "m.tdcsmodel"
    assert main(["train", str(people), str(path), "-m", "tdcs", "--split", "first:7"]) == 0
    return path


@pytest.fixture
def model(trained, tmp_path):
    """A copy, which a test may change."""
    return shutil.copyfile(trained, tmp_path / trained.name)


def test_training_warns_that_the_model_holds_face_data(people, tmp_path, tdcs):
    model = tmp_path / "m.tdcsmodel"
    assert "holds face data" in tdcs("train", people, model, "-m", "tdcs", "--split", "first:7").err


def test_identify_names_a_known_person_and_no_stranger(model, people, stranger, tdcs):
    found = tdcs.json("identify", model, people / "p3/8.png", stranger / "1.png", "--top", 3)
    assert (named(found), len(found["photos"][0]["faces"][0]["matches"])) == (["p3", None], 3)
    assert "unknown" in tdcs("identify", model, stranger / "1.png").out


def test_the_command_and_the_api_identify_alike(model, people, tdcs):
    (known,) = tdcs.json("identify", model, people / "p3/8.png", "--top", 3)["photos"]
    assert known["faces"] == [load_model(model).identify(people / "p3/8.png", top=3).to_json()]


def test_verify_accepts_two_photos_of_one_stranger(model, stranger, tdcs):
    assert tdcs.json("verify", model, stranger / "1.png", stranger / "2.png")["same"]


def test_verify_does_not_accept_two_strangers(model, stranger, other_stranger, tdcs):
    assert "not shown" in tdcs("verify", model, stranger / "1.png", other_stranger / "1.png").out


def test_enrolling_makes_only_that_stranger_known(model, stranger, other_stranger, tdcs):
    tdcs("enrol", model, "=New", stranger / "1.png", stranger / "2.png")
    found = tdcs.json("identify", model, stranger / "3.png", other_stranger / "1.png")
    assert named(found) == ["=New", None]


def test_a_rate_too_small_to_vouch_for_is_raised_and_that_is_said(model, stranger, tdcs):
    tdcs("enrol", model, "=New", stranger / "1.png", stranger / "2.png")
    assert "too few to vouch" in tdcs("identify", model, stranger / "3.png", "--far", 1e-6).err
    (photo,) = tdcs.json("identify", model, stranger / "3.png", "--far", 1e-6)["photos"]
    assert photo["faces"][0]["far"] > 1 / 30


def test_a_rate_above_one_is_refused(model, stranger, tdcs):
    assert "a fraction" in tdcs.error("identify", model, stranger / "3.png", "--far", 5)


def test_thresholds_tighten_as_the_gallery_grows(people, stranger):
    model, photo = train_model(Experiment(people, ["lda"])), people / "p1/1.png"
    larger = model.enrol("new", [stranger / "1.png"])
    thresholds = [
        m.identify(photo, far).matches[0].threshold
        for m, far in ((model, 0.4), (larger, 0.4), (model, 0.05))
    ]
    assert thresholds[0] > thresholds[1] > thresholds[2]
    assert len(model.people) == 30


def test_a_model_is_not_written_over_a_photo(people, tdcs):
    photo = people / "p1/1.png"
    assert "must end in .tdcsmodel" in tdcs.error("train", people, photo)


def test_a_model_needs_four_people(tmp_path, tdcs):
    model = tmp_path / "m.tdcsmodel"
    assert "at least 4 people" in tdcs.error(
        "train", write_faces(tmp_path / "few", people=3), model
    )


def test_a_model_is_trained_with_a_searched_option(people, tmp_path, tdcs):
    tdcs("train", people, tmp_path / "m.tdcsmodel", "-m", "tdcs:dims=3..5")
    assert load_model(tmp_path / "m.tdcsmodel").title.startswith("TDCS")


def test_a_missing_photo_is_refused(model, tmp_path, tdcs):
    assert "cannot be read" in tdcs.error("identify", model, tmp_path / "none.png")


def test_a_cut_model_is_refused(model, people, tdcs):
    photo = people / "p1/1.png"
    model.write_bytes(model.read_bytes()[:-200])
    assert "cut short" in tdcs.error("identify", model, photo)


def test_a_project_is_not_taken_for_a_model(people, tdcs):
    photo = people / "p1/1.png"
    assert "not a TDCS Studio model" in tdcs.error(
        "identify", ROOT / "tests/samples/project-v1.tdcs", photo
    )


@pytest.mark.parametrize("framing", ["official boxes", "aligned", "ready-made crops"])
def test_a_raw_photo_is_cropped_as_the_training_images_were(
    real, georgia, yunet, tmp_path, framing
):
    originals = real / "georgia_tech/gt_db"
    options = {
        "official boxes": {"dataset": originals, "boxes": real / "georgia_tech/labels"},
        "aligned": {
            "dataset": originals,
            "crops": ["align"],
            "detector_model": shutil.copy(yunet, tmp_path),
        },
        "ready-made crops": {"dataset": georgia},
    }[framing]
    train_model(Experiment(**options, split="first:8")).save(tmp_path / "m.tdcsmodel")
    (tmp_path / yunet.name).unlink(missing_ok=True)
    model = load_model(tmp_path / "m.tdcsmodel")
    names = [f"s{person:02}" for person in range(1, 21)]
    assert (
        np.mean(
            [
                model.identify(originals / name / "12.jpg").matches[0].person == name
                for name in names
            ]
        )
        >= 0.85
    )
    Image.open(originals / "s01/12.jpg").crop((0, 0, 170, 260)).save(tmp_path / "room.png")
    assert model.identify(tmp_path / "room.png").reason == "no face was found"


def test_the_promised_rate_holds_for_people_outside_the_gallery(georgia):
    runs = [measure(georgia, "tdcs-local", 0.05, seed) for seed in range(3)]
    for name in ("identify FAR", "after enrolling", "verify FAR"):
        assert np.mean([run[name] for run in runs]) <= 0.05, name
    assert np.mean([run["trained named"] for run in runs]) >= 0.9
    assert np.mean([run["verify TAR"] for run in runs]) >= 0.7


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_the_sample_of_each_format_version_still_recognises(version, tmp_path, tdcs):
    tdcs("crop", ":demo-0.1", tmp_path / "demo", "--size", "96")
    model = load_model(ROOT / "tests" / "samples" / f"model-v{version}.tdcsmodel")
    assert (len(model.people), model.people[-1]) == (25, "Enrolled")
    found = model.identify(tmp_path / "demo/synthetic-07/synthetic-07_02.png", 0.1)
    assert found.person == "synthetic-07"
    assert found.matches[0].score < 0.1
