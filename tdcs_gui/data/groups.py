"""The groups into which an attribute divides the samples."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.metrics.groups import Grouping
from tdcs_gui.core.wording import some_of
from tdcs_gui.data.collection import Sample
from tdcs_gui.data.readers.people import spelling_key

#: The group of the images for which the attribute is empty.
NOT_GIVEN = "not given"
NO_ATTRIBUTES = (
    "These images have no attributes. Those come from a list's columns, from folder levels, "
    "and from parts of file names."
)


def attribute_values(samples: Sequence[Sample]) -> dict[str, list[str]]:
    """Each attribute's values in natural order. Those that differ only in spelling count once."""
    from natsort import natsorted  # noqa: PLC0415 - slow to import

    distinct = list(map(dict, dict.fromkeys(sample.attributes for sample in samples)))
    found = {}
    for name in dict.fromkeys(name for own in distinct for name in own):
        written = dict.fromkeys(own.get(name, NOT_GIVEN) for own in distinct)
        first = {spelling_key(value): value for value in reversed(written)}
        found[name] = natsorted(first.values(), key=lambda v: (v == NOT_GIVEN, v.casefold()))
    return found


def grouping_of(samples: Sequence[Sample], attribute: str) -> Grouping:
    known = attribute_values(samples)
    name = next((name for name in known if spelling_key(name) == spelling_key(attribute)), None)
    if name is None:
        offered = f"These images have: {some_of(known, 20)}." if known else NO_ATTRIBUTES
        raise InputError(f"There is no attribute “{attribute}”. {offered}")
    keys = {spelling_key(value): code for code, value in enumerate(known[name])}
    code_of = cache(lambda own: keys[spelling_key(dict(own).get(name, NOT_GIVEN))])
    codes = [code_of(sample.attributes) for sample in samples]
    people = [sample.person for sample in samples]
    is_of_people = len(set(zip(people, codes, strict=True))) == len(set(people))
    return Grouping(name=name, values=known[name], codes=np.array(codes), is_of_people=is_of_people)


def group_named(grouping: Grouping, value: str) -> int:
    keys = list(map(spelling_key, grouping.values))
    if spelling_key(value) not in keys:
        raise InputError(
            f"No image has “{value}” as its {grouping.name}. "
            f"There are: {some_of(grouping.values, 20)}."
        )
    return keys.index(spelling_key(value))
