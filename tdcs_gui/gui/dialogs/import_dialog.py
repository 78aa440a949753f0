"""Preview who is found in a dataset, and correct the rule that finds them."""

from collections import defaultdict

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QWidget

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.wording import headcount, some_of
from tdcs_gui.data.collection import Collection
from tdcs_gui.data.layouts import RULES
from tdcs_gui.experiment.loading import collection_of
from tdcs_gui.experiment.reports.blocks import Number, Table
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.gui.jobs import Jobs
from tdcs_gui.gui.widgets.basics import STRETCH, column, combo, label, row
from tdcs_gui.gui.widgets.notice import Notice
from tdcs_gui.gui.widgets.table_view import TableView

_LANE = "import preview"
_PATTERN = "regex:"


class ImportDialog(QDialog):
    """On acceptance, `spec` has the chosen rule and `found` the samples that it gives."""

    def __init__(self, parent: QWidget, jobs: Jobs, spec: Experiment, question: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle("Who is who")
        self.resize(760, 520)
        self._jobs, self.spec = jobs, spec
        self.found: Collection | None = None
        choices = [("Work it out", "auto"), *((text, name) for name, (_, text) in RULES.items())]
        self.rule = combo("Person rule", [*choices, ("A regular expression", _PATTERN)])
        by_pattern = spec.person_rule.startswith(_PATTERN)
        self.rule.setCurrentIndex(self.rule.findData(_PATTERN if by_pattern else spec.person_rule))
        self.pattern = QLineEdit(
            spec.person_rule.removeprefix(_PATTERN) if by_pattern else r"(\w+)_"
        )
        self.pattern.setAccessibleName("Pattern")
        self.pattern.setToolTip("Searched for in each image's path. Its first group is the person.")
        self.summary = label(role="heading", wrap=True)
        self.people = TableView("People found", most_rows=None)
        self.people.horizontalHeader().setStretchLastSection(True)
        self.people.removeAction(self.people.actions()[0])
        self._buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        asked = Notice("warning")
        chooser = row("The person is", self.rule, (self.pattern, 1), STRETCH)
        self.setLayout(
            column(asked, chooser, self.summary, (self.people, 1), self._buttons, margin=12)
        )
        asked.say(question)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.finished.connect(lambda: jobs.cancel(_LANE))
        self.rule.currentIndexChanged.connect(self._preview)
        self.pattern.textEdited.connect(self._preview)
        self._preview()

    def _preview(self) -> None:
        rule = self.rule.currentData()
        self.pattern.setVisible(rule == _PATTERN)
        rule += self.pattern.text() if rule == _PATTERN else ""
        self.spec = spec = Experiment(self.spec.dataset, test=self.spec.test, person_rule=rule)
        self._show(None, "Looking…")
        self._jobs.start(
            _LANE, lambda job: collection_of(spec, job.watch), self._show, self._refused
        )

    def _refused(self, error: InputError) -> None:
        self._show(None, getattr(error, "cause", str(error)))

    def _show(self, found: Collection | None, message: str = "") -> None:
        self.found = found
        paths = defaultdict(list)
        for sample in found.samples if found else ():
            paths[sample.person].append(sample.path)
        if found:
            message = headcount(len(found.samples), len(paths))
            message += f", {len(found.skipped):,} skipped" if found.skipped else ""
        rows: list[list[str | Number]] = [
            [name, Number(len(own), 0), some_of(own, 2)] for name, own in paths.items()
        ]
        self.summary.setText(message)
        self.people.show_table(Table("People", ["Person", "Images", "Files"], rows))
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(found is not None)
