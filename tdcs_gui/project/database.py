"""One database of a project."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from tdcs_gui.core.errors import InputError, NeedsSetting
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.data.collection import Collection
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.experiment.studies.names import database_names, index_of
from tdcs_gui.project.missing import MissingImages, MissingSource

if TYPE_CHECKING:
    from tdcs_gui.data.changes import Changes
    from tdcs_gui.storage.schemas.database import DatabaseHeading


@dataclass(frozen=True)
class Database:
    collection: Collection
    #: The crop sets that its runs take, the one on show first.
    crops: tuple[str, ...] = ()
    #: The user's own name for it.
    name: str = ""
    #: Its split, and the attribute that its rates are broken down by. With no split, the project's.
    split: str = ""
    by: str = ""
    #: False once its images are known to be gray.
    color: bool = field(default=True, compare=False)
    #: The source as it was read when the project was opened.
    fresh: Collection | None = field(default=None, compare=False)

    @property
    def missing(self) -> MissingImages | None:
        """What to tell whoever needs its images, if they were not found."""
        source = self.collection.source
        return MissingImages(source.locations) if isinstance(source, MissingSource) else None

    def as_set(self, collection: Collection, settings: Experiment) -> "Database":
        """With this revision, and its own part of these settings."""
        crops = tuple(settings.crops)
        return replace(
            self, collection=collection, crops=crops, split=settings.split, by=settings.by
        )

    def holds(self, collection: Collection) -> bool:
        """Whether that is this database, now or at any other time."""
        return collection.lineage is self.collection.lineage

    def changes(self, callback: Callback = no_callback) -> "Changes":
        """How the source now differs from what the collection was made from."""
        from tdcs_gui.data.changes import Changes, find_changes  # noqa: PLC0415 - slow to import

        if self.fresh is None or self.missing:
            return Changes()
        return find_changes(self.collection, self.fresh, callback)


def is_own_split(split: str) -> bool:
    """Whether it names files, folders or attributes, and so suits only one database."""
    return split.partition(":")[0].strip().lower() in ("pairs", "groups", "shots", "folders")


def with_own_settings(settings: Experiment, own: "Database | DatabaseHeading") -> Experiment:
    """A project's settings, with those that each of its databases keeps for itself."""
    settings = replace(settings, crops=own.crops or settings.crops)
    return replace(settings, split=own.split, by=own.by) if own.split else settings


def names_of(databases: Iterable[Database]) -> list[str]:
    return database_names((own.name, own.collection.source.locations) for own in databases)


def chosen_database(path: Path, names: Sequence[str], wanted: str) -> int:
    """The index of the one that is named. Among several, none is taken for granted."""
    if not wanted and len(names) > 1:
        cause = f"{path} holds {len(names)} databases, and this is for one of them."
        raise NeedsSetting(cause, [{"database": name} for name in names])
    if (index := index_of(wanted or "1", names)) is None:
        raise InputError(f"{path} has no database “{wanted}”. It has: {', '.join(names)}.")
    return index
