"""Scores among the named arrays of a MATLAB or NumPy file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.wording import shape_text, some_of
from tdcs_gui.data.readers.image_variables import describe
from tdcs_gui.data.readers.label_variables import label_texts
from tdcs_gui.data.readers.variables import PICKLED, read_npy, read_variables
from tdcs_gui.data.readers.vocabulary import names_a_path, partition_within, person_hint, words_of
from tdcs_gui.data.scores.comparisons import Comparisons, OneKindOnly, Probes, require_room
from tdcs_gui.data.scores.streams import require_file
from tdcs_gui.data.scores.words import kind_named, names_scores, names_truth

ARRAY_SUFFIXES = (".mat", ".npz", ".npy")
#: The variables by which a run's export is known.
_OURS = {"scores", "train_labels", "test_labels", "train_paths", "test_paths"}
#: Rows enough to tell how a square matrix lies.
_SAMPLED = 500

Arrays = dict[str, Array]


def arrays_of(path: Path) -> Arrays:
    require_file(path)
    if path.suffix.lower() == ".npy":
        if (values := read_npy(path)) is None:
            raise InputError(f"{path.name} holds {PICKLED}. Save numbers or strings.")
        return {path.stem: values.squeeze()}
    variables, pickled = read_variables(path)
    if wanted := [name for name in pickled if person_hint(name) or names_scores(name)]:
        raise InputError(f"{some_of(wanted)} holds {PICKLED}. Save numbers or strings.")
    return {name: v.squeeze() for name, v in variables.items() if not isinstance(v, list)}


def read_vector(path: Path) -> Array:
    """A file that holds nothing but one list of scores."""
    found = [values for values in arrays_of(path).values() if _is_numeric(values)]
    if len(found) != 1 or found[0].ndim > 1:
        raise InputError(f"{path.name} must hold one vector of scores, and nothing else.")
    return _floats(found[0].ravel(), path.name)


def read_arrays(arrays: Arrays, file: str) -> Comparisons:
    numeric = {name: v for name, v in arrays.items() if _is_numeric(v) and not _is_binary(v)}
    lists = {kind_named(name): name for name in numeric}
    if "genuine" in lists and "impostor" in lists:
        names = lists["genuine"], lists["impostor"]
        if len([name for name in numeric if kind_named(name) and numeric[name].ndim]) > 2:
            raise InputError(f"{file} has more than two lists: {some_of(numeric)}. Keep two.")
        reading = [f"“{names[0]}” holds the genuine scores, and “{names[1]}” the impostor ones."]
        genuine, impostor = (_floats(arrays[name].ravel(), file) for name in names)
        return of_lists(genuine, impostor, reading, names[0])
    name = _score_variable(arrays, numeric, file)
    scores, others = _floats(arrays[name], file), {n: v for n, v in arrays.items() if n != name}
    for mask, values in others.items():
        is_mask = values.shape == scores.shape and names_truth(mask) and _is_binary(values)
        # Two people may be numbered 0 and 1.
        if is_mask and not partition_within(mask):
            reading = [f"“{name}” holds the scores, and “{mask}” marks the genuine ones."]
            return Comparisons(scores=scores, is_genuine=values > 0, reading=reading, quantity=name)
    labels = _labels(others, scores)
    if not (sides := _sides(labels, scores)):
        found = some_of((f"{n} ({describe(v)})" for n, v in arrays.items()), 8)
        raise OneKindOnly(
            f"Nothing in {file} tells which of “{name}” are genuine. It needs probe_labels and "
            f"gallery_labels, or a mask named same. Found {found}."
        )
    return _of_labels(name, scores, labels, *sides, is_ours=arrays.keys() >= _OURS)


def of_lists(genuine: Array, impostor: Array, reading: list[str], quantity: str) -> Comparisons:
    is_genuine = np.repeat([True, False], [len(genuine), len(impostor)])
    scores = np.concatenate([genuine, impostor])
    return Comparisons(scores=scores, is_genuine=is_genuine, reading=reading, quantity=quantity)


def _is_numeric(values: Array) -> bool:
    return values.dtype.kind in "iuf" and values.size > 0


def _is_binary(values: Array) -> bool:
    return values.dtype.kind in "biuf" and all(
        np.isin(part, (-1, 0, 1)).all() for part in (values.flat[:100], values)
    )


def _floats(values: Array, file: str) -> Array:
    require_room(values.size, file)
    return np.array(values, np.float32 if values.dtype == np.float32 else np.float64, copy=None)


def _score_variable(arrays: Arrays, numeric: Arrays, file: str) -> str:
    named = [
        n for n, v in arrays.items() if names_scores(n) and _is_numeric(v) and v.ndim in (1, 2)
    ]
    names = (
        [name for name in named if name.lower() == "scores"]
        or named
        or [name for name, values in numeric.items() if values.ndim == 2]
        or [name for name, v in numeric.items() if v.ndim == 1 and not person_hint(name)]
    )
    if len(names) != 1:
        cause = f"several that could be: {some_of(names)}" if names else f"only {some_of(arrays)}"
        raise InputError(f"{file} needs one variable named scores, and has {cause}.")
    return names[0]


def _labels(arrays: Arrays, scores: Array) -> dict[str, list[str]]:
    """The variables with a person for each row or column; only the likeliest, by their names."""
    labels = {
        name: texts
        for name, values in arrays.items()
        if values.shape in [(side,) for side in scores.shape]
        and not names_a_path("".join(words_of(name)[-1:]))
        and (texts := label_texts(values, scores.shape))
    }
    hinted = {name: own for name, own in labels.items() if person_hint(name, is_variable=True)}
    return hinted if len(hinted) > 1 or len(labels) > 2 else labels


def _sides(labels: dict[str, list[str]], scores: Array) -> tuple[str, str] | None:
    """The variables of the probes' people and of the gallery's."""
    sides = {"test": 0, "train": 2}
    order = {name: sides.get(partition_within(name) or "", 1) for name in labels}
    names = sorted(labels, key=lambda name: (order[name], len(labels[name]) != len(scores)))
    if len(names) == 1 and scores.ndim == 2:
        names *= 2
    lengths = sorted(len(labels[name]) for name in names)
    fits = lengths == sorted(scores.shape * (2 // scores.ndim))
    return (names[0], names[1]) if fits else None


def _of_labels(
    name: str,
    scores: Array,
    labels: dict[str, list[str]],
    probes: str,
    gallery: str,
    *,
    is_ours: bool,
) -> Comparisons:
    if "" in (*labels[probes], *labels[gallery]):
        raise InputError(f"A label is missing from “{probes}” or “{gallery}”.")
    codes: dict[str, int] = {}
    claimed, real = (
        np.array([codes.setdefault(person, len(codes)) for person in labels[side]], np.int32)
        for side in (gallery, probes)
    )
    counted, searched = None, None
    if scores.ndim == 1:
        sentence = f"“{name}” holds pairs of the people in “{probes}” and “{gallery}”."
    else:
        is_turned = not is_ours and _has_probes_in_columns(scores, real, claimed)
        sentence = (
            f"“{name}” is a {shape_text(scores.shape)} matrix, with a "
            f"{'column' if is_turned else 'row'} for each probe (“{probes}”) against the gallery "
            f"(“{gallery}”)."
        )
        scores = scores.T if is_turned else scores
        if not is_ours and (counted := _without_self(scores, real, claimed)) is not None:
            sentence = (
                f"“{name}” compares each image of “{probes}” with every other. The diagonal is "
                "left out."
            )
            scores = scores.copy()
            np.fill_diagonal(scores, np.nan)
        real = real[:, None]
        searched = Probes(
            codes=np.arange(len(real))[:, None],
            names=_numbered(labels[probes]),
            claimed=claimed,
            first_wins_ties=is_ours,
        )
    is_genuine = claimed == real
    if counted is not None:
        np.fill_diagonal(is_genuine, False)
    return Comparisons(
        scores=scores,
        is_genuine=is_genuine,
        reading=[sentence, *["A run exports its first split or fold alone."] * is_ours],
        people=real,
        probes=searched,
        counted=counted,
        quantity=name,
        alike="low" if is_ours else "auto",
    )


def _numbered(people: Sequence[str]) -> list[str]:
    return [f"{person} row {row}" for row, person in enumerate(people)]


def _has_probes_in_columns(scores: Array, real: Array, claimed: Array) -> bool:
    """Of a square matrix, the way in which the genuine scores stand out more."""
    if len(real) != len(claimed) or np.array_equal(real, claimed):
        return len(real) != len(scores)
    is_genuine = real[:_SAMPLED, None] == claimed
    gaps = []
    for rows in (scores[:_SAMPLED], scores.T[:_SAMPLED]):
        places = np.sort(rows, axis=None).searchsorted(rows[is_genuine]) / rows.size
        gaps.append(abs(float((places - 0.5).sum())))
    return gaps[1] > 2 * gaps[0]


@np.errstate(all="ignore")
def _without_self(scores: Array, real: Array, claimed: Array) -> Array | None:
    """The pairs to count, if the rows and the columns are the same images."""
    if not np.array_equal(real, claimed) or len(set(real.tolist())) == len(real):
        return None
    corner, diagonal = scores[:_SAMPLED, :_SAMPLED], scores.diagonal()
    finite = np.abs(corner[np.isfinite(corner)])
    rounding = 1e-5 * float(np.median(finite)) if finite.size else 0
    if np.allclose(corner, corner.T, 1e-5, rounding, equal_nan=True):
        return ~np.tri(len(real), dtype=bool)
    if np.allclose(diagonal, diagonal[0], 1e-5, rounding, equal_nan=True):
        return ~np.eye(len(real), dtype=bool)
    return None
