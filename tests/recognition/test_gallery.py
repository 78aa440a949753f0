"""Listing, renaming, merging and removing people, and what enrolling asks first."""

import shutil
import zipfile

import numpy as np
import pytest
from PIL import Image

from tdcs_gui import InputError, load_model
from tdcs_gui.recognition.storage import save_merging
from tdcs_gui.system.file_guard import ChangedElsewhere, stamp_of
from tests.videos import LEFT, RIGHT, make_show


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    return make_show(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def model(show):
    """With "ann" enrolled."""
    return load_model(show.model).enrol("ann", show.portrait("synthetic-01"))


@pytest.fixture
def file(model, tmp_path):
    model.save(tmp_path / "m.tdcsmodel")
    return tmp_path / "m.tdcsmodel"


def test_people_are_listed_with_their_images(file, tdcs):
    people = tdcs.json("people", file)["people"]
    assert people[0] == {"name": "synthetic-01", "trained": 8, "enrolled": 0}
    assert people[-1] == {"name": "ann", "trained": 0, "enrolled": 1}
    assert tdcs("people", file).out.splitlines()[-1].split() == ["0", "1", "ann"]


def test_a_renamed_person_is_identified_by_the_new_name(show, file, tdcs):
    tdcs("people", file, "--rename", LEFT, "Zoë")
    assert load_model(file).identify(show.portrait(LEFT)).person == "Zoë"


def test_renaming_never_merges(model):
    with pytest.raises(InputError, match="merge them"):
        model.rename(LEFT, RIGHT)
    with pytest.raises(InputError, match="much like “ann”"):
        model.rename(LEFT, "Ann")
    assert model.rename("ann", "Ann").people[-1] == "Ann"


def test_merged_people_are_one(show, file, tdcs):
    tdcs("people", file, "--merge", LEFT, RIGHT)
    merged = load_model(file)
    assert [merged.identify(show.portrait(name)).person for name in (LEFT, RIGHT)] == [RIGHT] * 2
    assert (len(merged.people), merged.labels.count(RIGHT)) == (24, 16)


@pytest.mark.parametrize("edit", [lambda m: m.merge(LEFT, RIGHT), lambda m: m.remove(RIGHT)])
def test_thumbnails_still_belong_to_their_people_after_an_edit(model, edit):
    edited = edit(model)
    for name in ("synthetic-01", edited.people[6], "synthetic-24"):
        crop = edited.crops[edited.labels.index(name)]
        assert edited.people[edited.face_of(crop).standing.resembles] == name


@pytest.mark.parametrize("person", [LEFT, "ann"])
def test_nothing_of_a_removed_person_is_left_in_the_file(model, file, tdcs, person):
    rows = [row for row, label in enumerate(model.labels) if label == person]
    thumbnails = model.familiarity.references[
        model.familiarity.people == model.people.index(person)
    ]
    traces = [part.tobytes() for part in (*model.crops[rows], *model.features[rows], *thumbnails)]
    traces.append(f'"{person}"'.encode())

    def held():
        with zipfile.ZipFile(file) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
        return [trace in content for trace in traces]

    assert all(held())
    said = tdcs("people", file, "--remove", person).err
    assert not any(held())
    assert ("learned basis" in said) == (person == LEFT)
    assert list(file.parent.iterdir()) == [file]


def test_a_removed_person_is_unknown_and_the_others_are_not(show, model):
    smaller = model.remove(LEFT)
    assert [smaller.identify(show.portrait(name)).person for name in (LEFT, RIGHT)] == [None, RIGHT]


def test_the_last_trained_person_stays_and_so_does_the_file(model, file, tdcs):
    before = file.read_bytes()
    assert "last trained person" in tdcs.error("people", file, "--remove", *model.people)
    assert file.read_bytes() == before


def test_a_slip_in_a_name_gets_a_hint(file, tdcs):
    assert "Did you mean “ann”?" in tdcs.error("people", file, "--remove", "ANN")


def test_saving_does_not_bring_back_someone_who_was_removed(show, model, file, tdcs):
    seen = stamp_of(file)
    tdcs("enrol", file, "Bo", show.portrait("synthetic-02"))
    saved, seen = save_merging(model.remove("ann").remove(LEFT), file, seen, model)
    assert saved.people[-2:] == ["synthetic-24", "Bo"] and LEFT not in saved.people
    tdcs("people", file, "--remove", "Bo")
    with pytest.raises(ChangedElsewhere):
        save_merging(saved, file, seen, saved)


@pytest.mark.parametrize("name", ["ANN", "Ánn", "a nn"])
def test_a_name_much_like_another_needs_consent(show, file, tdcs, name):
    photo = show.portrait("synthetic-02")
    assert "--new-person" in tdcs.error("enrol", file, name, photo)
    tdcs("enrol", file, name, photo, "--new-person")
    assert load_model(file).people[-2:] == ["ann", name]


def test_a_doubtful_crop_is_enrolled_only_with_consent(show, model, file, tdcs):
    assert model.identify(show.photo).face.doubt == "several faces"
    refusal = tdcs.error("enrol", file, "Bo", show.photo)
    assert "several faces" in refusal and "--accept-doubts" in refusal
    assert "several faces" in tdcs("enrol", file, "Bo", show.photo, "--accept-doubts").err
    assert load_model(file).people[-1] == "Bo"


def test_enrol_takes_one_photo_or_several_in_any_form(show, model):
    path = show.portrait("synthetic-02")
    pixels = np.asarray(Image.open(path))
    forms = str(path), path, pixels, Image.open(path), [path, pixels], np.stack([pixels] * 3)
    assert [model.enrol("Bo", form).labels.count("Bo") for form in forms] == [1, 1, 1, 1, 2, 3]


def test_the_enrol_command_takes_a_folder(show, file, tmp_path, tdcs):
    (tmp_path / "bo").mkdir()
    for shot in (11, 12):
        shutil.copy(show.portrait("synthetic-02", shot), tmp_path / "bo")
    tdcs("enrol", file, "Bo", tmp_path / "bo")
    assert load_model(file).labels.count("Bo") == 2
