"""Regenerate the manual's screenshots, on the synthetic demo set.

.venv/bin/python docs/screenshots.py
"""

import os
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer

from tdcs_gui.gui.app import create_application
from tdcs_gui.gui.main_window import MainWindow
from tdcs_gui.gui.theme import apply_theme

VIEWS = ("Data", "Experiment", "Components", "Curves")


def group_photo(collection, scratch):
    """The last images of six people, side by side."""
    photo = Image.new("RGB", (720, 480))
    for at, person in enumerate((1, 3, 4, 5, 7, 13)):
        image = collection.source.picture(collection.samples[12 * person - 1].path).load()
        photo.paste(image.resize((240, 240)), (at % 3 * 240, at // 3 * 240))
    photo.save(path := Path(scratch, "group.png"))
    return path


def main(scratch):
    _application = create_application()
    apply_theme("light")
    window = MainWindow()
    window.rail.load_icons()
    window.showNormal()
    window.resize(1366, 740)

    def wait():
        # QTest.qWait would hold the interpreter lock, and starve the window's workers.
        loop = QEventLoop()
        QTimer.singleShot(60, loop.quit)
        loop.exec()

    def settle():
        for _ in range(5):
            wait()
            while not window.workspace.idle:
                wait()

    window.files.open(":demo")
    settle()
    window.workspace.runs.train()
    settle()
    folder = Path(__file__).parent / "images"
    folder.mkdir(exist_ok=True)
    for title in VIEWS:
        window.pages.show_view(title)
        settle()
        window.grab().save(str(folder / f"{title.lower()}.png"))
    recognition = window.workspace.recognition
    recognition.train("tdcs-local:design=plain", hold_out_test=True)
    settle()
    recognition.look_at([group_photo(window.workspace.session.collection, scratch)])
    settle()
    window.grab().save(str(folder / "recognise.png"))
    window.workspace.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(QT_QPA_PLATFORM="offscreen", TDCS_DATA_DIR=home, XDG_CONFIG_HOME=home)
        main(home)
