"""Two sources that have the same names for the same people, or for strangers."""

import shutil

import numpy as np
import pytest

from tdcs_gui import load_dataset
from tests.support import write_faces


def two_folders(root, names=("a", "b"), *, strangers, person=str, **options):
    """Six people each, under the same names."""

    def place(**numbers):
        second = numbers["person"] > 6 if strangers else numbers["shot"] > 4
        return f"{names[second]}/{person((numbers['person'] - 1) % 6 + 1)}/{numbers['shot']}.png"

    write_faces(root, place, people=12 if strangers else 6, **options)
    return root / names[0], "--test", root / names[1], "-m", "raw"


def test_strangers_with_equal_numbers_stay_apart(tdcs, tmp_path):
    found = tdcs.json("run", *two_folders(tmp_path, strangers=True, noise=0.1))
    assert found["dataset"]["people"] == 12
    assert found["results"][0]["rank1"] == 1
    assert "mean different people, since their pictures" in " ".join(found["reading"])


def test_people_who_look_alike_are_shared(tdcs, tmp_path):
    found = tdcs.json("run", *two_folders(tmp_path, strangers=False, noise=0.1))
    assert (found["dataset"]["people"], found["results"][0]["rank1"]) == (6, 1)


@pytest.mark.parametrize(
    "naming", [{"names": ("train", "test")}, {"person": lambda n: "An" + "n" * n}]
)
def test_names_decide_where_the_pictures_cannot(tdcs, tmp_path, naming):
    found = tdcs.json("run", *two_folders(tmp_path, strangers=False, noise=50, **naming))
    assert found["dataset"]["people"] == 6


@pytest.mark.parametrize(
    "case",
    [
        {"strangers": False, "noise": 50},
        {"strangers": True, "noise": 0.1, "names": ("train", "test")},
    ],
)
def test_it_asks_where_evidence_is_lacking_or_at_odds_and_takes_the_answer(tdcs, tmp_path, case):
    arguments = two_folders(tmp_path, **case)
    assert "--role shared-names=same-people or --role shared-names=other-people" in tdcs.error(
        "run", *arguments
    )
    for role, people in (("same-people", 6), ("other-people", 12)):
        assert (
            tdcs.json("run", *arguments, "--role", f"shared-names={role}")["dataset"]["people"]
            == people
        )


def test_one_namesake_among_other_names_is_a_stranger(tmp_path):
    train, _, test, *_ = two_folders(tmp_path, strangers=True)
    for person in range(2, 7):
        (test / str(person)).rename(test / str(10 + person))
    assert len(load_dataset(train, test=test).people) == 12


def test_orls_halves_are_told_by_whom_they_show(real, tmp_path):
    for file in real.glob("orl_faces/s*/*.pgm"):
        person, is_late = int(file.parent.name[1:]), int(file.stem) > 5
        target = tmp_path / "abcd"[2 * (person > 20) + is_late] / str((person - 1) % 20 + 1)
        target.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target / file.name)
    people = [
        len(load_dataset(tmp_path / "a", crop="none", test=tmp_path / b).people) for b in "bcd"
    ]
    assert people == [20, 40, 40]


@pytest.mark.parametrize("crops", ["files", "a matrix"])
def test_a_few_raw_photos_beside_many_ready_crops_are_framed(
    georgia, photos, yunet, tmp_path, crops
):
    for file in georgia.glob("s4[1-4]*.jpg"):
        (tmp_path / "crops").mkdir(exist_ok=True)
        shutil.copyfile(file, tmp_path / "crops" / file.name)
    train = tmp_path / "crops"
    if crops == "a matrix":
        faces = load_dataset(train, crop="none")
        np.savez(train := tmp_path / "crops.npz", images=faces.images, labels=faces.labels)
    assert (
        "They are raw photos" in load_dataset(train, test=photos, detector_model=yunet).reading[-1]
    )
