"""A whole results section from a cold cache, and a study beside the commands that it replaces."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from tdcs_gui import Experiment, run_study
from tdcs_gui.data.images.cache import clear_cache
from tdcs_gui.experiment.spec import option_pairs
from tdcs_gui.gui.app import create_application
from tdcs_gui.gui.main_window import MainWindow
from tdcs_gui.gui.state.opening import Request
from tdcs_gui.gui.state.runs import StudyPlan
from tests.benchmarks.timing import DATA, GEORGIA, duration, report, report_limit
from tests.benchmarks.window import Probe
from tests.support import rates

DATABASES = {"Georgia Tech": GEORGIA, "FEI": DATA / "fei", "ORL": DATA / "orl_faces"}
CURVES = "resolution=8/12/16/32", "cast=0/0.15/0.3"
FIVE = {
    "methods": ["tdcs-local", "deep", "tdcs", "cid", "lda"],
    "network": DATA / "models" / "dlib_resnet_112.onnx",
    "detector_model": DATA / "models" / "face_detection_yunet_2023mar.onnx",
    "over": CURVES,
}


def once(job):
    started = perf_counter()
    result = job()
    return perf_counter() - started, result


def tdcs(*arguments):
    command = [sys.executable, "-m", "tdcs_gui.cli", *map(str, arguments), "--json"]
    return json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))


def results_section(folder):
    named = (f"{path} as {name}" for name, path in DATABASES.items())
    options = (word for pair in option_pairs(FIVE) for word in pair)
    arguments = "study", *named, *options, "--report", folder / "study.pdf"
    clear_cache()
    cold, _ = once(lambda: tdcs(*arguments))
    report_limit("Five methods, three databases, two curves and a PDF, cold", cold, 180)
    print(f"  The same command again, resumed: {duration(once(lambda: tdcs(*arguments))[0])}")


def beside_separate_commands():
    """The crops are in the cache for both."""
    paths, methods, curve = DATABASES.values(), ("-m", "lda", "-m", "2dlda"), "--over=dims=5..20..5"
    for path in paths:
        tdcs("run", path, "-m", "raw")
    ours, study = once(lambda: tdcs("study", *paths, *methods, curve))
    peer, runs = once(
        lambda: [(tdcs("run", p, *methods), tdcs("sweep", p, *methods, curve)) for p in paths]
    )
    for database, (run, sweep) in zip(study["databases"], runs, strict=True):
        assert (rates(database["results"]), database["sweeps"]) == (rates(run["results"]), [sweep])
    report("tdcs study", ours, "tdcs run and tdcs sweep on each", peer, 2, "identical results")
    seconds, _ = once(lambda: run_study(Experiment(path) for path in paths))
    print(f"  run_study, four methods: {duration(seconds)}")


def in_the_window(folder):
    _app = create_application()
    window = MainWindow()
    window.show()
    probe, workspace = Probe(window), window.workspace
    probe.measure("Build the panels after launch", window.warm_up, 3)
    for at, (name, path) in enumerate(DATABASES.items()):
        request = Request(Experiment(path), adds=at > 0)
        probe.measure(f"Add {name}", lambda r=request: workspace.documents.open(r, print, print))
    first = workspace.session.databases[0].collection
    probe.measure("Switch database", lambda: workspace.session.switch(first))
    workspace.runs.set_study_plan(StudyPlan(is_on=True, over=CURVES))
    probe.measure("Run a study with two curves", workspace.runs.start)
    probe.measure("Save the project", lambda: workspace.documents.save(folder / "study.tdcs"))
    workspace.close()


def main():
    with tempfile.TemporaryDirectory() as folder:
        results_section(Path(folder))
        beside_separate_commands()
        in_the_window(Path(folder))
