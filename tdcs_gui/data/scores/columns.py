"""What the columns of a text file of scores are, as its first rows show."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.wording import counted, some_of
from tdcs_gui.data.readers.text_tables import HEAD_ROWS, Row, TextFile, is_number
from tdcs_gui.data.readers.vocabulary import words_of
from tdcs_gui.data.scores.comparisons import OneKindOnly
from tdcs_gui.data.scores.words import MISSING, names_scores, names_truth, truth_of

COMMENTS = ("#", "%", "//")
_SEPARATORS = "\t;|, "
#: The columns of the claimed person, the real one and the probe, by the number of columns.
_POSITIONS = {3: (0, 1, None), 4: (0, 1, 2), 5: (0, 2, 3)}

_GALLERY, _PROBE = r"(bio_ref|ref|reference|gallery|model|enrol[a-z]*)", "(probe|test|query)"
_PERSON = "_(subject|person|identity|client)(_id)?"
#: Headings of the claimed and the real person, the surest first. Older bob has the third.
_PEOPLE = (
    (f"({_GALLERY}|claimed){_PERSON}", f"({_PROBE}|real|true){_PERSON}"),
    ("claimed(_id)?", "(real|true)(_id)?"),
    ("bio_ref_reference_id", "probe_reference_id"),
)
#: These may as well name images, so a column of labels comes before them.
_MAYBE_PEOPLE = (f"{_GALLERY}(_id|_label)?", f"{_PROBE}(_id|_label)?")
_PROBE_NAMES = "probe_template_id", "probe_key", f"{_PROBE}(_(label|name|id|path|file|image))?"


@dataclass(frozen=True, kw_only=True)
class Columns:
    separator: str
    width: int
    header: list[str]
    #: The first rows of scores. The lines before them are titles and comments.
    rows: list[Row]
    score: int
    #: A column that says genuine or impostor, or else the two people's.
    truth: int | None = None
    claimed: int | None = None
    real: int | None = None
    probe: int | None = None

    def title(self, at: int) -> str:
        return f"“{self.header[at]}”" if self.header else str(at + 1)

    def cells(self, at: int) -> list[str]:
        return [row.cells[at] for row in self.rows]

    @property
    def quantity(self) -> str:
        return self.header[self.score] if self.header else ""

    @property
    def shows_a_match(self) -> bool:
        """Whether any of the first rows names one person twice."""
        claimed, real = self.claimed, self.real
        if claimed is None or real is None:
            return False
        return any(row.cells[claimed] == row.cells[real] for row in self.rows)

    def __str__(self) -> str:
        roles = {
            "the claimed person": self.claimed,
            "the real person": self.real,
            "the probe": self.probe,
            "the label (1 is genuine)": self.truth,
            "the score": self.score,
        }
        told = (f"{self.title(at)} is {role}" for role, at in roles.items() if at is not None)
        return f"Of its {counted(self.width, 'column')}, {', '.join(told)}."


def data_rows(file: TextFile, separator: str) -> Iterator[Row]:
    rows = file.rows(separator)
    return (row for row in rows if is_score(row.cells[0]) or not row.cells[0].startswith(COMMENTS))


def is_score(cell: str) -> bool:
    word = cell.lower().replace("−", "-")
    return is_number(word) or word in MISSING or word.lstrip("+-") in ("inf", "infinity")


def list_columns(head: TextFile) -> Columns:
    """For a list of one kind of scores. As in PyEER, the score is the last of several columns."""
    columns = next(_cuts(head))
    if _may_be_decimals(columns) and len(set(columns.cells(0))) < len(columns.rows):
        row = columns.rows[0]
        raise InputError(
            f"{head.name}, line {row.line}: “{','.join(row.cells)}” may be one number or two. "
            "Save the file with decimal points, or give it a header."
        )
    return columns


def table_columns(head: TextFile) -> Columns:
    """For a table that also tells which comparisons are genuine."""
    for columns in _cuts(head):
        if found := _by_heading(columns, _PEOPLE) or _by_content(columns):
            return found
    raise OneKindOnly(f"Nothing in {head.name} tells genuine scores from impostor ones.")


def _cuts(head: TextFile) -> Iterator[Columns]:
    """Each way to cut the rows that gives a column of numbers, the likeliest first."""
    cuts = []
    for separator in _SEPARATORS:
        rows: list[Row] = []
        with suppress(InputError):
            rows.extend(islice(data_rows(head, separator), HEAD_ROWS))
        if (cut := _cut(head.name, separator, rows)) and not _are_decimals(cut):
            cuts.append(cut)
    if not cuts:
        raise InputError(f"{head.name} holds no scores: none of its columns is of numbers.")
    most = max(len(cut.rows) for cut in cuts)
    # A damaged row must not let a wrong separator win, since it is then reported by its line.
    return iter(sorted(cuts, key=lambda cut: 2 * len(cut.rows) <= most))


def _cut(name: str, separator: str, rows: Sequence[Row]) -> Columns | None:
    scored = [row for row in rows if any(cell and is_score(cell) for cell in row.cells)]
    if not scored:
        return None
    width = Counter(len(row.cells) for row in scored).most_common(1)[0][0]
    scored = [row for row in scored if len(row.cells) == width]
    numeric = [
        at
        for at in range(width)
        if any(row.cells[at] for row in scored)
        and 2 * sum(is_score(row.cells[at]) for row in scored) > len(scored)
    ]
    if not numeric or (width == 1 and separator != " "):
        return None
    # A last column of 0s and 1s is the label, if the one before it holds other numbers.
    others = (at for at in numeric[-2:] if any(truth_of(r.cells[at]) is None for r in scored))
    score = max(others, default=numeric[-1])
    if score != numeric[-1] and not any(re.search("[.,]", row.cells[score]) for row in scored):
        score = numeric[-1]
    full = [row for row in rows if len(row.cells) == width]
    header, first = _header_of(full, score)
    if named := [at for at, heading in enumerate(header) if names_scores(heading)]:
        named = [at for at in named if header[at].lower() == "score"] or named
        named = [at for at in named if at in numeric] or named
        if len(named) > 1:
            headings = some_of(f"“{header[at]}”" for at in named)
            raise InputError(f"{name} has several scores: {headings}. Head one of them “score”.")
        score = named[0]
    return Columns(separator=separator, width=width, header=header, rows=full[first:], score=score)


def _header_of(rows: Sequence[Row], score: int) -> tuple[list[str], int]:
    """The headings, and the index of the first row of scores, which may be a damaged one."""
    header: list[str] = []
    for at, row in enumerate(rows):
        # A title may speak of scores too, but it leaves the rest of its row empty.
        cells, is_found = row.cells, any(map(names_scores, header)) and any(header[1:])
        # pandas heads its columns with their numbers.
        is_numbered = not at and len(rows) > 1 and cells == ["", *map(str, range(len(cells) - 1))]
        if not is_numbered and (
            any(cell and is_score(cell) for cell in cells)
            or re.search(r"\d[.,．]\d", cells[score])
            or (is_found and any(char.isalnum() for char in cells[0]))
        ):
            return header, at
        header = header if is_found else cells
    return [], 0


def _may_be_decimals(cut: Columns) -> bool:
    return (
        (cut.separator, cut.width) == (",", 2)
        and len(list(filter(None, cut.header))) < 2
        and all(
            re.fullmatch(r"(.*\s)?[-+−]?\d+,\d+([eE].\d+)?", ",".join(r.cells)) for r in cut.rows
        )
    )


def _are_decimals(cut: Columns) -> bool:
    """Whether commas that seem to part two columns are decimal ones."""
    if not _may_be_decimals(cut):
        return False
    wholes = {cell.split()[-1] for cell in cut.cells(0)}
    return wholes == {"0"} or "-0" in wholes or any(re.match(r"0\d", c) for c in cut.cells(1))


def _headed(columns: Columns, pattern: str, taken: Sequence[int] = ()) -> int | None:
    names = ("_".join(words_of(heading)) for heading in columns.header)
    found = (at for at, name in enumerate(names) if re.fullmatch(pattern, name))
    return next((at for at in found if at not in taken), None)


def _by_heading(columns: Columns, patterns: Sequence[tuple[str, str]]) -> Columns | None:
    for claimed, real in ([_headed(columns, one) for one in pair] for pair in patterns):
        if claimed is not None and real is not None:
            probes = (_headed(columns, pattern, [real]) for pattern in _PROBE_NAMES)
            probe = next((at for at in probes if at is not None), None)
            return replace(columns, claimed=claimed, real=real, probe=probe)
    return None


def _by_content(columns: Columns) -> Columns | None:
    placed = _by_heading(columns, [_MAYBE_PEOPLE]) or _by_position(columns)
    labels = []
    for at in range(columns.width):
        cells = set(columns.cells(at))
        if at == columns.score or None in (truths := set(map(truth_of, cells))):
            continue
        is_named = bool(columns.header) and names_truth(columns.header[at])
        # People may be numbered 0 and 1 too.
        is_evident = len(truths) == 2 or not any(map(is_number, cells))
        if is_named or not placed or (is_evident and not placed.shows_a_match):
            labels.append((is_named, len(truths), -at))
    return replace(columns, truth=-max(labels)[2]) if labels else placed


def _by_position(columns: Columns) -> Columns | None:
    """bob's files have no header, and their score comes last."""
    filled = [at for at in range(columns.width) if any(columns.cells(at))]
    if len(filled) not in _POSITIONS or filled[-1] != columns.score:
        return None
    claimed, real, probe = (at if at is None else filled[at] for at in _POSITIONS[len(filled)])
    return replace(columns, claimed=claimed, real=real, probe=probe)
