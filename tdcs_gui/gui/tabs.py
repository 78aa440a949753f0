"""The tabs. Panels are built after the window is up, or when first needed."""

from importlib import import_module
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from tdcs_gui.experiment.spec import Kind
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.widgets.basics import column

#: Each tab's module and class, and the kind of run that it shows.
TABS: dict[str, tuple[str, str, Kind | None]] = {
    "Dataset": ("dataset.panel", "DatasetPanel", None),
    "Training": ("training.panel", "TrainingPanel", "comparison"),
    "Colour": ("color", "ColorPanel", "comparison"),
    "Lab": ("lab", "LabPanel", "comparison"),
    "Compare": ("compare", "ComparePanel", "comparison"),
    "Mistakes": ("mistakes", "MistakesPanel", "comparison"),
    "Sweep": ("sweep", "SweepPanel", "sweep"),
    "Embedding": ("embedding", "EmbeddingPanel", "comparison"),
    "Papers": ("papers", "PapersPanel", "reproduction"),
    "Recognise": ("recognise", "RecognisePanel", None),
}


def panel_class(title: str) -> Any:
    module, name, _ = TABS[title]
    return getattr(import_module(f"tdcs_gui.gui.panels.{module}"), name)


class Tabs(QTabWidget):
    built = Signal(str, object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("Panels")
        self._workspace = workspace
        self._panels: dict[str, Any] = {}
        self._pages = {title: QWidget() for title in TABS}
        for title, page in self._pages.items():
            self.addTab(page, title)
        self.currentChanged.connect(self._entered)
        workspace.tab_requested.connect(self.show_tab)

    @property
    def title(self) -> str:
        return self.tabText(self.currentIndex())

    @property
    def kind(self) -> Kind | None:
        return TABS[self.title][2]

    def panel(self, title: str) -> Any:
        if title not in self._panels:
            panel = panel_class(title)(self._workspace)
            self._panels[title] = panel
            self._pages[title].setLayout(column(panel, margin=8))
            panel.ensurePolished()
            self.built.emit(title, panel)
        return self._panels[title]

    def show_tab(self, title: str) -> None:
        self.panel(title)
        self.setCurrentWidget(self._pages[title])

    def offer_dataset_tabs(self, offered: bool) -> None:
        """Only a model can be used with no dataset open."""
        for index in range(self.count() - 1):
            self.setTabEnabled(index, offered)

    def show_kind(self, kind: Kind) -> None:
        """Go to the first tab that shows runs of this kind."""
        self.show_tab(next(title for title, entry in TABS.items() if entry[2] == kind))

    def _entered(self, index: int) -> None:
        self.panel(self.tabText(index))
        runs = self._workspace.runs
        # Exports act on the selected run, so it must be the one on show.
        if (
            self.kind
            and (run := runs.shown(self.kind))
            and run is not runs.selected
            and not runs.live
        ):
            runs.select(run)
