"""Build the wheel and the sdist in `dist/`, and prove that each way to install works."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from bootstrap import ROOT, SCRIPTS, run

#: Starts the window's entry point, and ends once the demo set is open in it.
OPEN_WINDOW = """
from importlib.metadata import entry_points
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

def watch(_app):
    def look():
        for window in QApplication.topLevelWidgets():
            if window.windowTitle().endswith("– TDCS Studio"):
                window.close()
    timer = QTimer(interval=50, timeout=look)
    timer.start()
    return run_loop()

run_loop, QApplication.exec = QApplication.exec, watch
raise SystemExit(entry_points(group="gui_scripts")["tdcs-gui"].load()([":demo"]))
"""


def build(scratch):
    run(sys.executable, "-m", "build", "--outdir", scratch / "built", ROOT)
    (ROOT / "dist").mkdir(exist_ok=True)
    return [shutil.copy(file, ROOT / "dist") for file in sorted((scratch / "built").iterdir())]


def check_installs(sources, scratch):
    """The sources take turns in one new environment, so the dependencies are fetched once."""
    run(sys.executable, "-m", "venv", scratch / "venv")
    python, tdcs = (scratch / "venv" / SCRIPTS / name for name in ("python", "tdcs"))
    environment = {
        **{name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
        **dict.fromkeys(("TDCS_CACHE_DIR", "TDCS_DATA_DIR", "XDG_CONFIG_HOME"), str(scratch)),
        "QT_QPA_PLATFORM": "offscreen",
    }
    for source in sources:
        run(python, "-m", "pip", "install", "--quiet", "--no-compile", source)
        for command in (
            [tdcs, "run", ":demo"],
            [tdcs, "reproduce", "tdcs-fig8", ":demo"],
            [python, "-c", OPEN_WINDOW],
        ):
            subprocess.check_output(command, cwd=scratch, env=environment, timeout=300)
        run(python, "-m", "pip", "uninstall", "--quiet", "--yes", "tdcs-gui")
        print(f"{source} works.", flush=True)


if __name__ == "__main__":
    repository = [f"git+{ROOT.as_uri()}"] if (ROOT / ".git").exists() else []
    with tempfile.TemporaryDirectory() as folder:
        check_installs([*build(Path(folder)), *repository], Path(folder))
