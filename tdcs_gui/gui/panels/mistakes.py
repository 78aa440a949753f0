"""Pick a point of the ROC curve, and see the images behind its errors."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QPointF, QSignalBlocker
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDoubleSpinBox, QSplitter, QTabWidget

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.metrics.scores import Pairs
from tdcs_gui.experiment.views import run_charts, run_tables
from tdcs_gui.experiment.views.mistakes import MOST_PAIRS, Mistakes, find_mistakes
from tdcs_gui.gui.jobs import Job
from tdcs_gui.gui.panel import ResultPanel, needs_a_run
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.widgets.basics import STRETCH, boxed, column, combo, form, label, row, set_choices
from tdcs_gui.gui.widgets.chart_view import ChartView
from tdcs_gui.gui.widgets.face_cards import Card, FaceCards
from tdcs_gui.gui.widgets.table_view import TableView
from tdcs_gui.project.history import data_of
from tdcs_gui.reports.blocks import Series

_INVITATION = "Train a method to see which images it confuses, and whom it fails to recognise."
_MARK_COLOR = "#E5302A"


class MistakesPanel(ResultPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, needs_a_run(workspace, _INVITATION))
        self._wanted: object = None
        self._found: Sequence[Mistakes] = ()
        self.method, self.other = combo("Method"), combo("Other method")
        self.far = QDoubleSpinBox(
            decimals=4, minimum=0.0001, maximum=100, singleStep=0.05, value=0.1, suffix="%"
        )
        self.far.setAccessibleName("False accept rate")
        self.roc = ChartView("ROC", legend=False)
        self.summary = label(wrap=True)
        self.false_accepts = FaceCards("False accepts", 2)
        self.false_rejects = FaceCards("False rejects", 2)
        self.misidentified = FaceCards("Misidentified", 3)
        self.disagreements = FaceCards("Disagreements", 3)
        self.people = TableView("Per person", None)
        self.lists = QTabWidget()
        self.lists.setUsesScrollButtons(True)
        self.lists.setAccessibleName("Kinds of mistake")
        for view, about in (
            (self.false_accepts, "Two people whom the threshold takes for one, the closest first."),
            (
                self.false_rejects,
                "One person whom the threshold takes for two, the farthest first.",
            ),
            (
                self.misidentified,
                "A test image, its nearest training image, and the nearest of the right person.",
            ),
            (
                self.disagreements,
                "Test images that only one of the two methods identifies, with each one's "
                "nearest image.",
            ),
            (self.people, "Rank-1 in percent over all splits, the hardest people first."),
        ):
            heading = row((label(about, "muted", wrap=True), 1))
            if view is self.disagreements:
                heading.addLayout(row("Against", self.other))
            self.lists.addTab(boxed(column(heading, (view, 1), margin=4)), view.accessibleName())
        hint = label(
            "Click on the curve to set the threshold. This is the first split.",
            "caption",
            wrap=True,
        )
        splitter = QSplitter(childrenCollapsible=False, handleWidth=8)
        splitter.addWidget(
            boxed(
                column(
                    form(("Method", self.method), ("FAR", self.far)),
                    (self.roc, 3),
                    self.summary,
                    hint,
                    STRETCH,
                )
            )
        )
        splitter.addWidget(self.lists)
        splitter.setSizes([380, 880])
        self.content.setLayout(column(splitter))
        self.setLayout(column(self.stale, (self.pages, 1)))
        for chooser in (self.method, self.other):
            chooser.currentIndexChanged.connect(self.invalidate)
        self.far.valueChanged.connect(self._show_threshold)
        self.roc.pressed.connect(self._clicked)
        self.roc.save_requested.connect(self.exports.figure)
        self.people.save_requested.connect(self.exports.table)
        workspace.thumbnails.ready.connect(self._repaint_cards)

    def refresh(self) -> None:
        run, outcome = self.run, self.comparison
        if run is None or outcome is None:
            self._wanted = None
            self._say(_INVITATION)
            return
        labels = [(result.label, at) for at, result in enumerate(outcome.results)]
        set_choices(self.method, labels)
        set_choices(
            self.other, (entry for entry in labels if entry[1] != self.method.currentData())
        )
        results = [
            outcome.results[box.currentData()] for box in (self.method, self.other) if box.count()
        ]
        if self._wanted == (wanted := (run, *map(id, results))):
            self.show_state(has_content=bool(self._found))
            return
        self._wanted, self._found = wanted, ()
        self._say("Looking for mistakes…")

        def work(job: Job) -> list[Mistakes]:
            datasets = data_of(outcome, run.collection, job.callback).datasets
            return [
                find_mistakes(outcome, r, datasets[r.variant.crop_set], job.check) for r in results
            ]

        def refused(error: InputError) -> None:
            self._say(str(error))

        def done(found: list[Mistakes]) -> None:
            # A hidden panel is not refreshed, so another run may have been chosen meanwhile.
            if self.run is run:
                self._show(found)
            else:
                self._wanted = None

        self.workspace.jobs.replace("mistakes", work, done, refused)

    def _say(self, text: str) -> None:
        self.workspace.jobs.cancel("mistakes")
        self.placeholder.say(text, offering=text == _INVITATION)
        self.show_state(has_content=False)

    def _show(self, found: Sequence[Mistakes]) -> None:
        if self.comparison is None:
            return
        self._found = found
        self.show_state(has_content=True)
        own, other = found[0], found[-1]
        wrong, differing = np.flatnonzero(own.wrong), np.flatnonzero(own.wrong != other.wrong)
        self._fill(
            self.misidentified,
            [own.nearest.where(wrong), own.nearest_own.where(wrong)],
            ("nearest", "own"),
        )
        names = self.method.currentText(), self.other.currentText()
        self._fill(
            self.disagreements,
            [own.nearest.where(differing), other.nearest.where(differing)],
            names,
            scores=False,
        )
        self.people.show_table(
            run_tables.people_table(self.comparison, hardest_for=self.method.currentData())
        )
        self._show_threshold()

    def _clicked(self, at: QPointF) -> None:
        if self.roc.chart:
            with QSignalBlocker(self.far):
                self.far.setValue(100 * self.roc.chart.x.value(at.x()))
            self._show_threshold()

    def _show_threshold(self) -> None:
        if not self._found or (run := self.comparison) is None:
            return
        point = self._found[0].at(self.far.value() / 100)
        chart = run_charts.first_split_roc(run, run.results[self.method.currentData()])
        assert chart.x.limits is not None
        far = max(point.far, chart.x.limits[0])
        x, y = np.array([(chart.x.limits[0], point.tar), (far, point.tar), (far, 0)]).T
        mark = Series("Threshold", x, y, _MARK_COLOR, (2, 2), marks=np.array([1]))
        self.roc.show_chart(replace(chart, series=[*chart.series, mark]))
        rates = f"FAR {chart.x.format(point.far)}, TAR {chart.y.format(point.tar)}"
        summary = f"Threshold {point.threshold:.4g}: {rates}."
        if max(point.false_accept_count, point.false_reject_count) > MOST_PAIRS:
            summary += f" The worst {MOST_PAIRS:,} pairs are listed."
        summary += " Test faces are shown as they were before degrading." * bool(run.spec.degrade)
        self.summary.setText(summary)
        self._fill(
            self.false_accepts, [point.false_accepts], ["distance"], point.false_accept_count
        )
        self._fill(
            self.false_rejects, [point.false_rejects], ["distance"], point.false_reject_count
        )

    def _fill(
        self,
        view: FaceCards,
        columns: list[Pairs],
        names: Sequence[str],
        count: int | None = None,
        *,
        scores: bool = True,
    ) -> None:
        """Each card is a test image, then its partner in each of `columns`."""
        assert self.run is not None and self.comparison is not None
        collection = self.run.collection
        size = self.comparison.spec.size
        dataset = self._found[0].dataset
        variant = self.comparison.results[self.method.currentData()].variant
        crop_set = collection.crop_sets[variant.crop_set]

        def face(image: int, about: str) -> tuple[QPixmap | None, str]:
            sample = dataset.samples[image]
            pixmap = self.workspace.thumbnails.get(collection.source, sample, crop_set, size)
            return pixmap, f"{sample.person}\n{about}"

        def card(at: int) -> Card:
            partners = (
                face(pairs.ids[at, 1], f"{name} {pairs.scores[at]:.3g}" if scores else name)
                for pairs, name in zip(columns, names, strict=True)
            )
            return [face(columns[0].ids[at, 0], "test"), *partners]

        view.show_cards(len(columns[0].ids), card, "None.")
        page = view.parentWidget()
        assert page is not None
        self.lists.setTabText(
            self.lists.indexOf(page), f"{view.accessibleName()} ({count or view.count():,})"
        )

    def _repaint_cards(self) -> None:
        for view in (
            self.false_accepts,
            self.false_rejects,
            self.misidentified,
            self.disagreements,
        ):
            view.viewport().update()
