"""The same methods on several databases, through the command line and the API."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.stats import rankdata

from tdcs_gui import Cancelled, Experiment, InputError, run_study
from tdcs_gui.cli.main import main
from tdcs_gui.experiment.studies import identity
from tdcs_gui.experiment.studies.ranks import mean_ranks
from tdcs_gui.project.report import build_report, command_of, script_of
from tdcs_gui.reports.blocks import Chart
from tests.manuals import code_blocks, run_examples
from tests.networks import write_network
from tests.plug_ins import Centred, installed  # noqa: F401 - a fixture
from tests.support import ROOT, random_faces, rates, write_faces

SMALL = "--size", "12x12"
THREE = "-m", "tdcs:dims=4x4", "-m", "lda", "-m", "raw", *SMALL


@pytest.fixture(scope="module")
def sets(tmp_path_factory):
    """Two colour databases and a gray one."""
    folder = tmp_path_factory.mktemp("sets")
    return (
        write_faces(folder / "one", shots=4, noise=0.5),
        write_faces(folder / "two", people=5, shots=6, noise=0.7),
        write_faces(folder / "gray", shots=4, gray=True, noise=0.4),
    )


def experiments(sets, methods=("lda", "raw"), **options):
    return [Experiment(dataset, methods, **{"size": (12, 12)} | options) for dataset in sets]


def numbers(study):
    return [rates(database["results"]) for database in study["databases"]]


def partly_failed(capsys, *arguments):
    assert main([*map(str, arguments), "--json"]) == 1
    printed = capsys.readouterr()
    assert "Traceback" not in printed.err
    return json.loads(printed.out), printed.err


def test_each_database_has_what_a_run_on_it_gives(sets, tdcs):
    options = *THREE, "--split", "random:2", "--repeats", "2", "--baseline", "lda"
    for dataset, own in zip(
        sets, tdcs.json("study", *sets[:2], *options)["databases"], strict=False
    ):
        run = tdcs.json("run", dataset, *options)
        assert rates(own.pop("results")) == rates(run.pop("results"))
        assert {key: own[key] for key in run} == run


def test_mean_ranks_are_those_of_scipy_with_ties():
    scores = np.random.default_rng(0).integers(3, size=(6, 9)) / 10
    (found,) = mean_ranks(scores)
    assert found.means == pytest.approx(rankdata(-scores, axis=0).mean(axis=1))


def test_a_lower_eer_has_the_better_rank(sets, tdcs):
    study = tdcs.json("study", *sets[:2], *THREE)
    eers = [[result["eer"] for result in database["results"]] for database in study["databases"]]
    expected = rankdata(np.round(eers, 12), axis=1).mean(axis=0)
    assert study["tables"]["eer"]["ranks"][0]["mean_rank"] == pytest.approx(expected)


def test_ranks_say_what_they_were_taken_over_where_a_method_needs_colour(sets, tdcs):
    study = tdcs.json("study", *sets, *THREE, "--baseline", "tdcs")
    every_method, every_database = study["tables"]["rank1"]["ranks"]
    assert (every_method["databases"], sum(every_method["mean_rank"])) == (["one", "two"], 6)
    assert (every_database["databases"], every_database["mean_rank"][0]) == (
        ["one", "two", "gray"],
        None,
    )
    printed = tdcs("study", *sets, *THREE)
    assert "needs colour" in printed.out
    assert "among all 3 methods, on one and two" in printed.out
    assert "on gray: TDCS (dims=4x4). The images are gray." in printed.err


def test_features_leave_out_the_methods_and_curves_that_need_images(sets, tmp_path, tdcs):
    rows, people = random_faces(shape=(64,))
    np.savez(tmp_path / "net.npz", embeddings=rows - 0.5, labels=people)
    printed = tdcs("study", tmp_path / "net.npz", sets[0], *THREE, "--over", "blur=0/2")
    assert "needs images" in printed.out
    assert "Left out on net.npz: the curve over blur." in printed.err
    assert tdcs.json("study", tmp_path / "net.npz")["notes"] == []


def test_each_axis_is_a_curve_of_its_own_as_a_sweep_gives_it(sets, tdcs):
    axes = "resolution=4/8", "cast=0/0.3"
    study = tdcs.json("study", sets[0], sets[2], *THREE, "--over", axes[0], "--over", axes[1])
    color, gray = study["databases"]
    assert color["sweeps"] == [tdcs.json("sweep", sets[0], *THREE, "--over", a) for a in axes]
    assert [sweep["axes"][0]["name"] for sweep in gray["sweeps"]] == ["resolution"]


def test_pairs_get_a_table_of_accuracy_which_follows_their_file(sets, tmp_path):
    pairs = [(p, q, shot) for p in range(1, 5) for q in (p, p + 1) for shot in (2, 3, 4)]
    lines = [f"p{p}/1.png,p{q}/{n}.png,{'same' if p == q else 'different'}" for p, q, n in pairs]
    (tmp_path / "pairs.csv").write_text("\n".join(lines))
    study = run_study(experiments(sets[:2], ["raw"], split=f"pairs:{tmp_path / 'pairs.csv'}"))
    found = [database.comparison.results[0].accuracy for database in study.databases]
    assert study.rates[0] == "accuracy"
    assert study.means("accuracy").tolist() == [found]
    (tmp_path / "pairs.csv").write_text("\n".join(lines[1:]))
    assert not run_study(study.specs[0]).databases[0].resumed


def test_databases_of_one_name_are_told_apart(sets, tmp_path, tdcs):
    twin = shutil.copytree(sets[0], tmp_path / "copy" / "one")
    study = tdcs.json("study", sets[0], twin, twin, f"{sets[1]} as My faces", "-m", "raw", *SMALL)
    names = [database["name"] for database in study["databases"]]
    assert names == [f"{sets[0].parent.name}/one", "copy/one", "copy/one (2)", "My faces"]


def test_an_option_can_be_given_for_one_database(sets, tdcs):
    own = "--for", "two", "split=first:1", "--for", "3", "size=8x8"
    study = tdcs.json("study", *sets, "-m", "raw", *SMALL, *own)
    found = [(d["settings"]["split"], d["settings"]["size"][0]) for d in study["databases"]]
    assert found == [("first:2", 12), ("first:1", 12), ("first:2", 8)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-m", "lad"], "no method “lad”"),
        (["-m", "deep"], "No face network"),
        (["--over", "sharpness=1"], "no curve over “sharpness”"),
        (["--over", "blur=1", "--over", "blur=2"], "two curves"),
        (["--baseline", "pca"], "baseline pca"),
        (["--for", "3", "seed=1"], "names no database"),
        (["--for", "1", "method=pca"], "cannot set"),
        (["--for", "1", "seed=x"], "invalid int"),
        (["--for", "1", "colour=1"], "cannot set"),
        (["--report", "study.doc"], "must end in"),
        (["--split", "first:50"], "Nothing could be run"),
    ],
)
def test_faults_in_the_settings_are_refused(sets, tdcs, arguments, cause):
    assert cause in tdcs.error("study", *sets[:2], *SMALL, *arguments)


def test_a_missing_database_loses_no_other_s_results(sets, tmp_path, tdcs, capsys):
    report = "--report", tmp_path / "study.html"
    study, told = partly_failed(capsys, "study", sets[0], tmp_path / "no", sets[1], *THREE, *report)
    first, lost, last = study["databases"]
    assert numbers({"databases": [first, last]}) == numbers(tdcs.json("study", *sets[:2], *THREE))
    assert lost["error"] in told
    assert study["tables"]["rank1"]["ranks"][0]["databases"] == ["one", "two"]
    assert "Failed on no." in (tmp_path / "study.html").read_text("utf-8")


def test_a_method_that_crashes_on_one_database_loses_nothing_else(sets, installed, capsys):  # noqa: F811
    class Brittle(Centred):
        def _fit(self, images, classes, context):
            super()._fit(images[: 1 // (classes.count - 5) + 1], classes, context)

    installed["brittle"] = Brittle
    study, told = partly_failed(capsys, "study", *sets[:2], "-m", "brittle", *THREE)
    missing = np.isnan(np.array(study["tables"]["rank1"]["values"], float))
    assert np.argwhere(missing).tolist() == [[0, 1]]
    assert "Failed on two: Centred. ZeroDivisionError" in told


def test_a_killed_study_resumes(sets, tdcs, monkeypatch, tmp_path):
    arguments = ["study", *map(str, sets[:2]), *THREE]
    script = (
        "import os, sys; from tdcs_gui.cli import main, terminal;"
        "terminal.ProgressLine.__call__ = lambda _, d, t, text: '2 of 2' in text and os._exit(9);"
        "main.main(sys.argv[1:])"
    )
    killed = subprocess.run([sys.executable, "-c", script, *arguments], cwd=ROOT, check=False)
    assert killed.returncode == 9
    again = tdcs(*arguments, "--json")
    study = json.loads(again.out)
    assert [database["resumed"] for database in study["databases"]] == [True, False]
    assert again.err.count("Resumed") == 1
    monkeypatch.setenv("TDCS_CACHE_DIR", os.fspath(tmp_path))
    assert numbers(study) == numbers(tdcs.json(*arguments))


def test_a_cancelled_study_does_not_train_again_what_it_had_finished(sets):
    specs, seen = experiments(sets[:1], over=["dims=2/3"]), []

    def stop(done, total, text):
        if "Sweeping" in text:
            raise Cancelled

    with pytest.raises(Cancelled):
        run_study(specs, callback=stop)
    run_study(specs, callback=lambda done, total, text: seen.append(text.rpartition(" ")[2]))
    assert ("Training" in seen, "Sweeping" in seen) == (False, True)


@pytest.mark.parametrize("what", ["nothing", "image", "label", "seed", "network", "software"])
def test_a_result_is_reused_only_if_nothing_has_changed(sets, tmp_path, monkeypatch, what):
    folder, network = shutil.copytree(sets[0], tmp_path / "set"), tmp_path / "net.onnx"
    spec = Experiment(folder, ["deep"], (12, 12), crops="none", network=write_network(network))
    assert not run_study(spec).databases[0].resumed
    changes = {
        "image": lambda: Image.open(folder / "p1/4.png").rotate(9).save(folder / "p1/4.png"),
        "label": lambda: (folder / "p1/4.png").rename(folder / "p2/0.png"),
        "network": lambda: write_network(network, gain=2.0),
        "software": lambda: monkeypatch.setattr(identity, "software_versions", dict),
    }
    changes.get(what, str)()
    again = run_study(replace(spec, seed=int(what == "seed")))
    assert again.databases[0].resumed == (what == "nothing")


def test_the_command_and_the_script_of_a_study_repeat_it(sets, tdcs, capsys):
    first, second = experiments(sets[:2], over=["blur=0/2"])
    study = run_study([first, replace(second, split="first:2", database="It's mine")])
    repeated = tdcs.json(*shlex.split(command_of(study))[1:])
    assert (numbers(repeated), repeated["tables"]) == (
        numbers(own := study.to_json()),
        own["tables"],
    )
    exec(script_of(study), {})
    assert capsys.readouterr().out == f"{study}\n"


def test_databases_with_other_methods_are_refused(sets):
    with pytest.raises(InputError, match="different methods"):
        run_study([Experiment(sets[0], ["lda"]), Experiment(sets[1], ["pca"])])


def test_a_method_keeps_its_colour_where_others_are_left_out(sets):
    study = run_study(experiments(sets[1:], ["cid", "lda", "lda:dims=2"]))
    charts = [b for b in build_report(study).blocks if isinstance(b, Chart) and "ROC" in b.title]
    assert [s.color for s in charts[0].series[1:]] == [s.color for s in charts[1].series]


def test_the_export_has_the_tables_and_each_database_s_scores(sets, tmp_path, tdcs):
    out = tmp_path / "out"
    tdcs("study", sets[2], "-m", "raw", "-m", "lda", *SMALL, "--over", "blur=0/2", "--export", out)
    assert "Mean" in (out / "table-2-rank-1.tex").read_text("utf-8")
    assert (out / "report.pdf").read_bytes().count(b"/Type /Page\n") <= 3
    assert list(out.glob("figure-*-robustness-to-blur-on-gray.csv"))
    assert np.load(out / "database-1-gray" / "scores-2-lda.npz")["scores"].shape == (12, 12)


def test_the_examples_of_the_manual_run(tmp_path, monkeypatch, tdcs):
    monkeypatch.chdir(tmp_path)
    run_examples(code_blocks((ROOT / "docs" / "studies.md").read_text("utf-8")), tdcs)
    assert (tmp_path / "study.pdf").exists()
