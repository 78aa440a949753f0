"""Choose, add and fill crop sets."""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from tdcs_gui.gui.actions import Command, Commands
from tdcs_gui.gui.dialogs import prompts
from tdcs_gui.gui.state.preferences import detector_model, set_detector_model
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.widgets.basics import STRETCH, button, combo, row, set_choices


class CropSetsBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._session, self._editing = session, editing = workspace.session, workspace.editing
        self.sets = combo(
            "Crop set",
            tip=(
                "Each set is one way of framing every image. Sets can be compared on the "
                "Training tab."
            ),
        )
        self.sets.activated.connect(
            lambda: session.show(session.collection, self.sets.currentData())
        )
        kept = "It runs in the background, and never changes a crop that you made."
        crop = button(
            "Auto-crop",
            partial(self._detect, aligned=False),
            f"Find the face in every image. {kept}",
        )
        align = button(
            "Auto-align",
            partial(self._detect, aligned=True),
            f"Find the eyes in every image, and align by them. {kept}",
        )
        self._commands = Commands(self)
        menu = self._commands.fill(
            QMenu(self),
            [
                Command("New set of boxes…", partial(self._add, aligned=False)),
                Command("New set aligned by the eyes…", partial(self._add, aligned=True)),
                Command("Rename this set…", self._rename),
                Command(
                    "Delete this set",
                    editing.delete_crop_set,
                    enabled=lambda: len(session.collection.crop_sets) > 1,
                ),
                None,
                Command("Import Georgia Tech box files…", self._import_boxes),
            ],
        )
        menu.addSeparator()
        self._cascade = menu.addAction(
            "Detect with OpenCV's cascades (built in)", lambda: set_detector_model(None)
        )
        self._yunet = menu.addAction("Detect with a YuNet file (precise eyes)…", self._choose_model)
        detectors = QActionGroup(self)
        for action in (self._cascade, self._yunet):
            detectors.addAction(action).setCheckable(True)
        menu.aboutToShow.connect(self._prepare_menu)
        more = button("More")
        more.setMenu(menu)
        self.setLayout(row("Crop set", self.sets, STRETCH, crop, align, more))

    def refresh(self) -> None:
        names = self._session.collection.crop_sets
        set_choices(self.sets, ((name, name) for name in names), self._session.crop_set_name)

    def _prepare_menu(self) -> None:
        self._commands.refresh()
        (self._yunet if detector_model() else self._cascade).setChecked(True)

    def _detect(self, *, aligned: bool) -> None:
        self._editing.auto_crop(aligned=aligned, model=detector_model())

    def _add(self, *, aligned: bool) -> None:
        if name := prompts.ask_text(
            self, "New crop set", "Name of the set:", "aligned" if aligned else ""
        ):
            self._editing.add_crop_set(name, aligned=aligned)

    def _rename(self) -> None:
        if name := prompts.ask_text(
            self, "Rename crop set", "New name:", self._session.crop_set_name
        ):
            self._editing.rename_crop_set(name)

    def _import_boxes(self) -> None:
        if folder := prompts.ask_folder(self, "Choose the folder of box files (lab001, lab002, …)"):
            self._editing.import_boxes(folder)

    def _choose_model(self) -> None:
        if file := prompts.ask_file(
            self, "Choose YuNet (File > Public datasets can fetch it)", "ONNX models (*.onnx)"
        ):
            set_detector_model(file)
