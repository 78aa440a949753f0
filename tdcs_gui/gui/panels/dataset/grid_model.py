"""Which image lies in each cell of the grid, and what is said of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QTableView

from tdcs_gui.core.wording import counted
from tdcs_gui.data.collection import Sample
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.widgets.basics import tooltip
from tdcs_gui.gui.widgets.item_models import ROOT, Index, Role

_IMAGE_FLAGS = Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEnabled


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
        if sample.key in self.skipped:
            return "left out"
        return self.sides.get(sample.key, "unused" if self.sides else "")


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
        at = start + index.column()
        return group.keys[at] if at < len(group.keys) else None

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

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.columns

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _IMAGE_FLAGS if self.key_at(index) else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        described = role in (Role.ToolTipRole, Role.AccessibleTextRole)
        if not described or not (sample := self.sample_at(index)):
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
        title = group.title if len(group.title) < 18 else group.title[:16] + "…"
        lines = [title, counted(len(group.keys), "image")]
        if self.marks.sides:
            lines.append(f"{sides.count('train')} train, {sides.count('test')} test")
        return "\n".join(lines)
