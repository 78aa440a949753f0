"""Protocols with one training side and one test side."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self
from urllib.parse import unquote

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.wording import some_of
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.data.groups import group_named, grouping_of
from tdcs_gui.data.protocols.base import Protocol, Split, positions


def _half(images_each: float) -> int:
    return max(1, round(images_each / 2 + 0.01))


def _pinned(dataset: Dataset, train: Array, test: Array) -> tuple[Array, Array]:
    pins = np.array([sample.pin for sample in dataset.samples])
    return (train | (pins == "train")) & (pins != "test"), (test | (pins == "test")) & (
        pins != "train"
    )


def _closed_set(dataset: Dataset, train: Array, test: Array) -> Split:
    train, test = _pinned(dataset, train, test)
    return Split.of_masks(train, train, test)


def _among_strangers(learn: Array, strangers: Array, codes: Array, places: Array) -> Split:
    """The first half of each stranger's images, by their `places`, is matched against the rest."""
    enrolled = np.zeros_like(strangers)
    enrolled[strangers] = places < np.bincount(codes[strangers])[codes[strangers]] / 2
    return Split.of_masks(learn, enrolled, strangers & ~enrolled)


@dataclass(frozen=True)
class FirstK(Protocol):
    name, title, form = "first", "First images of each person", "K"
    wording = "first {} per person for training"
    help = "Training images per person. The rest are tested."
    follows_pins = True

    count: int

    @classmethod
    def usual_argument(cls, people: int, images_each: float) -> str:
        return str(_half(images_each))

    def splits(self, dataset: Dataset, random: np.random.Generator) -> Iterator[Split]:
        train = positions(dataset.codes, random if self.is_random else None) < self.count
        yield _closed_set(dataset, train, ~train)


@dataclass(frozen=True)
class RandomK(FirstK):
    name, title = "random", "Random images of each person"
    wording = "{} random per person for training"
    help = "Training images drawn per person. The rest are tested."
    is_random = True


@dataclass(frozen=True)
class Shots(Protocol):
    name, title, form = "shots", "Chosen shot numbers", "1-7/14-20"
    help = "Training shots, then test shots, by the last number in each file name: 1-7/14-20."
    follows_pins = True

    ranges: str

    @property
    def in_words(self) -> str:
        train, _, test = self.ranges.partition("/")
        return f"shots {train} for training" + (f" and {test} for test" if test else "")

    @classmethod
    def parse(cls, argument: str) -> Self | None:
        argument = argument.replace(" ", "")
        shots = r"\d{1,9}(-\d{1,9})?(,\d{1,9}(-\d{1,9})?)*"
        return cls(argument) if re.fullmatch(f"{shots}(/{shots})?", argument) else None

    @classmethod
    def usual_argument(cls, people: int, images_each: float) -> str:
        return f"1-{_half(images_each)}"

    def splits(self, dataset: Dataset, random: np.random.Generator) -> Iterator[Split]:
        shots = np.array([-1 if s.shot is None else s.shot for s in dataset.samples])
        train_shots, _, test_shots = self.ranges.partition("/")
        train = _within(shots, train_shots)
        test = _within(shots, test_shots) if test_shots else ~train
        if (train & test).any():
            raise InputError(f"Shot {shots[train & test][0]} is named for both training and test.")
        yield _closed_set(dataset, train, test)


def _within(numbers: Array, ranges: str) -> Array:
    bounds = [[int(end) for end in part.split("-")] for part in ranges.split(",")]
    return np.asarray(np.any([(b[0] <= numbers) & (numbers <= b[-1]) for b in bounds], axis=0))


@dataclass(frozen=True)
class OwnSplit(Protocol):
    name, title = "folders", "The dataset's own"
    wording = "the dataset's own split"
    follows_pins = True

    def splits(self, dataset: Dataset, random: np.random.Generator) -> Iterator[Split]:
        (train, test), codes = self._sides(dataset), dataset.codes
        if self._share_people(dataset):
            yield Split.of_masks(train, train, test)
        else:
            yield _among_strangers(train, test, codes, positions(codes[test]))

    def notes(self, dataset: Dataset) -> list[str]:
        if self._share_people(dataset):
            return []
        return [
            "The training and test images show different people. Methods learn from the first, "
            "and half of each test person's images are matched against the rest."
        ]

    def _sides(self, dataset: Dataset) -> tuple[Array, Array]:
        sides = np.array([sample.side for sample in dataset.samples])
        if not {"train", "test"} <= set(sides):
            raise InputError(
                "The dataset's own split needs usable training and test images, as train and test "
                "folders, a split column or a separate test set give them."
            )
        return _pinned(dataset, sides == "train", sides == "test")

    def _share_people(self, dataset: Dataset) -> bool:
        train, test = self._sides(dataset)
        return bool(np.isin(dataset.codes[test], dataset.codes[train]).any())


@dataclass(frozen=True)
class Groups(OwnSplit):
    name, title, form = "groups", "Some groups against others", "NAME=TRAIN/TEST"
    help = "An attribute, its values to train on, and those to test on: pose=frontal/left,right."

    choice: str

    @classmethod
    def of(cls, attribute: str, train: Iterable[str], test: Iterable[str]) -> Self:
        def escaped(text: str) -> str:
            return re.sub("[%=,/]", lambda sign: f"%{ord(sign[0]):02X}", text)

        sides = (",".join(map(escaped, values)) for values in (train, test))
        return cls(f"{escaped(attribute)}={'/'.join(sides)}")

    @classmethod
    def parse(cls, argument: str) -> Self | None:
        return cls(argument) if re.fullmatch(r"[^=]+=[^/]*(/[^/]*)?", argument) else None

    @property
    def parts(self) -> tuple[str, list[str], list[str]]:
        """The attribute, and its values for training and for test. None for test means the rest."""
        attribute, _, values = self.choice.partition("=")
        train, test = (
            [unquote(value.strip()) for value in side.split(",") if value.strip()]
            for side in values.partition("/")[::2]
        )
        return unquote(attribute.strip()), train, test

    @property
    def in_words(self) -> str:
        attribute, train, test = self.parts
        return (
            f"{attribute} {some_of(train)} for training and {some_of(test) or 'the rest'} for test"
        )

    def _sides(self, dataset: Dataset) -> tuple[Array, Array]:
        attribute, *sides = self.parts
        if not sides[0]:
            raise InputError(f"Choose the values of {attribute} to train on.")
        grouping = grouping_of(dataset.samples, attribute)
        train, test = (
            np.isin(grouping.codes, [group_named(grouping, v) for v in s]) for s in sides
        )
        if (both := grouping.codes[train & test]).size:
            raise InputError(f"“{grouping.values[both[0]]}” is named for both training and test.")
        return _pinned(dataset, train, test if sides[1] else ~train)


@dataclass(frozen=True)
class OpenSetSplit(Protocol):
    name, title, form = "open", "Open set: some are strangers", "N"
    wording = "open set, with {} people not enrolled"
    help = "How many people are kept out of training and the gallery, and tested as strangers."
    is_random = is_open_set = True

    count: int

    @classmethod
    def usual_argument(cls, people: int, images_each: float) -> str:
        return str(max(1, people // 4))

    def splits(self, dataset: Dataset, random: np.random.Generator) -> Iterator[Split]:
        codes, total = dataset.codes, len(dataset.people)
        if self.count > total - 2:
            raise InputError(
                f"This split must enrol at least two of the {total:,} people, so at most "
                f"{total - 2:,} can be kept out."
            )
        strangers = np.isin(codes, random.permutation(total)[: self.count])
        enrolled = ~strangers & (positions(codes, random) < np.bincount(codes)[codes] / 2)
        yield Split.of_masks(enrolled, enrolled, ~enrolled)


@dataclass(frozen=True)
class PeopleDisjoint(Protocol):
    name, title, form = "people", "Other people for test", "N"
    wording = "{} people for training and the others for test"
    help = "How many people to learn from. Only the others are enrolled and tested."
    is_random = True

    count: int

    @classmethod
    def usual_argument(cls, people: int, images_each: float) -> str:
        return str(people // 2)

    def splits(self, dataset: Dataset, random: np.random.Generator) -> Iterator[Split]:
        codes, total = dataset.codes, len(dataset.people)
        if not 2 <= self.count <= total - 2:
            raise InputError(
                f"This split must learn from at least two of the {total:,} people, "
                "and leave at least two to verify."
            )
        learn = np.isin(codes, random.permutation(total)[: self.count])
        yield _among_strangers(learn, ~learn, codes, positions(codes, random)[~learn])
