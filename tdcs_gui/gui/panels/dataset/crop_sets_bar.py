"""Choose, add and fill crop sets."""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from tdcs_gui.data.crop_titles import crop_set_titles
from tdcs_gui.gui.actions import Command, Commands
from tdcs_gui.gui.dialogs import prompts
from tdcs_gui.gui.state.preferences import detector_model, set_detector_model
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.theme import GAP, ems
from tdcs_gui.gui.widgets.basics import button, combo, elided, row, set_choices
from tdcs_gui.gui.widgets.icons import icon_button


class CropSetsBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._session, self._editing = session, editing = workspace.session, workspace.editing
        self.sets = combo(
            "Crop set",
            tip="How the images are framed. The Experiment page can compare all of these.",
        )
        self.sets.setMinimumWidth(ems(8))
        self.only_set = elided(role="heading")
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
        more = icon_button("dots-vertical", "More crop sets and detectors")
        more.clicked.connect(lambda: menu.popup(more.mapToGlobal(more.rect().bottomLeft())))
        framing = row(self.sets, (self.only_set, 1))
        framing.setSpacing(0)
        layout = row((framing, 1), crop, align, more)
        layout.setSpacing(GAP // 2)
        self.setLayout(layout)

    def refresh(self) -> None:
        self.setVisible(not self._session.collection.source.features)
        titles = crop_set_titles(self._session.collection.crop_sets)
        choices = ((title, name) for name, title in titles.items())
        set_choices(self.sets, choices, self._session.crop_set_name)
        self.sets.setVisible(len(titles) > 1)
        self.only_set.setText("" if len(titles) > 1 else self.sets.currentText())

    def _prepare_menu(self) -> None:
        self._commands.refresh()
        (self._yunet if detector_model() else self._cascade).setChecked(True)

    def _detect(self, *, aligned: bool) -> None:
        self._editing.auto_crop(aligned=aligned, model=detector_model())

    def _add(self, *, aligned: bool) -> None:
        if name := prompts.ask_text(self, "New crop set", "Name of the set:", ""):
            self._editing.add_crop_set(name, aligned=aligned)

    def _rename(self) -> None:
        title = self.sets.currentText()
        name = prompts.ask_text(self, "Rename crop set", "New name:", title)
        if name and name != title:
            self._editing.rename_crop_set(name)

    def _import_boxes(self) -> None:
        if folder := prompts.ask_folder(self, "Choose the folder of box files (lab001, lab002, …)"):
            self._editing.import_boxes(folder)

    def _choose_model(self) -> None:
        if file := prompts.ask_file(
            self, "Choose YuNet (File > Public datasets can fetch it)", "ONNX models (*.onnx)"
        ):
            set_detector_model(file)
