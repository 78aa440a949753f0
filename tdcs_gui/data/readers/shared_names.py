"""Whether a name in both a training and a test source means one person, or two strangers."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.metrics.distances import unit_rows
from tdcs_gui.core.wording import counted, some_of
from tdcs_gui.data.collection import Sample
from tdcs_gui.data.readers.likeness import edges_of
from tdcs_gui.data.readers.vocabulary import partition_within
from tdcs_gui.data.reading import IGNORE, Answers, Notebook
from tdcs_gui.data.sampling import spread
from tdcs_gui.data.sources.base import Source

FIELD, SAME, OTHER = "shared-names", "same-people", "other-people"

_MOST_PEOPLE, _IMAGES_EACH = 24, 4
#: The standard deviation of `_agreement` between strangers, which is 0.15 to 0.28 on six databases.
_CHANCE = 0.22
#: Agreements that strangers reach in about 1 of 300 cases, and in fewer than 1 of 10,000.
_SUSPICIOUS, _CERTAIN = 0.6, 0.9
#: The log likelihood ratio that counts as clear.
_CLEAR = 4
#: Pictures with this cosine are one picture.
_COPY = 0.98


class _Likeness(NamedTuple):
    #: The agreement between the two sources, and that between two halves of one source.
    across: float
    within: float
    #: The highest cosine between two pictures under one name, one from each source.
    closest: float

    @property
    def log_ratio(self) -> float:
        """For the same people against strangers."""
        return (self.across - self.within / 2) * self.within / _CHANCE**2

    @property
    def shows_same(self) -> bool:
        return self.across >= _CERTAIN or self.log_ratio >= _CLEAR or self.closest >= _COPY

    @property
    def shows_strangers(self) -> bool:
        return self.across < _SUSPICIOUS and self.log_ratio <= -_CLEAR


def with_namesakes_settled(
    source: Source, samples: list[Sample], notebook: Notebook
) -> list[Sample]:
    """The samples, with test people renamed if they only share their names with training people."""
    train, test = ({s.person for s in samples if s.side == side} for side in ("train", "test"))
    shared = [name for name in dict.fromkeys(s.person for s in samples) if name in train & test]
    if shared or notebook.given(FIELD):
        notebook.offer(FIELD, shared, (SAME, OTHER))
    if not shared:
        return samples
    role, why = notebook.given(FIELD), "as you chose"
    if role in ("", IGNORE):
        role, why = _by_evidence(source, samples, shared, len(test), notebook)
    notebook.assign(FIELD, role)
    meaning = "the same people" if role == SAME else "different people"
    notebook.decide(f"Names that both have ({some_of(shared, 3)}) mean {meaning}, {why}.")
    if role == SAME:
        return samples
    suffix, both = " (test)", set(shared)
    while any(name + suffix in train | test for name in shared):
        suffix *= 2
    return [
        s.changed(person=s.person + suffix) if s.side == "test" and s.person in both else s
        for s in samples
    ]


def _by_evidence(
    source: Source,
    samples: Sequence[Sample],
    shared: Sequence[str],
    tested: int,
    notebook: Notebook,
) -> tuple[str, str]:
    likeness, hint = _likeness(source, samples, shared), _hint(source, shared)
    if likeness.shows_same:
        return SAME, "since their pictures are alike"
    if hint and not likeness.shows_strangers:
        return SAME, hint
    if not hint and likeness.shows_strangers:
        return OTHER, "since their pictures are no more alike than strangers' are"
    if not hint and 2 * len(shared) < tested and likeness.across < _SUSPICIOUS:
        return OTHER, "since most names differ, and the pictures show no likeness"
    doubt = (
        "their pictures are not alike"
        if hint
        else "the pictures do not tell if they mean the same people"
    )
    raise notebook.question(
        f"Both sources have {counted(len(shared), 'name')} ({some_of(shared, 3)}), but {doubt}.",
        [Answers.of_roles({FIELD: role}) for role in (SAME, OTHER)],
    )


def _hint(source: Source, shared: Sequence[str]) -> str:
    """Why the names alone suggest one database; empty if they do not."""
    paths = [Path(location) for location in source.locations]
    sides = [partition_within(p.stem) or partition_within(p.parent.name) for p in paths]
    if sides[0] == "train" and sides[1] in ("validation", "test"):
        return "since the two are named as the parts of one split"
    if all(re.fullmatch(r"\D{2,}", name) for name in shared):
        return "since they are names and no mere numbers"
    return ""


def _likeness(source: Source, samples: Sequence[Sample], shared: Sequence[str]) -> _Likeness:
    """This reads the labels, and never chooses anything that a method uses."""
    names = spread(shared, _MOST_PEOPLE)
    train, test = (_people_on(side, source, samples, names) for side in ("train", "test"))
    names = [name for name in names if name in train and name in test]
    if not names:
        return _Likeness(0, 0, 0)
    # Features may have so much in common that strangers' cosines are near 1.
    closest = 0 if source.features else max((train[n] @ test[n].T).max() for n in names)
    means, within = [], []
    for rows in (train, test):
        centre = np.mean([own.mean(axis=0) for own in rows.values()], axis=0)
        centred = [rows[name] - centre for name in names]
        means.append([own.mean(axis=0) for own in centred])
        halves = [np.array_split(own, 2) for own in centred if len(own) > 1]
        if halves:
            within.append(_agreement([(a.mean(axis=0), b.mean(axis=0)) for a, b in halves]))
    across = _agreement(list(zip(*means, strict=True)))
    return _Likeness(across, max(min(within, default=0.0), 0.0), float(closest))


def _people_on(
    side: str, source: Source, samples: Sequence[Sample], names: Sequence[str]
) -> dict[str, Array]:
    """These people, then others, who help to tell what a source's light and backdrop add."""
    paths: dict[str, list[str]] = {}
    for sample in samples:
        if sample.side == side:
            paths.setdefault(sample.person, []).append(sample.path)
    chosen = list(dict.fromkeys([*names, *paths]))[:_MOST_PEOPLE]
    return {name: own for name in chosen if len(own := _described(source, paths[name]))}


def _described(source: Source, paths: Sequence[str]) -> Array:
    rows = []
    for path in spread(paths, _IMAGES_EACH):
        with suppress(InputError):
            rows.append(source.vector(path) if source.features else edges_of(source.picture(path)))
    return unit_rows(np.array(rows, float)) if rows else np.empty(0)


def _agreement(pairs: Sequence[tuple[Array, Array]]) -> float:
    """The mean cosine, scaled so that its spread between strangers is the same for any count."""
    first, second = (unit_rows(np.array(side)) for side in zip(*pairs, strict=True))
    # Centring on the people themselves takes one degree of freedom.
    return float((first * second).sum(axis=1).mean() * np.sqrt(max(len(pairs) - 1, 1)))
