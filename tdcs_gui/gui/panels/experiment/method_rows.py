"""The methods of an experiment, as rows that can be added, copied, named and removed."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu, QWidget

from tdcs_gui.core.color.components import WHY_NOT_ON_GRAY
from tdcs_gui.core.methods.fusion import Fusion
from tdcs_gui.core.methods.registry import all_methods, method_faults
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.variants import default_methods
from tdcs_gui.gui.panels.experiment.fusion_row import FusionRow
from tdcs_gui.gui.panels.experiment.method_row import MethodRow
from tdcs_gui.gui.panels.experiment.row import Row
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.theme import GAP
from tdcs_gui.gui.widgets.basics import STRETCH, column, label, menu_button, row, tooltip
from tdcs_gui.reports.looks import looks_of

_ROWS_AT_ONCE = 2


class MethodRows(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._session, self._runs = workspace.session, workspace.runs
        #: The methods that the rows last agreed with.
        self._loaded: object = None
        self._waiting: list[str] = []
        self.rows: list[Row] = []
        menu = QMenu(self, toolTipsVisible=True)
        for name, method in all_methods().items():
            title = method.title.replace("&", "&&") + " (ours)" * method.is_extension
            action = menu.addAction(title, partial(self._add, MethodSpec(name, {})))
            action.setToolTip(tooltip(method.summary))
        menu.addSeparator()
        menu.addAction("A fusion of rows", self._add_fusion).setToolTip(tooltip(Fusion.summary))
        self.add = menu_button("Add a method", menu)
        self._gray = label(f"TDCS and CID do not apply. {WHY_NOT_ON_GRAY}", "caption", wrap=True)
        self._list = column()
        self._list.setSpacing(GAP // 2)
        faults = (label(fault, "bad", wrap=True) for fault in method_faults())
        heading = row(label("METHODS", "section"), STRETCH, self.add)
        self.setLayout(column(heading, self._list, self._gray, *faults))
        # Also while hidden, or a fault in the old rows would hold up a project's methods.
        self._session.opened.connect(self.refresh)

    def refresh(self) -> None:
        if self._loaded != self._methods:
            self._loaded = self._methods
            for old in list(self.rows):
                self._take_out(old)
            self._waiting = list(self._methods)
        self._fill()

    def _fill(self) -> None:
        """Rows are slow to make, so a turn of the event loop adds only a few."""
        for text in self._waiting[:_ROWS_AT_ONCE]:
            self._insert(MethodSpec.parse(text), len(self.rows))
        del self._waiting[:_ROWS_AT_ONCE]
        if self._waiting:
            QTimer.singleShot(3, self, self._fill)
            return
        self._gray.setVisible(not self._color and not self._features)
        self._check()

    @property
    def _color(self) -> bool:
        return self._session.overview is None or self._session.overview.summary.color

    @property
    def _features(self) -> int:
        return self._session.collection.source.features if self._session.is_open else 0

    @property
    def _methods(self) -> tuple[str, ...]:
        usual = default_methods(color=self._color, features=bool(self._features))
        return tuple(self._session.settings.methods or usual)

    def _insert(self, spec: MethodSpec, at: int) -> Row:
        new = FusionRow(spec, self._plain_rows) if spec.estimator is Fusion else MethodRow(spec)
        new.changed.connect(self._edited)
        new.copy.clicked.connect(lambda: self._copy(new))
        new.remove.clicked.connect(lambda: self._remove(new))
        self.rows.insert(at, new)
        self._list.insertWidget(at, new)
        previous: QWidget = self.rows[at - 1].remove if at else self.add
        for control in new.controls:
            self.setTabOrder(previous, previous := control)
        return new

    def _take_out(self, old: Row) -> None:
        self.rows.remove(old)
        old.blockSignals(True)
        old.hide()
        self._list.removeWidget(old)
        old.deleteLater()

    def _add(self, spec: MethodSpec, at: int | None = None) -> None:
        new = self._insert(spec, len(self.rows) if at is None else at)
        self._edited()
        new.controls[1].setFocus()

    def _plain_rows(self) -> list[MethodRow]:
        return [own for own in self.rows if isinstance(own, MethodRow)]

    def _add_fusion(self) -> None:
        self._add(MethodSpec.fusing(replace(own.spec, label="") for own in self._plain_rows()[:2]))

    def _copy(self, original: Row) -> None:
        spec = original.spec
        name = f"{spec.label} copy" if spec.label else ""
        self._add(replace(spec, label=name), self.rows.index(original) + 1)

    def _remove(self, old: Row) -> None:
        self.add.setFocus()
        self._take_out(old)
        self._edited()

    def _check(self) -> bool:
        """Show each row's fault. Returns whether the texts are at least well formed."""
        color = self._color
        size = (self._features,) if self._features else self._session.settings.size
        shape = *size, *[3] * color
        faults = [own.check(shape, color=color) for own in self._plain_rows()]
        for own in self.rows:
            if isinstance(own, FusionRow):
                own.link()
                faults.append(own.check(shape, color=color))
        for own, look in zip(self.rows, looks_of([own.key for own in self.rows]), strict=True):
            own.show_look(look)
        self._runs.form_problem = (
            next(filter(None, faults), "") if faults else "Add a method first."
        )
        return not self._runs.form_problem

    def _edited(self) -> None:
        if not self._waiting and self._check():
            methods = tuple(str(own.spec) for own in self.rows)
            if methods != self._loaded:
                self._loaded = methods
                self._session.configure(methods=methods, baseline="")
