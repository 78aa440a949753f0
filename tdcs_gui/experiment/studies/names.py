"""What the databases of a project or a study are called."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from tdcs_gui.data.demo import EDITIONS

MAX_DATABASES = 100


def database_names(databases: Iterable[tuple[str, Sequence[str]]]) -> list[str]:
    """A different name for each pair of a given name, which may be empty, and locations.

    Equal names gain the folders above them until they differ, and failing that a number.
    """
    entries = [(given, tuple(map(_parts, locations))) for given, locations in databases]

    def shortest(own: tuple[tuple[str, ...], ...]) -> str:
        others = {places for given, places in entries if not given and places != own}
        depths = range(1, max(map(len, own)) + 1)
        unique = (n for n in depths if all(_tail(other, n) != _tail(own, n) for other in others))
        return _tail(own, next(unique, depths[-1]))

    names: list[str] = []
    seen: Counter[str] = Counter()
    for given, places in entries:
        name = stem = given or shortest(places)
        while name in names:
            seen[stem] += 1
            name = f"{stem} ({seen[stem] + 1})"
        names.append(name)
    return names


def index_of(wanted: str, names: Sequence[str]) -> int | None:
    """Of the database with this name, in any letter case, or with this number from 1."""
    numbers = [str(number) for number, _ in enumerate(names, 1)]
    folded = [name.casefold() for name in names]
    for text, texts in ((wanted, names), (wanted.casefold(), folded), (wanted, numbers)):
        if text in texts:
            return texts.index(text)
    return None


def _parts(location: str) -> tuple[str, ...]:
    if location in EDITIONS:
        return (EDITIONS[location]().name,)
    return Path(os.path.abspath(location)).parts  # noqa: PTH100 - a link keeps its own name


def _tail(places: Iterable[tuple[str, ...]], depth: int) -> str:
    return " + ".join(Path(*parts[-depth:]).as_posix() for parts in places)
