"""The Colour tab: R, G and B beside the learned components, and the spatial bases."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from tdcs_gui.core.color import WHY_NOT_ON_GRAY
from tdcs_gui.core.errors import InputError
from tdcs_gui.core.methods.base import TensorMethod
from tdcs_gui.core.tensor import Array
from tdcs_gui.core.wording import by
from tdcs_gui.experiment.loading import load_crop
from tdcs_gui.experiment.reports.color_views import ColorSpace, color_spaces, component_pictures
from tdcs_gui.gui.panel import ResultPanel
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.widgets.basics import (
    STRETCH,
    boxed,
    button,
    column,
    combo,
    label,
    row,
    scrolling,
    set_choices,
    shrinkable,
)
from tdcs_gui.gui.widgets.images import ImageTile, stretched
from tdcs_gui.gui.widgets.matrix_view import MatrixView
from tdcs_gui.gui.widgets.notice import Placeholder

_POINT_HINT = "Point at an image to read its values. Each component is stretched to its own range."


def _centred(text: str = "", role: str = "") -> QLabel:
    widget = shrinkable(label(text, role))
    widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return widget


class SpaceRow(QFrame):
    """One colour space: its three component images, weights and correlations."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.title = label(role="heading", wrap=True)
        self.tiles = [ImageTile(f"Component {n + 1}", 84) for n in range(3)]
        self.captions = [_centred() for _ in self.tiles]
        for caption in self.captions:
            caption.setToolTip(
                "Fisher ratio: variation between people over variation within a person. "
                "Higher is better."
            )
        self.weights, self.correlations = MatrixView("Weights"), MatrixView("Correlation", 2)
        images = (
            (column((tile, 1), caption), 1)
            for tile, caption in zip(self.tiles, self.captions, strict=True)
        )
        matrices = (
            column(STRETCH, _centred(view.accessibleName(), "muted"), view, STRETCH)
            for view in (self.weights, self.correlations)
        )
        self.setLayout(row(self.title, *images, *matrices, margin=8))

    def show_space(self, space: ColorSpace, picture: Array | None) -> None:
        self.title.setText(space.title)
        self.title.setFixedWidth(self.fontMetrics().horizontalAdvance("TIsoProjection") + 16)
        self.weights.show_matrix(space.matrix, "RGB", space.names)
        self.correlations.show_matrix(space.correlations(), space.names, space.names)
        images, ratios = [] if picture is None else space.images(picture), space.fisher_ratios()
        for index, (tile, caption) in enumerate(zip(self.tiles, self.captions, strict=True)):
            tile.show_pixels(stretched(images[index]) if index < len(images) else None)
            caption.setText(
                f"{space.names[index]} · Fisher {ratios[index]:.3f}" if index < len(ratios) else ""
            )


class ColorPanel(ResultPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, Placeholder("", ("Train", workspace.runs.train)))
        self._wanted: object = None
        self._picture: Array | None = None
        self._spaces: list[ColorSpace] = []
        self.rows: list[SpaceRow] = []
        self.name = shrinkable(label())
        self.resolution = combo(
            "Resolution",
            tip="The colour weights act on each pixel alone, so they apply at any size.",
        )
        self.resolution.currentIndexChanged.connect(self.invalidate)
        self.original = ImageTile("Original")
        self.original.pointed.connect(self._point)
        self.readout = shrinkable(label(_POINT_HINT, "muted"))
        self.explanation = label(role="muted", wrap=True)
        self.explanation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._rows = column((self.explanation, 1))
        left = boxed(column((self.original, 1), (self._bases_card(), 1)))
        left.setFixedWidth(250)
        steps = (
            button(text, lambda offset=offset, person=person: self._step(offset, person=person))  # type: ignore[misc]
            for text, offset, person in (
                ("Previous", -1, False),
                ("Next", 1, False),
                ("Next person", 1, True),
            )
        )
        self._export = button("Export figure…", self._save)
        controls = row(*steps, (self.name, 1), "Show at", self.resolution, self._export)
        self.content.setLayout(
            column(controls, (row(left, (scrolling(boxed(self._rows)), 1)), 1), self.readout)
        )
        self.setLayout(column(self.stale, (self.pages, 1)))
        self.session.selection_changed.connect(self.invalidate)

    def _bases_card(self) -> QWidget:
        self.basis_of = combo("Spatial bases of")
        self.basis_of.setMaximumWidth(140)
        self.basis_of.currentIndexChanged.connect(self._show_bases)
        self.bases = [ImageTile("U₁", 60), ImageTile("U₂", 60)]
        titles = "U₁ (rows)", "U₂ (columns)"
        tiles = (
            (column((tile, 1), _centred(title)), 1)
            for tile, title in zip(self.bases, titles, strict=True)
        )
        self._bases = boxed(
            column(
                row(label("Bases", "heading"), STRETCH, self.basis_of),
                (row(*tiles), 1),
                margin=8,
            ),
            "card",
        )
        self._bases.setToolTip(
            "One basis vector per column, the most discriminant first. Orange is positive, "
            "blue negative."
        )
        return self._bases

    def refresh(self) -> None:
        run, survey = self.comparison, self.session.survey
        gray = not run.dataset.color if run else survey is not None and not survey.summary.color
        why_not = f"TDCS and CID do not apply here. {WHY_NOT_ON_GRAY}"
        self.placeholder.message.setText(
            f"{why_not} Train 2D-LDA to see its spatial bases." if gray
            else "Train TDCS or CID to see R, G and B beside the colour components that they learn."
        )  # fmt: skip
        self.show_state(has_content=run is not None)
        if run is None:
            return
        self._spaces = color_spaces(run, self.session.crop_set_name)
        self.explanation.setText(
            why_not if gray else "No method of this run learns a colour space. Tick TDCS or CID."
        )
        self.explanation.setVisible(len(self._spaces) < 2)
        self._export.setEnabled(bool(self._spaces))
        set_choices(
            self.resolution,
            [("Full resolution", True), (f"Working size, {by(run.spec.size)}", False)],
        )
        tensors = (
            (r.label, at) for at, r in enumerate(run.results) if isinstance(r.model, TensorMethod)
        )
        set_choices(self.basis_of, tensors)
        self._bases.setVisible(self.basis_of.count() > 0)
        self._show_bases()
        self._load()
        self._show_spaces()

    def _load(self) -> None:
        assert self.comparison is not None
        session, spec, full = self.session, self.comparison.spec, self.resolution.currentData()
        source, sample, crop_set = session.collection.source, session.sample, session.crop_set
        color = self.comparison.dataset.color
        wanted = (
            source,
            sample,
            crop_set.recipe(sample.key),
            spec.size,
            spec.preprocess,
            full,
            color,
        )
        if wanted == self._wanted:
            return
        self._wanted = wanted

        def show(picture: Array | None, about: str = "") -> None:
            self._picture = picture
            self.name.setText(
                f"{sample.path} · {sample.person} · "
                f"{about if picture is None else by(picture.shape[:2])}"
            )
            self._show_spaces()

        def refused(error: InputError) -> None:
            show(None, f"left out: {error}")

        self.workspace.jobs.start(
            "components",
            lambda _: load_crop(source, sample, crop_set, spec, full=full, color=color),
            show,
            refused,
        )

    def _show_spaces(self) -> None:
        self.original.show_pixels(self._picture)
        for _ in self._spaces[len(self.rows) :]:
            self.rows.append(SpaceRow())
            self._rows.insertWidget(len(self.rows) - 1, self.rows[-1], 1)
            for tile in self.rows[-1].tiles:
                tile.pointed.connect(self._point)
        for index, view in enumerate(self.rows):
            view.setVisible(index < len(self._spaces))
        for view, space in zip(self.rows, self._spaces, strict=False):
            view.show_space(space, self._color_picture)

    @property
    def _color_picture(self) -> Array | None:
        return self._picture if self._picture is not None and self._picture.ndim == 3 else None

    def _show_bases(self) -> None:
        if self.comparison and self.basis_of.count():
            model = self.comparison.results[self.basis_of.currentData()].model
            assert isinstance(model, TensorMethod)
            for tile, basis in zip(self.bases, model.projections_, strict=False):
                tile.show_signed(basis)

    def _point(self, at_row: int, at_column: int) -> None:
        for tile in (self.original, *(tile for view in self.rows for tile in view.tiles)):
            tile.mark(at_row, at_column)
        if at_row < 0 or self._picture is None:
            self.readout.setText(_POINT_HINT)
            return
        pixel = self._picture[at_row, at_column]
        values = [f"gray {pixel:.3f}"] if np.ndim(pixel) == 0 else []
        for space in self._spaces if np.ndim(pixel) else ():
            named = zip(space.names, space.images(pixel), strict=True)
            values.append("  ".join(f"{name} {value:.3f}" for name, value in named))
        self.readout.setText("   |   ".join([f"Row {at_row + 1}, column {at_column + 1}", *values]))

    def _step(self, offset: int, *, person: bool) -> None:
        samples, shown = self.session.collection.samples, self.session.sample
        start = samples.index(shown)
        ahead = (samples[(start + offset * n) % len(samples)] for n in range(1, len(samples)))
        self.session.select(
            [next((s for s in ahead if not person or s.person != shown.person), shown).key]
        )

    def _save(self) -> None:
        if self._color_picture is not None:
            self.exports.figure(component_pictures(self._spaces, self._color_picture))
