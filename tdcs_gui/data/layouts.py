"""Work out from paths alone who is in each image."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.wording import counted, some_of
from tdcs_gui.data.collection import Sample, Side
from tdcs_gui.data.decoding import IMAGE_SUFFIXES
from tdcs_gui.data.sources import Skipped

Parts = tuple[str, ...]
Rule = Callable[[Parts], str | None]

_SIDES: dict[str, Side] = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_FIELD_BREAK = r"[-_. ]+"
_AR_OR_YALE = re.compile(r"([MW]-\d+)-\d+$|(yaleB\d+)_P\d\d", re.IGNORECASE)
_CAMERA_PREFIX = re.compile(
    r"(img|dsc[fn]?|pxl|image|photo|frame|\d{4}-?\d\d-?\d\d)(?![a-z])", re.I
)


class AmbiguousLayout(InputError):  # noqa: N818
    """The paths allow more than one grouping, and the user must choose."""

    def __init__(self, cause: str, rules: Sequence[str]) -> None:
        options = " or ".join(f"--person-rule {rule}" for rule in rules)
        super().__init__(f"{cause} Settle it with {options}.")
        self.cause = cause
        self.rules = rules


def _stem(name: str) -> str:
    stem, dot, suffix = name.rpartition(".")
    return stem if dot and f".{suffix.lower()}" in IMAGE_SUFFIXES else name


def _fields(parts: Parts) -> list[str]:
    return re.split(_FIELD_BREAK, _stem(parts[-1]))


def _by_name(parts: Parts) -> str | None:
    stem = _stem(parts[-1])
    if known := _AR_OR_YALE.match(stem):
        return known[1] or known[2]
    match = re.fullmatch(r"(.*[^-_. ])[-_. ]+[^-_. ]+|(\D+)\d+", stem)
    return match and (match[1] or match[2])


#: Each rule with its description. Rules see the path below the folders that all images share.
RULES: dict[str, tuple[Rule, str]] = {
    "folder": (
        lambda parts: parts[-2] if len(parts) > 1 else None,
        "The folder that holds the image",
    ),
    "top-folder": (lambda parts: parts[0] if len(parts) > 1 else None, "The outermost folder"),
    "folder-path": (lambda parts: "/".join(parts[:-1]), "The whole path of folders"),
    "name": (_by_name, "The file name without its last field"),
    "first-field": (lambda parts: _fields(parts)[0], "The first field of the file name"),
    "last-field": (lambda parts: _fields(parts)[-1], "The last field of the file name"),
}


def same_spelling(names: Iterable[str]) -> dict[str, str]:
    """Map names that differ only in letter case or Unicode form to their commonest spelling."""
    spellings: dict[str, str] = {}
    return {
        name: spellings.setdefault(unicodedata.normalize("NFC", name).casefold(), name)
        for name, _ in sorted(Counter(names).items(), key=lambda item: (-item[1], item[0]))
    }


def group_by_person(paths: Sequence[str], rule: str = "auto") -> tuple[list[Sample], list[Skipped]]:
    """Give each image path its person, by a name from `RULES`, `regex:PATTERN` or `auto`."""
    parts = _below_shared_folders([tuple(path.split("/")) for path in paths])
    sides: list[Side] = [_SIDES.get(p[0].lower(), "") if len(p) > 1 else "" for p in parts]
    if {"train", "test"} <= set(sides):
        parts = [p[1:] if side else p for p, side in zip(parts, sides, strict=True)]
    else:
        sides = [""] * len(parts)
    rule = _guess_rule(parts) if rule == "auto" else rule
    if rule.startswith("regex:"):
        people = _by_pattern(rule.removeprefix("regex:"), paths)
    elif rule in RULES:
        people = [RULES[rule][0](p) for p in parts]
    else:
        raise InputError(
            f"There is no person rule “{rule}”. Use {', '.join(RULES)} or regex:PATTERN."
        )
    by_folder = "folder" in rule
    spelling = {} if by_folder else same_spelling(person for person in people if person)
    reason = "not in any person's folder" if by_folder else "its name does not tell the person"
    samples, skipped = [], []
    for path, person, side in zip(paths, people, sides, strict=True):
        if person:
            samples.append(Sample(path, spelling.get(person, person), side))
        else:
            skipped.append(Skipped(path, reason))
    return samples, skipped


def _by_pattern(pattern: str, paths: Sequence[str]) -> list[str | None]:
    try:
        compiled = re.compile(pattern)
    except re.error as error:
        raise InputError(f"The person pattern is not a regular expression: {error}.") from error
    matches = (compiled.search(path) for path in paths)
    return [match and match[1 if compiled.groups else 0] for match in matches]


def _below_shared_folders(parts: list[Parts]) -> list[Parts]:
    while parts and all(len(p) > 1 and p[0] == parts[0][0] for p in parts):
        parts = [p[1:] for p in parts]
    return parts


def _guess_rule(parts: list[Parts]) -> str:
    filed = [p for p in parts if len(p) > 1]
    if not filed:
        return _guess_name_rule(parts)
    if len(filed) <= len(parts) / 2:
        raise AmbiguousLayout(
            f"{counted(len(parts) - len(filed), 'image')} lie loose and {len(filed):,} in folders, "
            "so either the names or the folders could tell the person.",
            ("name", "folder"),
        )
    _refuse_folders_of_many_people(filed)
    folders = {p[:-1] for p in filed}
    for folder in sorted(folders):
        if any(folder[:depth] in folders for depth in range(1, len(folder))):
            raise AmbiguousLayout(
                f"“{'/'.join(folder)}” lies inside another folder of images, so it could be the "
                "same person or another.",
                ("top-folder", "folder"),
            )
    repeated = sorted(name for name, n in Counter(f[-1] for f in folders).items() if n > 1)
    if not repeated:
        return "folder"
    if len({folder[0] for folder in folders}) == len(folders) > 1 and len(repeated) == 1:
        return "top-folder"
    raise AmbiguousLayout(
        f"Folders named {some_of(repeated, 3)} appear in several places, so they could be one "
        "person each, sessions of the outer folders' people, or all different people.",
        ("folder", "top-folder", "folder-path"),
    )


def _refuse_folders_of_many_people(filed: list[Parts]) -> None:
    named: dict[Parts, Counter[str]] = defaultdict(Counter)
    for parts in filed:
        name = _by_name(parts)
        named[parts[:-1]].update([name] if name and not _CAMERA_PREFIX.match(name) else [])
    groups = [{name: n for name, n in names.items() if n > 1} for names in named.values()]
    crowded = [group for group in groups if len(group) > 1]
    people = {name for group in crowded for name in group}
    images = sum(sum(group.values()) for group in crowded)
    # Names that start with their folder's, as in ann/ann_left_1.jpg, confirm the folder.
    confirmed = all(p[-1].casefold().startswith(p[-2].casefold()) for p in filed)
    if len(people) > len(named) and images > len(filed) / 2 and not confirmed:
        raise AmbiguousLayout(
            f"There are {counted(len(named), 'folder')}, but the file names suggest "
            f"{len(people):,} people ({some_of(sorted(people), 3)}).",
            ("name", "folder"),
        )


def _guess_name_rule(parts: list[Parts]) -> str:
    fields = [_fields(p) for p in parts if not _AR_OR_YALE.match(_stem(p[-1]))]
    if fields and all(f[0].isdigit() and re.fullmatch(r"[^\W\d]+\d+", f[-1]) for f in fields):
        raise AmbiguousLayout(
            f"In names like “{parts[0][-1]}” either end could be the person.",
            ("first-field", "last-field"),
        )
    middles: dict[str, set[Parts]] = defaultdict(set)
    for first, *rest in fields:
        middles[first.casefold()].add(tuple(rest[:-1]))
    varied = [first for first, seen in middles.items() if len(seen) > 1]
    # Ann_Lee and Ann_Kay are two people; s01_a and s01_b, or a grid of ann_left, ann_right,
    # bob_left and bob_right, may be one person's sessions.
    grid = len(middles) > 1 and len(set.intersection(*middles.values())) > 1
    if len(middles) > 1 and (grid or any(re.search(r"\d", first) for first in varied)):
        example = next(p[-1] for p in parts if _fields(p)[0].casefold() in varied)
        raise AmbiguousLayout(
            f"In names like “{example}” the person could be the first field, or all but the last.",
            ("first-field", "name"),
        )
    return "name"
