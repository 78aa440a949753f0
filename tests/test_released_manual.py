"""Programs that follow the manual of release 0.1 keep working."""

import json
import os
import subprocess
import sys
import tomllib

import pytest

from tests.commands import named
from tests.manuals import code_blocks, install_plug_in, run_examples
from tests.support import ROOT, write_faces

EXAMPLES, PLUG_IN = (ROOT / "tests/samples/manual-0.1.md").read_text("utf-8").split("## Plug-in")


@pytest.fixture
def tdcs_with_plug_in(tmp_path):
    """Runs the command in a new process, since entry points are read once in each."""
    blocks = dict(code_blocks(PLUG_IN, "python|toml"))
    entry_points = tomllib.loads(blocks["toml"])["project"]["entry-points"]
    site = install_plug_in(tmp_path / "site", blocks["python"], entry_points)

    def run(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", "tdcs_gui.cli", *arguments],
            cwd=ROOT,
            env=os.environ | {"PYTHONPATH": str(site), "PYTHONUTF8": "1"},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_the_examples_run_in_order(tmp_path, monkeypatch, tdcs):
    monkeypatch.chdir(tmp_path)
    blocks = code_blocks(EXAMPLES)
    assert [language for language, _ in blocks] == ["sh", "python", "python"]
    run_examples(blocks, tdcs)


def test_the_plug_in_is_found_by_its_entry_point(tdcs_with_plug_in):
    listing = tdcs_with_plug_in("methods")
    assert "best-pixels" in listing and "count=200" in listing


def test_the_plug_in_runs_with_its_option(tdcs_with_plug_in, tmp_path):
    faces = write_faces(tmp_path / "faces", noise=0.06)
    printed = tdcs_with_plug_in("run", faces, "-m", "best-pixels:count=70", "--json")
    (result,) = json.loads(printed)["results"]
    assert (result["label"], result["features"]) == ("Best pixels (count=70)", 70)
    assert result["rank1"] > 0.9


def test_the_plug_in_goes_into_a_saved_model(tdcs_with_plug_in, tmp_path):
    faces, model = write_faces(tmp_path / "faces", people=12, noise=0.06), tmp_path / "m.tdcsmodel"
    tdcs_with_plug_in("train", faces, model, "-m", "best-pixels", "--split", "first:7")
    printed = tdcs_with_plug_in("identify", model, faces / "p3/8.png", "--far", "0.1", "--json")
    assert named(json.loads(printed)) == ["p3"]
