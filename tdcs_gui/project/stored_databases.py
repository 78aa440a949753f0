"""How each database of a project is stored, chosen and opened again."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tdcs_gui.core.progress import Callback
from tdcs_gui.data.changes import take_fingerprints
from tdcs_gui.data.collection import Collection
from tdcs_gui.experiment.studies.names import database_names
from tdcs_gui.project.database import Database
from tdcs_gui.project.format import RECORDS, restore_samples, store_revision
from tdcs_gui.project.missing import MissingImages, MissingSource
from tdcs_gui.project.sources import (
    origin_of,
    places_beside,
    read_again,
    stored_locations,
)
from tdcs_gui.storage.formats import PROJECT
from tdcs_gui.storage.schemas import database as schema


def stored_names(stored: Sequence[schema.DatabaseHeading]) -> list[str]:
    return database_names((own.name, [at.absolute for at in own.locations]) for own in stored)


def store_database(
    database: Database, revisions: Sequence[Collection], path: Path, callback: Callback
) -> schema.Database:
    sources = {collection.origin: collection.source for collection in revisions}
    for origin, source in sources.items():
        take_fingerprints(source, (s.path for s in origin.samples), origin.fingerprints, callback)
    origins = list(sources)
    return RECORDS.store_as(
        schema.Database,
        database,
        locations=stored_locations(database.collection.source, path),
        origins=RECORDS.store(origins),
        revisions=[store_revision(c, origins.index(c.origin)) for c in revisions],
    )


def open_database(
    path: Path, stored: schema.Database, relink: Sequence[str] | None, callback: Callback
) -> tuple[Database, list[Collection]]:
    """With its revisions, the current one first. Its images may be missing, unless relinked."""
    with PROJECT.reporting_damage(path):
        origins = RECORDS.restore(stored.origins)
        samples = [restore_samples(revision.samples) for revision in stored.revisions]
    current = origins[stored.revisions[0].origin]
    try:
        fresh = read_again(path, stored.locations, relink, current, samples[0], callback)
    except MissingImages:
        if relink:
            raise
        saved = [at.absolute for at in stored.locations]
        fresh = Collection(MissingSource(saved, places_beside(path, stored.locations)), ())
    origins = [origin_of(origin, samples[0], fresh) for origin in origins]
    revisions = [
        replace(
            fresh,
            samples=own,
            skipped=RECORDS.restore(revision.skipped),
            crop_sets=RECORDS.restore(revision.crop_sets),
            revision=revision.name,
            origin=origins[revision.origin],
        )
        for revision, own in zip(stored.revisions, samples, strict=True)
    ]
    own = stored.crops, stored.name, stored.split, stored.by, stored.color
    return Database(revisions[0], *own, fresh=fresh), revisions
