"""The groups into which an attribute divides the samples."""

from collections.abc import Sequence

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.metrics.groups import Grouping
from tdcs_gui.core.wording import some_of
from tdcs_gui.data.collection import Sample
from tdcs_gui.data.readers.people import spelling_key

#: The group of the images for which the attribute is empty.
NOT_GIVEN = "not given"
_NO_ATTRIBUTES = (
    "These images have none. Attributes come from a list's columns, from folder levels, and from "
    "parts of file names."
)


def attribute_names(samples: Sequence[Sample]) -> list[str]:
    distinct = dict.fromkeys(sample.attributes for sample in samples)
    return list(dict.fromkeys(name for attributes in distinct for name, _ in attributes))


def grouping_of(samples: Sequence[Sample], attribute: str) -> Grouping:
    """Values that differ only in spelling, as `Left` and `left` do, are one group."""
    from natsort import natsorted  # noqa: PLC0415 - slow to import

    names = attribute_names(samples)
    name = next((name for name in names if spelling_key(name) == spelling_key(attribute)), None)
    if name is None:
        raise InputError(
            f"There is no attribute “{attribute}”. "
            + (f"These images have: {some_of(names, 20)}." if names else _NO_ATTRIBUTES)
        )
    distinct = dict.fromkeys(sample.attributes for sample in samples)
    written = {own: dict(own).get(name, NOT_GIVEN) for own in distinct}
    first: dict[str, str] = {}
    value_of = {own: first.setdefault(spelling_key(text), text) for own, text in written.items()}
    values = natsorted(first.values(), key=lambda value: (value == NOT_GIVEN, value.casefold()))
    code_of = {own: values.index(value) for own, value in value_of.items()}
    codes = [code_of[sample.attributes] for sample in samples]
    people = [sample.person for sample in samples]
    is_of_people = len(set(zip(people, codes, strict=True))) == len(set(people))
    return Grouping(name=name, values=values, codes=np.array(codes), is_of_people=is_of_people)


def group_named(grouping: Grouping, value: str) -> int:
    keys = list(map(spelling_key, grouping.values))
    if spelling_key(value) not in keys:
        raise InputError(
            f"No image has “{value}” as its {grouping.name}. "
            f"There are: {some_of(grouping.values, 20)}."
        )
    return keys.index(spelling_key(value))
