"""The Data page: the gallery beside the cropper."""

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QSplitter

from tdcs_gui.gui.actions import Commands
from tdcs_gui.gui.panel import Panel
from tdcs_gui.gui.panels.dataset.checks import FoundNotice, HealthLine
from tdcs_gui.gui.panels.dataset.crop_sets_bar import CropSetsBar
from tdcs_gui.gui.panels.dataset.databases_bar import DatabasesBar
from tdcs_gui.gui.panels.dataset.editor import CropEditor
from tdcs_gui.gui.panels.dataset.gallery import Gallery
from tdcs_gui.gui.panels.dataset.image_commands import ImageCommands
from tdcs_gui.gui.panels.dataset.notes import ReadingNotes
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.theme import GAP
from tdcs_gui.gui.widgets.basics import boxed, column

_SETTING = "data splitter"


class DatasetPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.gallery = gallery = Gallery(workspace)
        self.grid = gallery.grid
        self.databases = DatabasesBar(workspace)
        self.session.databases_changed.connect(self.invalidate)
        self.notes = ReadingNotes(workspace)
        self.crop_sets = CropSetsBar(workspace)
        self.found = FoundNotice(gallery.show_only)
        self.editor = CropEditor(workspace)
        self.health = HealthLine(gallery.show_only)
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=GAP + GAP // 2)
        self._splitter.addWidget(gallery)
        self._splitter.addWidget(
            boxed(column(self.crop_sets, self.found, (self.editor, 1), self.health))
        )
        self._splitter.setSizes([1620, 880])
        if isinstance(state := QSettings().value(_SETTING), QByteArray):
            self._splitter.restoreState(state)
        self.setLayout(column(self.databases, (self._splitter, 1), self.notes))
        self._image_commands = ImageCommands(workspace, gallery, self.editor)
        self._commands = Commands(self)
        gallery.listed.connect(lambda: self.found.show_state(self.session, self.grid.listing))

    def fill_menu(self, menu: QMenu) -> None:
        self._commands.fill(menu, self._image_commands.menu_entries())
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.customContextMenuRequested.connect(
            lambda at: menu.popup(self.grid.viewport().mapToGlobal(at))
        )

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._commands.refresh()
        self.grid.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self._commands.refresh()
        QSettings().setValue(_SETTING, self._splitter.saveState())

    def refresh(self) -> None:
        for part in (self.databases, self.gallery, self.notes, self.crop_sets, self.editor):
            part.refresh()
        self.health.show_overview(self.session.overview)
