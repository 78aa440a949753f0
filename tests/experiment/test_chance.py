"""With the labels shuffled, no protocol may find anything."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tdcs_gui import Experiment, load_dataset, run_experiment
from tdcs_gui.data.protocols.registry import PROTOCOLS

PEOPLE, SHOTS = 24, 12
SPLITS = [
    "first:6", "random:6", "kfold:3", "loo", "shots:1-4/7-12", "people:12", "open:8",
    "groups:name1=a/b", "folders", "pairs:{root}/pairs.csv",
]  # fmt: skip


def name(row):
    person, shot = divmod(row, SHOTS)
    return f"{'train' if shot < 6 else 'test'}/p{person}/{'ab'[shot % 2]}_{shot + 1}.png"


@pytest.fixture(scope="module")
def shuffled(tmp_path_factory):
    root, random = tmp_path_factory.mktemp("shuffled"), np.random.default_rng(0)
    images = random.permutation(load_dataset(":demo", (12, 12)).images)
    for row, image in enumerate(images):
        (path := Path(root, "faces", name(row))).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(np.uint8(255 * image)).save(path)
    first = np.repeat(np.arange(len(images)), 2)
    same = first // SHOTS * SHOTS + (first + 1) % SHOTS
    second = np.where(np.arange(len(first)) % 2, same, (first + SHOTS) % len(images))
    rows = (
        f"{name(a)},{name(b)},{a // SHOTS == b // SHOTS}"
        for a, b in zip(first, second, strict=True)
    )
    (root / "pairs.csv").write_text("\n".join(rows))
    return root


def test_every_protocol_is_tried():
    assert {split.partition(":")[0] for split in SPLITS} == set(PROTOCOLS)


def assert_at_chance(run):
    for result in run.results:
        assert result.eer == pytest.approx(0.5, abs=0.07)
        if result.is_ranked:
            chance, probes = (
                1 / result.trials[0].evaluation.people,
                sum(map(len, run.tested_people)),
            )
            assert result.rank1 < chance + 3.3 * np.sqrt(chance / probes)
        else:
            assert result.accuracy == pytest.approx(0.5, abs=0.07)
        assert (result.dir_at(0.1) or 0) < 0.05


@pytest.mark.parametrize("split", SPLITS)
def test_a_protocol_scores_at_chance(shuffled, split):
    methods = ["lda:pca=N-C" if split != "loo" else "lda:pca=20", "raw"]
    assert_at_chance(
        run_experiment(
            Experiment(
                shuffled / "faces", methods, (12, 12), split.format(root=shuffled), crops=["none"]
            )
        )
    )


@pytest.mark.parametrize("role", ["same-people", "other-people"])
def test_another_database_scores_at_chance(shuffled, role):
    train, test = (shuffled / "faces" / side for side in ("train", "test"))
    spec = Experiment(
        train, ["tdcs"], (12, 12), test=test, crops=["none"], roles=[f"shared-names={role}"]
    )
    assert_at_chance(run_experiment(spec))
