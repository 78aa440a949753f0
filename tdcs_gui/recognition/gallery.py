"""Who is in a model's gallery, and which rows stay when someone is renamed, merged or removed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.wording import some_of
from tdcs_gui.recognition.consent import resembled

_SOMEONE_REMOVED = " Someone whom it learned from was removed since."


@dataclass(frozen=True)
class Person:
    name: str
    #: How many of their images the model was trained on, and how many were enrolled later.
    trained: int
    enrolled: int


def require_known(person: str, people: Sequence[str]) -> None:
    if person not in people:
        known = resembled(person, people)
        hint = f"Did you mean “{known}”?" if known else f"It holds {some_of(people)}."
        raise InputError(f"“{person}” is not in this model. {hint}")


@dataclass(frozen=True, eq=False)
class Relabelling:
    #: The gallery's rows that stay, their labels, and how many of them, the first, are trained.
    rows: Array
    labels: list[str]
    trained: int
    #: Each trained person's new number, by their old one; -1 if they are removed.
    numbers: Array
    #: The name that goes out of use.
    dropped: str

    @classmethod
    def of(cls, labels: Sequence[str], trained: int, person: str, name: str | None) -> Self:
        """Give the images of `person` to `name`, or to nobody."""
        new = [name if label == person else label for label in labels]
        staying = dict.fromkeys(label for label in new[:trained] if label is not None)
        number = {label: at for at, label in enumerate(staying)}
        kept = [(row, label) for row, label in enumerate(new) if label is not None]
        count = sum(row < trained for row, _ in kept)
        # Scoring takes each trained person's rows to lie together.
        kept[:count] = sorted(kept[:count], key=lambda pair: number[pair[1]])
        old = dict(zip(labels[:trained], new, strict=False))
        return cls(
            rows=np.array([row for row, _ in kept], int),
            labels=[label for _, label in kept],
            trained=count,
            numbers=np.array([-1 if label is None else number[label] for label in old.values()]),
            dropped=person,
        )

    def notes(self, training_notes: Sequence[str]) -> list[str]:
        """Without those that name the person. The last says what the model was trained on."""
        name = re.compile(rf"(?<![^\W_]){re.escape(self.dropped)}(?![^\W_])")
        notes = [note for note in training_notes[:-1] if not name.search(note)]
        last = "".join(training_notes[-1:])
        if self.numbers.min() < 0 and _SOMEONE_REMOVED.strip() not in last:
            last = (last + _SOMEONE_REMOVED).strip()
        return [*notes, last] if last else notes
