"""The one or two settings that a sweep varies."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from tdcs_gui.core.methods.options import Option
from tdcs_gui.data.faces.degradations import DEGRADATIONS
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.spec import MEASURE_NAMES
from tdcs_gui.experiment.sweep import sweepable
from tdcs_gui.experiment.variants import default_methods
from tdcs_gui.gui.state.runs import SweepPlan
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.widgets.basics import boxed, column, combo, form, row, set_choices, tooltip

USUAL_VALUES = {
    **{name: kind.usual_levels for name, kind in DEGRADATIONS.items()},
    "dims": "2..20..2",
    "rows": "2..20..2",
    "cols": "2..20..2",
    "train": "2..5",
    "size": "16..56..8",
    "pca": "10..100..10",
    "tol": "0.1/0.01/0.001",
    "ridge": "0.01/0.1/1/10",
    "lasso": "0.01/0.03/0.1/0.3",
    "after": "pca/lda/2dlda",
    "cells": "2..8",
    "radius": "1..4",
    "bins": "6..24..6",
}


class AxisEditor(QWidget):
    edited = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self._options: dict[str, Option] = {}
        self.axis = combo(name)
        self.values = QLineEdit()
        self.values.setAccessibleName(f"{name} values")
        self.values.setToolTip(tooltip("A range such as 2..20..2, or a list such as 0.1/1/10."))
        self.axis.currentIndexChanged.connect(self._suggest)
        self.values.textEdited.connect(self.edited)
        self.setLayout(row(self.axis, (self.values, 1)))

    @property
    def over(self) -> list[str]:
        return [f"{name}={self.values.text()}"] if (name := self.axis.currentData()) else []

    def show_axis(self, text: str, options: dict[str, Option], *, optional: bool) -> None:
        """`text` is as in "dims=2..20". An axis that the methods lack gives way to the first."""
        self._options, (name, _, values) = options, text.partition("=")
        choices = [("Nothing else", "")] * optional + [(o.label, key) for key, o in options.items()]
        set_choices(self.axis, choices, name)
        self.values.setEnabled(bool(self.axis.currentData()))
        if self.axis.currentData() != name:
            self._suggest()
        elif values != self.values.text():
            self.values.setText(values)

    def _suggest(self) -> None:
        option = self._options.get(self.axis.currentData())
        usual = option and USUAL_VALUES.get(option.name, "/".join(option.words) or "1..10")
        self.values.setText(usual or "")
        self.edited.emit()


class SweepForm(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._session, self._runs = workspace.session, workspace.runs
        self.on = QCheckBox("Repeat the test while a setting changes")
        self.first, self.second = AxisEditor("First axis"), AxisEditor("Second axis")
        self.measure = combo("Measure", ((text, name) for name, text in MEASURE_NAMES.items()))
        self._axes = boxed(
            form(("Vary", self.first), ("and", self.second), ("Measure", self.measure))
        )
        self.setLayout(column(self.on, self._axes))
        for signal in (
            self.on.clicked,
            self.first.edited,
            self.second.edited,
            self.measure.activated,
        ):
            signal.connect(self._edited)

    def refresh(self) -> None:
        plan = self._runs.sweep_plan
        self.on.setChecked(plan.is_on)
        self._axes.setVisible(plan.is_on)
        self.measure.setCurrentIndex(self.measure.findData(plan.measure))
        methods = self._session.experiment.methods or default_methods(color=True)
        options = sweepable([MethodSpec.parse(method) for method in methods])
        first, second = (*plan.over, "")[:2]
        with QSignalBlocker(self.first), QSignalBlocker(self.second):
            self.first.show_axis(first, options, optional=False)
            self.second.show_axis(second, options, optional=True)
        self._edited()

    def _edited(self) -> None:
        over = *self.first.over, *self.second.over
        self._runs.set_sweep_plan(SweepPlan(self.on.isChecked(), over, self.measure.currentData()))
