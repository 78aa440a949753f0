"""The forms on the left; on the right, the run as it converges and then its answer."""

from functools import partial
from time import monotonic

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLayout, QSpinBox, QWidget

from tdcs_gui.experiment.method_result import Variant
from tdcs_gui.experiment.shown_steps import ShownStep, shown_steps
from tdcs_gui.experiment.variants import default_methods
from tdcs_gui.experiment.views.finding import finding
from tdcs_gui.gui.panel import ResultPanel
from tdcs_gui.gui.panels.experiment.answer import Answer
from tdcs_gui.gui.panels.experiment.convergence import ASPECTS, Convergence
from tdcs_gui.gui.panels.experiment.method_rows import MethodRows
from tdcs_gui.gui.panels.experiment.network_form import NetworkForm
from tdcs_gui.gui.panels.experiment.protocol_form import InputForm, ProtocolForm
from tdcs_gui.gui.panels.experiment.study_form import StudyForm
from tdcs_gui.gui.panels.experiment.sweep_form import SweepForm
from tdcs_gui.gui.state.runs import Live
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.theme import GAP, ems, is_presenting
from tdcs_gui.gui.widgets.basics import STRETCH, boxed, button, column, combo, label, row, scrolling
from tdcs_gui.gui.widgets.notice import Placeholder
from tdcs_gui.gui.widgets.replay import ReplayBar

_INVITATION = (
    "Check the methods and the split, then train. You will see each method converge, and which "
    "one recognises best."
)
_ENDED = {"cancelled": "Cancelled. Nothing was kept.", "failed": "Stopped. Nothing was kept."}


def _section(title: str, content: QWidget) -> QLayout:
    layout = column(label(title, "section"), content)
    layout.setSpacing(GAP // 2)
    return layout


class ExperimentPanel(ResultPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            workspace,
            Placeholder(_INVITATION, ("Train", workspace.runs.start), icon="flask-outline"),
        )
        self._replayed: object = None
        self.methods, self.sweep = MethodRows(workspace), SweepForm(workspace)
        self.protocol, self.inputs = ProtocolForm(self.session), InputForm(self.session)
        self.network = NetworkForm(self.session)
        self.study = StudyForm(workspace)
        self._sweep_section = boxed(_section("SWEEP", self.sweep))
        sections = column(
            self.methods,
            self.network,
            _section("PROTOCOL", self.protocol),
            _section("IMAGES AND SCORES", self.inputs),
            _section("STUDY", self.study),
            self._sweep_section,
            STRETCH,
        )
        sections.setSpacing(GAP + GAP // 2)
        sections.setContentsMargins(0, 0, GAP // 2, 0)
        self._forms = scrolling(boxed(sections))
        self._forms.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.start = button(
            "Train", self.runs.start, "Run what this page says (Ctrl+R).", "primary"
        )
        self.cancel = button("Cancel", self.runs.cancel, "Stop the run (Esc).")
        self._left = boxed(column((self._forms, 1), row((self.start, 1), self.cancel)))

        self.status = label(role="lead", wrap=True)
        self._next = button("All the results", partial(workspace.view_requested.emit, "Curves"))
        self.answer = Answer(self.exports.figure, self.exports.table)
        self.convergence = Convergence(self.exports.figure)
        self.aspect = combo("What the convergence plots show", ASPECTS.items())
        self.aspect.currentIndexChanged.connect(self.invalidate)
        self.replay = ReplayBar()
        self.replay.moved.connect(self._show_run)
        self.content.setLayout(
            column(
                row((self.status, 1), self._next),
                (self.answer, 1),
                (scrolling(self.convergence), 1),
                row(self.aspect, (self.replay, 1)),
            )
        )
        layout = row(self._left, (column(self.stale, (self.pages, 1)), 1))
        layout.setSpacing(2 * GAP)
        self.setLayout(layout)
        self.runs.advanced.connect(self.invalidate)
        for box in self._left.findChildren(QSpinBox):
            self.runs.about_to_start.connect(box.interpretText)
        self.runs.planned.connect(self._show_plan)
        self.session.databases_changed.connect(self.invalidate)
        workspace.jobs.changed.connect(self._show_elapsed)

    @property
    def _live(self) -> Live | None:
        live = self.runs.live
        return live if live and live.kind == self.kind and not live.is_ranking else None

    def refresh(self) -> None:
        live, busy = self._live, self.runs.busy
        has_content = bool(live or self.run)
        self._left.setFixedWidth(ems(33))
        self._left.setVisible(not (is_presenting() and has_content))
        if not (live and live.state == "running" and self._replayed is live):
            for part in (self.methods, self.network, self.protocol, self.inputs, self.sweep):
                part.refresh()
            self.study.refresh()
        is_study = self.runs.study_plan.is_on
        self._sweep_section.setVisible(not is_study)
        sweep_or_train = "Run the sweep" if self.runs.sweep_plan.is_on else "Train"
        for start in (self.start, *self.placeholder.buttons):
            start.setText("Run the study" if is_study else sweep_or_train)
            start.setEnabled(not busy)
        self.cancel.setVisible(busy)
        self.show_state(has_content=has_content, live=live is not None)
        self._next.setEnabled(live is None)
        self.status.setMinimumHeight(2 * self.status.fontMetrics().lineSpacing())
        if self._replayed is not (live or self.run):
            self._replayed = live or self.run
            self.replay.reset(0 if live else sum(map(len, self._recorded().values())))
        self.convergence.none.setVisible(live is None and not self._recorded())
        self.convergence.aspect = self.aspect.currentData()
        if live:
            self.answer.clear()
            order = self.session.settings.methods or default_methods(color=True)
            variants = sorted(
                live.steps, key=lambda variant: (*order, variant.method).index(variant.method)
            )
            self.convergence.show_steps({variant: live.steps[variant] for variant in variants}, {})
            self._show_elapsed()
        elif run := self.comparison:
            self.status.setText(finding(run))
            self.answer.show_run(run)
            self._show_run()

    def _show_plan(self) -> None:
        self.invalidate()
        if self.runs.sweep_plan.is_on or self.runs.study_plan.is_on:
            form = self.study if self.runs.study_plan.is_on else self.sweep
            # Later, once the form has grown.
            QTimer.singleShot(60, self, lambda: self._forms.ensureWidgetVisible(form, 0, GAP))

    def _recorded(self) -> dict[Variant, list[ShownStep]]:
        results = self.comparison.results if self.comparison else []
        return {
            result.variant: own
            for result in results
            if result.model and (own := shown_steps(result.model))
        }

    def _show_run(self) -> None:
        steps, counts, left = self._recorded(), {}, self.replay.slider.value()
        for variant, own in steps.items():
            counts[variant] = max(0, min(left, len(own)))
            left -= len(own)
        self.convergence.show_steps(steps, counts)

    def _show_elapsed(self) -> None:
        if live := self._live:
            running = f"Training… {monotonic() - live.started:.1f} s"
            self.status.setText(_ENDED.get(live.state, running))
