"""Lists of pairs: LFW's own files, and tables of two images and same or different."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple, NoReturn

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.wording import counted, some_of
from tdcs_gui.data.collection import Sample
from tdcs_gui.data.readers.path_parts import stem_of
from tdcs_gui.data.readers.people import spelling_key
from tdcs_gui.data.readers.text_tables import Row, TextFile
from tdcs_gui.data.readers.vocabulary import names_a_split, words_of
from tdcs_gui.data.sources.files import FolderSource

MAX_PAIRS = 1_000_000
_SAME = "1 true t yes y same genuine match matched mated positive pos target"
_DIFFERENT = (
    "0 -1 false f no n different diff notsame impostor imposter mismatch mismatched nonmatch "
    "nomatch nonmated negative neg nontarget"
)
_VERDICTS = dict.fromkeys(_SAME.split(), True) | dict.fromkeys(_DIFFERENT.split(), False)
_FLAGS = frozenset({"1", "0", "-1", "true", "false", "t", "f", "yes", "no", "y", "n"})
_HEADERS = frozenset({"label", "issame", *_VERDICTS}) - _FLAGS
#: Shorter runs of same and different pairs are a way of listing them, and no folds.
_SHORTEST_RUN = 10


class Pair(NamedTuple):
    line: int
    #: As the file names them.
    images: tuple[str, str]
    is_same: bool
    #: Empty where the file has no folds.
    fold: str = ""


class ImageIndex:
    """Finds the sample that a list means, whatever folder the list's paths start from."""

    def __init__(self, samples: Iterable[Sample]) -> None:
        self._whole: dict[tuple[str, ...], list[Sample]] = {}
        self._endings: dict[tuple[str, ...], list[Sample]] = {}
        self._shots: dict[tuple[str, int | None], list[Sample]] = {}
        for sample in samples:
            parts = _parts(sample.path)
            self._whole.setdefault(parts, []).append(sample)
            for start in range(1, len(parts)):
                self._endings.setdefault(parts[start:], []).append(sample)
            self._shots.setdefault((spelling_key(sample.person), sample.shot), []).append(sample)

    def find(self, name: str) -> list[Sample]:
        """All that fit the name equally well."""
        parts = _parts(name)
        longer = (self._whole.get(parts[start:]) for start in range(1, len(parts)))
        found = self._whole.get(parts) or self._endings.get(parts) or next(filter(None, longer), [])
        if not found and (numbered := re.fullmatch(r"(.+)_(\d{4,9})", name)):
            found = self._shots.get((spelling_key(numbered[1]), int(numbered[2])), [])
        file = re.split(r"[/\\]", name)[-1]
        return [sample for sample in found if sample.path.endswith(file)] or found


def _parts(path: str) -> tuple[str, ...]:
    names = re.split(r"[/\\]", stem_of(path))
    return tuple(name.casefold() for name in map(_composed, names) if name not in ("", "."))


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def read_pairs(path: Path, index: ImageIndex) -> list[Pair]:
    if not path.is_file():
        raise InputError(f"The list of pairs {path} does not exist.")
    text = TextFile.read(FolderSource(path.parent, location=path), path.name)
    for separator in text.separators():
        head = text.head(separator)
        is_lfw = 2 * sum(_lfw_pair(row) is not None for row in head) > len(head)
        if is_lfw or (columns := _Columns.of(head, index, text.name)):
            rows = list(islice(text.rows(separator), MAX_PAIRS + len(head)))
            if len(rows) > MAX_PAIRS:
                raise InputError(f"{text.name} has more than the limit of {MAX_PAIRS:,} pairs.")
            pairs = _read_lfw(rows, text.name) if is_lfw or not columns else columns.read(rows)
            return pairs if pairs[0].fold else _in_runs(pairs)
    raise InputError(
        f"{text.name} is no list of pairs of these images. It must be as LFW's pairs.txt, or have "
        "two paths and “same” or “different” in each row."
    )


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _lfw_pair(row: Row) -> Pair | None:
    """`Name 1 4` is a pair of one person, and `Name 1 Other 2` of two."""
    cells = _filled(row)
    if len(cells) not in (3, 4):
        return None
    sides = (cells[:2], cells[::2]) if len(cells) == 3 else (cells[:2], cells[2:])
    if not all(
        re.fullmatch(r"[0-9]{1,9}", number) and stem_of(name) == name for name, number in sides
    ):
        return None
    # Two row numbers and a verdict are a table's.
    if len(cells) == 3 and cells[0].isdigit() and cells[2] in _FLAGS:
        return None
    first, second = (f"{name}_{int(number):04}" for name, number in sides)
    return Pair(row.line, (first, second), len(cells) == 3)


def _read_lfw(rows: Sequence[Row], name: str) -> list[Pair]:
    start = next(at for at, row in enumerate(rows) if _lfw_pair(row))
    pairs = [_lfw_pair(row) or _refuse(row, name) for row in rows[start:]]
    heading = _filled(rows[start - 1]) if start else []
    if len(heading) not in (1, 2) or not all(re.fullmatch(r"[0-9]{1,9}", n) for n in heading):
        return pairs
    *folds, each = map(int, heading)
    if (stated := 2 * each * (folds[0] if folds else 1)) != len(pairs):
        raise InputError(
            f"{name} has {counted(len(pairs), 'pair')}, but its heading states {stated:,}."
        )
    return [pair._replace(fold=str(1 + at // (2 * each))) for at, pair in enumerate(pairs)]


def _refuse(row: Row, name: str) -> NoReturn:
    raise InputError(f"{name}, line {row.line}: “{some_of(_filled(row))[:200]}” is no pair.")


def _in_runs(pairs: list[Pair]) -> list[Pair]:
    """Equal runs of same and of different pairs are LFW's folds, saved without their heading."""
    runs = [len(list(run)) for _, run in groupby(pair.is_same for pair in pairs)]
    if len(set(runs)) > 1 or len(runs) % 2 or runs[0] < _SHORTEST_RUN:
        return pairs
    return [pair._replace(fold=str(1 + at // (2 * runs[0]))) for at, pair in enumerate(pairs)]


def _word(cell: str) -> str:
    return re.sub(r"(?<=[a-z])[-_ ]|[.,]0+$|^\+", "", cell.casefold())


@dataclass(frozen=True, kw_only=True)
class _Columns:
    """Where a table keeps the parts of a pair."""

    name: str
    first_line: int
    images: tuple[int, int]
    verdict: int
    fold: int | None
    #: Whether the verdict's header asks if the two differ.
    is_negated: bool

    @classmethod
    def of(cls, head: Sequence[Row], index: ImageIndex, name: str) -> "_Columns | None":
        def is_image(cell: str) -> bool:
            return stem_of(cell) != cell or bool(cell and index.find(cell))

        body = [row for row in head if len(row.cells) > 2 and sum(map(is_image, row.cells)) > 1]
        if 2 * len(body) <= len(head) - 1 or not body:
            return None
        width = Counter(len(row.cells) for row in body).most_common(1)[0][0]
        above = [row.cells for row in head if row.line < body[0].line and len(_filled(row)) > 2]
        header = [*(above[-1] if above else []), *[""] * width]

        def mostly(test: Callable[[str], bool]) -> list[int]:
            passed = Counter(at for row in body for at, cell in enumerate(row.cells) if test(cell))
            return [at for at in range(width) if 2 * passed[at] > len(body)]

        def is_counter(at: int) -> bool:
            return len(body) > 2 and all(
                row.cells[at : at + 1] == [str(number + (body[0].cells[at] == "1"))]
                for number, row in enumerate(body)
            )

        fold = next((at for at in range(width) if names_a_split(header[at])), None)
        verdicts = [at for at in mostly(lambda cell: _word(cell) in _VERDICTS) if at != fold]
        named = [at for at in verdicts if _HEADERS.intersection(words_of(header[at]))]
        if len(verdicts := named or verdicts) > 1:
            raise InputError(
                f"More than one column of {name} could tell same from different. "
                "Head the right one “same”, and any column of folds “fold”."
            )
        files = mostly(lambda cell: stem_of(cell) != cell)
        images = files or [at for at in mostly(is_image) if at not in (*verdicts, fold)]
        if len(images) == 3 and is_counter(images[0]):
            images = images[1:]
        if not verdicts or len(images) != 2:
            return None
        others = set(mostly(bool)) - {*images, *verdicts, fold}
        if not above and (unnamed := [at for at in others if not is_counter(at)]):
            raise InputError(
                f"{name} does not say what its column {unnamed[0] + 1} holds. Give the columns "
                "names, with “fold” for a column of folds."
            )
        words = map(_word, words_of(header[verdicts[0]]))
        return cls(
            name=name,
            first_line=body[0].line,
            images=(images[0], images[1]),
            verdict=verdicts[0],
            fold=fold,
            is_negated={_VERDICTS[word] for word in words if word in _VERDICTS.keys() - _FLAGS}
            == {False},
        )

    def read(self, rows: Sequence[Row]) -> list[Pair]:
        return [self._pair(row) for row in rows if row.line >= self.first_line]

    def _pair(self, row: Row) -> Pair:
        used = (*self.images, self.verdict, self.fold)
        cells = [row.cells[at] if at < len(row.cells) else "" for at in used if at is not None]
        first, second, verdict, *fold = cells
        if not all(cells) or (word := _word(verdict)) not in _VERDICTS:
            _refuse(row, self.name)
        is_same = _VERDICTS[word] != (self.is_negated and word in _FLAGS)
        return Pair(row.line, (first, second), is_same, spelling_key("".join(fold)))
