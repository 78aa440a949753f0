"""The splits of an experiment, with copies of one picture kept apart under any protocol."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.wording import counted, some_of
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.data.protocols.base import Protocol, Split, Trial
from tdcs_gui.data.protocols.hold_out import OwnSplit
from tdcs_gui.data.protocols.registry import Sampling, default_protocol, has_own_split


@dataclass(frozen=True, kw_only=True)
class Plan:
    protocol: Protocol
    trials: Sequence[Trial]
    notes: Sequence[str]

    @property
    def probes(self) -> Array:
        """The rows that any split tests."""
        return np.unique(np.concatenate([s.probes for trial in self.trials for s in trial]))

    @property
    def test_to_train(self) -> float:
        split = self.trials[0][0]
        return len(split.unseen) / max(len(split.fit), 1)


def make_plan(datasets: Sequence[Dataset], sampling: Sampling) -> Plan:
    """Split datasets that hold the same samples. Equal arguments always give equal splits."""
    dataset = datasets[0]
    if len(dataset.people) < 2:
        raise InputError(
            f"Only one person was found ({dataset.people[0]}), and recognition needs at least two. "
            "Use one folder per person, names like s01_01.jpg, or another person rule."
        )
    protocol, repeats = sampling.split or default_protocol(dataset), sampling.repeats
    notes = protocol.notes(dataset)
    if has_own_split(dataset) and protocol != OwnSplit():
        notes.append(f"{_named(protocol)} was asked for, so the dataset's own split is not used.")
    if repeats > 1 and not protocol.is_random:
        notes.append(f"{_named(protocol)} is always the same, so it was run once.")
        repeats = 1
    guard = _Guard(datasets)
    splits = [
        guard.made_safe(split, is_open_set=protocol.is_open_set)
        for repeat in range(repeats)
        for split in protocol.splits(dataset, np.random.default_rng([sampling.seed, repeat]))
    ]
    notes += guard.account(protocol, splits)
    if not protocol.follows_pins and any(sample.pin for sample in dataset.samples):
        notes.append(f"{_named(protocol)} ignores images moved to train or test by hand.")
    splits = [split for split in splits if len(split.probes)]
    trials = [splits] if protocol.is_pooled else [[split] for split in splits]
    return Plan(protocol=protocol, trials=trials, notes=notes)


def _named(protocol: Protocol) -> str:
    return f"This split ({protocol.in_words})"


class _Guard:
    """Leaves out what cannot be tested fairly, and remembers it."""

    def __init__(self, datasets: Sequence[Dataset]) -> None:
        self._dataset, self._codes = datasets[0], datasets[0].codes
        self._groupings = [dataset.picture_groups for dataset in datasets]
        self._leaked = np.zeros(len(self._codes), bool)
        self._unknown = np.zeros(len(self._codes), bool)
        #: How many given pairs hold one picture twice.
        self._twins = 0

    def made_safe(self, split: Split, *, is_open_set: bool) -> Split:
        if split.pairs is not None:
            return self._with_safe_training(split, split.pairs)
        fit, gallery, probes = map(self._mask, (split.fit, split.gallery, split.probes))
        learned = self._copies_of(fit)
        gallery &= fit | ~learned
        leaked = probes & (learned | self._copies_of(gallery))
        unknown = probes & ~np.isin(self._codes, self._codes[gallery]) & (not is_open_set)
        self._leaked |= leaked
        self._unknown |= unknown
        return Split.of_masks(fit, gallery, probes & ~leaked & ~unknown)

    def _with_safe_training(self, split: Split, pairs: Array) -> Split:
        """Given pairs are all scored, so it is the training side that gives way."""
        same = np.any([np.equal(*groups[pairs].T) for groups in self._groupings], axis=0)
        self._twins += int(same.sum())
        held = [pairs] if split.calibration_pairs is None else [pairs, split.calibration_pairs]
        kept_out = self._copies_of(self._mask(np.vstack(held)))
        return replace(split, fit=split.fit[~kept_out[split.fit]])

    def account(self, protocol: Protocol, splits: Sequence[Split]) -> list[str]:
        """State every safe handling, or refuse splits that leave nothing to test."""
        labels, codes, notes = self._dataset.labels, self._codes, []
        tested = np.concatenate([split.probes for split in splits])
        if not len(tested) and self._leaked.any():
            raise InputError(
                "Every test image is a copy of a training image, so nothing can be tested. "
                "The images may be constant, or copies of one another."
            )
        is_ranked = splits[0].pairs is None
        if is_ranked and not any(split.is_mated(codes).any() for split in splits):
            sizes = np.bincount(codes)
            raise InputError(
                f"{_named(protocol)} leaves no person with both training and test images: "
                f"each has too few images for it (from {sizes.min()} to {sizes.max()}), or none "
                "that it names."
            )
        if is_ranked and any(len(np.unique(codes[split.gallery])) < 2 for split in splits):
            raise InputError(
                f"{_named(protocol)} leaves fewer than two people with training images."
            )
        if self._leaked.any():
            notes.append(
                f"{counted(int(self._leaked.sum()), 'test image')} left out as a copy of a "
                f"training image: {some_of(np.array(self._dataset.paths)[self._leaked])}."
            )
        if self._twins:
            notes.append(
                f"{counted(self._twins, 'pair')} of one picture and its copy, scored as given."
            )
        if self._unknown.any():
            names = dict.fromkeys(labels[self._unknown])
            notes.append(f"Not tested, for lack of a training image: {some_of(names)}.")
        untested = np.setdiff1d(codes[splits[0].gallery], codes[tested])
        if len(untested) and not protocol.tests_everyone and is_ranked:
            names = dict.fromkeys(labels[np.isin(codes, untested)])
            notes.append(
                f"Too few images for this split, so used for training only: {some_of(names)}."
            )
        return notes

    def _mask(self, rows: Array) -> Array:
        mask = np.zeros(len(self._codes), bool)
        mask[rows] = True
        return mask

    def _copies_of(self, chosen: Array) -> Array:
        return np.asarray(np.any([np.isin(g, g[chosen]) for g in self._groupings], axis=0))
