"""Which of a file's variables hold the images, or the features that stand for them."""

import re

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.wording import shape_text, some_of
from tdcs_gui.data.collection import Side
from tdcs_gui.data.readers.feature_evidence import why_features
from tdcs_gui.data.readers.label_variables import is_one_hot
from tdcs_gui.data.readers.variables import Variables
from tdcs_gui.data.readers.vocabulary import partition_within
from tdcs_gui.data.reading import Answers, Notebook

_SIDES: tuple[Side, ...] = "", "train", "test"
_USUAL_NAMES = re.compile("fea|images|x", re.IGNORECASE)


def role_of(kind: str, side: Side) -> str:
    """`kind` is "images" or "features"."""
    return f"{side}-{kind}".lstrip("-")


def roles_for(values: Array | list[Array]) -> dict[str, Side]:
    """The roles that would make this variable the samples, each with its side."""
    is_flat = not isinstance(values, list) and values.squeeze().ndim == 2
    kinds = ("images", "features")[: 1 + is_flat] if is_images(values) else ()
    return {role_of(kind, side): side for kind in kinds for side in _SIDES}


def describe(values: Array | list[Array]) -> str:
    if isinstance(values, list):
        return f"{len(values):,} cells"
    if values.ndim > 1:
        return shape_text(values.shape)
    return f"{values.size:,} labels" if values.size > 1 else "one value"


def is_images(values: Array | list[Array]) -> bool:
    if isinstance(values, list):
        return bool(values) and all(cell.dtype.kind in "biuf" and cell.size > 3 for cell in values)
    sides = [side for side in values.shape if side > 1]
    return values.dtype.kind in "biufc" and len(sides) > 1 and not is_one_hot(values)


def choose_images(variables: Variables, notebook: Notebook) -> dict[str, Side]:
    """One variable, or one for each side of the user's split, the training side first."""
    chosen = {
        name: side
        for side in _SIDES
        for kind in ("images", "features")
        for name in notebook.named(role_of(kind, side), variables)
    }
    if len(chosen) > 1 and not {"train", "test"} <= set(chosen.values()):
        raise InputError("Give one variable the role images, or two train-images and test-images.")
    if chosen:
        return chosen
    candidates = {name: variables[name] for name in notebook.free(variables)}
    sizes = {name: _size(values) for name, values in candidates.items() if is_images(values)}
    if not sizes:
        raise InputError(f"No variable holds images. Found {some_of(variables) or 'none'}.")
    chosen = _by_side(sizes, notebook) or {_largest(sizes, variables, notebook): ""}
    for name, side in chosen.items():
        notebook.assign(name, role_of("images", side))
    return chosen


def _size(values: Array | list[Array]) -> int:
    return sum(cell.size for cell in values) if isinstance(values, list) else values.size


def _by_side(sizes: dict[str, int], notebook: Notebook) -> dict[str, Side]:
    largest = {partition_within(name): name for name in sorted(sizes, key=sizes.__getitem__)}
    train, test = largest.get("train"), largest.get("test") or largest.get("validation")
    whole = largest.get(None)
    # X beside X_test is the training side, unless that has a variable of its own.
    if test and not train and whole and sizes[whole] >= sizes[test] / 4:
        train = whole
    if not train or not test or (whole and sizes[whole] > 4 * (sizes[train] + sizes[test])):
        return {}
    notebook.decide(f"Your split is “{train}” for training and “{test}” for test.")
    return {train: "train", test: "test"}


def _largest(sizes: dict[str, int], variables: Variables, notebook: Notebook) -> str:
    """Boxes, landmarks and a mean face are far smaller than the images."""
    rivals = [name for name, size in sizes.items() if 20 * size > max(sizes.values())]
    # The same pixels may be there twice, flat and as a stack.
    contents: dict[object, str] = {}
    for name in sorted(
        rivals, key=lambda n: (not _USUAL_NAMES.fullmatch(n), -_depth(variables[n]))
    ):
        contents.setdefault(_content(variables[name]), name)
    rivals = list(contents.values())
    usual = [name for name in rivals if _USUAL_NAMES.fullmatch(name)]
    if len(usual or rivals) > 1:
        listed = (f"“{name}” ({describe(variables[name])})" for name in rivals)
        cause = f"More than one variable could hold the images: {some_of(listed)}."
        roles = ({name: _likely_kind(name, variables[name])} for name in rivals)
        raise notebook.question(cause, map(Answers.of_roles, roles))
    return (usual or rivals)[0]


def _likely_kind(name: str, values: Array | list[Array]) -> str:
    is_flat = "features" in roles_for(values)
    return "features" if is_flat and why_features(name, np.squeeze(values).real) else "images"


def _depth(values: Array | list[Array]) -> int:
    return 1 + values[0].ndim if isinstance(values, list) else values.ndim


def _content(values: Array | list[Array]) -> object:
    total = sum(
        np.nansum(part, dtype=np.float64)
        for part in (values if isinstance(values, list) else [values.real])
    )
    return _size(values), f"{total:.6g}"
