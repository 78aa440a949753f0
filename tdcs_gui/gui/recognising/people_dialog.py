"""The people in a model's gallery."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QDialog, QListView, QWidget

from tdcs_gui.core.wording import counted
from tdcs_gui.gui.recognising.gallery_edits import GalleryEdits
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.theme import ems
from tdcs_gui.gui.widgets.basics import STRETCH, button, column, elided, row
from tdcs_gui.gui.widgets.images import to_qimage
from tdcs_gui.gui.widgets.item_models import Index
from tdcs_gui.gui.widgets.notice import Notice
from tdcs_gui.recognition.model import Model

_SIDE_EMS = 3.6


class _People(QAbstractListModel):
    def __init__(self, model: Model) -> None:
        super().__init__()
        # Enrolled people come first: they are the ones that get edited.
        self.people = sorted(model.gallery(), key=lambda person: person.trained > 0)
        self._crops, self._rows = model.crops, {name: n for n, name in enumerate(model.labels)}

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.people)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        person = self.people[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            images = counted(person.trained + person.enrolled, "image")
            enrolled = f", {person.enrolled:,} enrolled" if person.enrolled else ""
            return f"{person.name}\n{images}{enrolled}"
        if role == Qt.ItemDataRole.DecorationRole:
            pixmap = QPixmap.fromImage(to_qimage(self._crops[self._rows[person.name]]))
            smooth = Qt.TransformationMode.SmoothTransformation
            return QIcon(pixmap.scaledToHeight(2 * ems(_SIDE_EMS), smooth))
        return None


class PeopleDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setWindowTitle("People")
        self._state = workspace.recognition
        self.about, self.problem = elided(role="muted"), Notice("error")
        self.list = QListView(uniformItemSizes=True, isWrapping=True)
        self.list.setAccessibleName("People")
        self.list.setFlow(QListView.Flow.LeftToRight)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setIconSize(QSize(ems(_SIDE_EMS), ems(_SIDE_EMS)))
        self.list.setGridSize(QSize(ems(17), ems(_SIDE_EMS + 0.8)))
        edits = GalleryEdits(self, workspace, self.problem.say)
        actions = {"Rename…": edits.rename, "Merge into…": edits.merge, "Remove…": edits.remove}
        buttons = [button(text, partial(self._edit, edit)) for text, edit in actions.items()]
        close = button("Close", self.accept)
        close.setDefault(True)
        below = row(*buttons, STRETCH, close)
        self.setLayout(column(self.about, self.problem, (self.list, 1), below, margin=12))
        self.resize(ems(56), ems(36))
        self._state.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        assert self._state.model is not None
        at, self.rows = max(0, self.list.currentIndex().row()), _People(self._state.model)
        self.about.setText(str(self._state.model))
        self.list.setModel(self.rows)
        self.list.setCurrentIndex(self.rows.index(min(at, len(self.rows.people) - 1)))

    def _edit(self, edit: Callable[[str], None]) -> None:
        self.problem.say("")
        edit(self.rows.people[self.list.currentIndex().row()].name)
