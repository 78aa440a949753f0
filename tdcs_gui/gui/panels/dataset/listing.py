"""Which images the gallery shows for a search and its filters, worked out away from the window."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import accumulate
from statistics import median

from tdcs_gui.data.collection import Attributes, Collection, Sample
from tdcs_gui.data.images.crops import CropSet
from tdcs_gui.data.sampling import spread
from tdcs_gui.gui.dialogs.field_titles import field_title
from tdcs_gui.gui.state.overview import Overview

_FINDING_TITLES = {
    "duplicate": "Same picture",
    "two-people": "Under two people",
    "too-few": "Too few images",
    "mixed-color": "Gray images",
}
_SHAPES_SAMPLED = 25
_TALLEST, _FLATTEST = 0.6, 1.6


def person_title(sample: Sample) -> str:
    """A bare number, as in a matrix's labels, would not read as a name."""
    return f"Person {sample.person}" if sample.person.isdecimal() else sample.person


def attribute_texts(attributes: Attributes) -> list[str]:
    return [f"{field_title(name)}: {value}" for name, value in attributes]


class Filter(Enum):
    ALL = "All images"
    TRAINING = "Training"
    TEST = "Test"
    REVIEW = "Needs review"
    HEALTH = "Health warnings"
    EXCLUDED = "Excluded"
    SKIPPED = "Skipped"


@dataclass(frozen=True)
class Query:
    filter: Filter = Filter.ALL
    #: Each of its words must be in the person's name or in the path.
    text: str = ""
    attributes: Attributes = ()


@dataclass(frozen=True)
class Group:
    title: str
    keys: Sequence[str]


@dataclass(frozen=True)
class Marks:
    """What the gallery says of each image, by key."""

    sides: Mapping[str, str] = field(default_factory=dict)
    doubts: Mapping[str, str] = field(default_factory=dict)
    skipped: Mapping[str, str] = field(default_factory=dict)

    def status(self, sample: Sample) -> str:
        if sample.excluded:
            return "excluded"
        if sample.key in self.skipped:
            return "skipped"
        return self.sides.get(sample.key, "unused" if self.sides else "")

    def describe(self, sample: Sample) -> str:
        status = self.status(sample) + " (moved by hand)" * bool(sample.pin)
        attributes = attribute_texts(sample.attributes)
        reason = self.skipped.get(sample.key) or self.doubts.get(sample.key, "")
        who = ", ".join(filter(None, (person_title(sample), status.strip())))
        return "\n".join(filter(None, (sample.path, who, *attributes, reason)))


@dataclass(frozen=True, kw_only=True, eq=False)
class Listing:
    query: Query = Query()
    groups: Sequence[Group] = ()
    #: The keys of all groups in turn, where each group starts in them, and each key's first place.
    keys: Sequence[str] = ()
    starts: Sequence[int] = ()
    index_of: Mapping[str, int] = field(default_factory=dict)
    marks: Marks = Marks()
    #: How many images each filter has in the whole collection.
    totals: Counter[Filter] = field(default_factory=Counter)
    #: How many images have each value of each attribute.
    attributes: Mapping[str, Counter[str]] = field(default_factory=dict)
    #: The number of images that most people have; 1 where they differ.
    usual_size: int = 1
    #: Width over height of a typical crop.
    aspect: float = 1.0
    #: How many images have a face marked, of how many; both 0 if no face was detected or imported.
    faces_found: int = 0
    faces_sought: int = 0


def make_listing(
    collection: Collection, overview: Overview | None, query: Query, check: Callable[[], object]
) -> Listing:
    """`check` is called often, to give way or to cancel."""
    marks = Marks()
    if overview:
        skipped = {entry.path: entry.reason for entry in overview.summary.skipped}
        marks = Marks(overview.sides, overview.review, skipped)
    words, wanted = query.text.casefold().split(), set(query.attributes)
    samples: dict[str, Sample] = {}
    matching = set()
    for sample in collection.samples:
        check()
        samples[key := sample.key] = sample
        text = f"{person_title(sample)} {key}".casefold() if words else ""
        if wanted.issubset(sample.attributes) and all(map(text.__contains__, words)):
            matching.add(key)
    check()
    passing = _passing(samples, marks, overview)
    check()
    chosen = [key for key in passing[query.filter] if key in matching]
    usual_size = 1
    if query.filter is Filter.HEALTH:
        groups = [
            Group(_FINDING_TITLES[finding.kind], keys)
            for finding in (overview.findings if overview else ())
            if (keys := [key for key in finding.paths if key in matching])
        ]
    elif query.filter in (Filter.REVIEW, Filter.SKIPPED):
        reasons = marks.doubts if query.filter is Filter.REVIEW else marks.skipped
        groups = _grouped(chosen, lambda key: reasons[key][:1].upper() + reasons[key][1:], check)
    else:
        groups = _grouped(chosen, lambda key: person_title(samples[key]), check)
        usual_size = _usual_size(groups)
    keys = [key for group in groups for key in group.keys]
    check()
    found, sought = _faces(overview, samples) if overview else (0, 0)
    check()
    return Listing(
        query=query,
        groups=groups,
        keys=keys,
        starts=list(accumulate((len(group.keys) for group in groups), initial=0))[:-1],
        index_of=dict(zip(reversed(keys), reversed(range(len(keys))), strict=True)),
        marks=marks,
        totals=Counter({kind: len(own) for kind, own in passing.items()}),
        attributes=_attribute_values(collection.samples, check),
        usual_size=usual_size,
        aspect=_typical_aspect(overview) if overview else 1.0,
        faces_found=found,
        faces_sought=sought,
    )


def _passing(
    samples: Mapping[str, Sample], marks: Marks, overview: Overview | None
) -> dict[Filter, list[str]]:
    """The keys under each filter. The overview trails edits, and may name samples that are gone."""
    flagged = {key for finding in (overview.findings if overview else ()) for key in finding.paths}
    return {
        Filter.ALL: list(samples),
        Filter.TRAINING: [key for key in samples if marks.sides.get(key) == "train"],
        Filter.TEST: [key for key in samples if marks.sides.get(key) == "test"],
        Filter.REVIEW: [
            key for key in marks.doubts if key in samples and not samples[key].excluded
        ],
        Filter.HEALTH: [key for key in flagged if key in samples],
        Filter.EXCLUDED: [key for key, sample in samples.items() if sample.excluded],
        Filter.SKIPPED: [key for key in marks.skipped if key in samples],
    }


def _grouped(
    keys: Iterable[str], title_of: Callable[[str], str], check: Callable[[], object]
) -> list[Group]:
    by_title = defaultdict(list)
    for key in keys:
        check()
        by_title[title_of(key)].append(key)
    return [Group(title, own) for title, own in by_title.items()]


def _attribute_values(
    samples: Iterable[Sample], check: Callable[[], object]
) -> dict[str, Counter[str]]:
    values: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for attributes, count in Counter(sample.attributes for sample in samples).items():
        check()
        for name, value in attributes:
            values[name][value] += count
    return dict(values)


def _usual_size(groups: Sequence[Group]) -> int:
    sizes = Counter(len(group.keys) for group in groups)
    return next((size for size, count in sizes.items() if 2 * count > len(groups)), 1)


def _crop_set(overview: Overview) -> CropSet:
    return next(iter(overview.data.crop_sets.values()))


def _faces(overview: Overview, samples: Mapping[str, Sample]) -> tuple[int, int]:
    crop_set = _crop_set(overview)
    if all(crop.origin == "manual" for crop in crop_set.crops.values()):
        return 0, 0
    crops = (crop for key, crop in crop_set.crops.items() if key in samples)
    return sum(bool(c.eyes if crop_set.aligned else c.box) for c in crops), len(samples)


def _typical_aspect(overview: Overview) -> float:
    dataset, crop_set = overview.data.first, _crop_set(overview)
    if dataset.is_features:
        return 1.0
    rows, columns = dataset.images.shape[1:3]
    aspects = []
    for sample in spread(dataset.samples, _SHAPES_SAMPLED):
        if size := overview.source_size(sample):
            region = crop_set.region(sample.key, *size, (rows, columns))
            aspects.append(abs(region.across) / abs(region.down))
    return min(max(median(aspects), _TALLEST), _FLATTEST)
