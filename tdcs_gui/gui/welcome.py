"""The screen shown before anything is open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from tdcs_gui.data.demo import DEMO
from tdcs_gui.gui.files import Files
from tdcs_gui.gui.widgets.basics import STRETCH, boxed, button, column, label, row
from tdcs_gui.system.resources import resource

_RECENT_SHOWN = 4
_WIDEST = 1080


class Welcome(QWidget):
    def __init__(self, files: Files, start_tour: Callable[[], None], recent: list[str]) -> None:
        super().__init__()
        icon = label()
        icon.setPixmap(QIcon(str(resource("icon.svg"))).pixmap(64, 64))
        about = label(
            "Learn the colour space that best tells faces apart, and compare it with "
            "other methods.",
            "lead",
            wrap=True,
        )
        cards = row(
            _card(
                "Your own faces",
                "One folder per person, or names like s01_01.jpg. You can also drop a folder, an "
                "archive, a list, a matrix file or a project here. Your images are never changed.",
                button("Open a folder…", files.choose_folder, role="primary"),
                button("Open a project or file…", files.choose_file),
                button("Public datasets…", files.show_catalogue),
            ),
            _card(
                "Anyone's results",
                "Draw another system's curves from its scores: bob's files, two lists or a matrix. "
                "Its embeddings open as a dataset.",
                button("Open score files…", files.scores.choose, role="primary"),
                button("Open embeddings…", files.choose_file),
            ),
            _card(
                "No data at hand",
                "The demo set is drawn faces under hard, changing light, made to show what colour "
                "is for. The tour takes you through it.",
                button("Try the demo set", partial(files.open, DEMO), role="primary"),
                button("Take the guided tour", start_tour),
            ),
        )
        latest = [
            button(Path(path).name[:24], partial(files.open, path), path)
            for path in recent[:_RECENT_SHOWN]
        ]
        heading = row(icon, (column(label("TDCS Studio", "display"), about), 1))
        heading.setSpacing(14)
        centre = boxed(column(heading, cards, row(*["Recent:"] * bool(latest), *latest, STRETCH)))
        centre.setMaximumWidth(_WIDEST)
        if layout := centre.layout():
            layout.setSpacing(18)
        self.setLayout(column(STRETCH, row(STRETCH, (centre, 10), STRETCH), STRETCH))


def _card(title: str, text: str, *buttons: QWidget) -> QWidget:
    about = label(text, "muted", wrap=True)
    about.setAlignment(Qt.AlignmentFlag.AlignTop)
    return boxed(column(label(title, "title"), (about, 1), *buttons, margin=20), "card")
