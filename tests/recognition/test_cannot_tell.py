"""A model says "cannot tell" where its thresholds do not apply."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageEnhance

from tdcs_gui import Experiment, InputError, load_dataset, load_model, train_model
from tdcs_gui.recognition.calibration import Impostors
from tdcs_gui.recognition.familiarity import Standing
from tests.benchmarks.other_cameras import DATABASES, faces_of, false_accepts, unchecked
from tests.commands import named
from tests.support import ROOT

SAMPLES = ROOT / "tests" / "samples"


def as_files(location, folder):
    """The faces of a demo set as files, by person and shot from 1."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TDCS_CACHE_DIR", str(folder / "cache"))
        images = load_dataset(location, (96, 96)).images

    def photo(person, shot, change=lambda image: image):
        path = folder / f"{len(list(folder.iterdir()))}.png"
        change(Image.fromarray(np.uint8(images[12 * (person - 1) + shot - 1] * 255))).save(path)
        return path

    return photo


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return as_files(":demo", tmp_path_factory.mktemp("demo"))


@pytest.fixture(scope="module")
def first_demo(tmp_path_factory):
    """The faces on which the sample models were trained."""
    return as_files(":demo-0.1", tmp_path_factory.mktemp("first-demo"))


@pytest.fixture
def faceless(tmp_path):
    random, (rows, columns) = np.random.default_rng(0), np.mgrid[:120, :100]
    pictures = {
        "wall": np.full((120, 100, 3), (210, 180, 140)),
        "black": np.zeros((120, 100, 3)),
        "noise": random.uniform(0, 255, (120, 100, 3)),
        "tiles": ((rows // 15 + columns // 15) % 2)[..., None] * (90, 60, 30) + 80,
    }
    for name, pixels in pictures.items():
        Image.fromarray(np.uint8(pixels)).save(tmp_path / f"{name}.png")
    return [tmp_path / f"{name}.png" for name in pictures]


def green(image):
    return Image.fromarray(np.uint8(np.asarray(image) * (0.5, 1, 0.6)))


def dark(image):
    return ImageEnhance.Brightness(image).enhance(0.4)


@pytest.mark.parametrize("method", ["tdcs-local", "tdcs", "lda", "pca"])
def test_photos_with_no_face_are_nobody(method, faceless):
    model = train_model(Experiment(":demo", [method], size=(16, 16), split="first:4"))
    for photo in faceless:
        found, pair = model.identify(photo, 0.9), model.verify(photo, photo)
        assert (found.person, found.reason) == (None, "no face was found")
        assert not any(match.accepted for match in found.matches)
        assert not pair.same
        assert pair.reason == f"{photo}: no face was found"


@pytest.mark.parametrize("version", [1, 2])
def test_the_command_says_cannot_tell_and_answers_the_other_photos(
    version, first_demo, faceless, tdcs
):
    model, wall = SAMPLES / f"model-v{version}.tdcsmodel", faceless[0]
    photos = (
        wall,
        first_demo(7, 2, lambda image: image.convert("L")),
        first_demo(1, 12, green),
        first_demo(7, 2),
    )
    answers = tdcs.json("identify", model, *photos, "--far", 0.1)
    assert named(answers) == [None, None, None, "synthetic-07"]
    none, (gray,), (unlike,), (known,) = (photo["faces"] for photo in answers["photos"])
    assert (none, known["reason"]) == ([], "")
    assert "it is gray" in gray["reason"] and "unlike" in unlike["reason"]
    assert f"{wall}: cannot tell: no face" in tdcs("identify", model, wall).out
    assert tdcs("verify", model, wall, wall).out.startswith("cannot tell")
    pair = tdcs.json("verify", model, photos[3], wall)
    assert (pair["same"], pair["reason"]) == (False, f"{wall}: no face was found")


def test_a_version_1_model_keeps_its_scores_when_saved_again(first_demo, tmp_path):
    old, photo = load_model(SAMPLES / "model-v1.tdcsmodel"), first_demo(7, 9)
    old.save(tmp_path / "new.tdcsmodel")
    new = load_model(tmp_path / "new.tdcsmodel")
    assert new.identify(photo).to_json() == old.identify(photo).to_json()
    stored = np.load(SAMPLES / "model-v1.tdcsmodel")["arrays/16"]
    distances = np.linalg.norm(stored - new.look_at(photo).features, axis=1)
    assert new.identify(photo).matches[0].score == pytest.approx(distances.min() / new.unit, 1e-4)


def test_dark_strangers_are_not_one_person(demo):
    model = train_model(Experiment(":demo", ["pca"], split="first:6"))
    faces = [(person, model.look_at(demo(person, 12, dark))) for person in range(1, 25)]

    def answers(faces):
        return [model.verify(a, b, 0.05) for (_, a), (_, b) in combinations(faces, 2)]

    assert np.mean([answer.same for answer in answers(unchecked(faces))]) > 0.5
    assert np.mean([answer.same for answer in answers(faces)]) <= 0.1
    assert any("strangers come as close" in answer.reason for answer in answers(faces))


def test_a_photo_with_no_face_is_not_enrolled(first_demo, faceless):
    with pytest.raises(InputError, match=r"wall\.png: no face was found"):
        load_model(SAMPLES / "model-v2.tdcsmodel").enrol("Ann", [first_demo(1, 9), faceless[0]])


def test_an_unlike_photo_is_enrolled_with_a_caution_and_matches_nobody(first_demo, tmp_path, tdcs):
    model = tmp_path / "m.tdcsmodel"
    model.write_bytes((SAMPLES / "model-v2.tdcsmodel").read_bytes())
    assert (
        "never matched: Ann (1 of 1 photo)"
        in tdcs("enrol", model, "Ann", first_demo(1, 12, green)).err
    )
    answers = tdcs.json(
        "identify", model, *(first_demo(p, 12, green) for p in (1, 2, 4)), "--far", 0.5
    )
    assert named(answers) == [None] * 3
    assert all(face["reason"] for photo in answers["photos"] for face in photo["faces"])


def test_the_demo_faces_are_judged_although_the_detector_misses_some(demo):
    model = train_model(Experiment(":demo", split="first:8"))
    reasons = [model.identify(demo(person, 10)).reason for person in range(1, 25)]
    assert reasons.count("") >= 23


def test_a_room_without_its_person_is_nobody(real, tmp_path):
    rooms = real / "georgia_tech/gt_db"
    model = train_model(Experiment(rooms, ["lda"], crops=["none"], split="first:4"))
    empty = Image.open(rooms / "s03/02.jpg")
    empty.paste("gray", (200, 90, 480, 430))
    empty.save(tmp_path / "empty.png")
    assert model.identify(rooms / "s03/02.jpg").person == "s03"
    assert model.identify(tmp_path / "empty.png").reason == "no face was found"


def test_the_rate_holds_for_strangers_from_another_camera(real):
    model = DATABASES["orl"].model("tdcs-local")
    strangers = faces_of(model, DATABASES["gt-crops"].photos(slice(0, 15, 5)))
    assert false_accepts(model, unchecked(strangers), 0.01, 2000)[0] > 0.02
    for far in (0.01, 0.05):
        assert false_accepts(model, strangers, far, 2000).max() <= 2 * far
    own = faces_of(model, DATABASES["orl"].photos(slice(8, None)))
    assert np.mean([bool(face.reason) for _, face in own]) <= 0.05


def test_two_photos_that_are_named_alike_keep_the_whole_threshold(demo, monkeypatch):
    model = train_model(Experiment(":demo", split="first:8"))
    faces = [model.look_at(demo(3, shot)) for shot in (1, 2)]
    whole = model.verify(*faces).threshold
    monkeypatch.setattr(Standing, "tolerance", lambda *_: 0.001)
    assert model.verify(*faces).same
    assert model.verify(*faces).threshold == whole


def test_two_very_dark_photos_gain_nothing_by_being_named_alike(demo):
    model = train_model(Experiment(":demo", split="first:8"))
    faces = [model.look_at(demo(3, shot)) for shot in (1, 2)]
    dark = [replace(face, standing=Standing("", 1, 0.01, -1)) for face in faces]
    assert not model.verify(*dark).same


def test_tightening_follows_the_scale_and_offset_of_the_scores():
    familiarity = train_model(Experiment(":demo", ["pca"], split="first:8")).familiarity
    scores = np.sort(np.random.default_rng(0).normal(1, 0.04, 5000))

    def tightened(scores):
        impostors = Impostors(scores, len(scores), 100)
        return familiarity.tightened(impostors.threshold(0.01), 0.9, impostors.spread)

    assert tightened(scores) < Impostors(scores, 5000, 100).threshold(0.01)
    for scale, offset in ((1, 5), (0.01, 1), (30, 100)):
        expected = scale * tightened(scores) + offset
        assert tightened(scale * scores + offset) == pytest.approx(expected)
