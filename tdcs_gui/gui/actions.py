"""Commands declared as records, and the menus built from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget


@dataclass(frozen=True)
class Command:
    text: str
    run: Callable[[], object]
    shortcut: str | QKeySequence.StandardKey = ""
    enabled: Callable[[], object] = lambda: True


#: A command, a submenu with its title, or None for a separator.
Entry = Command | tuple[str, Sequence["Entry"]] | None


class Commands:
    """Makes actions, and keeps their enabled state current."""

    def __init__(self, owner: QWidget) -> None:
        self._owner = owner
        self._made: list[tuple[QAction, Command]] = []

    def fill(self, menu: QMenu, entries: Sequence[Entry]) -> QMenu:
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Command):
                menu.addAction(self._action(entry))
            else:
                self.fill(menu.addMenu(entry[0]), entry[1])
        return menu

    def refresh(self) -> None:
        for action, command in self._made:
            action.setEnabled(bool(command.enabled()))

    def _action(self, command: Command) -> QAction:
        action = QAction(command.text, self._owner)
        action.setShortcut(QKeySequence(command.shortcut))
        action.triggered.connect(lambda: command.run())
        self._made.append((action, command))
        return action
