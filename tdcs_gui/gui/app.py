"""The `tdcs-gui` entry point."""
# ruff: noqa: PLC0415 - Qt is imported only once the arguments are known to be sound

import os
import signal
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from tdcs_gui.version import __version__

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication


def main(argv: Sequence[str] | None = None) -> int:
    parser = ArgumentParser("tdcs-gui", description="Open the TDCS Studio window.")
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="a dataset, a project, :demo, or score files"
    )
    parser.add_argument("--version", action="version", version=f"TDCS Studio {__version__}")
    paths = parser.parse_args(argv).paths
    if (
        sys.platform == "linux"
        and not {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & os.environ.keys()
    ):
        parser.exit(2, "tdcs-gui: there is no display. The tdcs command works without one.\n")

    from tdcs_gui.gui.main_window import MainWindow

    app = create_application()
    # Ctrl+C ends the program at once; unsaved work is offered for recovery at the next start.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = MainWindow()
    sys.excepthook = lambda _kind, error, _traceback: window.show_unexpected(error)
    window.show()
    app.processEvents()
    window.warm_up()
    if len(paths) > 1:
        window.files.drop(list(map(Path, paths)))
    elif paths:
        window.files.open(paths[0])
    return app.exec()


def create_application() -> "QApplication":
    from PySide6.QtCore import QSettings
    from PySide6.QtWidgets import QApplication

    from tdcs_gui.gui.garbage import collect_garbage_in
    from tdcs_gui.gui.theme import apply_theme

    app = cast(QApplication, QApplication.instance() or QApplication(sys.argv[:1]))
    app.setOrganizationName("tdcs-studio")
    app.setApplicationName("TDCS Studio")
    apply_theme(str(QSettings().value("theme", "system")))
    collect_garbage_in(app)
    # Every call from Qt into Python waits this long for a busy worker; the default is 5 ms.
    sys.setswitchinterval(0.0002)
    return app
