"""Pick an attribute, the values that train, and those that are tested."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from tdcs_gui.data.protocols.hold_out import Groups
from tdcs_gui.data.readers.people import spelling_key
from tdcs_gui.gui.dialogs.field_titles import field_title
from tdcs_gui.gui.theme import GAP
from tdcs_gui.gui.widgets.basics import column, combo, label, row, set_choices

_MOST_ROWS = 5
_TICKED, _BLANK = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class GroupsPicker(QWidget):
    #: The text that follows "groups:".
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.values: dict[str, list[str]] = {}
        self.attribute = combo("Attribute that divides the images")
        self.train, self.test = QListWidget(), QListWidget()
        sides = []
        for title, side, other in (
            ("Train on", self.train, self.test),
            ("Test on", self.test, self.train),
        ):
            side.setAccessibleName(title)
            side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            side.itemChanged.connect(partial(self._ticked, side, other))
            sides.append(column(label(title, "caption"), side))
            sides[-1].setSpacing(GAP // 4)
        self.setLayout(column(self.attribute, row(*sides)))
        self.attribute.activated.connect(lambda: self.picked.emit(self.usual_choice()))

    def offer(self, values: dict[str, list[str]]) -> None:
        self.values = values
        set_choices(self.attribute, ((field_title(name), name) for name in values))

    def usual_choice(self) -> str:
        """The first half of the values against the rest; empty if there is no attribute."""
        if (name := self.attribute.currentData()) is None:
            return ""
        values = self.values[name]
        half = (len(values) + 1) // 2
        return Groups.of(name, values[:half], values[half:]).choice

    def show_choice(self, choice: str) -> None:
        name, *chosen = Groups(choice).parts
        if (at := self.attribute.findData(name)) >= 0:
            self.attribute.setCurrentIndex(at)
        values = self.values.get(self.attribute.currentData(), [])
        train, test = (set(map(spelling_key, own)) for own in chosen)
        for side, ticked in (
            (self.train, train),
            (self.test, test or set(map(spelling_key, values)) - train),
        ):
            with QSignalBlocker(side):
                if values != [item.text() for item in _items(side)]:
                    side.clear()
                    side.addItems(values)
                for item in _items(side):
                    item.setCheckState(_TICKED if spelling_key(item.text()) in ticked else _BLANK)
            rows = min(len(values), _MOST_ROWS + 0.5)
            side.setFixedHeight(round(rows * side.sizeHintForRow(0)) + GAP)

    def _ticked(self, side: QListWidget, other: QListWidget, item: QListWidgetItem) -> None:
        if item.checkState() == _TICKED:
            with QSignalBlocker(other):
                other.item(side.row(item)).setCheckState(_BLANK)
        train, test = (
            [item.text() for item in _items(own) if item.checkState() == _TICKED]
            for own in (self.train, self.test)
        )
        self.picked.emit(Groups.of(self.attribute.currentData(), train, test).choice)


def _items(side: QListWidget) -> list[QListWidgetItem]:
    return [side.item(at) for at in range(side.count())]
