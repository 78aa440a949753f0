"""The thumbnail grid: one group of rows per person, or per reason to look."""

from collections.abc import Sequence

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from tdcs_gui.gui.panels.dataset.grid_model import GridModel, Group, Marks
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.theme import DOUBT_COLOR, TEST_COLOR, TRAIN_COLOR
from tdcs_gui.gui.widgets.images import fitted
from tdcs_gui.gui.widgets.item_models import Index

_CELL_WIDTH, _CELL_HEIGHT, _STRIP, _HEADER_WIDTH = 72, 88, 15, 132
_STRIP_COLORS = {"train": TRAIN_COLOR, "test": TEST_COLOR}


class _ThumbnailDelegate(QStyledItemDelegate):
    def __init__(self, parent: QTableView, model: GridModel, workspace: Workspace) -> None:
        super().__init__(parent)
        self._model, self._thumbnails = model, workspace.thumbnails
        self._session = workspace.session

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if (sample := self._model.sample_at(index)) is None:
            return
        marks, session = self._model.marks, self._session
        status, cell = marks.status(sample), QRectF(option.rect).adjusted(3, 3, -3, -3)
        photo = cell.adjusted(0, 0, 0, -_STRIP)
        strip = cell.adjusted(0, cell.height() - _STRIP, 0, 0)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.fillRect(photo, option.palette.window())
        if pixmap := self._thumbnails.get(
            session.collection.source, sample, session.crop_set, session.settings.size
        ):
            painter.setOpacity(0.35 if status in ("excluded", "left out") else 1)
            painter.drawPixmap(fitted(pixmap.size(), photo), pixmap, QRectF(pixmap.rect()))
            painter.setOpacity(1)
        font = painter.font()
        font.setPixelSize(11)
        painter.setFont(font)
        painter.fillRect(strip, QColor(_STRIP_COLORS.get(status, "#666D78")))
        painter.setPen(QColor("white"))
        painter.drawText(strip, Qt.AlignmentFlag.AlignCenter, status + " •" * bool(sample.pin))
        if sample.key in marks.doubts:
            badge = QRectF(photo.right() - 15, photo.top(), 15, 15)
            painter.fillRect(badge, QColor(DOUBT_COLOR))
            painter.setPen(QColor("black"))
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, "?")
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QPen(option.palette.text(), 3, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(cell.adjusted(-1, -1, 1, 1))
        painter.restore()


class ThumbnailGrid(QTableView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("Images")
        self._session = workspace.session
        self._following = False
        self.cells = GridModel(self, workspace)
        self.setModel(self.cells)
        self.setItemDelegate(_ThumbnailDelegate(self, self.cells, workspace))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setMinimumWidth(_HEADER_WIDTH + 3 * _CELL_WIDTH)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        people = self.verticalHeader()
        people.setDefaultSectionSize(_CELL_HEIGHT)
        people.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        people.setFixedWidth(_HEADER_WIDTH)
        people.setStyleSheet("font-size: 9pt")
        people.setHighlightSections(False)
        people.setResizeContentsPrecision(0)
        workspace.thumbnails.ready.connect(self.viewport().update)
        self._session.selection_changed.connect(self._follow_session)

    def show_groups(self, groups: Sequence[Group], marks: Marks) -> None:
        self.cells.marks = marks
        if groups != self.cells.groups:
            self._arrange(groups)
        self._follow_session()
        self.verticalHeader().viewport().update()
        self.viewport().update()

    def step(self, offset: int) -> str | None:
        """The key that lies `offset` places from the image on show, in the grid's order."""
        keys = [key for group in self.cells.groups for key in group.keys]
        shown = self._session.selection[0]
        at = keys.index(shown) + offset if shown in keys else 0
        return keys[at] if 0 <= at < len(keys) else None

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._columns_that_fit() != self.cells.columns:
            self._arrange(self.cells.groups)
            self._follow_session()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._following:
            keys = [key for index in self.selectedIndexes() if (key := self.cells.key_at(index))]
            current = self.cells.key_at(self.currentIndex())
            self._following = True
            self._session.select(sorted(keys, key=lambda key: key != current))
            self._following = False

    def _columns_that_fit(self) -> int:
        return max(1, self.viewport().width() // _CELL_WIDTH)

    def _arrange(self, groups: Sequence[Group]) -> None:
        position = self.verticalScrollBar().value()
        self.cells.arrange(groups, self._columns_that_fit())
        self.updateGeometries()
        self.verticalScrollBar().setValue(position)

    def _follow_session(self) -> None:
        shown = {self.cells.key_at(index) for index in self.selectedIndexes()}
        if self._following or shown == set(self._session.selection):
            return
        places = self.cells.indexes_of(self._session.selection)
        selection = QItemSelection()
        for index in places:
            selection.select(index, index)
        self._following = True
        if places:
            self.selectionModel().setCurrentIndex(
                places[0], QItemSelectionModel.SelectionFlag.NoUpdate
            )
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._following = False
