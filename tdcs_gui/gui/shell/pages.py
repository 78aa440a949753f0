"""The page beside the rail. Panels are built after the window is up, or when first needed."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from tdcs_gui.data.demo import DEMO
from tdcs_gui.gui.files import Files
from tdcs_gui.gui.shell.places import PLACE_OF, PLACES, SIDEBARS, VIEWS, Place
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.theme import GAP, is_presenting
from tdcs_gui.gui.widgets.basics import boxed, button, column, elided, label, row
from tdcs_gui.gui.widgets.notice import Notice, Placeholder

#: The view that score files fill, even with no dataset.
_CURVES = "Curves"
#: The places that have nothing to do with a dataset of features.
_NEED_IMAGES = ("Colour", "Papers")


class Pages(QWidget):
    built = Signal(str, object)
    #: Another view is on show.
    moved = Signal()

    def __init__(self, workspace: Workspace, files: Files, welcome: QWidget) -> None:
        super().__init__()
        self._workspace, self._welcome = workspace, welcome
        self._panels: dict[str, Any] = {}
        #: The title of the view on show.
        self.title = "Data"
        self._last_view = {place.title: place.views[0].title for place in PLACES}
        #: What went wrong in each place, until it is dismissed.
        self._problems: dict[str, str] = {}
        self.heading = label(role="title")
        self.view_bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.view_bar.setAccessibleName("Views")
        self.view_bar.currentChanged.connect(lambda at: self.show_view(self.view_bar.tabText(at)))
        self.summary = elided(role="muted", right=True)
        self._next = button(
            "Set up the experiment", partial(self.show_view, "Experiment"), role="primary"
        )
        header = row(self.heading, self.view_bar, (self.summary, 1), self._next)
        header.setContentsMargins(2 * GAP, 0, 2 * GAP, 0)
        header.setSpacing(2 * GAP)
        self._header = boxed(header, "header")
        self.problem = Notice("error", ("Dismiss", self.dismiss))
        self._no_dataset = Placeholder(
            "",
            ("Open a folder…", files.choose_folder),
            ("Try the demo set", partial(files.open, DEMO)),
            ("Open score files…", files.scores.choose),
            icon="folder-open-outline",
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(welcome)
        self._stack.addWidget(self._no_dataset)
        # Each place has a page of its own, so that no plot is resized by another's sidebar.
        self._views = {place.title: QStackedWidget() for place in PLACES}
        self._rows = {title: row((views, 1)) for title, views in self._views.items()}
        self._pages = {title: boxed(layout) for title, layout in self._rows.items()}
        for page in self._pages.values():
            self._stack.addWidget(page)
        self.body = column(self.problem, (self._stack, 1), margin=GAP + GAP // 2)
        layout = column(self._header, (self.body, 1))
        layout.setSpacing(0)
        self.setLayout(layout)
        workspace.view_requested.connect(self.show_view)
        workspace.session.overview_changed.connect(self._show_summary)
        workspace.score_files.changed.connect(self.refresh)
        self.refresh()

    @property
    def place(self) -> Place:
        return PLACE_OF[self.title]

    def panel(self, title: str) -> Any:
        if title not in self._panels:
            panel = self._panels[title] = (VIEWS | SIDEBARS)[title].panel_class()(self._workspace)
            if title in SIDEBARS:
                self._rows[PLACE_OF[title].title].insertWidget(0, panel)
            else:
                self._views[PLACE_OF[title].title].addWidget(panel)
            panel.ensurePolished()
            self.built.emit(title, panel)
        return self._panels[title]

    def show_place(self, place: Place) -> None:
        self.show_view(self._last_view[place.title])

    def show_next_view(self) -> None:
        titles = self._usable_views() or [self.title]
        self.show_view(titles[(titles.index(self.title) + 1) % len(titles)])

    def show_view(self, title: str) -> None:
        self.title = self._last_view[PLACE_OF[title].title] = title
        runs, kind = self._workspace.runs, VIEWS[title].kind
        # Exports act on the selected run, so it must be the one on show.
        if kind and (run := runs.shown(kind)) and run is not runs.selected and not runs.live:
            runs.select(run)
        self.refresh()
        self.moved.emit()

    def report(self, problem: str) -> None:
        """Show a problem in the place where the user met it, and nowhere else."""
        self._problems[self.place.title] = problem
        self.problem.say(problem)

    def dismiss(self) -> None:
        self.report("")

    def dismiss_all(self) -> None:
        self._problems.clear()
        self.problem.say("")

    def refresh(self) -> None:
        place, is_open = self.place, self._workspace.session.is_open
        is_usable = bool(titles := self._usable_views())
        what = (
            "This dataset holds features, not images. Open images" if is_open else "Open a dataset"
        )
        self._no_dataset.message.setText(f"{what} to {place.purpose}.")
        self._no_dataset.buttons[-1].setVisible(place is PLACE_OF[_CURVES])
        empty = self._welcome if place is PLACES[0] else self._no_dataset
        if is_usable:
            self.title = self.title if self.title in titles else titles[0]
            self._views[place.title].setCurrentWidget(self.panel(self.title))
            if place.sidebar:
                self.panel(place.sidebar.title).setVisible(is_open and not is_presenting())
        self._stack.setCurrentWidget(self._pages[place.title] if is_usable else empty)
        self._header.setVisible(self._stack.currentWidget() is not self._welcome)
        self._header.setFixedHeight(round(1.7 * self.heading.sizeHint().height()) + GAP)
        self.heading.setText(place.title)
        self._list_views(titles)
        self._next.setVisible(place is PLACES[0])
        self.problem.say(self._problems.get(place.title, ""))
        self._show_summary()

    def _usable_views(self) -> list[str]:
        place, session = self.place, self._workspace.session
        titles = [view.title for view in place.views]
        if session.is_open:
            return (
                [] if place.title in _NEED_IMAGES and session.collection.source.features else titles
            )
        if place.needs_dataset:
            return [_CURVES] if _CURVES in titles and self._workspace.score_files.results else []
        return titles

    def _list_views(self, titles: list[str]) -> None:
        bar = self.view_bar
        with QSignalBlocker(bar):
            if titles != [bar.tabText(at) for at in range(bar.count())]:
                while bar.count():
                    bar.removeTab(0)
                for title in titles:
                    bar.addTab(title)
            bar.setCurrentIndex(titles.index(self.title) if titles else -1)
        bar.setVisible(len(titles) > 1)

    def _show_summary(self) -> None:
        session = self._workspace.session
        name = session.collection.source.name if session.is_open else ""
        self.summary.setText(str(session.overview.summary) if session.overview else name)
