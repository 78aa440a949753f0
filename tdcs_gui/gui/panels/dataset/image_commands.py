"""The commands on the image on show, for the Image menu, its keys and the cropper's toolbar."""

from collections.abc import Callable
from functools import partial

from tdcs_gui.core.wording import counted
from tdcs_gui.gui.actions import Command, Entry
from tdcs_gui.gui.dialogs import prompts
from tdcs_gui.gui.panels.dataset.editor import CropEditor
from tdcs_gui.gui.panels.dataset.gallery import Gallery
from tdcs_gui.gui.state.workspace import Workspace

_ZOOM_STEP = 1.4
#: Each nudge's key, and its steps across, down and outwards.
_NUDGES = {
    "Left": ("A", -1, 0, 0),
    "Right": ("D", 1, 0, 0),
    "Up": ("W", 0, -1, 0),
    "Down": ("S", 0, 1, 0),
    "Shrink": ("Q", 0, 0, -1),
    "Grow": ("E", 0, 0, 1),
}


class ImageCommands:
    def __init__(self, workspace: Workspace, gallery: Gallery, editor: CropEditor) -> None:
        self._session, self._editing = workspace.session, workspace.editing
        self._gallery, self._editor = gallery, editor
        editing, canvas, key = self._editing, editor.canvas, self._command
        self._steps = {
            "chevron-left": key("Previous image", partial(self._step, -1), "P"),
            "chevron-right": key("Next image", partial(self._step, 1), "N"),
        }
        self._crops = {
            "check": key("Keep this crop and go on", self._keep, "K"),
            "content-duplicate": key("Carry this crop to the next image", self._carry, "C"),
            "restore": key("Reset crop", editing.reset_crops, "R"),
        }
        self._labels = {
            "eye-off-outline": key("Exclude or include", editing.toggle_excluded, "X"),
            "swap-horizontal": key("Move between train and test", editing.toggle_side, "T"),
            "account-edit-outline": key("Relabel…", self._relabel, "F2"),
        }
        self._zooms = {
            "magnify-plus-outline": key("Zoom in", partial(canvas.zoom_by, _ZOOM_STEP), "+"),
            "magnify-minus-outline": key("Zoom out", partial(canvas.zoom_by, 1 / _ZOOM_STEP), "-"),
        }
        for group in (self._steps, self._crops, self._labels, self._zooms):
            editor.add_tools(group, for_crops=group is self._crops)

    def menu_entries(self) -> list[Entry]:
        gallery, key = self._gallery, self._command
        nudges = [
            key(text, partial(self._nudge, *steps), letter)
            for text, (letter, *steps) in _NUDGES.items()
        ]
        return [
            *self._steps.values(),
            None,
            *self._crops.values(),
            ("Nudge", nudges),
            ("Zoom", [*self._zooms.values(), key("Fit", self._editor.canvas.reset_zoom, "0")]),
            None,
            *self._labels.values(),
            key("Follow the split again", self._editing.unpin, "Shift+T"),
            None,
            key("Search", gallery.start_search, "Ctrl+F"),
            key("Larger faces", partial(gallery.zoom_by, 1), "Ctrl++"),
            key("Smaller faces", partial(gallery.zoom_by, -1), "Ctrl+-"),
        ]

    def _command(self, text: str, run: Callable[[], object], shortcut: str) -> Command:
        return Command(text, run, shortcut, self._editor.isVisible)

    def _nudge(self, across: int, down: int, grow: int) -> None:
        if self._editor.ready:
            self._editor.canvas.nudge(across, down, grow)

    def _step(self, offset: int) -> None:
        grid = self._gallery.grid
        if (index := grid.neighbour(offset)) is not None:
            grid.select(index)

    def _keep(self) -> None:
        self._editor.confirm()
        self._step(1)

    def _carry(self) -> None:
        grid = self._gallery.grid
        index = grid.neighbour(1)
        if index is not None and (sample := self._session.find(grid.listing.keys[index])):
            self._editor.apply_to([sample])
            grid.select(index)

    def _relabel(self) -> None:
        session = self._session
        people = list(dict.fromkeys(sample.person for sample in session.collection.samples))
        question = f"Who is in the {counted(len(session.selection), 'selected image')}?"
        person = prompts.ask_text(self._editor, "Relabel", question, session.sample.person, people)
        if person:
            self._editing.relabel(person)
