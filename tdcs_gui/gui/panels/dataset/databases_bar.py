"""The project's databases: add one, switch between them, and rename, find or remove one."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMenu, QTabBar, QWidget

from tdcs_gui.core.wording import counted
from tdcs_gui.data.demo import DEMO
from tdcs_gui.gui.actions import Command, Commands
from tdcs_gui.gui.database_files import DatabaseFiles
from tdcs_gui.gui.dialogs import prompts
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.widgets.basics import STRETCH, column, label, menu_button, row, tooltip
from tdcs_gui.gui.widgets.icons import icon, icon_button
from tdcs_gui.gui.widgets.notice import Notice

_LONGEST_NAME = 60


def add_database_menu(parent: QWidget, files: DatabaseFiles) -> QMenu:
    entries = [
        Command("Add a folder…", files.choose_folder),
        Command("Add an archive, a list or a matrix file…", files.choose_file),
        Command("Add train and test folders…", files.choose_pair),
        Command("Add the demo set", partial(files.open, DEMO)),
        Command("Add a public dataset…", files.show_catalogue),
    ]
    return Commands(parent).fill(QMenu(parent), entries)


class DatabasesBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._session, self._runs = workspace.session, workspace.runs
        self._files = DatabaseFiles(self, workspace)
        self.tabs = QTabBar(drawBase=False, expanding=False, elideMode=Qt.TextElideMode.ElideMiddle)
        self.tabs.setAccessibleName("Databases")
        self.tabs.currentChanged.connect(self._chosen)
        self.add = menu_button("Add a database", add_database_menu(self, self._files))
        self.add.setToolTip(tooltip("Each keeps its own crops and runs. A study runs on them all."))
        self.rename = icon_button("pencil-outline", "Rename this database…")
        self.rename.clicked.connect(self._rename)
        self.remove = icon_button("trash-can-outline", "Remove this database from the project…")
        self.remove.clicked.connect(lambda: self._remove(self.tabs.currentIndex()))
        self.lost = Notice(
            "warning",
            ("Find them…", lambda: self._chosen(self._missing[0])),
            ("Remove it…", lambda: self._remove(self._missing[0])),
        )
        tools = row(self.rename, self.remove)
        tools.setSpacing(0)
        bar = row(label("DATABASES", "section"), self.tabs, tools, STRETCH, self.add)
        self.setLayout(column(bar, self.lost))

    @property
    def _missing(self) -> list[int]:
        return [at for at, database in enumerate(self._session.databases) if database.missing]

    def refresh(self) -> None:
        session, tabs, missing = self._session, self.tabs, self._missing
        databases, names = session.databases, session.names
        with QSignalBlocker(tabs):
            while tabs.count() > len(names):
                tabs.removeTab(0)
            for at, (name, database) in enumerate(zip(names, databases, strict=True)):
                if at == tabs.count():
                    tabs.addTab("")
                short = name[: _LONGEST_NAME - 1] + "…" if len(name) > _LONGEST_NAME else name
                tabs.setTabText(at, short.replace("&", "&&"))
                tabs.setTabIcon(at, icon("alert-outline") if at in missing else QIcon())
                tabs.setTabToolTip(at, tooltip("\n".join(database.collection.source.locations)))
                if database.holds(session.collection):
                    tabs.setCurrentIndex(at)
        self.remove.setVisible(len(databases) - len(missing) > 1)
        text = ""
        if missing:
            places = " and ".join(databases[missing[0]].collection.source.locations)
            text = f"The images of {names[missing[0]]} are not at {places}. Its work is kept."
        self.lost.say(text)

    def _chosen(self, index: int) -> None:
        database = self._session.databases[index]
        if database.missing:
            self.refresh()
            self._files.find(database)
        else:
            self._session.switch(database.collection)

    def _rename(self) -> None:
        session, index = self._session, self.tabs.currentIndex()
        question = "Its name in studies and reports:"
        name = prompts.ask_text(self, "Rename database", question, session.names[index])
        if name is not None and (name := " ".join(name.split())) != session.names[index]:
            databases = session.databases
            databases[index] = replace(databases[index], name=name)
            session.set_databases(databases)

    def _remove(self, index: int) -> None:
        database, name = self._session.databases[index], self._session.names[index]
        runs = [run for run in self._runs.own if any(map(database.holds, run.collections))]
        studies = sum(run.kind == "study" for run in runs)
        lost = ["its crops and edits"]
        lost += [counted(len(runs) - studies, "run")] * (len(runs) > studies)
        lost += [f"{counted(studies, 'study', 'studies')} that it is part of"] * bool(studies)
        question = (
            f"Remove {name} from the project? These go with it: {'; '.join(lost)}.\n\n"
            "Its images are not touched, and Edit > Undo brings it back."
        )
        if prompts.choose(self, "Remove database", question, ["Remove"]):
            self._session.remove(index)
