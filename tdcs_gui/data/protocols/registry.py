"""Every protocol by its name, and the text that chooses one."""

import math
from dataclasses import dataclass

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.data.protocols.base import Protocol
from tdcs_gui.data.protocols.cross_validation import KFold, LeaveOneOut
from tdcs_gui.data.protocols.given_pairs import GivenPairs
from tdcs_gui.data.protocols.hold_out import (
    FirstK,
    Groups,
    OpenSetSplit,
    OwnSplit,
    PeopleDisjoint,
    RandomK,
    Shots,
)

MAX_REPEATS = 1000

PROTOCOLS: dict[str, type[Protocol]] = {
    protocol.name: protocol
    for protocol in (
        FirstK,
        RandomK,
        KFold,
        LeaveOneOut,
        Shots,
        OwnSplit,
        PeopleDisjoint,
        Groups,
        OpenSetSplit,
        GivenPairs,
    )
}


@dataclass(frozen=True, kw_only=True)
class Sampling:
    """All that decides the splits of a dataset."""

    #: None for the one that suits the dataset.
    split: Protocol | None = None
    repeats: int = 1
    seed: int = 0

    @classmethod
    def parse(cls, split: str = "auto", repeats: int = 1, seed: int = 0) -> "Sampling":
        if not 1 <= repeats <= MAX_REPEATS or seed < 0:
            raise InputError(f"Repeats must be from 1 to {MAX_REPEATS:,}, and the seed at least 0.")
        return cls(split=None if split == "auto" else _protocol(split), repeats=repeats, seed=seed)


def _protocol(text: str) -> Protocol:
    name, _, argument = (part.strip() for part in text.partition(":"))
    if (name := name.lower()) not in PROTOCOLS:
        forms = ", ".join(map(_written, PROTOCOLS.values()))
        raise InputError(f"There is no split “{text}”. Use one of: {forms}.")
    kind = PROTOCOLS[name]
    if (protocol := kind.parse(argument)) is None:
        whole = ", with a whole number above zero" if len(kind.form) == 1 else ""
        raise InputError(f"Write the split “{text}” as {_written(kind)}{whole}.")
    return protocol


def lists_images(split: str) -> bool:
    """Whether a split's text names a protocol that chooses which images are read."""
    return PROTOCOLS.get(split.partition(":")[0].strip().lower(), Protocol).lists_images


def split_in_words(split: str) -> str:
    """A split's text as it reads in a sentence, or as it is if its protocol is unknown."""
    try:
        return _protocol(split).in_words
    except InputError:
        return split


def _written(kind: type[Protocol]) -> str:
    return f"{kind.name}:{kind.form}" if kind.form else kind.name


def has_own_split(dataset: Dataset) -> bool:
    """Whether the source gave any image a side, even if one side has no usable image."""
    return any(sample.side for sample in dataset.samples)


def default_protocol(dataset: Dataset) -> Protocol:
    """The dataset's own split, or the first half of each person's images."""
    if has_own_split(dataset):
        return OwnSplit()
    sizes = np.bincount(dataset.codes)
    typical = float(np.median(sizes[sizes > 1])) if sizes.max() > 1 else 1.0
    return FirstK(max(math.ceil(typical / 2), min(2, int(sizes.max()) - 1)))
