"""Find a project's images, and read them again to see whether they are still the same."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Callback
from tdcs_gui.data.changes import short_digest
from tdcs_gui.data.collection import Collection, Origin, Sample
from tdcs_gui.data.demo import EDITIONS
from tdcs_gui.data.readers.opening import open_collection, open_files
from tdcs_gui.data.reading import Answers, Reading, Unsettled
from tdcs_gui.data.sampling import spread
from tdcs_gui.data.sources.base import Source
from tdcs_gui.project.database import Database
from tdcs_gui.project.missing import MissingImages, MissingSource
from tdcs_gui.storage.schemas.database import Location

_PROBED_SAMPLES = 10
_MOST_QUESTIONS = 4
#: A user may correct some labels of a matrix file, but not regroup more than this share.
_MOST_REGROUPED = 0.25
_AS_STORED = Reading(("The people, sides and crops are those that the project stores.",))


def stored_locations(source: Source, project: Path) -> list[Location]:
    """Missing images may yet turn up in either of the places where they were looked for."""
    beside = source.beside if isinstance(source, MissingSource) else source.locations
    pairs = zip(source.locations, beside, strict=True)
    return [Location(absolute, _relative(place, project)) for absolute, place in pairs]


def _relative(place: str, project: Path) -> str:
    if place in EDITIONS:
        return place
    try:
        return Path(os.path.relpath(os.path.realpath(place), project.resolve().parent)).as_posix()
    except ValueError:  # On Windows, paths on different drives have no relative form.
        return Path(place).as_posix()


def places_beside(project: Path, locations: Sequence[Location]) -> list[str]:
    folder = project.resolve().parent
    return [
        at.relative if at.relative in EDITIONS else os.path.normpath(folder / at.relative)
        for at in locations
    ]


def read_again(
    project: Path,
    locations: Sequence[Location],
    relink: Sequence[str] | None,
    origin: Origin,
    samples: Sequence[Sample],
    callback: Callback,
) -> Collection:
    """The source as it is now. It has no samples if its people can no longer be told."""
    if relink:
        return _read_moved(len(locations), relink, origin, samples, callback)
    saved, renamed = [at.absolute for at in locations], None
    for places in (places_beside(project, locations), saved):
        with suppress(InputError):
            fresh = _read(places, origin.answers, callback)
            if _has_most(fresh, samples):
                return fresh
            known = {found.digest for found in origin.fingerprints.values() if found}
            if any(_digest(fresh, s) in known for s in spread(fresh.samples, _PROBED_SAMPLES)):
                renamed = renamed or fresh
    if renamed is None:
        raise MissingImages(saved)
    return renamed


def found_again(lost: Database, places: Sequence[str], callback: Callback) -> Database:
    """A database whose images were missing, with those at `places`."""
    old = lost.collection
    fresh = _read_moved(len(old.source.locations), places, old.origin, old.samples, callback)
    return replace(lost, collection=replace(old, source=fresh.source), fresh=fresh)


def _read_moved(
    count: int, places: Sequence[str], origin: Origin, samples: Sequence[Sample], callback: Callback
) -> Collection:
    """A source of `count` locations, at the places to which the user says that it has moved."""
    if len(places) != count:
        raise InputError(
            "This project has separate train and test images. Relink it in the window."
        )
    with suppress(InputError):
        if _has_most(fresh := _read(places, origin.answers, callback), samples):
            return fresh
    raise MissingImages(places)


def _has_most(fresh: Collection, samples: Sequence[Sample]) -> bool:
    probed = spread(samples, _PROBED_SAMPLES)
    return 2 * sum(_digest(fresh, sample) is not None for sample in probed) > len(probed)


def _read(places: Sequence[str], answers: Answers, callback: Callback) -> Collection:
    """The project holds the user's labels, so no question may keep it from opening."""
    try:
        return open_collection(places, answers, callback)
    except InputError as error:
        with suppress(InputError):
            return Collection(open_files(places, callback), ())
        for _ in range(_MOST_QUESTIONS * isinstance(error, Unsettled)):
            try:
                return open_collection(places, answers, callback)
            except Unsettled as question:
                answers = answers.joined(question.suggestions[0])
        raise


def _digest(collection: Collection, sample: Sample) -> str | None:
    try:
        return short_digest(collection.source.picture(sample.path).digest)
    except (ValueError, LookupError):
        return None


def origin_of(stored: Origin, samples: Sequence[Sample], fresh: Collection) -> Origin:
    """What the source gave when the project's `samples` were made from it."""
    if stored.samples:
        return stored
    # Version 1 did not record it. Whatever differs from the source is taken for the user's edit,
    # unless the rows of a matrix no longer group as the stored labels do.
    now = {sample.key: sample for sample in fresh.samples}
    pairs = Counter((s.person, now[s.key].person) for s in samples if s.key in now)
    largest = {person: count for (person, _), count in reversed(pairs.most_common())}
    reordered = sum(largest.values()) < (1 - _MOST_REGROUPED) * pairs.total()
    if reordered and not fresh.source.encoded:
        return Origin(tuple(samples), {}, stored.answers, _AS_STORED)
    as_read = tuple(now.get(sample.key, sample) for sample in samples)
    same = [(s.person, s.side) for s in as_read] == [(s.person, s.side) for s in samples]
    reading = fresh.origin.reading if same and now else _AS_STORED
    return replace(
        fresh.origin, samples=as_read, answers=stored.answers, reading=reading, fingerprints={}
    )
