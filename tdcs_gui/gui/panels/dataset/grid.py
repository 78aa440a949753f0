"""The thumbnail grid: one group of rows per person, or per reason to look."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
)
from PySide6.QtGui import QColor, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from tdcs_gui.data.collection import Sample
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.theme import DOUBT_COLOR, TEST_COLOR, TRAIN_COLOR
from tdcs_gui.gui.widgets.basics import tooltip
from tdcs_gui.gui.widgets.images import fitted

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_ROOT = QModelIndex()
_IMAGE_FLAGS = Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEnabled
_CELL_WIDTH, _CELL_HEIGHT, _STRIP, _HEADER_WIDTH = 72, 88, 15, 132
_STRIP_COLORS = {"train": TRAIN_COLOR, "test": TEST_COLOR}


@dataclass(frozen=True)
class Group:
    title: str
    keys: Sequence[str]


@dataclass(frozen=True)
class Marks:
    """What the grid says of each image, by key."""

    sides: Mapping[str, str]
    doubts: dict[str, str]
    skipped: dict[str, str]

    def status(self, sample: Sample) -> str:
        if sample.excluded:
            return "excluded"
        return (
            "left out"
            if sample.key in self.skipped
            else self.sides.get(sample.key, "unused" if self.sides else "")
        )


class GridModel(QAbstractTableModel):
    def __init__(self, parent: QTableView, workspace: Workspace) -> None:
        super().__init__(parent)
        self._session = workspace.session
        self.groups: Sequence[Group] = ()
        self.marks = Marks({}, {}, {})
        self.columns = 1
        #: Each row's group, and the position in it of the row's first image.
        self._rows: list[tuple[Group, int]] = []
        #: Each group's first row.
        self._starts: list[int] = []

    def arrange(self, groups: Sequence[Group], columns: int) -> None:
        self.beginResetModel()
        self.groups, self.columns = groups, columns
        self._rows = [
            (group, start) for group in groups for start in range(0, len(group.keys), columns)
        ]
        self._starts = [row for row, (_, start) in enumerate(self._rows) if not start]
        self.endResetModel()

    def key_at(self, index: Index) -> str | None:
        if not index.isValid():
            return None
        group, start = self._rows[index.row()]
        return (
            group.keys[start + index.column()] if start + index.column() < len(group.keys) else None
        )

    def sample_at(self, index: Index) -> Sample | None:
        return self._session.find(self.key_at(index) or "")

    def indexes_of(self, keys: Sequence[str]) -> list[QModelIndex]:
        """Where these keys first appear, in their own order, leaving out those not on show."""
        missing, found = set(keys), {}
        for start, group in zip(self._starts, self.groups, strict=True):
            for key in missing.intersection(group.keys):
                down, across = divmod(group.keys.index(key), self.columns)
                found[key] = self.index(start + down, across)
                missing.remove(key)
            if not missing:
                break
        return [found[key] for key in keys if key in found]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return self.columns

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _IMAGE_FLAGS if self.key_at(index) else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.ToolTipRole, Role.AccessibleTextRole) or not (
            sample := self.sample_at(index)
        ):
            return None
        reason = self.marks.skipped.get(sample.key) or self.marks.doubts.get(sample.key, "")
        text = f"{sample.path}\n{sample.person}, {self.marks.status(sample)}\n{reason}".strip()
        return tooltip(text) if role == Role.ToolTipRole else text

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if (
            role not in (Role.DisplayRole, Role.ToolTipRole)
            or orientation != Qt.Orientation.Vertical
        ):
            return None
        group, start = self._rows[section]
        if role == Role.ToolTipRole:
            return tooltip(group.title)
        if start:
            return ""
        sides = [self.marks.sides.get(key) for key in group.keys]
        counts = (
            f"\n{sides.count('train')} train, {sides.count('test')} test"
            if self.marks.sides
            else ""
        )
        title = group.title if len(group.title) < 18 else group.title[:16] + "…"
        return f"{title}\n{len(group.keys)} image{'s' * (len(group.keys) > 1)}{counts}"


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
        photo, strip = (
            cell.adjusted(0, 0, 0, -_STRIP),
            cell.adjusted(0, cell.height() - _STRIP, 0, 0),
        )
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
        keys, shown = (
            [key for group in self.cells.groups for key in group.keys],
            self._session.selection[0],
        )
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
