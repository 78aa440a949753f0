"""Launch time, event-loop stalls and cancel latency. Run it on a display, or under xvfb-run."""

import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from time import perf_counter

from PySide6.QtCore import QEventLoop, Qt, QTimer

from tdcs_gui.experiment.reports import export
from tdcs_gui.gui.app import create_application
from tdcs_gui.gui.jobs import load_libraries
from tdcs_gui.gui.main_window import MainWindow
from tests.benchmarks.scale import LFW_SIZES, write_set
from tests.benchmarks.timing import DATA, GEORGIA, duration, report, timed

BARE = """
import os, pyqtgraph
from PySide6.QtWidgets import QApplication
app = QApplication([]); window = pyqtgraph.PlotWidget(); window.resize(1366, 768); window.show()
app.processEvents(); os._exit(0)
"""
OURS = """
import os
from PySide6.QtWidgets import QApplication
QApplication.exec = lambda *_: os._exit(0)
from tdcs_gui.gui.app import main
main([])
"""


class Probe:
    """Runs the event loop with a 1 ms timer, whose longest gap is the longest stall."""

    def __init__(self, window):
        self.workspace = window.workspace

    def until(self, action, finished):
        loop, ticks, timer = (
            QEventLoop(),
            [perf_counter()],
            QTimer(timerType=Qt.TimerType.PreciseTimer),
        )
        timer.timeout.connect(
            lambda: (ticks.append(perf_counter()), finished(ticks[-1] - ticks[0]) and loop.quit())
        )
        action()
        timer.start(1)
        loop.exec()
        return ticks[-1] - ticks[0], max(b - a for a, b in pairwise(ticks))

    def measure(self, title, action):
        seconds, stall = self.until(action, lambda _: self.workspace.idle)
        stall = max(stall, self.until(lambda: None, lambda elapsed: elapsed > 0.2)[1])
        print(
            f"  {title}: {duration(seconds)}; longest stall {duration(stall)} "
            f"({'met' if stall <= 0.05 else 'MISSED'})",
            flush=True,
        )

    def cancel(self, title, action):
        latencies = []
        for delay in (0.4, 1.1, 2.3, 3.7):
            self.until(action, lambda elapsed, delay=delay: elapsed > delay)
            latencies.append(
                self.until(self.workspace.runs.cancel, lambda _: self.workspace.idle)[0]
            )
        print(
            f"  Cancel {title}: at most {duration(max(latencies))} "
            f"({'met' if max(latencies) <= 0.25 else 'MISSED'})",
            flush=True,
        )

    def frames(self, title, widget, step):
        count = iter(range(10**6))
        seconds, _ = timed(lambda: (step(next(count)), widget.repaint()))
        print(f"  {title}: {duration(seconds)} a frame", flush=True)


def main():
    ours, bare = (
        timed(lambda s=s: subprocess.check_call([sys.executable, "-c", s]), 4)[0]
        for s in (OURS, BARE)
    )
    report("Launch", ours, "a bare window", bare, 1 / 1.5)
    _app = create_application()
    load_libraries()
    window = MainWindow()
    window.show()
    probe, workspace = Probe(window), window.workspace
    session, runs = workspace.session, workspace.runs
    probe.until(window.warm_up, lambda elapsed: elapsed > 3 and workspace.idle)

    def load(path):
        return lambda: workspace.documents.open(type(session.settings)(path), print)

    with tempfile.TemporaryDirectory() as name:
        probe.measure("Open 750 crops", load(GEORGIA))
        probe.measure("Train four methods", runs.train)
        for title in ("Colour", "Lab", "Compare", "Mistakes", "Embedding"):
            probe.measure(f"Show {title}", lambda t=title: window.tabs.show_tab(t))
        run = runs.selected
        probe.measure(
            "Export everything",
            lambda: workspace.jobs.start(
                "export",
                lambda job: export.export_all(
                    run.outcome, run.collection, Path(name, "out"), job.watch
                ),
            ),
        )
        probe.measure("Sweep 10 dimensions", lambda: runs.sweep(["dims=2..20..2"], "rank1"))
        probe.measure("Open 300 photos", load(DATA / "georgia_tech/gt_db"))
        probe.measure(
            "Auto-crop them", lambda: workspace.editing.auto_crop(aligned=False, model=None)
        )
        probe.measure("Open YaleB", load(DATA / "mat/YaleB_32x32.mat"))
        session.configure(
            methods=("lda", "isop:graph=knn", "tisop", "tdcs-local"), split="random:30", repeats=50
        )
        probe.cancel("50 repeats on YaleB", runs.train)
        probe.cancel("Table 2", lambda: runs.reproduce("tisop-table2"))
        for title, sizes in (("LFW's shape", LFW_SIZES), ("50,000 images", (25,) * 2000)):
            probe.measure(f"Open {title}", load(write_set(Path(name, f"{len(sizes)}.npz"), sizes)))
            grid = window.tabs.panel("Dataset").grid
            probe.frames(
                "Scroll it",
                grid.viewport(),
                lambda n, g=grid: g.verticalScrollBar().setValue(9000 * n),
            )
            session.configure(methods=("tdcs",))
            probe.measure("Train TDCS on it", runs.train)
            probe.measure("Show Compare", lambda: window.tabs.show_tab("Compare"))
            roc = window.tabs.panel("Compare").roc
            probe.frames(
                "Pan its ROC curve",
                roc.view.viewport(),
                lambda n, r=roc: r.plot.vb.translateBy(x=0.02),
            )
    workspace.close()
