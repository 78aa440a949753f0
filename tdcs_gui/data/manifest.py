"""CSV manifests: one row per face, with its path, person, and optional box and eye points."""

import csv
import math
import re
from collections import Counter
from io import StringIO
from pathlib import Path

from tdcs_gui.core.errors import InputError
from tdcs_gui.data.collection import Sample, Side
from tdcs_gui.data.crops import Box, Crop
from tdcs_gui.data.file_sources import MAX_FILES
from tdcs_gui.data.layouts import same_spelling

MANIFEST_SUFFIXES = (".csv", ".tsv")
MAX_MANIFEST_BYTES = 128 << 20
_MOST_TITLE_ROWS = 50

#: Each column's accepted headers, in lower case and without spaces or punctuation.
_HEADERS = {
    "path": ("path", "filepath", "imagepath", "file", "filename", "image"),
    "person": ("person", "label", "subject", "identity", "name"),
    "split": ("split", "side"),
    "x0": ("x0", "left", "xmin", "x"),
    "y0": ("y0", "top", "ymin", "y"),
    "x1": ("x1", "right", "xmax"),
    "y1": ("y1", "bottom", "ymax"),
    "width": ("width", "w"),
    "height": ("height", "h"),
    "left_eye_x": ("lefteyex", "lx"),
    "left_eye_y": ("lefteyey", "ly"),
    "right_eye_x": ("righteyex", "rx"),
    "right_eye_y": ("righteyey", "ry"),
}
_CORNERS = ("x0", "y0", "x1", "y1")
_EXTENT = ("x0", "y0", "width", "height")
_EYES = ("left_eye_x", "left_eye_y", "right_eye_x", "right_eye_y")
_SIDES: dict[str, Side] = {"": "", "train": "train", "test": "test"}


def read_manifest(path: Path) -> tuple[list[Sample], dict[str, Crop]]:
    """Return the samples, and the crops of those that have one."""
    if path.stat().st_size > MAX_MANIFEST_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_MANIFEST_BYTES >> 20} MB.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as “CSV UTF-8”.") from error
    samples: list[Sample] = []
    crops: dict[str, Crop] = {}
    copies: Counter[str] = Counter()
    line = 0
    try:
        for line, row in _rows(text):  # noqa: B007 - the line number is for the message
            sample, crop = _read_row(row)
            samples.append(sample := sample.changed(copy=copies[sample.path]))
            copies[sample.path] += 1
            if crop is not None:
                crops[sample.key] = crop
            if len(samples) > MAX_FILES:
                raise InputError(f"there are more than {MAX_FILES:,} rows.")
    except (InputError, csv.Error) as error:
        raise InputError(f"{path.name}{f', line {line}' if line else ''}: {error}") from error
    spelling = same_spelling(sample.person for sample in samples)
    return [sample.changed(person=spelling[sample.person]) for sample in samples], crops


def _rows(text: str) -> list[tuple[int, dict[str, str]]]:
    """The filled rows below the header. The separator is the one that makes a header."""
    for separator in ",;\t|":
        reader = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True)
        for cells in reader:
            header = [re.sub(r"[\W_]", "", cell).lower() for cell in cells]
            columns = _columns(header)
            if {"path", "person"} <= columns.keys():
                rows = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
                return [
                    (line, _named(line, row, columns, len(header)))
                    for line, row in rows
                    if any(row) and row != [cell.strip() for cell in cells]
                ]
            if reader.line_num > _MOST_TITLE_ROWS:
                break
    raise InputError("no header row names both a path column and a person column.")


def _named(line: int, row: list[str], columns: dict[str, int], width: int) -> dict[str, str]:
    if any(row[width:]):
        raise InputError(f"line {line} has more cells than the header. Quote cells with commas.")
    return {name: row[at] if at < len(row) else "" for name, at in columns.items()}


def _columns(header: list[str]) -> dict[str, int]:
    if {"x1", "y1", "x2", "y2"} <= set(header):
        header = [{"x1": "x0", "y1": "y0", "x2": "x1", "y2": "y1"}.get(h, h) for h in header]
    found = {name: [h for h in accepted if h in header] for name, accepted in _HEADERS.items()}
    return {name: header.index(present[0]) for name, present in found.items() if present}


def _read_row(row: dict[str, str]) -> tuple[Sample, Crop | None]:
    for name in ("path", "person"):
        if not row[name] or "\0" in row[name]:
            raise InputError(f"the {name} is missing.")
    side = _SIDES.get(row.get("split", "").lower())
    if side is None:
        raise InputError(f"split must be train or test, not “{row['split']}”.")
    by_extent = "x1" not in row and "x0" in row and "width" in row
    box = _points(row, _EXTENT if by_extent else _CORNERS)
    if box and by_extent:
        box = box[0], box[1], box[0] + box[2], box[1] + box[3]
    if box and (box[2] <= box[0] or box[3] <= box[1]):
        raise InputError("the box has no area. Its corners are x0, y0 (top left) and x1, y1.")
    eyes = _points(row, _EYES)
    sample = Sample(row["path"].replace("\\", "/").removeprefix("./"), row["person"], side)
    return sample, Crop(box, eyes, "imported") if box or eyes else None


def _points(row: dict[str, str], names: tuple[str, str, str, str]) -> Box | None:
    if not any(row.get(name) for name in names):
        return None
    a, b, c, d = (_number(name, row.get(name, "")) for name in names)
    return a, b, c, d


def _number(name: str, text: str) -> float:
    if re.fullmatch(r"[1-9]\d?,\d{3}", text):
        raise InputError(f"the comma in {name} “{text}” could mark decimals or thousands. Drop it.")
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"{name} must be a number of pixels, not “{text}”.")
    return value
