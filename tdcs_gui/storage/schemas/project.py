"""The content of a `.tdcs` file."""

from tdcs_gui.storage.schemas.base import Count, Record
from tdcs_gui.storage.schemas.database import Database, DatabaseHeading
from tdcs_gui.storage.schemas.outcomes import Comparison, Inquiry, Reproduction, Settings, Sweep
from tdcs_gui.storage.schemas.scores import ScoreFile


class RevisionUsed(Record):
    """Indices into the project's databases, and into that database's revisions."""

    database: Count
    revision: Count


class Gap(Record):
    reason: str
    method: str
    over: str
    needs: str


class DatabaseResult(Record):
    name: str
    spec: Settings
    comparison: Comparison | None
    sweeps: list[Sweep]
    gaps: list[Gap]


class Study(Record, tag="study"):
    databases: list[DatabaseResult]
    versions: dict[str, str]

    def is_whole(self) -> bool:
        methods = {database.spec.methods for database in self.databases}
        return len(methods) == 1 and any(database.comparison for database in self.databases)


class StudyPart(Record):
    """What is kept in the cache for a study that starts again."""

    outcome: Comparison | Sweep


class RunHeading(Record):
    number: Count
    #: Local time in ISO 8601.
    finished: str
    #: One, or one for each database of a study.
    revisions: list[RevisionUsed]
    #: The methods that must be installed to open it, with their options.
    methods: list[str]


class Run(RunHeading):
    outcome: Comparison | Sweep | Reproduction | Inquiry | Study
    #: The user's own name for it.
    name: str = ""


class SettingsOnly(Record):
    """A part of `Project`, which is quick to read."""

    databases: list[DatabaseHeading]
    settings: Settings
    shown: Count = 0


class Outline(Record):
    """A part of `Project`, for which no result and no array is read."""

    databases: list[Database]
    settings: Settings
    runs: list[RunHeading]
    shown: Count = 0


class Project(Record):
    databases: list[Database]
    settings: Settings
    runs: list[Run]
    #: In a recovery copy, the state of the project file that it is newer than.
    based_on: tuple[int, int, int] | None
    #: Other systems' scores, which lie over the curves.
    score_files: tuple[ScoreFile, ...] = ()
    #: The index of the database that the window showed.
    shown: Count = 0
