"""`--split open:N`, against a literal reading of the definitions."""

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.distance import cdist

from tdcs_gui import Experiment, load_dataset, run_experiment
from tests.support import write_faces


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_faces(tmp_path_factory.mktemp("open"), people=16, shots=8, noise=0.4)


@pytest.fixture(scope="module")
def run(folder):
    return run_experiment(Experiment(folder, ["raw"], split="open:5"))


def literal_rates(run, folder):
    """FPIR and DIR at every threshold."""
    faces, split = load_dataset(folder), run.first_split
    rows = faces.images.reshape(len(faces.images), -1)
    scores, enrolled = cdist(rows[split.probes], rows[split.gallery]), faces.labels[split.gallery]
    for threshold in [0, *scores.min(axis=1)]:
        mated, strangers = [], []
        for own, person in zip(scores, faces.labels[split.probes], strict=True):
            answer = enrolled[own.argmin()] if own.min() <= threshold else None
            if person in enrolled:
                mated.append(answer == person)
            else:
                strangers.append(answer is not None)
        yield np.mean(strangers), np.mean(mated)


def test_strangers_are_in_neither_the_gallery_nor_the_training(run, folder):
    labels, split = load_dataset(folder).labels, run.first_split
    strangers = set(labels) - set(labels[split.gallery]) - set(labels[split.fit])
    assert len(strangers) == 5
    assert np.isin(labels[split.probes], list(strangers)).sum() == 5 * 8


def test_the_curve_is_the_best_dir_within_each_fpir(run, folder):
    points, found = list(literal_rates(run, folder)), run.to_json()["results"][0]["open_set"]
    expected = [max(rate for at, rate in points if at <= fpir + 1e-12) for fpir in found["fpir"]]
    assert found["dir"] == pytest.approx(expected)
    assert expected[0] < expected[-1] == pytest.approx(run.results[0].rank1)
    assert (found["mated_probes"], found["non_mated_probes"]) == (44, 40)
    assert found["fnir_at_fpir"]["0.1"] == pytest.approx(1 - expected[4])


def test_an_fpir_that_so_few_strangers_cannot_resolve_has_no_rate(run):
    assert run.results[0].dir_at(0.01) is None
    assert "too few probes" in str(run)


def test_a_sweep_ranks_only_the_enrolled(tdcs, run, folder):
    swept = tdcs.json("sweep", folder, "-m", "raw", "--split", "open:5", "--over", "blur=0")
    assert swept["results"][0]["rank1"] == pytest.approx([run.results[0].rank1])


def test_the_report_has_the_curve(tdcs, folder, tmp_path):
    tdcs(
        "run",
        folder,
        "-m",
        "pca",
        "--split",
        "open:5",
        "--repeats",
        "2",
        "--report",
        tmp_path / "r.html",
    )
    assert "identification rate. Curves are means" in (tmp_path / "r.html").read_text("utf-8")


def test_two_people_must_stay_enrolled(tdcs, folder):
    assert "at most 14 can be kept out" in tdcs.error("run", folder, "--split", "open:15")


def test_a_photo_with_no_face_is_a_failure_to_acquire(tdcs, photos, yunet):
    Image.new("RGB", (320, 240), "gray").save(photos / "s01" / "wall.jpg")
    (photos / "s02" / "broken.jpg").write_bytes(b"")
    arguments = "run", photos, "-m", "raw", "--split", "open:1", "--detector-model", yunet
    assert tdcs.json(*arguments)["failures_to_acquire"] == {"images": 1, "rate": 1 / 13}
    header, row = tdcs(*arguments).out.splitlines()[2:4]
    assert row[: header.index("FTA (%)") + 7].endswith(" 7.7")
