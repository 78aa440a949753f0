"""A project with several databases, through the command line."""

import shutil

import pytest
from PIL import Image

from tdcs_gui import Experiment, run_study
from tdcs_gui.api.datasets import collection_of
from tdcs_gui.cli.main import main
from tdcs_gui.project.database import Database
from tdcs_gui.project.history import Run
from tdcs_gui.project.project import Project, load_project, save_project
from tests.documents import editing
from tests.support import ROOT, write_faces


@pytest.fixture
def project(tmp_path):
    """A colour database, a gray one with an image excluded, and a study of both."""
    folders = (
        write_faces(tmp_path / "one", shots=4),
        write_faces(tmp_path / "gray", shots=4, gray=True),
    )
    specs = [Experiment(f, ["tdcs:dims=4x4", "raw"], (12, 12), crops="head") for f in folders]
    one, gray = map(collection_of, specs)
    gray = gray.with_samples_changed(["p1/1.png"], excluded=True)
    run = Run(1, "2027-01-02T12:00:00", one, run_study(specs, collections=[one, gray]), "", [gray])
    databases = [Database(one), Database(gray, ("head",), color=False)]
    save_project(Project(one, specs[0], [run], databases), tmp_path / "work.tdcs")
    return tmp_path / "work.tdcs"


def test_a_run_asks_which_database(project, tdcs):
    assert "--database one or --database gray" in tdcs.error("run", project)
    assert "It has: one, gray" in tdcs.error("run", project, "--database", "three")


@pytest.mark.parametrize("database", ["gray", "GRAY", "2"])
def test_a_run_takes_the_edits_and_the_methods_that_suit_its_database(project, tdcs, database):
    run = tdcs.json("run", project, "--database", database)
    assert (run["dataset"]["images"], [r["method"] for r in run["results"]]) == (23, ["raw"])


def test_a_project_stands_for_its_databases_in_a_study(project, tdcs):
    stored = load_project(project).runs[0].outcome
    assert tdcs.json("study", project)["tables"] == stored.to_json()["tables"]


def test_missing_images_fail_only_their_own_database_in_a_study(project, tdcs, tmp_path):
    (tmp_path / "one").rename(tmp_path / "moved")
    study = run_study(Experiment(project, ["raw"]))
    assert [own.comparison is not None for own in study.databases] == [False, True]
    assert tdcs("study", project, "--for", "one", f"relink={tmp_path / 'moved'}").out


def test_an_update_keeps_a_database_whose_images_are_missing(project, tmp_path, capsys):
    (tmp_path / "gray").rename(tmp_path / "moved")
    (tmp_path / "one" / "p2" / "1.png").unlink()
    assert main(["update", str(project)]) == 1
    printed = capsys.readouterr()
    assert "one: 1 image removed" in printed.out
    assert "--database gray --relink" in printed.err
    (tmp_path / "moved").rename(tmp_path / "gray")
    opened = load_project(project)
    one, gray = (database.collection.samples for database in opened.databases)
    assert (len(one), gray[0].excluded, len(opened.runs)) == (23, True, 1)


def test_missing_images_are_still_found_beside_a_copy_that_was_saved_without_them(
    project, tmp_path, tmp_path_factory
):
    there = tmp_path_factory.mktemp("there")
    shutil.move(tmp_path / "gray", tmp_path / "in transit")
    save_project(load_project(shutil.copy(project, there / project.name)), there / project.name)
    shutil.move(tmp_path / "in transit", there / "gray")
    assert not any(database.missing for database in load_project(there / project.name).databases)


def test_relinking_asks_which_database(project, tmp_path, tdcs):
    moved = (tmp_path / "gray").rename(tmp_path / "moved")
    assert "--database" in tdcs.error("update", project, "--relink", moved)
    tdcs("update", project, "--relink", moved, "--database", "gray")
    assert load_project(project).runs[0].others[0].source.locations == (str(moved),)


def test_an_update_keeps_the_people_of_a_version_1_project_with_two_sources(tmp_path, tdcs):
    """Version 1 took equal names for one person, where these pictures now pass for strangers."""
    path = shutil.copyfile(ROOT / "tests" / "samples" / "project-v1.tdcs", tmp_path / "old.tdcs")
    folders = [write_faces(tmp_path / name, shots=4, noise=0.05) for name in ("a", "b")]
    for file in folders[1].rglob("*.png"):
        Image.open(file).rotate(180).save(file)
    names = [(side, p, n) for p in range(1, 7) for side in ("test", "train") for n in range(1, 5)]
    plain = {"pin": "", "excluded": False, "copy": 0}
    with editing(path) as document:
        content = document["content"]
        content["locations"] = [{"absolute": str(f), "relative": f.name} for f in folders]
        content["runs"], content["revisions"] = [], content["revisions"][:1]
        content["revisions"][0]["samples"] = [
            {"path": f"{side}/p{p}/{n}.png", "person": f"p{p}", "side": side, **plain}
            for side, p, n in names
        ]
    Image.open(folders[1] / "p1" / "1.png").rotate(5).save(folders[1] / "p1" / "9.png")
    assert "Updated" in tdcs("update", path, "--person-rule", "folder").out
    assert len({sample.person for sample in load_project(path).collection.samples}) == 6
