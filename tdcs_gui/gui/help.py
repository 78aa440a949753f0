"""Help beside the work: an explanation of the tab on show, and a guided tour."""
# ruff: noqa: PLC0415 - the slow imports wait until the window is up

import re
import tomllib

from PySide6.QtGui import QShowEvent, QTextDocument
from PySide6.QtWidgets import QDockWidget, QTextBrowser

from tdcs_gui.core.resources import resource
from tdcs_gui.data.demo import DEMO
from tdcs_gui.gui.files import Files
from tdcs_gui.gui.jobs import load_libraries
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.tabs import Tabs
from tdcs_gui.gui.widgets.notice import Notice


class HelpDock(QDockWidget):
    def __init__(self, tabs: Tabs) -> None:
        super().__init__("Help")
        self.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        self._tabs = tabs
        self.page = QTextBrowser(openLinks=False)
        self.page.setAccessibleName("Help")
        self.page.document().setDocumentMargin(10)
        self.setWidget(self.page)
        tabs.currentChanged.connect(self._explain)

    def showEvent(self, event: QShowEvent) -> None:
        self._explain()

    def _explain(self) -> None:
        if not self.isVisible():
            return
        _, *parts = re.split(r"^# (.+)$", resource("help.md").read_text("utf-8"), flags=re.M)
        title = self._tabs.title
        text = f"## {title}\n{parts[parts.index(title) + 1]}"
        if title == "Training":
            load_libraries()
            from tdcs_gui.core.methods.registry import all_methods

            methods = (entry.estimator for entry in all_methods().values())
            text += "\n### The methods\n\n" + "\n\n".join(
                f"**{m.title}.** {m.summary}" for m in methods
            )
        features = QTextDocument.MarkdownFeature
        self.page.document().setMarkdown(
            text, features.MarkdownDialectGitHub | features.MarkdownNoHTML
        )


class Tour(Notice):
    """Walks through the tabs on the open dataset, or on the demo set."""

    def __init__(self, workspace: Workspace, files: Files) -> None:
        super().__init__(
            "info",
            ("Go back", lambda: self._go(-1)),
            ("Continue", lambda: self._go(1)),
            ("End the tour", self._end),
        )
        self._workspace, self._files = workspace, files
        self._steps = tomllib.loads(resource("tour.toml").read_text("utf-8"))["steps"]
        self._at = 0
        self._awaits_demo = False
        workspace.session.opened.connect(self._opened)

    def start(self) -> None:
        survey = self._workspace.session.survey
        self._at = 0
        if survey and survey.summary.color:
            self._go(0)
        else:
            self._awaits_demo = True
            self._files.open(DEMO)

    def _opened(self) -> None:
        self._end()
        if self._awaits_demo and self._workspace.session.collection.source.synthetic:
            self._go(0)
        self._awaits_demo = False

    def _go(self, offset: int) -> None:
        self._at = max(0, self._at + offset)
        if self._at == len(self._steps):
            self._end()
            return
        step, runs = self._steps[self._at], self._workspace.runs
        if step.get("trained") and not runs.shown("comparison") and not runs.busy:
            runs.train()
        self._workspace.tab_requested.emit(step["tab"])
        self.say(f"{self._at + 1} of {len(self._steps)}. {step['text']}")

    def _end(self) -> None:
        self.say("")
