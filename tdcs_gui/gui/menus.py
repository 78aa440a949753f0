"""The menu bar."""
# ruff: noqa: PLC0415 - the slow imports wait until the window is up

from functools import partial
from typing import Protocol

from PySide6.QtCore import QSettings
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from tdcs_gui.data.demo import DEMO
from tdcs_gui.data.images.cache import clear_cache
from tdcs_gui.gui.actions import Command, Commands, Entry
from tdcs_gui.gui.dialogs import prompts
from tdcs_gui.gui.exports import Exports
from tdcs_gui.gui.files import Files
from tdcs_gui.gui.help import HelpDock
from tdcs_gui.gui.jobs import load_libraries
from tdcs_gui.gui.progress_strip import ProgressStrip
from tdcs_gui.gui.score_exports import ScoreExports
from tdcs_gui.gui.shell.pages import Pages
from tdcs_gui.gui.shell.places import PLACES
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.theme import THEMES, apply_theme
from tdcs_gui.gui.tour.guide import Tour
from tdcs_gui.version import __version__

Key = QKeySequence.StandardKey

_ABOUT = f"""TDCS Studio {__version__}

A workbench for colour and tensor subspace face recognition, for research and teaching.

S.-J. Wang, J. Yang, N. Zhang and C.-G. Zhou,
“Tensor Discriminant Color Space for Face Recognition”.

Y. Sun, Z. Lin and R. Zhang,
“A Tensor based Isometric Projection Algorithm”."""


class Window(Protocol):
    """What the menus act on."""

    workspace: Workspace
    files: Files
    pages: Pages
    progress: ProgressStrip
    help: HelpDock
    tour: Tour

    def toggle_presentation(self) -> None: ...


def build_menus(bar: QMenuBar, window: Window) -> tuple[Commands, QMenu]:
    """Return the commands, and the Image menu that the Data panel fills."""
    workspace, parent = window.workspace, bar.window()
    commands = Commands(parent)
    session, runs = workspace.session, workspace.runs

    file = commands.fill(bar.addMenu("&File"), _opening(window))
    recent = file.addMenu("Open &recent")
    recent.aboutToShow.connect(partial(_list_recent, window, recent))
    commands.fill(file, _saving(window))

    edit = bar.addMenu("&Edit")
    undo = session.undo_stack.createUndoAction(parent)
    redo = session.undo_stack.createRedoAction(parent)
    undo.setShortcuts(Key.Undo)
    redo.setShortcuts(Key.Redo)
    edit.addActions([undo, redo])
    image = bar.addMenu("&Image")

    train = Command("&Train", runs.start, "Ctrl+R", lambda: session.is_open and not runs.busy)
    commands.fill(
        bar.addMenu("&Run"),
        [
            train,
            Command("&Cancel", window.progress.stop, "Esc", lambda: workspace.jobs.shown),
            None,
            Command(
                "&Delete this run…", partial(_delete_run, window), enabled=lambda: runs.selected
            ),
        ],
    )
    papers = bar.addMenu("Re&produce")
    papers.aboutToShow.connect(partial(_list_presets, window, papers))

    places = [
        Command(place.title, partial(window.pages.show_place, place), f"Ctrl+{number}")
        for number, place in enumerate(PLACES, 1)
    ]
    onward = Command("&Next view of this page", window.pages.show_next_view, "Ctrl+PgDown")
    themes = [Command(name.capitalize(), partial(_set_theme, name)) for name in THEMES]
    present = Command("&Presentation mode", window.toggle_presentation, "F11")
    commands.fill(bar.addMenu("&View"), [*places, onward, None, present, ("&Theme", themes)])
    helps = [
        Command("&Explain this page", window.help.toggleViewAction().trigger, "F1"),
        Command("Guided &tour", window.tour.start),
        Command("&About", lambda: prompts.inform(parent, "About TDCS Studio", _ABOUT)),
    ]
    commands.fill(bar.addMenu("&Help"), helps)
    return commands, image


def _opening(window: Window) -> list[Entry]:
    files = window.files
    return [
        Command("&Open folder…", files.choose_folder, Key.Open),
        Command("Open &project, model or file…", files.choose_file, "Ctrl+Shift+O"),
        Command("Open &train and test folders, or two databases…", files.choose_pair),
        Command("Open score &files…", files.scores.choose),
        Command("Open the &demo set", partial(files.open, DEMO)),
        Command("Public datasets…", files.show_catalogue),
    ]


def _saving(window: Window) -> list[Entry]:
    workspace, files = window.workspace, window.files
    exports = Exports(window.pages.window(), workspace)

    def is_open() -> bool:
        return workspace.session.is_open

    def has_run() -> bool:
        return workspace.runs.selected is not None or bool(workspace.score_files.results)

    def shown() -> Exports:
        return (
            exports if workspace.runs.selected else ScoreExports(window.pages.window(), workspace)
        )

    def empty_cache() -> None:
        workspace.announced.emit(f"Deleted {clear_cache() / 1e6:,.1f} MB of cached crops")

    return [
        None,
        Command("&Update from the files", files.update, "F5", is_open),
        Command("&Save project", files.save, Key.Save, is_open),
        Command("Save project &as…", partial(files.save, rename=True), "Ctrl+Shift+S", is_open),
        None,
        Command("&Export report…", lambda: shown().report(), "Ctrl+E", has_run),
        Command("Export everything…", lambda: shown().everything(), enabled=has_run),
        Command("Export crops as images…", partial(exports.crops, as_folder=True), enabled=is_open),
        Command(
            "Export crops as .npz or .mat…",
            partial(exports.crops, as_folder=False),
            enabled=is_open,
        ),
        Command("Copy as &command", lambda: shown().copy(python=False), "Ctrl+Shift+C", has_run),
        Command("Copy as P&ython", lambda: shown().copy(python=True), enabled=has_run),
        None,
        Command("Clear the crop cache", empty_cache),
        Command("&Quit", window.pages.window().close, "Ctrl+Q"),
    ]


def _list_recent(window: Window, menu: QMenu) -> None:
    menu.clear()
    for path in window.workspace.documents.recent():
        menu.addAction(path.replace("&", "&&"), partial(window.files.open, path))
    if menu.isEmpty():
        menu.addAction("Nothing yet").setEnabled(False)


def _list_presets(window: Window, menu: QMenu) -> None:
    load_libraries()
    from tdcs_gui.experiment.presets.catalogue import PRESETS

    workspace = window.workspace
    menu.clear()
    if not workspace.session.is_open:
        menu.addAction("Open a dataset first").setEnabled(False)
    for name, preset in PRESETS.items():
        action = menu.addAction(
            f"{preset.title} ({preset.database})", partial(workspace.runs.reproduce, name)
        )
        action.setEnabled(workspace.session.is_open and not workspace.runs.busy)


def _delete_run(window: Window) -> None:
    runs = window.workspace.runs
    if runs.selected and prompts.confirm_deletion(window.pages, runs.selected.title):
        runs.delete(runs.selected)


def _set_theme(name: str) -> None:
    QSettings().setValue("theme", name)
    apply_theme(name)
