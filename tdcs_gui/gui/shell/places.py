"""The places on the rail, and the views that each holds. A new view is one panel and one entry."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from tdcs_gui.experiment.spec import Kind


@dataclass(frozen=True)
class View:
    title: str
    #: The module below `gui.panels`, and the class.
    panel: str
    #: The kind of run that it shows.
    kind: Kind | None = None

    def panel_class(self) -> Any:
        module, _, name = self.panel.rpartition(".")
        return getattr(import_module(f"tdcs_gui.gui.panels.{module}"), name)


@dataclass(frozen=True)
class Place:
    title: str
    icon: str
    #: Completes "Open a dataset to…".
    purpose: str
    views: tuple[View, ...]
    #: Stays to the left of whichever view is on show.
    sidebar: View | None = None
    needs_dataset: bool = True


PLACES = (
    Place(
        "Data",
        "image-multiple-outline",
        "browse and crop its faces",
        (View("Data", "dataset.panel.DatasetPanel"),),
    ),
    Place(
        "Experiment",
        "flask-outline",
        "choose methods, and watch them learn",
        (View("Experiment", "experiment.panel.ExperimentPanel", "comparison"),),
    ),
    Place(
        "Colour",
        "palette-outline",
        "see which mixes of red, green and blue tell its people apart",
        (
            View("Components", "color.ColorPanel", "comparison"),
            View("Mixer", "mixer.MixerPanel", "comparison"),
        ),
    ),
    Place(
        "Results",
        "chart-bell-curve-cumulative",
        "compare methods by their error rates",
        (
            View("Curves", "results.curves.CurvesPanel", "comparison"),
            View("Mistakes", "mistakes.MistakesPanel", "comparison"),
            View("Embedding", "embedding.EmbeddingPanel", "comparison"),
            View("Groups", "groups.GroupsPanel", "comparison"),
            View("Sweep", "sweep.SweepPanel", "sweep"),
            View("Study", "study.StudyPanel", "study"),
            View("Questions", "questions.QuestionsPanel", "inquiry"),
        ),
        sidebar=View("History", "history.HistoryPanel"),
    ),
    Place(
        "Recognise",
        "face-recognition",
        "name the person in a new photo",
        (View("Recognise", "recognise.RecognisePanel"),),
        needs_dataset=False,
    ),
    Place(
        "Papers",
        "book-open-page-variant-outline",
        "rerun the published experiments on it",
        (View("Papers", "papers.PapersPanel", "reproduction"),),
    ),
)
VIEWS = {view.title: view for place in PLACES for view in place.views}
SIDEBARS = {place.sidebar.title: place.sidebar for place in PLACES if place.sidebar}
PLACE_OF = {view.title: place for place in PLACES for view in (*place.views, place.sidebar) if view}
#: Where a run of each kind is read.
HOME_OF: dict[Kind, str] = {
    "comparison": "Curves",
    "sweep": "Sweep",
    "reproduction": "Papers",
    "study": "Study",
    "inquiry": "Questions",
}
