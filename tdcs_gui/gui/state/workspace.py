"""The state that all panels share."""

from PySide6.QtCore import QObject, Signal

from tdcs_gui.gui.jobs import Jobs
from tdcs_gui.gui.state.documents import Documents
from tdcs_gui.gui.state.editing import Editing
from tdcs_gui.gui.state.recognition import Recognition
from tdcs_gui.gui.state.runs import Runs
from tdcs_gui.gui.state.score_files import ScoreFiles
from tdcs_gui.gui.state.session import Session
from tdcs_gui.gui.state.thumbnails import Thumbnails


class Workspace(QObject):
    #: A panel asks for the view with this title.
    view_requested = Signal(str)
    #: The user picked a run in the history, which needs a view of its kind.
    run_chosen = Signal()
    #: A short confirmation for the status bar.
    announced = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.session = Session(self.jobs)
        self.editing = Editing(self.jobs, self.session)
        self.runs = Runs(self.jobs, self.session)
        self.score_files = ScoreFiles(self.jobs)
        self.documents = Documents(self.jobs, self.session, self.runs, self.score_files)
        self.recognition = Recognition(self.jobs, self.session)
        self.thumbnails = Thumbnails(self.jobs, self.session)
        self.documents.saved.connect(self.announced)
        self.recognition.announced.connect(self.announced)

    @property
    def idle(self) -> bool:
        return self.jobs.idle and self.session.settled

    def close(self) -> None:
        self.jobs.shut_down()
        self.documents.close()
        self.recognition.close()
