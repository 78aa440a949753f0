"""Questions that one click answers."""

from functools import partial

from PySide6.QtWidgets import QMenu

from tdcs_gui.core.methods.registry import find_method
from tdcs_gui.experiment.questions.color import USUAL_METHOD, askable_methods
from tdcs_gui.experiment.questions.inquiry import Inquiry
from tdcs_gui.experiment.spec import QUESTIONS, Question
from tdcs_gui.gui.actions import Command, Commands
from tdcs_gui.gui.panel import ResultPanel
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.theme import is_presenting
from tdcs_gui.gui.widgets.basics import (
    STRETCH,
    boxed,
    button,
    column,
    combo,
    label,
    menu_button,
    row,
)
from tdcs_gui.gui.widgets.blocks_view import BlocksView
from tdcs_gui.gui.widgets.notice import Placeholder
from tdcs_gui.project.report import notes_of
from tdcs_gui.reports.blocks import Block, Chart, Pictures, Text

_ABOUT: dict[Question, str] = {
    "colour": "runs one method on gray, RGB and T1–T3 while the test faces shrink and are tinted, "
    "beside the network if you have chosen one.",
    "face": "runs your methods again with the face blanked, to show how much hair, clothes and "
    "the room give away.",
}
_INVITATION = "\n\n".join(f"“{QUESTIONS[name]}” {text}" for name, text in _ABOUT.items())


class QuestionsPanel(ResultPanel):
    kind = "inquiry"

    def __init__(self, workspace: Workspace) -> None:
        offers = ((title, partial(self._ask, name)) for name, title in QUESTIONS.items())
        super().__init__(workspace, Placeholder(_INVITATION, *offers, icon="help-circle-outline"))
        self._drawn: object = None
        self.buttons = {
            name: button(title, partial(self._ask, name), f"This {_ABOUT[name]}", "primary")
            for name, title in QUESTIONS.items()
        }
        methods = ((f"Colour with {find_method(name).title}", name) for name in askable_methods())
        self.method = combo("Method that tries colour", methods)
        self.method.setCurrentIndex(self.method.findData(USUAL_METHOD))
        entries = [
            Command("Report of this run…", self.exports.report),
            Command("Everything of this run…", self.exports.everything),
            None,
            Command("Copy as command", lambda: self.exports.copy(python=False)),
            Command("Copy as Python", lambda: self.exports.copy(python=True)),
        ]
        self._export = menu_button("Export", Commands(self).fill(QMenu(self), entries))
        self._tools = boxed(
            row(self.buttons["face"], self.buttons["colour"], self.method, STRETCH, self._export)
        )
        self.answer = label(role="lead", wrap=True)
        self.evidence = BlocksView(chart_height=290, picture_side=84)
        self.evidence.table_requested.connect(self.exports.table)
        self.evidence.figure_requested.connect(self.exports.figure)
        self.content.setLayout(column(self.answer, (self.evidence, 1)))
        self.setLayout(column(self._tools, self.stale, (self.pages, 1)))

    def refresh(self) -> None:
        found = self.run.outcome if self.run and isinstance(self.run.outcome, Inquiry) else None
        busy, live, overview = self.runs.busy, self.runs.live, self.session.overview
        running = busy and live is not None and live.kind == self.kind
        self.placeholder.say(
            "Finding out… The progress is shown below." if running else _INVITATION,
            offering=not busy,
        )
        self.show_state(has_content=found is not None and not running, live=running)
        self._tools.setVisible(not (is_presenting() and found))
        self.buttons["face"].setEnabled(not busy)
        for offer in (*self.buttons.values(), self._export):
            offer.setVisible(found is not None)
        for own in (self.buttons["colour"], self.placeholder.buttons[0], self.method):
            own.setEnabled(not busy and (overview is None or overview.summary.color))
        if found is not None and found is not self._drawn:
            self._drawn = found
            self.answer.setText(found.answer)
            self.evidence.show_blocks(_arranged(found))

    def _ask(self, question: Question) -> None:
        self.runs.ask(question, self.method.currentData() if question == "colour" else "")


def _arranged(found: Inquiry) -> list[Block | list[list[Block]]]:
    """Charts stand side by side, each above its sample faces."""
    columns: list[list[Block]] = []
    below: list[Block] = []
    for block in found.blocks:
        if isinstance(block, Chart):
            columns.append([block])
        else:
            (columns[-1] if columns and isinstance(block, Pictures) else below).append(block)
    return [columns, *below, Text(" ".join(notes_of(found)))]
