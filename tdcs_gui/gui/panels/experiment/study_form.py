"""Whether to run on all the project's databases, and the curves to add on each."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QWidget

from tdcs_gui.data.faces.degradations import DEGRADATIONS
from tdcs_gui.data.protocols.registry import split_in_words
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.spec import MEASURE_NAMES
from tdcs_gui.experiment.sweep import sweepable
from tdcs_gui.experiment.variants import default_methods
from tdcs_gui.gui.panels.experiment.sweep_form import AxisEditor
from tdcs_gui.gui.state.runs import StudyPlan
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.theme import GAP
from tdcs_gui.gui.widgets.basics import STRETCH, boxed, button, column, combo, label, row
from tdcs_gui.gui.widgets.icons import icon_button
from tdcs_gui.project.database import is_own_split

#: Offered first, since they show most about colour. The other degradations follow.
_FIRST_CURVES = ("resolution", "cast")
_JUST_ONE = "The project has one so far. The Data page adds more."
_OWN_SPLITS = " Until you change the split, each takes the one that suits it."


class StudyForm(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._session, self._runs = workspace.session, workspace.runs
        self.on = QCheckBox()
        self.on.clicked.connect(self._edited)
        self._databases = label(role="caption", wrap=True)
        self.curves: list[AxisEditor] = []
        self._rows: list[QWidget] = []
        self._list = column()
        self._list.setSpacing(GAP // 2)
        self.add = button(
            "Add a curve",
            self._add,
            "On each database, score the methods while the test images get worse, or while a "
            "setting changes.",
        )
        self.measure = combo("Measure of the curves", ((t, n) for n, t in MEASURE_NAMES.items()))
        self.measure.activated.connect(self._edited)
        tools = row(self.add, STRETCH, self.measure)
        self._details = boxed(column(self._databases, self._list, tools))
        self.setLayout(column(self.on, self._details))

    def refresh(self) -> None:
        plan, names = self._runs.study_plan, self._session.names
        every = f"all {len(names)} databases" if len(names) > 1 else "every database"
        self.on.setText(f"Run on {every} of the project")
        self.on.setChecked(plan.is_on)
        self._details.setVisible(plan.is_on)
        splits = [database.split for database in self._session.databases]
        listed = (
            f"{name} ({split_in_words(split)})" if is_own_split(split) else name
            for name, split in zip(names, splits, strict=True)
        )
        which = f"{', '.join(listed)}: each with its own crops." if len(names) > 1 else _JUST_ONE
        self._databases.setText(which + _OWN_SPLITS * ("auto" in splits and len(names) > 1))
        self.measure.setCurrentIndex(self.measure.findData(plan.measure))
        self.measure.setVisible(bool(plan.over))
        while len(self.curves) < len(plan.over):
            self._make_row()
        methods = self._session.settings.methods or default_methods(color=True)
        options = sweepable([MethodSpec.parse(method) for method in methods])
        for at, (editor, line) in enumerate(zip(self.curves, self._rows, strict=True)):
            line.setVisible(at < len(plan.over))
            if at < len(plan.over):
                with QSignalBlocker(editor):
                    editor.show_axis(plan.over[at], options, optional=False)
        self._edited()

    def _make_row(self) -> None:
        editor = AxisEditor(f"Curve {len(self.curves) + 1}")
        editor.edited.connect(self._edited)
        remove = icon_button("close", "Remove this curve")
        remove.clicked.connect(partial(self._remove, len(self.curves)))
        self.curves.append(editor)
        self._rows.append(boxed(row((editor, 1), remove)))
        self._list.addWidget(self._rows[-1])

    def _add(self) -> None:
        over = self._runs.study_plan.over
        taken = {text.partition("=")[0] for text in over}
        name = next(
            (n for n in (*_FIRST_CURVES, *DEGRADATIONS) if n not in taken), _FIRST_CURVES[0]
        )
        self._plan((*over, f"{name}={DEGRADATIONS[name].usual_levels}"))
        self.refresh()

    def _remove(self, index: int) -> None:
        over = self._runs.study_plan.over
        self.add.setFocus()
        self._plan((*over[:index], *over[index + 1 :]))
        self.refresh()

    def _edited(self) -> None:
        shown = self.curves[: len(self._runs.study_plan.over)]
        self._plan(tuple(text for editor in shown for text in editor.over))

    def _plan(self, over: tuple[str, ...]) -> None:
        self._runs.set_study_plan(StudyPlan(self.on.isChecked(), over, self.measure.currentData()))
