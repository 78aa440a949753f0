"""Every face in photos, folders, videos, arrays and Pillow images."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image, ImageOps

from tdcs_gui import InputError, load_model
from tdcs_gui.api.models import identify_files
from tdcs_gui.cli.main import main
from tdcs_gui.data.faces.boxes import centre_of
from tdcs_gui.data.faces.detection import make_detector, read_model
from tdcs_gui.data.images.video import open_video
from tdcs_gui.recognition.photos import picture_of
from tests.manuals import code_blocks, run_examples
from tests.support import ROOT
from tests.videos import LEFT, RATE, RIGHT, actor, frames, make_show, pose, write_video


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    return make_show(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def model(show):
    return load_model(show.model)


def people_in(photo):
    return [face["person"] for face in photo["faces"]]


def test_each_face_gets_a_name_a_score_and_a_box(show, tdcs):
    (photo,) = tdcs.json("identify", show.model, show.photo)["photos"]
    assert (photo["path"], photo["error"], people_in(photo)) == (
        str(show.photo),
        None,
        [LEFT, RIGHT],
    )
    for seat, face in enumerate(photo["faces"]):
        assert abs(centre_of(face["box"]) - complex(*pose(seat, 0)[0])) < 12
        assert (face["score"], face["doubt"]) == (face["matches"][0]["score"], "")


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_turned_photo_is_set_upright_and_its_boxes_are_its_own(show, model, turn):
    image = Image.open(show.photo).reduce(2).rotate(turn, expand=True)
    faces = model.faces_in(image)
    assert [model.identify(face).person for face in faces] == [LEFT, RIGHT]
    assert faces[0].turn == 360 - turn
    marker = Image.new("L", (320, 240))
    marker.putpixel(tuple(round(value / 2) for value in pose(0, 0)[0]), 255)
    assert abs(centre_of(faces[0].box) - centre_of(marker.rotate(turn, expand=True).getbbox())) < 8


def test_yunet_finds_a_real_photo_that_lies_on_its_side(real, yunet):
    detector = make_detector(read_model(yunet))
    for path in (real / "georgia_tech/gt_db/s17/01.jpg", real / "fei/12-05.jpg"):
        turned = (picture_of(Image.open(path).rotate(turn, expand=True)) for turn in (0, 90, 180))
        assert list(map(detector.turn_of, turned)) == [0, 270, 180]


def test_the_face_at_the_centre_is_meant_even_beside_a_larger_one(show):
    photo = Image.new("RGB", (480, 240), "gray")
    photo.paste(Image.open(show.portrait(LEFT)).resize((200, 200)), (-15, 20))
    photo.paste(Image.open(show.portrait(RIGHT)).resize((100, 100)), (190, 70))
    found = make_detector().detect(picture_of(photo), with_eyes=False)
    assert abs(centre_of(found.box) - (240 + 120j)) < 15
    assert "several faces" in found.doubt


def test_folders_and_wildcards_give_their_photos_in_natural_order(show, tmp_path, tdcs):
    (tmp_path / "a [1]/deep").mkdir(parents=True)
    names = "2.png", "10.PNG", "deep/3.png", ".hidden.png", "notes.txt"
    files = [str(shutil.copy(show.portrait(LEFT), tmp_path / "a [1]" / name)) for name in names]
    for text, wanted in ((tmp_path / "a [1]", files[:3]), (tmp_path / "*/?.png", files[:1])):
        photos = tdcs.json("identify", show.model, text)["photos"]
        assert [(photo["path"], people_in(photo)) for photo in photos] == [
            (f, [LEFT]) for f in wanted
        ]


def test_a_bad_file_spoils_no_other_answer(show, tmp_path, tdcs):
    (tmp_path / "cut.png").write_bytes(show.photo.read_bytes()[:300])
    (tmp_path / "cut.avi").write_bytes(show.video.read_bytes()[:300])
    bad = [tmp_path / name for name in ("cut.png", "cut.avi", "missing.jpg", "*.gif")]
    photos = tdcs.json("identify", show.model, *bad, show.portrait(LEFT))["photos"]
    assert list(map(people_in, photos)) == [[], [], [], [], [LEFT]]
    causes = "damaged image", "not a video", "cannot be read", "no photo matches"
    assert all(
        photo["error"].startswith(cause) for photo, cause in zip(photos, causes, strict=False)
    )
    printed = tdcs("identify", show.model, bad[0], show.portrait(LEFT))
    assert LEFT in printed.out and f"{bad[0]}: damaged image" in printed.err


def test_with_no_readable_file_the_json_is_printed_and_the_command_fails(show, tmp_path, capsys):
    assert main(["identify", str(show.model), str(tmp_path / "none.png"), "--json"]) == 2
    assert json.loads(capsys.readouterr().out)["photos"][0]["error"]


def test_a_video_gives_one_answer_for_each_stay_of_a_face(show, model, tmp_path):
    left, right = (actor(name, [show.portrait(name)]) for name in (LEFT, RIGHT))
    video = tmp_path / "été 100%d.avi"
    shutil.move(write_video(tmp_path / "v.avi", frames([[left], [right]], 1)), video)
    (answer,) = identify_files(model, video)
    first, second = answer.faces
    assert (answer.error, first.person, second.person) == (None, LEFT, RIGHT)
    assert first.seconds + second.seconds == pytest.approx((0, 1, 1, 2), abs=0.45)


def test_a_video_that_is_cut_short_keeps_its_answers_and_says_so(show, tmp_path, tdcs):
    content = show.video.read_bytes()
    (tmp_path / "cut.avi").write_bytes(content[: len(content) // 4])
    (video,) = tdcs.json("identify", show.model, tmp_path / "cut.avi")["photos"]
    assert set(people_in(video)) == {LEFT, RIGHT} and "cut short" in video["error"]


def test_a_playlist_is_not_followed(show, model, tmp_path):
    shutil.copy(show.video, tmp_path / "other.avi")
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile other.avi\n")
    assert "not a video" in identify_files(model, tmp_path / "list.mp4")[0].error


def test_frames_that_are_late_are_dropped(show):
    with open_video(show.video) as video:
        assert [video.read(late).seconds for late in (0, 0, 1.01)] == pytest.approx(
            [0, 1 / RATE, 1]
        )


@pytest.mark.parametrize(
    "form",
    [
        Image.open,
        lambda path: Image.open(path).convert("RGBA"),
        lambda path: np.asarray(Image.open(path)),
        lambda path: np.asarray(Image.open(path), int),
        lambda path: np.asarray(Image.open(path)) / 255,
    ],
)
def test_images_and_arrays_score_as_their_files_do(show, model, form):
    path = show.portrait(LEFT)
    assert model.identify(form(path)).score == pytest.approx(model.identify(path).score)


def test_a_pillow_image_is_turned_by_its_exif_tag(show):
    upright = Image.open(show.portrait(LEFT))
    stored = upright.rotate(90)
    stored.getexif()[0x0112] = 6
    assert picture_of(stored).load().tobytes() == ImageOps.exif_transpose(stored).tobytes()
    assert picture_of(stored).load().tobytes() == upright.tobytes()


@pytest.mark.parametrize(
    ("photo", "cause"),
    [
        (np.zeros((3, 40, 40), np.uint8), "H×W×3"),
        (np.full((40, 40, 3), 200.0), "floats from 0 to 1"),
        (np.full((40, 40), np.nan), "floats from 0 to 1"),
        (7, "a path, a Pillow image or an array"),
    ],
)
def test_pixels_in_another_form_are_refused(model, photo, cause):
    with pytest.raises(InputError, match=cause):
        model.identify(photo)


def test_train_prints_json(faces, tmp_path, tdcs):
    printed = tdcs.json("train", faces, tmp_path / "m.tdcsmodel", "-m", "pca")
    assert (printed["images"], printed["people"]) == (48, 6)
    assert printed["lowest_far"]["identify"] == load_model(printed["model"]).lowest_far()


def test_the_examples_of_the_manual_run(tmp_path, monkeypatch, tdcs):
    monkeypatch.chdir(tmp_path)
    blocks = code_blocks((ROOT / "docs/recognition.md").read_text("utf-8"))
    assert [language for language, _ in blocks] == ["sh", "python"]
    run_examples(blocks, tdcs)
