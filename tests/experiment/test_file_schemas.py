"""What version 2 holds, and what becomes of files that do not hold it."""

import json
import shutil
from dataclasses import replace
from functools import reduce
from operator import getitem

import msgspec
import numpy as np
import pytest

from tdcs_gui import Experiment, InputError, load_model
from tdcs_gui.api.datasets import collection_of
from tdcs_gui.data.collection import Sample
from tdcs_gui.project.project import Project, load_project, project_collection, save_project
from tdcs_gui.storage.formats import MODEL, PROJECT
from tdcs_gui.storage.schemas import model, project
from tests.documents import content_of, editing, members_of
from tests.support import ROOT

SAMPLES = ROOT / "tests" / "samples"


def fields_of(schema):
    """Each record's fields, with their JSON schemas."""
    records = msgspec.json.schema(schema, schema_hook=lambda kind: {"title": kind.__name__})
    return {name: record["properties"] for name, record in records["$defs"].items()}


@pytest.mark.parametrize(
    ("name", "schema"),
    [(f"project-v{PROJECT.version}", project.Project), (f"model-v{MODEL.version}", model.Model)],
)
def test_the_schema_of_a_version_does_not_change(name, schema):
    pinned = json.loads((SAMPLES / f"{name}.schema.json").read_text("utf-8"))
    found = json.loads(json.dumps(fields_of(schema)))
    assert found == pinned, "Another schema takes a new version and a migration."


@pytest.fixture
def sample(tmp_path):
    shutil.copy(SAMPLES / "project-v2.tdcs", tmp_path / "work.tdcs")
    return tmp_path / "work.tdcs"


def test_equal_arrays_are_stored_once(sample):
    before = members_of(sample).keys()
    first, second = load_project(sample), load_project(sample)
    again = [replace(run, number=run.number + 3) for run in second.runs]
    save_project(replace(first, runs=[*first.runs, *again]), sample)
    assert len(content_of(sample)["runs"]) == 6
    assert members_of(sample).keys() == before


def test_samples_keep_every_field_and_share_their_attributes(tmp_path):
    collection = collection_of(spec := Experiment(":demo"))
    paths = [sample.path for sample in collection.samples]
    samples = tuple(
        Sample(
            paths[n % 288], "Zoë", "train", "test", n % 2 == 0, n // 288, (("pose", f"p{n % 3}"),)
        )
        for n in range(2500)
    )
    save_project(Project(collection.edited(samples=samples), spec), tmp_path / "work.tdcs")
    assert load_project(tmp_path / "work.tdcs").collection.samples == samples
    assert members_of(tmp_path / "work.tdcs")["document.json"].count(b'"pose"') < 10


@pytest.mark.parametrize("change", [{"databases": []}, {"shown": 1}])
def test_a_project_that_lacks_a_database_is_refused(sample, tdcs, change):
    with editing(sample) as document:
        document["content"] |= change
    assert "is damaged" in tdcs.error("run", sample)


def test_the_images_of_a_project_open_without_its_results(sample):
    with editing(sample) as document:
        document["content"]["runs"][0]["outcome"] = None
    assert project_collection(sample).samples[2].excluded


RESULT = 0, "outcome", "results", 0
EVALUATION = *RESULT, "trials", 0, "evaluation"


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ((0, "revisions", 0, "revision"), 1),
        ((0, "revisions", 0, "database"), 1),
        ((0, "outcome", "results"), []),
        ((0, "outcome", "first_split", "probes"), np.array([287])),
        ((0, "outcome", "tested_people", 0), np.full(192, 24)),
        ((0, "outcome", "color_scatters", "head", "within"), np.eye(2)),
        ((0, "outcome", "spec", "baseline"), "tdcs:dims=2x2"),
        ((*RESULT, "variant", "color"), "x"),
        ((*RESULT, "model", "learned", "projections_", 0), np.eye(5)),
        ((*RESULT, "model", "learned", "color_matrix_"), 1),
        ((*RESULT, "model", "learned", "__class__"), 1),
        ((*EVALUATION, "ranks"), np.array([1, 1])),
        ((*EVALUATION, "tar_error"), np.zeros(3)),
        ((*EVALUATION, "roc", "impostors"), 0),
        ((1, "outcome", "scores"), np.zeros((1, 3, 2))),
        ((2, "outcome", "blocks", 0), {"type": "Pictures", "title": "", "rows": [], "caption": ""}),
    ],
)
def test_results_that_do_not_fit_together_are_refused(sample, place, value):
    with editing(sample) as document:
        reduce(getitem, place[:-1], document["content"]["runs"])[place[-1]] = value
    with pytest.raises(InputError, match="is damaged"):
        load_project(sample)


def test_a_pickled_array_is_refused(tmp_path):
    shutil.copy(SAMPLES / "model-v2.tdcsmodel", path := tmp_path / "m.tdcsmodel")
    with editing(path) as document:
        document["content"]["method"]["learned"]["mean_"] = np.array([{}])
    with pytest.raises(InputError, match="is damaged"):
        load_model(path)
