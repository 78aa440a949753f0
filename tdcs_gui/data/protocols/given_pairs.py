"""Verification on a list of pairs, fold by fold, as LFW is scored."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.wording import counted
from tdcs_gui.data.collection import Collection, Sample, in_natural_order
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.data.protocols.base import Protocol, Split
from tdcs_gui.data.readers.pair_lists import ImageIndex, Pair, read_pairs
from tdcs_gui.data.readers.vocabulary import partition_named

MAX_FOLDS = 100
_USUAL_FOLDS = 10
#: One of at least so many parts of the other folds is kept from training, to set the threshold.
_CALIBRATION_PARTS = 5


@dataclass(frozen=True)
class GivenPairs(Protocol):
    name, title, form = "pairs", "Given pairs, as in LFW", "FILE"
    help = "Choose LFW's pairs.txt, or a table of two paths and same or different."
    tests_everyone = lists_images = True

    file: str

    @classmethod
    def parse(cls, argument: str) -> Self | None:
        return cls(argument) if argument else None

    @property
    def in_words(self) -> str:
        return f"the pairs of {self._path.name}"

    @property
    def files(self) -> list[Path]:
        """The list, after any list of training pairs that LFW's naming sets beside it."""
        path = self._path
        wanted = re.sub("(?<=dev)test", "train", path.name.casefold())
        if wanted == path.name.casefold() or not path.is_file():
            return [path]
        return [*[own for own in path.parent.iterdir() if own.name.casefold() == wanted][:1], path]

    @property
    def _path(self) -> Path:
        return Path(self.file).expanduser()

    def select(self, collection: Collection) -> Collection:
        """The listed samples, with the people that the list gives them."""
        index = ImageIndex(collection.samples)
        pairs = self._read(index)
        found = {name: index.find(name) for name in {name for p in pairs for name in p.images}}
        unclear = [(p, name) for p in pairs for name in p.images if len(found[name]) != 1]
        for pair, name in unclear[:1]:
            fits = found[name]
            cause = (
                f"could be {fits[0].key} or {fits[1].key}"
                if fits
                else f"is not in {collection.source.name}"
            )
            others = len({name for _, name in unclear}) - 1
            rest = f" {counted(others, 'other name')} cannot be placed either." * bool(others)
            raise InputError(f"{self._path.name}, line {pair.line}: “{name}” {cause}.{rest}")
        samples = list(dict.fromkeys(fits[0] for _, fits in sorted(found.items())))
        row_of = {sample: row for row, sample in enumerate(samples)}
        rows = np.array([[row_of[found[name][0]] for name in pair.images] for pair in pairs])
        samples, decisions = self._with_people(samples, rows, pairs)
        listed = f"Only the {counted(len(samples), 'image')} in {self.in_words} are read."
        origin = collection.origin
        reading = replace(origin.reading, decisions=(*origin.reading.decisions, listed, *decisions))
        return replace(
            collection,
            samples=in_natural_order(samples),
            skipped=(),
            origin=replace(origin, reading=reading),
        )

    def splits(self, dataset: Dataset, random: np.random.Generator) -> Iterator[Split]:
        rows, folds, _ = self._folds(dataset)
        tested = np.unique(folds[folds >= 0])
        for fold in tested:
            others = rows[folds != fold]
            parts = _dealt(others, dataset.codes, max(_CALIBRATION_PARTS, len(tested) - 1))
            yield replace(
                Split.of_pairs(np.unique(others), rows[folds == fold]),
                calibration_pairs=others[parts == 0],
                training_pairs=others[parts != 0],
            )

    def notes(self, dataset: Dataset) -> list[str]:
        return self._folds(dataset)[2]

    def _read(self, index: ImageIndex) -> list[Pair]:
        lists = [read_pairs(path, index) for path in self.files]
        if len(lists) == 1:
            return lists[0]
        sides = zip(("train", "test"), lists, strict=True)
        return [pair._replace(fold=side) for side, pairs in sides for pair in pairs]

    def _with_people(
        self, samples: list[Sample], rows: Array, pairs: Sequence[Pair]
    ) -> tuple[list[Sample], list[str]]:
        """The list's word counts. Where the dataset's names agree with it, they say more."""
        from scipy.sparse import coo_array, csgraph  # noqa: PLC0415 - slow to import

        same, name = np.array([pair.is_same for pair in pairs]), self._path.name
        at_odds = np.equal(*np.array([sample.person for sample in samples])[rows].T) != same
        if not at_odds.any():
            return samples, []
        if at_odds.all():
            raise InputError(
                f"{name} calls every pair the opposite of what the dataset's names say. If 1 "
                "means different, head its column “different”."
            )
        links = coo_array((np.ones(same.sum()), tuple(rows[same].T)), (len(samples),) * 2)
        people = csgraph.connected_components(links, directed=False)[1]
        for at in np.flatnonzero(np.equal(*people[rows].T) != same)[:1]:
            raise InputError(
                f"{name}, line {pairs[at].line}: {' and '.join(pairs[at].images)} are called "
                "different, but other pairs join them as one person."
            )
        decision = (
            f"{counted(int(at_odds.sum()), 'pair')} of {name} disagree with the dataset's names, "
            f"first in line {pairs[at_odds.argmax()].line}. People are taken from the list alone."
        )
        renamed = zip(samples, people.tolist(), strict=True)
        return [sample.changed(person=f"person {code + 1}") for sample, code in renamed], [decision]

    def _folds(self, dataset: Dataset) -> tuple[Array, Array, list[str]]:
        """The usable pairs' rows, their folds (−1 if only for training), and notes on both."""
        index = ImageIndex([*dataset.samples, *(Sample(own.path, "") for own in dataset.skipped)])

        @cache
        def row_named(name: str) -> int:
            return next((dataset.row_of.get(sample.key, -1) for sample in index.find(name)), -1)

        pairs, name, notes = self._read(index), self._path.name, []
        rows = np.array([[row_named(image) for image in pair.images] for pair in pairs], np.int32)
        usable = rows.min(axis=1) >= 0
        if not usable.all():
            notes.append(
                f"{np.count_nonzero(~usable):,} of {len(pairs):,} pairs are not scored, since one "
                "of their images could not be used."
            )
        rows, titles = (
            rows[usable],
            [pair.fold for pair, kept in zip(pairs, usable, strict=True) if kept],
        )
        is_same = np.equal(*dataset.codes[rows].T)
        code_of = {title: code for code, title in enumerate(dict.fromkeys(titles))}
        if len(code_of) > MAX_FOLDS:
            raise InputError(f"{name} has more than the limit of {MAX_FOLDS} folds.")
        if {"train", "test"} <= set(map(partition_named, code_of)):
            code_of = {title: 0 if partition_named(title) == "test" else -1 for title in code_of}
            lists = " and ".join(path.name for path in self.files)
            notes.append(f"The test pairs of {lists} are scored, and the others train.")
        folds = np.array([code_of[title] for title in titles], int)
        if len(code_of) < 2:
            folds = _dealt(rows, dataset.codes, _USUAL_FOLDS)
            notes.append(f"{name} has no folds, so its people were dealt into {len(set(folds))}.")
        kinds = set(zip(folds.tolist(), is_same.tolist(), strict=True))
        if len(kinds) < 2 * max(len(set(folds)), 2):
            raise InputError(
                f"{name} needs at least two folds, each with pairs of one person and pairs of two."
            )
        return rows, folds, notes


def _dealt(pairs: Array, people: Array, most: int) -> Array:
    """Each pair's part. A person's genuine pairs stay together, and every part has both kinds."""
    first, second = people[pairs].T
    same = first == second
    known = np.unique(first[same])
    count = max(1, min(most, len(known), int((~same).sum())))
    parts = np.searchsorted(known, first) % count
    impostors = np.flatnonzero(~same)[np.argsort(parts[~same], kind="stable")]
    parts[impostors] = np.arange(len(impostors)) * count // max(len(impostors), 1)
    return np.asarray(parts)
