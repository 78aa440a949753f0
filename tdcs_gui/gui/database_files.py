"""Add a database to the project that is open, or find one whose images are missing."""

from pathlib import Path

from tdcs_gui.experiment.spec import MODEL_SUFFIX, Experiment
from tdcs_gui.experiment.studies.names import MAX_DATABASES
from tdcs_gui.gui.files import Files
from tdcs_gui.gui.state.opening import Request
from tdcs_gui.project.database import Database


class DatabaseFiles(Files):
    """Asks for files as the File menu does, and adds to the project what that would open."""

    def open(self, path: str | Path, test: str | Path = "") -> None:
        spec, refuse = Experiment(str(path), test=str(test)), self._workspace.jobs.refused.emit
        if spec.from_project or Path(path).suffix.lower() == MODEL_SUFFIX:
            refuse(f"{Path(path).name} is no database. Open it from the File menu.")
        elif len(self._workspace.session.databases) >= MAX_DATABASES:
            refuse(f"A project holds at most {MAX_DATABASES} databases.")
        else:
            self._open(Request(spec, adds=True))

    def find(self, lost: Database) -> None:
        locations = lost.collection.source.locations
        self._ask_new_place(Request(Experiment(locations[0]), lost=lost), locations)
