"""Rows of labelled pictures."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from tdcs_gui.gui.theme import GAP
from tdcs_gui.gui.widgets.basics import STRETCH, centred, row
from tdcs_gui.gui.widgets.images import ImageTile, stretched
from tdcs_gui.reports.blocks import Pictures


class PicturesView(QWidget):
    def __init__(self, side: int, *, centre: bool = False) -> None:
        super().__init__()
        self._side, self._shown = side, list[QWidget]()
        self.pictures: Pictures | None = None
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(GAP)
        self._grid.setVerticalSpacing(GAP // 4)
        self.setLayout(row(*[STRETCH] * centre, self._grid, STRETCH))

    def show_pictures(self, pictures: Pictures | None) -> None:
        if pictures is self.pictures:
            return
        self.pictures = pictures
        while self._shown:
            self._shown[-1].hide()
            self._shown.pop().deleteLater()
        for line, entries in enumerate(pictures.rows if pictures else []):
            for at, (name, image) in enumerate(entries):
                tile = ImageTile(name)
                tile.setFixedSize(self._side, self._side)
                tile.show_pixels(image if image.dtype == np.uint8 else stretched(image))
                for below, widget in enumerate([tile, centred(name)]):
                    self._grid.addWidget(widget, 2 * line + below, at, Qt.AlignmentFlag.AlignCenter)
                    self._shown.append(widget)
