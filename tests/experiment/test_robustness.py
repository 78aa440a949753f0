"""Degraded test images, through the command line and the API."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter
from scipy.spatial.distance import cdist

from tdcs_gui import (
    Experiment,
    Option,
    Scorer,
    SubspaceMethod,
    load_dataset,
    run_experiment,
    run_sweep,
)
from tdcs_gui.core.methods.registry import METHODS
from tdcs_gui.core.methods.tensor_discriminant import TDCS
from tdcs_gui.data.faces.degradations import DEGRADATIONS, degrade, parse_condition
from tests.support import contents, drawn_faces, rates, write_images

FACE = drawn_faces((112, 112), gray=False, people=1, shots=1)[0][0]


def degraded(*texts, pixels=FACE):
    return np.asarray(degrade(Image.fromarray(pixels), parse_condition(texts)), float)


def jpeg(pixels, quality):
    Image.fromarray(pixels).save(file := BytesIO(), "JPEG", quality=quality)
    return np.asarray(Image.open(file))


LITERAL = {
    "cast=0.25": lambda face: face * [1.25, 1, 0.75],
    "exposure=-2": lambda face: 255 * ((face / 255) ** 2.2 / 4) ** (1 / 2.2),
    "blur=3": lambda face: gaussian_filter(face.astype(float), (3, 3, 0), mode="nearest"),
    "resolution=16": lambda face: Image.fromarray(face).resize((16, 16)),
    "jpeg=10": lambda face: jpeg(face, 10),
    "occlusion=0.25": lambda face: face * (np.arange(112) < 84)[:, None, None],
}


@pytest.mark.parametrize("text", LITERAL)
def test_a_degradation_does_what_its_level_says(text):
    assert np.abs(degraded(text) - np.clip(LITERAL[text](FACE), 0, 255)).mean() < 0.5


def test_noise_has_its_stated_deviation():
    gray = np.full((112, 112, 3), 128, np.uint8)
    assert degraded("noise=20", pixels=gray).std() == pytest.approx(20, rel=0.02)


def test_a_level_is_relative_to_the_face():
    large = np.asarray(Image.fromarray(FACE).resize((336, 336)))
    blurred = Image.fromarray(np.uint8(degraded("blur=4", pixels=large))).resize((112, 112))
    assert np.abs(blurred - degraded("blur=4")).mean() < 1


@pytest.fixture
def drawn(tmp_path):
    write_images(tmp_path / "drawn", "{}/{}.png".format, drawn_faces((48, 48), gray=False)[0])
    return tmp_path / "drawn"


@pytest.mark.parametrize("text", ["resolution=8", "cast=0.3", "occlusion=0.5", "jpeg=5"])
def test_degrading_equals_a_run_on_test_files_that_were_degraded(drawn, text):
    spec = {"methods": ["tdcs:dims=6x6", "raw"], "size": (24, 24), "split": "first:3"}
    before = contents(drawn)
    run = run_experiment(Experiment(drawn, degrade=[text], **spec))
    assert contents(drawn) == before
    for file in drawn.glob("*/[456].png"):
        degrade(Image.open(file), parse_condition([text])).save(file)
    for found, wanted in zip(
        run.results, run_experiment(Experiment(drawn, **spec)).results, strict=True
    ):
        assert (found.rank1, found.eer) == pytest.approx((wanted.rank1, wanted.eer))


def test_neither_the_fit_nor_a_search_sees_a_degraded_image(tdcs, faces):
    arguments = "run", faces, "-m", "tdcs:dims=2..8..2", "--split", "kfold:3"
    clean, spoiled = (
        tdcs.json(*arguments, *more)["results"][0] for more in ([], ["--degrade", "occlusion=0.9"])
    )
    assert all(clean[key] == spoiled[key] for key in ("chosen", "criterion", "color_matrix"))
    assert spoiled["rank1"] < clean["rank1"] - 0.3


def test_a_level_of_zero_changes_nothing(tdcs, faces):
    clean, idle = (tdcs.json("run", faces, *more) for more in ([], ["--degrade", "blur=0,cast=0"]))
    assert rates(clean["results"]) == rates(idle["results"])


@pytest.mark.parametrize("name", DEGRADATIONS)
def test_a_sweep_equals_separate_runs(drawn, name):
    levels = DEGRADATIONS[name].usual_levels.split("/")[:3]
    spec = {"methods": ["2dlda:space=rgb"], "split": "random:3", "repeats": 2}
    sweep = run_sweep(Experiment(drawn, over=[f"{name}={'/'.join(levels)}"], measure="eer", **spec))
    runs = (run_experiment(Experiment(drawn, degrade=[f"{name}={own}"], **spec)) for own in levels)
    assert sweep.means()[0] == pytest.approx([run.results[0].eer for run in runs])


def test_a_sweep_fits_once_for_all_levels(faces, monkeypatch):
    fits, fit = [], TDCS._fit
    monkeypatch.setattr(TDCS, "_fit", lambda *given: fits.append(1) or fit(*given))
    sweep = run_sweep(Experiment(faces, ["tdcs"], over=["resolution=4..16..4", "cast=0/0.2"]))
    assert len(fits) == 1
    assert not np.isnan(sweep.scores).any()


def test_a_robustness_report_shows_sample_faces_and_claims_no_optimism(tdcs, faces, tmp_path):
    tdcs("sweep", faces, "-m", "lda", "--over", "blur=0/4", "--report", tmp_path / "r.html")
    text = (tmp_path / "r.html").read_text("utf-8")
    assert text.index("Robustness to blur") < text.index("Sample test faces")
    assert "optimistic" not in text


def test_a_network_sees_the_degraded_faces(faces, network):
    spec = Experiment(faces, ["deep"], crops=["none"], network=network, over=["occlusion=0/0.95"])
    clean, covered = run_sweep(spec).means()[0]
    assert covered < clean - 0.3


def test_a_scorer_of_your_own_gets_degraded_probes_and_a_clean_gallery(faces, monkeypatch):
    class Euclid(Scorer):
        title = "Euclid"

        def distances(self, dataset, probes, gallery):
            rows = dataset.images.reshape(len(dataset.images), -1)
            return cdist(rows[probes], rows[gallery])

    monkeypatch.setitem(METHODS, "euclid", Euclid)
    own, raw = run_experiment(Experiment(faces, ["euclid", "raw"], degrade=["cast=0.5"])).results
    assert own.eer == pytest.approx(raw.eer)
    assert own.eer > run_experiment(Experiment(faces, ["euclid"])).results[0].eer


def test_a_plug_ins_own_option_keeps_its_axis(faces, monkeypatch):
    class Coarse(SubspaceMethod):
        title, options = "Coarse", (Option("blur", "Pixels skipped", "int", ""),)

        def __init__(self, blur=1):
            self.blur = blur

        def _fit(self, images, classes, context):
            pass

        def _transform(self, images):
            return images[:, :: self.blur, :: self.blur].reshape(len(images), -1)

    monkeypatch.setitem(METHODS, "coarse", Coarse)
    sweep = run_sweep(Experiment(faces, ["coarse"], over=["blur=16"], measure="eer"))
    assert (
        sweep.means()[0, 0] == run_experiment(Experiment(faces, ["coarse:blur=16"])).results[0].eer
    )
    assert sweep.samples is None


def test_exported_scores_are_those_of_the_degraded_images(tdcs, faces, tmp_path):
    tdcs("run", faces, "-m", "raw", "--degrade", "exposure=-4", "--export", tmp_path / "all")
    saved = np.load(next((tmp_path / "all").glob("scores-*.npz")))
    assert saved["test_features"].mean() < 0.4 * load_dataset(faces).images.mean()
    assert saved["scores"] == pytest.approx(
        cdist(saved["test_features"], saved["train_features"]), rel=1e-4
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("fog=1", "no degradation “fog”"),
        ("occlusion=40", "at least 0 and below 1"),
        ("resolution", "whole number"),
        ("noise=nan", "must be a number"),
        ("blur=1,blur=2", "given twice"),
    ],
)
def test_a_faulty_degradation_is_refused(tdcs, faces, text, cause):
    assert cause in tdcs.error("run", faces, "--degrade", text)


def test_gray_images_take_no_cast(tdcs, tmp_path):
    write_images(tmp_path, "{}/{}.png".format, drawn_faces()[0])
    assert "images are gray" in tdcs.error("run", tmp_path, "--degrade", "cast=0.2")
