"""What a protocol is: a way of saying which images train, and which comparisons are scored."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import ClassVar, Self

import numpy as np

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.data.collection import Collection
from tdcs_gui.data.dataset import Dataset


@dataclass(frozen=True, kw_only=True)
class Split:
    """Rows of the dataset. Methods learn from `fit`; `probes` are matched against `gallery`."""

    fit: Array
    gallery: Array
    probes: Array
    #: `(K, 2)` rows, the probe's first, if only these comparisons are scored.
    pairs: Array | None = None
    #: Other pairs, on which a threshold is set: those kept from `fit`, and those it comes from.
    calibration_pairs: Array | None = None
    training_pairs: Array | None = None

    @classmethod
    def of_masks(cls, fit: Array, gallery: Array, probes: Array) -> Self:
        fit, gallery, probes = (np.flatnonzero(m).astype(np.int32) for m in (fit, gallery, probes))
        return cls(fit=fit, gallery=gallery, probes=probes)

    @classmethod
    def of_pairs(cls, fit: Array, pairs: Array) -> Self:
        probes, gallery = map(np.unique, pairs.T)
        return cls(fit=fit, gallery=gallery, probes=probes, pairs=pairs)

    def is_mated(self, people: Array) -> Array:
        """Which probes have their person in the gallery."""
        return np.isin(people[self.probes], people[self.gallery])

    @property
    def unseen(self) -> Array:
        """The rows that are used, but not learned from."""
        return np.setdiff1d(np.r_[self.gallery, self.probes], self.fit)


#: Splits whose scores are pooled into one result: one, or all the folds of leave-one-out.
Trial = Sequence[Split]


@dataclass(frozen=True)
class Protocol:
    """A subclass is a frozen dataclass whose one field, if any, is the text after `name:`.

    It need not look out for copies of training images, or for probes whose person has no gallery
    image: the plan leaves those out.
    """

    name: ClassVar[str]
    #: Its name in the window.
    title: ClassVar[str]
    #: How its argument is written, such as "K"; empty if it has none.
    form: ClassVar[str] = ""
    help: ClassVar[str] = ""
    #: How it reads in a sentence, with {} for its argument.
    wording: ClassVar[str] = ""
    #: Whether each repeat gives other splits.
    is_random: ClassVar[bool] = False
    #: Whether its splits make one result, and not one each.
    is_pooled: ClassVar[bool] = False
    #: Whether every image is tested in one of its splits.
    tests_everyone: ClassVar[bool] = False
    #: Whether it follows the user's moves of single images to train or test.
    follows_pins: ClassVar[bool] = False
    #: Whether it tests people who are not enrolled.
    is_open_set: ClassVar[bool] = False
    #: Whether it names the images itself, so that `select` changes a collection.
    lists_images: ClassVar[bool] = False

    @classmethod
    def parse(cls, argument: str) -> Self | None:
        """None if `argument` is not in its form, which by default is a whole number above zero."""
        argument = argument.replace(" ", "")
        if not cls.form:
            return None if argument else cls()
        return cls(*[int(argument)]) if re.fullmatch(r"0*[1-9]\d{0,8}", argument) else None

    @classmethod
    def usual_argument(cls, people: int, images_each: float) -> str:
        """What the window fills in when the protocol is chosen."""
        return ""

    def select(self, collection: Collection) -> Collection:
        """The samples that need to be read."""
        return collection

    def splits(self, dataset: Dataset, random: np.random.Generator) -> Iterator[Split]:
        raise NotImplementedError

    def notes(self, dataset: Dataset) -> list[str]:
        """What the user should know of how this dataset is divided."""
        return []

    @property
    def in_words(self) -> str:
        values = (getattr(self, field.name) for field in fields(self))
        return self.wording.format(*values) or self.title

    def __str__(self) -> str:
        return ":".join([self.name, *(str(getattr(self, field.name)) for field in fields(self))])


def positions(codes: Array, random: np.random.Generator | None = None) -> Array:
    """Each image's place among its person's images, in natural or random order."""
    order = np.lexsort((random.random(len(codes)) if random else np.arange(len(codes)), codes))
    places = np.empty(len(codes), np.intp)
    places[order] = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])
    return places
