"""A small dataset from a camera: one folder of photos for each person."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from tdcs_gui.core.errors import InputError
from tdcs_gui.data.crop_export import file_names
from tdcs_gui.recognition.takes import Shot
from tdcs_gui.system.atomic import atomic_write

_PHOTOS = "frame-*.png"


def recorded_people(folder: Path) -> list[str]:
    """Who is in a recording. A folder that holds anything else is refused."""
    try:
        entries = sorted(folder.glob("[!.]*"))
        people = [entry.name for entry in entries if any(entry.glob(_PHOTOS))]
    except OSError as error:
        raise InputError(f"{folder} cannot be read: {error.strerror}.") from error
    if entries and not people:
        raise InputError(f"{folder} holds other files. Choose an empty folder, or a recording.")
    return people


def record(folder: Path, person: str, shots: Sequence[Shot]) -> None:
    """Add photos to a person's folder, after any that it has."""
    own = folder / next(file_names([person]))
    try:
        own.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Could not write {own}: {error.strerror}.") from error
    paths = (own / _PHOTOS.replace("*", f"{number:03}") for number in count(1))
    for shot, path in zip(shots, (path for path in paths if not path.exists()), strict=False):
        with atomic_write(path) as file:
            shot.image.save(file, "PNG")
