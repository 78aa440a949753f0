"""Short names for the types of Qt's item models."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
#: The parent of every cell of a table.
ROOT = QModelIndex()
