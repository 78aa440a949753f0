"""A database of a project: where it is, what it gave when read, and each edited state of it.

What there is one of per image comes in pages, so that reading and writing can pause between them.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal, TypeVar

from tdcs_gui.storage.schemas.base import Box, Count, EyeTemplate, Record, Size
from tdcs_gui.system.foreground import give_way

T = TypeVar("T")

Side = Literal["", "train", "test"]
PixelOrder = Literal["auto", "rows", "columns", "usual"]
#: The box, the eyes, where they came from, and any doubt.
Crop = tuple[Box | None, Box | None, Literal["manual", "imported", "detected"], str]
#: A digest of the picture, its width and its height.
Fingerprint = tuple[str, Count, Count]

_PAGE = 1000


def pages(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while page := list(islice(remaining, _PAGE)):
        give_way()
        yield page


class SamplePage(Record):
    """Columns, with one entry per sample."""

    paths: list[str]
    people: list[str]
    sides: list[Side]
    pins: list[Side]
    excluded: list[bool]
    copies: list[Count]
    #: Indices into `attribute_sets`, which holds each set of (field, value) pairs once.
    attributes: list[Count]
    attribute_sets: list[tuple[tuple[str, str], ...]]


class Skipped(Record):
    path: str
    reason: str


class CropSet(Record):
    #: Pages, by the sample's key.
    crops: list[dict[str, Crop]]
    aligned: bool
    template: EyeTemplate
    options: dict[str, str]


class Answers(Record):
    person_rule: str
    roles: tuple[str, ...]
    image_shape: Size | None
    pixel_order: PixelOrder


class Field(Record):
    name: str
    examples: str
    choices: tuple[str, ...]
    role: str


class Reading(Record):
    decisions: tuple[str, ...]
    unread: tuple[str, ...]
    fields: tuple[Field, ...]
    settings: tuple[str, ...]


class Location(Record):
    absolute: str
    #: From the project's folder, so that the two can move together.
    relative: str


class Origin(Record):
    answers: Answers
    #: None from version 1, which did not record what the source gave.
    samples: list[SamplePage] | None
    crop_sets: dict[str, CropSet]
    reading: Reading
    #: Pages, by path. An unreadable picture has None.
    fingerprints: list[dict[str, Fingerprint | None]]


class Revision(Record):
    name: str
    #: An index into the origins.
    origin: Count
    samples: list[SamplePage]
    skipped: tuple[Skipped, ...]
    crop_sets: dict[str, CropSet]


class DatabaseHeading(Record, kw_only=True):
    #: One, or a training and a test one.
    locations: list[Location]
    #: The user's own name for it.
    name: str = ""
    #: The crop sets that its runs take. With none, those of the project's settings.
    crops: tuple[str, ...] = ()
    #: Its split, and the attribute that its rates are broken down by. With no split, the project's.
    split: str = ""
    by: str = ""
    #: False once its images are known to be gray.
    color: bool = True

    def is_whole(self) -> bool:
        return len(self.locations) in (1, 2)


class Database(DatabaseHeading):
    origins: list[Origin]
    #: The first is the current one.
    revisions: list[Revision]

    def is_whole(self) -> bool:
        return (
            super().is_whole()
            and bool(self.revisions)
            and all(
                r.samples and r.samples[0].paths and r.crop_sets and r.origin < len(self.origins)
                for r in self.revisions
            )
        )
