"""Ten million scores to a report, beside PyEER if it is installed (pip install pyeer)."""

import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from time import perf_counter

import numpy as np

from tdcs_gui import ScoreFile, evaluate_scores, load_dataset
from tdcs_gui.gui.app import create_application
from tdcs_gui.gui.main_window import MainWindow
from tests.benchmarks.timing import duration, report, timed
from tests.benchmarks.window import Probe

PEOPLE, PROBES = 1000, 10_000
PYEER = "from pyeer.eer_info import get_eer_info_cmd; get_eer_info_cmd()"


def write_files(folder):
    """The same scores as two lists, as bob's four columns and as a matrix."""
    people = np.arange(PROBES) % PEOPLE
    is_genuine = people[:, None] == np.arange(PEOPLE)
    scores = np.random.default_rng(0).normal(0.2 + 0.4 * is_genuine, 0.1)
    np.savez(folder / "matrix.npz", scores=scores, probe_ids=people, gallery_ids=np.arange(PEOPLE))
    scores[is_genuine].tofile(folder / "genuine.txt", "\n")
    scores[~is_genuine].tofile(folder / "impostor.txt", "\n")
    with (folder / "scores-dev").open("w") as file:
        for probe, row in enumerate(scores):
            rest = f"s{people[probe]} probe{probe}"
            file.writelines(f"s{n} {rest} {score}\n" for n, score in enumerate(row.tolist()))
    features = np.random.default_rng(0).normal(size=(50_000, 512)).astype(np.float32)
    np.savez(folder / "embeddings.npz", X=features, y=np.arange(len(features)) // 10)


def whole_process(folder, *arguments):
    """Its seconds, and its peak memory in MB."""
    started, quiet = perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return perf_counter() - started, usage.ru_maxrss / 1024


def main():
    with tempfile.TemporaryDirectory() as name:
        folder, command = Path(name), ("-m", "tdcs_gui.cli", "scores", "--report", "report.pdf")
        # In a process of its own, since a child starts with its parent's peak memory.
        script = f"from {__name__} import Path, write_files; write_files(Path({name!r}))"
        subprocess.run([sys.executable, "-c", script], check=True)
        lists = "--genuine", "genuine.txt", "--impostor", "impostor.txt"
        ours, memory = whole_process(folder, *command, *lists)
        print(f"  Two lists to a PDF report: {duration(ours)}, {memory:,.0f} MB", flush=True)
        if find_spec("pyeer"):
            peer, most = whole_process(folder, "-c", PYEER, "-g", lists[1], "-i", lists[3])
            report("The same", ours, "PyEER", peer, 4, f"which takes {most:,.0f} MB")
        for title, file in (("Four columns", "scores-dev"), ("A matrix", "matrix.npz")):
            seconds, memory = whole_process(folder, *command, file)
            print(f"  {title} to a PDF report, with ranks: {duration(seconds)}, {memory:,.0f} MB")
        pair = ScoreFile(folder / "genuine.txt", folder / "impostor.txt")
        print(f"  evaluate_scores, two lists: {duration(timed(lambda: evaluate_scores(pair))[0])}")
        seconds, _ = timed(lambda: load_dataset(folder / "embeddings.npz"))
        print(f"  load_dataset, 50,000 vectors of 512 features: {duration(seconds)}")

        _application, window = create_application(), MainWindow()
        window.show()
        probe = Probe(window)
        probe.until(window.warm_up, lambda elapsed: elapsed > 5 and window.workspace.idle)
        for file in ("genuine.txt", "scores-dev", "matrix.npz", "embeddings.npz"):
            probe.measure(f"Drop {file}", lambda file=file: window.files.drop([folder / file]))
        window.workspace.close()
