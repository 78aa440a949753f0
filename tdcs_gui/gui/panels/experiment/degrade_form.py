"""What is done to the test images alone."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from tdcs_gui.core.errors import InputError
from tdcs_gui.data.faces.degradations import DEGRADATIONS, parse_condition
from tdcs_gui.gui.state.session import Session
from tdcs_gui.gui.theme import GAP, ems
from tdcs_gui.gui.widgets.basics import STRETCH, column, combo, label, row, set_choices, tooltip


class DegradationRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.kind = combo("Change to the test images")
        self.level = QLineEdit()
        self.level.setAccessibleName("Level of the change")
        self.level.setMaximumWidth(ems(4))
        self.setLayout(row(self.kind, self.level, STRETCH))

    def show_text(self, text: str, nothing: str) -> None:
        name, _, level = (part.strip() for part in text.lower().partition("="))
        kinds = ((kind.option.label, key) for key, kind in DEGRADATIONS.items())
        set_choices(self.kind, [(nothing, ""), *kinds], name)
        known = DEGRADATIONS.get(name)
        for field in (self.kind, self.level):
            field.setToolTip(tooltip(known.option.help if known else "Make the test images worse."))
        self.level.setVisible(known is not None)
        if level != self.level.text().strip().lower():
            self.level.setText(level)


class DegradeForm(QWidget):
    """One row for each degradation, and an empty one to add another."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.rows: list[DegradationRow] = []
        self.problem = label(role="bad", wrap=True)
        self._layout = column(self.problem)
        self._layout.setSpacing(GAP // 2)
        self.setLayout(self._layout)

    def refresh(self) -> None:
        texts = [*self._session.settings.degrade, ""]
        while len(self.rows) < len(texts):
            self.rows.append(new := DegradationRow())
            self._layout.insertWidget(len(self.rows) - 1, new)
            new.kind.activated.connect(partial(self._kind_chosen, new))
            new.level.textEdited.connect(self._edited)
        for at, own in enumerate(self.rows):
            own.setVisible(at < len(texts))
            own.show_text(texts[min(at, len(texts) - 1)], "Nothing else" if at else "Unchanged")
        try:
            parse_condition(texts[:-1])
            self.problem.clear()
        except InputError as error:
            self.problem.setText(str(error))
        self.problem.setVisible(bool(self.problem.text()))

    def _kind_chosen(self, own: DegradationRow, _: int) -> None:
        if kind := DEGRADATIONS.get(own.kind.currentData()):
            own.level.setText(f"{kind.usual:g}")
        self._edited()

    def _edited(self) -> None:
        chosen = ((own.kind.currentData(), own.level.text()) for own in self.rows)
        self._session.configure(degrade=[f"{name}={level}" for name, level in chosen if name])
