"""The main window: the rail, the page and the status bar around the shared state."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow

from tdcs_gui.gui.dialogs import prompts
from tdcs_gui.gui.files import Files
from tdcs_gui.gui.garbage import settle_heap
from tdcs_gui.gui.help import HelpDock
from tdcs_gui.gui.menus import build_menus
from tdcs_gui.gui.progress_strip import ProgressStrip
from tdcs_gui.gui.recovery_notice import RecoveryNotice
from tdcs_gui.gui.shell.pages import Pages
from tdcs_gui.gui.shell.places import HOME_OF, SIDEBARS, VIEWS
from tdcs_gui.gui.shell.rail import Rail
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.theme import is_presenting, set_presenting
from tdcs_gui.gui.tour.guide import Tour
from tdcs_gui.gui.welcome import Welcome
from tdcs_gui.gui.widgets.basics import boxed, row
from tdcs_gui.system.resources import resource

_ANNOUNCE_MILLISECONDS = 8000
#: Left to the event loop between two slow steps.
_BREATH_MILLISECONDS = 10
_HELP_WIDTH = 320
_SLOW_DIALOGS = ("figure_dialog", "table_dialog")
_USUAL_CURVES = 3
_USUAL_SIZE = QSize(1440, 860)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowIcon(QIcon(str(resource("icon.svg"))))
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._may_close = False
        self.workspace = workspace = Workspace(self)
        self.files = Files(self, workspace)
        self.welcome = Welcome(self.files, lambda: self.tour.start(), workspace.documents.recent())
        self.pages = pages = Pages(workspace, self.files, self.welcome)
        self.tour: Tour = Tour(workspace, self.files, pages)
        self.help = HelpDock(pages)
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.help)
        self.resizeDocks([self.help], [_HELP_WIDTH], Qt.Orientation.Horizontal)
        self.help.hide()
        self.recovery = RecoveryNotice(self.files)
        pages.body.insertWidget(0, self.recovery)
        self.rail = Rail(self.help.toggleViewAction().trigger)
        frame = row(self.rail, (pages, 1))
        frame.setSpacing(0)
        self.setCentralWidget(boxed(frame))
        self.progress = ProgressStrip(workspace.jobs)
        self.statusBar().addPermanentWidget(self.progress)
        self._commands, self._image_menu = build_menus(self.menuBar(), self)

        self.progress.toggled.connect(self._commands.refresh)
        self.rail.chosen.connect(pages.show_place)
        pages.moved.connect(self._moved)
        pages.built.connect(self._panel_built)
        workspace.jobs.refused.connect(pages.report)
        workspace.jobs.crashed.connect(self.show_unexpected)
        workspace.announced.connect(self._announce)
        workspace.session.opened.connect(self._opened)
        workspace.recognition.requested.connect(self._recognition_requested)
        workspace.run_chosen.connect(self._run_chosen)
        workspace.runs.started.connect(self._run_started)
        workspace.score_files.added.connect(partial(pages.show_view, "Curves"))
        for signal in (
            workspace.documents.changed,
            workspace.session.overview_changed,
            workspace.score_files.changed,
        ):
            signal.connect(self._refresh)
        workspace.session.opened.connect(self.recovery.refresh)
        workspace.recognition.copy.adopted.connect(self.recovery.refresh)
        self.recovery.refresh()
        self._moved()
        self._refresh()

        self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize()))
        if self.size() != _USUAL_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def warm_up(self) -> None:
        """Import and build what is slow while the user reads the first screen."""
        views = VIEWS | SIDEBARS
        steps: list[Callable[[], object]] = [view.panel_class for view in views.values()]
        steps += [partial(import_module, f"tdcs_gui.gui.dialogs.{name}") for name in _SLOW_DIALOGS]
        steps += [partial(self.pages.panel, title) for title in views]
        steps += [lambda: self.pages.panel("Experiment").convergence.add_column()] * _USUAL_CURVES
        steps += [lambda: self.pages.panel("Experiment").methods.refresh(), settle_heap]

        def proceed(_: None = None) -> None:
            if steps:
                steps.pop(0)()
                QTimer.singleShot(_BREATH_MILLISECONDS, self, proceed)

        self.rail.load_icons()
        # Every job loads the libraries first.
        self.workspace.jobs.replace("libraries", lambda _: None, proceed)

    def toggle_presentation(self) -> None:
        set_presenting(presenting := not is_presenting())
        others = self.windowState() & ~Qt.WindowState.WindowFullScreen
        self.setWindowState(others | Qt.WindowState.WindowFullScreen if presenting else others)
        self.pages.dismiss_all()
        self.pages.refresh()
        self._moved()
        self._announce("Press F11 to leave the presentation" if presenting else "")

    def show_unexpected(self, error: BaseException) -> None:
        prompts.show_unexpected(self, error)

    def _refresh(self) -> None:
        session, documents = self.workspace.session, self.workspace.documents
        self._commands.refresh()
        if not session.is_open:
            self.setWindowTitle("TDCS Studio")
            return
        name = documents.path.name if documents.path else session.collection.source.name
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – TDCS Studio")
        self.setWindowModified(documents.unsaved)

    def _moved(self) -> None:
        on_data = self.pages.title == "Data"
        self.rail.show_place(self.pages.place)
        self.recovery.set_in_place(on_data and not is_presenting())
        self._image_menu.menuAction().setVisible(on_data and self.workspace.session.is_open)

    def _opened(self) -> None:
        self.pages.dismiss_all()
        self.pages.title = "Data"
        # A moment later, so that taking in the samples and drawing them are separate waits.
        QTimer.singleShot(
            _BREATH_MILLISECONDS, self, lambda: self.pages.show_view(self.pages.title)
        )

    def _recognition_requested(self) -> None:
        self.pages.show_view("Recognise")
        self.pages.dismiss()

    def _panel_built(self, title: str, panel: Any) -> None:
        if title == "Data":
            panel.fill_menu(self._image_menu)

    def _run_chosen(self) -> None:
        runs = self.workspace.runs
        if (run := runs.selected) and (
            VIEWS[self.pages.title].kind != run.kind or len(runs.overlaid) > 1
        ):
            self.pages.show_view(HOME_OF[run.kind])

    def _run_started(self) -> None:
        if (live := self.workspace.runs.live) and not live.is_ranking:
            self.pages.show_view("Experiment" if live.kind == "comparison" else HOME_OF[live.kind])
        self.pages.dismiss()

    def _announce(self, text: str) -> None:
        self.statusBar().showMessage(text, _ANNOUNCE_MILLISECONDS)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if {url.isLocalFile() for url in event.mimeData().urls()} == {True}:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls()]
        # Later, so that a question does not hold up the program that the file came from.
        QTimer.singleShot(0, self, lambda: self.files.drop(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        workspace = self.workspace
        if not self._may_close and (workspace.documents.unsaved or workspace.recognition.at_risk):
            event.ignore()
            # The wait comes first, since the project can still be edited meanwhile.
            settle_model = partial(self.files.models.settle_unsaved, self._close_anyway)
            workspace.recognition.when_quiet(partial(self.files.settle_unsaved, settle_model))
            return
        if not is_presenting():
            QSettings().setValue("geometry", self.saveGeometry())
        self.hide()
        self.workspace.close()
        event.accept()

    def _close_anyway(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)
