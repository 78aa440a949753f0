"""An experiment's settings, and what a comparison, a sweep or a reproduction found."""

from typing import Literal

import numpy as np

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.storage.schemas.base import (
    Color,
    Count,
    Finite,
    FittedMethod,
    Metric,
    Positive,
    Record,
    Size,
    are_within,
    has_shape,
)
from tdcs_gui.storage.schemas.blocks import Block, Pictures
from tdcs_gui.storage.schemas.database import PixelOrder, Skipped

#: The number of false accept rates at which the error of TAR is stored.
FAR_POINTS = 378


class Settings(Record):
    dataset: str
    methods: tuple[str, ...]
    size: Size
    split: str
    repeats: int
    seed: int
    metric: Metric
    select: Literal["validation", "test"]
    baseline: str
    crops: tuple[str, ...]
    preprocess: str
    test: str
    person_rule: str
    image_shape: Size | None
    boxes: str
    detector_model: str
    revision: str
    relink: str
    over: tuple[str, ...]
    measure: Literal["rank1", "tar", "eer"]
    roles: tuple[str, ...]
    pixel_order: PixelOrder
    network: str = ""
    network_preset: Literal["sface", "arcface"] = "sface"
    network_size: Size | None = None
    network_channels: Literal["rgb", "bgr"] | None = None
    network_scaling: str = ""
    degrade: tuple[str, ...] = ()
    by: str = ""
    database: str = ""


class DatasetSummary(Record):
    name: str
    images: Count
    people: list[str]
    color: bool
    synthetic: bool
    skipped: list[Skipped]
    content: str
    reading: list[str]
    features: Count = 0


class Variant(Record):
    method: str
    crop_set: str
    label: str
    color: Color
    dashes: tuple[Positive, ...]
    is_uncropped: bool = False


class Roc(Record):
    thresholds: Array
    genuine_accepted: Array
    impostors_accepted: Array
    impostors_below: Array
    impostors: Count

    def is_whole(self) -> bool:
        count, impostors = self.thresholds.size, (self.impostors_accepted, self.impostors_below)
        return (
            min(count, self.impostors) > 0
            and has_shape(self.thresholds, count)
            and are_within(self.genuine_accepted, 1, 2**53, count)
            and all(are_within(counts, 0, self.impostors, count) for counts in impostors)
            and all((c[1:] >= c[:-1]).all() for c in (self.genuine_accepted, *impostors))
        )


class OpenSet(Record):
    identified: Array
    mated: Count
    non_mated: Array

    def is_whole(self) -> bool:
        return (
            all(has_shape(scores, None) for scores in (self.identified, self.non_mated))
            and self.mated >= max(self.identified.size, 1)
            and self.non_mated.size > 0
        )


class Grouping(Record):
    name: str
    values: list[str]
    codes: Array
    is_of_people: bool

    def is_whole(self) -> bool:
        return are_within(self.codes, 0, len(self.values) - 1)


class GroupCounts(Record):
    cells: Array
    counts: Array

    def is_whole(self) -> bool:
        return are_within(self.cells, 0, 2**53, None, 2) and are_within(
            self.counts, 0, 2**53, len(self.cells), 7
        )


class Evaluation(Record):
    roc: Roc
    ranks: Array | None
    tar_error: Array
    people: Count
    edges: Array
    genuine_counts: Array
    impostor_counts: Array
    open_set: OpenSet | None = None

    def is_whole(self) -> bool:
        return (
            (self.ranks is None or (self.ranks.size > 0 and are_within(self.ranks, 1, self.people)))
            and has_shape(self.tar_error, FAR_POINTS)
            and has_shape(self.edges, None)
            and all(
                are_within(counts, 0, 2**53, self.edges.size - 1) and counts.any()
                for counts in (self.genuine_counts, self.impostor_counts)
            )
        )


class TrialResult(Record):
    evaluation: Evaluation
    fit_seconds: Finite
    features: Count
    chosen: str
    accuracy: Finite | None = None
    groups: GroupCounts | None = None


class MethodResult(Record):
    variant: Variant
    trials: list[TrialResult]
    #: None if the method fits nothing, or what it learned cannot be stored.
    model: FittedMethod | None
    color: bool
    notes: list[str]
    optimistic: bool


class Split(Record):
    fit: Array
    gallery: Array
    probes: Array
    pairs: Array | None


class ColorScatter(Record):
    between: Array
    within: Array
    pixels: Array

    def is_whole(self) -> bool:
        return all(has_shape(scatter, 3, 3) for scatter in (self.between, self.within, self.pixels))


class Outcome(Record):
    spec: Settings
    dataset: DatasetSummary
    notes: list[str]
    versions: dict[str, str]


class Comparison(Outcome, tag="comparison"):
    results: list[MethodResult]
    first_split: Split
    tested_people: list[Array]
    test_to_train: Finite
    color_scatters: dict[str, ColorScatter]
    grouping: Grouping | None = None

    def is_whole(self) -> bool:
        split, last, people = self.first_split, self.dataset.images - 1, len(self.dataset.people)
        return (
            bool(self.results and self.tested_people)
            and self.test_to_train >= 0
            and all(are_within(rows, 0, last) for rows in (split.fit, split.gallery, split.probes))
            and (split.pairs is None or are_within(split.pairs, 0, last, None, 2))
            and all(are_within(tested, 0, people - 1) for tested in self.tested_people)
            and all(len(result.trials) == len(self.tested_people) for result in self.results)
            and all(
                trial.evaluation.people <= people
                and (trial.groups is None) == (self.grouping is None)
                and ((ranks := trial.evaluation.ranks) is None or ranks.shape == tested.shape)
                for result in self.results
                for trial, tested in zip(result.trials, self.tested_people, strict=True)
            )
        )


class SweepAxis(Record):
    name: str
    label: str
    values: list[str]


class Sweep(Outcome, tag="sweep"):
    variants: list[Variant]
    axes: list[SweepAxis]
    scores: Array
    samples: Pictures | None = None

    def is_whole(self) -> bool:
        return (
            len(self.axes) in (1, 2)
            and has_shape(
                self.scores, len(self.variants), *(len(a.values) for a in self.axes), None
            )
            and self.scores.size > 0
            and not np.isinf(self.scores).any()
        )


class Reproduction(Outcome, tag="reproduction"):
    preset: str
    title: str
    blocks: list[Block]


class Inquiry(Outcome, tag="inquiry"):
    question: Literal["colour", "face"]
    verdict: str
    answer: str
    blocks: list[Block]
