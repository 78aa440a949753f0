"""“Does colour help here?” and “Is it the face?”, on faces whose answers are known."""

import shlex

import numpy as np
import pytest
from PIL import Image

from tdcs_gui import Experiment, ask, run_experiment
from tests.support import drawn_faces, write_images

PEOPLE, SHOTS = 12, 12


def written(folder, images):
    pixels = np.uint8(np.clip(images, 0, 255))
    large = [
        np.asarray(Image.fromarray(image).resize((32, 32), Image.Resampling.NEAREST))
        for image in pixels
    ]
    write_images(folder, "{}/{}.png".format, large, SHOTS)
    return folder


def per_person(random, shape, spread):
    return np.repeat(random.normal(0, spread, (PEOPLE, *shape)), SHOTS, axis=0)


def test_colour_helps_where_only_hue_tells_people_apart(tmp_path):
    random = np.random.default_rng(0)
    hues = per_person(random, (4, 4, 1), 12) * [1, -0.299 / 0.587, 0]
    folder = written(tmp_path, 128 + hues + random.normal(0, 6, (PEOPLE * SHOTS, 4, 4, 3)))
    found = ask("colour", Experiment(folder, ["2dlda:dims=4x4"], crops=["none"]))
    assert found.verdict == "Colour helps"
    assert found.answer.startswith("Colour helps at every level")


def test_colour_hurts_under_a_cast_where_gray_is_enough(tmp_path):
    random = np.random.default_rng(0)
    tints = per_person(random, (1, 1, 3), 12)
    faces = 128 + per_person(random, (4, 4, 1), 5) + tints - tints @ [[0.299], [0.587], [0.114]]
    folder = written(tmp_path, faces + random.normal(0, 2, (PEOPLE * SHOTS, 4, 4, 3)))
    found = ask("colour", Experiment(folder, ["raw"], crops=["none"]))
    assert found.verdict == "Colour hurts"
    assert found.answer.startswith("Colour hurts at a cast of")


def test_the_rates_are_those_of_separate_runs_beside_the_network(faces, network):
    spec = {"crops": ["none"], "network": network}
    (table,) = ask("colour", Experiment(faces, ["2dlda"], **spec)).tables
    methods = ["2dlda:space=gray", "2dlda:space=rgb", "2dlda:space=tdcs", "deep"]
    run = run_experiment(Experiment(faces, methods, degrade=["cast=0.3"], **spec))
    (row,) = (row for row in table.rows if row[0] == "cast=0.3")
    assert [cell.value for cell in row[1:5]] == pytest.approx([100 * r.rank1 for r in run.results])


def test_the_reports_command_gives_the_same_answer(tdcs, faces, tmp_path):
    found = tdcs.json("ask", "colour", faces, "-m", "2dlda", "--report", tmp_path / "r.html")
    assert found["answer"] in (tmp_path / "r.html").read_text("utf-8")
    command = Experiment(**found["settings"]).as_command(question="colour")
    assert tdcs.json(*shlex.split(command)[1:])["tables"] == found["tables"]


@pytest.mark.parametrize(
    ("place", "verdict"),
    [(np.s_[:, :1, :1], "Not only the middle"), (np.s_[:, 3:5, 3:5], "It is the middle")],
)
def test_blanking_tells_the_corner_from_the_middle(tmp_path, place, verdict):
    random = np.random.default_rng(0)
    images = random.normal(128, 4, (PEOPLE * SHOTS, 8, 8, 3))
    images[place] += per_person(random, (8, 8, 3), 50)[place]
    found = ask("face", Experiment(written(tmp_path, images), ["raw"], crops=["none"]))
    assert found.verdict == verdict
    assert found.tables[0].rows[0][1].value > 95


def test_georgia_techs_rooms_give_its_people_away(photos, yunet):
    found = ask("face", Experiment(photos, ["raw"], detector_model=yunet))
    label, _, blanked, *_ = found.tables[0].rows[-1]
    assert (label, blanked.value) == ("Raw pixels, whole photos", 100)
    (_, photo), (_, hidden), *_ = found.blocks[-1].rows[0]
    assert 0.05 < np.all(hidden == 128, axis=2).mean() < 0.3
    assert np.abs(photo[:, :10].astype(int) - hidden[:, :10]).mean() < 1


@pytest.mark.parametrize("detector", ["cascades", "yunet"])
def test_crops_that_are_all_face_have_no_surroundings(real, yunet, detector):
    model = yunet if detector == "yunet" else detector
    found = ask("face", Experiment(real / "mat/YaleB_32x32.mat", ["raw"], detector_model=model))
    assert "The face fills the crops" in found.answer


def test_a_question_that_does_not_apply_is_refused(tdcs, faces, tmp_path):
    write_images(tmp_path / "gray", "{}/{}.png".format, drawn_faces()[0])
    assert "no colour to try" in tdcs.error("ask", "colour", tmp_path / "gray")
    assert "can also see gray" in tdcs.error("ask", "colour", faces, "-m", "tdcs")
    assert "no question “why”" in tdcs.error("ask", "why", faces)
