"""Images and labels among named arrays."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.wording import shape_text, some_of
from tdcs_gui.data.collection import Attributes, Side
from tdcs_gui.data.images.crops import Size
from tdcs_gui.data.readers.attributes import account_for, attributes_of, grouping_fields
from tdcs_gui.data.readers.feature_evidence import why_features
from tdcs_gui.data.readers.file_finder import has_image_suffix
from tdcs_gui.data.readers.image_variables import choose_images, describe, role_of, roles_for
from tdcs_gui.data.readers.label_variables import label_texts, people_names, sides_by_index
from tdcs_gui.data.readers.people import choose_person, joined, one_spelling
from tdcs_gui.data.readers.pixel_layout import find_layout, image_axis, sample_of
from tdcs_gui.data.readers.sides import choose_split
from tdcs_gui.data.readers.variables import Variables
from tdcs_gui.data.readers.vocabulary import partition_within, words_of
from tdcs_gui.data.reading import Notebook

#: The variable in which our own exports state the shape of flat images.
SHAPE_NAME = "image_shape"
#: At most this many columns of labels and row numbers stand at either end of the pixels.
_EDGE_COLUMNS = 3


class NoLabels(InputError):  # noqa: N818
    """The images are there, but nothing tells their people."""


@dataclass(frozen=True)
class LabelledImages:
    #: In the file's own range. A list, if they differ in size; `(N, D)` if they are features.
    images: Array | list[Array]
    people: list[str]
    sides: list[Side]
    attributes: list[Attributes]
    #: What each row goes by: its number from 1, or the file that its features were made from.
    paths: list[str]

    @property
    def is_features(self) -> bool:
        return self.images[0].ndim == 1


def read_matrices(variables: Variables, notebook: Notebook, *, is_matlab: bool) -> LabelledImages:
    for name, values in variables.items():
        is_vector = not isinstance(values, list) and values.ndim == 1
        examples = label_texts(values, {len(values)}) if is_vector else None
        is_files = bool(examples and has_image_suffix(examples[0]))
        roles = *roles_for(values), *["path"] * is_files, "person", "split"
        notebook.offer(name, examples or [describe(values)], roles)
    chosen = choose_images(variables, notebook)
    used: set[str] = set()
    parts = [_Part(name, variables, notebook, used, len(chosen) > 1) for name in chosen]
    people = [person for part in parts for person in part.people]
    if len(parts) > 1:
        sides = [chosen[part.name] for part in parts for _ in part.people]
    else:
        sides = choose_split(parts[0].fields, "variable", notebook)
        free = {name: variables[name] for name in notebook.free(variables)}
        sides = sides or sides_by_index(free, len(people), int(is_matlab), notebook)
    free = {name: variables[name] for name in notebook.free(variables) if name not in used}
    people = people_names(people, free, used, notebook)
    images = _arranged(parts, _stored_shape(variables, used), notebook)
    paths = [str(row) for row in range(1, len(people) + 1)]
    if images[0].ndim == 1:
        paths = _files_of(parts, notebook) or paths
        for name, side in chosen.items():
            notebook.assign(name, role_of("features", side))
    unused = [name for name in notebook.unused(variables) if name not in used]
    fields = {n: own for n, own in parts[0].fields.items() if n in unused and len(parts) == 1}
    kept = grouping_fields(fields, people, notebook)
    account_for("variable", unused, [*kept], notebook)
    attributes = attributes_of(kept, len(people))
    return LabelledImages(images, one_spelling(people, notebook), sides, attributes, paths)


class _Part:
    """One variable of images, with the images along its first axis, and their people."""

    def __init__(
        self, name: str, variables: Variables, notebook: Notebook, used: set[str], is_one_side: bool
    ) -> None:
        self.name, self._notebook = name, notebook
        values = variables[name]
        side = partition_within(name) if is_one_side else None
        texts = {
            other: own
            for other, labels in variables.items()
            if other != name
            and other not in used
            and (
                not is_one_side or partition_within(other) in (side, None) or notebook.given(other)
            )
            and notebook.given(other) in ("", "path", "person", "split")
            and (own := label_texts(labels, _counts(values))) is not None
        }
        if isinstance(values, list):
            self.images, self.fields = self._from_cells(values, texts)
        else:
            self.images, self.fields = self._from_array(values, texts)
        if is_one_side and any(map(partition_within, self.fields)):
            self.fields = {n: own for n, own in self.fields.items() if partition_within(n)}
        chosen = choose_person(self.fields, "variable", notebook)
        if not chosen:
            found = some_of((f"{n} ({describe(v)})" for n, v in variables.items()), 8)
            raise NoLabels(f"No variable has one label for each image of “{name}”. Found {found}.")
        used.update(chosen)
        self.people = joined(self.fields[field] for field in chosen)

    def _from_array(
        self, values: Array, texts: dict[str, list[str]]
    ) -> tuple[Array, dict[str, list[str]]]:
        if values.dtype.kind not in "biuf":
            raise InputError(f"“{self.name}” must hold real numbers, not {values.dtype}.")
        values = values.squeeze() if values.ndim > 2 and len(values) > 1 else values
        counts = {len(own) for own in texts.values()}
        ends = list(dict.fromkeys((0, values.ndim - 1)))
        axes = [axis for axis in ends if values.shape[axis] in counts]
        images = np.moveaxis(values, image_axis(values, axes or ends[:1]), 0)
        fields = {name: own for name, own in texts.items() if len(own) == len(images)}
        if images.ndim == 2 and not self._has_labels(fields):
            images, edges = self._without_edge_columns(images)
            fields |= edges
        return images, fields

    def _has_labels(self, fields: dict[str, list[str]]) -> bool:
        return any(
            len(set(own)) < len(own) and not partition_within(own[0]) for own in fields.values()
        )

    def _without_edge_columns(self, rows: Array) -> tuple[Array, dict[str, list[str]]]:
        """Labels often stand first or last among the pixels, and are unlike their neighbour."""
        sample = sample_of(rows)
        steps = np.abs(np.diff(sample, axis=1)).mean(axis=0)
        centred = sample - sample.mean(axis=0)
        lengths = np.linalg.norm(centred, axis=0)
        likeness = (centred[:, 1:] * centred[:, :-1]).sum(axis=0) / (
            lengths[1:] * lengths[:-1] + 1e-12
        )
        breaks = (steps > 0) & (1 - likeness > max(0.4, 3 * np.median(1 - likeness)))
        first, last = (
            max(np.flatnonzero(end[:_EDGE_COLUMNS]), default=-1) + 1
            for end in (breaks, breaks[::-1])
        )
        if not (first or last):
            first, last = _whole_edges(rows)
        fields = {}
        for at in (*range(first), *range(rows.shape[1] - last, rows.shape[1])):
            if own := label_texts(rows[:, at], {len(rows)}):
                fields[f"column{at + 1}"] = own
                self._notebook.offer(f"column{at + 1}", own, ("person", "split"))
        return rows[:, first : rows.shape[1] - last], fields

    def _from_cells(
        self, cells: list[Array], texts: dict[str, list[str]]
    ) -> tuple[Array | list[Array], dict[str, list[str]]]:
        if all((cell.ndim == 3 and cell.shape[2] != 3) or cell.ndim == 4 for cell in cells):
            # Each cell is one person's stack, with the images along its last axis.
            owners = np.repeat(np.arange(len(cells)), [cell.shape[-1] for cell in cells])
            texts = {name: [own[at] for at in owners] for name, own in texts.items()}
            texts = texts or {f"{self.name}.cell": [str(at + 1) for at in owners]}
            for name, own in texts.items():
                self._notebook.offer(name, own, ("person", "split"))
            cells = [image for cell in cells for image in np.moveaxis(cell, -1, 0)]
        same_size = len({cell.shape for cell in cells}) == 1
        return np.array(cells) if same_size else cells, texts


def _files_of(parts: Sequence[_Part], notebook: Notebook) -> list[str]:
    """The image that each vector stands for, by which a list of pairs can name it."""

    def naming_files(fields: dict[str, list[str]]) -> str:
        open_ones = notebook.named("path", fields) or notebook.free(fields)
        return next((name for name in open_ones if all(map(has_image_suffix, fields[name]))), "")

    names = [naming_files(part.fields) for part in parts]
    files = [file for p, n in zip(parts, names, strict=True) for file in p.fields.get(n, [])]
    if not all(names) or len(set(files)) < len(files):
        return []
    for name in names:
        notebook.assign(name, "path")
    notebook.decide(f"Each vector goes by its file's name in {some_of(f'“{n}”' for n in names)}.")
    return [file.replace("\\", "/") for file in files]


def _whole_edges(rows: Array) -> tuple[int, int]:
    """Among features, labels are the columns of whole numbers at either end."""
    with np.errstate(invalid="ignore"):
        is_whole = (rows[:: len(rows) // 200 + 1] % 1 == 0).all(axis=0)
    # A feature that is always the same, as an idle unit's is, labels nothing.
    first, last = (
        int(np.argmin(np.r_[is_whole[edge] & (np.ptp(rows[:, edge], axis=0) > 0), False]))
        for edge in (slice(_EDGE_COLUMNS), slice(-1, -1 - _EDGE_COLUMNS, -1))
    )
    return (0, 0) if is_whole.mean() > 0.9 else (first, last)


def _counts(values: Array | list[Array]) -> set[int]:
    """How many images the variable may hold."""
    return {len(values)} if isinstance(values, list) else {len(values), values.shape[-1]}


def _is_a_shape(values: Array | list[Array]) -> bool:
    if isinstance(values, list) or values.dtype.kind not in "iuf":
        return False
    return values.size in (2, 3) and bool(((values >= 1) & (values < 1e6)).all())


def _stored_shape(variables: Variables, used: set[str]) -> Size | None:
    for name, values in variables.items():
        if name.lower() == SHAPE_NAME and _is_a_shape(values):
            used.add(name)
            rows, columns = np.ravel(values)[:2]
            return int(rows), int(columns)
    return None


def _arranged(
    parts: Sequence[_Part], shape: Size | None, notebook: Notebook
) -> Array | list[Array]:
    stacks, name = [part.images for part in parts], parts[0].name
    if any(isinstance(stack, list) for stack in stacks):
        images = [image for stack in stacks for image in stack]
        if not all(image.ndim >= 2 and image.shape[2:] in ((), (3,)) for image in images):
            raise InputError(f"The cells of “{name}” must each hold one gray or colour image.")
        notebook.decide(f"“{name}” holds images of several sizes.")
        return images
    shapes = dict.fromkeys(shape_text(np.shape(stack)[1:]) for stack in stacks)
    if len(shapes) > 1:
        raise InputError(f"The training and test images differ in shape: {some_of(shapes)}.")
    values = np.concatenate(stacks) if len(stacks) > 1 else np.asarray(stacks[0])
    if values.ndim < 2 or math.prod(values.shape) == 0:
        raise InputError(f"“{name}” holds no images.")
    if values.ndim == 4 and values.shape[3] == 4 and np.ptp(values[..., 3]) == 0:
        notebook.leave("channel", ["alpha"], "it is the same everywhere")
        values = values[..., :3]
    if values.ndim == 2 and (why := _why_features(name, values, shape, notebook)):
        notebook.decide(f"“{name}” holds {values.shape[1]:,} features a face, not pixels: {why}.")
        return np.array(values, np.float64 if values.itemsize > 4 else np.float32, order="C")
    # Deng Cai's files, which call it `fea`, hold each image column by column.
    layout = find_layout(name, values, shape, notebook, flat_by_columns="fea" in words_of(name))
    return layout.arrange(values)


def _why_features(name: str, rows: Array, stored_shape: Size | None, notebook: Notebook) -> str:
    answers, role = notebook.answers, notebook.given(name)
    if role.endswith("features"):
        return "as was set"
    is_shaped = stored_shape or answers.image_shape or answers.pixel_order != "auto"
    return "" if role or is_shaped else why_features(name, rows)
