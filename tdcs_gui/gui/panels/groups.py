"""A comparison's rates for each value of an attribute."""

from functools import partial

from tdcs_gui.data.groups import NO_ATTRIBUTES, attribute_values
from tdcs_gui.experiment.views.groups import RATE_TITLES, groups_chart, groups_finding
from tdcs_gui.gui.dialogs.field_titles import field_title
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
    set_choices,
)
from tdcs_gui.gui.widgets.chart_view import ChartView
from tdcs_gui.gui.widgets.notice import Placeholder
from tdcs_gui.gui.widgets.table_view import TableView

_MOST_ROWS = 5
_INVITATION = (
    "See whether some poses, sessions or groups of people are recognised worse than others, at one "
    "threshold for all. Choose an attribute above, and train."
)


class GroupsPanel(ResultPanel):
    def __init__(self, workspace: Workspace) -> None:
        offers = (
            ("Train by these groups", self._train),
            ("See how the data was read", partial(workspace.view_requested.emit, "Data")),
        )
        super().__init__(workspace, Placeholder(_INVITATION, *offers, icon="account-group-outline"))
        self._drawn: object = None
        self._samples: object = None
        self.attribute = combo("Attribute")
        self.start = button("Train by these groups", self._train, role="primary")
        self.rate = combo("Rate shown", ((title, rate) for rate, title in RATE_TITLES.items()))
        self.finding = label(role="lead", wrap=True)
        self.chart, self.table = ChartView("Rates by group"), TableView("Groups", _MOST_ROWS)
        self.caption = label(role="caption", wrap=True)
        self._choice = boxed(row(self.attribute, self.start))
        exports = (
            button("Export figure…", self.chart.save),
            button("Export table…", self.table.save),
        )
        self._views = boxed(row(self.rate, *exports))
        self.content.setLayout(column(self.finding, (self.chart, 1), self.table, self.caption))
        self.setLayout(column(row(self._choice, STRETCH, self._views), self.stale, (self.pages, 1)))
        self.rate.currentIndexChanged.connect(self._draw)
        self.chart.save_requested.connect(self.exports.figure)
        self.table.save_requested.connect(self.exports.table)

    def refresh(self) -> None:
        if self._samples is not (samples := self.session.collection.samples):
            self._samples = samples
            names = ((field_title(name), name) for name in attribute_values(samples))
            set_choices(self.attribute, names, self.session.settings.by)
        run, busy, has_attributes = self.comparison, self.runs.busy, self.attribute.count() > 0
        grouping = run.grouping if run else None
        self.placeholder.say(
            "A run is under way…" if busy else _INVITATION if has_attributes else NO_ATTRIBUTES
        )
        self.show_state(has_content=grouping is not None, live=grouping is None)
        self._choice.setVisible(has_attributes)
        self._views.setVisible(grouping is not None)
        self.start.setEnabled(not busy)
        self.start.setVisible(grouping is not None)
        train, look = self.placeholder.buttons
        train.setVisible(has_attributes and not busy)
        look.setVisible(not has_attributes)
        if run and run is not self._drawn and (table := run.groups_table()):
            self._drawn = run
            ranked, (finding, rate) = run.results[0].is_ranked, groups_finding(run)
            set_choices(
                self.rate, ((t, r) for r, t in RATE_TITLES.items() if ranked or r != "rank1"), rate
            )
            self.finding.setText(finding)
            self.table.show_table(table)
            self.caption.setText(table.caption)
            self._draw()

    def _draw(self) -> None:
        if (run := self.comparison) and run.grouping:
            self.chart.show_chart(groups_chart(run, self.rate.currentData()))

    def _train(self) -> None:
        self.session.configure(by=self.attribute.currentData())
        self.runs.train()
