"""The crop editor: the photo, a live preview, the mean face, and where to apply a crop."""

from collections.abc import Mapping, Sequence

import numpy as np
from PIL import Image
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox, QFrame, QMenu, QToolButton, QWidget

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.wording import shape_text
from tdcs_gui.data.collection import Sample
from tdcs_gui.data.faces.crop_edits import editable
from tdcs_gui.data.images.crops import Crop, EyeTemplate, Region
from tdcs_gui.data.sources.base import Source
from tdcs_gui.gui.actions import Command
from tdcs_gui.gui.jobs import Job
from tdcs_gui.gui.panels.dataset.listing import person_title
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.theme import GAP
from tdcs_gui.gui.widgets.basics import (
    STRETCH,
    boxed,
    column,
    elided,
    form,
    label,
    menu_button,
    row,
    set_silently,
    spin,
    tooltip,
)
from tdcs_gui.gui.widgets.crop_canvas import CropCanvas
from tdcs_gui.gui.widgets.icons import icon_button
from tdcs_gui.gui.widgets.images import ImageTile, to_qimage

_PHOTO_SIDE = 1280
_TILE_SIDE = 88
_ORIGINS = {"manual": "set by hand", "imported": "imported", "detected": "detected"}
_FEATURES = (
    "These are features, not pixels. Each square is one value: blue below zero, orange above."
)


class CropEditor(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._jobs = workspace.jobs
        self._session = workspace.session
        self._editing = workspace.editing
        self._wanted: tuple[Source, str] | None = None
        #: None while the photo of the image on show is loading, or if it cannot be read.
        self._photo: Image.Image | None = None
        self.canvas = CropCanvas()
        self.canvas.dragged.connect(lambda: self._show_crop(self.canvas.crop))
        self.canvas.committed.connect(self.confirm)
        self.caption, self.state = elided(role="heading"), elided(role="muted", right=True)
        self.preview, self.mean_face = ImageTile("Preview"), ImageTile("Mean face")
        self.mean_face.setToolTip(
            "The mean of all crops. The sharper it is, the better they are aligned."
        )
        self._preview_title = label(role="caption")
        self.preview.setToolTip("This crop at the size that the methods see.")
        self.aspect_lock = QCheckBox("Lock the shape")
        self.aspect_lock.setToolTip("Keep the box in the proportions of the working size.")
        self.aspect_lock.setChecked(True)
        self.aspect_lock.toggled.connect(self.refresh)
        self.eye_distance = spin(
            "Eye distance", 10, 90, "Distance between the eyes, as a share of the crop's width."
        )
        self.eye_height = spin(
            "Eye height",
            5,
            90,
            "Distance of the eyes from the top, as a share of the crop's height.",
        )
        for box in (self.eye_distance, self.eye_height):
            box.setSuffix("%")
            box.valueChanged.connect(self._set_template)
        self._template = boxed(
            form(
                ("Eyes apart", row(self.eye_distance, STRETCH)),
                ("From top", row(self.eye_height, STRETCH)),
            )
        )
        self._hint = label(role="caption", wrap=True)
        self._hint.setToolTip(
            "Scroll to zoom, right-drag to pan. W, A, S, D nudge; Q and E resize."
        )
        apply_to = menu_button("Apply to", self._apply_menu())
        self._tools = row(STRETCH, apply_to)
        self._tools.setSpacing(0)
        tiles = []
        for tile, title in (
            (self.preview, self._preview_title),
            (self.mean_face, label("Mean face", "caption")),
        ):
            tile.setFixedSize(_TILE_SIDE, _TILE_SIDE)
            title.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            tiles.append(column(tile, title, STRETCH))
            tiles[-1].setSpacing(2)
        settings = column(self.aspect_lock, self._template, self._hint, STRETCH)
        settings.setContentsMargins(GAP // 2, 0, 0, 0)
        settings.setSpacing(GAP // 2)
        self._about = row((self.caption, 1), (self.state, 1))
        monitors = boxed(row(*tiles, (settings, 1)))
        #: What a dataset of features does without.
        self._for_crops: list[QWidget] = [apply_to, monitors]
        self._of_features = label(_FEATURES, "caption", wrap=True)
        parts = self._tools, (self.canvas, 1), self._about, monitors, self._of_features
        self.setLayout(column(*parts, margin=GAP))
        self._session.selection_changed.connect(self.refresh)
        self._session.edited.connect(self.refresh)

    @property
    def ready(self) -> bool:
        """Whether there is a photo to crop."""
        return self._photo is not None and not self._session.collection.source.features

    def add_tools(self, commands: Mapping[str, Command], *, for_crops: bool) -> None:
        """Put a group of commands on the toolbar, each by the name of its icon."""
        for name, command in commands.items():
            tool = icon_button(name, f"{command.text} ({command.shortcut})")
            tool.clicked.connect(lambda _=False, run=command.run: run())
            self._tools.insertWidget(self._tools.count() - 2, tool)
            self._for_crops += [tool] * for_crops
        self._tools.insertSpacing(self._tools.count() - 2, GAP)

    def refresh(self) -> None:
        for tool in self.findChildren(QToolButton):
            tool.setIconSize(QSize(1, 1) * (self.fontMetrics().height() + 4))
        session = self._session
        sample, crop_set, size = session.sample, session.crop_set, session.settings.size
        if (wanted := (session.collection.source, sample.path)) != self._wanted:
            self._load(*wanted)
        self.canvas.aspect = size[1] / size[0] if self.aspect_lock.isChecked() else None
        self.aspect_lock.setVisible(not crop_set.aligned)
        self._template.setVisible(crop_set.aligned)
        set_silently(self.eye_distance, round(100 * crop_set.template.distance))
        set_silently(self.eye_height, round(100 * crop_set.template.height))
        self._hint.setText(
            "Drag the circles onto the eyes."
            if crop_set.aligned
            else "Drag on the photo to draw or move the box. Scroll to zoom, right-drag to pan."
        )
        self._preview_title.setText(shape_text(size))
        features = session.collection.source.features
        for widget in self._for_crops:
            widget.setVisible(not features)
        self._of_features.setVisible(bool(features))
        self.canvas.setEnabled(not features)
        overview = None if features else session.overview
        self.mean_face.show_pixels(overview.mean_face if overview else None)
        crop = crop_set.crops.get(sample.key)
        state = "no eye points yet" if crop_set.aligned else "whole image"
        if crop and (crop.doubt or (crop.eyes if crop_set.aligned else crop.box)):
            state = crop.doubt or _ORIGINS[crop.origin]
        if features:
            state, bounds = f"{features:,} features", self.canvas.source_size
            self.canvas.show_crop(Crop(), Region.of_box((0, 0, *bounds), *bounds), aligned=False)
        if sample.excluded:
            state = "excluded"
        name = sample.path.rpartition("/")[2]
        image = f"{'row' if features else 'image'} {name}" if name.isdecimal() else name
        self.caption.setText(f"{person_title(sample)} · {image}")
        self.caption.setToolTip(tooltip(sample.path))
        self.state.setText(state[0].upper() + state[1:])
        for text in (self.caption, self.state):
            self._about.setStretchFactor(text, text.sizeHint().width())
        if self.ready and not self.canvas.dragging:
            self._show_crop(editable(crop, self.canvas.source_size, aligned=crop_set.aligned))

    def confirm(self) -> None:
        """Store the crop on show as this image's own."""
        if self.ready:
            self._editing.set_crop(self.canvas.crop)

    def apply_to(self, samples: Sequence[Sample]) -> None:
        if self.ready:
            self._editing.copy_crop(self.canvas.crop, self.canvas.source_size, samples)

    def _apply_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.addAction("The selected images", self._apply_to_selection)
        menu.addAction("This person's images", self._apply_to_person)
        menu.addAction("Every image", lambda: self.apply_to(self._session.collection.samples))
        return menu

    def _apply_to_selection(self) -> None:
        self.apply_to(
            [sample for key in self._session.selection if (sample := self._session.find(key))]
        )

    def _apply_to_person(self) -> None:
        person = self._session.sample.person
        self.apply_to(
            [sample for sample in self._session.collection.samples if sample.person == person]
        )

    def _set_template(self) -> None:
        self._editing.set_template(
            EyeTemplate(self.eye_distance.value() / 100, self.eye_height.value() / 100)
        )

    def _show_crop(self, crop: Crop) -> None:
        crop_set = self._session.crop_set
        size = self._session.settings.size
        bounds = self.canvas.source_size
        try:
            region = crop_set.region_of(crop, *bounds, size)
        except InputError:
            region = None
        self.canvas.show_crop(crop, region, aligned=crop_set.aligned)
        cut = region.resample(self._photo, *bounds, size) if region and self._photo else None
        self.preview.show_pixels(None if cut is None else np.asarray(cut))

    def _load(self, source: Source, path: str) -> None:
        self._wanted, self._photo = (source, path), None

        def work(job: Job) -> tuple[Image.Image, QImage, tuple[int, int]]:
            picture = source.picture(path)
            photo = picture.preview(_PHOTO_SIDE)
            return photo, to_qimage(np.asarray(photo)), picture.size

        def show(loaded: tuple[Image.Image, QImage, tuple[int, int]]) -> None:
            self._photo = loaded[0]
            self.canvas.show_photo(*loaded[1:])
            self.refresh()

        def refused(error: InputError) -> None:
            self.canvas.show_photo(QImage(), (1, 1), f"This image is left out: {error}.")
            self.preview.show_pixels(None)

        self._jobs.replace("photo", work, show, refused)
